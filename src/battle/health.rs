//! Falling, being down, healing and getting up.

use super::Battle;
use super::compiled::AtZero;
use super::occasion::Occasion;
use crate::combatant::Life;
use crate::dice::Chance;
use crate::effects::EffectError;
use crate::event::{Cause, Event, Subscriber};
use crate::terms::{CombatantId, Trigger};

pub(super) const JUST_DOWN: Life = Life::Down { successes: 0, failures: 0 };

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Damage has left it at 0 health, with some perhaps left over.
    #[cold]
    pub(super) fn reach_zero(&mut self, target: CombatantId, left_over: i32, is_critical: bool) {
        let one = self.one(target);
        let is_fatal = left_over >= one.max_health;
        let dies_at_zero = self.compiled.template(target).at_zero == AtZero::Dead;
        match one.life {
            Life::Standing => {
                self.fall(target, if is_fatal || dies_at_zero { Life::Dead } else { JUST_DOWN })
            }
            _ if !one.is_down() => {}
            _ if left_over == 0 => {}
            _ if is_fatal => self.die(target),
            _ => self.count_death_save(target, None, 0, if is_critical { 2 } else { 1 }),
        }
    }

    /// Down or dead without damage, whatever its health was.
    pub(super) fn strike_down(&mut self, blow: Occasion, life: Life) {
        if self.one(blow.subject).is_standing() {
            self.note(Trigger::Fell, &blow);
        }
        self.fall(blow.subject, life);
    }

    fn fall(&mut self, target: CombatantId, life: Life) {
        self.emit(if life == Life::Dead {
            Event::Death { target }
        } else {
            Event::Down { target }
        });
        self.lay_low(target, life);
    }

    /// Reaching 0 health ends all of its effects, but for traits and those that last for ever.
    pub(super) fn lay_low(&mut self, target: CombatantId, life: Life) {
        self.state.change(target, |one| {
            (one.health, one.life, one.has_fallen, one.element) = (0, life, true, None);
        });
        if !self.one(target).effects.is_empty() {
            self.change_effects(target, |borne, _| {
                borne.remove_if(&mut |effect| !effect.survives_defeat());
            });
        }
        if self.state.is_lively() {
            self.state.schedule_mut().clear_declarations(|id| id == target);
            self.end_what_hangs_on(target);
        }
    }

    pub(super) fn die(&mut self, target: CombatantId) {
        self.set_life(target, Life::Dead);
        self.emit(Event::Death { target });
    }

    fn set_life(&mut self, target: CombatantId, life: Life) {
        self.state.change(target, |one| one.life = life);
    }

    /// 10 or more is a success, less a failure, 1 two failures. On 20 it has 1 health.
    pub fn death_save(&mut self, target: CombatantId, natural: i32) {
        let roll = Some(natural);
        match natural {
            20.. => {
                self.emit(Event::DeathSave { target, natural: roll, successes: 0, failures: 0 });
                self.restore(target, Cause::DeathSave, 1);
            }
            10.. => self.count_death_save(target, roll, 1, 0),
            2.. => self.count_death_save(target, roll, 0, 1),
            _ => self.count_death_save(target, roll, 0, 2),
        }
    }

    /// Three successes make it stable; three failures kill it.
    fn count_death_save(&mut self, target: CombatantId, natural: Option<i32>, won: u8, lost: u8) {
        let (successes, failures) = match self.one(target).life {
            Life::Down { successes, failures } => (successes + won, (failures + lost).min(3)),
            _ => (won, lost),
        };
        self.set_life(target, Life::Down { successes, failures });
        self.emit(Event::DeathSave { target, natural, successes, failures });
        if failures >= 3 {
            self.die(target);
        } else if successes >= 3 {
            self.set_life(target, Life::Stable);
            self.emit(Event::Stable { target });
        }
    }

    pub fn heal(
        &mut self,
        target: CombatantId,
        cause: Cause,
        amount: i32,
    ) -> Result<(), EffectError> {
        if !self.one(target).is_targetable() {
            return Err(EffectError::Dead);
        }
        self.restore(target, cause, amount);
        Ok(())
    }

    /// Brings back even the dead, with a charge of 0.
    pub fn revive(&mut self, target: CombatantId, cause: Cause, amount: i32) {
        if self.one(target).is_scenery() {
            return;
        }
        if !self.one(target).is_standing() {
            self.state.change(target, |one| one.charge = 0);
        }
        self.restore(target, cause, amount.max(1));
    }

    /// Up to `max_health`. Any healing gets the fallen up.
    pub(super) fn restore(&mut self, target: CombatantId, cause: Cause, amount: i32) {
        let one = self.one(target);
        let amount = amount.clamp(0, one.max_health - one.health);
        let (health, gets_up) = (one.health + amount, !one.is_standing() && amount > 0);
        self.state.change(target, |one| one.health = health);
        self.emit(Event::Heal { cause, target, amount, health });
        if gets_up {
            self.set_life(target, Life::Standing);
            self.emit(Event::Revive { target, health });
        }
    }
}
