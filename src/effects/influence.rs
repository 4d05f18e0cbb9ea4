//! What a combatant's effects do to it, all added up. This is what the rules read.

use crate::terms::DamageTypes;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    initiative: i64,
    /// Even if they cancel out.
    changes_initiative: bool,
    pub is_stunned: bool,
    /// Enemies must aim at it.
    pub is_guarding: bool,
    /// Temporary health.
    pub shield: i32,
    pub own_attacks: Edge,
    pub attacks_against: Edge,
    pub defenses: Defenses,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edge {
    pub advantage: bool,
    pub disadvantage: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Defenses {
    pub immune: DamageTypes,
    pub resist: DamageTypes,
    pub vulnerable: DamageTypes,
}

impl Defenses {
    pub fn add(&mut self, more: &Self) {
        self.immune.add(more.immune);
        self.resist.add(more.resist);
        self.vulnerable.add(more.vulnerable);
    }
}

impl Influence {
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

    /// On the attacks that a part applies to.
    pub fn edge(&mut self, part: &super::Part) -> &mut Edge {
        match part.applies_to {
            super::AppliesTo::AttacksAgainst => &mut self.attacks_against,
            _ => &mut self.own_attacks,
        }
    }
}
