//! The rules of a battle.

use std::convert::Infallible;

use crate::combatant::Combatant;
use crate::dice::formula::{Formula, Scope, Throw, narrow};
use crate::dice::{Chance, Dice};
use crate::event::{CombatantId, EffectType, Event, Outcome, Subscriber, TeamId};
use crate::turn_order::TurnOrder;

/// What a scenario compiles to. It never changes during a battle.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub names: Vec<String>,
    pub teams: Vec<String>,
    pub starts: Vec<Combatant>,
    pub damage: Vec<Option<Formula<Infallible>>>,
    pub chaos: bool,
    pub max_turns: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub turn: u32,
    pub combatants: Vec<Combatant>,
    pub order: TurnOrder,
    pub outcome: Option<Outcome>,
}

/// A battle to look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tables: &'a Tables,
    pub state: &'a State,
}

/// A battle in motion: its state, where its chance comes from and where its events go.
pub struct Battle<'a, C, S> {
    pub tables: &'a Tables,
    pub state: State,
    pub chance: C,
    pub subscriber: S,
}

struct Thrower<'a, C>(&'a mut C);

impl<C: Chance> Scope<Infallible> for Thrower<'_, C> {
    fn read(&mut self, name: &Infallible) -> i64 {
        match *name {}
    }

    fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
        self.0.roll(dice)
    }
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn resume(tables: &'a Tables, state: State, chance: C, subscriber: S) -> Self {
        Self { tables, state, chance, subscriber }
    }

    pub fn start(tables: &'a Tables, chance: C, mut subscriber: S) -> Self {
        let combatants = tables.starts.clone();
        let mut order = TurnOrder { list: combatants.iter().map(|one| one.id).collect() };
        order.sort_by_initiative(&combatants, &mut subscriber);
        Self::resume(
            tables,
            State { turn: 0, combatants, order, outcome: None },
            chance,
            subscriber,
        )
    }

    pub fn play_turn(&mut self) {
        let State { combatants, order, turn, .. } = &mut self.state;
        *turn += 1;
        let actor = order.next_turn(combatants);
        let place = actor.map(|id| combatants[id.index()].place());
        self.subscriber.on(Event::Turn { turn: *turn, actor: place });
        for &passed in order.list.iter().take_while(|id| Some(**id) != actor) {
            if combatants[passed.index()].is_stunned() {
                self.subscriber.on(Event::Skip { actor: passed });
            }
        }
        for one in combatants.iter_mut().filter(|one| one.is_stunned()) {
            one.stunned_turns -= 1;
            if !one.is_stunned() {
                self.subscriber.on(Event::Expired { kind: EffectType::Stun, target: one.id });
            }
        }
        if let Some(actor) = actor {
            self.strike(actor);
        }
        if self.tables.chaos && self.state.outcome.is_none() {
            self.chaos();
        }
        if self.state.outcome.is_none() && self.state.turn >= self.tables.max_turns {
            self.end(Outcome::Draw);
        }
    }

    fn strike(&mut self, source: CombatantId) {
        let Some(damage) = &self.tables.damage[source.index()] else { return };
        let team = self.state.combatants[source.index()].team;
        let enemy = |one: &Combatant| one.team != team && one.is_alive();
        let enemies = self.state.combatants.iter_mut().filter(|one| enemy(one));
        let Some(target) = enemies.min_by_key(|one| one.health) else { return };
        let amount = narrow(damage.work_out(&mut Thrower(&mut self.chance))).max(0);
        target.health = (target.health - amount).max(0);
        self.subscriber.on(Event::Damage {
            source,
            target: target.id,
            amount,
            health: target.health,
        });
        if !target.is_alive() {
            target.stunned_turns = 0;
            self.subscriber.on(Event::Death { target: target.id });
        }
        if !self.state.combatants.iter().any(enemy) {
            self.win(team);
        }
    }

    fn chaos(&mut self) {
        let kind =
            [EffectType::Haste, EffectType::Slow, EffectType::Stun][self.chance.pick(3) as usize];
        let State { combatants, order, .. } = &mut self.state;
        let target = CombatantId::at(self.chance.pick(combatants.len() as u32) as usize);
        let value =
            if kind == EffectType::Stun { 2 } else { 9 + self.chance.roll(Dice::new(1, 21)) };
        if order
            .update_initiative(combatants, target, kind, narrow(value), &mut self.subscriber)
            .is_err()
        {
            self.subscriber.on(Event::Rejected { kind, target });
        }
    }

    fn win(&mut self, team: TeamId) {
        self.end(Outcome::Won(team));
    }

    fn end(&mut self, outcome: Outcome) {
        self.state.outcome = Some(outcome);
        self.subscriber.on(Event::End(outcome));
    }
}
