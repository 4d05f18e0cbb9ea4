//! The report of `odds` for two sources.

use serde_json::Value;

use super::encounters::summaries;
use super::figures::{chance, headline, points, to_a_tenth};
use super::odds::Answer;
use super::{Block, Report, actions, caveats, odds_json, row};
use crate::analysis::estimate::Estimate;
use crate::terms::TeamId;
use crate::ui::messages::say;
use crate::ui::text::escape;

/// Teams of one name in both, with the difference that B makes.
pub fn differences<'a>(
    [a, b]: &'a [Answer; 2],
) -> impl Iterator<Item = (TeamId, TeamId, Estimate)> + 'a {
    let name =
        |answer: &Answer, team| answer.localizer.fight.compiled.team(team).name.to_lowercase();
    a.teams().filter_map(move |(team, before)| {
        let (twin, after) = b.teams().find(|(twin, _)| name(b, *twin) == name(a, team))?;
        Some((team, twin, after.win.minus(before.win)))
    })
}

pub struct Comparison<'a>(pub [Answer<'a>; 2]);

impl Report for Comparison<'_> {
    fn blocks(&self) -> Vec<Block> {
        blocks(&self.0)
    }

    fn json(&self) -> Value {
        odds_json::comparison(&self.0)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        summaries("source", self.0.iter().map(|it| (&*it.arguments, it)))
    }
}

fn blocks(answers: &[Answer; 2]) -> Vec<Block> {
    let ([a, b], localizer) = (answers, answers[0].localizer);
    let mut blocks = vec![Block::Title(say!(
        localizer,
        "head",
        title = say!(localizer, "compare-title"),
        seed = a.seed.to_string()
    ))];
    blocks.extend(differences(answers).next().map(|(team, twin, difference)| {
        let [before, after] =
            [a.odds.teams[team.index()].win, b.odds.teams[twin.index()].win].map(headline);
        let id = if difference.low <= 0.0 && difference.high >= 0.0 {
            "compare-same"
        } else {
            "compare-lead"
        };
        let answer =
            say!(localizer, id, team = localizer.team(team), before = before, after = after);
        caveats::lead(
            if caveats::gravest(b.localizer).is_some() { b.localizer } else { localizer },
            answer,
        )
    }));
    blocks.extend(side_by_side(answers.each_ref().map(Answer::caveats)));
    for (letter, answer) in ["A", "B"].into_iter().zip(answers) {
        blocks.push(Block::Text(format!(
            "{letter}: {}. {}",
            escape(&answer.arguments),
            answer.ending.clone().unwrap_or_else(|| answer.method())
        )));
    }
    // Each side's rows by their label, so that what only one side has still gets a row.
    let sides = answers.each_ref().map(|answer| {
        let (localizer, odds) = (answer.localizer, &answer.odds);
        let wins = answer
            .teams()
            .map(|(team, its)| (say!(localizer, "row-wins", team = localizer.team(team)), its.win));
        let deaths = answer.teams().map(|(team, its)| {
            (say!(localizer, "row-any-death", team = localizer.team(team)), its.any_death)
        });
        let each = answer.main_combatants().map(|(localizer, id, its)| {
            (say!(localizer, "row-dies", who = localizer.name(id)), its.death)
        });
        let rows = wins.chain([(say!(localizer, "row-draw"), odds.draw)]).chain(deaths).chain(each);
        rows.map(|(label, estimate)| (crate::ui::text::plain(&label), (label, estimate)))
            .collect::<indexmap::IndexMap<_, _>>()
    });
    let mut rows = vec![row![
        String::new(),
        "A".to_owned(),
        "B".to_owned(),
        say!(localizer, "column-difference")
    ]];
    for (key, (label, _)) in
        sides[0].iter().chain(sides[1].iter().filter(|(key, _)| !sides[0].contains_key(*key)))
    {
        let [before, after] = sides.each_ref().map(|side| side.get(key).map(|row| row.1));
        let [first, second] = [before, after].map(|it| it.map_or("–".into(), chance));
        rows.push(row![
            label.clone(),
            first,
            second,
            before
                .zip(after)
                .map(|(before, after)| points(after.minus(before)))
                .unwrap_or_default()
        ]);
    }
    let mut add = |id, [first, second]: [String; 2]| {
        if first != "–" || second != "–" {
            rows.push(row![say!(localizer, id), first, second, String::new()]);
        }
    };
    add("row-rounds", answers.each_ref().map(|it| to_a_tenth(it.odds.mean_rounds)));
    add("row-turns", answers.each_ref().map(|it| to_a_tenth(it.odds.mean_turns)));
    let verdict = |it: &Answer| it.verdict().map_or("–".into(), |it| it.word(&localizer));
    add("column-verdict", answers.each_ref().map(verdict));
    blocks.push(Block::Table(rows));
    for (letter, answer) in ["A", "B"].into_iter().zip(answers) {
        blocks.extend(actions::of_one_among_several(answer, letter));
    }
    blocks.push(Block::Heading(say!(localizer, "assumed")));
    blocks.extend(side_by_side(answers.each_ref().map(Answer::assumptions)));
    blocks
}

/// What holds for only one of two answers has its letter.
fn side_by_side([first, second]: [Vec<String>; 2]) -> Vec<Block> {
    let of_a = first
        .iter()
        .map(|line| if second.contains(line) { line.clone() } else { format!("A: {line}") });
    let of_b = second.iter().filter(|line| !first.contains(line)).map(|line| format!("B: {line}"));
    of_a.chain(of_b).map(Block::Text).collect()
}
