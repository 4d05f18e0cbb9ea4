//! Formats the turn order as a table, and the summary at the end of a run.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::effects;
use super::localizer::Localizer;
use super::messages::tr;
use super::text::wrap;
use super::text::{Style, health_bar, max_width, pad};
use crate::battle::{Pair, State, View};
use crate::combatant::{Combatant, Life};
use crate::play::present_in_order;
use crate::terms::{CombatantId, Length, Outcome, TeamId, word};

/// A label for a combatant who is down, stable or dead.
pub fn life_badge(localizer: Localizer, combatant: &Combatant) -> Option<String> {
    Some(Style::Bad.paint(match combatant.life {
        Life::Standing | Life::Scenery | Life::HiddenScenery | Life::NotArrived | Life::Left => {
            return None;
        }
        Life::Down { successes, failures } => {
            tr!(localizer, "mark-down", successes = successes, failures = failures)
        }
        Life::Dormant => tr!(localizer, "mark-dormant"),
        Life::Stable => tr!(localizer, "mark-stable"),
        Life::Dead => localizer.about("mark-dead", combatant.id),
    }))
}

/// All the short labels of a combatant: its life state, distance, effects, element and held actions.
pub fn badges(localizer: Localizer, state: &State, combatant: &Combatant) -> Vec<String> {
    let (id, mut active) = (combatant.id, Vec::from_iter(combatant.effects.iter()));
    // A long list is cut at its end, so what an ally keeps up for the whole fight comes last.
    active.sort_by_key(|effect| {
        let is_from_ally =
            effect.source.is_some_and(|it| state.combatant(it).team == combatant.team);
        let is_kept_up = effect.flags.can_break() || !effect.flags.is_condition;
        is_from_ally && is_kept_up && !effect.can_expire()
    });
    let mut badges = Vec::from_iter(life_badge(localizer, combatant));
    let view = View::new(&localizer.fight.compiled, state);
    badges.extend(distance_badge(localizer, view, combatant));
    if let Some(action) = view.declared_action(id).filter(|_| view.is_casting(id)) {
        badges.push(tr!(localizer, "mark-casting", action = localizer.action(id, action.id)));
    }
    badges.extend(active.iter().filter_map(|effect| effects::badge(localizer, effect)));
    badges.extend(combatant.element.map(|element| localizer.translate(word(element))));
    // The parts of a named effect have the same label, and so do its copies from different sources.
    let mut badges = Vec::from_iter(IndexSet::<_>::from_iter(badges));
    for held in view.held_actions(id) {
        badges.push(tr!(localizer, "mark-held", action = localizer.action(id, held.id)));
    }
    badges
}

/// "30", or "7.07".
pub fn format_length(length: Length) -> String {
    ((length.units() * 100.0).round() / 100.0).to_string()
}

/// How far a standing enemy is from the combatant whose turn it is, if anything depends on that.
fn distance_badge(localizer: Localizer, view: View, combatant: &Combatant) -> Option<String> {
    let actor = view.state.open?.actor;
    let is_enemy = combatant.team != view.state.combatant(actor).team && combatant.is_undefeated();
    let distance = view.distance(Pair { actor, target: combatant.id });
    let matters = view.compiled.has_distance && !view.compiled.refereed && distance > Length::ZERO;
    (is_enemy && matters).then(|| tr!(localizer, "mark-away", distance = format_length(distance)))
}

/// Formats health bars with a width that fits all the given combatants.
#[derive(Clone, Copy)]
pub struct HealthBar {
    digits: usize,
}

impl HealthBar {
    pub fn new<'a>(localizer: Localizer, all: impl IntoIterator<Item = &'a Combatant>) -> Self {
        let compiled = &localizer.fight.compiled;
        let known =
            all.into_iter().filter(|combatant| !compiled.template(combatant.id).health_unknown);
        let highest = known.map(|combatant| combatant.max_health).fold(1, i32::max);
        Self { digits: highest.ilog10() as usize + 1 }
    }

    pub fn format(self, localizer: Localizer, health: i32, combatant: &Combatant) -> String {
        let (digits, max_health) = (self.digits, combatant.max_health);
        if localizer.fight.compiled.template(combatant.id).health_unknown || combatant.is_scenery()
        {
            return pad(&health_text(localizer, health, combatant), 12 + 2 * digits);
        }
        format!("{} {health:>digits$}/{max_health:<digits$}", health_bar(health, max_health, 10))
    }
}

/// "21/30", or only the damage where health is unknown.
pub fn health_text(localizer: Localizer, health: i32, combatant: &Combatant) -> String {
    match combatant.max_health - health {
        _ if combatant.is_scenery() => tr!(localizer, "mark-scenery"),
        _ if !localizer.fight.compiled.template(combatant.id).health_unknown => {
            format!("{health}/{}", combatant.max_health)
        }
        taken if taken > 0 && health > 0 => tr!(localizer, "damage-taken", amount = taken),
        _ => String::new(),
    }
}

