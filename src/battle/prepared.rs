//! A formula without dice, made into a function once, so that it need not be taken apart each time
//! that it is asked. What names and operators mean is not said here.

use std::fmt;
use std::sync::Arc;

use super::View;
use super::formulas::Pair;
use super::tables::{Formula, Value, Var};
use crate::dice::formula::{Function, Operator, narrow};
use crate::dice::notation::Whose;

/// Each link of a chain calls the one before it, so a long one is left as it is.
const MOST_LINKS: usize = 16;

type Work = Box<dyn Fn(&View, Pair) -> i64 + Send + Sync>;

#[derive(Clone)]
pub struct Prepared(Arc<Work>);

impl Prepared {
    #[inline(always)]
    pub fn value(&self, view: &View, pair: Pair) -> i64 {
        self.0(view, pair)
    }
}

impl PartialEq for Prepared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Prepared")
    }
}

impl Formula {
    /// Nobody can tell afterwards what it reads.
    pub fn prepare(&mut self) {
        if !self.has_dice() && !matches!(self, Self::Number(_)) {
            *self = Self::Name(Var::Prepared(Prepared(Arc::new(work_of(self)))));
        }
    }
}

fn work_of(formula: &Formula) -> Work {
    match formula {
        &Formula::Number(number) => Box::new(move |_, _| number),
        Formula::Name(name) => reading(name.clone()),
        Formula::Chain(first, rest) if rest.len() <= MOST_LINKS => {
            rest.iter().fold(work_of(first), |left, (operator, right)| link(left, *operator, right))
        }
        Formula::Call(Function::If, parts) => {
            let [condition, then, otherwise] = [0, 1, 2].map(|at| work_of(&parts[at]));
            Box::new(move |view, pair| match condition(view, pair) {
                0 => otherwise(view, pair),
                _ => then(view, pair),
            })
        }
        _ => {
            let formula = formula.clone();
            Box::new(move |view, pair| view.value_in_full(&formula, pair))
        }
    }
}

/// Each of the common names has a function of its own, in which the compiler knows the name.
fn reading(name: Var) -> Work {
    macro_rules! known {
        ($name:expr) => {
            Box::new(move |view, pair| view.read(&$name, pair))
        };
    }
    match name {
        Var::Of(whose, Value::Health) => known!(Var::Of(whose, Value::Health)),
        Var::Of(whose, Value::MaxHealth) => known!(Var::Of(whose, Value::MaxHealth)),
        Var::Of(whose, Value::Stat(stat)) => known!(Var::Of(whose, Value::Stat(stat))),
        Var::Of(whose, value) => known!(Var::Of(whose, value)),
        Var::Has(whose, word, source) => known!(Var::Has(whose, word, source)),
        Var::Concentrating(whose) => known!(Var::Concentrating(whose)),
        Var::EventIs(word) => known!(Var::EventIs(word)),
        Var::Allies => known!(Var::Allies),
        Var::Total(side, each) if *each == Formula::Name(Var::Of(Whose::Target, Value::Health)) => {
            Box::new(move |view, pair| view.total(side, pair.actor, |one| one.health))
        }
        Var::Total(side, each) => {
            let each = work_of(&each);
            Box::new(move |view, Pair { actor, .. }| {
                view.total(side, actor, |one| narrow(each(view, Pair { actor, target: one.id })))
            })
        }
        name => Box::new(move |view, pair| view.look_up(&name, pair)),
    }
}

/// The same for the common operators.
fn link(left: Work, operator: Operator, right: &Formula) -> Work {
    macro_rules! known {
        ($operator:expr) => {
            match *right {
                Formula::Number(right) => {
                    Box::new(move |view, pair| $operator.apply(left(view, pair), right))
                }
                _ => {
                    let right = work_of(right);
                    Box::new(move |view, pair| {
                        let left = left(view, pair);
                        $operator
                            .decided_by(left)
                            .unwrap_or_else(|| $operator.apply(left, right(view, pair)))
                    })
                }
            }
        };
    }
    match operator {
        Operator::Add => known!(Operator::Add),
        Operator::Multiply => known!(Operator::Multiply),
        Operator::Less => known!(Operator::Less),
        Operator::AtMost => known!(Operator::AtMost),
        Operator::Greater => known!(Operator::Greater),
        Operator::AtLeast => known!(Operator::AtLeast),
        Operator::Equal => known!(Operator::Equal),
        Operator::AndThen => known!(Operator::AndThen),
        Operator::OrElse => known!(Operator::OrElse),
        _ => known!(operator),
    }
}
