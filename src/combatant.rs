//! One fighter, as it stands now.

use crate::dice::formula::saturate;
use crate::effects::{ActiveEffects, EffectError, Modifiers};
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
    NotArrived,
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
    pub removed: bool,
    /// Under `timeline`.
    pub charge: i64,
    pub element: Option<Element>,
    pub effects: ActiveEffects,
}

impl Clone for Combatant {
    fn clone(&self) -> Self {
        Self { effects: self.effects.clone(), ..*self }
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
            removed,
            charge,
            element,
            ref effects,
        } = *source;
        (self.id, self.team, self.health, self.max_health) = (id, team, health, max_health);
        (self.base_initiative, self.base_armor, self.life) = (base_initiative, base_armor, life);
        (self.has_fallen, self.acted) = (has_fallen, acted);
        (self.delayed, self.removed) = (delayed, removed);
        (self.charge, self.element) = (charge, element);
        if !(self.effects.is_empty() && effects.is_empty()) {
            self.effects.clone_from(effects);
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
        !matches!(self.life, Life::Dead | Life::NotArrived | Life::Left)
    }

    /// Not in the battle, even as a body.
    pub fn is_absent(&self) -> bool {
        self.removed || matches!(self.life, Life::NotArrived | Life::Left)
    }

    /// It has joined and not left, and is no scenery; it may be dead.
    pub fn is_fighter(&self) -> bool {
        !matches!(self.life, Life::NotArrived | Life::Left | Life::Scenery)
    }

    pub fn is_scenery(&self) -> bool {
        matches!(self.life, Life::Scenery)
    }

    /// Standing or down.
    pub fn is_targetable(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Down { .. } | Life::Stable)
    }

    /// Down or dead, and there to be raised.
    pub fn is_revivable(&self) -> bool {
        self.is_down() || matches!(self.life, Life::Dead) && !self.removed
    }

    pub fn is_down(&self) -> bool {
        matches!(self.life, Life::Down { .. } | Life::Stable)
    }

    /// What its effects do to it.
    pub fn modifiers(&self) -> &Modifiers {
        self.effects.modifiers()
    }

    pub fn is_stunned(&self) -> bool {
        self.modifiers().is_stunned
    }

    pub fn can_act(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Scenery) && !self.is_stunned()
    }

    pub fn armor(&self) -> i32 {
        self.base_armor.saturating_add(self.modifiers().armor)
    }

    pub fn initiative(&self) -> i32 {
        saturate(i64::from(self.base_initiative) + self.modifiers().initiative())
    }

    /// With its effects as they are, so that it moves again when they end.
    pub fn set_initiative(&mut self, to: i32) {
        self.base_initiative = saturate(i64::from(to) - self.modifiers().initiative());
    }

    pub fn check_can_take_effects(&self) -> Result<(), EffectError> {
        match self.life {
            Life::Standing | Life::Scenery => Ok(()),
            Life::Down { .. } | Life::Stable => Err(EffectError::Down),
            Life::Dead | Life::NotArrived | Life::Left => Err(EffectError::Dead),
        }
    }
}
