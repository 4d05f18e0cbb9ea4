//! A first answer, while the battles are still being fought.

use super::figures::{chance, count, interval};
use crate::analysis::so_far::SoFar;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::escape;

/// `None` before any battle is over. `against` names its row in a table.
pub fn line(localizer: Localizer, so_far: &SoFar, against: Option<&str>) -> Option<String> {
    let (win, runs) = so_far.chance()?;
    let line = say!(
        localizer,
        "odds-so-far",
        team = localizer.team(so_far.team),
        chance = chance(win),
        interval = interval(win),
        runs = count(&localizer, runs)
    );
    Some(against.map_or(line.clone(), |against| format!("{line} · {}", escape(against))))
}
