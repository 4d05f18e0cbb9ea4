//! Integer formulas with dice, and how they are evaluated. `V` is whatever a name stands for.

use super::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    NotEqual,
    And,
    Or,
    /// `And` and `Or` that short-circuit. They are used where the right side has no dice.
    AndThen,
    OrElse,
}

impl Operator {
    /// Never overflows or fails: arithmetic saturates, and division by zero gives 0.
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => divide_down(left, right),
            Self::Modulo => modulo(left, right),
            Self::Power => power(left, right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::And | Self::AndThen => (left != 0 && right != 0).into(),
            Self::Or | Self::OrElse => (left != 0 || right != 0).into(),
        }
    }

    /// The result, if the left side alone decides it.
    pub fn short_circuit(self, left: i64) -> Option<i64> {
        match self {
            Self::AndThen if left == 0 => Some(0),
            Self::OrElse if left != 0 => Some(1),
            _ => None,
        }
    }

    /// Whether its result is always 0 or 1.
    fn is_boolean(self) -> bool {
        use Operator::*;
        !matches!(self, Add | Subtract | Multiply | Divide | Modulo | Power | Min | Max)
    }

    /// Whether this number on one side leaves a condition on the other side unchanged.
    fn is_identity(self, number: i64) -> bool {
        match self {
            Self::And | Self::AndThen => number != 0,
            Self::Or | Self::OrElse => number == 0,
            _ => false,
        }
    }
}

fn divide_down(left: i64, right: i64) -> i64 {
    if right == 0 {
        return 0;
    }
    let rounded_up = left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
    left.saturating_div(right) - i64::from(rounded_up)
}

/// The remainder of `divide_down`.
fn modulo(left: i64, right: i64) -> i64 {
    match left.checked_rem(right).unwrap_or(0) {
        rest if rest != 0 && (rest < 0) != (right < 0) => rest + right,
        rest => rest,
    }
}

fn power(base: i64, exponent: i64) -> i64 {
    // Past 64 the result has saturated, and only its sign can change.
    let times = exponent.unsigned_abs().min(64 + exponent.unsigned_abs() % 2);
    let whole = base.saturating_pow(times as u32);
    if exponent < 0 { divide_down(1, whole) } else { whole }
}

/// Identifies one roll in a scenario, so that several targets can share its total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RollId {
    number: u32,
    /// It only selects a branch or a number of dice, so a critical hit does not double it.
    pub is_selector: bool,
}

impl RollId {
    fn next(&mut self) -> Self {
        self.number += 1;
        *self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Sqrt,
    /// A condition, and the values if it holds and if not.
    If,
    /// A position from 1, and a list.
    At,
    /// The number of dice, and their sides.
    Dice(RollId),
}

impl Function {
    /// For `If` and `At`: the argument that gives the result, given the value of the first.
    pub fn selected_argument(self, first: i64, parts: usize) -> Option<usize> {
        match self {
            Self::If => Some(if first != 0 { 1 } else { 2 }),
            Self::At => Some(first.clamp(1, parts as i64 - 1) as usize),
            Self::Abs | Self::Sqrt | Self::Dice(_) => None,
        }
    }

    /// How many of its leading arguments select the result and are no part of it.
    fn selector_arguments(self) -> usize {
        match self {
            Self::Abs | Self::Sqrt => 0,
            Self::If | Self::At => 1,
            Self::Dice(_) => 2,
        }
    }
}

/// A condition is a formula that gives 1 or 0.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)] // A tag of its own is quicker to read than a niche.
pub enum Formula<V> {
    Number(i64),
    /// `2d6+3`: a roll and a bonus in one node, as most formulas are just that.
    Roll(Dice, RollId, i32),
    Name(V),
    /// Evaluated left to right. It is a list, so that a long sum makes no deep tree.
    Chain(Box<Self>, Box<[(Operator, Self)]>),
    Call(Function, Box<[Self]>),
}

/// Gives a formula its names and its dice.
pub trait Scope<V> {
    fn read(&mut self, name: &V) -> i64;
    fn roll(&mut self, dice: Dice, id: RollId) -> i64;

