//! The report of `solve`.

use serde::Serialize;
use serde_json::Value;

use super::block::{Block, Cell, header_row, row};
use super::caveats::{self, LeftOutJson};
use super::figures::{self, chance_or_interval, count, interval, percent, signed_points};
use super::json::{MethodJson, WinJson, to_value};
use super::tactics::{self, ChangeJson, coverage_note};
use crate::analysis::advice::RatedChoice;
use crate::analysis::estimate::Estimate;
use crate::analysis::odds::Method;
use crate::analysis::plan::{Opening, Plan};
use crate::analysis::search::{Coverage, Worth};
use crate::analysis::styles::Found;
use crate::battle::View;
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::play::format;
use crate::ui::standings::health_text;
use crate::ui::text::{comma_list, escape};

/// The most choices, and the most combatants, that the opening lists.
const MAX_LISTED: usize = 12;

pub enum Answer {
    /// The best possible play.
    Plan(Box<Plan>),
    Tactics(Box<Searched>),
}

/// The tactics that a search found, measured on other battles than it used.
pub struct Searched {
    pub found: Found,
    pub worths: Vec<Worth>,
    pub method: Method,
    pub best: RatedChoice,
    pub baseline: RatedChoice,
    /// The chance with the best possible play, if that is known.
    pub optimum: Option<Estimate>,
    pub seed: Seed,
}

pub struct SolveReport<'a> {
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub answer: Answer,
    /// The command line that shows a battle played by the plan.
    pub watch_command: String,
    /// How the battle ended, if it is already over.
    pub ending: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct SolveJson<'a> {
    #[serde(flatten)]
    method: MethodJson,
    #[serde(flatten)]
    best: RatingJson,
    team: &'a str,
    baseline: RatingJson,
    opening: Option<OpeningJson<'a>>,
    plan: Vec<StepJson<'a>>,
    changes: Vec<ChangeJson<'a>>,
    optimum: Option<f64>,
    seed: Option<String>,
    found: bool,
    over: bool,
    warnings: &'a [String],
    left_out: Vec<LeftOutJson<'a>>,
}

#[derive(Serialize)]
struct RatingJson {
    /// Only the choices of an opening have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(flatten)]
    win: WinJson,
    deaths: f64,
    health: f64,
}

#[derive(Serialize)]
struct OpeningJson<'a> {
    actor: &'a str,
    chance: f64,
    choices: Vec<RatingJson>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    turn: u32,
    actor: &'a str,
    command: String,
}

fn rating_row(label: String, rated: &RatedChoice) -> Vec<Cell> {
    let (deaths, health) = (format!("{:.2}", rated.deaths), format!("{:.1}", rated.health));
    row![label, figures::chance(rated.win), deaths, health]
}

