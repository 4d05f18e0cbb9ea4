//! Moves tests to where the rules make them sooner, and so rules an action out with less work.

use super::bounds::Bounds;
use super::{rewrite_templates, set_templates};
use crate::battle::State;
use crate::battle::compiled::*;
use crate::dice::formula::Operator;
use crate::dice::notation::Role;
use crate::effects::EffectType;
use crate::terms::{ActionTraitsId, Among, Trigger};
use crate::turn_order::Scheme;

/// Formulas with more nodes than this would take too long to try on every action.
const MAX_NODES: usize = 100;
/// About how many times `total` evaluates its formula.
const USUAL_TEAM_SIZE: usize = 4;

/// An action's `needs` is tested before its cost and its targets. To tactics it means the same as
/// `when`, so whatever `when` asks of the actor alone can be tested there.
pub fn hoist_conditions(compiled: &mut CompiledScenario, from: Option<&State>) {
    let mut usage = compiled.usage();
    from.into_iter().for_each(|state| usage.add_state(state));
    // Otherwise `allies` does not tell whether an ally is at 0 health.
    let counts_the_standing = !usage.kinds.contains(&EffectType::Dominate)
        && compiled.templates.iter().all(|template| template.at_zero != AtZero::Dormant);
    let templates = rewrite_templates(compiled, |owner, template| {
        let team = compiled.team(compiled.base_state.combatant(owner).team);
        for action in &mut template.actions {
            // A declared action is tested again on its turn, by its `needs` but not by its `when`.
            let is_declared = compiled.scheme == Scheme::Declared && action.timing == Timing::Main
                || action.cast_time.is_some();
            if is_declared || action.when.has_dice() || matches!(action.needs, When::Target(_)) {
                continue;
            }
            let mut tests =
                Vec::from_iter(someone_has_fallen(action, team).filter(|_| counts_the_standing));
            tests.extend(action.needs.formula().cloned());
            match std::mem::replace(&mut action.when, When::Always) {
                When::Always => {}
                When::Actor(when) => tests.push(when),
                When::Target(when) => {
                    let (of_actor, of_target): (Vec<_>, _) =
                        when.conjuncts().into_iter().partition(ignores_target);
                    tests.extend(of_actor);
                    action.when = cheapest_first(&of_target).map_or(When::Always, When::Target);
                }
            }
            // A used-up action then fails before any expensive test is made.
            if let (Some(uses), false) =
                (action.cost.as_ref().and_then(|it| it.uses), tests.is_empty())
            {
                let left = Variable::Attribute(Role::Actor, Attribute::Counter(uses));
                tests.insert(0, compare(left, Operator::Greater, 0));
            }
            if let Some(all) = cheapest_first(&tests) {
                action.needs = When::Actor(all);
            }
        }
    });
    set_templates(compiled, templates);
}

/// `allies < team size`, for an action that only targets allies at 0 health.
fn someone_has_fallen(action: &Action, team: &Team) -> Option<Formula> {
    let at_zero = compare(Variable::Attribute(Role::Target, Attribute::Health), Operator::Equal, 0);
    let is_on_own_side = !action.among.may_include_enemies();
    let needs_the_fallen = action.among == Among::Fallen
        || is_on_own_side
            && matches!(&action.when, When::Target(when) if when.conjuncts().contains(&at_zero));
    needs_the_fallen.then(|| compare(Variable::Allies, Operator::Less, team.members.len() as i64))
}

fn compare(variable: Variable, operator: Operator, number: i64) -> Formula {
    Formula::chain(Formula::Name(variable), vec![(operator, Formula::Number(number))])
}

fn ignores_target(formula: &Formula) -> bool {
    !formula.names().into_iter().any(Variable::reads_target)
}

/// A condition that holds if all these do. They have no dice, so any order gives the same result.
fn cheapest_first(conditions: &[Formula]) -> Option<Formula> {
    let mut tests = Vec::new();
    conditions.iter().for_each(|condition| add_tests(condition, &mut tests));
    tests.sort_by_cached_key(estimated_cost);
    tests.dedup();
    tests.into_iter().reduce(|left, right| Formula::chain(left, vec![(Operator::And, right)]))
}

/// Splits a condition at each `and`, even within brackets.
fn add_tests(condition: &Formula, tests: &mut Vec<Formula>) {
    let parts = condition.conjuncts();
    if parts.len() > 1 {
        parts.iter().for_each(|part| add_tests(part, tests));
    } else {
        tests.push(condition.clone());
    }
}

fn estimated_cost(formula: &Formula) -> usize {
    let totals = formula.names().into_iter().map(|name| match name {
        Variable::Total(_, each) => USUAL_TEAM_SIZE * estimated_cost(each),
        _ => 0,
    });
    formula.count_nodes() + totals.sum::<usize>()
}

/// An action need not fire `acting` if no response to that trigger could have its condition met by it.
/// A counterspell, for example, never responds to a sword.
pub fn skip_announcements(compiled: &mut CompiledScenario) {
    let responses = compiled.actions().filter(|it| it.responds_to() == Some(Trigger::Acting));
    let needs = responses.map(|action| match (&action.needs, &action.when) {
        (When::Actor(needs), _) => Some(needs),
        (_, When::Actor(when)) if !when.has_dice() => Some(when),
        _ => None,
    });
    let Some(needs) = needs.collect::<Option<Vec<_>>>() else { return };
    if needs.iter().map(|formula| formula.count_nodes()).sum::<usize>() > MAX_NODES {
        return;
    }
    let may_get_a_response = |traits: ActionTraitsId| {
        let context = TriggerContext { traits, ..TriggerContext::NONE };
        let view = View::new(compiled, &compiled.base_state).with_context(&context);
        let bounds = |variable: &Variable| match variable {
            Variable::EventIs(id) => (variable.clone(), Bounds::exactly(view.event_is(*id).into())),
            _ => (variable.clone(), Bounds::ANY),
        };
        needs.iter().any(|formula| formula.simplify(&bounds).1 != Bounds::FALSE)
    };
    let templates = rewrite_templates(compiled, |_, template| {
        for action in &mut template.actions {
            action.is_announced = may_get_a_response(action.traits);
        }
    });
    set_templates(compiled, templates);
}