    /// Turns off short-circuiting, for a log that shows every name.
    fn evaluates_everything(&self) -> bool {
        false
    }
}

impl<V> Formula<V> {
    pub fn evaluate(&self, scope: &mut impl Scope<V>) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Name(name) => scope.read(name),
            Self::Chain(first, rest) => Self::evaluate_chain(first, rest, scope),
            Self::Roll(dice, id, bonus) => scope.roll(*dice, *id) + i64::from(*bonus),
            Self::Call(function, parts) => Self::evaluate_call(function, parts, scope),
        }
    }

    fn evaluate_chain(first: &Self, rest: &[(Operator, Self)], scope: &mut impl Scope<V>) -> i64 {
        let mut value = first.evaluate(scope);
        for (operator, next) in rest {
            value = match operator.short_circuit(value) {
                Some(value) if !scope.evaluates_everything() => value,
                _ => operator.apply(value, next.evaluate(scope)),
            };
        }
        value
    }

    fn evaluate_call(function: &Function, parts: &[Self], scope: &mut impl Scope<V>) -> i64 {
        let first = parts[0].evaluate(scope);
        match function {
            _ if let Some(at) = function.selected_argument(first, parts.len()) => {
                parts[at].evaluate(scope)
            }
            Function::Dice(id) => {
                let sides = parts[1].evaluate(scope);
                scope.roll(Dice::clamped(first, sides), *id)
            }
            Function::Sqrt => first.max(0).isqrt(),
            _ => first.saturating_abs(),
        }
    }

    /// Joins parts left to right, folding constants.
    pub fn chain(mut first: Self, rest: Vec<(Operator, Self)>) -> Self
    where
        V: Clone,
    {
        let mut links = Vec::new();
        // Chains are evaluated left to right, so one at the head of another is flattened into it.
        if let Self::Chain(head, tail) = first {
            (first, links) = (*head, tail.into_vec());
        }
        // `max(1, chain)` is flattened too. A number has no dice, so no roll changes its order.
        if let (Self::Number(bound), [(join @ (Operator::Min | Operator::Max), Self::Chain(..))]) =
            (&first, &rest[..])
            && links.is_empty()
        {
            return Self::chain(rest[0].1.clone(), vec![(*join, Self::Number(*bound))]);
        }
        for (operator, next) in rest {
            match (&mut first, &next) {
                (Self::Number(left), Self::Number(right)) if links.is_empty() => {
                    *left = operator.apply(*left, *right);
                }
                (Self::Roll(_, _, bonus), Self::Number(right))
                    if links.is_empty()
                        && matches!(operator, Operator::Add | Operator::Subtract)
                        && let Ok(sum) = operator.apply((*bonus).into(), *right).try_into() =>
                {
                    *bonus = sum;
                }
                (&mut Self::Number(left @ 0..), &Self::Roll(dice, id, 0))
                    if links.is_empty()
                        && operator == Operator::Add
                        && let Ok(bonus) = left.try_into() =>
                {
                    first = Self::Roll(dice, id, bonus);
                }
                // Substituting named formulas often leaves a `true and` or a `false or`.
                (Self::Number(left), right)
                    if links.is_empty() && operator.is_identity(*left) && right.is_condition() =>
                {
                    if let Self::Chain(head, tail) = next {
                        (first, links) = (*head, tail.into_vec());
                    }
                }
                (_, Self::Number(right))
                    if operator.is_identity(*right)
                        && links.last().is_some_and(|it: &(Operator, _)| it.0.is_boolean()) => {}
                _ => links.push(match operator {
                    Operator::And if !next.has_dice() => (Operator::AndThen, next),
                    Operator::Or if !next.has_dice() => (Operator::OrElse, next),
                    _ => (operator, next),
                }),
            }
        }
        if links.is_empty() { first } else { Self::Chain(first.into(), links.into()) }
    }

    fn is_condition(&self) -> bool {
        matches!(self, Self::Chain(_, rest) if rest.last().is_some_and(|it| it.0.is_boolean()))
    }

    /// A function call, folded if its arguments are constant.
    pub fn call(function: Function, mut parts: Vec<Self>) -> Self {
        match (function, &parts[..]) {
            (Function::Dice(id), &[Self::Number(count), Self::Number(sides)]) => {
                Self::Roll(Dice::clamped(count, sides), id, 0)
            }
            (_, &[Self::Number(first), ..])
                if let Some(at) = function.selected_argument(first, parts.len()) =>
            {
                parts.swap_remove(at)
            }
            _ => Self::Call(function, parts.into()),
        }
    }

    /// Replaces each name by its `meaning`, and gives each roll the next id after `roll_ids`.
    pub fn resolve<W: Clone, E>(
        &self,
        roll_ids: &mut RollId,
        meaning: &mut impl FnMut(&V) -> Result<Formula<W>, E>,
    ) -> Result<Formula<W>, E> {
        Ok(match self {
            Self::Number(number) => Formula::Number(*number),
            Self::Roll(dice, _, bonus) => Formula::Roll(*dice, roll_ids.next(), *bonus),
            Self::Name(name) => meaning(name)?,
            Self::Chain(first, rest) => {
                let mut resolve = |part: &Self| part.resolve(roll_ids, meaning);
                let first = resolve(first)?;
                let rest = rest.iter().map(|(operator, next)| Ok((*operator, resolve(next)?)));
                Formula::chain(first, rest.collect::<Result<_, E>>()?)
            }
            Self::Call(function, parts) => {
                let (mut resolved, outer) = (Vec::new(), roll_ids.is_selector);
                for (at, part) in parts.iter().enumerate() {
                    roll_ids.is_selector = outer || at < function.selector_arguments();
                    resolved.push(part.resolve(roll_ids, meaning)?);
                }
                roll_ids.is_selector = outer;
                match function {
                    Function::Dice(_) => Formula::call(Function::Dice(roll_ids.next()), resolved),
                    _ => Formula::call(*function, resolved),
                }
            }
        })
    }

    /// Whether it, or any part of it, passes the test.
    pub fn any<'a>(&'a self, test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Chain(first, rest) => first.any(test) || rest.iter().any(|it| it.1.any(test)),
                Self::Call(_, parts) => parts.iter().any(|part| part.any(test)),
                Self::Number(_) | Self::Roll(..) | Self::Name(_) => false,
            }
    }

    pub fn count_nodes(&self) -> usize {
        let mut count = 0;
        self.any(&mut |_| {
            count += 1;
            false
        });
        count
    }

    pub fn names(&self) -> Vec<&V> {
        let mut names = Vec::new();
        self.any(&mut |leaf| {
            if let Self::Name(name) = leaf {
                names.push(name);
            }
            false
        });
        names
    }

    pub fn subtracts(&self) -> bool {
        match self {
            Self::Number(number) => *number < 0,
            Self::Chain(first, rest) => {
                let subtracts = |(operator, part): &(_, Self)| {
                    *operator == Operator::Subtract || part.subtracts()
                };
                first.subtracts() || rest.iter().any(subtracts)
            }
            Self::Call(Function::If | Function::At, parts) => {
                parts[1..].iter().any(Self::subtracts)
            }
            Self::Roll(..) | Self::Name(_) | Self::Call(..) => false,
        }
    }

    /// Saturates a constant to 32 bits, so that a battle can use it without a check.
    pub fn saturated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(saturate(number).into()),
            formula => formula,
        }
    }

    pub fn has_dice(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Roll(..) | Self::Call(Function::Dice(_), _)))
    }
}

/// Formulas are evaluated in 64 bits, and a battle stores their results in 32.
pub fn saturate(value: i64) -> i32 {
    i32::try_from(value).unwrap_or_else(|_| {
        std::hint::cold_path();
        if value < 0 { i32::MIN } else { i32::MAX }
    })
}
