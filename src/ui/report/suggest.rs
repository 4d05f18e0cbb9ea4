//! The report of `suggest`.

use serde_json::{Value, json};

use super::figures::{chance, count, to_a_tenth, trial};
use super::verdict::{Verdict, difficulty, rounded_down, thresholds};
use super::{Block, Cell, Report, caveats, csv, encounters, row, without_empty_columns};
use crate::analysis::suggestions::{Goal, Suggested, Suggestions};
use crate::analysis::trial::Measure;
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, as_argument, escape};

pub struct Offer<'a> {
    /// Of any fight that the team is in.
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub seed: Seed,
    pub goal: Goal,
    pub asked_for: usize,
    /// How many there were to choose from.
    pub creatures: usize,
    pub found: Suggestions<'a>,
    /// The source and its changes, as `odds` takes them.
    pub arguments: String,
}

impl<'a> Offer<'a> {
    fn voice_of(&self, it: &'a Suggested) -> Localizer<'a> {
        Localizer { fight: &it.variant.fight, ..self.localizer }
    }

    fn verdict(&self, it: &Suggested) -> Verdict {
        let [_, cost, highest] = it.trial.costs();
        Verdict::for_anyone(&it.variant.fight, self.team, cost, highest.risk)
    }

    fn lead(&self) -> String {
        let (localizer, team) = (self.localizer, self.localizer.team(self.team));
        let goal = match self.goal {
            Goal::Difficulty(word) => {
                say!(localizer, "goal-difficulty", word = difficulty(&localizer, word), team = team)
            }
            Goal::Win(win) => {
                let [win, within] = [win, Goal::tolerance(win)]
                    .map(|it| format!("{}%", (it * 1e4).round() / 100.0));
                say!(localizer, "goal-win", win = win, within = within, team = team)
            }
        };
        let fitting = self.found.encounters.iter().filter(|it| it.fits).count();
        let id = match fitting {
            _ if self.found.is_cut_short => "suggest-cut-short",
            0 => "suggest-none",
            _ if fitting < self.asked_for => "suggest-few",
            _ => "suggest-lead",
        };
        say!(localizer, id, count = fitting, goal = goal)
    }

    fn row(&self, it: &Suggested) -> Vec<Cell> {
        let (localizer, verdict) = (self.localizer, self.verdict(it));
        let has_rounds = localizer.fight.compiled.scheme.has_rounds();
        let length = it.trial.of(if has_rounds { Measure::Rounds } else { Measure::Turns });
        let name = escape(&it.encounter.to_string());
        row![
            if it.fits { name } else { Tone::Faint.on(format!("~ {name}")) },
            chance(it.trial.of(Measure::Win)),
            chance(it.trial.of(Measure::AnyDeath)),
            rounded_down(it.trial.of(Measure::Hurt).value),
            to_a_tenth(Some(length.value)),
            verdict.word(&localizer),
            verdict.by_the_book(&localizer)
        ]
    }
}

impl Report for Offer<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, all) = (self.localizer, &self.found.encounters);
        let title = say!(
            localizer,
            "head",
            title = say!(localizer, "suggest-title"),
            seed = self.seed.to_string()
        );
        let mut blocks = vec![Block::Title(title), Block::Lead(self.lead())];
        let advice = match all.iter().filter(|it| it.fits).count() {
            fitting if fitting >= self.asked_for => None,
            _ if self.found.is_cut_short => Some("suggest-unmeasured"),
            _ if self.found.is_the_core_too_hard => Some("suggest-core"),
            _ => Some("suggest-wider"),
        };
        blocks.extend(advice.map(|id| Block::Text(say!(localizer, id))));
        blocks.extend(caveats::of_all(all.iter().map(|it| self.voice_of(it))));
        let mut rows = vec![encounters::head(localizer)];
        rows.extend(all.iter().map(|it| self.row(it)));
        if !all.is_empty() {
            blocks.push(Block::Table(without_empty_columns(rows)));
            let command = format!("turnorder odds {}", escape(&self.arguments));
            blocks.extend([
                Block::Heading(say!(localizer, "suggest-paste")),
                Block::Command(command),
            ]);
            blocks.extend(all.iter().map(|it| {
                Block::Command(format!("--vs {}", as_argument(&escape(&it.encounter.to_string()))))
            }));
        }
        let fewest = all.iter().map(|it| it.trial.runs()).min().unwrap_or_default();
        let [screened, creatures, runs] =
            [self.found.screened as u64, self.creatures as u64, fewest]
                .map(|it| count(&localizer, it));
        let method = say!(
            localizer,
            "suggest-method",
            screened = screened,
            creatures = creatures,
            runs = runs
        );
        blocks.extend((!self.found.is_cut_short).then_some(Block::Note(method)));
        blocks.push(Block::Text(thresholds(&localizer)));
        blocks
    }

    fn json(&self) -> Value {
        let encounter = |it: &Suggested| {
            let own = json!({"vs": it.encounter.to_string(), "fits": it.fits});
            let left_out = json!({"left_out": caveats::left_out(self.voice_of(it))});
            [trial(&it.trial), Verdict::json(Some(&self.verdict(it))), left_out]
                .into_iter()
                .fold(own, joined)
        };
        let (win, difficulty) = match self.goal {
            Goal::Win(win) => (Some(win), None),
            Goal::Difficulty(difficulty) => (None, Some(difficulty)),
        };
        json!({
            "team": self.localizer.fight.compiled.team(self.team).name, "seed": self.seed.to_string(),
            "target": win, "difficulty": difficulty, "creatures": self.creatures, "screened": self.found.screened,
            "encounters": Vec::from_iter(self.found.encounters.iter().map(encounter)),
        })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let fields = [
            "vs",
            "fits",
            "win",
            "low",
            "high",
            "any_death",
            "hurt",
            "rounds",
            "turns",
            "difficulty",
            "xp",
            "xp_budget",
        ];
        csv::of_fields(csv::items(self.json(), "encounters"), &fields)
    }
}
