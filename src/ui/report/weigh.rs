//! The report of `weigh`.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::actions::never_used;
use super::figures::{count, headline, trial};
use super::{Block, Cell, Report, caveats, csv, row, without_empty_columns};
use crate::analysis::estimate::Estimate;
use crate::analysis::trial::Measure;
use crate::analysis::weighing::{Weighed, Weighing};
use crate::dice::Seed;
use crate::scenario::levers::{Change, Lever};
use crate::terms::{TeamId, word};
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, escape};

const MOST_ROWS: usize = 8;
const UPSET: f64 = 0.1;

pub struct Scales<'a> {
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub seed: Seed,
    pub weighing: Weighing,
    /// Actions, each with its owner first.
    pub unused: Vec<(&'a str, &'a str)>,
    pub shows_all: bool,
}

/// The table that a change stands in.
fn heading(change: &Change) -> &'static str {
    match change {
        Change::Without(_) => "weigh-actions",
        Change::Absent { .. } => "weigh-combatants",
        Change::Raised { .. } => "weigh-numbers",
        Change::Aims(_) => "weigh-aims",
    }
}

fn in_points(share: f64) -> String {
    let decimals = if share.abs() < 0.000_95 { 2 } else { 1 };
    format!("{:+.decimals$}", share * 100.0 + 0.0)
}

