//! Formulas with dice, and how they are evaluated. `V` is whatever a name stands for.

use super::{Dice, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideDown,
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
    #[inline]
    pub fn apply(self, left: Number, right: Number) -> Number {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::DivideDown => left.divide_down(right),
            Self::Modulo => left.modulo(right),
            Self::Power => left.pow(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::And | Self::AndThen => (!left.is_zero() && !right.is_zero()).into(),
            Self::Or | Self::OrElse => (!left.is_zero() || !right.is_zero()).into(),
        }
    }

    /// The result, if the left side alone decides it.
    pub fn short_circuit(self, left: Number) -> Option<Number> {
        match self {
            Self::AndThen if left.is_zero() => Some(Number::ZERO),
            Self::OrElse if !left.is_zero() => Some(Number::ONE),
            _ => None,
        }
    }

    /// Whether its result is always 0 or 1.
    fn is_boolean(self) -> bool {
        use Operator::*;
        !matches!(
            self,
            Add | Subtract | Multiply | Divide | DivideDown | Modulo | Power | Min | Max
        )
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

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum UnaryFunction {
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
}

impl UnaryFunction {
    pub fn apply(self, number: Number) -> Number {
        match self {
            Self::Abs => number.abs(),
            Self::Sqrt => number.sqrt(),
            Self::Floor => number.floor().into(),
            Self::Ceil => number.ceil().into(),
            Self::Round => number.round().into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Unary(UnaryFunction),
    /// A condition, and the values if it holds and if not.
    If,
    /// A position from 1, and a list.
    At,
    /// The number of dice, and their sides.
    Dice(RollId),
    /// A number, and the percentage by which it varies at most.
    Vary(RollId),
}

/// The dice of `vary(number, percent)`, and what to take off their total so that they average 0.
pub fn variation(number: Number, percent: Number) -> (Dice, i64) {
    let dice = Dice::clamped(2, (number * percent / 100.into()).abs().floor() + 1);
    (dice, i64::from(dice.sides) + 1)
}

impl Function {
    /// For `If` and `At`: the argument that gives the result, given the value of the first.
    pub fn selected_argument(self, first: Number, parts: usize) -> Option<usize> {
        match self {
            Self::If => Some(if first.is_zero() { 2 } else { 1 }),
            Self::At => Some(first.floor().clamp(1, parts as i64 - 1) as usize),
            Self::Unary(_) | Self::Dice(_) | Self::Vary(_) => None,
        }
    }

    /// How many of its leading arguments select the result and are no part of it.
    fn selector_arguments(self) -> usize {
        match self {
            Self::Unary(_) | Self::Vary(_) => 0,
            Self::If | Self::At => 1,
            Self::Dice(_) => 2,
        }
    }
}

/// A condition is a formula that gives 1 or 0.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)] // A tag of its own is quicker to read than a niche.
pub enum Formula<V> {
    /// A whole constant.
    Number(i64),
    /// Any other constant.
    Fraction(Number),
    /// `2d6+3`: a roll and a bonus in one node, as most formulas are just that.
    Roll(Dice, RollId, i32),
    Name(V),
    /// Evaluated left to right. It is a list, so that a long sum makes no deep tree.
    Chain(Box<Self>, Box<[(Operator, Self)]>),
    Call(Function, Box<[Self]>),
}

/// Gives a formula its names and its dice.
pub trait Scope<V> {
    fn read(&mut self, name: &V) -> Number;
    fn roll(&mut self, dice: Dice, id: RollId) -> i64;

    /// Turns off short-circuiting, for a log that shows every name.
    fn evaluates_everything(&self) -> bool {
        false
    }
}

impl<V> Formula<V> {
    pub fn constant(number: Number) -> Self {
        number.as_whole().map_or(Self::Fraction(number), Self::Number)
    }

    pub fn if_else(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::Call(Function::If, [condition, then, otherwise].into())
    }

    pub fn as_constant(&self) -> Option<Number> {
        match *self {
            Self::Number(number) => Some(number.into()),
            Self::Fraction(number) => Some(number),
            _ => None,
        }
    }

    /// Nothing is rounded. Whoever needs a whole number rounds the result.
    pub fn evaluate(&self, scope: &mut impl Scope<V>) -> Number {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Fraction(number) => *number,
            Self::Name(name) => scope.read(name),
            Self::Chain(first, rest) => Self::evaluate_chain(first, rest, scope),
            Self::Roll(dice, id, bonus) => (scope.roll(*dice, *id) + i64::from(*bonus)).into(),
            Self::Call(function, parts) => Self::evaluate_call(function, parts, scope),
        }
    }

    fn evaluate_chain(
        first: &Self,
        rest: &[(Operator, Self)],
        scope: &mut impl Scope<V>,
    ) -> Number {
        let mut value = first.evaluate(scope);
        for (operator, next) in rest {
            value = match operator.short_circuit(value) {
                Some(value) if !scope.evaluates_everything() => value,
                _ => operator.apply(value, next.evaluate(scope)),
            };
        }
        value
    }

    fn evaluate_call(function: &Function, parts: &[Self], scope: &mut impl Scope<V>) -> Number {
        let first = parts[0].evaluate(scope);
        match function {
            Function::Unary(function) => function.apply(first),
            Function::If | Function::At => {
                let selected = function.selected_argument(first, parts.len());
                parts[selected.unwrap_or(0)].evaluate(scope)
            }
            Function::Dice(id) => {
                let sides = parts[1].evaluate(scope);
                scope.roll(Dice::clamped(first.floor(), sides.floor()), *id).into()
            }
            Function::Vary(id) => {
                let (dice, average) = variation(first, parts[1].evaluate(scope));
                first + (scope.roll(dice, *id) - average).into()
            }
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
                (left, right)
                    if links.is_empty()
                        && let Some((left, right)) =
                            left.as_constant().zip(right.as_constant()) =>
                {
                    first = Self::constant(operator.apply(left, right));
                }
                (Self::Roll(_, _, bonus), Self::Number(right))
                    if links.is_empty()
                        && matches!(operator, Operator::Add | Operator::Subtract)
                        && let Ok(sum) =
                            operator.apply((*bonus).into(), (*right).into()).floor().try_into() =>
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
        match (function, parts[0].as_constant()) {
            (Function::Unary(function), Some(number)) => Self::constant(function.apply(number)),
            (Function::Dice(id), Some(count)) if let Some(sides) = parts[1].as_constant() => {
                Self::Roll(Dice::clamped(count.floor(), sides.floor()), id, 0)
            }
            (_, Some(first)) if let Some(at) = function.selected_argument(first, parts.len()) => {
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
            Self::Fraction(number) => Formula::Fraction(*number),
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
                    // A critical hit must not double the dice of a variation.
                    Function::Vary(_) => {
                        let id = RollId { is_selector: true, ..roll_ids.next() };
                        Formula::call(Function::Vary(id), resolved)
                    }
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
                Self::Number(_) | Self::Fraction(_) | Self::Roll(..) | Self::Name(_) => false,
            }
    }

    /// `a`, `b` and `c`, of `a and b and c`.
    pub fn conjuncts(&self) -> Vec<Self>
    where
        V: Clone,
    {
        let Self::Chain(first, rest) = self else { return vec![self.clone()] };
        let last_other = rest.iter().rposition(|(operator, _)| *operator != Operator::AndThen);
        let (of_first, others) = rest.split_at(last_other.map_or(0, |index| index + 1));
        let first = Self::chain((**first).clone(), of_first.into());
        std::iter::once(first).chain(others.iter().map(|(_, part)| part.clone())).collect()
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
            Self::Fraction(number) => *number < Number::ZERO,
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

    /// For where a whole number is needed. Any other formula is rounded when it is evaluated.
    pub fn with_constant_rounded_down(self) -> Self {
        match self {
            Self::Fraction(number) => Self::Number(number.to_i32().into()),
            formula => formula,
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
        self.any(&mut |part| {
            matches!(part, Self::Roll(..) | Self::Call(Function::Dice(_) | Function::Vary(_), _))
        })
    }
}

/// Formulas are evaluated in 64 bits, and a battle stores their results in 32.
pub fn saturate(value: i64) -> i32 {
    i32::try_from(value).unwrap_or_else(|_| {
        std::hint::cold_path();
        if value < 0 { i32::MIN } else { i32::MAX }
    })
}
