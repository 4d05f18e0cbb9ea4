//! The turn order as a table, and the summary that closes a run.

use std::cmp::Ordering;

use super::effects;
use super::messages::say;
use super::text::{Tone, clip, fit, health_bar, pad, widest};
use super::voice::Voice;
use crate::battle::{State, View};
use crate::combatant::{Combatant, Life};
use crate::terms::{CombatantId, Outcome, TeamId, word};

/// What has become of a combatant, unless it stands.
pub fn life(voice: Voice, one: &Combatant) -> Option<String> {
    let life = match one.life {
        Life::Standing | Life::Scenery | Life::Awaited | Life::Left => None,
        Life::Down { successes, failures } => {
            Some(say!(voice, "mark-down", successes = successes, failures = failures))
        }
        Life::Stable => Some(say!(voice, "mark-stable")),
        Life::Dead => Some(say!(voice, "mark-dead", who = voice.who(one.id))),
    };
    life.map(|life| Tone::Bad.on(life))
}

/// The same, and what is on it.
pub fn marks(voice: Voice, state: &State, one: &Combatant) -> Vec<String> {
    let element = one.element.map(|element| voice.word(word(element)));
    let mut marks = Vec::from_iter(life(voice, one));
    marks.extend(
        one.conditions.effects().filter_map(|effect| effects::mark(voice, &effect)).chain(element),
    );
    // The parts of one named effect read alike.
    marks.dedup();
    let held = View::of(&voice.fight.tables, state).held_actions(one.id);
    marks.extend(held.map(|it| say!(voice, "mark-held", action = voice.action(one.id, it.id))));
    marks
}

/// Shows health in columns that suit everyone in a battle.
#[derive(Clone, Copy)]
pub struct Gauge {
    digits: usize,
}

impl Gauge {
    pub fn of(voice: Voice, state: &State) -> Self {
        Self::of_those(voice, state.combatants().iter())
    }

    pub fn of_those<'a>(voice: Voice, all: impl Iterator<Item = &'a Combatant>) -> Self {
        let known = all.filter(|one| !voice.fight.tables.profile(one.id).health_unknown);
        Self { digits: known.map(|one| one.max_health).fold(1, i32::max).ilog10() as usize + 1 }
    }

    pub fn show(self, voice: Voice, health: i32, one: &Combatant) -> String {
        let (digits, max_health) = (self.digits, one.max_health);
        if voice.fight.tables.profile(one.id).health_unknown || one.is_scenery() {
            return pad(&health_figure(voice, health, one), 12 + 2 * digits);
        }
        format!("{} {health:>digits$}/{max_health:<digits$}", health_bar(health, max_health, 10))
    }
}

/// "21/30", or only the damage where health is unknown.
pub fn health_figure(voice: Voice, health: i32, one: &Combatant) -> String {
    match one.max_health - health {
        _ if one.is_scenery() => say!(voice, "mark-scenery"),
        _ if !voice.fight.tables.profile(one.id).health_unknown => {
            format!("{health}/{}", one.max_health)
        }
        taken if taken > 0 && health > 0 => say!(voice, "damage-taken", amount = taken),
        _ => String::new(),
    }
}

/// A row for each combatant; arrows show who has moved since the order was `before`.
pub fn order(voice: Voice, state: &State, before: &[CombatantId], columns: usize) -> Vec<String> {
    let mut was = vec![None; state.combatants().len()];
    for (row, id) in before
        .iter()
        .filter(|id| id.index() < was.len() && !state.one(**id).is_absent())
        .enumerate()
        .collect::<Vec<_>>()
    {
        was[id.index()] = Some(row);
    }
    let listed =
        || state.order().list().iter().map(|id| state.one(*id)).filter(|one| !one.is_absent());
    let labels: Vec<_> = (1..)
        .zip(listed())
        .map(|(row, one)| {
            format!("{row}. {} ({})", clip(&voice.name(one.id), 24), one.initiative())
        })
        .collect();
    let gauge = Gauge::of(voice, state);
    let label_width = widest(&labels);
    let team_width = widest(listed().map(|one| voice.team(one.team))).min(12);
    let rows = listed().zip(&labels).enumerate().map(|(row, (one, label))| {
        let moved = match was[one.id.index()].map(|was| row.cmp(&was)) {
            Some(Ordering::Less) => Tone::Good.on("▲"),
            Some(Ordering::Greater) => Tone::Bad.on("▼"),
            _ => " ".into(),
        };
        let line = format!(
            "{} {moved} {}  {}  {}",
            pad(label, label_width),
            fit(&voice.team(one.team), team_width),
            gauge.show(voice, one.health, one),
            marks(voice, state, one).join(", "),
        );
        clip(line.trim_end(), columns)
    });
    rows.collect()
}

