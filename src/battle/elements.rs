//! Elements, and their reactions.

use super::Battle;
use super::hit::{Hit, SaveResult};
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::{Element, Reaction};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A hit leaves its element on a standing target. If the target has a different one, both are
    /// used up in a reaction.
    pub(super) fn apply_element(&mut self, element: Element, hit: &Hit) {
        let target = hit.pair.target;
        if hit.save == SaveResult::Avoided || !self.combatant(target).is_standing() {
            return;
        }
        let old = self.combatant(target).element;
        let reaction = old.and_then(|old| Reaction::between(old, element));
        let left = reaction.is_none().then_some(element);
        self.state.update(target, |combatant| combatant.element = left);
        match reaction {
            Some(reaction) => self.react(reaction, hit),
            None => self.emit(Event::Element { target, element }),
        }
    }

    /// A reaction is a hit of its own, with no roll to hit.
    fn react(&mut self, reaction: Reaction, parent: &Hit) {
        let mut reactions = self.compiled.reactions.iter();
        let Some((_, on_hit)) = reactions.find(|(known, _)| *known == reaction) else { return };
        let target = parent.pair.target;
        self.emit(Event::Reaction { target, reaction });
        let mut hit = Hit::new(parent.pair, on_hit);
        hit.context.parent_strike = parent.context.traits;
        self.roll_save(on_hit, &mut hit);
        self.roll_damage(on_hit, &mut hit);
        self.deal_hit_damage(&mut hit);
        if self.combatant(target).is_standing() {
            self.roll_effects(
                on_hit.effects_if(hit.save != SaveResult::Failed),
                &hit.context,
                None,
            );
        }
    }
}
