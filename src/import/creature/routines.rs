//! Actions that are made of others: a Multiattack, and a legendary action that attacks or casts.

use super::moves::{Move, and, formula, list};
use crate::battle::compiled::Relation;
use crate::import::grammar::words::Roll;
use crate::import::reading::plan::{Call, Pick, Plan, Routine, Swap, times};
use crate::scenario::model::Action;
use crate::scenario::shapes::TextOr;
use crate::terms::Trigger;

const MULTIATTACK: &str = "multiattack";
/// The attacks that a Multiattack can give up for something else.
pub const SPARE_ATTACKS: &str = "spare_attacks";
/// Of the spells or the like that one action could make use of, only the best are kept.
const MOST_CHOICES: usize = 4;

pub type Choices<'a> = &'a dyn Fn(&Pick) -> Vec<Move>;

#[derive(Default)]
pub struct Multiattack {
    strikes: Vec<(Move, Roll)>,
    /// Each is a choice of what it also does.
    extras: Vec<Vec<Move>>,
    /// Each may take the place of its last attacks.
    instead: Vec<Move>,
    pub spare_attacks: i32,
    /// It is not the routine that the text sums up.
    pub is_doubtful: bool,
}

/// The best first.
fn choices(picks: &[Pick], moves_of: Choices) -> Vec<Move> {
    let mut all: Vec<_> = picks.iter().flat_map(moves_of).filter(Move::can_be_called).collect();
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    all
}

fn repeated(mut it: Move, times: &Roll) -> Move {
    if times.mean > 1.0 && it.action.strikes.is_empty() {
        (it.action.attacks, it.worth) = (formula(&times.formula), it.worth * times.mean);
    }
    it
}

/// Each that a legendary action, a bonus action or a reaction could be. `None` if that is not clear.
pub fn called(plan: &Plan, moves_of: Choices) -> Option<Vec<Move>> {
    let mut all = Vec::new();
    for routine in &plan.routines {
        match &routine.calls[..] {
            [] => {}
            [call] => {
                all.extend(call.picks.iter().flat_map(moves_of).map(|it| repeated(it, &call.times)))
            }
            _ => {
                let whole = Multiattack::of_routine(routine, plan, moves_of)
                    .filter(|it| it.extras.is_empty())?;
                all.push(whole.moves("", true).pop()?)
            }
        }
    }
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    // Nothing is worth having beside a better attack that can always be made.
    let last = all.iter().position(Move::is_a_plain_attack).unwrap_or(MOST_CHOICES);
    all.truncate(MOST_CHOICES.min(last + 1));
    Some(all)
}

impl Multiattack {
    /// Of the routines that the text offers, the best that the creature has the weapons for.
    pub fn of(plan: &Plan, moves_of: Choices) -> Option<Self> {
        let routines = plan.routines.iter().filter_map(|it| Self::of_routine(it, plan, moves_of));
        let mut best = routines.rev().max_by(|a, b| a.worth().total_cmp(&b.worth()))?;
        plan.swaps.iter().for_each(|swap| best.swap(swap, moves_of));
        Some(best)
    }

    fn of_routine(routine: &Routine, plan: &Plan, moves_of: Choices) -> Option<Self> {
        let mut whole = Self::default();
        let (before, after) = routine.calls.split_at(routine.before_the_total);
        before.iter().for_each(|call| whole.add(call, moves_of));
        let earlier = whole.attacks();
        after.iter().for_each(|call| whole.add(call, moves_of));
        let (made, named) =
            (whole.attacks() - earlier, after.iter().map(|it| it.times.mean).sum::<f64>());
        match &routine.total {
            Some(total) if made == 0.0 => whole.add_any(total, plan, moves_of),
            Some(total) => whole.is_doubtful = !(made..=named).contains(&total.times.mean),
            None => {}
        }
        // "Two attacks with its bite and claws" may be two, three or four.
        let is_an_attack =
            |call: &Call| choices(&call.picks, moves_of).iter().any(Move::is_a_plain_attack);
        let is_unclear =
            |pair: &[Call]| pair[0].times.mean > 1.0 && pair[1].is_bare && is_an_attack(&pair[1]);
        whole.is_doubtful |= routine.calls.windows(2).any(is_unclear);
        (!whole.strikes.is_empty() || !whole.extras.is_empty()).then_some(whole)
    }

    fn attacks(&self) -> f64 {
        self.strikes.iter().map(|it| it.1.mean).sum()
    }

    fn worth(&self) -> f64 {
        let strikes: f64 = self.strikes.iter().map(|(it, times)| it.worth * times.mean).sum();
        let extras =
            self.extras.iter().filter_map(|choice| choice.iter().find(|it| it.limits.is_empty()));
        strikes + extras.map(|it| it.worth).sum::<f64>()
    }

    fn add(&mut self, call: &Call, moves_of: Choices) {
        let mut all = choices(&call.picks, moves_of);
        match all.iter().position(Move::is_a_plain_attack) {
            Some(at) => {
                self.strikes.push((all.remove(at), call.times.clone()));
                self.offer(all.drain(..at), 1);
            }
            None if all.is_empty() => {}
            None => self.extras.push(
                all.into_iter().take(MOST_CHOICES).map(|it| repeated(it, &call.times)).collect(),
            ),
        }
    }

