//! An effect as it lands on someone.

use super::{EffectType, Influence, Lifetime};
use crate::dice::BonusDice;
use crate::terms::{CombatantId, DamageType, DamageTypes, Difficulty, LabelId, Roll, StatId};

/// What an effect does, apart from for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub kind: EffectType,
    pub applies_to: AppliesTo,
    pub amount: i32,
    pub dice: Option<BonusDice>,
}

/// One part, with all that it shares with the other parts of its condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub part: Part,
    pub name: Option<LabelId>,
    /// Whose action landed it.
    pub source: Option<CombatantId>,
    pub ends: Ends,
    pub save_ends: Option<Difficulty>,
    /// It landed in this very turn, which does not count toward it.
    pub fresh: bool,
}

/// What an effect bears on, where its kind leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AppliesTo {
    /// Nothing more is said: every type of damage, or the bearer's own attacks.
    Everything,
    Stat(StatId),
    Armor,
    Roll(Roll),
    AttacksAgainst,
    Type(DamageType),
    Effects(KindOrName),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ends {
    Never,
    After(u32),
    TurnStart(CombatantId),
    TurnEnd(CombatantId),
}

/// A word that picks out effects: a kind, a name, or both, as "poison" may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KindOrName {
    pub kind: Option<EffectType>,
    pub name: LabelId,
}

/// Why an effect or a healing did not land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EffectError {
    Dead,
    Down,
    Immune,
    UnknownCombatant,
}

impl Part {
    /// What it would do if it were all that someone bore.
    pub fn influence(&self) -> Influence {
        let mut influence = Influence::default();
        self.kind.applier().apply(self, &mut influence);
        influence
    }

    pub fn damage_type(&self) -> Option<DamageType> {
        if let AppliesTo::Type(kind) = self.applies_to { Some(kind) } else { None }
    }

    /// The one that it names, or else all.
    pub fn damage_types(&self) -> DamageTypes {
        self.damage_type().map_or(DamageTypes::ALL, DamageTypes::only)
    }
}

impl Effect {
    /// With no name and no source. `value` is the turns of a kind that needs an end, and else the amount.
    pub fn plain(kind: EffectType, value: i32) -> Self {
        let (amount, ends) = match kind.applier().needs().contains(&super::Key::Turns) {
            true => (0, Ends::After(value.max(0) as u32)),
            false => (value, Ends::Never),
        };
        let part = Part { kind, applies_to: AppliesTo::Everything, amount, dice: None };
        Self { part, name: None, source: None, ends, save_ends: None, fresh: false }
    }

    pub fn has_an_end(&self) -> bool {
        self.ends != Ends::Never || self.save_ends.is_some()
    }

    /// At the end of this actor's turn, once durations have counted down.
    pub fn has_run_out(&self, actor: Option<CombatantId>) -> bool {
        match self.ends {
            _ if self.fresh => false,
            Ends::After(turns) => turns == 0,
            Ends::TurnEnd(awaited) => actor == Some(awaited),
            Ends::Never | Ends::TurnStart(_) => false,
        }
    }

    /// `None` if it was given an end.
    pub fn lifetime(&self) -> Option<Lifetime> {
        (!self.has_an_end()).then(|| self.part.kind.applier().lifetime())
    }

    pub fn outlasts_a_fall(&self) -> bool {
        self.lifetime() == Some(Lifetime::Forever)
    }
}

impl Ends {
    /// Whose turn it is waiting for.
    pub fn awaits(self) -> Option<CombatantId> {
        match self {
            Self::TurnStart(id) | Self::TurnEnd(id) => Some(id),
            Self::Never | Self::After(_) => None,
        }
    }
}

impl KindOrName {
    pub fn fits(self, effect: &Effect) -> bool {
        self.kind == Some(effect.part.kind) || effect.name == Some(self.name)
    }
}
