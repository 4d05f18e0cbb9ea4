//! How each kind of effect joins those that its bearer has already.

use super::EffectApplier;
use crate::combatant::Combatant;
use crate::event::{Effect, EffectType, Ends, Subject};

/// Stays on its bearer, for the rules to read when it matters.
pub struct Lasting;

impl EffectApplier for Lasting {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        // Like effects share an entry, so that a long battle does not pile them up.
        let like = |old: &&mut Effect| Effect { amount: effect.amount, ..**old } == effect;
        let rounds_alone = effect.kind == EffectType::Poison && effect.subject != Subject::Whole;
        match bearer.effects.iter_mut().find(like) {
            Some(old) if effect.dice.is_none() && !rounds_alone => {
                old.amount = old.amount.saturating_add(effect.amount);
            }
            _ => bearer.effects.push(effect),
        }
    }
}

pub struct Haste;

impl EffectApplier for Haste {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        // Only what was really gained is noted, so that lifting it is exact even at the limit.
        let raised = bearer.initiative.saturating_add(effect.amount.max(0));
        let amount = raised - std::mem::replace(&mut bearer.initiative, raised);
        Lasting.apply(bearer, Effect { amount, ..effect });
    }

    fn lift(&self, bearer: &mut Combatant, effect: &Effect) {
        bearer.initiative = bearer.initiative.saturating_sub(effect.amount);
    }
}

pub struct Slow;

impl EffectApplier for Slow {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        let lowered = bearer.initiative.saturating_sub(effect.amount.max(0));
        let amount = std::mem::replace(&mut bearer.initiative, lowered) - lowered;
        Lasting.apply(bearer, Effect { amount, ..effect });
    }

    fn lift(&self, bearer: &mut Combatant, effect: &Effect) {
        bearer.initiative = bearer.initiative.saturating_add(effect.amount);
    }
}

/// The longer of two stuns stays. Stuns that end in different ways run side by side.
pub struct Stun;

impl EffectApplier for Stun {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        let rival = bearer.effects.iter_mut().find(|old| {
            (old.kind, old.name, old.save_ends) == (effect.kind, effect.name, effect.save_ends)
                && (old.ends == effect.ends
                    || matches!((old.ends, effect.ends), (Ends::After(_), Ends::After(_))))
        });
        match rival {
            Some(old) if old.ends > effect.ends => {}
            Some(old) => *old = effect,
            None => bearer.effects.push(effect),
        }
    }
}

/// The larger of two shields stays.
pub struct Shield;

impl EffectApplier for Shield {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        if effect.amount >= bearer.shield().max(1) {
            bearer.end_effects(|old| old.kind == EffectType::Shield);
            bearer.effects.push(effect);
        }
    }
}

pub struct Cleanse;

impl EffectApplier for Cleanse {
    fn apply(&self, bearer: &mut Combatant, effect: Effect) {
        if let Subject::Effects(mark) = effect.subject {
            bearer.end_effects(|old| mark.fits(old));
        }
    }
}
