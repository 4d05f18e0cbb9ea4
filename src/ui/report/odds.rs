//! The report of `odds`.

use std::collections::BTreeSet;

use super::figures::{chance, exact_over, headline, interval, points, sampled_from};
use super::{Bar, Block, Cell, caveats, row};
use crate::analysis::estimate::Estimate;
use crate::analysis::odds::{Method, Odds};
use crate::battle::tables::AtZero;
use crate::dice::Seed;
use crate::terms::{TeamId, word};
use crate::turn_order::TieRule;
use crate::ui::messages::say;
use crate::ui::text::{Tone, harmless};
use crate::ui::voice::Voice;

const MOST_BARS: u32 = 10;

/// The odds of one source.
pub struct Answer<'a> {
    pub voice: Voice<'a>,
    pub odds: Odds,
    pub seed: Seed,
    /// The source and its changes, as `simulate` takes them.
    pub arguments: String,
    /// The turn from which it was worked out, if not from the start.
    pub from_turn: Option<u32>,
    /// How the battle ended, if it is over already.
    pub ending: Option<String>,
    pub warnings: Vec<String>,
}

impl Answer<'_> {
    fn teams(&self) -> impl Iterator<Item = (TeamId, &crate::analysis::odds::TeamOdds)> {
        self.voice.fight.tables.team_ids().zip(&self.odds.teams)
    }

    fn method(&self) -> String {
        let voice = self.voice;
        match self.odds.method {
            Method::Exact { positions, .. } => exact_over(&voice, positions),
            Method::Sampled { runs } => sampled_from(&voice, runs),
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (voice, odds) = (self.voice, &self.odds);
        let mut blocks = vec![Block::Title(say!(
            voice,
            "head",
            title = voice.title(),
            seed = self.seed.to_string()
        ))];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        blocks.extend(self.teams().next().map(|(team, its)| {
            let answer =
                say!(voice, "odds-lead", team = voice.team(team), chance = headline(its.win));
            caveats::lead(voice, answer)
        }));
        let (near, far) = caveats::under_the_lead(voice);
        blocks.extend(near);
        blocks.push(Block::Text(self.method()));
        let bounds = |estimate: Estimate| {
            if estimate.is_exact() { String::new() } else { interval(estimate) }
        };
        let interval_head =
            if odds.draw.is_exact() { String::new() } else { say!(voice, "column-interval") };
        let mut teams = vec![row![
            say!(voice, "column-team"),
            say!(voice, "column-wins"),
            String::new(),
            interval_head,
            say!(voice, "column-any-death")
        ]];
        teams.extend(self.teams().map(|(team, its)| {
            row![
                voice.team(team),
                chance(its.win),
                Cell::Share(its.win.value),
                bounds(its.win),
                chance(its.any_death)
            ]
        }));
        teams.push(row![
            say!(voice, "row-draw"),
            chance(odds.draw),
            Cell::Share(odds.draw.value),
            bounds(odds.draw),
            String::new()
        ]);
        blocks.push(Block::Table(teams));
        let mut combatants = vec![
            ["combatant", "falls", "dies", "health-left", "dealt", "taken"]
                .map(|column| say!(voice, &format!("column-{column}")).into())
                .into(),
        ];
        combatants.extend(voice.fight.tables.blank.ids().zip(&odds.combatants).map(|(id, its)| {
            let [health, dealt, taken] =
                [its.health, its.dealt, its.taken].map(|mean| format!("{mean:.1}"));
            if voice.fight.tables.profile(id).is_scenery {
                let none = || String::from("–");
                return row![voice.name(id), none(), none(), none(), dealt, none()];
            }
            row![voice.name(id), chance(its.down), chance(its.death), health, dealt, taken]
        }));
        blocks.push(Block::Table(combatants));
        match odds.mean_turns {
            Some(mean) => blocks.extend([
                Block::Heading(say!(voice, "odds-length", mean = format!("{mean:.1}"))),
                Block::Histogram(bars(&odds.lengths)),
            ]),
            None => blocks.push(Block::Heading(say!(voice, "odds-endless"))),
        }
        blocks.push(Block::Heading(say!(voice, "assumed")));
        blocks.extend(self.assumptions().into_iter().map(Block::Text).chain(far));
        let typical = self.teams().filter_map(|(team, its)| Some((team, its.typical_win?)));
        for (at, (team, seed)) in typical.take(4).enumerate() {
            let text = say!(
                voice,
                if team.index() == 0 { "typical-win" } else { "typical-loss" },
                team = voice.team(team)
            );
            blocks.push(if at == 0 {
                Block::Heading(text)
            } else {
                Block::Text(Tone::Strong.on(text))
            });
            blocks.push(Block::Command(format!(
                "turnorder simulate {} --seed {seed}",
                harmless(&self.arguments)
            )));
        }
        blocks
    }

    pub fn caveats(&self) -> Vec<String> {
        let voice = self.voice;
        caveats::notes(voice)
            .into_iter()
            .chain(caveats::assumptions(voice))
            .chain(caveats::sources(voice))
            .collect()
    }

    pub fn assumptions(&self) -> Vec<String> {
        let (voice, tables) = (self.voice, &self.voice.fight.tables);
        let mut lines = vec![say!(voice, "assumed-tactics", order = word(tables.scheme))];
        lines.extend(tables.rerolls().then(|| say!(voice, "assumed-reroll")));
        lines.extend(
            tables.together.map(|who| say!(voice, &format!("assumed-{}-together", word(who)))),
        );
        lines.extend((tables.ties == TieRule::Random).then(|| say!(voice, "assumed-ties")));
        let has_triggers = tables.actions().any(|action| action.trigger.is_some());
        lines.extend(has_triggers.then(|| say!(voice, "assumed-triggers")));
        lines.extend(self.from_turn.map(|turn| say!(voice, "assumed-from", turn = turn)));
        for team in tables.team_ids().take(8) {
            let profiles = || tables.team(team).members.iter().map(|id| tables.profile(*id));
            let rules: BTreeSet<_> = profiles()
                .flat_map(|it| &it.actions)
                .filter(|it| it.granted_by.is_none())
                .map(|it| it.target)
                .filter(|it| it.aims_at_enemies())
                .collect();
            let aims: Vec<_> =
                rules.into_iter().map(|rule| say!(voice, &format!("aim-{}", word(rule)))).collect();
            let aims = if aims.is_empty() { say!(voice, "aim-nobody") } else { aims.join(", ") };
            let at_zero = match profiles().filter(|it| it.at_zero == AtZero::Down).count() {
                0 => "dead",
                down if down == profiles().count() => "down",
                _ => "mixed",
            };
            lines.push(say!(
                voice,
                "assumed-team",
                team = voice.team(team),
                aims = aims,
                zero = say!(voice, &format!("zero-{at_zero}"))
            ));
        }
        if self.odds.draw.value > 0.0 {
            let is_endless = matches!(self.odds.method, Method::Exact { is_timed: false, .. });
            let id = if is_endless { "assumed-endless" } else { "assumed-draw" };
            lines.push(say!(voice, id, turns = tables.max_turns));
        }
        lines
    }
}

