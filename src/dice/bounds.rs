//! What a formula can come to at all, and what is left of it once that is known.

use super::formula::{Formula, Function, Operator, narrow};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl Bounds {
    pub const ANY: Self = Self { least: i64::MIN, most: i64::MAX };
    pub const FALSE: Self = Self::just(0);
    pub const TRUE: Self = Self::just(1);
    pub const FALSE_OR_TRUE: Self = Self::up_to(1);

    pub const fn just(number: i64) -> Self {
        Self { least: number, most: number }
    }

    /// From 0.
    pub const fn up_to(most: usize) -> Self {
        Self { least: 0, most: most as i64 }
    }

    pub fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// As a battle keeps it.
    pub fn narrowed(self) -> Self {
        Self { least: narrow(self.least).into(), most: narrow(self.most).into() }
    }

    pub fn only_number(self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    fn has(self, number: i64) -> bool {
        (self.least..=self.most).contains(&number)
    }

    fn as_a_truth(self) -> Self {
        Self { least: (!self.has(0)).into(), most: (self != Self::FALSE).into() }
    }

    pub fn joined(self, operator: Operator, right: Self) -> Self {
        use Operator::*;
        let are_apart = self.most < right.least || right.most < self.least;
        match operator {
            _ if self.only_number().and(right.only_number()).is_some() => {
                self.at_the_ends(operator, right)
            }
            Equal | Unequal if !are_apart => Self::FALSE_OR_TRUE,
            Divide if right.has(0) => Self::ANY,
            Modulo | Power => Self::ANY,
            And | AndThen | Or | OrElse => {
                self.as_a_truth().at_the_ends(operator, right.as_a_truth())
            }
            _ => self.at_the_ends(operator, right),
        }
    }

    /// For an operator that is at its least and its most where both sides are at theirs.
    fn at_the_ends(self, operator: Operator, right: Self) -> Self {
        let of = |left, right| Self::just(operator.apply(left, right));
        let with = |left| of(left, right.least).or(of(left, right.most));
        with(self.least).or(with(self.most))
    }

    /// Whether joining `other` to it gives it back as it is.
    fn is_left_alone_by(self, operator: Operator, other: Self) -> bool {
        let is_a_truth = self == self.as_a_truth();
        match operator {
            Operator::Add => other == Self::just(0),
            Operator::And | Operator::AndThen => is_a_truth && !other.has(0),
            Operator::Or | Operator::OrElse => is_a_truth && other == Self::FALSE,
            _ => false,
        }
    }
}

impl<V: Clone> Formula<V> {
    /// Less all that is foregone, given the bounds of its names; and its own bounds. It throws the
    /// same dice in the same order.
    pub fn trimmed(&self, of_name: &impl Fn(&V) -> (V, Bounds)) -> (Self, Bounds) {
        let (formula, bounds) = match self {
            Self::Number(number) => (self.clone(), Bounds::just(*number)),
            Self::Roll(..) => (self.clone(), Bounds::ANY),
            Self::Name(name) => {
                let (name, bounds) = of_name(name);
                (Self::Name(name), bounds)
            }
            Self::Chain(first, rest) => Self::trimmed_chain(first, rest, of_name),
            Self::Call(function, parts) => Self::trimmed_call(*function, parts, of_name),
        };
        match bounds.only_number() {
            Some(number) if !formula.has_dice() => (Self::Number(number), bounds),
            _ => (formula, bounds),
        }
    }

    fn trimmed_chain(
        first: &Self,
        rest: &[(Operator, Self)],
        of_name: &impl Fn(&V) -> (V, Bounds),
    ) -> (Self, Bounds) {
        let (mut first, mut so_far) = first.trimmed(of_name);
        let (mut kept, mut has_dice) = (Vec::new(), first.has_dice());
        for (operator, next) in rest {
            let (next, its) = next.trimmed(of_name);
            if !has_dice && its.is_left_alone_by(*operator, so_far) {
                (has_dice, first, kept) = (next.has_dice(), next, Vec::new());
            } else if next.has_dice() || !so_far.is_left_alone_by(*operator, its) {
                has_dice |= next.has_dice();
                kept.push((*operator, next));
            }
            so_far = so_far.joined(*operator, its);
            if let Some(number) = so_far.only_number().filter(|_| !has_dice) {
                (first, kept) = (Self::Number(number), Vec::new());
            }
        }
        (Self::chain(first, kept), so_far)
    }

    fn trimmed_call(
        function: Function,
        parts: &[Self],
        of_name: &impl Fn(&V) -> (V, Bounds),
    ) -> (Self, Bounds) {
        let (parts, each): (Vec<_>, Vec<_>) = parts.iter().map(|it| it.trimmed(of_name)).unzip();
        let picked = each[0].only_number().and_then(|first| function.picks(first, parts.len()));
        let bounds = match (picked, function) {
            (Some(at), _) => each[at],
            (None, Function::If | Function::At) => each[2..].iter().fold(each[1], |a, b| a.or(*b)),
            (None, _) => Bounds::ANY,
        };
        (Self::call(function, parts), bounds)
    }
}
