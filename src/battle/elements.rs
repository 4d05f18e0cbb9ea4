//! Elements, and their reactions.

use super::Battle;
use super::d20::Saved;
use super::formulas::Pair;
use crate::dice::Chance;
use crate::event::{Cause, Event, Hit, Subscriber};
use crate::terms::{Element, Reaction};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A hit leaves its element on a standing target. A different one uses up both, and sets off
    /// their reaction.
    pub(super) fn touch_with(&mut self, element: Element, pair: Pair) {
        let (target, one) = (pair.target, self.one(pair.target));
        if !one.is_standing() {
            return;
        }
        let reaction = one.element.and_then(|old| Reaction::between(old, element));
        self.state.change(target, |one| one.element = reaction.is_none().then_some(element));
        match reaction {
            Some(reaction) => self.react(reaction, pair),
            None => self.emit(Event::Element { target, element }),
        }
    }

    fn react(&mut self, reaction: Reaction, pair: Pair) {
        let Some((_, on_hit)) = self.tables.reactions.iter().find(|it| it.0 == reaction) else {
            return;
        };
        let (target, hit) = (pair.target, Hit::Normal);
        self.emit(Event::Reaction { target, reaction });
        let saved = self.roll_save(on_hit, pair, None);
        if let Some(amount) = self.roll_damage(&on_hit.damage, pair, hit, saved, 0, None) {
            self.deal_damage(target, amount, Cause::Combatant(pair.actor), hit);
        }
        if saved == Saved::No && self.one(target).is_standing() {
            self.land_all(&on_hit.effects, pair, None);
        }
    }
}
