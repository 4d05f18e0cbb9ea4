//! The report of `solve`.

use serde_json::{Value, json};

use super::caveats;
use super::figures::{chance, count, exact_over, headline, interval, points, sampled_from};
use super::{Block, Cell, row};
use crate::analysis::advice::Rated;
use crate::analysis::plan::{Grounds, Opening, Plan};
use crate::battle::View;
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::standings::health_figure;
use crate::ui::text::escape;

const MOST_OPTIONS: usize = 12;

pub struct Solved<'a> {
    pub localizer: Localizer<'a>,
    pub plan: Plan,
    /// Watches the plan.
    pub command: String,
    /// How the battle ended, if it is over already.
    pub ending: Option<String>,
    pub warnings: Vec<String>,
}

fn cells(label: String, rated: &Rated) -> Vec<Cell> {
    row![label, chance(rated.win), format!("{:.2}", rated.deaths), format!("{:.1}", rated.health)]
}

impl Solved<'_> {
    fn header(&self, first: String) -> Vec<Cell> {
        let columns = ["wins", "deaths", "health-left"]
            .map(|column| say!(self.localizer, &format!("column-{column}")));
        [first].into_iter().chain(columns).map(Cell::from).collect()
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (localizer, best) = (self.localizer, &self.plan.best);
        let mut blocks = vec![Block::Title(localizer.title())];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        let (baseline, team) = (&self.plan.baseline, localizer.team(self.plan.team));
        let (lead, grounds) = match self.plan.grounds {
            Grounds::Exact { positions } => ("solve-lead", exact_over(&localizer, positions)),
            Grounds::Estimate { battles } => {
                let (battles, interval) = (count(&localizer, battles), interval(best.win));
                let grounds =
                    say!(localizer, "solve-estimate", battles = battles, interval = interval);
                ("solve-estimate-lead", grounds)
            }
            Grounds::Tactics { battles } => (
                "solve-none-lead",
                sampled_from(&localizer, battles) + " " + &say!(localizer, "solve-no-time"),
            ),
        };
        let (wins, usual) = (headline(best.win), headline(baseline.win));
        let (near, far) = caveats::under_the_lead(localizer);
        blocks.push(caveats::lead(
            localizer,
            say!(localizer, lead, team = team, best = wins, usual = usual),
        ));
        blocks.extend(near.into_iter().chain([Block::Text(grounds)]));
        if localizer.fight.compiled.actions().any(|action| action.trigger.is_some()) {
            blocks.push(Block::Text(say!(localizer, "solve-triggers")));
        }
        let compiled = &localizer.fight.compiled;
        let mut enemies = compiled.team(self.plan.team).enemies.iter();
        if compiled.scheme == Scheme::Declared
            && enemies.any(|id| compiled.profile(*id).repertoire.is_chancy)
        {
            blocks.push(Block::Text(say!(localizer, "solve-secrets")));
        }
        if let Grounds::Tactics { .. } = self.plan.grounds {
            blocks.extend(far);
            return blocks;
        }
        blocks.push(Block::Table(vec![
            self.header(String::new()),
            cells(say!(localizer, "row-plan"), best),
            cells(say!(localizer, "row-baseline"), baseline),
        ]));
        if !best.win.is_exact() && best.win.minus(baseline.win).low <= 0.0 {
            blocks.push(Block::Text(say!(localizer, "solve-no-gain")));
        }
        if !self.plan.steps.is_empty() {
            blocks.push(Block::Heading(say!(localizer, "solve-plan")));
            blocks.extend(self.plan.steps.iter().map(|(state, actor, choice)| {
                Block::Text(say!(
                    localizer,
                    if state.declarer().is_some() { "solve-declares" } else { "solve-step" },
                    round = state.order().round,
                    turn = state.turn,
                    who = localizer.who(*actor),
                    choice = words::choice(localizer, *actor, choice)
                ))
            }));
        } else if let Some(opening) = &self.plan.opening {
            blocks.extend(self.opening_blocks(opening));
        }
        blocks.extend(far);
        blocks.extend([
            Block::Heading(say!(localizer, "solve-watch")),
            Block::Command(escape(&self.command)),
        ]);
        blocks
    }

    fn opening_blocks(&self, Opening { state, chance, advice }: &Opening) -> Vec<Block> {
        let (localizer, best) = (self.localizer, &advice.options[0]);
        let mut blocks = vec![Block::Heading(say!(
            localizer,
            "solve-opening",
            who = localizer.who(advice.actor),
            choice = words::choice(localizer, advice.actor, &best.choice)
        ))];
        let standing = state
            .order()
            .list()
            .iter()
            .map(|id| state.one(*id))
            .filter(|one| one.is_alive())
            .take(MOST_OPTIONS);
        let standing: Vec<_> = standing
            .map(|one| {
                format!("{} {}", localizer.name(one.id), health_figure(localizer, one.health, one))
            })
            .collect();
        blocks.extend(
            match chance {
                Some(0.999_999..) => None,
                Some(chance) => Some(say!(
                    localizer,
                    "solve-likeliest",
                    chance = super::figures::percent(*chance),
                    standing = standing.join(", ")
                )),
                None => {
                    Some(say!(localizer, "solve-sampled-opening", standing = standing.join(", ")))
                }
            }
            .map(Block::Text),
        );
        let mut rows = vec![self.header(say!(localizer, "column-choice"))];
        rows[0].push(say!(localizer, "column-cost").into());
        rows.extend(advice.options.iter().take(MOST_OPTIONS).map(|option| {
            let cost = crate::analysis::estimate::Estimate {
                value: option.win.value - best.win.value,
                low: 0.0,
                high: 0.0,
            };
            let mut row = cells(words::choice(localizer, advice.actor, &option.choice), option);
            row.push(
                if -cost.value < best.win.margin().max(5e-5) {
                    String::new()
                } else {
                    points(cost)
                }
                .into(),
            );
            row
        }));
        blocks.push(Block::Table(rows));
        blocks
    }

    pub fn json(&self) -> Value {
        let compiled = &self.localizer.fight.compiled;
        let worth = |it: &Rated| json!({"win": it.win.value, "low": it.win.low, "high": it.win.high, "deaths": it.deaths, "health": it.health});
        let command = |state, choice| words::command(View::of(compiled, state), choice);
        let method = match self.plan.grounds {
            Grounds::Exact { positions } => json!({"method": "exact", "positions": positions}),
            Grounds::Estimate { battles } | Grounds::Tactics { battles } => {
                json!({"method": "sampled", "runs": battles})
            }
        };
        let opening = self.plan.opening.as_ref().map(|Opening { state, chance, advice }| {
            let choices = advice.options.iter().map(|it| crate::ui::jsonl::joined(json!({"command": command(state, &it.choice)}), worth(it)));
            json!({"actor": compiled.name(advice.actor), "chance": chance, "choices": choices.collect::<Vec<_>>()})
        });
        let steps = self.plan.steps.iter().map(|(state, actor, choice)| json!({"turn": state.turn, "actor": compiled.name(*actor), "command": command(state, choice)}));
        let rest = json!({"team": compiled.team(self.plan.team).name, "baseline": worth(&self.plan.baseline), "opening": opening, "plan": steps.collect::<Vec<_>>(),
            "found": !matches!(self.plan.grounds, Grounds::Tactics { .. }), "over": self.ending.is_some(), "warnings": self.warnings,
            "left_out": caveats::left_out(self.localizer)});
        [worth(&self.plan.best), rest].into_iter().fold(method, crate::ui::jsonl::joined)
    }
}