    /// "Two melee attacks", perhaps with different weapons, or with one of them only once.
    fn add_any(&mut self, total: &Call, plan: &Plan, moves_of: Choices) {
        let mut all = choices(&total.picks, moves_of);
        let once = plan.only_once.and_then(|at| choices(&[Pick::Feature(at)], moves_of).pop());
        all.retain(|it| {
            it.is_a_plain_attack()
                && once.as_ref().is_none_or(|once| once.action.name != it.action.name)
        });
        if plan.are_different {
            let count = total.times.mean as usize;
            self.strikes.extend(all.into_iter().take(count).map(|it| (it, times(1))));
        } else if let Some(best) = all.into_iter().next() {
            self.strikes.push((best, total.times.clone()));
            let picks = Vec::from_iter(plan.only_once.map(Pick::Feature));
            self.swap(&Swap { picks, out: None, takes_up: 1, is_for_each: false }, moves_of);
        }
    }

    /// The attack that is given up goes last, as it is then known whether it was.
    fn swap(&mut self, swap: &Swap, moves_of: Choices) {
        let out =
            swap.out.and_then(|at| moves_of(&Pick::Feature(at)).pop()).map(|it| it.action.name);
        let can_go = |it: &(usize, &(Move, Roll))| {
            let (strike, times) = it.1;
            times.formula.parse::<i32>().is_ok_and(|times| times >= swap.takes_up)
                && out.as_ref().is_none_or(|name| *name == strike.action.name)
        };
        let places = self.strikes.iter().enumerate().filter(can_go);
        let Some((at, _)) = places.min_by(|a, b| a.1.0.worth.total_cmp(&b.1.0.worth)) else {
            return;
        };
        let lost = self.strikes[at].0.worth * f64::from(swap.takes_up);
        let mut better = choices(&swap.picks, moves_of);
        better.retain(|it| it.worth > lost);
        let plain = better.iter().position(Move::is_a_plain_attack);
        if better.is_empty() || self.spare_attacks > 0 && plain.is_none() {
            return;
        }
        let (old, count) = self.strikes.remove(at);
        let given_up =
            if swap.is_for_each && plain.is_some() { count.mean as i32 } else { swap.takes_up };
        let left = count.mean as i32 - given_up;
        let new = match plain {
            Some(at) => (better[at].clone(), times(given_up / swap.takes_up)),
            None => (old.clone(), times(given_up)),
        };
        self.strikes.splice(at..at, (left > 0).then(|| (old, times(left))));
        self.offer(better.drain(..plain.unwrap_or(better.len())), new.1.mean as i32);
        self.strikes.push(new);
    }

    fn offer(&mut self, better: impl Iterator<Item = Move>, for_attacks: i32) {
        self.instead.extend(better.take(MOST_CHOICES));
        if !self.instead.is_empty() && self.spare_attacks == 0 {
            self.spare_attacks = for_attacks;
        }
    }

    /// What it does beside its attacks is triggered by it, and comes before them. It is the last of these.
    pub fn moves(mut self, name: &str, is_spread: bool) -> Vec<Move> {
        let mut worth = self.worth();
        // With no plain attack, the surest of the rest is what sets the others off.
        let surest = self.extras.iter().rposition(|choice| choice[0].is_unlimited()).unwrap_or(0);
        let body = self.strikes.is_empty().then(|| self.extras.remove(surest).remove(0));
        let mut strikes: Vec<_> =
            self.strikes.iter().map(|(it, times)| it.strike(&times.formula)).collect();
        if let Some((last, all)) = self.strikes.last().filter(|_| self.spare_attacks > 0) {
            let kept = all.mean as i32 - self.spare_attacks;
            strikes.pop();
            strikes.extend((kept > 0).then(|| last.strike(&kept.to_string())));
            strikes.push(last.strike(SPARE_ATTACKS));
        }
        // Only an attack that has begun sets anything off.
        self.instead.retain(|_| strikes.len() > 1);
        let mut moves = Vec::new();
        for choice in self.extras {
            let is_one_of_several = choice.len() > 1;
            let limited = choice.iter().find(|it| !it.limits.is_empty());
            worth += limited.map_or(0.0, |it| it.worth / 4.0);
            moves.extend(choice.into_iter().map(|mut it| {
                it.action.weight =
                    formula(it.worth.clamp(1.0, 1_000.0).round()).filter(|_| is_one_of_several);
                it
            }));
        }
        moves.extend(self.instead.into_iter().map(|mut it| {
            it.spend(SPARE_ATTACKS, self.spare_attacks);
            it
        }));
        for it in &mut moves {
            it.answer(Trigger::Acting, Relation::Itself);
            and(&mut it.action.needs, &format!("event.is(\"{MULTIATTACK}\")"));
        }
        let keeps_to_its_prey =
            self.strikes.iter().any(|it| it.0.action.when == formula("is_its_prey"));
        let mut whole = body.unwrap_or_else(|| {
            let when = formula("is_its_prey").filter(|_| keeps_to_its_prey && !is_spread);
            let action =
                Action { when, strikes: list(strikes.into_iter().take(20)), ..Action::default() };
            Move {
                sequels: self.strikes.into_iter().flat_map(|it| it.0.sequels).collect(),
                ..Move::of(action, worth)
            }
        });
        if !moves.is_empty() {
            whole.action.tags =
                list(whole.action.tags.iter().cloned().chain([TextOr::Text(MULTIATTACK.into())]));
        }
        (whole.action.name, whole.worth) = (name.into(), worth.max(whole.worth));
        moves.push(whole);
        moves
    }
}