impl Scales<'_> {
    fn gain(&self, it: &Weighed) -> Estimate {
        self.weighing.difference(it, self.weighing.by)
    }

    fn is_by_health(&self) -> bool {
        self.weighing.by == Measure::Lead
    }

    /// Those of the side that loses none say nothing.
    fn deaths(&self) -> Measure {
        let nearly_always_loses =
            self.is_by_health() && self.weighing.base.of(Measure::Win).value < 0.5;
        if nearly_always_loses { Measure::EnemyDeaths } else { Measure::Deaths }
    }

    fn who(&self, lever: &Lever) -> String {
        let teams = &self.localizer.fight.compiled.teams;
        let team = teams.iter().position(|it| it.name == lever.team).unwrap_or(teams.len());
        let who = Tone::of_team(team).on(self.localizer.word(&lever.who));
        lever.fight.map_or(who.clone(), |number| {
            say!(self.localizer, "weigh-in-fight", who = &who, number = number)
        })
    }

    fn label(&self, lever: &Lever) -> String {
        let (localizer, who) = (self.localizer, self.who(lever));
        match &lever.change {
            Change::Without(what) => format!("{} ({who})", localizer.word(what)),
            Change::Absent { is_one_of_several: true } => {
                say!(localizer, "weigh-one-of", who = who)
            }
            Change::Absent { .. } => who,
            Change::Raised { path, step } => format!("{who}.{} +{step}", escape(path)),
            Change::Aims(rule) => {
                let aim = say!(localizer, &format!("aim-{}", word(*rule)));
                say!(localizer, "weigh-aim", who = who, aim = aim)
            }
        }
    }

    /// In this order: what the team would be better without, a better aim, its best action, the
    /// worst that it meets, and the number to raise.
    fn findings(&self) -> Vec<String> {
        let own_team = &self.localizer.fight.compiled.team(self.team).name;
        let first = |kind: &str, is_own: bool, helps: bool| {
            self.weighing.changes.iter().find(|it| {
                it.is_clear
                    && heading(&it.lever.change) == kind
                    && (it.lever.team == *own_team) == is_own
                    && (self.gain(it).value > 0.0) == helps
            })
        };
        let found = [
            (first("weigh-actions", true, true), "finding-costs"),
            (first("weigh-combatants", true, true), "finding-costs"),
            (first("weigh-aims", true, true), "finding-aim"),
            (first("weigh-actions", true, false), "finding-worth"),
            (first("weigh-actions", false, true), "finding-costs"),
            (first("weigh-numbers", true, true), "finding-number"),
        ];
        let sentence = |(it, id): (Option<&Weighed>, &str)| {
            let gain = self.gain(it?).value.abs();
            let points = match gain * 100.0 {
                points @ 1.95.. => format!("{points:.0}"),
                _ => in_points(gain).replace('+', ""),
            };
            let (what, team) = (self.label(&it?.lever), self.localizer.team(self.team));
            Some(say!(self.localizer, id, what = what, team = team, points = points))
        };
        self.upset().into_iter().chain(found.into_iter().filter_map(sentence)).collect()
    }

    /// Where it weighs by health: the number or aim that would do most to make the end uncertain.
    fn upset(&self) -> Option<String> {
        let win = |it: &Weighed| self.weighing.difference(it, Measure::Win).value;
        let is_small =
            |it: &&Weighed| matches!(it.lever.change, Change::Raised { .. } | Change::Aims(_));
        let small = self
            .weighing
            .changes
            .iter()
            .filter(|it| it.is_clear && self.is_by_health())
            .filter(is_small);
        let most = small
            .min_by(|a, b| win(b).abs().total_cmp(&win(a).abs()))
            .filter(|it| win(it).abs() >= UPSET)?;
        let (what, team) = (self.label(&most.lever), self.localizer.team(self.team));
        Some(say!(
            self.localizer,
            "finding-upset",
            what = what,
            team = team,
            chance = headline(most.win())
        ))
    }

    fn table(&self, id: &str, changes: &[&Weighed]) -> Vec<Block> {
        let (localizer, weighing) = (self.localizer, &self.weighing);
        let column = |name: &str| say!(localizer, &format!("column-{name}"));
        let largest = changes.iter().map(|it| self.gain(it).value.abs()).fold(1e-9, f64::max);
        let deaths = if self.deaths() == Measure::Deaths { "deaths" } else { "enemy-deaths" };
        let is_exact = changes.iter().all(|it| self.gain(it).is_exact());
        let mut rows = vec![row![
            say!(localizer, id),
            column(if self.is_by_health() { "health" } else { "wins" }),
            String::new(),
            if is_exact { String::new() } else { "±".into() },
            column(deaths),
            column("wins")
        ]];
        let shown = if self.shows_all { changes.len() } else { MOST_ROWS.min(changes.len()) };
        rows.extend(changes[..shown].iter().map(|it| {
            let (gain, deaths) = (self.gain(it), weighing.difference(it, self.deaths()).value);
            let win = weighing.difference(it, Measure::Win).value;
            let interval = in_points(gain.margin()).replace('+', "");
            row![
                if it.is_clear {
                    self.label(&it.lever)
                } else {
                    format!("~ {}", self.label(&it.lever))
                },
                in_points(gain.value),
                Cell::Lean(if it.is_clear { gain.value / largest } else { 0.0 }),
                if gain.is_exact() { String::new() } else { interval },
                format!("{:+.2}", (deaths * 100.0).round() / 100.0 + 0.0),
                if self.is_by_health() && win.abs() >= 0.005 {
                    in_points(win)
                } else {
                    String::new()
                }
            ]
        }));
        let more = changes.len() - shown;
        let more = (more > 0)
            .then(|| Block::Text(Tone::Faint.on(say!(localizer, "weigh-more", count = more))));
        [Block::Table(without_empty_columns(rows))].into_iter().chain(more).collect()
    }

    fn method(&self) -> String {
        let (localizer, weighing) = (self.localizer, &self.weighing);
        let unclear = weighing.changes.iter().filter(|it| !it.is_clear);
        let largest = unclear.clone().map(|it| self.gain(it)).map(|it| it.high.max(-it.low));
        let within = in_points(largest.fold(0.0, f64::max)).replace('+', "");
        let (changes, unclear) = (weighing.changes.len(), unclear.count());
        match weighing.changes.iter().map(Weighed::runs).max().unwrap_or_default() {
            0 => say!(localizer, "weigh-exact", changes = changes, unclear = unclear),
            runs => say!(
                localizer,
                "weigh-sampled",
                changes = changes,
                runs = count(&localizer, runs),
                unclear = unclear,
                within = within
            ),
        }
    }
}

