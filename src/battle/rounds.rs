//! How a round opens: initiative is worked out again, latecomers join, and everyone is to declare.

use super::Battle;
use super::compiled::{Attribute, InitialValue};
use super::formulas::Pair;
use crate::dice::Chance;
use crate::event::{Detail, Event, Subscriber};
use crate::terms::{CombatantId, Trigger};
use crate::turn_order::Scheme;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// In a lively battle. In any other there is nothing to it but its number.
    #[cold]
    pub(super) fn open_round(&mut self) {
        let has_closed_a_round = self.state.order().round > 0;
        let passed = (has_closed_a_round && self.state.is_a_turn_awaited())
            .then(|| self.the_awaited_dead().filter(|it| !it.1).map(|it| it.0).collect());
        self.state.open_round();
        self.emit(Event::Round(self.state.order().round));
        if let Some(passed) = passed {
            self.end_what_awaits(passed);
        }
        if has_closed_a_round && self.compiled.rerolls() {
            self.reroll();
        }
        self.let_latecomers_join(self.state.order().round);
        self.announce_to_all(Trigger::RoundStart);
        if self.compiled.scheme == Scheme::Declared {
            self.conclude();
            self.state.await_declarations(self.compiled);
        }
    }

    /// With everyone's stats as they are now. Haste and Slow still add.
    #[cold]
    fn reroll(&mut self) {
        let mut changes = Vec::new();
        for start in &self.compiled.rerolled {
            for id in start.ids() {
                let (from, shared) = (self.one(id).initiative(), self.shared_initiative(id, start));
                let rolled = shared.unwrap_or_else(|| self.roll(&start.formula, Pair::alone(id)));
                self.state.change(id, |one| one.base_initiative = rolled);
                if self.subscriber.detail() >= Detail::Lists && self.one(id).is_alive() {
                    changes.push((id, from, self.one(id).initiative()));
                }
            }
        }
        self.emit(Event::Reroll(changes));
        self.sort_and_settle_ties();
    }

    /// Under `together`, all but the first of a group or a team have that one's, and do not roll.
    pub(super) fn shared_initiative(&self, id: CombatantId, start: &InitialValue) -> Option<i32> {
        self.compiled.together.filter(|_| start.value == Attribute::Initiative)?;
        let leader = self.compiled.instances[id.index()].leader;
        (leader != id).then(|| self.one(leader).base_initiative)
    }

    pub(super) fn sort_and_settle_ties(&mut self) {
        self.state.sort_and_settle_ties(self.compiled, &mut self.chance, &mut self.subscriber);
    }
}