/// One row for each combatant. Arrows show who has moved since the order was `before`.
pub fn order_table(
    localizer: Localizer,
    state: &State,
    before: &[CombatantId],
    columns: usize,
) -> Vec<String> {
    let mut was = vec![None; state.combatants().len()];
    let is_present = |id: &&CombatantId| {
        id.index() < state.combatants().len() && !state.combatant(**id).is_absent()
    };
    for (row, id) in before.iter().filter(is_present).enumerate() {
        was[id.index()] = Some(row);
    }
    let listed = || present_in_order(state);
    let mut labels = Vec::new();
    for (row, combatant) in (1..).zip(listed()) {
        let name = localizer.name(combatant.id);
        labels.push(format!("{row}. {name} ({})", combatant.initiative()));
    }
    let health_bar = HealthBar::new(localizer, state.combatants());
    let label_width = max_width(&labels).min(columns / 2);
    let team_width = max_width(listed().map(|combatant| localizer.team(combatant.team)));
    let rows = listed().zip(&labels).enumerate().map(|(row, (combatant, label))| {
        let moved = match was[combatant.id.index()].map(|was| row.cmp(&was)) {
            Some(Ordering::Less) => Style::Good.paint("▲"),
            Some(Ordering::Greater) => Style::Bad.paint("▼"),
            _ => " ".into(),
        };
        let line = format!(
            "{} {moved} {}  {}  {}",
            pad(label, label_width),
            pad(&localizer.team(combatant.team), team_width),
            health_bar.format(localizer, combatant.health, combatant),
            badges(localizer, state, combatant).join(", "),
        );
        wrap(line.trim_end(), columns)
    });
    rows.flatten().collect()
}

/// The "Coming up" line, using only the declarations that `team` can see.
pub fn upcoming(
    localizer: Localizer,
    state: &State,
    turns: usize,
    team: Option<TeamId>,
) -> Option<String> {
    let forecast = View::new(&localizer.fight.compiled, state).forecast(turns, team);
    let id = if forecast.may_be_overtaken { "coming-unless" } else { "coming" };
    (!forecast.turns.is_empty())
        .then(|| tr!(localizer, id, names = localizer.names(&forecast.turns)))
}

/// `None` for a single fight.
pub fn fight_heading(localizer: Localizer) -> Option<String> {
    let series = localizer.fight.compiled.series.as_ref()?;
    let heading = if series.number < series.last || !localizer.fight.compiled.refereed {
        tr!(localizer, "fight-of", number = series.number, last = series.last)
    } else {
        tr!(localizer, "fight-number", number = series.number)
    };
    Some(match localizer.fight_name() {
        name if name.is_empty() => format!("=== {heading} ==="),
        name => format!("=== {heading}: {name} ==="),
    })
}

/// What the end of a fight means for its series.
fn series_status(localizer: Localizer, state: &State) -> Option<String> {
    let series = localizer.fight.compiled.series.as_ref()?;
    let (team, number, last) = (localizer.team(series.party), series.number, series.last);
    Some(match state.outcome? {
        outcome if outcome != Outcome::Won(series.party) => {
            tr!(localizer, "series-lost", team = team, number = number, last = last)
        }
        _ if number < last => tr!(localizer, "series-next", fight = localizer.next_fight()),
        _ => tr!(localizer, "series-won", team = team),
    })
}

pub fn outcome_text(localizer: Localizer, state: &State, outcome: Outcome) -> String {
    match outcome {
        Outcome::Won(team) => {
            tr!(localizer, "won", team = localizer.team(team), turns = state.turn)
        }
        Outcome::Draw => tr!(localizer, "draw", turns = state.turn),
    }
}

/// The summary at the end of a run. `unplayed` counts the requested turns that were not needed.
pub fn summary(localizer: Localizer, state: &State, unplayed: u32, columns: usize) -> Vec<String> {
    let heading = match state.outcome {
        Some(_) => tr!(localizer, "battle-over"),
        None => tr!(localizer, "battle-paused", turn = state.turn),
    };
    let mut lines = vec![String::new(), Style::Bold.paint(heading)];
    lines.extend(order_table(localizer, state, &[], columns));
    for team in localizer.fight.compiled.team_ids() {
        let is_member = |other: &&Combatant| other.team == team && other.is_fighter();
        let members = || state.combatants().iter().filter(is_member);
        if members().next().is_none() && !localizer.fight.compiled.team(team).members.is_empty() {
            continue;
        }
        lines.push(tr!(
            localizer,
            "team-summary",
            team = localizer.team(team),
            standing = members().filter(|combatant| combatant.health > 0).count(),
            all = members().count(),
            health = members().map(|combatant| i64::from(combatant.health)).sum::<i64>(),
        ));
    }
    let fled = state.combatants().iter().filter(|it| it.life == Life::Left && it.stored_health > 0);
    let fled = Vec::from_iter(fled.map(|it| it.id));
    lines.extend(
        (!fled.is_empty()).then(|| tr!(localizer, "summary-left", names = localizer.names(&fled))),
    );
    if let Some(outcome) = state.outcome {
        if unplayed > 0 {
            lines.push(tr!(localizer, "ended-early", turns = unplayed));
        }
        lines.push(Style::Bold.paint(outcome_text(localizer, state, outcome)));
        lines.extend(series_status(localizer, state));
    }
    lines
}
