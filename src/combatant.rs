//! One fighter, as it stands now.

use crate::event::{CombatantId, Effect, EffectType, Element, Place, Subject, TeamId};

/// Health is above 0 exactly when one is `Standing`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Life {
    #[default]
    Standing,
    Down {
        successes: u8,
        failures: u8,
    },
    Stable,
    Dead,
}

#[derive(Debug, Default, PartialEq)]
pub struct Combatant {
    pub id: CombatantId,
    pub team: TeamId,
    pub health: i32,
    pub max_health: i32,
    pub initiative: i32,
    /// Before effects; `armor()` has them.
    pub base_armor: i32,
    pub life: Life,
    /// It has been at 0 health at least once.
    pub has_fallen: bool,
    /// Under `rounds`: it has had its turn in this one.
    pub acted: bool,
    /// Its turn has begun, and was put off.
    pub delayed: bool,
    /// A referee has taken it out of the battle. It counts as dead, beyond raising.
    pub gone: bool,
    /// Under `timeline`.
    pub charge: i64,
    pub element: Option<Element>,
    /// In the order in which they landed.
    pub effects: Vec<Effect>,
}

impl Clone for Combatant {
    fn clone(&self) -> Self {
        Self { effects: self.effects.clone(), ..*self }
    }

    /// Keeps the allocation: odds reset a battle millions of times.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        // Taken apart, so that a new field cannot be forgotten here.
        let Self {
            id,
            team,
            health,
            max_health,
            initiative,
            base_armor,
            life,
            has_fallen,
            acted,
            delayed,
            gone,
            charge,
            element,
            ref effects,
        } = *source;
        (self.id, self.team, self.health, self.max_health) = (id, team, health, max_health);
        (self.initiative, self.base_armor, self.life) = (initiative, base_armor, life);
        (self.has_fallen, self.acted) = (has_fallen, acted);
        (self.delayed, self.gone) = (delayed, gone);
        (self.charge, self.element) = (charge, element);
        self.effects.clear();
        if !effects.is_empty() {
            std::hint::cold_path();
            self.effects.extend_from_slice(effects);
        }
    }
}

impl Effect {
    #[inline(always)]
    fn modifies(&self, subject: Subject) -> bool {
        self.kind == EffectType::Modify && self.subject == subject
    }
}

impl Combatant {
    /// Names live in the tables, so that the state holds no strings.
    pub fn name<'a>(&self, names: &'a [String]) -> &'a str {
        &names[self.id.index()]
    }

    #[inline(always)]
    pub fn is_standing(&self) -> bool {
        self.health > 0
    }

    /// Standing or down.
    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        !matches!(self.life, Life::Dead)
    }

    #[inline(always)]
    pub fn is_down(&self) -> bool {
        matches!(self.life, Life::Down { .. } | Life::Stable)
    }

    #[inline(always)]
    pub fn is_stunned(&self) -> bool {
        self.bears(EffectType::Stun)
    }

    #[inline(always)]
    pub fn can_act(&self) -> bool {
        self.is_standing() && !self.is_stunned()
    }

    #[inline(always)]
    pub fn bears(&self, kind: EffectType) -> bool {
        self.effects.iter().any(|effect| effect.kind == kind)
    }

    /// Temporary health.
    pub fn shield(&self) -> i32 {
        self.effects
            .iter()
            .find(|effect| effect.kind == EffectType::Shield)
            .map_or(0, |it| it.amount)
    }

    #[inline(always)]
    pub fn modifiers(&self, subject: Subject) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |it| it.modifies(subject))
    }

    #[inline(always)]
    pub fn modified(&self, subject: Subject, base: i32) -> i32 {
        // A plain loop: `fold` is left out of line here, with `subject` no longer a constant.
        let mut value = base;
        for effect in &self.effects {
            if effect.modifies(subject) {
                value = value.saturating_add(effect.amount);
            }
        }
        value
    }

    #[inline(always)]
    pub fn armor(&self) -> i32 {
        self.modified(Subject::Armor, self.base_armor)
    }

    #[inline(always)]
    pub fn place(&self) -> Place {
        Place { id: self.id, initiative: self.initiative, alive: self.is_alive() }
    }
}
