//! An effect as it is applied to a combatant, who is then its bearer.

use super::{EffectApplier, EffectType, Lifetime, Modifiers};
use crate::dice::{BonusDice, Number, Percent};
use crate::terms::*;

/// What an effect does, without its duration. A named effect may have several parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectPart {
    pub kind: EffectType,
    pub applies_to: AppliesTo,
    /// It may be a fraction for a stat, a multiplier or a stage.
    pub amount: Number,
    pub dice: Option<BonusDice>,
    /// Its amount is a `Percent` of a roll or of damage.
    pub is_percent: bool,
    pub only_while: Option<WhileId>,
    /// It can leave its bearer at 0 health.
    pub is_lethal: bool,
}

/// One part, with the name, source and duration that it shares with the other parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub part: EffectPart,
    pub name: Option<LabelId>,
    /// The combatant whose action applied it.
    pub source: Option<CombatantId>,
    pub expiry: Expiry,
    pub save_ends: Option<Difficulty>,
    pub flags: EffectFlags,
    /// It was applied in the current turn, which does not count toward its duration.
    pub fresh: bool,
}

/// What sort of effect it is, and what ends it other than time and saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EffectFlags {
    pub breaks_on: BreakSet,
    /// It ends when its source stops concentrating.
    pub needs_concentration: bool,
    /// Nothing ends it.
    pub is_trait: bool,
    /// It is one of the scenario's `conditions`. Copies from different sources run side by side.
    pub is_condition: bool,
    /// It ticks and counts down as each round ends, and not on its bearer's turns.
    pub counts_rounds: bool,
    /// After its last round, it stays until its bearer's next turn ends.
    pub lingers: bool,
    /// When the save that ends it is repeated.
    pub saves_on: SaveTime,
}

words! {
    /// When the bearer of an effect repeats a save against it.
    #[derive(Default)]
    pub enum SaveTime { #[default] TurnEnd, Damaged, Both }
}

words! {
    /// Something that ends an effect early.
    pub enum Break { Damaged, Attacking, Attacked, SourceFalls, SourceIncapacitated }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BreakSet(u8);

impl BreakSet {
    pub fn contains(self, it: Break) -> bool {
        self.0 >> it as u8 & 1 == 1
    }

    pub fn insert_all(&mut self, more: Self) {
        self.0 |= more.0;
    }

    pub fn list(self) -> Vec<Break> {
        let all = <Break as strum::VariantArray>::VARIANTS;
        all.iter().copied().filter(|it| self.contains(*it)).collect()
    }

    pub fn from_list(list: &[Break]) -> Self {
        Self(list.iter().fold(0, |all, it| all | 1 << *it as u8))
    }
}

impl EffectFlags {
    pub fn can_break(self) -> bool {
        self.needs_concentration || self.breaks_on != BreakSet::default()
    }

    /// Whether it matters who applied the effect.
    pub fn depends_on_source(self) -> bool {
        self.is_condition || self.ends_if_source_falls()
    }

    pub fn ends_if_source_falls(self) -> bool {
        self.ends_if_source_is_stunned() || self.breaks_on.contains(Break::SourceFalls)
    }

    pub fn ends_if_source_is_stunned(self) -> bool {
        self.needs_concentration || self.breaks_on.contains(Break::SourceIncapacitated)
    }
}

/// The indices of one combatant definition, or of several if a group was split up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefRange {
    pub first: u16,
    pub last: u16,
}

impl DefRange {
    pub fn contains(self, def_index: usize) -> bool {
        (self.first.into()..=self.last.into()).contains(&def_index)
    }
}

/// What an effect applies to, where its kind leaves that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AppliesTo {
    /// Nothing more is said: every type of damage, or the bearer's own attacks.
    Everything,
    Stat(StatId),
    Armor,
    MaxHealth,
    Roll(Roll),
    AttacksAgainst,
    Type(DamageType),
    Effects(EffectFilter),
    /// The definitions of the combatants that it summons, or of the form that it gives.
    Definitions(DefRange),
    /// The combatant that the bearer has turned into.
    Form(CombatantId),
    /// A summoned combatant, who leaves when the effect ends.
    Summoned(CombatantId),
    /// Whom a confused bearer attacks.
    Among(Among),
    /// The team that a dominated bearer fights for.
    Team(TeamId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Expiry {
    Never,
    After(u32),
    TurnStart(CombatantId),
    TurnEnd(CombatantId),
}

/// Selects effects by a word, which may be both a kind and a name, as "poison" may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EffectFilter {
    pub kind: Option<EffectType>,
    pub name: LabelId,
}

/// Why an effect or a healing was rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EffectError {
    Dead,
    Down,
    Immune,
    UnknownCombatant,
}

