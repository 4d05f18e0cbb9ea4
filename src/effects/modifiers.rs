//! What a combatant's effects do to it, all added up. This is what the rules read.

use super::{AppliesTo, EffectApplier, EffectPart};
use crate::terms::{Among, CombatantId, DamageTypes, TeamId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    initiative: i64,
    /// It has a Haste or a Slow, even if they cancel out.
    changes_initiative: bool,
    pub is_stunned: bool,
    /// It cannot move by itself.
    pub is_rooted: bool,
    /// How much less it walks in a turn, in thousandths.
    pub snare: i32,
    /// Enemies must target it.
    pub is_guarding: bool,
    /// Enemies' tactics target it last.
    pub is_spared: bool,
    /// Tactics play it, even if a person plays its team.
    pub is_uncontrolled: bool,
    /// Whom it attacks at random, instead of its enemies.
    pub confusion: Option<Among>,
    /// The team that it fights for, instead of its own.
    pub fights_for: Option<TeamId>,
    /// The combatant that it has turned into.
    pub form: Option<CombatantId>,
    /// Temporary health.
    pub shield: i32,
    pub armor: i32,
    pub max_health: i32,
    /// Main actions in each of its turns, beside the usual one.
    pub extra_actions: u8,
    pub own_attacks: RollMode,
    pub attacks_against: RollMode,
    /// It may apply to only some of its saves.
    pub saves: RollMode,
    pub defenses: Defenses,
    /// The damage types that heal it.
    pub absorbs: DamageTypes,
    /// It is immune to some effects.
    pub has_effect_immunity: bool,
}

/// How a d20 is rolled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RollMode {
    pub advantage: bool,
    pub disadvantage: bool,
    /// How many natural rolls below 20 are critical too.
    pub critical_range: u8,
    /// It is not rolled at all: the save fails, or the target cannot be targeted.
    pub is_barred: bool,
}

impl RollMode {
    pub fn is_any(self) -> bool {
        self.advantage | self.disadvantage | self.is_barred | (self.critical_range > 0)
    }

    pub fn combine(self, other: Self) -> Self {
        Self {
            advantage: self.advantage | other.advantage,
            disadvantage: self.disadvantage | other.disadvantage,
            critical_range: self.critical_range.max(other.critical_range),
            is_barred: self.is_barred | other.is_barred,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Defenses {
    pub immune: DamageTypes,
    pub resist: DamageTypes,
    pub vulnerable: DamageTypes,
    /// By the amount of a `multiply` effect.
    pub multiplied: DamageTypes,
}

impl Defenses {
    /// The types that any of them is against.
    pub fn types(&self) -> DamageTypes {
        let mut types = self.immune;
        types.insert_all(self.resist);
        types.insert_all(self.vulnerable);
        types.insert_all(self.multiplied);
        types
    }
}

impl<'a> FromIterator<&'a EffectPart> for Modifiers {
    fn from_iter<I: IntoIterator<Item = &'a EffectPart>>(parts: I) -> Self {
        let mut modifiers = Self::default();
        parts.into_iter().for_each(|part| modifiers.add(part));
        modifiers
    }
}

impl Modifiers {
    pub fn add(&mut self, part: &EffectPart) {
        part.kind.apply(part, self);
    }

    pub fn initiative(&self) -> i64 {
        self.initiative
    }

    pub fn add_initiative(&mut self, more: i32) {
        self.initiative += i64::from(more);
        self.changes_initiative = true;
    }

    pub fn changes_initiative(&self) -> bool {
        self.changes_initiative
    }

    /// The mode of the rolls that this part applies to.
    pub fn roll_mode_mut(&mut self, part: &EffectPart) -> &mut RollMode {
        match part.applies_to {
            AppliesTo::AttacksAgainst => &mut self.attacks_against,
            AppliesTo::Stat(_) | AppliesTo::Roll(_) => &mut self.saves,
            _ => &mut self.own_attacks,
        }
    }

    pub fn affects_attacks(&self) -> bool {
        self.own_attacks.is_any() | self.attacks_against.is_any() | (self.armor != 0)
    }

    pub fn bars_targeting(&self) -> bool {
        self.own_attacks.is_barred || self.attacks_against.is_barred
    }
}
