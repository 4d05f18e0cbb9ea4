//! What is decided once, when a scenario is compiled, so that no turn has to find it out.

use super::{Action, Formula, TargetRule, Timing, Walk, When};
use crate::terms::ActionId;

/// The short ways that one action can take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortcuts {
    /// While a battle lasts there is an enemy standing, and the actor is its own ally.
    pub always_has_a_target: bool,
    /// It has no price, `when` or weight either, so tactics that reach it take it.
    pub is_always_taken: bool,
    /// Unless someone guards, it picks among all the enemies who stand, of whom the state keeps count.
    pub considers_every_enemy: bool,
    /// It has no target while everyone stands, and no `when` to roll for.
    pub needs_the_fallen: bool,
    /// It has one strike, which it makes once.
    pub is_one_attack: bool,
    /// Some strike of it has an effect or an element for its target.
    pub leaves_effects: bool,
}

impl Shortcuts {
    pub fn of(action: &Action) -> Self {
        let filters = matches!(action.when, When::Filters(_));
        let rule = action.target;
        let always_has_a_target =
            !filters && !matches!(rule, TargetRule::Wounded | TargetRule::Fallen);
        Self {
            always_has_a_target,
            is_always_taken: always_has_a_target
                && matches!(action.when, When::Always)
                && action.price.is_none()
                && action.weight.is_none(),
            considers_every_enemy: !filters && rule.aims_at_enemies() && !action.finish_off,
            needs_the_fallen: rule == TargetRule::Fallen && matches!(action.when, When::Always),
            is_one_attack: matches!(&action.strikes[..], [only] if only.attacks == Formula::Number(1)),
            leaves_effects: !action.strikes.contents().effects.is_empty()
                || action.strikes.iter().any(|strike| strike.element.is_some()),
        }
    }
}

/// A combatant's actions, by when the turn asks for them.
#[derive(Clone, Debug)]
pub struct Repertoire {
    pub free_before: Vec<ActionId>,
    pub main: Vec<ActionId>,
    pub free_after: Vec<ActionId>,
    pub recharging: Vec<ActionId>,
}

impl Repertoire {
    pub fn of(actions: &[Action]) -> Self {
        let those = |test: &dyn Fn(&Action) -> bool| -> Vec<_> {
            actions.iter().filter(|action| test(action)).map(|action| action.id).collect()
        };
        Self {
            free_before: those(&|action| action.timing == Timing::FreeBefore),
            main: those(&|action| action.timing == Timing::Main),
            free_after: those(&|action| action.timing == Timing::FreeAfter),
            recharging: those(&|action| action.recharge().is_some()),
        }
    }

    pub fn with(&self, timing: Timing) -> &[ActionId] {
        match timing {
            Timing::FreeBefore => &self.free_before,
            Timing::Main => &self.main,
            Timing::FreeAfter => &self.free_after,
        }
    }
}
