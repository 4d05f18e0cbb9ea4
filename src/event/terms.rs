//! The ids and terms that events name.

use crate::dice::BonusDice;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident($width:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id($width);

        impl $id {
            #[inline(always)]
            pub const fn at(index: usize) -> Self {
                Self(index as $width)
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A combatant's place in file order.
    CombatantId(u16);
    TeamId(u16);
    /// An action's place among its owner's.
    ActionId(u8);
    StatId(u16);
    /// The name of an effect.
    LabelId(u16);
    /// Something to quote, such as a formula as it was written.
    TextId(u32);
    DamageType(u8);
}

impl DamageType {
    pub const UNTYPED: Self = Self(0);
}

/// An enum whose variants are words of the scenario format.
macro_rules! words {
    ($(#[$doc:meta])* pub enum $name:ident $variants:tt) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[derive(strum::IntoStaticStr, strum::EnumString, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        pub enum $name $variants
    };
}
pub(crate) use words;

/// The word for a term, as scenarios and JSON write it.
pub fn word(term: impl Into<&'static str>) -> &'static str {
    term.into()
}

words! {
    pub enum EffectType {
        Haste, Slow, Stun, Guard, Poison, Regenerate, Shield, Modify, Advantage, Disadvantage,
        Cleanse, Resist, Immune, Vulnerable, Tag,
    }
}

words! {
    pub enum Element { Water, Air, Fire, Earth }
}

words! {
    pub enum Reaction { Storm, Steam, Mud, Lightning, Dust, Lava }
}

impl Reaction {
    pub fn elements(self) -> [Element; 2] {
        use Element::*;
        match self {
            Self::Storm => [Water, Air],
            Self::Steam => [Water, Fire],
            Self::Mud => [Water, Earth],
            Self::Lightning => [Air, Fire],
            Self::Dust => [Air, Earth],
            Self::Lava => [Fire, Earth],
        }
    }

    pub fn between(one: Element, other: Element) -> Option<Self> {
        let mut all = <Self as strum::VariantArray>::VARIANTS.iter().copied();
        all.find(|reaction| [[one, other], [other, one]].contains(&reaction.elements()))
    }
}

words! {
    /// A roll that `modify` can add to.
    pub enum Roll { ToHit, Saves, Damage }
}

/// A distance in thousandths, so that "touching" is exact on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length(pub i64);

impl Length {
    pub const UNIT: i64 = 1_000;

    pub fn units(self) -> f64 {
        self.0 as f64 / Self::UNIT as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(TeamId),
    Draw,
}

/// A word that picks out effects: a kind, a name, or both, as "poison" may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mark {
    pub kind: Option<EffectType>,
    pub name: LabelId,
}

impl Mark {
    #[inline]
    pub fn fits(self, effect: &Effect) -> bool {
        self.kind == Some(effect.kind) || effect.name == Some(self.name)
    }
}

/// What an effect bears on, where its kind leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    /// For the kinds that may name a damage type, every type.
    Whole,
    Stat(StatId),
    Armor,
    Roll(Roll),
    AttacksAgainst,
    Type(DamageType),
    Effects(Mark),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ends {
    Never,
    After(u32),
    TurnStart(CombatantId),
    TurnEnd(CombatantId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Difficulty {
    pub stat: StatId,
    pub dc: i32,
}

/// An effect as it lands on someone and stays there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Effect {
    pub kind: EffectType,
    pub name: Option<LabelId>,
    pub subject: Subject,
    pub amount: i32,
    pub dice: Option<BonusDice>,
    pub ends: Ends,
    pub save_ends: Option<Difficulty>,
    /// It landed in this very turn, which does not count toward it.
    pub fresh: bool,
}

impl Effect {
    /// `value` is a stun's turns, and anything else's amount.
    pub fn plain(kind: EffectType, value: i32) -> Self {
        let (amount, ends) = match kind {
            EffectType::Stun => (0, Ends::After(value.max(0) as u32)),
            _ => (value, Ends::Never),
        };
        let subject = Subject::Whole;
        Self { kind, name: None, subject, amount, dice: None, ends, save_ends: None, fresh: false }
    }

    pub fn is_for_good(&self) -> bool {
        self.ends == Ends::Never && self.save_ends.is_none()
    }

    pub fn outlasts_a_fall(&self) -> bool {
        matches!(self.kind, EffectType::Haste | EffectType::Slow) && self.is_for_good()
    }

    /// Whose turn it is waiting for.
    pub fn awaits(&self) -> Option<CombatantId> {
        match self.ends {
            Ends::TurnStart(id) | Ends::TurnEnd(id) => Some(id),
            Ends::Never | Ends::After(_) => None,
        }
    }
}
