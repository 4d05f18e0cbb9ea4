//! What the report of `odds` says of a series.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::figures::{chance, headline, interval, percent_to};
use super::odds::Answer;
use super::{Block, Cell, head_row, row};
use crate::analysis::series::{FightOdds, SeriesOdds, resources};
use crate::battle::compiled::InSeries;
use crate::terms::word;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::Tone;

/// Of what is left, so many fights and resources are shown; the JSON has all.
const MOST_COLUMNS: usize = 8;
const MOST_RESOURCES: usize = 30;
/// A resource of which no fight is entered with so much less is taken for untouched.
const NOTICEABLE: f64 = 0.05;

fn fights<'a>(
    answer: &'a Answer,
    series: &'a SeriesOdds,
) -> impl Iterator<Item = (Localizer<'a>, &'a InSeries, &'a FightOdds)> {
    series.fights.iter().filter_map(|odds| {
        let localizer = answer.voice_of(odds.at);
        Some((localizer, localizer.fight.compiled.in_series.as_ref()?, odds))
    })
}

fn ends_here(fight: &FightOdds) -> f64 {
    (fight.reached.value - fight.won.value).max(0.0)
}

/// `None` for a single fight.
pub fn lead(answer: &Answer) -> Option<String> {
    let (localizer, series) = (answer.localizer, answer.odds.series.as_ref()?);
    let team = localizer.fight.compiled.in_series.as_ref()?.travellers;
    let its = answer.odds.teams.get(team.index())?;
    Some(say!(
        localizer,
        "series-lead",
        team = localizer.team(team),
        fights = series.fights.len(),
        chance = headline(its.win),
        loss = headline(its.any_death)
    ))
}

/// A row for each fight, and where the series most often ends.
pub fn course(answer: &Answer, series: &SeriesOdds) -> Vec<Block> {
    let localizer = answer.localizer;
    let heads = ["fight", "health", "resources", "reached", "won", "ends-here"];
    let mut rows = vec![head_row(&localizer, &heads)];
    let mut shares = Vec::new();
    for (localizer, place, odds) in fights(answer, series) {
        let rest = place.rest.filter(|_| odds.at > 0 || answer.from_turn.is_none());
        rows.extend(rest.map(|rest| row![say!(localizer, &format!("row-{}-rest", word(rest)))]));
        let stock = odds.if_reached.as_ref().map(|it| &it.entered_with);
        let health = stock.map(|stock| stock.health);
        let left = stock.filter(|it| it.each.iter().any(|it| it[1] > 0.0)).map(|it| it.resources);
        let share =
            |share: Option<f64>| share.map_or("–".into(), |it| format!("{:.0}%", it * 100.0));
        rows.push(row![
            format!("{}. {}", place.number, localizer.fight_name()),
            share(health),
            share(left),
            if odds.at == series.fights[0].at { "100%".into() } else { chance(odds.reached) },
            odds.if_reached.as_ref().map_or("–".into(), |it| headline(it.won)),
            Cell::Share(ends_here(odds))
        ]);
        let [health, left] = [health, left].map(|share| share.unwrap_or(f64::NAN));
        shares.push((place.number, [odds.won.value, health, left]));
    }
    let legend = ["won", "health", "resources"].map(|it| say!(localizer, &format!("legend-{it}")));
    let mut blocks = vec![Block::Table(rows), Block::Course { fights: shares, legend }];
    blocks.push(Block::Text(say!(localizer, "series-key")));
    blocks.extend(breaking_point(answer, series).map(|it| Block::Text(Tone::Strong.on(it))));
    let through = series.fights.last().map(|last| last.won).filter(|it| !it.is_exact());
    blocks.extend(
        through.map(|it| Block::Text(say!(localizer, "series-interval", interval = interval(it)))),
    );
    blocks
}

fn breaking_point(answer: &Answer, series: &SeriesOdds) -> Option<String> {
    let all: f64 = series.fights.iter().map(ends_here).sum();
    let fights = fights(answer, series).filter(|_| series.fights.len() > 1 && all > 1e-12);
    let (localizer, place, odds) =
        fights.max_by(|a, b| ends_here(a.2).total_cmp(&ends_here(b.2)))?;
    let share = percent_to((ends_here(odds) / all * 100.0).round() / 100.0, 0);
    Some(say!(
        localizer,
        "series-breaks",
        number = place.number,
        fight = localizer.fight_name(),
        share = share
    ))
}

/// A row for each resource that gets used, and a column for each fight.
pub fn what_is_left(answer: &Answer, series: &SeriesOdds) -> Vec<Block> {
    let reached = fights(answer, series).filter_map(|(localizer, place, odds)| {
        Some((localizer, place.number, &odds.if_reached.as_ref()?.entered_with))
    });
    let reached: Vec<_> = reached.collect();
    let stride = reached.len().div_ceil(MOST_COLUMNS).max(1);
    let shown: Vec<_> =
        reached.iter().skip(reached.len().saturating_sub(1) % stride).step_by(stride).collect();
    let mut all = IndexMap::<_, (f64, Vec<Option<f64>>)>::new();
    for (column, (localizer, _, stock)) in shown.iter().enumerate() {
        for ((id, supply), [left, most]) in resources(&localizer.fight.compiled).zip(&stock.each) {
            let label = format!("{}: {}", localizer.name(id), localizer.word(&supply.name));
            all.entry(label).or_insert((*most, vec![None; shown.len()])).1[column] = Some(*left);
        }
    }
    all.retain(|_, (most, left)| left.iter().flatten().any(|left| *most - left >= NOTICEABLE));
    let figure = |mean: f64| format!("{mean:.1}").trim_end_matches(".0").to_owned();
    let localizer = answer.localizer;
    let mut head = row![say!(localizer, "column-left-for-fight")];
    head.extend(shown.iter().map(|it| Cell::from(it.1.to_string())));
    head.push(say!(localizer, "column-of").into());
    let rows = all.iter().take(MOST_RESOURCES).map(|(label, (most, left))| {
        let left = left.iter().map(|it| it.map_or("–".into(), |left| format!("{left:.1}")));
        [label.clone()].into_iter().chain(left).chain([figure(*most)]).map(Cell::from).collect()
    });
    let table = Block::Table([head].into_iter().chain(rows).collect());
    Vec::from_iter((!all.is_empty()).then_some(table))
}

pub fn json(answer: &Answer, series: &SeriesOdds) -> Vec<Value> {
    let each = fights(answer, series).map(|(localizer, place, odds)| {
        let (compiled, reached) = (&localizer.fight.compiled, odds.if_reached.as_ref());
        let stock = reached.map(|it| &it.entered_with);
        let left = resources(compiled).zip(stock.into_iter().flat_map(|stock| &stock.each));
        let left = left.filter(|(_, [left, most])| *left != 0.0 || *most != 0.0);
        let left = left.map(|((id, supply), [left, most])| {
            json!({"who": compiled.name(id), "name": supply.name, "left": left, "of": most})
        });
        json!({"name": place.name, "number": place.number, "rest": place.rest, "reached": odds.reached.value,
            "win": odds.won.value, "low": odds.won.low, "high": odds.won.high,
            "health": stock.map(|it| it.health), "resources": stock.map(|it| it.resources), "left": Vec::from_iter(left),
            "any_death": reached.map(|it| it.any_death.value), "turns": reached.map(|it| it.turns)})
    });
    each.collect()
}
