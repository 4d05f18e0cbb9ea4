//! The turn order as a table, and the summary that closes a run.

use std::cmp::Ordering;

use super::messages::say;
use super::text::{Tone, clip, fit, health_bar, pad, widest};
use super::voice::Voice;
use crate::battle::State;
use crate::combatant::Combatant;
use crate::event::{CombatantId, Outcome, TeamId};

pub fn marks(voice: Voice, one: &Combatant) -> Vec<String> {
    let dead =
        (!one.is_alive()).then(|| Tone::Bad.on(say!(voice, "mark-dead", who = voice.who(one.id))));
    dead.into_iter()
        .chain(one.is_stunned().then(|| Tone::Warning.on(say!(voice, "stun"))))
        .collect()
}

/// "21/30", in columns that suit everyone in the battle.
pub fn health_figures(state: &State, health: i32, max_health: i32) -> String {
    let most = state.combatants.iter().map(|one| one.max_health).max().unwrap_or(1);
    let digits = most.max(1).ilog10() as usize + 1;
    format!("{health:>digits$}/{max_health:<digits$}")
}

/// A row for each combatant; arrows show who has moved since the order was `before`.
pub fn order(voice: Voice, state: &State, before: &[CombatantId], columns: usize) -> Vec<String> {
    let mut was = vec![None; state.combatants.len()];
    for (row, id) in before.iter().enumerate() {
        was[id.index()] = Some(row);
    }
    let listed = || state.order.list.iter().map(|id| &state.combatants[id.index()]);
    let labels: Vec<_> = (1..)
        .zip(listed())
        .map(|(row, one)| format!("{row}. {} ({})", clip(&voice.name(one.id), 24), one.initiative))
        .collect();
    let label_width = widest(&labels);
    let team_width = widest(listed().map(|one| voice.team(one.team))).min(12);
    let rows = listed().zip(&labels).enumerate().map(|(row, (one, label))| {
        let moved = match was[one.id.index()].map(|was| row.cmp(&was)) {
            Some(Ordering::Less) => Tone::Good.on("▲"),
            Some(Ordering::Greater) => Tone::Bad.on("▼"),
            _ => " ".into(),
        };
        let line = format!(
            "{} {moved} {}  {} {}  {}",
            pad(label, label_width),
            fit(&voice.team(one.team), team_width),
            health_bar(one.health, one.max_health, 10),
            health_figures(state, one.health, one.max_health),
            marks(voice, one).join(", "),
        );
        clip(line.trim_end(), columns)
    });
    rows.collect()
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
    for team in (0..voice.fight.tables.teams.len()).map(TeamId::at) {
        let members = || state.combatants.iter().filter(|one| one.team == team);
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
    }
    lines
}