impl Report for Scales<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, weighing) = (self.localizer, &self.weighing);
        let (team, win) = (localizer.team(self.team), headline(weighing.base.of(Measure::Win)));
        let mut findings = self.findings().into_iter();
        let lead = findings.next().unwrap_or_else(|| say!(localizer, "finding-none", team = &team));
        let mut blocks = vec![
            Block::Title(caveats::title(localizer, self.seed)),
            caveats::lead(localizer, lead),
        ];
        blocks.extend(findings.map(Block::Text));
        let untried = say!(localizer, "weigh-untried", count = weighing.untried);
        blocks.extend((weighing.untried > 0).then(|| Block::Text(Tone::Warning.on(untried))));
        let unit = if self.is_by_health() { "weigh-by-health" } else { "weigh-by-wins" };
        blocks.push(Block::Note(say!(localizer, unit, team = team, chance = win)));
        let (near, far) = caveats::under_the_lead(localizer);
        blocks.extend(near);
        for id in ["weigh-actions", "weigh-combatants", "weigh-numbers", "weigh-aims"] {
            let own = weighing.changes.iter().filter(|it| heading(&it.lever.change) == id);
            let own: Vec<_> = own.filter(|it| it.is_clear || self.shows_all).collect();
            blocks.extend(if own.is_empty() { Vec::new() } else { self.table(id, &own) });
        }
        blocks.push(Block::Note(self.method()));
        let mut unused = IndexMap::<_, Vec<_>>::new();
        self.unused.iter().for_each(|(who, what)| unused.entry(*who).or_default().push(*what));
        let unused = unused.into_iter().filter_map(|(who, actions)| {
            never_used(localizer, &localizer.word(who), actions.into_iter())
        });
        let refused = weighing.refused.iter().take(MOST_ROWS).map(|(lever, why)| {
            say!(localizer, "weigh-refused", change = escape(&lever.to_string()), why = escape(why))
        });
        blocks.extend(unused.chain(refused).map(Block::Text).chain(far));
        blocks
    }

    fn json(&self) -> Value {
        let weighing = &self.weighing;
        let change = |it: &Weighed| {
            let [win, health, deaths, enemy_deaths] =
                [Measure::Win, Measure::Lead, Measure::Deaths, Measure::EnemyDeaths]
                    .map(|measure| weighing.difference(it, measure));
            json!({
                "change": it.lever.to_string(), "set": it.lever.setting().to_string(), "clear": it.is_clear,
                "win": win.value, "low": win.low, "high": win.high,
                "health": health.value, "health_low": health.low, "health_high": health.high,
                "deaths": deaths.value, "enemy_deaths": enemy_deaths.value,
            })
        };
        let unused = self.unused.iter().map(|(who, what)| format!("{who}.{what}"));
        let refused =
            weighing.refused.iter().map(|it| json!({"change": it.0.to_string(), "why": it.1}));
        let findings = self.findings().into_iter().map(|it| crate::ui::text::plain(&it));
        let own = json!({
            "team": self.localizer.fight.compiled.team(self.team).name, "seed": self.seed.to_string(),
            "by": if self.is_by_health() { "health" } else { "win" },
            "findings": Vec::from_iter(findings),
            "changes": Vec::from_iter(weighing.changes.iter().map(change)),
            "untried": weighing.untried, "never_used": Vec::from_iter(unused), "refused": Vec::from_iter(refused),
            "left_out": caveats::left_out(self.localizer),
        });
        joined(trial(&weighing.base), own)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let fields = [
            "change",
            "clear",
            "win",
            "low",
            "high",
            "health",
            "health_low",
            "health_high",
            "deaths",
            "enemy_deaths",
        ];
        csv::of_fields(csv::items(self.json(), "changes"), &fields)
    }
}
