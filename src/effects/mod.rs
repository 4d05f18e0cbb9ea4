//! Effects. Each kind is one file in kinds/, which says what it does through `EffectApplier`.

mod active;
mod effect;
mod modifiers;

pub use active::{ActiveEffects, CombatantMask, Summary};
pub use effect::{
    AppliesTo, Break, BreakSet, DefRange, Effect, EffectError, EffectFilter, EffectFlags,
    EffectPart, Expiry, SaveTime,
};
pub use modifiers::{Defenses, Modifiers, RollMode};

use crate::dice::Number;
use crate::terms::{Length, StatId, words};

/// Declares the kinds. Each becomes a variant of `EffectType`, and so a word of the scenario format.
macro_rules! kinds {
    ($($file:ident::$kind:ident,)*) => {
        mod kinds {
            $(pub mod $file;)*
        }

        words! {
            pub enum EffectType { $($kind),* }
        }

        /// Evaluates `$call` with the applier of a kind. It is a `match` and not a trait object,
        /// so that the compiler can inline each kind's method.
        macro_rules! with_applier {
            ($value:expr, $applier:ident => $call:expr) => {
                match $value {
                    $(EffectType::$kind => {
                        let $applier = kinds::$file::$kind;
                        $call
                    })*
                }
            };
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
    confuse::Confuse,
    dominate::Dominate,
    leave::Leave,
    end_battle::EndBattle,
    multiply::Multiply,
    transform::Transform,
    push::Push,
    pull::Pull,
    root::Root,
    absorb::Absorb,
    gain::Gain,
    steal::Steal,
    snare::Snare,
}

/// A kind of effect: how it is written, and what it does at each point where the rules ask.
pub trait EffectApplier {
    /// Its keys, beside `name`, `chance`, `on` and those that say when it ends.
    fn allowed_keys(&self) -> &'static [Key] {
        &[]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[]
    }

    /// This decides whom an action targets, if the scenario does not say.
    fn intent(&self, hints: IntentHints) -> Intent;

    /// What it does to its bearer for as long as it is active.
    fn apply(&self, _part: &EffectPart, _bearer: &mut Modifiers) {}

    /// Whether its amount and dice add to the stat or roll that it applies to.
    fn is_bonus(&self) -> bool {
        false
    }

    /// Whether its amount multiplies the stat or the damage that it applies to.
    fn is_multiplier(&self) -> bool {
        false
    }

    /// Whether its amount may be below 0.
    fn is_signed(&self) -> bool {
        self.is_bonus()
    }

    /// What it does at the start of each of its bearer's turns, or at the end of each round.
    fn tick(&self, _part: &EffectPart) -> Option<Tick> {
        None
    }

    /// How it stacks with the effects that its bearer already has.
    fn stack(&self, effect: Effect, active: &mut ActiveEffects) {
        active.add_or_sum(effect);
    }

    /// What it does when it is applied, if it does not stay on the target.
    fn instant_effect(&self, _part: &EffectPart) -> Option<InstantEffect> {
        None
    }

    /// The effects that it makes its bearer immune to.
    fn immunity(&self, _part: &EffectPart) -> Option<EffectFilter> {
        None
    }

    /// Whether applying it ends every other effect of its kind in the bearer's team.
    fn is_unique_in_team(&self) -> bool {
        false
    }

    /// How long it lasts if the scenario gives it no end.
    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilDefeated
    }
}

/// A key that an effect may have in a scenario.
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
    Among,
    Limit,
    Lethal,
    Percent,
    While,
    Name,
    /// Any of the keys that say when it ends.
    Turns,
}

/// The facts about a written effect that tell whether it helps or harms.
#[derive(Clone, Copy)]
pub struct IntentHints {
    pub against: bool,
    /// Its amount or its dice begin with a minus.
    pub is_negative: bool,
    /// Whether its amount is above 1, if that is a plain number.
    pub is_above_one: Option<bool>,
    pub has_stat: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Harm,
    Help,
    OnSelf,
    /// It says nothing about whom it is for.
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
    Transform(DefRange),
    Kill,
    Leave,
    EndBattle,
    Advance(i32),
    ExtraTurn,
    /// A negative length pulls.
    Push(Length),
    Gain(StatId, Number),
    Steal(StatId, Number),
}

#[derive(Clone, Copy)]
pub enum Tick {
    /// Defenses apply only if the damage has a type.
    Damage(i32, Option<crate::terms::DamageType>),
    Healing(i32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// Until the bearer's current turn ends, or else its next one.
    UntilTurnEnd,
    /// Until the bearer's next turn starts.
    UntilTurnStart,
    /// Until the bearer reaches 0 health.
    UntilDefeated,
    Forever,
}

/// Implements `EffectApplier` for the enum, by calling the applier of each kind.
macro_rules! delegate {
    ($($method:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        impl EffectApplier for EffectType {$(
            fn $method(&self, $($argument: $kind),*) $(-> $result)? {
                with_applier!(self, applier => applier.$method($($argument),*))
            }
        )*}
    };
}

delegate! {
    allowed_keys() -> &'static [Key];
    required_keys() -> &'static [Key];
    intent(hints: IntentHints) -> Intent;
    apply(part: &EffectPart, bearer: &mut Modifiers);
    is_bonus() -> bool;
    is_multiplier() -> bool;
    is_signed() -> bool;
    tick(part: &EffectPart) -> Option<Tick>;
    stack(effect: Effect, active: &mut ActiveEffects);
    instant_effect(part: &EffectPart) -> Option<InstantEffect>;
    immunity(part: &EffectPart) -> Option<EffectFilter>;
    is_unique_in_team() -> bool;
    lifetime() -> Lifetime;
}

/// Facts about a kind, found by asking its applier about a sample.
impl EffectType {
    fn sample(self) -> EffectPart {
        EffectPart::plain(self, 1)
    }

    pub fn changes_initiative(self) -> bool {
        self.sample().modifiers().changes_initiative()
    }

    /// Whether it changes a stat at once, as paying a cost does.
    pub fn transfers_stat(self) -> bool {
        matches!(self, Self::Gain | Self::Steal)
    }

    /// Whether it adds to, or multiplies, what it applies to.
    pub fn changes_value(self) -> bool {
        self.is_bonus() || self.is_multiplier()
    }

    /// Whether it can take anyone out of a fight: by damage, at once, or by turning its bearer on others.
    pub fn can_defeat(self) -> bool {
        matches!(self.tick(&self.sample()), Some(Tick::Damage(..)))
            || matches!(
                self.instant_effect(&self.sample()),
                Some(InstantEffect::Kill | InstantEffect::Leave)
            )
            || self.sample().modifiers().is_uncontrolled
    }
}
