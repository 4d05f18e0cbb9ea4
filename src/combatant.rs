//! The current state of one combatant.

use crate::dice::formula::saturate;
use crate::effects::{ActiveEffects, EffectError, Modifiers};
use crate::terms::{CombatantId, Element, TeamId};

/// Health is above 0 exactly when a combatant is `Standing`.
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
    /// At 0 health, it keeps its effects and keeps its team in the fight, until its turn shows
    /// whether it regains any health.
    Dormant,
    Dead,
    /// Scenery that only responds to triggers. It takes no turns, and no list shows it.
    HiddenScenery,
    /// A latecomer who has not joined yet.
    NotArrived,
    /// It has left the battle alive, or the effect that summoned it has ended.
    Left,
}

#[derive(Debug, Default, PartialEq)]
pub struct Combatant {
    pub id: CombatantId,
    pub team: TeamId,
    pub health: i32,
    /// The health that it left the battle with, or that it gets back when its form ends. Otherwise 0.
    pub stored_health: i32,
    /// Includes its effects.
    pub max_health: i32,
    /// Without effects; `initiative()` includes them.
    pub base_initiative: i32,
    /// Without effects; `armor()` includes them.
    pub base_armor: i32,
    pub life: Life,
    /// It has been at 0 health at least once.
    pub has_fallen: bool,
    /// It has had its turn in this round.
    pub acted: bool,
    /// Its turn has begun, and a referee has delayed the rest of it.
    pub delayed: bool,
    /// It is gone for good: a referee has removed it, or it has died and its summoning has ended.
    pub removed: bool,
    /// Its progress toward its next turn, in the `timeline` order.
    pub charge: i64,
    pub element: Option<Element>,
    pub effects: ActiveEffects,
}

impl Clone for Combatant {
    fn clone(&self) -> Self {
        Self { effects: self.effects.clone(), ..*self }
    }

    /// Reuses the allocation of the effects, because odds reset a battle millions of times.
    fn clone_from(&mut self, source: &Self) {
        let mut effects = std::mem::take(&mut self.effects);
        effects.clone_from(&source.effects);
        *self = Self { effects, ..*source };
    }
}

impl Combatant {
    /// Names are kept in the compiled scenario, so that the state holds no strings.
    pub fn name<'a>(&self, names: &'a [String]) -> &'a str {
        &names[self.id.index()]
    }

    pub fn is_standing(&self) -> bool {
        self.health > 0
    }

    /// Standing or dormant. A team is beaten when it has nobody like this.
    pub fn is_undefeated(&self) -> bool {
        self.is_standing() || self.life == Life::Dormant
    }

    /// Down or dormant.
    pub fn is_unconscious(&self) -> bool {
        self.is_down() || self.life == Life::Dormant
    }

    /// The health that it would take into another fight.
    pub fn own_health(&self) -> i32 {
        if self.stored_health > 0 { self.stored_health } else { self.health }
    }

    /// Its maximum health without effects, and without a form.
    pub fn base_max_health(&self) -> i32 {
        self.max_health.saturating_sub(self.modifiers().max_health)
    }

    /// Standing, unconscious or scenery.
    pub fn is_alive(&self) -> bool {
        !matches!(self.life, Life::Dead | Life::NotArrived | Life::Left)
    }

    /// The turn order gives it turns, even if only to lose them.
    pub fn takes_turns(&self) -> bool {
        !matches!(self.life, Life::Dead | Life::HiddenScenery | Life::NotArrived | Life::Left)
    }

    /// Not to be seen in the battle, even as a body.
    pub fn is_absent(&self) -> bool {
        self.removed || matches!(self.life, Life::HiddenScenery | Life::NotArrived | Life::Left)
    }

    /// It has joined and not left, and is not scenery. It may be dead.
    pub fn is_fighter(&self) -> bool {
        !matches!(self.life, Life::NotArrived | Life::Left)
            && !self.is_scenery()
            && !self.has_left()
    }

    /// A referee has taken it out of the battle. Whatever became of it, it is no casualty.
    pub fn has_left(&self) -> bool {
        self.removed && !self.has_fallen
    }

    pub fn has_died(&self) -> bool {
        self.life == Life::Dead && !self.has_left()
    }

    pub fn is_scenery(&self) -> bool {
        matches!(self.life, Life::Scenery | Life::HiddenScenery)
    }

    /// Standing or unconscious.
    pub fn is_targetable(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Down { .. } | Life::Stable | Life::Dormant)
    }

    /// Unconscious, or dead with its body still there.
    pub fn is_revivable(&self) -> bool {
        self.is_unconscious() || matches!(self.life, Life::Dead) && !self.removed
    }

    pub fn is_down(&self) -> bool {
        matches!(self.life, Life::Down { .. } | Life::Stable)
    }

    /// The sum of its effects.
    pub fn modifiers(&self) -> &Modifiers {
        self.effects.modifiers()
    }

    pub fn is_stunned(&self) -> bool {
        self.modifiers().is_stunned
    }

    pub fn can_act(&self) -> bool {
        matches!(self.life, Life::Standing | Life::Scenery | Life::HiddenScenery)
            && !self.is_stunned()
    }

    pub fn armor(&self) -> i32 {
        self.base_armor.saturating_add(self.modifiers().armor)
    }

    pub fn initiative(&self) -> i32 {
        saturate(i64::from(self.base_initiative) + self.modifiers().initiative())
    }

    /// Sets the value that includes effects, so it changes again when a Haste or Slow ends.
    pub fn set_initiative(&mut self, to: i32) {
        self.base_initiative = saturate(i64::from(to) - self.modifiers().initiative());
    }

    /// For any life but `Standing`.
    pub fn set_without_health(&mut self, life: Life) {
        self.health = 0;
        self.life = life;
    }

    /// Standing, dormant or scenery.
    pub fn is_in_play(&self) -> bool {
        self.check_can_take_effects().is_ok()
    }

    pub fn check_can_take_effects(&self) -> Result<(), EffectError> {
        match self.life {
            Life::Standing | Life::Dormant | Life::Scenery | Life::HiddenScenery => Ok(()),
            Life::Down { .. } | Life::Stable => Err(EffectError::Down),
            Life::Dead | Life::NotArrived | Life::Left => Err(EffectError::Dead),
        }
    }
}
