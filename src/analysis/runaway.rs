//! Finds triggered actions that set each other off without end. Each turn of such a battle runs up
//! to the limit of triggered actions, so its odds would take hours and would measure only that limit.

use super::Matchup;
use crate::dice::Seed;
use crate::event::{Activation, Detail, Event, EventLog, TriggerLimit};

const MAX_BATTLES: u64 = 4;
/// A few milliseconds' worth. A turn that reaches the limit has over 20,000 events.
const MAX_EVENTS: usize = 50_000;

/// Plays a few battles, and returns the triggered action that was running when a turn hit the limit.
pub fn find(matchup: Matchup) -> Option<Activation> {
    matchup.compiled.actions().find(|action| action.trigger.is_some())?;
    let mut seen = 0;
    for seed in 0..MAX_BATTLES {
        let mut battle = matchup.begin(Seed(seed), EventLog::new(Detail::Lists));
        loop {
            let mut last = None;
            for event in battle.subscriber.events.drain(..) {
                seen += 1;
                match event {
                    Event::Triggered(activation) => last = Some(activation),
                    Event::TriggerLimit(TriggerLimit::Count) => return last,
                    _ => {}
                }
            }
            if battle.is_over() || seen > MAX_EVENTS {
                break;
            }
            battle.play_turn();
        }
    }
    None
}
