//! Who acts: the list in descending initiative.

mod gnome;

pub use gnome::gnome_sort;

use crate::combatant::Combatant;
use crate::effects::EffectError;
use crate::event::{CombatantId, Detail, EffectType, Event, Place, Step, Subscriber};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TurnOrder {
    pub list: Vec<CombatantId>,
}

impl TurnOrder {
    pub fn places(&self, combatants: &[Combatant]) -> Vec<Place> {
        self.list.iter().map(|id| combatants[id.index()].place()).collect()
    }

    pub fn sort_by_initiative(&mut self, combatants: &[Combatant], out: &mut impl Subscriber) {
        let initiative = |id: &CombatantId| combatants[id.index()].initiative;
        let descending = |a: &CombatantId, b: &CombatantId| initiative(b).cmp(&initiative(a));
        if out.detail() == Detail::SortSteps {
            let (before, mut steps) = (self.places(combatants), Vec::<Step>::new());
            gnome_sort(&mut self.list, descending, Some(&mut |step| steps.push(step)));
            out.on(Event::Sort { before, steps });
        } else {
            gnome_sort(&mut self.list, descending, None);
        }
        out.on(Event::Order(self.places(combatants)));
    }

    /// Applies an effect, then sorts again if initiative changed.
    pub fn update_initiative(
        &mut self,
        combatants: &mut [Combatant],
        target: CombatantId,
        kind: EffectType,
        value: i32,
        out: &mut impl Subscriber,
    ) -> Result<(), EffectError> {
        let bearer = combatants.get_mut(target.index()).ok_or(EffectError::UnknownCombatant)?;
        let from = bearer.initiative;
        bearer.apply_effect(kind, value)?;
        out.on(Event::Effect { kind, target, value });
        if bearer.initiative != from {
            out.on(Event::Initiative { target, from, to: bearer.initiative });
            self.sort_by_initiative(combatants, out);
        }
        Ok(())
    }

    pub fn next_turn(&self, combatants: &[Combatant]) -> Option<CombatantId> {
        let ready = |one: &Combatant| one.is_alive() && !one.is_stunned();
        self.list.iter().copied().find(|id| ready(&combatants[id.index()]))
    }
}