impl EffectPart {
    pub fn plain(kind: EffectType, amount: i32) -> Self {
        let (applies_to, amount) = (AppliesTo::Everything, amount.into());
        Self {
            kind,
            applies_to,
            amount,
            dice: None,
            is_percent: false,
            only_while: None,
            is_lethal: true,
        }
    }

    pub fn whole_amount(&self) -> i32 {
        self.amount.to_i32()
    }

    pub fn percent(&self) -> Option<Percent> {
        self.is_percent.then_some(Percent(self.whole_amount()))
    }

    /// The modifiers of this part alone.
    pub fn modifiers(&self) -> Modifiers {
        Modifiers::from_iter([self])
    }

    /// It has a `while` or is a share, so what it does depends on the roll in question.
    pub fn is_conditional(&self) -> bool {
        self.only_while.is_some() || self.is_percent || self.kind.is_multiplier()
    }

    /// Whether it adds its amount to this stat or roll.
    pub fn is_bonus_to(&self, target: AppliesTo) -> bool {
        self.applies_to == target && self.kind.is_bonus()
    }

    pub fn is_multiplier_of(&self, target: AppliesTo) -> bool {
        self.applies_to == target && self.kind.is_multiplier()
    }

    /// Whether the two do the same thing, apart from their amounts.
    pub fn has_same_role(&self, other: &Self) -> bool {
        let role = |part: &Self| (part.kind, part.applies_to, part.only_while);
        role(self) == role(other)
    }

    pub fn damage_type(&self) -> Option<DamageType> {
        if let AppliesTo::Type(kind) = self.applies_to { Some(kind) } else { None }
    }

    /// The type that it names, or else all types.
    pub fn damage_types(&self) -> DamageTypes {
        self.damage_type().map_or(DamageTypes::ALL, DamageTypes::single)
    }
}

impl Effect {
    /// With no name and no source. `value` is the turns of a kind that needs an end, and else the amount.
    pub fn plain(kind: EffectType, value: i32) -> Self {
        let (amount, expiry) = match kind.required_keys().contains(&super::Key::Turns) {
            true => (0, Expiry::After(value.max(0) as u32)),
            false => (value, Expiry::Never),
        };
        let (part, flags) = (EffectPart::plain(kind, amount), EffectFlags::default());
        Self { part, name: None, source: None, expiry, save_ends: None, flags, fresh: false }
    }

    /// Whether the two are parts of one named effect.
    pub fn is_same_effect(&self, other: &Self) -> bool {
        let are_conditions = self.flags.is_condition && other.flags.is_condition;
        self.name.is_some()
            && self.name == other.name
            && (self.source == other.source || !are_conditions)
    }

    /// It has no duration and needs no concentration, but ends when its source falls.
    pub fn is_like_a_grapple(&self) -> bool {
        self.flags.ends_if_source_falls() && !self.flags.needs_concentration && !self.can_expire()
    }

    pub fn is_concentration_of(&self, id: CombatantId) -> bool {
        self.flags.needs_concentration && self.source == Some(id)
    }

    /// Whether time or a save ends it.
    pub fn can_expire(&self) -> bool {
        self.expiry != Expiry::Never || self.save_ends.is_some()
    }

    /// Whether it is over at the end of this actor's turn, once durations have counted down.
    pub fn has_run_out(&self, actor: Option<CombatantId>) -> bool {
        match self.expiry {
            _ if self.fresh => false,
            Expiry::After(turns) => turns == 0,
            Expiry::TurnEnd(awaited) => actor == Some(awaited),
            Expiry::Never | Expiry::TurnStart(_) => false,
        }
    }

    /// How long it lasts by default, or `None` if it was given an end.
    pub fn lifetime(&self) -> Option<Lifetime> {
        (!self.can_expire() && !self.flags.can_break()).then(|| match self.flags.is_condition {
            true => Lifetime::UntilDefeated,
            false => self.part.kind.lifetime(),
        })
    }

    /// A temporary form ends before its bearer falls, and any other stays.
    pub fn survives_defeat(&self) -> bool {
        self.lifetime() == Some(Lifetime::Forever)
            || matches!(self.part.applies_to, AppliesTo::Form(_))
    }
}

impl Expiry {
    /// The combatant on whose turn it ends.
    pub fn awaited_turn(self) -> Option<CombatantId> {
        match self {
            Self::TurnStart(id) | Self::TurnEnd(id) => Some(id),
            Self::Never | Self::After(_) => None,
        }
    }
}

impl EffectFilter {
    pub fn matches(self, effect: &Effect) -> bool {
        self.kind == Some(effect.part.kind) || effect.name == Some(self.name)
    }
}
