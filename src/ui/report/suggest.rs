//! The report of `suggest`.

use serde::Serialize;
use serde_json::Value;

use super::block::{Block, Report};
use super::caveats::{self, LeftOutJson};
use super::csv;
use super::figures::{chance, count};
use super::json::{MeasurementJson, to_value};
use super::subject::{Subject, SubjectJson};
use super::verdict::{self, EncounterRow, Verdict, VerdictJson};
use crate::analysis::difficulty::Difficulty;
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::suggestions::{Finalist, Goal, Suggestions};
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::text::{Style, escape, shell_quote};

pub struct SuggestReport<'a> {
    /// Its fight is any one that the party is in.
    pub subject: Subject<'a>,
    pub goal: Goal,
    pub wanted: usize,
    /// The number of creatures that there were to choose from.
    pub creatures: usize,
    pub found: Suggestions<'a>,
    /// The source and its changes, as `odds` takes them.
    pub arguments: String,
}

#[derive(Serialize)]
struct SuggestJson<'a> {
    #[serde(flatten)]
    subject: SubjectJson<'a>,
    target: Option<f64>,
    difficulty: Option<Difficulty>,
    creatures: usize,
    screened: usize,
    encounters: Vec<EncounterJson<'a>>,
}

#[derive(Serialize)]
struct EncounterJson<'a> {
    vs: String,
    fits: bool,
    #[serde(flatten)]
    result: MeasurementJson,
    #[serde(flatten)]
    verdict: VerdictJson,
    left_out: Vec<LeftOutJson<'a>>,
}

impl<'a> SuggestReport<'a> {
    fn localizer_for(&self, finalist: &'a Finalist) -> Localizer<'a> {
        Localizer { fight: &finalist.variant.fight, ..self.subject.localizer }
    }

    fn verdict(&self, finalist: &Finalist) -> Verdict {
        Verdict::new(
            &finalist.variant.fight,
            finalist.variant.state.as_ref(),
            self.subject.team,
            finalist.result.cost_range(),
        )
    }

    /// How many encounters fit the goal, and what to try if that is too few.
    fn lead(&self) -> Vec<Block> {
        let (localizer, team) = (self.subject.localizer, self.subject.team_label());
        let goal = match self.goal {
            Goal::Difficulty(difficulty) => {
                let word = verdict::difficulty_label(&localizer, difficulty);
                tr!(localizer, "goal-difficulty", word = word, team = team)
            }
            Goal::Win(win) => {
                let [win, within] = [win, Goal::tolerance(win)]
                    .map(|it| format!("{}%", (it * 1e4).round() / 100.0));
                tr!(localizer, "goal-win", win = win, within = within, team = team)
            }
        };
        let fitting = self.found.encounters.iter().filter(|it| it.fits).count();
        let widen = if self.found.is_required_too_hard { "suggest-core" } else { "suggest-wider" };
        let (lead, advice) = match fitting {
            _ if self.found.was_cancelled => ("suggest-cut-short", "suggest-unmeasured"),
            0 => ("suggest-none", widen),
            _ if fitting < self.wanted => ("suggest-few", widen),
            _ => ("suggest-lead", widen),
        };
        let mut blocks = vec![Block::Lead(tr!(localizer, lead, count = fitting, goal = goal))];
        blocks.extend((fitting < self.wanted).then(|| Block::Text(tr!(localizer, advice))));
        blocks
    }

    fn row(&self, finalist: &Finalist) -> EncounterRow {
        let (name, result) = (escape(&finalist.encounter.to_string()), &finalist.result);
        EncounterRow {
            name: if finalist.fits { name } else { Style::Dim.paint(format!("~ {name}")) },
            win: chance(result.get(Metric::Win)).into(),
            any_death: result.get(Metric::AnyDeath),
            hurt: result.get(Metric::Hurt).value,
            rounds: Some(result.get(Metric::Rounds).value),
            turns: Some(result.get(Metric::Turns).value),
            verdict: Some(self.verdict(finalist)),
        }
    }

    fn encounters_json(&self) -> impl Iterator<Item = EncounterJson<'_>> {
        self.found.encounters.iter().map(|finalist| EncounterJson {
            vs: finalist.encounter.to_string(),
            fits: finalist.fits,
            result: (&finalist.result).into(),
            verdict: self.verdict(finalist).json(),
            left_out: caveats::left_out(self.localizer_for(finalist)),
        })
    }
}

impl Report for SuggestReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, all) = (self.subject.localizer, &self.found.encounters);
        let mut blocks = vec![self.subject.custom_title(tr!(localizer, "suggest-title"))];
        blocks.extend(self.lead());
        let fights: Vec<_> = all.iter().map(|it| self.localizer_for(it)).collect();
        blocks.extend(caveats::for_many_fights(&fights));
        if !all.is_empty() {
            blocks.push(verdict::encounter_table(self.subject, all.iter().map(|it| self.row(it))));
            blocks.push(Block::Heading(tr!(localizer, "suggest-paste")));
            blocks.push(Block::Command(format!("turnorder odds {}", escape(&self.arguments))));
        }
        for finalist in all {
            let vs = shell_quote(&escape(&finalist.encounter.to_string()));
            blocks.push(Block::Command(format!("--vs {vs}")));
        }
        if !self.found.was_cancelled {
            let min_runs = all.iter().map(|it| it.result.runs).min().unwrap_or_default();
            let counts = [self.found.screened as u64, self.creatures as u64, min_runs];
            let [screened, creatures, runs] = counts.map(|it| count(&localizer, it));
            let id = "suggest-method";
            let method =
                tr!(localizer, id, screened = screened, creatures = creatures, runs = runs);
            blocks.push(Block::Note(method));
        }
        blocks.push(verdict::explain_thresholds(&localizer));
        blocks
    }

    fn json(&self) -> Value {
        let (target, difficulty) = match self.goal {
            Goal::Win(win) => (Some(win), None),
            Goal::Difficulty(difficulty) => (None, Some(difficulty)),
        };
        to_value(SuggestJson {
            subject: self.subject.json(),
            target,
            difficulty,
            creatures: self.creatures,
            screened: self.found.screened,
            encounters: self.encounters_json().collect(),
        })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let fields = "vs,fits,win,low,high,any_death,hurt,rounds,turns,difficulty,xp,xp_budget";
        csv::select(fields, self.encounters_json().map(to_value))
    }
}
