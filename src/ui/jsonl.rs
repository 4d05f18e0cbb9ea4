//! Events as JSON objects, the same in every language.

use serde_json::{Value, json};

use crate::battle::Tables;
use crate::event::{CombatantId, Event, Outcome};

pub fn lines(tables: &Tables, event: &Event) -> Vec<Value> {
    let name = |id: &CombatantId| &tables.names[id.index()];
    let word = |kind| format!("{kind:?}").to_lowercase();
    vec![match event {
        Event::Sort { before, steps } => {
            let mut rows: Vec<_> = before.iter().map(|place| name(&place.id)).collect();
            let swaps = steps.iter().filter(|step| step.swapped).map(|step| {
                let at = step.at as usize;
                rows.swap(at - 1, at);
                json!({"event": "swap", "up": rows[at - 1], "down": rows[at]})
            });
            return swaps.collect();
        }
        Event::Order(places) => {
            let living = places.iter().filter(|place| place.alive).map(|place| name(&place.id));
            json!({"event": "order", "order": living.collect::<Vec<_>>()})
        }
        Event::Turn { turn, actor } => {
            json!({"event": "turn", "turn": turn, "actor": actor.map(|place| name(&place.id))})
        }
        Event::Skip { actor } => json!({"event": "skip", "actor": name(actor)}),
        Event::Damage { target, amount, health, .. } => {
            json!({"event": "damage", "target": name(target), "amount": amount, "health": health})
        }
        Event::Death { target } => json!({"event": "death", "target": name(target)}),
        Event::Effect { kind, target, .. } => {
            json!({"event": "effect", "kind": word(kind), "target": name(target)})
        }
        Event::Expired { kind, target } => {
            json!({"event": "expired", "kind": word(kind), "target": name(target)})
        }
        Event::Initiative { target, from, to } => {
            json!({"event": "initiative", "target": name(target), "from": from, "to": to})
        }
        Event::Rejected { target, .. } => {
            json!({"event": "rejected", "target": name(target), "reason": "dead"})
        }
        Event::End(Outcome::Won(team)) => {
            json!({"event": "end", "winner": tables.teams[team.index()]})
        }
        Event::End(Outcome::Draw) => json!({"event": "end", "winner": null}),
    }]
}
