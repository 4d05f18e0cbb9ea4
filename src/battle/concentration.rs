//! Effects that something breaks: lost concentration, damage, an attack, their source's fall.

use super::compiled::Concentration;
use super::occasion::Occasion;
use super::{Battle, View};
use crate::dice::Chance;
use crate::effects::{Break, Effect};
use crate::event::{Event, PendingRoll, Subscriber};
use crate::terms::{CombatantId, Difficulty, Tags};

impl View<'_> {
    /// An answer may fell or stun its source before it lands, and then it does not.
    pub(super) fn is_broken_already(self, effect: &Effect) -> bool {
        effect.source.map(|id| self.state.combatant(id)).is_some_and(|source| {
            effect.flags.needs_concentration && !source.can_act()
                || effect.flags.breaks_on.contains(Break::SourceFalls)
                    && source.check_can_take_effects().is_err()
        })
    }

    #[inline(always)]
    pub fn is_concentrating(self, id: CombatantId) -> bool {
        self.state.may_hold_effects(id)
            && !matches!(self.compiled.concentration, Concentration::Unused)
            && self.state.is_anything_held_by(id)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    #[cold]
    pub fn end_concentration(&mut self, holder: CombatantId) {
        self.break_everywhere(holder, |effect| effect.is_concentration_of(holder));
    }

    /// What it held ends, and whatever breaks when its source falls.
    pub(super) fn end_what_hangs_on(&mut self, fallen: CombatantId) {
        self.break_everywhere(fallen, |effect| {
            effect.source == Some(fallen)
                && (effect.flags.needs_concentration
                    || effect.flags.breaks_on.contains(Break::SourceFalls))
        });
    }

    fn break_everywhere(&mut self, source: CombatantId, breaks: impl Fn(&Effect) -> bool) {
        if !self.state.may_hold_effects(source) {
            return;
        }
        for bearer in self.state.ids() {
            if self.one(bearer).effects.holders().may_have(source) {
                self.expire(bearer, &breaks);
            }
        }
    }

    #[inline(always)]
    pub(super) fn break_effects(&mut self, bearer: CombatantId, by: Break) {
        if self.one(bearer).effects.any_breaks_on(by) {
            self.expire(bearer, move |effect| effect.flags.breaks_on.contains(by));
        }
    }

    #[cold]
    pub(super) fn break_by_damage(&mut self, blow: &Occasion) {
        let is_spared = |it: &Effect| {
            let of_its_strike = &self.compiled.action_traits[blow.part_of.index()].effects;
            it.source == blow.source && of_its_strike.contains(&(it.part.kind, it.name))
        };
        self.expire(blow.subject, |it| {
            it.flags.breaks_on.contains(Break::Damaged) && !is_spared(it)
        });
    }

    /// One who takes damage while it holds any effects saves at once, or loses them.
    #[cold]
    pub(super) fn test_concentration(&mut self, damage: &Occasion) {
        let (holder, compiled) = (damage.subject, self.compiled);
        let Concentration::Save { stat, dc } = &compiled.concentration else { return };
        let dc = self.on_occasion(*damage, |battle| battle.roll(dc, damage.parties()));
        let difficulty = Difficulty { stat: *stat, dc, tags: Tags::default() };
        if self.call_for(PendingRoll::Concentration { holder, difficulty }) {
            let occasion = Occasion { amount: damage.amount, ..Occasion::of(holder) };
            self.save_to_concentrate(occasion, difficulty);
        }
    }

    pub(super) fn save_to_concentrate(&mut self, mut occasion: Occasion, difficulty: Difficulty) {
        let (target, stat) = (occasion.subject, difficulty.stat);
        let tell = |roll, saved| Event::Concentration { target, stat, roll, saved };
        if !self.saving_throw(&mut occasion, difficulty, tell) {
            self.end_concentration(target);
        }
    }
}
