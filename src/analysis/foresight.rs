//! The turns that are coming, and what an action would make of them. It is found by playing on
//! with copies, in which everyone only waits, so that effects run out when they really would.

use indexmap::IndexMap;

use crate::battle::{Battle, CompiledScenario, State, View};
use crate::dice::{Dice, Seed, Seeded, Steady};
use crate::event::{Event, Nobody};
use crate::terms::{ActionId, CombatantId};
use crate::turn_order::Scheme;

pub const TURNS_AHEAD: usize = 16;
/// Tries times combatants: a millisecond or two.
const MOST_WORK: usize = 800;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Coming {
    pub id: CombatantId,
    /// It is stunned or down then.
    pub is_lost: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Outlook {
    /// Each with its initiative.
    pub list: Vec<(CombatantId, i32)>,
    /// After the open one, for as far as chance and declarations do not decide.
    pub turns: Vec<Coming>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Sure,
    /// Or else nothing changes.
    IfItLands,
    /// Dice decide among several orders, and this is the commonest.
    Likeliest,
}

pub struct Foresight {
    pub now: Outlook,
    pub after: Outlook,
    pub certainty: Certainty,
}

struct Seer<'a> {
    view: View<'a>,
    /// With a referee, nothing is rolled or answered by itself.
    quiet: CompiledScenario,
}

impl<'a> Seer<'a> {
    fn new(view: View<'a>) -> Self {
        Self { view, quiet: CompiledScenario { refereed: true, ..view.compiled.clone() } }
    }

    fn outlook(&self, state: &State) -> Outlook {
        let list = state.order().list().iter().map(|id| (*id, state.one(*id).initiative()));
        Outlook { list: list.collect(), turns: self.turns(state) }
    }

    fn turns(&self, state: &State) -> Vec<Coming> {
        let compiled = self.view.compiled;
        if matches!(compiled.scheme, Scheme::Declared | Scheme::Random) || state.outcome.is_some() {
            let team = state.open.filter(|_| !compiled.refereed).map(|it| state.one(it.actor).team);
            let ids = View::of(compiled, state).forecast(TURNS_AHEAD, team).turns.into_iter();
            return ids.map(|id| Coming { id, is_lost: !state.one(id).can_act() }).collect();
        }
        // Chaos may put anyone first.
        let is_unsteady = compiled.scheme == Scheme::Priority && compiled.chaos.is_some();
        let mut battle =
            Battle::resume(&self.quiet, state.clone(), Steady(Dice::middle), Vec::new());
        let mut turns = Vec::new();
        while turns.len() < if is_unsteady { 1 } else { TURNS_AHEAD } {
            battle.end_turn();
            battle.begin_turn();
            let is_rerolled = battle.subscriber.drain(..).any(|it| matches!(it, Event::Reroll(_)));
            let Some(open) = battle.state.open.filter(|_| !is_rerolled) else { break };
            turns.push(Coming { id: open.actor, is_lost: !battle.state.one(open.actor).can_act() });
        }
        turns
    }
}

impl Outlook {
    pub fn of(view: View) -> Self {
        Seer::new(view).outlook(view.state)
    }

    /// Who is in it, and when, but not by how much they lead.
    fn order(&self) -> (Vec<CombatantId>, Vec<Coming>) {
        (self.list.iter().map(|it| it.0).collect(), self.turns.clone())
    }
}

impl Foresight {
    /// For an action that the actor may take now; `None` if it has no bearing on the order.
    /// That someone might fall is left aside.
    pub fn of(view: View, action: ActionId, targets: &[CombatantId]) -> Option<Self> {
        let actor = view.actor()?;
        if !view.compiled.action(actor, action).may_bear_on_the_order(view.compiled.scheme) {
            return None;
        }
        let seer = Seer::new(view);
        let (now, mut outcomes) = (seer.outlook(view.state), IndexMap::<_, usize>::new());
        let standing =
            |state: &State| state.combatants().iter().filter(|it| it.is_standing()).count();
        let mut battle =
            Battle::resume(view.compiled, State::default(), Seeded::new(Seed(0)), Nobody);
        for _ in 0..(MOST_WORK / view.state.combatants().len()).clamp(4, 100) {
            battle.state.clone_from(view.state);
            battle.try_action(action, targets);
            if standing(&battle.state) >= standing(view.state) {
                *outcomes.entry(seer.outlook(&battle.state)).or_default() += 1;
            }
        }
        let may_fail = outcomes.shift_remove(&now).is_some();
        // To advance whoever is next anyway is worth a word. With dice, the tries may have been unlucky.
        if may_fail && outcomes.is_empty() && battle.chance == Seeded::new(Seed(0)) {
            return Some(Self { after: now.clone(), now, certainty: Certainty::Sure });
        }
        let mut orders = IndexMap::<_, usize>::new();
        outcomes.iter().for_each(|(it, times)| *orders.entry(it.order()).or_default() += times);
        let (after, _) =
            outcomes.iter().max_by_key(|(it, times)| (orders[&it.order()], **times))?;
        let certainty = match (outcomes.len(), may_fail) {
            (1, false) => Certainty::Sure,
            (1, true) => Certainty::IfItLands,
            _ => Certainty::Likeliest,
        };
        Some(Self { after: after.clone(), now, certainty })
    }
}
