//! Tells events as sentences.

use super::messages::say;
use super::standings;
use super::text::{Tone, health_bar, pad};
use super::voice::Voice;
use crate::battle::State;
use crate::event::{CombatantId, EffectType, Event, Step};

pub enum Passage<'a> {
    Line(String),
    Sort { rows: Vec<String>, steps: &'a [Step] },
}

pub struct Log {
    columns: usize,
    /// The order as the reader last saw it.
    shown: Vec<CombatantId>,
}

impl Log {
    pub fn new(columns: usize) -> Self {
        Self { columns, shown: Vec::new() }
    }

    pub fn take_up(&mut self, voice: Voice, state: &State) -> Vec<String> {
        let mut lines = vec![Tone::Strong.on(say!(voice, "battle-loaded", turn = state.turn))];
        lines.extend(self.order(voice, state));
        lines
    }

    fn order(&mut self, voice: Voice, state: &State) -> Vec<String> {
        let mut lines =
            vec![say!(voice, if self.shown.is_empty() { "order" } else { "order-updated" })];
        lines.extend(standings::order(voice, state, &self.shown, self.columns));
        self.shown.clone_from(&state.order.list);
        lines
    }

    pub fn tell<'e>(
        &mut self,
        voice: Voice,
        state: &State,
        events: &'e [Event],
    ) -> Vec<Passage<'e>> {
        let mut passages = Vec::new();
        let effect = |kind| say!(voice, &format!("{kind:?}").to_lowercase());
        if self.shown.is_empty() {
            passages.push(Passage::Line(Tone::Strong.on(say!(voice, "battle-begins"))));
        }
        for event in events {
            let lines = match *event {
                Event::Sort { ref before, ref steps } => {
                    let rows = before
                        .iter()
                        .map(|place| format!("{} ({})", voice.name(place.id), place.initiative));
                    passages.push(Passage::Sort { rows: rows.collect(), steps });
                    continue;
                }
                Event::Order(_) => self.order(voice, state),
                Event::Turn { turn, actor } => vec![
                    String::new(),
                    Tone::Strong.on(say!(voice, "turn", turn = turn)),
                    match actor {
                        Some(actor) => say!(
                            voice,
                            "acting",
                            who = voice.who(actor.id),
                            initiative = actor.initiative
                        ),
                        None => say!(voice, "all-stunned"),
                    },
                ],
                Event::Skip { actor } => vec![say!(voice, "passed-over", who = voice.who(actor))],
                Event::Damage { target, amount, health, .. } => {
                    let max = state.combatants[target.index()].max_health;
                    let blow = say!(voice, "damage", who = voice.who(target), amount = amount);
                    vec![format!(
                        "{} {} {health}/{max}",
                        pad(&blow, 40),
                        health_bar(health, max, 10)
                    )]
                }
                Event::Death { target } => vec![say!(voice, "death", who = voice.who(target))],
                Event::Effect { kind, target, value } => {
                    let line =
                        say!(voice, "effect", effect = effect(kind), who = voice.who(target));
                    let change = |sign| {
                        format!(
                            "{line} ({})",
                            say!(voice, "initiative-change", change = format!("{sign}{value}"))
                        )
                    };
                    match kind {
                        EffectType::Haste => vec![change('+')],
                        EffectType::Slow => vec![change('-')],
                        EffectType::Stun => vec![
                            line,
                            say!(voice, "stunned-for", who = voice.who(target), turns = value),
                        ],
                    }
                }
                Event::Expired { kind, target } => {
                    vec![say!(voice, "expired", effect = effect(kind), who = voice.who(target))]
                }
                Event::Initiative { target, from, to } => {
                    vec![say!(voice, "initiative", who = voice.who(target), from = from, to = to)]
                }
                Event::Rejected { kind, target } => vec![say!(
                    voice,
                    "rejected-dead",
                    effect = effect(kind),
                    who = voice.who(target)
                )],
                Event::End(_) => continue,
            };
            passages.extend(lines.into_iter().map(Passage::Line));
        }
        passages
    }
}
