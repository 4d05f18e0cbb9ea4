//! Turns formulas into closures, so that their trees are not walked at each evaluation. The closures
//! call the rules' own functions, and do not define what any name or operator means.

use super::set_templates;
use crate::battle::compiled::*;
use crate::dice::Number;
use crate::dice::formula::{Function, Operator};
use crate::dice::notation::{Role, Side};

/// Each link of a chain calls the one before it, so a longer chain is left as it is.
const MAX_LINKS: usize = 16;

type Link = (Operator, Formula);

/// Nothing can tell afterwards what a formula reads, so this pass comes last.
pub fn compile_formulas(compiled: &mut CompiledScenario) {
    let compiler = Compiler { keywords: compiled.keywords.clone() };
    compiled.rewrite(&mut |formula| compiler.compile(formula));
    let templates = compiled.templates.clone();
    set_templates(compiled, templates);
}

struct Compiler {
    keywords: Vec<Keyword>,
}

impl Compiler {
    /// Compiles the largest parts that can be compiled. Dice stay as they are.
    fn compile(&self, formula: &mut Formula) {
        match formula {
            Formula::Number(_) | Formula::Fraction(_) | Formula::Roll(..) => {}
            _ if let Some(closure) = self.closure(formula) => {
                *formula = Formula::Name(Variable::Closure(Closure(closure.into())));
            }
            Formula::Chain(first, rest) => {
                self.compile(first);
                rest.iter_mut().for_each(|(_, part)| self.compile(part));
            }
            Formula::Call(_, arguments) => arguments.iter_mut().for_each(|it| self.compile(it)),
            Formula::Name(_) => {}
        }
    }

    fn closures(&self, formulas: &[Formula]) -> Option<Vec<Box<Evaluator>>> {
        formulas.iter().map(|formula| self.closure(formula)).collect()
    }

    fn closure(&self, formula: &Formula) -> Option<Box<Evaluator>> {
        match formula {
            &Formula::Number(number) => Some(Box::new(move |_, _| number.into())),
            &Formula::Fraction(number) => Some(Box::new(move |_, _| number)),
            Formula::Name(variable) => self.read(variable.clone(), None),
            Formula::Chain(_, rest) if matches!(rest[..], [_, .., (Operator::AndThen, _)]) => {
                let tests = self.closures(&formula.conjuncts())?;
                Some(Box::new(move |view, pair| {
                    for test in &tests {
                        if test(view, pair).is_zero() {
                            return Number::ZERO;
                        }
                    }
                    Number::ONE
                }))
            }
            Formula::Chain(first, rest) if rest.len() <= MAX_LINKS => {
                let mut links = rest.iter();
                let head = match &**first {
                    Formula::Name(variable) => self.read(variable.clone(), links.next())?,
                    _ => self.closure(first)?,
                };
                links.try_fold(head, |left, link| self.linked(left, Some(link)))
            }
            Formula::Call(Function::If, arguments) => {
                let [condition, then, otherwise] = self.closures(arguments)?.try_into().ok()?;
                Some(Box::new(move |view, pair| match condition(view, pair).is_zero() {
                    true => otherwise(view, pair),
                    false => then(view, pair),
                }))
            }
            &Formula::Call(Function::Unary(function), ref arguments) => {
                let argument = self.closure(&arguments[0])?;
                Some(Box::new(move |view, pair| function.apply(argument(view, pair))))
            }
            Formula::Roll(..) | Formula::Chain(..) | Formula::Call(..) => None,
        }
    }

