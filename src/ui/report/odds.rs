//! The report of `odds`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::encounters::summaries;
use super::figures::{chance, exact_over, headline, interval, sampled_from, to_a_tenth};
use super::verdict::{Verdict, thresholds};
use super::{Bar, Block, Cell, Report, actions, caveats, head_row, odds_json, row, series};
use crate::analysis::Matchup;
use crate::analysis::cost::{Cost, Side, Sides};
use crate::analysis::estimate::Estimate;
use crate::analysis::odds::{CombatantOdds, Method, Odds, TeamOdds};
use crate::battle::compiled::AtZero;
use crate::dice::Seed;
use crate::terms::{CombatantId, TeamId, word};
use crate::turn_order::TieRule;
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, escape};

const MOST_BARS: u32 = 10;

/// The odds of one source.
pub struct Answer<'a> {
    pub localizer: Localizer<'a>,
    pub matchup: Matchup<'a>,
    /// The party, or else the first.
    pub team: TeamId,
    pub odds: Odds,
    pub seed: Seed,
    /// The source and its changes, as `simulate` takes them.
    pub arguments: String,
    /// The turn from which it was worked out, if not from the start.
    pub from_turn: Option<u32>,
    /// How the battle ended, if it is over already.
    pub ending: Option<String>,
    pub warnings: Vec<String>,
    /// In the terminal too.
    pub shows_actions: bool,
}

