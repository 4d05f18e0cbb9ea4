//! The report of `tune`.

use serde_json::{Value, json};

use super::figures::{chance, count, headline, interval, measured, name_of, trial, wanted};
use super::{Block, Cell, Report, caveats, csv, row};
use crate::analysis::trial::Measure;
use crate::analysis::tuner::{Fit, Point, Target, Tuned};
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::ui::interrupt;
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::output;
use crate::ui::text::escape;

/// Rows for values: the screen, less the table's head and a prompt. A low one scrolls.
fn most_rows() -> usize {
    output::size().1.max(24) - 3
}

pub struct Tuning<'a> {
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub seed: Seed,
    pub path: &'a str,
    /// Never empty.
    pub points: Vec<Point>,
    pub sought: Option<(Target, Tuned)>,
}

pub(super) fn point(point: &Point) -> Value {
    joined(json!({"value": point.value}), trial(&point.trial))
}

pub(super) fn found(target: Target, tuned: &Tuned) -> Value {
    let (fit, across) = match &tuned.fit {
        Fit::Near => ("near", None),
        Fit::OutOfReach => ("out_of_reach", None),
        Fit::Jump(other) => ("jump", Some(point(other))),
    };
    let more = json!({"target": target.value, "target_of": name_of(target.measure), "fit": fit, "across": across, "elsewhere": tuned.elsewhere});
    joined(point(&tuned.nearest), more)
}

/// "party wins 70.2%, in 5.9 rounds"
pub(super) fn outcome(
    localizer: Localizer,
    team: TeamId,
    point: &Point,
    targets: &[Target],
) -> String {
    let chance = headline(point.trial.of(Measure::Win));
    let wins = say!(localizer, "outcome-win", team = localizer.team(team), chance = chance);
    let others = targets.iter().filter(|it| it.measure != Measure::Win).map(|it| {
        let id = format!("outcome-{}", name_of(it.measure));
        say!(localizer, &id, mean = measured(&point.trial, it.measure))
    });
    Vec::from_iter([wins].into_iter().chain(others)).join(", ")
}

impl Tuning<'_> {
    fn measure(&self) -> Measure {
        self.sought.as_ref().map_or(Measure::Win, |it| it.0.measure)
    }

    fn lead(&self) -> Vec<Block> {
        let (localizer, path) = (self.localizer, escape(self.path));
        let Some((target, Tuned { nearest, fit, elsewhere })) = &self.sought else {
            let team = localizer.team(self.team);
            return vec![Block::Lead(say!(localizer, "tune-curve", team = team, path = path))];
        };
        let values = format!("{path} = {}", nearest.value);
        let outcome = outcome(localizer, self.team, nearest, &[*target]);
        let lead = caveats::lead(
            localizer,
            say!(localizer, "tune-lead", values = values, outcome = outcome),
        );
        let target = wanted(&localizer, *target);
        let fit = match fit {
            _ if interrupt::requested() => Some(say!(localizer, "tune-cut-short")),
            Fit::Near => None,
            Fit::OutOfReach => Some(say!(localizer, "tune-out-of-reach", target = &target)),
            Fit::Jump(other) => {
                let (value, there) = (other.value, measured(&other.trial, self.measure()));
                Some(say!(localizer, "tune-jump", target = &target, value = value, chance = there))
            }
        };
        let values = elsewhere.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let elsewhere = (!values.is_empty())
            .then(|| say!(localizer, "tune-elsewhere", target = target, values = values));
        [lead].into_iter().chain(fit.into_iter().chain(elsewhere).map(Block::Text)).collect()
    }

    fn table(&self) -> Block {
        let (localizer, shown) = (self.localizer, self.shown(most_rows()));
        let other = Some(self.measure()).filter(|it| *it != Measure::Win);
        let is_exact = shown.iter().flatten().all(|it| it.trial.runs() == 0);
        let column = |name: &str| say!(localizer, &format!("column-{name}"));
        let [interval_head, battles] =
            ["interval", "battles"].map(|it| if is_exact { String::new() } else { column(it) });
        let mut head =
            row![escape(self.path), column("wins"), String::new(), interval_head, battles];
        head.extend(other.map(|it| column(name_of(it)).into()));
        let row = |Point { value, trial }: &Point| {
            let win = trial.of(Measure::Win);
            let (interval, runs) = match trial.runs() {
                0 => (say!(localizer, "exact"), String::new()),
                runs => (interval(win), count(&localizer, runs)),
            };
            let mut row =
                row![value.to_string(), chance(win), Cell::Share(win.value), interval, runs];
            row.extend(other.map(|it| measured(trial, it).into()));
            row
        };
        let rows = shown.into_iter().map(|it| it.map_or_else(|| row!["…".to_owned()], row));
        Block::Table([head].into_iter().chain(rows).collect())
    }

    /// The points of the table, with `None` wherever values are left out.
    fn shown(&self, most_rows: usize) -> Vec<Option<&Point>> {
        let (points, last) = (&self.points, self.points.len() - 1);
        let picked: Vec<_> = match &self.sought {
            _ if points.len() <= most_rows => points.iter().collect(),
            Some((_, tuned)) => {
                let at = points.iter().position(|it| it.value == tuned.nearest.value).unwrap_or(0);
                points[at.saturating_sub(2)..=last.min(at + 2)].iter().collect()
            }
            None => {
                // Each step takes two rows: a gap and a value.
                let step = last.div_ceil((most_rows - 1) / 2);
                points[..last].iter().step_by(step).chain([&points[last]]).collect()
            }
        };
        let (mut shown, mut next_value) = (Vec::new(), points[0].value);
        for point in picked {
            if point.value > next_value {
                shown.push(None);
            }
            shown.push(Some(point));
            next_value = point.value + 1;
        }
        if next_value <= points[last].value {
            shown.push(None);
        }
        shown
    }
}

impl Report for Tuning<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (measure, (near, far)) = (self.measure(), caveats::under_the_lead(self.localizer));
        let curve = Block::Curve {
            points: self.points.iter().map(|it| (it.value, it.trial.of(measure))).collect(),
            target: self.sought.as_ref().map(|sought| sought.0.value),
            is_of_shares: measure.is_a_chance(),
        };
        let title = Block::Title(caveats::title(self.localizer, self.seed));
        [vec![title], self.lead(), near, vec![curve, self.table()], far]
            .into_iter()
            .flatten()
            .collect()
    }

    fn json(&self) -> Value {
        let found = self.sought.as_ref().map_or(json!({}), |(target, tuned)| found(*target, tuned));
        let own = json!({
            "vary": self.path, "team": self.localizer.fight.compiled.team(self.team).name, "seed": self.seed.to_string(),
            "curve": Vec::from_iter(self.points.iter().map(point)), "left_out": caveats::left_out(self.localizer),
        });
        joined(found, own)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let other = Some(name_of(self.measure())).filter(|it| *it != "win");
        let fields = Vec::from_iter(["value", "win", "low", "high"].into_iter().chain(other));
        csv::of_fields(self.points.iter().map(point), &fields)
    }
}
