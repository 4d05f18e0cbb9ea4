//! The report of `odds`, as JSON.

use serde_json::{Value, json};

use super::caveats;
use super::odds::{Answer, differences};
use crate::analysis::odds::Method;
use crate::ui::jsonl::joined;
use crate::ui::text::plain;

pub fn answer(answer: &Answer) -> Value {
    let (fight, odds) = (answer.voice.fight, &answer.odds);
    let method = match odds.method {
        Method::Exact { positions, .. } => json!({"method": "exact", "positions": positions}),
        Method::Sampled { runs } => json!({"method": "sampled", "runs": runs}),
    };
    let teams = fight.tables.teams.iter().zip(&odds.teams).map(|(team, its)| {
        json!({"name": team.name, "win": its.win.value, "low": its.win.low, "high": its.win.high,
            "any_death": its.any_death.value, "typical_win": its.typical_win.map(|seed| seed.0)})
    });
    let combatants = fight.tables.blank.combatants().iter().zip(&odds.combatants).map(|(one, its)| {
        json!({"name": fight.tables.name(one.id), "team": fight.tables.team(one.team).name,
            "death": its.death.value, "death_low": its.death.low, "death_high": its.death.high, "down": its.down.value,
            "health": its.health, "dealt": its.dealt, "taken": its.taken, "notes": fight.entry(one.id).notes(),
            "source": fight.entry(one.id).source})
    });
    let histogram =
        odds.lengths.iter().map(|(turns, share)| json!({"turns": turns, "share": share}));
    joined(
        method,
        json!({
            "seed": answer.seed.to_string(),
            "over": answer.ending.is_some(),
            "warnings": answer.warnings,
            "draw": odds.draw.value,
            "teams": teams.collect::<Vec<_>>(),
            "combatants": combatants.collect::<Vec<_>>(),
            "left_out": caveats::left_out(answer.voice),
            "assumed": answer.assumptions().iter().chain(&answer.caveats()).map(|line| plain(line)).collect::<Vec<_>>(),
            "turns": {"mean": odds.mean_turns, "histogram": histogram.collect::<Vec<_>>()},
        }),
    )
}

pub fn comparison(answers: &[Answer; 2]) -> Value {
    let differences = differences(answers).map(|(team, _, it)| {
        json!({"name": answers[0].voice.fight.tables.team(team).name, "win": it.value, "low": it.low, "high": it.high})
    });
    json!({"difference": differences.collect::<Vec<_>>(), "a": answer(&answers[0]), "b": answer(&answers[1])})
}
