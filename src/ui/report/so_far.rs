//! A first answer, while the battles are still being fought.

use super::figures::{chance, count, interval};
use crate::analysis::so_far::SoFar;
use crate::ui::messages::say;
use crate::ui::text::harmless;
use crate::ui::voice::Voice;

/// `None` before any battle is over. `against` names its row in a table.
pub fn line(voice: Voice, so_far: &SoFar, against: Option<&str>) -> Option<String> {
    let (win, runs) = so_far.chance()?;
    let line = say!(
        voice,
        "odds-so-far",
        team = voice.team(so_far.team),
        chance = chance(win),
        interval = interval(win),
        runs = count(&voice, runs)
    );
    Some(against.map_or(line.clone(), |against| format!("{line} · {}", harmless(against))))
}