/// "Coming up", as a team sees it.
pub fn coming(voice: Voice, state: &State, turns: usize, team: Option<TeamId>) -> Option<String> {
    let forecast = View::of(&voice.fight.tables, state).forecast(turns, team);
    let names: Vec<_> = forecast.turns.iter().map(|id| voice.name(*id)).collect();
    let id = if forecast.may_be_overtaken { "coming-unless" } else { "coming" };
    (!names.is_empty()).then(|| say!(voice, id, names = names.join(", ")))
}

/// `None` for a single fight.
pub fn fight_heading(voice: Voice) -> Option<String> {
    let series = voice.fight.tables.in_series.as_ref()?;
    let heading = match series.number < series.last || !voice.fight.tables.refereed {
        true => say!(voice, "fight-of", number = series.number, last = series.last),
        false => say!(voice, "fight-number", number = series.number),
    };
    Some(match voice.fight_name() {
        name if name.is_empty() => format!("=== {heading} ==="),
        name => format!("=== {heading}: {name} ==="),
    })
}

/// What the end of a fight means for its series.
fn sequel(voice: Voice, state: &State) -> Option<String> {
    let series = voice.fight.tables.in_series.as_ref()?;
    let (team, number, last) = (voice.team(series.travellers), series.number, series.last);
    Some(match state.outcome? {
        outcome if outcome != Outcome::Won(series.travellers) => {
            say!(voice, "series-lost", team = team, number = number, last = last)
        }
        _ if number < last => say!(voice, "series-next", fight = voice.next_fight()),
        _ => say!(voice, "series-won", team = team),
    })
}

pub fn verdict(voice: Voice, state: &State, outcome: Outcome) -> String {
    match outcome {
        Outcome::Won(team) => say!(voice, "won", team = voice.team(team), turns = state.turn),
        Outcome::Draw => say!(voice, "draw", turns = state.turn),
    }
}

/// How the battle stands. `unplayed` is how many of the turns asked for were not needed.
pub fn summary(voice: Voice, state: &State, unplayed: u32, columns: usize) -> Vec<String> {
    let heading = match state.outcome {
        Some(_) => say!(voice, "battle-over"),
        None => say!(voice, "battle-paused", turn = state.turn),
    };
    let mut lines = vec![String::new(), Tone::Strong.on(heading)];
    lines.extend(order(voice, state, &[], columns));
    for team in voice.fight.tables.team_ids() {
        let members =
            || state.combatants().iter().filter(|one| one.team == team && one.is_a_fighter());
        if members().next().is_none() && !voice.fight.tables.team(team).members.is_empty() {
            continue;
        }
        lines.push(say!(
            voice,
            "team-summary",
            team = voice.team(team),
            standing = members().filter(|one| one.health > 0).count(),
            all = members().count(),
            health = members().map(|one| i64::from(one.health)).sum::<i64>(),
        ));
    }
    if let Some(outcome) = state.outcome {
        if unplayed > 0 {
            lines.push(say!(voice, "ended-early", turns = unplayed));
        }
        lines.push(Tone::Strong.on(verdict(voice, state, outcome)));
        lines.extend(sequel(voice, state));
    }
    lines
}
