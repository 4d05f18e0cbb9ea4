//! The difference between two moments, as a JSON merge patch (RFC 7386) of their records. It says
//! what changed, and not how, so it holds under any rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::{Moment, Record, form};
use crate::effects::Effect;
use crate::scenario::model::{CombatantDef, written};

/// Kept as text, which is a fraction of its size as data.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Patch(Box<RawValue>);

/// A record with its long lists taken out and keyed by name, as a patch replaces a list whole.
#[derive(Serialize, Deserialize)]
struct Keyed {
    battle: Record,
    #[serde(default)]
    combatants: BTreeMap<String, form::Combatant>,
    #[serde(default)]
    entries: BTreeMap<String, CombatantDef>,
    /// The keys of `entries`, in file order.
    #[serde(default)]
    roster: Vec<String>,
}

impl Keyed {
    fn of(moment: &Moment, with_scenario: bool) -> Self {
        let mut battle =
            if with_scenario { Record::of(moment) } else { Record::without_scenario(moment) };
        // Who rolls the dice is the sitting's business, and no move's.
        battle.refereed = false;
        let combatants = battle.combatants.drain(..).map(|one| (one.name.clone(), one)).collect();
        let (mut entries, mut roster) = (BTreeMap::new(), Vec::new());
        for entry in battle.scenario.combatants.drain(..) {
            // "Rat" alone may stand beside a group of "Rat".
            let mut key = entry.name.clone();
            while entries.contains_key(&key) {
                key.push('+');
            }
            roster.push(key.clone());
            entries.insert(key, entry);
        }
        Self { battle, combatants, entries, roster }
    }

    fn into_record(mut self, refereed: bool) -> Record {
        let mut record = Record { refereed, ..self.battle };
        record.combatants = self.combatants.into_values().collect();
        record.scenario.combatants =
            self.roster.iter().filter_map(|key| self.entries.remove(key)).collect();
        record
    }
}

impl Patch {
    /// What turns `from` into `to`.
    pub fn between(from: &Moment, to: &Moment) -> Self {
        let with_scenario = !Arc::ptr_eq(&from.fight, &to.fight);
        let (mut from, mut to) = (Keyed::of(from, with_scenario), Keyed::of(to, with_scenario));
        leave_out_equals(&mut from.combatants, &mut to.combatants);
        leave_out_equals(&mut from.entries, &mut to.entries);
        let [from, to] = [from, to].map(|keyed| {
            let mut data = written(&keyed);
            // Were one missing, the patch would delete all of its kind.
            for kind in ["combatants", "entries"] {
                data[kind] = data.get(kind).cloned().unwrap_or(Map::new().into());
            }
            data
        });
        let patch = difference(&from, to).unwrap_or(Map::new().into());
        Self(to_raw_value(&patch).unwrap_or_default())
    }

    /// Whether they are the same, but perhaps for who landed which effect and what a rest
    /// gives back: version 1 kept neither.
    pub fn are_alike(one: &Moment, other: &Moment) -> bool {
        let [one, other] = [one, other].map(|moment| {
            let mut moment = moment.clone();
            moment.state.rested.fill(0);
            moment.state.rebuild(|combatants, _| {
                for one in combatants {
                    let effects = std::mem::take(&mut one.conditions);
                    one.conditions
                        .extend(effects.effects().map(|it| Effect { source: None, ..it }));
                }
            });
            moment
        });
        Self::between(&one, &other).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.text() == "{}"
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// It fails only if the moment or the patch was edited by hand.
    pub fn apply(&self, moment: &Moment) -> Result<Moment> {
        Self::apply_all([self], moment)
    }

    /// One after another, without restoring the moments between.
    pub fn apply_all<'a>(
        patches: impl IntoIterator<Item = &'a Self, IntoIter: Clone>,
        moment: &Moment,
    ) -> Result<Moment> {
        let patches = patches.into_iter().map(|patch| serde_json::from_str::<Value>(patch.text()));
        let has_scenario = |patch: &Value| {
            ["/entries", "/roster", "/battle/scenario"].iter().any(|at| patch.pointer(at).is_some())
        };
        let with_scenario = patches.clone().flatten().any(|patch| has_scenario(&patch));
        let mut data = written(&Keyed::of(moment, with_scenario));
        for patch in patches {
            json_patch::merge(&mut data, &patch?);
        }
        let record = Keyed::deserialize(data)?.into_record(moment.fight.compiled.refereed);
        if with_scenario { record.restore() } else { record.restore_in(moment.fight.clone()) }
    }
}

fn leave_out_equals<T: PartialEq>(one: &mut BTreeMap<String, T>, other: &mut BTreeMap<String, T>) {
    one.retain(|key, value| other.get(key) != Some(value) || other.remove(key).is_none());
}

/// `None` if they are equal.
fn difference(from: &Value, to: Value) -> Option<Value> {
    match (from, to) {
        (Value::Object(from), Value::Object(to)) => {
            let gone = from.keys().filter(|key| !to.contains_key(*key));
            let mut patch: Map<_, _> = gone.map(|key| (key.clone(), Value::Null)).collect();
            for (key, value) in to {
                let change = difference(from.get(&key).unwrap_or(&Value::Null), value);
                patch.extend(change.map(|change| (key, change)));
            }
            (!patch.is_empty()).then_some(patch.into())
        }
        (from, to) => (*from != to).then_some(to),
    }
}
