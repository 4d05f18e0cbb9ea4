//! What an action would do to one target, found by trying its first strike with every roll.

use super::enumerator::Enumerator;
use crate::battle::{Battle, MAX_ATTACKS, Pair, View};
use crate::dice::{Chance, Dice, Seed, SeededRng};
use crate::event::{Detail, Event, EventLog, HitResult};
use crate::terms::{ActionId, Trigger};

/// The limit on tries times combatants: well under a millisecond, as a screen may show dozens.
const MAX_WORK: usize = 12_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrikePreview {
    /// The chance that the first strike succeeds. Usually that means that it hits and the save
    /// fails, but an escape needs the save to be made.
    pub chance: f64,
    /// The least and the most for a successful strike that is not critical.
    pub damage: Option<[i32; 2]>,
    pub healing: Option<[i32; 2]>,
    pub attacks: i32,
}

impl StrikePreview {
    /// Exact if the dice have few enough outcomes, and otherwise sampled.
    pub fn new(view: View, action: ActionId, pair: Pair) -> Self {
        let View { compiled, state, .. } = view;
        let attacks = compiled.action(pair.actor, action).strikes.iter().map(|strike| {
            let attacks = view.evaluate(&strike.attacks, Pair::alone(pair.actor), Dice::average);
            attacks.clamp(0, MAX_ATTACKS)
        });
        let empty = Self { chance: 0.0, damage: None, healing: None, attacks: attacks.sum() };
        let tries = (MAX_WORK / state.combatants().len().max(6)).max(20);
        let mut exact = empty;
        let log = || EventLog::new(Detail::Lists);
        let mut battle = Battle::resume(compiled, state.clone(), Enumerator::default(), log());
        for _ in 0..tries {
            if exact.add_try(&mut battle, view, action, pair) {
                exact.chance += battle.chance.probability();
            }
            match battle.chance.next_outcome() {
                Ok(true) => {}
                Ok(false) => return exact,
                Err(_) => break,
            }
        }
        let mut sampled = empty;
        let mut battle = Battle::resume(compiled, state.clone(), SeededRng::new(Seed(0)), log());
        let successes = (0..tries).filter(|_| sampled.add_try(&mut battle, view, action, pair));
        Self { chance: successes.count() as f64 / tries as f64, ..sampled }
    }

    /// Widens the ranges by one try, and returns whether the strike succeeded.
    fn add_try(
        &mut self,
        battle: &mut Battle<impl Chance, EventLog>,
        view: View,
        action: ActionId,
        pair: Pair,
    ) -> bool {
        battle.state.clone_from(view.state);
        battle.subscriber.events.clear();
        battle.try_strike(action, 0, pair);
        let on_hit = &view.compiled.action(pair.actor, action).strikes[0].on_hit;
        let is_escape = on_hit.damage.is_empty()
            && on_hit.effects.is_empty()
            && on_hit.save.as_ref().is_some_and(|save| !save.on_success.is_empty());
        let (mut awaits_damage, mut awaits_save) = (true, on_hit.save.is_some());
        let (mut succeeds, mut can_be_cancelled, mut trigger_depth) = (true, true, 0);
        for event in &battle.subscriber.events {
            match *event {
                Event::Triggered(_) => trigger_depth += 1,
                Event::TriggerResolved => trigger_depth -= 1,
                Event::Cancel { activation, succeeds: true }
                    if trigger_depth == 1 && can_be_cancelled =>
                {
                    match activation.trigger {
                        Trigger::Missing => succeeds = true,
                        Trigger::BeingHit => succeeds = false,
                        Trigger::FailingSave => succeeds = is_escape,
                        _ => {}
                    }
                }
                // The events of a triggered action are not part of the strike.
                _ if trigger_depth > 0 => {}
                Event::Strike { hit, .. } => {
                    succeeds = hit != HitResult::Miss;
                    awaits_damage = !hit.is_critical();
                }
                Event::Save { saved, .. } if awaits_save => {
                    awaits_save = false;
                    succeeds &= saved == is_escape;
                }
                _ if !succeeds => return false,
                Event::Save { .. } | Event::Concentration { .. } => can_be_cancelled = false,
                Event::Damage { amount, .. } if awaits_damage => {
                    awaits_damage = false;
                    widen(&mut self.damage, amount);
                }
                Event::HealRoll { rolled, .. } => widen(&mut self.healing, rolled),
                _ => {}
            }
        }
        succeeds
    }
}

fn widen(range: &mut Option<[i32; 2]>, amount: i32) {
    let [low, high] = range.unwrap_or([amount; 2]);
    *range = Some([low.min(amount), high.max(amount)]);
}
