//! What is decided once, when a scenario is compiled, so that no turn has to find it out.

use super::{Action, TargetRule, Timing, Walk, When};
use crate::terms::ActionId;

/// The short ways that one action can take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortcuts {
    /// While a battle lasts there is an enemy standing, and the actor is its own ally.
    pub always_has_a_target: bool,
    /// Unless someone guards, it aims at the weakest of all the enemies who stand, whom the state knows.
    pub wants_the_weakest_enemy: bool,
    /// It has no target while everyone stands.
    pub needs_the_fallen: bool,
    /// Some strike of it has an effect or an element for its target.
    pub leaves_effects: bool,
}

impl Shortcuts {
    pub fn of(action: &Action) -> Self {
        let filters = matches!(action.when, When::Filters(_));
        let rule = action.target;
        Self {
            always_has_a_target: !filters
                && !matches!(rule, TargetRule::Wounded | TargetRule::Fallen),
            wants_the_weakest_enemy: !filters && rule == TargetRule::Weakest && !action.finish_off,
            needs_the_fallen: rule == TargetRule::Fallen,
            leaves_effects: !action.strikes.contents().effects.is_empty()
                || action.strikes.iter().any(|strike| strike.element.is_some()),
        }
    }
}

/// A combatant's actions, by when the turn asks for them.
#[derive(Clone, Debug)]
pub struct Repertoire {
    /// In the order of a turn; a timing that has no action is left out.
    pub by_timing: Vec<(Timing, Vec<ActionId>)>,
    pub recharging: Vec<ActionId>,
}

impl Repertoire {
    pub fn of(actions: &[Action]) -> Self {
        let those = |test: &dyn Fn(&Action) -> bool| -> Vec<_> {
            (0..actions.len()).filter(|at| test(&actions[*at])).map(ActionId::at).collect()
        };
        let by_timing = [Timing::FreeBefore, Timing::Main, Timing::FreeAfter]
            .map(|timing| (timing, those(&|action| action.timing == timing)));
        Self {
            by_timing: by_timing.into_iter().filter(|(_, ids)| !ids.is_empty()).collect(),
            recharging: those(&|action| action.recharge().is_some()),
        }
    }
}
