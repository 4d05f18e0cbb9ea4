//! Who in a whole battle may answer what, so that nobody else is asked.

use super::*;

/// A set of triggers.
#[derive(Clone, Copy, Debug, Default)]
struct Triggers(u16);

impl Triggers {
    fn has(self, trigger: Trigger) -> bool {
        self.0 >> trigger as u8 & 1 == 1
    }

    /// Those that a combatant answers when they happen to someone who stands so to it.
    fn of(profile: &Profile, is_itself: bool, is_ally: bool) -> Self {
        let rules = profile.actions.iter().filter_map(|action| action.trigger.as_ref());
        let fitting = rules.filter(|rule| rule.of.fits(is_itself, is_ally));
        Self(fitting.fold(0, |all, rule| all | 1 << rule.trigger as u8))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listeners {
    anyone: Triggers,
    each: Vec<Listener>,
    pub of_attacks: Margins,
    pub of_saves: Margins,
    /// Where in `State::counters` is whatever may be used once a turn, in anyone's turn.
    pub once_a_turn: Vec<usize>,
    /// Between the last action of one turn and the first of the next.
    pub dice_may_follow_a_turn: bool,
}

/// Of one combatant.
#[derive(Clone, Copy, Debug, Default)]
struct Listener {
    /// What it may answer of its own, of an ally's and of an enemy's.
    own: Triggers,
    of_allies: Triggers,
    of_enemies: Triggers,
    /// What anyone may answer of its, and what anyone else may.
    is_heeded: Triggers,
    is_heeded_by_others: Triggers,
    team: TeamId,
}

impl Listeners {
    pub fn of(tables: &Tables) -> Self {
        let each = listeners(tables);
        let anyone =
            each.iter().fold(0, |all, it| all | it.own.0 | it.of_allies.0 | it.of_enemies.0);
        let between_turns = [Trigger::TurnEnd, Trigger::RoundStart, Trigger::TurnStart];
        Self {
            anyone: Triggers(anyone),
            each,
            of_attacks: Margins::read_in(tables, &[Trigger::FailingSave]),
            of_saves: Margins::read_in(tables, &[Trigger::Missing, Trigger::BeingHit]),
            once_a_turn: once_a_turn(tables),
            dice_may_follow_a_turn: tables.chaos.is_some()
                || tables.rerolls()
                || between_turns.into_iter().any(|trigger| Triggers(anyone).has(trigger))
                || tables.contents().effects.iter().any(|rule| rule.save_ends.is_some()),
        }
    }

    pub fn heed(&self, trigger: Trigger) -> bool {
        self.anyone.has(trigger)
    }

    /// When it happens to this subject.
    pub fn heed_of(&self, trigger: Trigger, subject: CombatantId) -> bool {
        self.heed(trigger) && self.each[subject.index()].is_heeded.has(trigger)
    }

    /// Whether anyone but its subject may answer it.
    pub fn others_heed_of(&self, trigger: Trigger, subject: CombatantId) -> bool {
        self.each[subject.index()].is_heeded_by_others.has(trigger)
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

fn listeners(tables: &Tables) -> Vec<Listener> {
    let of_entry = |profile: &Arc<Profile>| Listener {
        own: Triggers::of(profile, true, true),
        of_allies: Triggers::of(profile, false, true),
        of_enemies: Triggers::of(profile, false, false),
        ..Listener::default()
    };
    let of_entries: Vec<_> = tables.profiles.iter().map(of_entry).collect();
    let of = |id: CombatantId| of_entries[tables.members[id.index()].entry];
    let by_others = |team: &Team| {
        let allies = team.members.iter().map(|id| of(*id).of_allies.0);
        allies
            .chain(team.enemies.iter().map(|id| of(*id).of_enemies.0))
            .fold(0, |all, its| all | its)
    };
    let by_others: Vec<_> = tables.teams.iter().map(by_others).collect();
    let listener = |id| {
        let team = tables.blank.one(id).team;
        let is_heeded_by_others = Triggers(by_others[team.index()]);
        let is_heeded = Triggers(is_heeded_by_others.0 | of(id).own.0);
        Listener { is_heeded, is_heeded_by_others, team, ..of(id) }
    };
    tables.blank.ids().map(listener).collect()
}

fn once_a_turn(tables: &Tables) -> Vec<usize> {
    let mut places = Vec::new();
    for id in tables.blank.ids() {
        let answers = tables.profile(id).repertoire.answers.iter();
        let prices = answers.flat_map(|it| tables.action(id, *it).prices()).flatten();
        for (counter, turns) in prices.filter_map(|price| price.cooldown.as_ref()) {
            if *turns == Formula::Number(0) {
                places.push(tables.counter_at(id, *counter));
            }
        }
    }
    places
}
