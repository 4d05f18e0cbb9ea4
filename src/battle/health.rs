//! Damage, healing, falling and getting up.

use super::state::Census;
use super::tables::AtZero;
use super::{Battle, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::*;

#[derive(Clone, Copy)]
pub struct Harm {
    pub cause: Cause,
    /// After saves and defenses.
    pub amount: i32,
    pub critical: bool,
}

impl Defense {
    #[inline(always)]
    pub fn lessen(self, amount: i32) -> i32 {
        match self {
            Self { immune: true, .. } => 0,
            Self { resists, vulnerable: true, .. } => {
                (amount >> u8::from(resists)).saturating_mul(2)
            }
            Self { resists, .. } => amount >> u8::from(resists),
        }
    }
}

impl View<'_> {
    #[inline(always)]
    pub fn defense(self, target: CombatantId, kind: DamageType) -> Defense {
        let profile = self.tables.profile(target);
        let mut defense = Defense {
            immune: profile.immune.has(kind),
            resists: profile.resist.has(kind),
            vulnerable: profile.vulnerable.has(kind),
        };
        if !self.state.census.has(Census::DEFENSE) {
            return defense;
        }
        for effect in &self.state.one(target).effects {
            let covers = effect.subject == Subject::Whole || effect.subject == Subject::Type(kind);
            defense.immune |= covers && effect.kind == EffectType::Immune;
            defense.resists |= covers && effect.kind == EffectType::Resist;
            defense.vulnerable |= covers && effect.kind == EffectType::Vulnerable;
        }
        defense
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// Returns the health that it cost.
    #[inline(always)]
    pub fn hurt(&mut self, target: CombatantId, harm: Harm) -> i32 {
        let Harm { cause, amount, critical } = harm;
        let (absorbed, broken) =
            if self.may_meet(Census::SHIELD) { self.absorb(target, amount) } else { (0, false) };
        let one = &mut self.state.combatants[target.index()];
        let lost = one.health.min(amount - absorbed);
        one.health -= lost;
        let health = one.health;
        self.state.census.weakest.note_wound(one);
        self.emit(Event::Damage { cause, target, amount, absorbed, lost, health });
        if broken {
            self.expire(target, |effect| effect.kind == EffectType::Shield);
        }
        if health == 0 {
            self.at_zero(target, amount - absorbed - lost, critical);
        }
        lost
    }

    /// What a shield takes of the damage, and whether that breaks it.
    #[inline]
    fn absorb(&mut self, target: CombatantId, amount: i32) -> (i32, bool) {
        let mut effects = self.one_mut(target).effects.iter_mut();
        effects.find(|effect| effect.kind == EffectType::Shield).map_or((0, false), |shield| {
            let absorbed = shield.amount.min(amount);
            shield.amount -= absorbed;
            (absorbed, shield.amount == 0)
        })
    }

    #[inline(never)]
    fn at_zero(&mut self, target: CombatantId, left_over: i32, critical: bool) {
        let one = self.one(target);
        let fatal = left_over >= one.max_health;
        match one.life {
            Life::Standing => self.fall(target, fatal),
            _ if !one.is_down() || left_over == 0 => {}
            _ if fatal => self.die(target),
            _ => self.count_death_save(target, None, 0, 1 + u8::from(critical)),
        }
    }

    #[inline(always)]
    fn fall(&mut self, target: CombatantId, fatal: bool) {
        let one = self.one_mut(target);
        (one.has_fallen, one.element) = (true, None);
        let team = one.team;
        self.state.census.standing[team.index()] -= 1;
        self.state.census.all_standing -= 1;
        self.state.census.weakest.forget(team);
        if fatal || self.tables.profile(target).at_zero == AtZero::Dead {
            self.die(target);
        } else {
            self.one_mut(target).life = Life::Down { successes: 0, failures: 0 };
            self.emit(Event::Down { target });
        }
        if self.any_effects()
            && self.one(target).effects.iter().any(|effect| !effect.outlasts_a_fall())
        {
            self.lift(target, &|effect| !effect.outlasts_a_fall(), false);
        }
    }

    #[inline]
    pub(super) fn die(&mut self, target: CombatantId) {
        self.one_mut(target).life = Life::Dead;
        self.emit(Event::Death { target });
    }

    pub fn death_save(&mut self, target: CombatantId, natural: i32) {
        let (successes, failures) = match natural {
            20.. => {
                self.emit(Event::DeathSave {
                    target,
                    natural: Some(natural),
                    successes: 0,
                    failures: 0,
                });
                return self.restore(target, Cause::DeathSave, 1);
            }
            10.. => (1, 0),
            2.. => (0, 1),
            _ => (0, 2),
        };
        self.count_death_save(target, Some(natural), successes, failures);
    }

    fn count_death_save(&mut self, target: CombatantId, natural: Option<i32>, won: u8, lost: u8) {
        let (successes, failures) = match self.one(target).life {
            Life::Down { successes, failures } => (successes + won, (failures + lost).min(3)),
            _ => (won, lost),
        };
        self.one_mut(target).life = Life::Down { successes, failures };
        self.emit(Event::DeathSave { target, natural, successes, failures });
        if failures >= 3 {
            self.die(target);
        } else if successes >= 3 {
            self.one_mut(target).life = Life::Stable;
            self.emit(Event::Stable { target });
        }
    }

    pub fn heal(
        &mut self,
        target: CombatantId,
        cause: Cause,
        amount: i32,
    ) -> Result<(), EffectError> {
        if !self.one(target).is_alive() {
            return Err(EffectError::Dead);
        }
        self.restore(target, cause, amount);
        Ok(())
    }

    /// Brings back even the dead.
    pub fn raise(&mut self, target: CombatantId, cause: Cause, amount: i32) {
        if !self.one(target).is_standing() {
            self.one_mut(target).charge = 0;
            self.state.order.look_again();
        }
        self.restore(target, cause, amount.max(1));
    }

    pub(super) fn restore(&mut self, target: CombatantId, cause: Cause, amount: i32) {
        let one = self.one_mut(target);
        let amount = amount.clamp(0, one.max_health - one.health);
        let gets_up = one.health == 0 && amount > 0;
        one.health += amount;
        let (health, team) = (one.health, one.team);
        self.state.census.weakest.forget(team);
        self.emit(Event::Heal { cause, target, amount, health });
        if gets_up {
            self.one_mut(target).life = Life::Standing;
            self.state.census.standing[team.index()] += 1;
            self.state.census.all_standing += 1;
            self.emit(Event::Revive { target, health });
        }
    }
}
