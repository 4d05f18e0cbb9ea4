//! Which totals of a d20 exact odds must tell apart, because some formula reads `event.margin`.

use super::{CompiledScenario, Formula, Variable, Walk};
use crate::dice::formula::Operator;
use crate::terms::Trigger;

const MOST_STEPS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum Margins {
    /// Those at which some comparison changes its answer. What is not needed of them is 0.
    Steps([i64; MOST_STEPS]),
    Every,
}

impl Default for Margins {
    fn default() -> Self {
        Self::Steps([0; MOST_STEPS])
    }
}

impl Margins {
    /// Answers to the `unrelated` triggers never see this kind of roll, though their riders may.
    pub fn read_in(compiled: &CompiledScenario, unrelated: &[Trigger]) -> Self {
        let (of_the_rules, mut formulas) =
            (compiled.concentration.usage(), Vec::from_iter(&compiled.whiles));
        formulas.extend(of_the_rules.formulas);
        for action in compiled.actions() {
            match &action.trigger {
                Some(rule) if unrelated.contains(&rule.trigger) => {
                    formulas.extend(action.strikes.iter().flat_map(|it| it.riders.usage().formulas))
                }
                _ => formulas.extend(action.usage().formulas),
            }
        }
        let mut steps = Vec::new();
        let only_compares = formulas.into_iter().all(|formula| gather(formula, &mut steps));
        steps.retain(|step| *step != 0);
        steps.sort_unstable();
        steps.dedup();
        match only_compares && steps.len() <= MOST_STEPS {
            true => Self::Steps(std::array::from_fn(|at| steps.get(at).copied().unwrap_or(0))),
            false => Self::Every,
        }
    }
}

/// `false` if it reads the roll, or the margin in any other way than to compare it with a number.
fn gather(formula: &Formula, steps: &mut Vec<i64>) -> bool {
    use Operator::*;
    match formula {
        Formula::Name(var) => !matches!(var, Variable::EventMargin | Variable::EventRoll),
        Formula::Chain(first, rest) => {
            let is_first_fine = match (&**first, rest.first()) {
                (
                    Formula::Name(Variable::EventMargin),
                    Some(&(operator, Formula::Number(number))),
                ) => {
                    let number = number.clamp(i32::MIN.into(), i32::MAX.into());
                    match operator {
                        Less | AtLeast => steps.push(number),
                        AtMost | Greater => steps.push(number + 1),
                        Equal | NotEqual => steps.extend([number, number + 1]),
                        _ => return false,
                    }
                    true
                }
                _ => gather(first, steps),
            };
            is_first_fine && rest.iter().all(|(_, part)| gather(part, steps))
        }
        Formula::Call(_, parts) => parts.iter().all(|part| gather(part, steps)),
        Formula::Number(_) | Formula::Roll(..) => true,
    }
}
