//! The report of `odds`, as JSON.

use serde_json::{Value, json};

use super::comparison::differences;
use super::odds::Answer;
use super::verdict::Verdict;
use super::{actions, caveats, series};
use crate::analysis::odds::Method;
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::text::plain;

pub fn answer(answer: &Answer) -> Value {
    let odds = &answer.odds;
    let method = match odds.method {
        Method::Exact { positions, .. } => json!({"method": "exact", "positions": positions}),
        Method::Sampled { runs } => json!({"method": "sampled", "runs": runs}),
    };
    let teams = answer.all_teams().into_iter().map(|(localizer, team, its)| {
        json!({"name": localizer.fight.compiled.team(team).name, "win": its.win.value, "low": its.win.low, "high": its.win.high,
            "any_death": its.any_death.value, "typical_win": its.typical_win.map(|seed| seed.0)})
    });
    let combatants = answer.all_combatants().into_iter().map(|(Localizer { fight, .. }, id, its)| {
        let one = fight.compiled.blank.one(id);
        let met_in = fight.compiled.in_series.as_ref().filter(|_| !fight.compiled.members[id.index()].travels);
        let own = json!({"name": fight.compiled.name(one.id), "team": fight.compiled.team(one.team).name,
            "death": its.death.value, "death_low": its.death.low, "death_high": its.death.high, "down": its.down.value,
            "health": its.health, "dealt": its.doings.dealt(), "taken": its.doings.taken, "actions": actions::json(&its.doings), "notes": fight.entry(one.id).notes(),
            "source": fight.entry(one.id).source});
        joined(own, met_in.map_or(json!({}), |series| json!({"fight": series.number})))
    });
    let histogram =
        odds.lengths.iter().map(|(turns, share)| json!({"turns": turns, "share": share}));
    let rounds =
        odds.rounds.iter().map(|(rounds, share)| json!({"rounds": rounds, "share": share}));
    joined(
        joined(method, Verdict::json(answer.verdict().as_ref())),
        json!({
            "seed": answer.seed.to_string(),
            "over": answer.ending.is_some(),
            "warnings": answer.warnings,
            "draw": odds.draw.value,
            "teams": teams.collect::<Vec<_>>(),
            "combatants": combatants.collect::<Vec<_>>(),
            "fights": odds.series.as_ref().map_or(Vec::new(), |its| series::json(answer, its)),
            "left_out": caveats::left_out(answer.localizer),
            "assumed": answer.assumptions().iter().chain(&answer.caveats()).map(|line| plain(line)).collect::<Vec<_>>(),
            "rounds": odds.mean_rounds.map(|mean| json!({"mean": mean, "histogram": Vec::from_iter(rounds)})),
            "turns": {"mean": odds.mean_turns, "histogram": histogram.collect::<Vec<_>>()},
        }),
    )
}

pub fn comparison(answers: &[Answer; 2]) -> Value {
    let differences = differences(answers).map(|(team, _, it)| {
        json!({"name": answers[0].localizer.fight.compiled.team(team).name, "win": it.value, "low": it.low, "high": it.high})
    });
    json!({"difference": differences.collect::<Vec<_>>(), "a": answer(&answers[0]), "b": answer(&answers[1])})
}