    /// Reads a variable, and applies the first operator of its chain. Each common variable has a closure
    /// of its own, in which the compiler knows which variable it is.
    fn read(&self, variable: Variable, link: Option<&Link>) -> Option<Box<Evaluator>> {
        macro_rules! reads {
            (|$view:ident, $pair:pat_param| $value:expr) => {
                self.linked(move |$view, $pair| $value.into(), link)
            };
        }
        match variable {
            Variable::Attribute(role, Attribute::Health) => {
                reads!(|view, pair| view.value(pair.get(role), Attribute::Health))
            }
            Variable::Attribute(role, Attribute::Stat(stat)) => {
                reads!(|view, pair| view.value(pair.get(role), Attribute::Stat(stat)))
            }
            Variable::Attribute(role, attribute) => {
                reads!(|view, pair| view.value(pair.get(role), attribute))
            }
            Variable::Has(role, filter, source) => {
                reads!(|view, pair| view.has(pair, role, filter, source))
            }
            Variable::Concentrating(role) => {
                reads!(|view, pair| view.is_concentrating(pair.get(role)))
            }
            Variable::EventIs(id)
                if let Keyword { tag, is_more_than_tag: false, .. } = self.keywords[id.index()] =>
            {
                reads!(|view, _| view.event_has_tag(tag))
            }
            Variable::Threat(role) => reads!(|view, pair| view.threat(pair.get(role))),
            Variable::EventIs(id) => reads!(|view, _| view.event_is(id)),
            Variable::Allies => reads!(|view, pair| view.count_standing(Side::Allies, pair.actor)),
            Variable::Total(side, each)
                if *each == Formula::Name(Variable::Attribute(Role::Target, Attribute::Health)) =>
            {
                reads!(|view, pair| view.total(side, pair.actor, |target| target.health.into()))
            }
            Variable::Total(side, each) if let Some(each) = self.closure(&each) => {
                reads!(|view, Pair { actor, .. }| {
                    view.total(side, actor, |it| each(view, Pair { actor, target: it.id }))
                })
            }
            variable => reads!(|view, pair| view.read(&variable, pair)),
        }
    }

    /// Applies one link of a chain to `left`. Each common operator has a closure of its own.
    fn linked(
        &self,
        left: impl Fn(&View, Pair) -> Number + Send + Sync + 'static,
        link: Option<&Link>,
    ) -> Option<Box<Evaluator>> {
        let Some(&(operator, ref right)) = link else { return Some(Box::new(left)) };
        macro_rules! closure_for {
            ($operator:expr, |$view:ident, $pair:ident| $right:expr) => {
                Box::new(move |$view, $pair| $operator.apply(left($view, $pair), $right))
            };
        }
        if let Some(right) = right.as_constant() {
            return Some(match operator {
                Operator::Less => closure_for!(Operator::Less, |view, pair| right),
                Operator::AtMost => closure_for!(Operator::AtMost, |view, pair| right),
                Operator::Equal => closure_for!(Operator::Equal, |view, pair| right),
                Operator::AtLeast => closure_for!(Operator::AtLeast, |view, pair| right),
                Operator::Greater => closure_for!(Operator::Greater, |view, pair| right),
                Operator::Multiply => closure_for!(Operator::Multiply, |view, pair| right),
                Operator::Subtract => closure_for!(Operator::Subtract, |view, pair| right),
                Operator::Min => closure_for!(Operator::Min, |view, pair| right),
                _ => closure_for!(operator, |view, pair| right),
            });
        }
        let right = self.closure(right)?;
        Some(match operator {
            Operator::AtLeast => closure_for!(Operator::AtLeast, |view, pair| right(view, pair)),
            Operator::Add => closure_for!(Operator::Add, |view, pair| right(view, pair)),
            Operator::Subtract => closure_for!(Operator::Subtract, |view, pair| right(view, pair)),
            Operator::Multiply => closure_for!(Operator::Multiply, |view, pair| right(view, pair)),
            Operator::AndThen => Box::new(move |view, pair| {
                (!left(view, pair).is_zero() && !right(view, pair).is_zero()).into()
            }),
            _ => Box::new(move |view, pair| {
                let left = left(view, pair);
                operator
                    .short_circuit(left)
                    .unwrap_or_else(|| operator.apply(left, right(view, pair)))
            }),
        })
    }
}
