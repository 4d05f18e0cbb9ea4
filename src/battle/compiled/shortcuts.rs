//! What is decided once, when a scenario is compiled, so that no turn has to find it out.

use strum::VariantArray;

use super::*;
use crate::effects::EffectPart;
use crate::turn_order::DEFAULT_TIME_COST;

/// The short ways that one action can take.
#[derive(Clone, Debug, Default)]
pub struct Shortcuts {
    /// While a battle lasts there is an enemy standing, and the actor is its own ally.
    pub always_has_a_target: bool,
    /// It has no price, `when` or weight either, so tactics that reach it take it.
    pub is_always_taken: bool,
    /// Unless someone guards, it picks among all the enemies who stand, of whom the state keeps count.
    pub considers_every_enemy: bool,
    /// Its rule names its target, and neither `when` nor `needs` asks anything of that one.
    pub has_one_target: bool,
    /// It has no target while everyone stands, and no `when` to roll for.
    pub needs_the_fallen: bool,
    /// It has one strike, which it makes once.
    pub is_one_attack: bool,
    /// It has `needs`, or a condition grants it.
    pub has_needs: bool,
    /// It strikes one target once, with damage of one type and nothing more, if nothing can answer.
    pub is_bare: bool,
    /// What its `when` asks of the actor alone, which rules it out more often than its price does.
    pub asks_first: Option<Formula>,
    /// The weights of a draw that begins with it, if nothing can change them.
    pub fixed_weights: Option<Vec<u32>>,
}

impl Shortcuts {
    /// Gives each of a combatant's actions its own. `has_bars` if any effect can bar its aim.
    pub fn find(actions: &mut [Action], has_bars: bool) {
        for at in 0..actions.len() {
            for strike in &mut actions[at].strikes {
                strike.has_an_aftermath = has_an_aftermath(strike);
            }
            actions[at].shortcuts = Self::of(&actions[at], &actions[at..], has_bars);
        }
    }

    /// `onward` is the action and those after it.
    fn of(action: &Action, onward: &[Action], has_bars: bool) -> Self {
        let (rule, filters) = (action.target, filters(action));
        let rivals = onward.iter().filter(|other| other.timing == action.timing);
        let is_simple =
            !has_bars && action.timing != Timing::Triggered && action.granted_by.is_none();
        Self {
            always_has_a_target: is_simple && always_has_a_target(action),
            is_always_taken: is_simple && can_always_be_taken(action) && action.weight.is_none(),
            fixed_weights: (action.weight.as_ref().filter(|_| is_simple))
                .and_then(|_| rivals.map(fixed_weight).collect()),
            asks_first: asked_of_the_actor(&action.when),
            considers_every_enemy: !filters && rule.targets_enemies() && !action.finish_off,
            has_one_target: !filters && (rule == TargetRule::Itself || rule.is_from_trigger()),
            needs_the_fallen: match &action.when {
                When::Target(when) if *when == is_at_zero() => true,
                When::Actor(when) | When::Target(when) if when.has_dice() => false,
                _ => rule == TargetRule::Fallen,
            },
            is_one_attack: matches!(&action.strikes[..], [only] if only.attacks == Formula::Number(1)),
            has_needs: !matches!(action.needs, When::Always) || action.granted_by.is_some(),
            is_bare: matches!(action.scope, TargetScope::One)
                && action.own_effects.is_empty()
                && action.cost.as_ref().is_none_or(|price| price.paid.is_none())
                && matches!(&action.strikes[..], [only] if is_bare(only) && only.attacks == Formula::Number(1)),
        }
    }
}

/// `target.health == 0`, which is how healers wait for the downed.
fn is_at_zero() -> Formula {
    let health = Formula::Name(Variable::Attribute(Role::Target, Attribute::Health));
    Formula::chain(health, vec![(Operator::Equal, Formula::Number(0))])
}

fn filters(action: &Action) -> bool {
    matches!(action.when, When::Target(_)) || matches!(action.needs, When::Target(_))
}

/// Of `a and b and c`, with no dice in it: those that do not read the target.
fn asked_of_the_actor(when: &When) -> Option<Formula> {
    let (When::Actor(when) | When::Target(when)) = when else { return None };
    let Formula::Chain(first, rest) = when else { return None };
    let last_other = rest.iter().rposition(|it| it.0 != Operator::AndThen);
    let (of_the_first, others) = rest.split_at(last_other.map_or(0, |at| at + 1));
    let first = Formula::chain((**first).clone(), of_the_first.into());
    let all = std::iter::once((Operator::AndThen, first)).chain(others.iter().cloned());
    let own: Vec<_> =
        all.filter(|it| !it.1.names().into_iter().any(Variable::reads_target)).collect();
    (!own.is_empty() && !when.has_dice()).then(|| Formula::chain(Formula::Number(1), own))
}

fn always_has_a_target(action: &Action) -> bool {
    !filters(action)
        && !matches!(
            action.target,
            TargetRule::Wounded | TargetRule::OtherAlly | TargetRule::Fallen
        )
}

fn can_always_be_taken(action: &Action) -> bool {
    always_has_a_target(action)
        && matches!((&action.when, &action.needs), (When::Always, When::Always))
        && action.cost.is_none()
        && action.granted_by.is_none()
}

fn fixed_weight(action: &Action) -> Option<u32> {
    match action.weight {
        None => Some(0),
        Some(Formula::Number(weight @ 1..)) if can_always_be_taken(action) => {
            Some(weight.min(MAX_WEIGHT.into()) as u32)
        }
        Some(_) => None,
    }
}

