//! What is decided once, when a scenario is compiled, so that no turn has to find it out.

use super::*;
use crate::terms::ActionId;

/// The short ways that one action can take.
#[derive(Clone, Debug, Default)]
pub struct Shortcuts {
    /// While a battle lasts there is an enemy standing, and the actor is its own ally.
    pub always_has_a_target: bool,
    /// It has no price, `when` or weight either, so tactics that reach it take it.
    pub is_always_taken: bool,
    /// Unless someone guards, it picks among all the enemies who stand, of whom the state keeps count.
    pub considers_every_enemy: bool,
    /// It has no target while everyone stands, and no `when` to roll for.
    pub needs_the_fallen: bool,
    /// It strikes one target once, with damage of one type and nothing more.
    pub is_bare: bool,
    /// The weights of a draw that begins with it, if nothing can change them.
    pub fixed_weights: Option<Vec<u32>>,
}

impl Shortcuts {
    /// Gives each of a combatant's actions its own.
    pub fn find(actions: &mut [Action]) {
        for at in 0..actions.len() {
            actions[at].shortcuts = Self::of(&actions[at], &actions[at..]);
        }
    }

    /// `onward` is the action and those after it.
    fn of(action: &Action, onward: &[Action]) -> Self {
        let (rule, filters) = (action.target, matches!(action.when, When::Filters(_)));
        let rivals = onward.iter().filter(|other| other.timing == action.timing);
        Self {
            always_has_a_target: always_has_a_target(action),
            is_always_taken: can_always_be_taken(action) && action.weight.is_none(),
            fixed_weights: action.weight.as_ref().and_then(|_| rivals.map(fixed_weight).collect()),
            considers_every_enemy: !filters && rule.aims_at_enemies() && !action.finish_off,
            needs_the_fallen: rule == TargetRule::Fallen && matches!(action.when, When::Always),
            is_bare: matches!(action.reach, Reach::One)
                && action.own_effects.is_empty()
                && matches!(&action.strikes[..], [only] if is_bare(only)),
        }
    }
}

fn always_has_a_target(action: &Action) -> bool {
    !matches!(action.when, When::Filters(_))
        && !matches!(action.target, TargetRule::Wounded | TargetRule::Fallen)
}

fn can_always_be_taken(action: &Action) -> bool {
    always_has_a_target(action) && matches!(action.when, When::Always) && action.price.is_none()
}

fn fixed_weight(action: &Action) -> Option<u32> {
    match action.weight {
        None => Some(0),
        Some(Formula::Number(weight @ 1..)) if can_always_be_taken(action) => {
            Some(weight.min(MOST_WEIGHT.into()) as u32)
        }
        Some(_) => None,
    }
}

fn is_bare(strike: &Strike) -> bool {
    matches!(strike, Strike {
        attacks: Formula::Number(1),
        on_hit: OnHit { save: None, damage, effects },
        riders,
        heal: None,
        drain: None,
        element: None,
        index: _,
        name: _,
        accuracy: _,
        crit_chance: _,
    } if damage.len() == 1 && effects.is_empty() && riders.is_empty())
}

/// What a bare strike has beside its damage.
pub const NO_EXTRAS: &Strike = &Strike {
    index: 0,
    name: None,
    attacks: Formula::Number(1),
    accuracy: Accuracy::Sure,
    crit_chance: None,
    on_hit: OnHit { save: None, damage: Vec::new(), effects: Vec::new() },
    riders: Vec::new(),
    heal: None,
    drain: None,
    element: None,
};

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
