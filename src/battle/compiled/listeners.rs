//! Who in a whole battle may answer what, so that nobody else is asked.

use strum::VariantArray;

use super::*;
use crate::battle::View;
use crate::battle::occasion::Occasion;
use crate::dice::Bounds;

/// Formulas with more parts than this would take too long to try on every action.
const MOST_PARTS_TO_TRY: usize = 100;

/// A set of triggers.
#[derive(Clone, Copy, Debug, Default)]
struct Triggers(u16);

impl Triggers {
    fn has(self, trigger: Trigger) -> bool {
        self.0 >> trigger as u8 & 1 == 1
    }

    /// Those that a combatant answers when they happen to someone who stands so to it.
    fn of(profile: &Template, is_itself: bool, is_ally: bool) -> Self {
        let rules = profile.actions.iter().filter_map(|action| action.trigger.as_ref());
        let fitting = rules.filter(|rule| rule.of.matches(is_itself, is_ally));
        Self(fitting.fold(0, |all, rule| all | 1 << rule.trigger as u8))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listeners {
    anyone: Triggers,
    each: Vec<Listener>,
    /// For each `About`: no answer to `acting` would have what it `needs` from such an action.
    unheeded: Vec<bool>,
    pub of_attacks: Margins,
    pub of_saves: Margins,
    /// Where in `State::counters` is whatever may be used once a turn, in anyone's turn.
    pub once_a_turn: Vec<usize>,
    /// Between the last action of one turn and the first of the next.
    pub dice_may_follow_a_turn: bool,
}

/// Who may answer something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Audience {
    #[default]
    Nobody,
    Only(CombatantId),
    Several,
}

/// Of one combatant.
#[derive(Clone, Copy, Debug, Default)]
struct Listener {
    /// What it may answer of its own, of an ally's and of an enemy's.
    own: Triggers,
    of_allies: Triggers,
    of_enemies: Triggers,
    team: TeamId,
    /// For each trigger, when it happens to this one.
    audiences: [Audience; Trigger::VARIANTS.len()],
}

impl Listener {
    fn all(&self) -> Triggers {
        Triggers(self.own.0 | self.of_allies.0 | self.of_enemies.0)
    }
}

impl Listeners {
    pub fn of(compiled: &CompiledScenario) -> Self {
        let each = listeners(compiled);
        let anyone = each.iter().fold(0, |all, it| all | it.all().0);
        let between_turns = [Trigger::TurnEnd, Trigger::RoundStart, Trigger::TurnStart];
        let mut listeners = Self {
            anyone: Triggers(anyone),
            each,
            unheeded: unheeded(compiled),
            of_attacks: Margins::read_in(compiled, &[Trigger::FailingSave]),
            of_saves: Margins::read_in(compiled, &[Trigger::Missing, Trigger::BeingHit]),
            once_a_turn: once_a_turn(compiled),
            dice_may_follow_a_turn: compiled.chaos.is_some()
                || compiled.rerolls()
                || between_turns.into_iter().any(|trigger| Triggers(anyone).has(trigger))
                || compiled.usage().effects.iter().any(|rule| rule.save_ends.is_some()),
        };
        Trigger::VARIANTS.iter().for_each(|trigger| listeners.find_audiences(*trigger));
        listeners
    }

    fn find_audiences(&mut self, trigger: Trigger) {
        let ids = (0..self.each.len()).map(CombatantId::from_index);
        let listens = |id: &CombatantId| self.each[id.index()].all().has(trigger);
        let owners: Vec<_> = ids.clone().filter(listens).collect();
        for subject in ids {
            let mut owners = owners.iter().filter(|owner| self.heeds(**owner, trigger, subject));
            let audience = match (owners.next(), owners.next()) {
                (None, _) => Audience::Nobody,
                (Some(owner), None) => Audience::Only(*owner),
                (Some(_), Some(_)) => Audience::Several,
            };
            self.each[subject.index()].audiences[trigger as usize] = audience;
        }
    }

    pub fn heed(&self, trigger: Trigger) -> bool {
        self.anyone.has(trigger)
    }

    /// When it happens to this subject.
    pub fn heed_of(&self, trigger: Trigger, subject: CombatantId) -> bool {
        self.heed(trigger) && self.audience(trigger, subject) != Audience::Nobody
    }

    pub fn heed_the_taking_of(&self, action: &Action) -> bool {
        !self.unheeded[action.traits.index()]
    }

    pub fn audience(&self, trigger: Trigger, subject: CombatantId) -> Audience {
        self.each[subject.index()].audiences[trigger as usize]
    }

    pub fn heeds(&self, owner: CombatantId, trigger: Trigger, subject: CombatantId) -> bool {
        let listener = &self.each[owner.index()];
        match () {
            () if owner == subject => listener.own,
            () if listener.team == self.each[subject.index()].team => listener.of_allies,
            () => listener.of_enemies,
        }
        .has(trigger)
    }
}

fn listeners(compiled: &CompiledScenario) -> Vec<Listener> {
    let of_entry = |profile: &Arc<Template>| Listener {
        own: Triggers::of(profile, true, true),
        of_allies: Triggers::of(profile, false, true),
        of_enemies: Triggers::of(profile, false, false),
        ..Listener::default()
    };
    let of_entries: Vec<_> = compiled.templates.iter().map(of_entry).collect();
    let members = compiled.base_state.combatants().iter().zip(&compiled.instances);
    members
        .map(|(one, member)| Listener { team: one.team, ..of_entries[member.def_index] })
        .collect()
}

fn unheeded(compiled: &CompiledScenario) -> Vec<bool> {
    let needs = needs_to_answer_acting(compiled);
    let is_unheeded = |about: ActionTraitsId| {
        let acting = Occasion { about, ..Occasion::NONE };
        let view = View::new(compiled, &compiled.base_state).about(&acting);
        let known = |name: &Variable| match name {
            Variable::EventIs(word) => (name.clone(), Bounds::exactly(view.event_is(*word).into())),
            _ => (name.clone(), Bounds::ANY),
        };
        let cannot_hold = |needs: &&Formula| needs.simplify(&known).1 == Bounds::FALSE;
        needs.as_ref().is_some_and(|needs| needs.iter().all(cannot_hold))
    };
    (0..compiled.action_traits.len()).map(ActionTraitsId::from_index).map(is_unheeded).collect()
}

/// `None` if some answer has none, or if they are too long.
fn needs_to_answer_acting(compiled: &CompiledScenario) -> Option<Vec<&Formula>> {
    let (mut all, mut parts) = (Vec::new(), 0);
    for action in compiled.actions() {
        if action.trigger.as_ref().is_some_and(|rule| rule.trigger == Trigger::Acting) {
            let When::Actor(needs) = &action.needs else { return None };
            parts += needs.count_nodes();
            all.push(needs);
        }
    }
    (parts <= MOST_PARTS_TO_TRY).then_some(all)
}

fn once_a_turn(compiled: &CompiledScenario) -> Vec<usize> {
    let mut places = Vec::new();
    for id in compiled.base_state.ids() {
        let answers = compiled.template(id).action_lists.triggered.iter();
        let prices = answers.flat_map(|it| compiled.action(id, *it).costs()).flatten();
        for (counter, turns) in prices.filter_map(|price| price.cooldown.as_ref()) {
            if *turns == Formula::Number(0) {
                places.push(compiled.counter_index(id, *counter));
            }
        }
    }
    places
}