fn is_bare(strike: &Strike) -> bool {
    matches!(strike, Strike {
        on_hit: OnHit { save: None, damage, effects, traits: _ },
        riders,
        heal: None,
        drain: None,
        element: None,
        index: _,
        name: _,
        is_attack: _,
        accuracy: _,
        critical: _,
        attacks: _,
        has_an_aftermath: _,
    } if damage.len() == 1 && effects.is_empty() && riders.is_empty())
}

fn has_an_aftermath(strike: &Strike) -> bool {
    strike.drain.is_some()
        || strike.heal.is_some()
        || strike.element.is_some()
        || !strike.riders.is_empty()
        || [true, false].iter().any(|is_saved| !strike.on_hit.effects_if(*is_saved).is_empty())
}

/// What a bare strike has beside its damage.
pub const NO_EXTRAS: &Strike = &Strike {
    index: 0,
    name: None,
    attacks: Formula::Number(1),
    is_attack: false,
    accuracy: Accuracy::Sure,
    critical: None,
    on_hit: OnHit {
        traits: ActionTraitsId::from_index(0),
        save: None,
        damage: Vec::new(),
        effects: Vec::new(),
    },
    riders: Vec::new(),
    heal: None,
    drain: None,
    element: None,
    has_an_aftermath: false,
};

/// A combatant's actions, by when the turn asks for them.
#[derive(Clone, Debug)]
pub struct ActionLists {
    pub free_before: Vec<ActionId>,
    pub main: Vec<ActionId>,
    pub free_after: Vec<ActionId>,
    pub triggered: Vec<ActionId>,
    /// The same for each trigger.
    answers_to: [Vec<ActionId>; Trigger::VARIANTS.len()],
    pub recharging: Vec<ActionId>,
    /// Some main action has a priority other than 0.
    pub has_priorities: bool,
    /// Dice or weights have a say in what tactics declare.
    pub is_random: bool,
}

impl ActionLists {
    pub fn new(actions: &[Action]) -> Self {
        let those = |test: &dyn Fn(&Action) -> bool| -> Vec<_> {
            // Tactics try what a condition grants first, such as the escape from it.
            let (granted, own): (Vec<_>, Vec<_>) =
                actions.iter().filter(|it| test(it)).partition(|it| it.granted_by.is_some());
            granted.into_iter().chain(own).map(|action| action.id).collect()
        };
        let main = || actions.iter().filter(|action| action.timing == Timing::Main);
        Self {
            free_before: those(&|action| action.timing == Timing::FreeBefore),
            main: those(&|action| action.timing == Timing::Main),
            free_after: those(&|action| action.timing == Timing::FreeAfter),
            triggered: those(&|action| action.timing == Timing::Triggered),
            answers_to: std::array::from_fn(|at| {
                those(&|action| action.trigger.as_ref().is_some_and(|it| it.trigger as usize == at))
            }),
            recharging: those(&|action| action.recharge().is_some()),
            has_priorities: main().any(|action| action.priority != Formula::Number(0)),
            is_random: main().any(|action| {
                action.weight.is_some()
                    || action.priority.has_dice()
                    || action.when.usage().formulas.iter().any(|when| when.has_dice())
            }),
        }
    }

    pub fn answers_to(&self, trigger: Trigger) -> &[ActionId] {
        &self.answers_to[trigger as usize]
    }

    pub fn with(&self, timing: Timing) -> &[ActionId] {
        match timing {
            Timing::FreeBefore => &self.free_before,
            Timing::Main => &self.main,
            Timing::FreeAfter => &self.free_after,
            Timing::Triggered => &self.triggered,
        }
    }
}

impl Template {
    /// All that it ever does on its turn, if that is one bare action of the usual cost.
    pub fn routine(&self) -> Option<ActionId> {
        let ActionLists { free_before, main, free_after, .. } = &self.action_lists;
        let first = &self.actions[main.first()?.index()];
        let is_routine = free_before.is_empty()
            && free_after.is_empty()
            && first.shortcuts.is_always_taken
            && first.shortcuts.is_bare
            && first.time_cost == Formula::Number(DEFAULT_TIME_COST.into());
        is_routine.then_some(first.id)
    }
}

impl PartRule {
    /// One for each thing that it applies to, to ask what they would do.
    pub fn samples(&self) -> impl Iterator<Item = EffectPart> {
        self.applies_to.iter().map(|&applies_to| EffectPart {
            applies_to,
            only_while: self.only_while,
            ..EffectPart::plain(self.kind, 1)
        })
    }
}

impl CompiledScenario {
    /// Whether its battles are; see `State::is_lively`.
    pub fn are_lively(&self) -> bool {
        let contents = self.usage();
        let is_lively = |profile: &Arc<Template>| {
            profile.arrives != Arrival::AtStart
                || profile.is_scenery
                || !profile.refill.is_empty()
                || !profile.action_lists.triggered.is_empty()
        };
        self.templates.iter().any(is_lively)
            || self.scheme == Scheme::Declared
            || self.rerolls()
            || self.joins_damage
            || !matches!(self.concentration, Concentration::Unused)
            || contents.effects.iter().any(|rule| rule.flags.can_break())
            || contents.parts.iter().flat_map(|it| it.samples()).any(|part| part.is_lively())
    }
}
