//! Moves tests to where the rules make them sooner, and so rules an action out with less work.

use super::bounds::Bounds;
use super::{rewrite_templates, set_templates};
use crate::battle::compiled::*;
use crate::dice::formula::Operator;
use crate::dice::notation::Role;
use crate::terms::{ActionTraitsId, Trigger};
use crate::turn_order::Scheme;

/// Formulas with more nodes than this would take too long to try on every action.
const MAX_NODES: usize = 100;

/// An action's `needs` is tested before its cost and its targets. To tactics it means the same as
/// `when`, so whatever `when` asks of the actor alone can be tested there.
pub fn hoist_conditions(compiled: &mut CompiledScenario) {
    let templates = rewrite_templates(compiled, |owner, template| {
        let team = compiled.team(compiled.base_state.combatant(owner).team);
        for action in &mut template.actions {
            // A declared action is tested again on its turn, by its `needs` but not by its `when`.
            let is_declared = compiled.scheme == Scheme::Declared && action.timing == Timing::Main;
            if is_declared || action.when.has_dice() || matches!(action.needs, When::Target(_)) {
                continue;
            }
            let mut tests = Vec::from_iter(action.needs.formula().cloned());
            tests.extend(someone_has_fallen(action, team));
            match &action.when {
                When::Always => {}
                When::Actor(when) => {
                    tests.push(when.clone());
                    action.when = When::Always;
                }
                // These are copied, because `when` picks the targets of later attacks too.
                When::Target(when) => {
                    tests.extend(conjuncts(when).into_iter().filter(ignores_target))
                }
            }
            if let Some(all) = tests.into_iter().reduce(and) {
                action.needs = When::Actor(all);
            }
        }
    });
    set_templates(compiled, templates);
}

/// `allies < team size`, for an action that only targets allies at 0 health.
fn someone_has_fallen(action: &Action, team: &Team) -> Option<Formula> {
    let compare = |variable, operator, number| {
        Formula::chain(Formula::Name(variable), vec![(operator, Formula::Number(number))])
    };
    let at_zero = compare(Variable::Attribute(Role::Target, Attribute::Health), Operator::Equal, 0);
    let is_on_own_side = !action.may_target_enemies();
    let needs_the_fallen = action.target == TargetRule::Fallen
        || is_on_own_side
            && matches!(&action.when, When::Target(when) if conjuncts(when).contains(&at_zero));
    needs_the_fallen.then(|| compare(Variable::Allies, Operator::Less, team.members.len() as i64))
}

/// `a`, `b` and `c`, of `a and b and c`.
pub fn conjuncts(formula: &Formula) -> Vec<Formula> {
    let Formula::Chain(first, rest) = formula else { return vec![formula.clone()] };
    let last_other = rest.iter().rposition(|(operator, _)| *operator != Operator::AndThen);
    let (of_first, others) = rest.split_at(last_other.map_or(0, |index| index + 1));
    let first = Formula::chain((**first).clone(), of_first.into());
    std::iter::once(first).chain(others.iter().map(|(_, part)| part.clone())).collect()
}

fn ignores_target(formula: &Formula) -> bool {
    !formula.names().into_iter().any(Variable::reads_target)
}

fn and(left: Formula, right: Formula) -> Formula {
    Formula::chain(left, vec![(Operator::And, right)])
}

/// An action need not fire `acting` if no response to that trigger could have its `needs` met by it.
/// A counterspell, for example, never responds to a sword.
pub fn skip_announcements(compiled: &mut CompiledScenario) {
    let responses = compiled.actions().filter(|it| it.responds_to() == Some(Trigger::Acting));
    let needs = responses.map(|action| match &action.needs {
        When::Actor(needs) => Some(needs),
        When::Always | When::Target(_) => None,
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
