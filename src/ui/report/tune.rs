//! The report of `tune`.

use serde_json::{Value, json};

use super::caveats;
use super::figures::{chance, count, headline, interval, percent};
use super::{Block, Cell, row};
use crate::analysis::tuner::{Fit, Point, Tuned};
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::ui::jsonl::joined;
use crate::ui::messages::say;
use crate::ui::output;
use crate::ui::text::harmless;
use crate::ui::voice::Voice;

/// Rows for values: the screen, less the table's head and a prompt. A low one scrolls.
fn most_rows() -> usize {
    output::size().1.max(24) - 3
}

pub struct Tuning<'a> {
    pub voice: Voice<'a>,
    pub team: TeamId,
    pub seed: Seed,
    pub path: &'a str,
    pub points: Vec<Point>,
    /// The wanted chance, and what was found for it.
    pub sought: Option<(f64, Tuned)>,
}

fn point(point: &Point) -> Value {
    json!({"value": point.value, "win": point.win.value, "low": point.win.low, "high": point.win.high,
        "method": if point.runs == 0 { "exact" } else { "sampled" }, "runs": (point.runs > 0).then_some(point.runs)})
}

impl Tuning<'_> {
    pub fn blocks(&self) -> Vec<Block> {
        let (voice, path, team) = (self.voice, harmless(self.path), self.voice.team(self.team));
        let mut blocks = vec![Block::Title(say!(
            voice,
            "head",
            title = voice.title(),
            seed = self.seed.to_string()
        ))];
        match &self.sought {
            None => blocks.push(Block::Lead(say!(voice, "tune-curve", team = team, path = &path))),
            Some((target, Tuned { nearest, fit, elsewhere })) => {
                blocks.push(caveats::lead(
                    voice,
                    say!(
                        voice,
                        "tune-lead",
                        path = &path,
                        value = nearest.value,
                        team = team,
                        chance = headline(nearest.win)
                    ),
                ));
                let target = percent(*target);
                blocks.extend(
                    match fit {
                        Fit::Near => None,
                        Fit::OutOfReach => Some(say!(voice, "tune-out-of-reach", target = &target)),
                        Fit::Jump(other) => Some(say!(
                            voice,
                            "tune-jump",
                            target = &target,
                            value = other.value,
                            chance = chance(other.win)
                        )),
                    }
                    .map(Block::Text),
                );
                let values = elsewhere.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
                blocks.extend((!values.is_empty()).then(|| {
                    Block::Text(say!(voice, "tune-elsewhere", target = target, values = values))
                }));
            }
        }
        let (near, far) = caveats::under_the_lead(voice);
        blocks.extend(near);
        blocks.push(Block::Curve {
            points: self.points.clone(),
            target: self.sought.as_ref().map(|sought| sought.0),
        });
        let mut rows = vec![row![
            path,
            say!(voice, "column-wins"),
            String::new(),
            say!(voice, "column-interval"),
            say!(voice, "column-battles")
        ]];
        let shown = self.shown(most_rows());
        rows.extend(shown.iter().map(|it| {
            it.map_or_else(
                || row!["…".to_owned()],
                |it| match it.runs {
                    0 => row![
                        it.value.to_string(),
                        chance(it.win),
                        Cell::Share(it.win.value),
                        say!(voice, "exact"),
                        String::new()
                    ],
                    runs => row![
                        it.value.to_string(),
                        chance(it.win),
                        Cell::Share(it.win.value),
                        interval(it.win),
                        count(&voice, runs)
                    ],
                },
            )
        }));
        if shown.iter().flatten().all(|it| it.runs == 0) {
            rows[0].truncate(3);
            rows[0].extend(row![String::new(), String::new()]);
        }
        blocks.push(Block::Table(rows));
        blocks.extend(far);
        blocks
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

    pub fn json(&self) -> Value {
        let found = self.sought.as_ref().map_or(json!({}), |(target, tuned)| {
            let (fit, across) = match &tuned.fit {
                Fit::Near => ("near", None),
                Fit::OutOfReach => ("out_of_reach", None),
                Fit::Jump(other) => ("jump", Some(point(other))),
            };
            joined(point(&tuned.nearest), json!({"target": target, "fit": fit, "across": across, "elsewhere": tuned.elsewhere}))
        });
        let team = &self.voice.fight.tables.team(self.team).name;
        joined(
            found,
            json!({"vary": self.path, "team": team, "seed": self.seed.to_string(), "curve": self.points.iter().map(point).collect::<Vec<_>>()}),
        )
    }

    /// Numbers only, so that there is nothing in it for a spreadsheet to run.
    pub fn csv(&self) -> String {
        let rows = self
            .points
            .iter()
            .map(|it| format!("{},{},{},{}\n", it.value, it.win.value, it.win.low, it.win.high));
        "value,win,low,high\n".to_owned() + &rows.collect::<String>()
    }
}
