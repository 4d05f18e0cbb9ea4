//! Effects. Each kind is one file in kinds/, which says what it does through `EffectApplier`.

mod conditions;
mod effect;
mod influence;

pub use conditions::{ActiveEffects, CombatantMask};
pub use effect::{
    AppliesTo, Break, BreakSet, DefRange, Effect, EffectError, EffectFilter, EffectFlags,
    EffectPart, Expiry,
};
pub use influence::{Defenses, Modifiers, RollMode};

use crate::terms::words;

/// Makes a variant of `EffectType` of each applier, and a word of the scenario format of that.
macro_rules! kinds {
    ($($file:ident::$kind:ident,)*) => {
        mod kinds {
            $(pub mod $file;)*
        }

        words! {
            pub enum EffectType { $($kind),* }
        }

        impl EffectType {
            /// A `match` and not a table of functions, so that the compiler sees each kind's answer.
            fn ask<R>(self, question: impl FnOnce(&dyn EffectApplier) -> R) -> R {
                match self {
                    $(Self::$kind => question(&kinds::$file::$kind),)*
                }
            }
        }
    };
}

kinds! {
    haste::Haste,
    slow::Slow,
    stun::Stun,
    guard::Guard,
    poison::Poison,
    regenerate::Regenerate,
    shield::Shield,
    modify::Modify,
    advantage::Advantage,
    disadvantage::Disadvantage,
    cleanse::Cleanse,
    resist::Resist,
    immune::Immune,
    vulnerable::Vulnerable,
    tag::Tag,
    critical::Critical,
    fail::Fail,
    bar::Bar,
    extra_action::ExtraAction,
    summon::Summon,
    kill::Kill,
    advance::Advance,
    again::Again,
    spare::Spare,
}

/// A kind of effect: how it is written, and what it does at each point where the rules ask.
pub trait EffectApplier {
    /// Its keys, beside `name`, `chance`, `on` and those that say when it ends.
    fn allowed_keys(&self) -> &'static [Key] {
        &[]
    }

    /// The keys that it makes no sense without.
    fn required_keys(&self) -> &'static [Key] {
        &[]
    }

    /// This decides whom an action aims at, if the scenario does not say.
    fn intent(&self, written: IntentHints) -> Intent;

    /// What it does to its bearer for as long as it is borne.
    fn apply(&self, _part: &EffectPart, _bearer: &mut Modifiers) {}

    /// Whether its amount and dice add to the stat or roll that it applies to.
    fn is_bonus(&self) -> bool {
        false
    }

    /// Whether its amount may be below 0.
    fn is_signed(&self) -> bool {
        self.is_bonus()
    }

    /// What it does at the start of each of its bearer's turns.
    fn tick(&self, _part: &EffectPart) -> Option<Tick> {
        None
    }

    /// How it joins what its bearer bears already.
    fn stack(&self, effect: Effect, borne: &mut ActiveEffects) {
        borne.add_or_sum(effect);
    }

    /// What it does as it lands, in place of being borne.
    fn instant_effect(&self, _part: &EffectPart) -> Option<InstantEffect> {
        None
    }

    /// The effects that it keeps off its bearer.
    fn immunity(&self, _part: &EffectPart) -> Option<EffectFilter> {
        None
    }

    /// Whether it ends every other of its kind in its bearer's team as it lands.
    fn is_unique_in_team(&self) -> bool {
        false
    }

    /// How long it lasts if it is given no end.
    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilDefeated
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Amount,
    Stat,
    Dice,
    Type,
    Against,
    Ends,
    To,
    Who,
    Percent,
    While,
    Name,
    /// Any of the keys that say when it ends.
    Turns,
}

/// What the side that an effect is for may depend on.
#[derive(Clone, Copy)]
pub struct IntentHints {
    pub against: bool,
    /// Its amount or its dice begin with a minus.
    pub is_negative: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Harm,
    Help,
    /// For the actor itself.
    OnSelf,
    /// It says nothing of whom it is for.
    Neither,
}

impl Intent {
    pub fn harm_if(harms: bool) -> Self {
        if harms { Self::Harm } else { Self::Help }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum InstantEffect {
    Cleanse(EffectFilter),
    Summon(DefRange),
    Kill,
    Advance(i32),
    ExtraTurn,
}

#[derive(Clone, Copy)]
pub enum Tick {
    /// Defenses count only against damage of a type.
    Damage(i32, Option<crate::terms::DamageType>),
    Healing(i32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// Or its next one, if it lands in another's.
    UntilTurnEnd,
    UntilTurnStart,
    UntilDefeated,
    Forever,
}

impl EffectType {
    pub fn applier(self) -> impl EffectApplier {
        self
    }
}

/// Passes each question on to the kind's own applier.
macro_rules! passes_on {
    ($($question:ident($($value:ident: $kind:ty),*) $(-> $answer:ty)?;)*) => {
        impl EffectApplier for EffectType {$(
            fn $question(&self, $($value: $kind),*) $(-> $answer)? {
                self.ask(#[inline(always)] |applier| applier.$question($($value),*))
            }
        )*}
    };
}

passes_on! {
    allowed_keys() -> &'static [Key];
    required_keys() -> &'static [Key];
    intent(written: IntentHints) -> Intent;
    apply(part: &EffectPart, bearer: &mut Modifiers);
    is_bonus() -> bool;
    is_signed() -> bool;
    tick(part: &EffectPart) -> Option<Tick>;
    stack(effect: Effect, borne: &mut ActiveEffects);
    instant_effect(part: &EffectPart) -> Option<InstantEffect>;
    immunity(part: &EffectPart) -> Option<EffectFilter>;
    is_unique_in_team() -> bool;
    lifetime() -> Lifetime;
}

/// Asked of a kind before anyone bears it, by trying it on nobody.
impl EffectType {
    fn sample(self) -> EffectPart {
        EffectPart::plain(self, 1)
    }

    pub fn changes_initiative(self) -> bool {
        self.sample().modifiers().changes_initiative()
    }

    pub fn does_damage(self) -> bool {
        matches!(self.applier().tick(&self.sample()), Some(Tick::Damage(..)))
            || self.applier().instant_effect(&self.sample()) == Some(InstantEffect::Kill)
    }
}