/// At most `MOST_BARS` of a round width, without the thinnest tails.
fn bars(lengths: &[(u32, f64)]) -> Vec<Bar> {
    let whole: f64 = lengths.iter().map(|length| length.1).sum();
    let quantile = |share: f64| {
        let mut sums = lengths.iter().scan(0.0, |sum, (turns, chance)| {
            *sum += chance;
            Some((*turns, *sum))
        });
        sums.find(|(_, sum)| *sum >= share * whole).map_or(0, |(turns, _)| turns)
    };
    let (low, high) = (quantile(0.002), quantile(0.998));
    let mut widths = (0..9).flat_map(|power| [1, 2, 3, 5].map(|width| width * 10u32.pow(power)));
    let width = widths.find(|width| high / width - low / width < MOST_BARS).unwrap_or(u32::MAX / 2);
    let bar = |at: u32| {
        let (first, last) = (at * width, (at * width).saturating_add(width - 1));
        Bar {
            first,
            last,
            share: lengths
                .iter()
                .filter(|it| (first..=last).contains(&it.0))
                .fold(0.0, |sum, it| sum + it.1),
        }
    };
    (low / width..=high / width).map(bar).collect()
}

/// Teams of one name in both, with the difference that B makes.
pub fn differences<'a>(
    [a, b]: &'a [Answer; 2],
) -> impl Iterator<Item = (TeamId, TeamId, Estimate)> + 'a {
    let name = |answer: &Answer, team| answer.voice.fight.tables.team(team).name.to_lowercase();
    a.teams().filter_map(move |(team, before)| {
        let (twin, after) = b.teams().find(|(twin, _)| name(b, *twin) == name(a, team))?;
        Some((team, twin, after.win.minus(before.win)))
    })
}

pub fn comparison(answers: &[Answer; 2]) -> Vec<Block> {
    let ([a, b], voice) = (answers, answers[0].voice);
    let mut blocks = vec![Block::Title(say!(
        voice,
        "head",
        title = say!(voice, "compare-title"),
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
        let answer = say!(voice, id, team = voice.team(team), before = before, after = after);
        caveats::lead(if caveats::gravest(b.voice).is_some() { b.voice } else { voice }, answer)
    }));
    blocks.extend(side_by_side(answers.each_ref().map(Answer::caveats)));
    for (letter, answer) in ["A", "B"].into_iter().zip(answers) {
        blocks.push(Block::Text(format!(
            "{letter}: {}. {}",
            harmless(&answer.arguments),
            answer.ending.clone().unwrap_or_else(|| answer.method())
        )));
    }
    // Each side's rows by their label, so that what only one side has still gets a row.
    let sides = answers.each_ref().map(|answer| {
        let (voice, odds) = (answer.voice, &answer.odds);
        let wins = answer
            .teams()
            .map(|(team, its)| (say!(voice, "row-wins", team = voice.team(team)), its.win));
        let deaths = answer.teams().map(|(team, its)| {
            (say!(voice, "row-any-death", team = voice.team(team)), its.any_death)
        });
        let each = voice
            .fight
            .tables
            .blank
            .ids()
            .zip(&odds.combatants)
            .map(|(id, its)| (say!(voice, "row-dies", who = voice.name(id)), its.death));
        let rows = wins.chain([(say!(voice, "row-draw"), odds.draw)]).chain(deaths).chain(each);
        rows.map(|(label, estimate)| (crate::ui::text::plain(&label), (label, estimate)))
            .collect::<indexmap::IndexMap<_, _>>()
    });
    let mut rows =
        vec![row![String::new(), "A".to_owned(), "B".to_owned(), say!(voice, "column-difference")]];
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
    let [first, second] = answers
        .each_ref()
        .map(|it| it.odds.mean_turns.map_or("–".into(), |mean| format!("{mean:.1}")));
    rows.push(row![say!(voice, "row-turns"), first, second, String::new()]);
    blocks.extend([Block::Table(rows), Block::Heading(say!(voice, "assumed"))]);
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
