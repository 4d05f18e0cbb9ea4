//! Taking an action: paying for it, and aiming each of its strikes.

use super::reading::{Pair, Throws};
use super::state::{Census, OpenTurn};
use super::strike::Swing;
use super::tables::{Action, Counter, Formula, Price, Reach, Timing, Value};
use super::{Battle, View};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice};
use crate::event::{ActionId, CombatantId, Detail, Event, Length, StatId, Subscriber};
use crate::turn_order::{Scheme, USUAL_COST};

pub const MOST_ATTACKS: i64 = 1_000;

impl OpenTurn {
    #[inline(always)]
    pub fn allows(self, timing: Timing) -> bool {
        match timing {
            Timing::FreeBefore => !self.free_taken && self.main_taken.is_none(),
            Timing::Main => self.main_taken.is_none(),
            Timing::FreeAfter => !self.free_taken,
        }
    }
}

impl View<'_> {
    /// Who may act now: its turn is open, and nothing in it has stopped it.
    #[inline(always)]
    pub fn actor(self) -> Option<CombatantId> {
        let one = self.state.one(self.state.open?.actor);
        let stunned = self.state.census.has(Census::STUN) && one.is_stunned();
        (one.is_standing() && !stunned).then_some(one.id)
    }

    #[inline(always)]
    pub fn can_pay(self, actor: CombatantId, price: Option<&Price>) -> bool {
        match price {
            Some(price) => self.has_means(actor, price),
            None => true,
        }
    }

    #[inline(always)]
    fn has_means(self, actor: CombatantId, price: &Price) -> bool {
        let count = |counter| self.state.counters[self.tables.counter_at(actor, counter)];
        let is_clear = |held: &Option<(Counter, _)>| {
            held.as_ref().is_none_or(|(counter, _)| count(*counter) == 0)
        };
        for (stat, amount) in &price.spend {
            let has = self.value(actor, Value::Stat(*stat));
            if i64::from(has) < self.suppose(amount, Pair::alone(actor), Dice::highest) {
                return false;
            }
        }
        price.uses.is_none_or(|uses| count(uses) > 0)
            && is_clear(&price.recharge)
            && is_clear(&price.cooldown)
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    #[inline(never)]
    pub(super) fn pay(&mut self, actor: CombatantId, price: &Price) {
        let (tables, alone) = (self.tables, Pair::alone(actor));
        if let Some(uses) = price.uses {
            self.state.counters[tables.counter_at(actor, uses)] -= 1;
        }
        if let Some((spent, _)) = price.recharge {
            self.state.counters[tables.counter_at(actor, spent)] = 1;
        }
        if let Some((counter, turns)) = &price.cooldown {
            let turns = narrow(self.look_up(turns, alone, Throws::Fresh)).max(0);
            self.state.counters[tables.counter_at(actor, *counter)] = turns.saturating_add(1);
        }
        price.spend.iter().for_each(|(stat, amount)| self.change_pool(actor, *stat, amount, -1));
        price.gain.iter().for_each(|(stat, amount)| self.change_pool(actor, *stat, amount, 1));
    }

    #[inline(always)]
    fn change_pool(&mut self, actor: CombatantId, stat: StatId, amount: &Formula, sign: i32) {
        let change = narrow(self.look_up(amount, Pair::alone(actor), Throws::Fresh)).max(0) * sign;
        let held = &mut self.state.stats[self.tables.stat_at(actor, stat)];
        *held = held.saturating_add(change);
        let left = self.view().value(actor, Value::Stat(stat));
        self.emit(Event::Pool { actor, stat, change, left });
    }

    /// `perform`, kept out of line for the callers that are not worth a copy of it.
    #[inline(never)]
    pub(super) fn perform_apart(&mut self, actor: CombatantId, id: ActionId, aim: &[CombatantId]) {
        self.perform(actor, id, aim);
    }

    /// `aim` is whom a person or the solver named; with none, tactics aim.
    #[inline(always)]
    pub(super) fn perform(&mut self, actor: CombatantId, id: ActionId, aim: &[CombatantId]) {
        self.carry_out(actor, id, self.tables.action(actor, id), aim);
    }

    /// `perform`, for a caller that has the action at hand.
    #[inline(always)]
    pub(super) fn carry_out(
        &mut self,
        actor: CombatantId,
        id: ActionId,
        action: &Action,
        aim: &[CombatantId],
    ) {
        let alone = Pair::alone(actor);
        if !PLAIN && action.timing == Timing::FreeAfter {
            self.forgo_main_action();
        }
        self.emit(Event::Action { actor, action: id });
        let cost = (PLAIN || action.timing == Timing::Main).then(|| match self.tables.scheme {
            Scheme::Timeline if !PLAIN => narrow(self.look_up(&action.cost, alone, Throws::Fresh)),
            _ => USUAL_COST,
        });
        match (&mut self.state.open, cost) {
            (Some(open), Some(_)) => open.main_taken = cost,
            (Some(open), None) => open.free_taken = true,
            (None, _) => {}
        }
        // The first target is the one for which `when` held, before paying changes what it reads.
        let mut unpaid = action.price.as_ref().filter(|_| !PLAIN);
        let mut made = 0;
        for (index, strike) in
            action.strikes[..if PLAIN { 1 } else { action.strikes.len() }].iter().enumerate()
        {
            let (rule, fresh) = (action.target, Throws::Fresh);
            let swing =
                Swing { action: id, index, strike, rule, damage_dice: fresh, other_dice: fresh };
            for _ in 0..if PLAIN {
                1
            } else {
                self.look_up(&strike.attacks, alone, Throws::Fresh).min(MOST_ATTACKS)
            } {
                if !PLAIN && !self.one(actor).can_act() {
                    break;
                }
                if PLAIN || matches!(action.reach, Reach::One) {
                    let Some(target) = self.aim_one(actor, action, aim, made) else { break };
                    if let Some(price) = unpaid.take() {
                        self.pay(actor, price);
                    }
                    self.strike(swing, Pair { actor, target });
                } else {
                    self.strike_many(actor, action, swing, aim, unpaid.take());
                }
                if self.is_over() {
                    return;
                }
                made += 1;
            }
        }
        if let Some(price) = unpaid {
            self.pay(actor, price);
        }
        if !PLAIN && !action.own_effects.is_empty() {
            self.land_all(&action.own_effects, alone, Throws::Fresh);
        }
    }

    #[inline(always)]
    fn aim_one(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &[CombatantId],
        made: usize,
    ) -> Option<CombatantId> {
        match aim.get(made).or(aim.last()) {
            None => self.pick_target(actor, action, true),
            Some(&named) => self.aim_as_told(actor, action, named),
        }
    }

    /// Once the one named has fallen, the action's own rule takes over.
    #[inline(never)]
    fn aim_as_told(
        &mut self,
        actor: CombatantId,
        action: &Action,
        named: CombatantId,
    ) -> Option<CombatantId> {
        if self.view().legal_targets(actor, action).any(|one| one.id == named) {
            return Some(named);
        }
        self.pick_target(actor, action, false)
    }

    #[inline(never)]
    fn strike_many(
        &mut self,
        actor: CombatantId,
        action: &Action,
        mut swing: Swing,
        aim: &[CombatantId],
        unpaid: Option<&Price>,
    ) {
        let mut aimed = std::mem::take(&mut self.scratch.aimed);
        aimed.clear();
        self.scratch.strike_dice.clear();
        (swing.damage_dice, swing.other_dice) = (Throws::OfStrike, Throws::OfStrike);
        match &action.reach {
            Reach::Several(count) => {
                let count = self.work_out(count, Pair::alone(actor)).max(0) as usize;
                let legal = |named: &&CombatantId| {
                    self.view().legal_targets(actor, action).any(|one| one.id == **named)
                };
                aimed.extend(aim.iter().filter(legal).take(count));
                if aimed.is_empty() {
                    self.pick_targets(actor, action, count, aim.is_empty(), &mut aimed);
                }
                swing.other_dice = Throws::Fresh;
                if swing.strike.blow.save.is_none() {
                    swing.damage_dice = Throws::Fresh;
                }
            }
            Reach::Area { radius, scale } => {
                if let Some(centre) = self.aim_one(actor, action, aim, 0) {
                    let pair = Pair { actor, target: centre };
                    let [radius, scale] =
                        [radius, scale].map(|it| i64::from(narrow(self.work_out(it, pair)).max(0)));
                    let radius = Length(radius * scale / Length::UNIT);
                    let enemies = self.tables.team(self.one(actor).team).enemies.iter();
                    let view = self.view();
                    aimed.extend(enemies.filter(|id| {
                        view.state.one(**id).is_alive() && view.is_within(**id, centre, radius)
                    }));
                    if self.subscriber.detail() >= Detail::Lists {
                        self.emit(Event::Area { centre, radius, inside: aimed.clone() });
                    }
                }
            }
            Reach::One | Reach::Everyone => {
                aimed.extend(self.view().legal_targets(actor, action).map(|one| one.id));
            }
        }
        if let Some(price) = unpaid {
            self.pay(actor, price);
        }
        for &target in &aimed {
            if !self.is_over() {
                self.strike(swing, Pair { actor, target });
            }
        }
        self.scratch.aimed = aimed;
    }
}
