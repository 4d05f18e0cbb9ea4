//! What an action would do to one target, found by trying its strikes every way they can go.

use super::enumerator::Enumerator;
use crate::battle::{Battle, MOST_ATTACKS, Pair, View};
use crate::dice::{Chance, Dice, Seed, Seeded};
use crate::event::{Event, Hit};
use crate::terms::{ActionId, Trigger};

/// Replays times combatants: well under a millisecond, as a screen may ask for dozens.
const MOST_WORK: usize = 12_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preview {
    /// That its first strike hits, and is not saved against; for one that needs the save, that it is.
    pub chance: f64,
    /// Of such a strike, if it is not critical.
    pub damage: Option<[i32; 2]>,
    pub healing: Option<[i32; 2]>,
    pub attacks: i32,
}

impl Preview {
    pub fn of(view: View, action: ActionId, pair: Pair) -> Self {
        let strikes = view.compiled.action(pair.actor, action).strikes.iter();
        let attacks = strikes
            .map(|strike| {
                view.value_if(&strike.attacks, Pair::alone(pair.actor), Dice::middle)
                    .clamp(0, MOST_ATTACKS)
            })
            .sum();
        let blank = Self { chance: 0.0, damage: None, healing: None, attacks };
        let tries = (MOST_WORK / view.state.combatants().len().max(6)).max(20);
        let mut exact = blank;
        let mut battle =
            Battle::resume(view.compiled, view.state.clone(), Enumerator::default(), Vec::new());
        for _ in 0..tries {
            let lands = exact.add_try(&mut battle, view, action, pair);
            exact.chance += if lands { battle.chance.probability() } else { 0.0 };
            match battle.chance.next_way() {
                Ok(true) => {}
                Ok(false) => return exact,
                Err(_) => break,
            }
        }
        let mut sampled = blank;
        let mut battle =
            Battle::resume(view.compiled, view.state.clone(), Seeded::new(Seed(0)), Vec::new());
        let landed =
            (0..tries).filter(|_| sampled.add_try(&mut battle, view, action, pair)).count();
        Self { chance: landed as f64 / tries as f64, ..sampled }
    }

    /// Whether it landed in full.
    fn add_try(
        &mut self,
        battle: &mut Battle<impl Chance, Vec<Event>>,
        view: View,
        action: ActionId,
        pair: Pair,
    ) -> bool {
        battle.state.clone_from(view.state);
        battle.subscriber.clear();
        battle.try_strike(action, 0, pair);
        let widen = |range: &mut Option<[i32; 2]>, amount: i32| {
            *range =
                Some(range.map_or([amount; 2], |[low, high]| [low.min(amount), high.max(amount)]));
        };
        let (mut is_usual, mut has_save) =
            (true, view.compiled.action(pair.actor, action).strikes[0].on_hit.save.is_some());
        let on_hit = &view.compiled.action(pair.actor, action).strikes[0].on_hit;
        // An escape does its work only if the save is made.
        let wants_a_save = on_hit.damage.is_empty()
            && on_hit.effects.is_empty()
            && on_hit.save.as_ref().is_some_and(|save| !save.on_success.is_empty());
        let (mut lands, mut is_rolling, mut depth) = (true, true, 0);
        for event in &battle.subscriber {
            match *event {
                Event::Answer(_) => depth += 1,
                Event::Answered => depth -= 1,
                Event::Cancel { answer, succeeds: true } if depth == 1 && is_rolling => {
                    match answer.trigger {
                        Trigger::Missing => lands = true,
                        Trigger::BeingHit => lands = false,
                        Trigger::FailingSave => lands = wants_a_save,
                        _ => {}
                    }
                }
                // What answers the strike is no part of it.
                _ if depth > 0 => {}
                Event::Strike { hit, .. } => {
                    (lands, is_usual) = (hit != Hit::Miss, !hit.is_critical())
                }
                Event::Save { saved, .. } if std::mem::take(&mut has_save) => {
                    lands &= saved == wants_a_save
                }
                _ if !lands => return false,
                Event::Save { .. } | Event::Concentration { .. } => is_rolling = false,
                Event::Damage { amount, .. } if std::mem::take(&mut is_usual) => {
                    widen(&mut self.damage, amount)
                }
                Event::HealRoll { rolled, .. } => widen(&mut self.healing, rolled),
                _ => {}
            }
        }
        lands
    }
}
