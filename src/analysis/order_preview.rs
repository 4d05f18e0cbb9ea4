//! The upcoming turns, and how an action would change them. They are found by playing on in a copy
//! of the battle where everyone only waits, so that effects expire when they really would.

use indexmap::IndexMap;

use crate::battle::{Battle, CompiledScenario, State, View};
use crate::dice::{Dice, FixedDice, Seed, SeededRng};
use crate::event::{Detail, Event, EventLog};
use crate::terms::{ActionId, CombatantId};
use crate::turn_order::Scheme;

pub const TURNS_AHEAD: usize = 16;
/// The limit on tries times combatants: a millisecond or two.
const MAX_WORK: usize = 800;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UpcomingTurn {
    pub id: CombatantId,
    /// The combatant will be stunned or down by then.
    pub is_skipped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OrderForecast {
    /// The turn order, with each combatant's initiative.
    pub order: Vec<(CombatantId, i32)>,
    /// The turns after the open one, up to the first that dice or declarations decide.
    pub turns: Vec<UpcomingTurn>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    Sure,
    /// If the action fails, nothing changes.
    IfItSucceeds,
    /// Dice decide among several orders, and this is the most common.
    Likeliest,
}

/// The turn order before and after an action.
pub struct OrderPreview {
    pub before: OrderForecast,
    pub after: OrderForecast,
    pub certainty: Certainty,
}

struct Forecaster<'a> {
    compiled: &'a CompiledScenario,
    /// A copy in referee mode, where nothing is rolled or triggered automatically.
    refereed: CompiledScenario,
}

impl<'a> Forecaster<'a> {
    fn new(compiled: &'a CompiledScenario) -> Self {
        Self { compiled, refereed: CompiledScenario { refereed: true, ..compiled.clone() } }
    }

    fn forecast(&self, state: &State) -> OrderForecast {
        let order = state.order().list().iter().map(|id| (*id, state.combatant(*id).initiative()));
        OrderForecast { order: order.collect(), turns: self.turns(state) }
    }

    fn turns(&self, state: &State) -> Vec<UpcomingTurn> {
        let compiled = self.compiled;
        let turn_of =
            |state: &State, id| UpcomingTurn { id, is_skipped: !state.combatant(id).can_act() };
        if matches!(compiled.scheme, Scheme::Declared | Scheme::Random) || state.outcome.is_some() {
            let team =
                state.open.filter(|_| !compiled.refereed).map(|it| state.combatant(it.actor).team);
            let ids = View::new(compiled, state).forecast(TURNS_AHEAD, team).turns.into_iter();
            return ids.map(|id| turn_of(state, id)).collect();
        }
        // Chaos may put anyone first, so only the next turn is known.
        let is_chaotic = compiled.scheme == Scheme::Priority && compiled.chaos.is_some();
        let (dice, log) = (FixedDice(Dice::average), EventLog::new(Detail::Lists));
        let mut battle = Battle::resume(&self.refereed, state.clone(), dice, log);
        let mut turns = Vec::new();
        while turns.len() < if is_chaotic { 1 } else { TURNS_AHEAD } {
            battle.end_turn();
            battle.begin_turn();
            let is_rerolled =
                battle.subscriber.events.drain(..).any(|it| matches!(it, Event::Reroll(_)));
            let Some(open) = battle.state.open.filter(|_| !is_rerolled) else { break };
            turns.push(turn_of(&battle.state, open.actor));
        }
        turns
    }
}

impl OrderForecast {
    pub fn new(view: View) -> Self {
        Forecaster::new(view.compiled).forecast(view.state)
    }

    fn without_initiatives(&self) -> (Vec<CombatantId>, Vec<UpcomingTurn>) {
        (self.order.iter().map(|(id, _)| *id).collect(), self.turns.clone())
    }
}

impl OrderPreview {
    /// `action` must be legal now. Returns `None` if it does not affect the order. Tries in which
    /// someone is knocked out are ignored.
    pub fn new(view: View, action: ActionId, targets: &[CombatantId]) -> Option<Self> {
        let actor = view.actor()?;
        if !view.compiled.action(actor, action).may_affect_order(view.compiled.scheme) {
            return None;
        }
        let forecaster = Forecaster::new(view.compiled);
        let before = forecaster.forecast(view.state);
        let standing =
            |state: &State| state.combatants().iter().filter(|it| it.is_standing()).count();
        let rng = SeededRng::new(Seed(0));
        let mut battle =
            Battle::resume(view.compiled, State::default(), rng.clone(), EventLog::off());
        let mut outcomes = IndexMap::<_, usize>::new();
        for _ in 0..(MAX_WORK / view.state.combatants().len()).clamp(4, 100) {
            battle.state.clone_from(view.state);
            battle.try_action(action, targets);
            if standing(&battle.state) >= standing(view.state) {
                *outcomes.entry(forecaster.forecast(&battle.state)).or_default() += 1;
            }
        }
        let may_fail = outcomes.shift_remove(&before).is_some();
        // "No change" is worth showing, as when advancing whoever is next anyway. It is certain
        // only if no dice were rolled; otherwise the tries may just have been unlucky.
        if may_fail && outcomes.is_empty() && battle.chance == rng {
            return Some(Self { after: before.clone(), before, certainty: Certainty::Sure });
        }
        let mut orders = IndexMap::<_, usize>::new();
        for (forecast, count) in &outcomes {
            *orders.entry(forecast.without_initiatives()).or_default() += count;
        }
        let frequency = |forecast: &OrderForecast| orders[&forecast.without_initiatives()];
        let (after, _) = outcomes.iter().max_by_key(|(it, count)| (frequency(it), **count))?;
        let certainty = match (outcomes.len(), may_fail) {
            (1, false) => Certainty::Sure,
            (1, true) => Certainty::IfItSucceeds,
            _ => Certainty::Likeliest,
        };
        Some(Self { after: after.clone(), before, certainty })
    }
}
