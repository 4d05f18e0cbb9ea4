//! An index of who has an action for which trigger, so that firing one asks nobody else.

use strum::VariantArray;

use super::{CompiledScenario, Template};
use crate::terms::{CombatantId, TeamId, Trigger};

#[derive(Clone, Copy, Debug, Default)]
struct TriggerSet(u32);

impl TriggerSet {
    /// The triggers that a template listens to, for a subject that is itself, an ally or neither.
    fn new(template: &Template, is_itself: bool, is_ally: bool) -> Self {
        let rules = template.actions.iter().filter_map(|action| action.trigger.as_ref());
        let matching = rules.filter(|rule| rule.of.matches(is_itself, is_ally));
        Self(matching.fold(0, |set, rule| set | 1 << rule.trigger as u8))
    }

    fn contains(self, trigger: Trigger) -> bool {
        self.0 >> trigger as u8 & 1 == 1
    }
}

/// Who listens to one trigger with one subject.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Audience {
    #[default]
    Nobody,
    Only(CombatantId),
    Several,
}

/// What one combatant listens to, by who the subject is.
#[derive(Clone, Copy, Debug)]
struct Listener {
    team: TeamId,
    of_itself: TriggerSet,
    of_allies: TriggerSet,
    of_enemies: TriggerSet,
}

impl Listener {
    fn all(&self) -> TriggerSet {
        TriggerSet(self.of_itself.0 | self.of_allies.0 | self.of_enemies.0)
    }
}

/// The default listens to nothing.
#[derive(Clone, Debug, Default)]
pub struct Listeners {
    all: TriggerSet,
    by_owner: Vec<Listener>,
    by_subject: Vec<[Audience; Trigger::VARIANTS.len()]>,
}

impl Listeners {
    pub fn new(compiled: &CompiledScenario) -> Self {
        let mut listeners = Self::default();
        for combatant in compiled.base_state.combatants() {
            let template = compiled.template(combatant.id);
            let listener = Listener {
                team: combatant.team,
                of_itself: TriggerSet::new(template, true, true),
                of_allies: TriggerSet::new(template, false, true),
                of_enemies: TriggerSet::new(template, false, false),
            };
            listeners.all.0 |= listener.all().0;
            listeners.by_owner.push(listener);
            listeners.by_subject.push(Default::default());
        }
        for &trigger in Trigger::VARIANTS {
            let listens = |id: &CombatantId| listeners.by_owner[id.index()].all().contains(trigger);
            let owners: Vec<_> = compiled.base_state.ids().filter(listens).collect();
            for subject in compiled.base_state.ids() {
                let mut found =
                    owners.iter().filter(|id| listeners.listens(**id, trigger, subject));
                let audience = match (found.next(), found.next()) {
                    (None, _) => Audience::Nobody,
                    (Some(owner), None) => Audience::Only(*owner),
                    (Some(_), Some(_)) => Audience::Several,
                };
                listeners.by_subject[subject.index()][trigger as usize] = audience;
            }
        }
        listeners
    }

    /// Whether anyone listens to the trigger, for any subject.
    pub fn any(&self, trigger: Trigger) -> bool {
        self.all.contains(trigger)
    }

    pub fn any_for(&self, trigger: Trigger, subject: CombatantId) -> bool {
        self.any(trigger) && self.audience(trigger, subject) != Audience::Nobody
    }

    pub fn audience(&self, trigger: Trigger, subject: CombatantId) -> Audience {
        self.by_subject[subject.index()][trigger as usize]
    }

    pub fn listens(&self, owner: CombatantId, trigger: Trigger, subject: CombatantId) -> bool {
        let listener = &self.by_owner[owner.index()];
        let triggers = if owner == subject {
            listener.of_itself
        } else if listener.team == self.by_owner[subject.index()].team {
            listener.of_allies
        } else {
            listener.of_enemies
        };
        triggers.contains(trigger)
    }
}
