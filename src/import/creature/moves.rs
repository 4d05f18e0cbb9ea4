//! An action of a creature's, on its way to becoming one of a combatant's.

use crate::battle::compiled::{Relation, TargetRule};
use crate::import::stat_block::Usage;
use crate::scenario::model::{Action, Free, Stats, Strike, Tags};
use crate::scenario::shapes::{Amount, FlagOr, Several, TextOr};
use crate::terms::Trigger;

#[derive(Clone, Debug)]
pub struct Move {
    pub action: Action,
    /// In damage, as tactics expect it.
    pub worth: f64,
    pub limits: Vec<Limit>,
    /// Triggered actions that see it through.
    pub sequels: Vec<Action>,
    pub spell: Option<Cast>,
}

/// Several moves may share one, as the two breaths of a dragon do.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub name: String,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    pub level: i32,
    pub takes_a_slot: bool,
    pub timing: Timing,
    /// It is several actions, so a creature can have it only once.
    pub is_lasting: bool,
    pub blasts: Option<Blasts>,
}

/// Whom a spell of the library deals its damage to, if that is all that it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blasts {
    One,
    ACrowd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    Main,
    Free,
    Answer,
}

pub fn formula(text: impl ToString) -> Option<Amount> {
    Some(Amount::from(&text))
}

pub fn all_of(conditions: &[String]) -> Option<Amount> {
    let distinct: indexmap::IndexSet<_> = conditions.iter().map(String::as_str).collect();
    formula(Vec::from_iter(distinct).join(" and ")).filter(|_| !conditions.is_empty())
}

/// Unsaid if it is empty, so that it overrides nothing.
pub fn list<T>(items: impl IntoIterator<Item = T>) -> Several<T> {
    let items = Vec::from_iter(items);
    if items.is_empty() { Several::Unsaid } else { Several::List(items) }
}

pub fn tags(words: &[String]) -> Tags {
    list(words.iter().cloned().map(TextOr::Text))
}

pub fn stats(pairs: &[(&str, i32)]) -> Stats {
    pairs.iter().map(|(stat, amount)| ((*stat).into(), amount.into())).collect()
}

/// Adds a condition to a `when` or a `needs`.
pub fn and(condition: &mut Option<Amount>, more: &str) {
    *condition =
        formula(condition.take().map_or(more.into(), |old| format!("{more} and ({})", old.0)));
}

impl Move {
    pub fn of(action: Action, worth: f64) -> Self {
        Self { action, worth, limits: Vec::new(), sequels: Vec::new(), spell: None }
    }

    pub fn timing(&self) -> Timing {
        match self.spell {
            _ if self.action.trigger.is_some() => Timing::Answer,
            _ if self.action.free.is_some() => Timing::Free,
            spell => spell.map_or(Timing::Main, |spell| spell.timing),
        }
    }

    /// Another action can make use of it.
    pub fn can_be_called(&self) -> bool {
        self.timing() == Timing::Main && self.spell.is_none_or(|spell| !spell.is_lasting)
    }

    pub fn is_unlimited(&self) -> bool {
        self.limits.is_empty()
            && self.action.needs.is_none()
            && self.spell.is_none_or(|it| !it.takes_a_slot)
    }

    /// It can be one of the strikes of a Multiattack.
    pub fn is_a_plain_attack(&self) -> bool {
        let Action { to_hit, targets, strikes, .. } = &self.action;
        to_hit.is_some()
            && targets.is_none()
            && strikes.is_empty()
            && self.is_unlimited()
            && self.timing() == Timing::Main
    }

    pub fn is_melee(&self) -> bool {
        self.action.tags.iter().any(|tag| tag.name() == "melee")
    }

    pub fn strike(&self, attacks: &str) -> Strike {
        let (name, tags) = (Some(self.action.name.clone()), self.action.tags.clone());
        Strike {
            name,
            tags,
            attacks: formula(attacks).filter(|_| attacks != "1"),
            ..self.action.own_strike()
        }
    }

    /// Beside whatever it costs already.
    pub fn spend(&mut self, stat: &str, amount: i32) {
        if self.action.spend.is_empty() {
            let slots = self.spell.filter(|it| it.takes_a_slot).map(|it| it.level..=9);
            let ways = slots
                .map(|levels| levels.map(|level| stats(&[(&format!("slot{level}"), 1)])).collect());
            self.action.spend = ways.map_or(Several::one(Stats::new()), Several::List);
        }
        self.action.spend.iter_mut().for_each(|way| way.extend(stats(&[(stat, amount)])));
    }

    /// After the main action, so that a lesser one never takes the place of one that follows an attack.
    pub fn make_free(&mut self) {
        self.action.free = Some(FlagOr::More(Free::After));
    }

    /// It answers what befalls others, and still aims as it would on a turn.
    pub fn answer(&mut self, trigger: Trigger, of: Relation) {
        (self.action.trigger, self.action.of) =
            (Some(trigger), Some(of).filter(|it| *it != Relation::Itself));
    }

    pub fn aims_at_enemies(&self) -> bool {
        self.action.target.is_none_or(TargetRule::aims_at_enemies)
    }
}
