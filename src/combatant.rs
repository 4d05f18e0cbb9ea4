//! One fighter, as it stands now.

use crate::dice::formula::narrow;
use crate::effects::{Conditions, EffectError, Modifiers};
use crate::terms::{CombatantId, Element, TeamId};

/// Health is above 0 exactly when one is `Standing`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Life {
    /// It acts, but is no target and keeps no team standing.
    Scenery,
    #[default]
    Standing,
    Down {
        successes: u8,
        failures: u8,
    },
    Stable,
    Dead,
    /// A latecomer who has not joined yet.
    Awaited,
    /// It was summoned for a time, and that is over.
    Left,
}

#[derive(Debug, Default, PartialEq)]
pub struct Combatant {
    pub id: CombatantId,
    pub team: TeamId,
    pub health: i32,
    /// With its effects.
    pub max_health: i32,
    /// Before effects; `initiative()` has them.
    pub base_initiative: i32,
    /// Before effects; `armor()` has them.
    pub base_armor: i32,
    pub life: Life,
    /// It has been at 0 health at least once.
    pub has_fallen: bool,
    /// It has had its turn in this round.
    pub acted: bool,
    /// Its turn has begun, and was put off.
    pub delayed: bool,
    /// A referee has taken it out, or its summons has ended. It counts as dead, beyond raising.
    pub gone: bool,
    /// Under `timeline`.
    pub charge: i64,
    pub element: Option<Element>,
    pub conditions: Conditions,
}

impl Clone for Combatant {
    fn clone(&self) -> Self {
        Self { conditions: self.conditions.clone(), ..*self }
    }

    /// Keeps the allocation: odds reset a battle millions of times.
    fn clone_from(&mut self, source: &Self) {
        // Taken apart, so that a new field cannot be forgotten here.
        let Self {
            id,
            team,
            health,
            max_health,
            base_initiative,
            base_armor,
            life,
            has_fallen,
            acted,
            delayed,
            gone,
            charge,
            element,
            ref conditions,
        } = *source;
        (self.id, self.team, self.health, self.max_health) = (id, team, health, max_health);
        (self.base_initiative, self.base_armor, self.life) = (base_initiative, base_armor, life);
        (self.has_fallen, self.acted) = (has_fallen, acted);
        (self.delayed, self.gone) = (delayed, gone);
        (self.charge, self.element) = (charge, element);
        if !(self.conditions.is_empty() && conditions.is_empty()) {
            self.conditions.clone_from(conditions);
        }
    }
}

impl Combatant {
    /// Names live in the tables, so that the state holds no strings.
    pub fn name<'a>(&self, names: &'a [String]) -> &'a str {
        &names[self.id.index()]
    }

    pub fn is_standing(&self) -> bool {
        self.health > 0
    }

    /// Standing, down or scenery: its turns come.
    pub fn is_alive(&self) -> bool {
        !matches!(self.life, Life::Dead | Life::Awaited | Life::Left)
    }

    /// Not in the battle, even as a body.
    pub fn is_absent(&self) -> bool {
        self.gone || matches!(self.life, Life::Awaited | Life::Left)
    }

    /// It has joined and not left, and is no scenery; it may be dead.
    pub fn is_a_fighter(&self) -> bool {
        !matches!(self.life, Life::Awaited | Life::Left | Life::Scenery)
    }

    pub fn is_scenery(&self) -> bool {
        matches!(self.life, Life::Scenery)
    }

    /// Standing or down.
    pub fn can_be_struck(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Down { .. } | Life::Stable)
    }

    /// Down or dead, and there to be raised.
    pub fn lies_fallen(&self) -> bool {
        self.is_down() || matches!(self.life, Life::Dead) && !self.gone
    }

    pub fn is_down(&self) -> bool {
        matches!(self.life, Life::Down { .. } | Life::Stable)
    }

    /// What its effects do to it.
    pub fn influence(&self) -> &Modifiers {
        self.conditions.influence()
    }

    pub fn is_stunned(&self) -> bool {
        self.influence().is_stunned
    }

    pub fn can_act(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Scenery) && !self.is_stunned()
    }

    pub fn armor(&self) -> i32 {
        self.base_armor.saturating_add(self.influence().armor)
    }

    pub fn initiative(&self) -> i32 {
        narrow(i64::from(self.base_initiative) + self.influence().initiative())
    }

    /// With its effects as they are, so that it moves again when they end.
    pub fn set_initiative(&mut self, to: i32) {
        self.base_initiative = narrow(i64::from(to) - self.influence().initiative());
    }

    pub fn can_bear(&self) -> Result<(), EffectError> {
        match self.life {
            Life::Standing | Life::Scenery => Ok(()),
            Life::Down { .. } | Life::Stable => Err(EffectError::Down),
            Life::Dead | Life::Awaited | Life::Left => Err(EffectError::Dead),
        }
    }
}
