//! How many an area catches. With no map that is an assumption, held in a few named formulas.

use crate::scenario::Scenario;
use crate::scenario::model::{Action, look_up};
use crate::scenario::setting::Setting;

const AREAS: [&str; 4] = ["small_area", "medium_area", "large_area", "huge_area"];

impl Scenario {
    /// How many the action is taken to catch, if it has an area.
    pub fn catch_of(&self, action: &Action) -> Option<&str> {
        let texts = || action.targets.iter().chain(&action.when);
        let area = AREAS.into_iter().find(|area| texts().any(|text| text.0.contains(area)))?;
        look_up(&self.formulas, area).map(|it| it.1.0.as_str())
    }

    /// The settings by which every area catches so many.
    pub fn areas_catching(&self, count: u32) -> Vec<Setting> {
        let named = AREAS.into_iter().filter(|area| look_up(&self.formulas, area).is_some());
        named.filter_map(|area| format!("formulas.{area}={count}").parse().ok()).collect()
    }
}