impl<'a> Answer<'a> {
    /// The voice of the fight at this place.
    pub fn voice_of(&self, at: usize) -> Localizer<'a> {
        self.localizer.and_later().nth(at).unwrap_or(self.localizer)
    }

    /// Each with the voice of a fight that it is in, and its id there.
    pub fn all_teams(&self) -> Vec<(Localizer<'a>, TeamId, &TeamOdds)> {
        let own = self.localizer.fight.compiled.team_ids().map(|team| (0, team)).collect();
        let teams = self.odds.series.as_ref().map_or(own, |series| series.cast.teams.clone());
        let teams = teams.into_iter().zip(&self.odds.teams);
        teams.map(|((at, team), its)| (self.voice_of(at), team, its)).collect()
    }

    /// Likewise, but without those who were met in a fight that is over.
    pub fn all_combatants(&self) -> Vec<(Localizer<'a>, CombatantId, &CombatantOdds)> {
        let series = self.odds.series.as_ref();
        let first = series.and_then(|it| it.fights.first()).map_or(0, |fight| fight.at);
        let all = self.odds.cast(&self.localizer.fight.compiled).into_iter();
        let all = all.zip(&self.odds.combatants).filter(|((at, id), _)| {
            *at >= first || self.localizer.fight.compiled.members[id.index()].travels
        });
        all.map(|((at, id), its)| (self.voice_of(at), id, its)).collect()
    }

    /// In a series, the travellers.
    pub(super) fn main_combatants(
        &self,
    ) -> impl Iterator<Item = (Localizer<'a>, CombatantId, &CombatantOdds)> {
        self.all_combatants().into_iter().filter(|(localizer, id, _)| {
            self.odds.series.is_none() || localizer.fight.compiled.members[id.index()].travels
        })
    }

    /// Those of its first fight.
    pub(super) fn teams(&self) -> impl Iterator<Item = (TeamId, &TeamOdds)> {
        self.localizer.fight.compiled.team_ids().zip(&self.odds.teams)
    }

    pub(super) fn method(&self) -> String {
        let localizer = self.localizer;
        match self.odds.method {
            Method::Exact { positions, .. } => exact_over(&localizer, positions),
            Method::Sampled { runs } => sampled_from(&localizer, runs),
        }
    }

    pub(super) fn side(&self) -> Side {
        Sides::of(self.matchup, &self.odds, self.team).own
    }

    /// Only for one fight from its start, which the thresholds are for, and not where the sample is
    /// so small that luck would choose the word.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        let (TeamOdds { win, any_death, .. }, hurt) =
            (&self.odds.teams[self.team.index()], self.side().hurt);
        let [lowest, cost, highest] =
            [(any_death.low, win.high), (any_death.value, win.value), (any_death.high, win.low)]
                .map(|(any_death, win)| Cost::new(hurt, any_death, win));
        let is_sure =
            lowest.difficulty() == highest.difficulty() || highest.risk - lowest.risk < 0.05;
        let fights = self.odds.series.as_ref().map_or(1, |series| series.fights.len());
        let is_whole = fights == 1 && self.from_turn.is_none() && self.ending.is_none();
        Verdict::for_a_d20_party(self.localizer.fight, self.team, cost, highest.risk)
            .filter(|_| is_sure && is_whole)
    }

    /// What a row of a table has.
    pub(super) fn summary(&self) -> Value {
        let its = &self.odds.teams[self.team.index()];
        let own = json!({
            "team": self.localizer.fight.compiled.team(self.team).name, "win": its.win.value, "low": its.win.low, "high": its.win.high,
            "any_death": its.any_death.value, "health": self.side().health, "rounds": self.odds.mean_rounds, "turns": self.odds.mean_turns,
        });
        joined(own, Verdict::json(self.verdict().as_ref()))
    }

    fn table_of_combatants(&self) -> Block {
        let heads = ["combatant", "falls", "dies", "health-left", "dealt", "taken"];
        let mut rows = vec![head_row(&self.localizer, &heads)];
        rows.extend(self.main_combatants().map(|(localizer, id, its)| {
            let [health, dealt, taken] =
                [its.health, its.doings.dealt(), its.doings.taken].map(|mean| format!("{mean:.1}"));
            if localizer.fight.compiled.profile(id).is_scenery {
                let none = || String::from("–");
                return row![localizer.name(id), none(), none(), none(), dealt, none()];
            }
            row![localizer.name(id), chance(its.down), chance(its.death), health, dealt, taken]
        }));
        Block::Table(rows)
    }

    /// An exact answer knows only the mean of the rounds, so its histogram is of turns.
    fn length(&self) -> Vec<Block> {
        let (localizer, odds) = (self.localizer, &self.odds);
        let [turns, rounds] = [odds.mean_turns, odds.mean_rounds].map(to_a_tenth);
        let (id, lengths) = match (odds.mean_turns, odds.mean_rounds) {
            (None, _) => return vec![Block::Heading(say!(localizer, "odds-endless"))],
            (_, None) => ("odds-length", &odds.lengths),
            _ if odds.rounds.is_empty() => ("odds-length-both", &odds.lengths),
            _ => ("odds-length-rounds", &odds.rounds),
        };
        let heading = Block::Heading(say!(localizer, id, turns = turns, rounds = rounds));
        let histogram = localizer.fight.ahead.is_empty().then(|| Block::Histogram(bars(lengths)));
        [heading].into_iter().chain(histogram).collect()
    }

    fn typical_battles(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let teams = self.all_teams().into_iter();
        let typical =
            teams.filter_map(|(localizer, team, its)| Some((localizer, team, its.typical_win?)));
        for (at, (localizer, team, seed)) in typical.take(4).enumerate() {
            let text = say!(
                localizer,
                if team.index() == 0 { "typical-win" } else { "typical-loss" },
                team = localizer.team(team)
            );
            blocks.push(if at == 0 {
                Block::Heading(text)
            } else {
                Block::Text(Tone::Strong.on(text))
            });
            blocks.push(Block::Command(format!(
                "turnorder simulate {} --seed {seed}",
                escape(&self.arguments)
            )));
        }
        blocks
    }

    fn table_of_teams(&self) -> Block {
        let (localizer, odds) = (self.localizer, &self.odds);
        let bounds = |estimate: Estimate| {
            if estimate.is_exact() { String::new() } else { interval(estimate) }
        };
        let interval_head =
            if odds.draw.is_exact() { String::new() } else { say!(localizer, "column-interval") };
        let mut teams = vec![row![
            say!(localizer, "column-team"),
            say!(localizer, "column-wins"),
            String::new(),
            interval_head,
            say!(localizer, "column-any-death")
        ]];
        teams.extend(self.teams().map(|(team, its)| {
            row![
                localizer.team(team),
                chance(its.win),
                Cell::Share(its.win.value),
                bounds(its.win),
                chance(its.any_death)
            ]
        }));
        teams.push(row![
            say!(localizer, "row-draw"),
            chance(odds.draw),
            Cell::Share(odds.draw.value),
            bounds(odds.draw),
            String::new()
        ]);
        Block::Table(teams)
    }

    pub fn caveats(&self) -> Vec<String> {
        let localizer = self.localizer;
        caveats::notes(localizer)
            .into_iter()
            .chain(caveats::assumptions(localizer))
            .chain(caveats::sources(localizer))
            .collect()
    }

    pub fn assumptions(&self) -> Vec<String> {
        let (localizer, compiled) = (self.localizer, &self.localizer.fight.compiled);
        let mut lines = vec![say!(localizer, "assumed-tactics", order = word(compiled.scheme))];
        lines.extend(compiled.rerolls().then(|| say!(localizer, "assumed-reroll")));
        lines.extend(
            compiled
                .together
                .map(|who| say!(localizer, &format!("assumed-{}-together", word(who)))),
        );
        lines.extend((compiled.ties == TieRule::Random).then(|| say!(localizer, "assumed-ties")));
        let has_triggers = compiled.actions().any(|action| action.trigger.is_some());
        lines.extend(has_triggers.then(|| say!(localizer, "assumed-triggers")));
        lines
            .extend((!localizer.fight.ahead.is_empty()).then(|| say!(localizer, "assumed-series")));
        lines.extend(self.from_turn.map(|turn| say!(localizer, "assumed-from", turn = turn)));
        for (localizer, team, _) in self.all_teams().into_iter().take(8) {
            let name = &localizer.fight.compiled.team(team).name;
            let profiles = || {
                let fights = self.localizer.fight.and_later().map(|fight| &fight.compiled);
                fights.flat_map(|compiled| {
                    let teams = compiled.teams.iter().filter(|team| team.name == *name);
                    teams.flat_map(|team| &team.members).map(|id| compiled.profile(*id))
                })
            };
            let rules: BTreeSet<_> = profiles()
                .flat_map(|it| &it.actions)
                .filter(|it| it.granted_by.is_none())
                .map(|it| it.target)
                .filter(|it| it.aims_at_enemies())
                .collect();
            let aims: Vec<_> = rules
                .into_iter()
                .map(|rule| say!(localizer, &format!("aim-{}", word(rule))))
                .collect();
            let aims =
                if aims.is_empty() { say!(localizer, "aim-nobody") } else { aims.join(", ") };
            let at_zero = match profiles().filter(|it| it.at_zero == AtZero::Down).count() {
                0 => "dead",
                down if down == profiles().count() => "down",
                _ => "mixed",
            };
            lines.push(say!(
                localizer,
                "assumed-team",
                team = localizer.team(team),
                aims = aims,
                zero = say!(localizer, &format!("zero-{at_zero}"))
            ));
        }
        if self.odds.draw.value > 0.0 {
            let is_endless = matches!(self.odds.method, Method::Exact { is_timed: false, .. });
            let id = if is_endless { "assumed-endless" } else { "assumed-draw" };
            lines.push(say!(localizer, id, turns = compiled.max_turns));
        }
        lines
    }
}

