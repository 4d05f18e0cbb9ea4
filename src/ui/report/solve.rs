//! The report of `solve`.

use serde::Serialize;
use serde_json::Value;

use super::block::{Block, Cell, header_row, row};
use super::caveats::{self, LeftOutJson};
use super::figures::{self, chance_or_interval, count, interval, percent, signed_points};
use super::json::{MethodJson, WinJson, to_value};
use crate::analysis::advice::RatedChoice;
use crate::analysis::estimate::Estimate;
use crate::analysis::plan::{Basis, Opening, Plan};
use crate::battle::View;
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::play::format;
use crate::ui::standings::health_text;
use crate::ui::text::{comma_list, escape};

/// The most choices, and the most combatants, that the opening lists.
const MAX_LISTED: usize = 12;

pub struct SolveReport<'a> {
    pub localizer: Localizer<'a>,
    pub plan: Plan,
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
    chance: Option<f64>,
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
        let (localizer, compiled) = (self.localizer, &self.localizer.fight.compiled);
        let mut blocks = vec![Block::Title(localizer.title())];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        let Plan { team, basis, best, baseline, .. } = &self.plan;
        let (id, method) = match *basis {
            Basis::Solver { positions } => {
                ("solve-lead", figures::exact_method(&localizer, positions))
            }
            Basis::Rollouts { battles } => {
                let (battles, interval) = (count(&localizer, battles), interval(best.win));
                let method =
                    tr!(localizer, "solve-estimate", battles = battles, interval = interval);
                ("solve-estimate-lead", method)
            }
            Basis::Tactics { battles } => {
                let method = figures::sampled_method(&localizer, battles);
                ("solve-none-lead", method + " " + &tr!(localizer, "solve-no-time"))
            }
        };
        let (wins, usual) = (chance_or_interval(best.win), chance_or_interval(baseline.win));
        let lead = tr!(localizer, id, team = localizer.team(*team), best = wins, usual = usual);
        blocks.push(caveats::lead(localizer, lead));
        let (caveats, overflow) = caveats::for_one_fight(localizer);
        blocks.extend(caveats);
        blocks.push(Block::Text(method));
        if compiled.actions().any(|action| action.trigger.is_some()) {
            blocks.push(Block::Text(tr!(localizer, "solve-triggers")));
        }
        let mut enemies = compiled.team(*team).enemies.iter();
        if compiled.scheme == Scheme::Declared
            && enemies.any(|id| compiled.template(*id).action_lists.is_random)
        {
            blocks.push(Block::Text(tr!(localizer, "solve-secrets")));
        }
        if let Basis::Tactics { .. } = basis {
            blocks.extend(overflow);
            return blocks;
        }
        blocks.extend(self.plan_section());
        blocks.extend(overflow);
        blocks.push(Block::Heading(tr!(localizer, "solve-watch")));
        blocks.push(Block::Command(escape(&self.watch_command)));
        blocks
    }

    /// The plan beside the baseline, and then all its steps or else its opening.
    fn plan_section(&self) -> Vec<Block> {
        let (localizer, Plan { best, baseline, opening, steps, .. }) = (self.localizer, &self.plan);
        let mut blocks = vec![Block::Table(vec![
            header_row(&localizer, &["", "wins", "deaths", "health-left"]),
            rating_row(tr!(localizer, "row-plan"), best),
            rating_row(tr!(localizer, "row-baseline"), baseline),
        ])];
        if !best.win.is_exact() && best.win.minus(baseline.win).low <= 0.0 {
            blocks.push(Block::Text(tr!(localizer, "solve-no-gain")));
        }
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
        let alive =
            state.order().list().iter().map(|id| state.combatant(*id)).filter(|it| it.is_alive());
        let standing = alive.take(MAX_LISTED).map(|it| {
            format!("{} {}", localizer.name(it.id), health_text(localizer, it.health, it))
        });
        let standing = comma_list(standing);
        let situation = match *chance {
            Some(0.999_999..) => None,
            Some(chance) => {
                let chance = percent(chance);
                Some(tr!(localizer, "solve-likeliest", chance = chance, standing = standing))
            }
            None => Some(tr!(localizer, "solve-sampled-opening", standing = standing)),
        };
        blocks.extend(situation.map(Block::Text));
        let mut rows =
            vec![header_row(&localizer, &["choice", "wins", "deaths", "health-left", "cost"])];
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
        let (compiled, plan) = (&self.localizer.fight.compiled, &self.plan);
        let command =
            |state, choice| crate::play::format_choice(View::new(compiled, state), choice);
        let rating = |command, &RatedChoice { win, deaths, health, .. }: &RatedChoice| RatingJson {
            command,
            win: win.into(),
            deaths,
            health,
        };
        let opening = plan.opening.as_ref().map(|Opening { state, chance, advice }| {
            let choices =
                advice.options.iter().map(|it| rating(Some(command(state, &it.choice)), it));
            let actor = compiled.name(advice.actor);
            OpeningJson { actor, chance: *chance, choices: choices.collect() }
        });
        let steps = plan.steps.iter().map(|(state, actor, choice)| StepJson {
            turn: state.turn,
            actor: compiled.name(*actor),
            command: command(state, choice),
        });
        to_value(SolveJson {
            method: match plan.basis {
                Basis::Solver { positions } => MethodJson::Exact { positions },
                Basis::Rollouts { battles } | Basis::Tactics { battles } => {
                    MethodJson::Sampled { runs: battles }
                }
            },
            best: rating(None, &plan.best),
            team: &compiled.team(plan.team).name,
            baseline: rating(None, &plan.baseline),
            opening,
            plan: steps.collect(),
            found: !matches!(plan.basis, Basis::Tactics { .. }),
            over: self.ending.is_some(),
            warnings: &self.warnings,
            left_out: caveats::left_out(self.localizer),
        })
    }
}
