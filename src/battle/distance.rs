//! Distance: where combatants stand, whom they can reach, and how they move. Movement is never a
//! choice. An actor goes straight toward its target, just far enough.

use super::Battle;
use super::compiled::{Action, Formula, Pair, Timing, TriggerContext, View};
use crate::dice::{Chance, Dice};
use crate::event::{Event, Movement, Subscriber};
use crate::terms::{Among, CombatantId, Length, Point, StatId};
use crate::turn_order::DEFAULT_TIME_COST;

impl View<'_> {
    pub fn place(self, id: CombatantId) -> Point {
        let Some(stats) = self.compiled.place_stats else { return Point::default() };
        Point { x: self.stored_length(id, stats.x), y: self.stored_length(id, stats.y) }
    }

    pub fn distance(self, pair: Pair) -> Length {
        self.place(pair.actor).distance_to(self.place(pair.target))
    }

    /// Whether a combatant's own circle meets one of this radius around `centre`.
    pub(super) fn is_in_circle(self, id: CombatantId, centre: CombatantId, radius: Length) -> bool {
        let own = self.compiled.place_stats.map(|stats| self.stored_length(id, stats.radius));
        let own = own.unwrap_or_default().max(Length::ZERO);
        self.distance(Pair { actor: centre, target: id }) <= own + radius
    }

    fn stored_length(self, id: CombatantId, stat: StatId) -> Length {
        Length(self.state.stats[self.compiled.stat_index(id, stat)].floor())
    }

    /// The value of a `reach` or a `moves`, which has no dice.
    pub fn length(self, formula: &Formula, actor: CombatantId) -> Length {
        Length(self.evaluate(formula, Pair::alone(actor), Dice::lowest).max(0).into())
    }

    /// How far it can go in a turn.
    pub fn speed(self, id: CombatantId) -> Length {
        let Some(moves) = &self.current_template(id).moves else { return Length::ZERO };
        let modifiers = self.modifiers(Pair::alone(id));
        if modifiers.is_rooted {
            return Length::ZERO;
        }
        (self.length(moves, id) - Length(modifiers.snare.into())).max(Length::ZERO)
    }

    /// How far it has gone in its open turn. `None` if the turn is not its own.
    fn moved(self, id: CombatantId) -> Option<Length> {
        let turn = self.state.turn_in_progress().filter(|turn| turn.actor == id)?;
        Some(Length(turn.moved.into()))
    }

    /// How far away a target may be: the reach, and what is left of the turn's movement.
    pub(super) fn range(
        self,
        actor: CombatantId,
        action: &Action,
        reach: &Option<Formula>,
    ) -> Length {
        let Some(reach) = reach.as_ref().filter(|_| !self.compiled.refereed) else {
            return Length::UNLIMITED;
        };
        let left = match self.moved(actor) {
            Some(moved) => (self.speed(actor) - moved).max(Length::ZERO),
            None if action.timing == Timing::Triggered => Length::ZERO,
            // It is choosing for a turn that has not begun.
            None => self.speed(actor),
        };
        self.length(reach, actor) + left
    }

    pub(super) fn is_in_range(self, pair: Pair, range: Length) -> bool {
        range == Length::UNLIMITED || self.distance(pair) <= range
    }

    pub fn is_out_of_reach(self, pair: Pair, action: &Action) -> bool {
        !self.is_in_range(pair, self.range(pair.actor, action, &action.reach))
    }

    /// The first of the nearest standing enemies, other than those whom a `bar` keeps from it.
    fn nearest_enemy(self, actor: CombatantId) -> Option<CombatantId> {
        let enemies = self.among(Among::Enemies, actor).filter(|enemy| enemy.is_undefeated());
        let pairs = enemies.map(|enemy| Pair { actor, target: enemy.id });
        let allowed = pairs.filter(|pair| !self.is_barred(*pair, TriggerContext::NONE.traits));
        allowed.min_by_key(|pair| self.distance(*pair)).map(|pair| pair.target)
    }

    /// Whom the actor of the open turn would close in on, and how far it would go, if it had this
    /// many times its speed for the turn.
    fn way_to_enemy(self, actor: CombatantId, speeds: i64) -> Option<(CombatantId, Length)> {
        let reaches = self.current_template(actor).attack_reaches.iter();
        let shortest = reaches.map(|reach| self.length(reach, actor)).min()?;
        if self.compiled.refereed || !self.state.combatant(actor).can_act() {
            return None;
        }
        let (target, moved) = (self.nearest_enemy(actor)?, self.moved(actor)?);
        let left = Length(self.speed(actor).0 * speeds) - moved;
        let length = (self.distance(Pair { actor, target }) - shortest).min(left);
        (length > Length::ZERO).then_some((target, length))
    }

    /// Whether the actor would dash if it ended its turn now, because it has nobody to attack.
    pub fn must_dash(self) -> bool {
        let Some(turn) = self.state.turn_in_progress() else { return false };
        let has_target = |action: &Action| {
            (action.timing, action.among) == (Timing::Main, Among::Enemies)
                && self.is_available(turn.actor, action)
                && self.legal_targets(turn.actor, action).next().is_some()
        };
        turn.allows(Timing::Main)
            && self.way_to_enemy(turn.actor, 2).is_some()
            && !self.compiled.template(turn.actor).actions.iter().any(has_target)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The actor goes just far enough to have its target within `reach`. Returns `false`, and
    /// stays, if it cannot go that far.
    pub(super) fn approach(
        &mut self,
        pair: Pair,
        action: &Action,
        reach: &Option<Formula>,
    ) -> bool {
        let Some(formula) = reach.as_ref().filter(|_| !self.has_referee()) else { return true };
        let view = self.view();
        let gap = view.distance(pair) - view.length(formula, pair.actor);
        if gap <= Length::ZERO {
            return true;
        }
        let is_near_enough = view.is_in_range(pair, view.range(pair.actor, action, reach));
        if is_near_enough {
            self.walk(pair, gap);
        }
        is_near_enough
    }

    /// The actor spends its main action to go twice its speed toward the nearest enemy, unless it
    /// is there already.
    pub(super) fn dash(&mut self, actor: CombatantId) {
        if self.state.open.is_some_and(|turn| turn.allows(Timing::Main))
            && let Some((target, length)) = self.view().way_to_enemy(actor, 2)
        {
            self.walk(Pair { actor, target }, length);
            self.mark_taken(Timing::Main, DEFAULT_TIME_COST);
        }
    }

    /// The actor uses what is left of its movement to go toward the nearest enemy.
    pub(super) fn close_in(&mut self, actor: CombatantId) {
        if let Some((target, length)) = self.view().way_to_enemy(actor, 1) {
            self.walk(Pair { actor, target }, length);
        }
    }

    fn walk(&mut self, pair: Pair, length: Length) {
        if let Some(turn) = &mut self.state.open {
            turn.moved = turn.moved.saturating_add(length.thousandths());
        }
        self.move_to_distance(pair, self.view().distance(pair) - length, Movement::Approach);
    }

    /// Moves the subject away from the source, or toward it for a negative length. If the subject
    /// is its own source, the nearest enemy stands in for that.
    pub(super) fn push(&mut self, context: &TriggerContext, length: Length) {
        let (view, actor) = (self.view(), context.subject);
        let source = context.source.filter(|source| *source != actor);
        let Some(target) = source.or_else(|| view.nearest_enemy(actor)) else { return };
        let pair = Pair { actor, target };
        let distance = (view.distance(pair) + length).max(Length::ZERO);
        let movement = if length < Length::ZERO { Movement::Pull } else { Movement::Push };
        if distance != view.distance(pair) {
            self.move_to_distance(pair, distance, movement);
        }
    }

    /// Puts `pair.actor` this far from `pair.target`, on the line through both.
    fn move_to_distance(&mut self, pair: Pair, distance: Length, movement: Movement) {
        let Some(stats) = self.compiled.place_stats else { return };
        let view = self.view();
        let (anchor, mut from) = (view.place(pair.target), view.place(pair.actor));
        let before = view.distance(pair);
        if before == Length::ZERO {
            // There is no line through both, so it goes back the way that it came.
            let start = |id| View::new(self.compiled, &self.compiled.base_state).place(id).x;
            from.x.0 += if start(pair.actor) < start(pair.target) { -1 } else { 1 };
        }
        let to = anchor.toward(from, distance);
        for (stat, value) in [(stats.x, to.x), (stats.y, to.y)] {
            self.state.stats[self.compiled.stat_index(pair.actor, stat)] =
                value.thousandths().into();
        }
        let distances = [before, self.view().distance(pair)];
        self.emit(Event::Move { who: pair.actor, other: pair.target, movement, distances });
    }
}