impl Report for Answer<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, odds, verdict) = (self.localizer, &self.odds, self.verdict());
        let mut blocks = vec![Block::Title(caveats::title(localizer, self.seed))];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        let answer = series::lead(self).or_else(|| {
            let (team, its) = self.teams().next()?;
            Some(say!(
                localizer,
                "odds-lead",
                team = localizer.team(team),
                chance = headline(its.win)
            ))
        });
        blocks.extend(answer.map(|answer| caveats::lead(localizer, answer)));
        blocks.extend(verdict.as_ref().map(|it| Block::Text(it.sentence(&localizer))));
        let (near, far) = caveats::under_the_lead(localizer);
        blocks.extend(near);
        blocks.push(Block::Text(self.method()));
        match &odds.series {
            Some(its) => blocks.extend(series::course(self, its)),
            None => blocks.push(self.table_of_teams()),
        }
        blocks.push(self.table_of_combatants());
        blocks.extend(odds.series.iter().flat_map(|its| series::what_is_left(self, its)));
        blocks.extend(actions::blocks(self, ""));
        blocks.extend(self.length());
        blocks.push(Block::Heading(say!(localizer, "assumed")));
        let assumed = self.assumptions().into_iter().chain(verdict.map(|_| thresholds(&localizer)));
        blocks.extend(assumed.map(Block::Text).chain(far));
        blocks.extend(self.typical_battles());
        blocks
    }

    fn json(&self) -> Value {
        odds_json::answer(self)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        summaries("source", [(&*self.arguments, self)].into_iter())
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
