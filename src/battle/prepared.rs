//! A formula without dice, made into a function once, so that it need not be taken apart each time
//! that it is asked. What names and operators mean is not said here.

use std::fmt;
use std::sync::Arc;

use super::View;
use super::compiled::{Attribute, Formula, Variable};
use super::formulas::Pair;
use crate::dice::formula::{Function, Operator, saturate};
use crate::dice::notation::Role;

/// Each link of a chain calls the one before it, so a long one is left as it is.
const MOST_LINKS: usize = 16;

type Reading = dyn Fn(&View, Pair) -> i64 + Send + Sync;
type Work = Box<Reading>;

type Link = (Operator, Formula);

#[derive(Clone)]
pub struct Prepared(Arc<Reading>);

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
    /// Its parts without dice. Nobody can tell afterwards what it reads.
    pub fn prepare(&mut self) {
        let has_dice = self.has_dice();
        match self {
            Self::Number(_) | Self::Roll(..) => {}
            Self::Chain(first, rest) if has_dice => {
                first.prepare();
                rest.iter_mut().for_each(|(_, part)| part.prepare());
            }
            Self::Call(_, parts) if has_dice => parts.iter_mut().for_each(Self::prepare),
            _ => *self = Self::Name(Variable::Prepared(Prepared(work_of(self).into()))),
        }
    }
}

fn work_of(formula: &Formula) -> Work {
    match formula {
        &Formula::Number(number) => Box::new(move |_, _| number),
        Formula::Name(name) => reading(name.clone(), None),
        Formula::Chain(first, rest) if rest.len() <= MOST_LINKS => {
            let mut links = rest.iter();
            let head = match &**first {
                Formula::Name(name) => reading(name.clone(), links.next()),
                _ => work_of(first),
            };
            links.fold(head, |left, link| linked(left, Some(link)))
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
fn reading(name: Variable, link: Option<&Link>) -> Work {
    macro_rules! known {
        ($name:expr) => {
            linked(
                #[inline(always)]
                move |view, pair| view.read(&$name, pair),
                link,
            )
        };
    }
    match name {
        Variable::Attribute(whose, Attribute::Health) => {
            known!(Variable::Attribute(whose, Attribute::Health))
        }
        Variable::Attribute(whose, Attribute::Stat(stat)) => {
            known!(Variable::Attribute(whose, Attribute::Stat(stat)))
        }
        Variable::Attribute(whose, value) => known!(Variable::Attribute(whose, value)),
        Variable::Has(whose, word, source) => known!(Variable::Has(whose, word, source)),
        Variable::Concentrating(whose) => known!(Variable::Concentrating(whose)),
        Variable::EventIs(word) => known!(Variable::EventIs(word)),
        Variable::Allies => known!(Variable::Allies),
        Variable::Total(side, each)
            if *each == Formula::Name(Variable::Attribute(Role::Target, Attribute::Health)) =>
        {
            linked(move |view, pair| view.total(side, pair.actor, |one| one.health), link)
        }
        Variable::Total(side, each) => {
            let each = work_of(&each);
            let total = move |view: &View, Pair { actor, .. }| {
                view.total(side, actor, |one| saturate(each(view, Pair { actor, target: one.id })))
            };
            linked(total, link)
        }
        name => linked(move |view, pair| view.look_up(&name, pair), link),
    }
}

/// The same for the common operators.
fn linked(left: impl Fn(&View, Pair) -> i64 + Send + Sync + 'static, link: Option<&Link>) -> Work {
    let Some(&(operator, ref right)) = link else { return Box::new(left) };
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
                        let in_full = || $operator.apply(left, right(view, pair));
                        $operator.short_circuit(left).unwrap_or_else(in_full)
                    })
                }
            }
        };
    }
    match operator {
        Operator::Multiply => known!(Operator::Multiply),
        Operator::AtLeast => known!(Operator::AtLeast),
        Operator::Equal => known!(Operator::Equal),
        Operator::AndThen => known!(Operator::AndThen),
        _ => known!(operator),
    }
}