impl SolveReport<'_> {
    pub fn blocks(&self) -> Vec<Block> {
        let localizer = self.localizer;
        let mut blocks = vec![Block::Title(localizer.title())];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        let (id, sections) = match &self.answer {
            Answer::Plan(plan) => ("solve-lead", self.plan_sections(plan)),
            Answer::Tactics(it) if it.found.coverage == Coverage::Nothing => {
                ("solve-unjudged-lead", self.search_sections(it))
            }
            Answer::Tactics(it) if it.found.tactics.0.is_empty() => {
                ("solve-none-lead", self.search_sections(it))
            }
            Answer::Tactics(it) => ("solve-search-lead", self.search_sections(it)),
        };
        let [best, usual] = self.ratings().map(|it| chance_or_interval(it.win));
        let lead = tr!(localizer, id, team = localizer.team(self.team), best = best, usual = usual);
        blocks.push(caveats::lead(localizer, lead));
        let (caveats, overflow) = caveats::for_one_fight(localizer);
        blocks.extend(caveats.into_iter().chain(sections).chain(overflow));
        blocks.push(Block::Heading(tr!(localizer, "solve-watch")));
        blocks.push(Block::Command(escape(&self.watch_command)));
        blocks
    }

    /// That of the answer, and that of the team's own tactics.
    fn ratings(&self) -> [&RatedChoice; 2] {
        match &self.answer {
            Answer::Plan(plan) => [&plan.best, &plan.baseline],
            Answer::Tactics(searched) => [&searched.best, &searched.baseline],
        }
    }

    fn ratings_table(&self, label_id: &str) -> Block {
        let (localizer, [best, baseline]) = (self.localizer, self.ratings());
        Block::Table(vec![
            header_row(&localizer, &["", "wins", "deaths", "health-left"]),
            rating_row(tr!(localizer, label_id), best),
            rating_row(tr!(localizer, "row-baseline"), baseline),
        ])
    }

    fn search_sections(&self, searched: &Searched) -> Vec<Block> {
        let (localizer, Searched { found, best, baseline, .. }) = (self.localizer, searched);
        let (seed, interval) = (searched.seed.to_string(), interval(best.win));
        let battles = count(&localizer, searched.method.runs());
        let mut notes = vec![tr!(
            localizer,
            "solve-measured",
            battles = battles,
            seed = seed,
            interval = interval
        )];
        notes.extend(
            coverage_note(&localizer, found.coverage)
                .map(|it| it + " " + &tr!(localizer, "solve-more-time")),
        );
        notes.extend(
            searched
                .optimum
                .map(|it| tr!(localizer, "solve-optimum", chance = figures::chance(it))),
        );
        let mut blocks = Vec::from_iter(notes.into_iter().map(Block::Text));
        if !found.tactics.0.is_empty() {
            blocks.push(self.ratings_table("row-new-tactics"));
            let is_unclear = best.win.minus(baseline.win).low <= 0.0;
            blocks.extend(is_unclear.then(|| Block::Text(tr!(localizer, "solve-no-gain"))));
            blocks.push(tactics::table(localizer, &searched.worths));
            blocks.push(Block::Text(tr!(localizer, "solve-changes-key")));
        }
        blocks
    }

    /// The plan beside the baseline, and then all its steps or else its opening.
    fn plan_sections(&self, Plan { positions, opening, steps, .. }: &Plan) -> Vec<Block> {
        let (localizer, compiled) = (self.localizer, &self.localizer.fight.compiled);
        let mut blocks = vec![Block::Text(figures::exact_method(&localizer, *positions))];
        if compiled.actions().any(|action| action.trigger.is_some()) {
            blocks.push(Block::Text(tr!(localizer, "solve-triggers")));
        }
        let mut enemies = compiled.team(self.team).enemies.iter();
        if compiled.scheme == Scheme::Declared
            && enemies.any(|id| compiled.template(*id).action_lists.is_random)
        {
            blocks.push(Block::Text(tr!(localizer, "solve-secrets")));
        }
        blocks.push(self.ratings_table("row-plan"));
        if steps.is_empty() {
            blocks.extend(opening.iter().flat_map(|opening| self.opening_section(opening)));
            return blocks;
        }
        blocks.push(Block::Heading(tr!(localizer, "solve-plan")));
        for (state, actor, choice) in steps {
            let id = if state.declarer().is_some() { "solve-declares" } else { "solve-step" };
            let (round, turn) = (state.order().round, state.turn);
            let (who, choice) =
                (localizer.forms(*actor), format::choice(localizer, *actor, choice));
            let step = tr!(localizer, id, round = round, turn = turn, who = who, choice = choice);
            blocks.push(Block::Text(step));
        }
        blocks
    }

    fn opening_section(&self, Opening { state, chance, advice }: &Opening) -> Vec<Block> {
        let (localizer, best) = (self.localizer, &advice.options[0]);
        let describe =
            |option: &RatedChoice| format::choice(localizer, advice.actor, &option.choice);
        let who = localizer.forms(advice.actor);
        let heading = tr!(localizer, "solve-opening", who = who, choice = describe(best));
        let mut blocks = vec![Block::Heading(heading)];
        let alive = state
            .order()
            .list()
            .iter()
            .map(|id| state.combatant(*id))
            .filter(|it| it.takes_turns());
        let standing = alive.take(MAX_LISTED).map(|it| {
            format!("{} {}", localizer.name(it.id), health_text(localizer, it.health, it))
        });
        let standing = comma_list(standing);
        if *chance < 0.999_999 {
            let chance = percent(*chance);
            let situation = tr!(localizer, "solve-likeliest", chance = chance, standing = standing);
            blocks.push(Block::Text(situation));
        }
        let mut rows = vec![header_row(
            &localizer,
            &["choice", "wins", "deaths", "health-left", "points-lost"],
        )];
        for option in advice.options.iter().take(MAX_LISTED) {
            let cost = Estimate { value: option.win.value - best.win.value, low: 0.0, high: 0.0 };
            let is_noticeable = -cost.value >= best.win.margin().max(5e-5);
            let mut row = rating_row(describe(option), option);
            row.push(is_noticeable.then(|| signed_points(cost)).into());
            rows.push(row);
        }
        blocks.push(Block::Table(rows));
        blocks
    }

    pub fn json(&self) -> Value {
        let compiled = &self.localizer.fight.compiled;
        let (plan, searched) = match &self.answer {
            Answer::Plan(plan) => (Some(plan), None),
            Answer::Tactics(searched) => (None, Some(searched)),
        };
        let command =
            |state, choice| crate::play::format_choice(View::new(compiled, state), choice);
        let rating = |command, &RatedChoice { win, deaths, health, .. }: &RatedChoice| RatingJson {
            command,
            win: win.into(),
            deaths,
            health,
        };
        let opening =
            plan.and_then(|it| it.opening.as_ref()).map(|Opening { state, chance, advice }| {
                let choices =
                    advice.options.iter().map(|it| rating(Some(command(state, &it.choice)), it));
                let actor = compiled.name(advice.actor);
                OpeningJson { actor, chance: *chance, choices: choices.collect() }
            });
        let steps = plan.iter().flat_map(|it| &it.steps).map(|(state, actor, choice)| StepJson {
            turn: state.turn,
            actor: compiled.name(*actor),
            command: command(state, choice),
        });
        let [best, baseline] = self.ratings().map(|it| rating(None, it));
        to_value(SolveJson {
            method: match &self.answer {
                Answer::Plan(plan) => MethodJson::Exact { positions: plan.positions },
                Answer::Tactics(it) => MethodJson::Sampled { runs: it.method.runs() },
            },
            best,
            team: &compiled.team(self.team).name,
            baseline,
            opening,
            plan: steps.collect(),
            changes: tactics::json(self.localizer, searched.map_or(&[], |it| &it.worths)),
            optimum: searched.and_then(|it| it.optimum).map(|it| it.value),
            seed: searched.map(|it| it.seed.to_string()),
            found: searched.is_none_or(|it| it.found.coverage != Coverage::Nothing),
            over: self.ending.is_some(),
            warnings: &self.warnings,
            left_out: caveats::left_out(self.localizer),
        })
    }
}
