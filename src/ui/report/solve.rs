//! The report of `solve`.

use serde_json::{Value, json};

use super::figures::{chance, count, interval, points};
use super::odds::notes;
use super::{Block, Cell, row};
use crate::analysis::advice::{Advice, Rated};
use crate::battle::{Choice, State, View};
use crate::event::{CombatantId, TeamId};
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::standings::health_figure;
use crate::ui::text::harmless;
use crate::ui::voice::Voice;

const MOST_OPTIONS: usize = 12;

pub enum Grounds {
    Exact {
        positions: usize,
    },
    /// The plan was measured over so many fresh battles.
    Estimate {
        battles: u64,
    },
}

pub struct Opening {
    pub state: State,
    /// Of coming to just this position; `None` if it is one battle's.
    pub chance: Option<f64>,
    pub advice: Advice,
}

pub struct Solved<'a> {
    pub voice: Voice<'a>,
    pub team: TeamId,
    pub grounds: Grounds,
    pub best: Rated,
    pub baseline: Rated,
    pub opening: Option<Opening>,
    /// Each of the team's choices with the state that it is made in, if there is no chance in the plan.
    pub steps: Vec<(State, CombatantId, Choice)>,
    /// Watches the plan.
    pub command: String,
}

fn cells(label: String, rated: &Rated) -> Vec<Cell> {
    row![label, chance(rated.win), format!("{:.2}", rated.deaths), format!("{:.1}", rated.health)]
}

impl Solved<'_> {
    fn header(&self, first: String) -> Vec<Cell> {
        let columns = ["wins", "deaths", "health-left"]
            .map(|column| say!(self.voice, &format!("column-{column}")));
        [first].into_iter().chain(columns).map(Cell::from).collect()
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (voice, best) = (self.voice, &self.best);
        let (team, wins, usual) =
            (voice.team(self.team), chance(best.win), chance(self.baseline.win));
        let (lead, grounds) = match self.grounds {
            Grounds::Exact { positions } => (
                "solve-lead",
                say!(voice, "method-exact", positions = count(&voice, positions as u64)),
            ),
            Grounds::Estimate { battles } => (
                "solve-estimate-lead",
                say!(
                    voice,
                    "solve-estimate",
                    battles = count(&voice, battles),
                    interval = interval(best.win)
                ),
            ),
        };
        let mut blocks = vec![
            Block::Title(voice.title()),
            Block::Lead(say!(voice, lead, team = team, best = wins, usual = usual)),
            Block::Text(grounds),
            Block::Table(vec![
                self.header(String::new()),
                cells(say!(voice, "row-plan"), best),
                cells(say!(voice, "row-baseline"), &self.baseline),
            ]),
        ];
        if !best.win.is_exact() && best.win.minus(self.baseline.win).low <= 0.0 {
            blocks.push(Block::Text(say!(voice, "solve-no-gain")));
        }
        if !self.steps.is_empty() {
            blocks.push(Block::Heading(say!(voice, "solve-plan")));
            blocks.extend(self.steps.iter().map(|(state, actor, choice)| {
                Block::Text(say!(
                    voice,
                    "solve-step",
                    turn = state.turn,
                    who = voice.who(*actor),
                    choice = words::choice(voice, *actor, choice)
                ))
            }));
        } else if let Some(opening) = &self.opening {
            blocks.extend(self.opening_blocks(opening));
        }
        blocks.extend(notes(voice).map(Block::Text));
        blocks.extend([
            Block::Heading(say!(voice, "solve-watch")),
            Block::Command(harmless(&self.command)),
        ]);
        blocks
    }

    fn opening_blocks(&self, Opening { state, chance, advice }: &Opening) -> Vec<Block> {
        let (voice, best) = (self.voice, &advice.options[0]);
        let mut blocks = vec![Block::Heading(say!(
            voice,
            "solve-opening",
            who = voice.who(advice.actor),
            choice = words::choice(voice, advice.actor, &best.choice)
        ))];
        let standing = state
            .order
            .list()
            .iter()
            .map(|id| state.one(*id))
            .filter(|one| one.is_alive())
            .take(MOST_OPTIONS);
        let standing: Vec<_> = standing
            .map(|one| format!("{} {}", voice.name(one.id), health_figure(voice, one.health, one)))
            .collect();
        blocks.extend(
            match chance {
                Some(0.999_999..) => None,
                Some(chance) => Some(say!(
                    voice,
                    "solve-likeliest",
                    chance = super::figures::percent(*chance),
                    standing = standing.join(", ")
                )),
                None => Some(say!(voice, "solve-sampled-opening", standing = standing.join(", "))),
            }
            .map(Block::Text),
        );
        let mut rows = vec![self.header(say!(voice, "column-choice"))];
        rows[0].push(say!(voice, "column-cost").into());
        rows.extend(advice.options.iter().take(MOST_OPTIONS).map(|option| {
            let cost = crate::analysis::estimate::Estimate {
                value: option.win.value - best.win.value,
                low: 0.0,
                high: 0.0,
            };
            let mut row = cells(words::choice(voice, advice.actor, &option.choice), option);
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
        let tables = &self.voice.fight.tables;
        let worth = |it: &Rated| json!({"win": it.win.value, "low": it.win.low, "high": it.win.high, "deaths": it.deaths, "health": it.health});
        let command = |state, choice| words::command(View { tables, state }, choice);
        let method = match self.grounds {
            Grounds::Exact { positions } => json!({"method": "exact", "positions": positions}),
            Grounds::Estimate { battles } => json!({"method": "sampled", "runs": battles}),
        };
        let opening = self.opening.as_ref().map(|Opening { state, chance, advice }| {
            let choices = advice.options.iter().map(|it| crate::ui::jsonl::joined(json!({"command": command(state, &it.choice)}), worth(it)));
            json!({"actor": tables.name(advice.actor), "chance": chance, "choices": choices.collect::<Vec<_>>()})
        });
        let steps = self.steps.iter().map(|(state, actor, choice)| json!({"turn": state.turn, "actor": tables.name(*actor), "command": command(state, choice)}));
        let rest = json!({"team": tables.team(self.team).name, "baseline": worth(&self.baseline), "opening": opening, "plan": steps.collect::<Vec<_>>()});
        [worth(&self.best), rest].into_iter().fold(method, crate::ui::jsonl::joined)
    }
}
