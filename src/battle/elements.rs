//! Elements, and their reactions.

use super::Battle;
use super::d20::Saved;
use super::damage::Rolled;
use super::formulas::Pair;
use super::occasion::Occasion;
use crate::dice::Chance;
use crate::event::{Cause, Event, HitResult, Subscriber};
use crate::terms::{ActionTraitsId, Element, Reaction};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A hit leaves its element on a standing target. A different one uses up both, and sets off
    /// their reaction.
    #[cold]
    pub(super) fn touch_with(&mut self, element: Element, pair: Pair, strike: ActionTraitsId) {
        let (target, one) = (pair.target, self.one(pair.target));
        if !one.is_standing() {
            return;
        }
        let reaction = one.element.and_then(|old| Reaction::between(old, element));
        self.state.change(target, |one| one.element = reaction.is_none().then_some(element));
        match reaction {
            Some(reaction) => self.react(reaction, pair, strike),
            None => self.emit(Event::Element { target, element }),
        }
    }

    fn react(&mut self, reaction: Reaction, pair: Pair, strike: ActionTraitsId) {
        let Some((_, on_hit)) = self.compiled.reactions.iter().find(|it| it.0 == reaction) else {
            return;
        };
        let (target, hit, is_lively) = (pair.target, HitResult::Normal, self.state.is_lively());
        self.emit(Event::Reaction { target, reaction });
        let mut blow = Occasion::of(target).brought_by(pair.actor, on_hit.traits);
        blow.part_of = strike;
        let saved = self.roll_save(on_hit, &mut blow, None);
        let rolled = Rolled {
            pair,
            hit,
            saved,
            bonus: Default::default(),
            held: None,
            sums: None,
            is_lively,
            is_bare: false,
        };
        if self.roll_damage(&on_hit.damage, rolled, &mut blow) {
            self.deal_damage(&mut blow, Cause::Combatant(pair.actor), is_lively);
        }
        if self.one(target).is_standing() {
            self.land_hit(on_hit, saved != Saved::No, &blow, None);
        }
    }
}
