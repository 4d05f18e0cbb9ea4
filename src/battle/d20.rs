//! Rolls of a d20: to hit, and to save.

use super::formulas::{Held, Pair};
use super::tables::{OnHit, Success, Value};
use super::{Battle, View};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice, Keep};
use crate::effects::AppliesTo;
use crate::event::{D20Roll, Event, Hit, Subscriber};
use crate::terms::{CombatantId, Difficulty, Roll};

/// How a save against a hit went. With none to make, it is `No`.
#[derive(Clone, Copy, PartialEq)]
pub enum Saved {
    No,
    ForHalf,
    Fully,
}

impl View<'_> {
    /// One d20, or the better or worse of two. Advantage and disadvantage cancel.
    #[inline(always)]
    pub(super) fn attack_dice(self, pair: Pair) -> Dice {
        let own = self.state.one(pair.actor).influence().own_attacks;
        let against = self.state.one(pair.target).influence().attacks_against;
        let advantage = own.advantage | against.advantage;
        if advantage == own.disadvantage | against.disadvantage {
            return Dice::D20;
        }
        Dice {
            count: 2,
            sides: 20,
            keep: if advantage { Keep::Highest(1) } else { Keep::Lowest(1) },
        }
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// d20 + the bonus must reach armor. A natural 1 misses; a natural 20 hits, and is critical.
    #[inline(always)]
    pub(super) fn attack_roll(&mut self, pair: Pair, bonus: i32) -> (D20Roll, Hit) {
        let bonus = self.with_bonus(bonus, pair.actor, Roll::ToHit);
        let (dice, armor) = (self.view().attack_dice(pair), self.one(pair.target).armor());
        let needs = (i64::from(armor) - i64::from(bonus)).clamp(2, 20);
        // A lone d20 is named outright, which makes it quicker to roll.
        let natural = match dice.count {
            1 => self.chance.roll_against(Dice::D20, &[needs, 20]),
            _ => self.chance.roll_against(dice, &[needs, 20]),
        };
        let hit = match natural {
            _ if natural < needs => Hit::Miss,
            20 => Hit::DiceTwice,
            _ => Hit::Normal,
        };
        (D20Roll { dice, natural: natural as i32, bonus, against: armor }, hit)
    }

    /// The target's save against a hit. One who is down fails without a roll.
    #[inline(always)]
    pub(super) fn roll_save(&mut self, on_hit: &OnHit, pair: Pair, held: Option<&Held>) -> Saved {
        let Some(save) = &on_hit.save else { return Saved::No };
        let (target, stat) = (pair.target, save.stat);
        let roll = self.one(target).is_standing().then(|| {
            let dc = self.roll_held(&save.dc, pair, held);
            self.saving_throw(target, Difficulty { stat, dc })
        });
        let saved = roll.is_some_and(D20Roll::reaches);
        self.emit(Event::Save { target, stat, roll, saved });
        match save.success {
            _ if !saved => Saved::No,
            Success::Half => Saved::ForHalf,
            Success::None => Saved::Fully,
        }
    }

    /// d20 + the stat must reach the difficulty.
    pub(super) fn saving_throw(&mut self, id: CombatantId, difficulty: Difficulty) -> D20Roll {
        let stat = self.view().value(id, Value::Stat(difficulty.stat));
        let bonus = self.with_bonus(stat, id, Roll::Saves);
        let needs = i64::from(difficulty.dc) - i64::from(bonus);
        let natural = self.chance.roll_against(Dice::D20, &[needs]) as i32;
        D20Roll { dice: Dice::D20, natural, bonus, against: difficulty.dc }
    }

    /// With what effects add to one of a combatant's rolls, their dice thrown anew.
    #[inline(always)]
    pub(super) fn with_bonus(&mut self, base: i32, id: CombatantId, roll: Roll) -> i32 {
        match self.one(id).conditions.any_changes_a_roll() {
            true => base.saturating_add(self.roll_bonuses(id, roll)),
            false => base,
        }
    }

    fn roll_bonuses(&mut self, id: CombatantId, roll: Roll) -> i32 {
        let bonuses = self.state.one(id).conditions.bonuses(AppliesTo::Roll(roll)).map(|part| {
            let thrown = part.dice.map_or(0, |bonus| bonus.signed(self.chance.roll(bonus.dice)));
            i64::from(part.amount) + thrown
        });
        narrow(bonuses.sum())
    }
}
