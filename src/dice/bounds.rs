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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::dice::Dice;
    use crate::dice::formula::{Scope, Throw};

    /// A name is a place in these.
    const KNOWN: [Bounds; 5] = [
        Bounds::just(0),
        Bounds::just(3),
        Bounds::FALSE_OR_TRUE,
        Bounds { least: -2, most: 4 },
        Bounds { least: 2, most: i64::MAX },
    ];

    /// It notes each throw, and no two in a row come to the same.
    struct Table([i64; 5], Vec<Dice>);

    impl Scope<usize> for Table {
        fn read(&mut self, name: &usize) -> i64 {
            self.0[*name]
        }

        fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
            self.1.push(dice);
            self.1.len() as i64 % 3
        }
    }

    fn any_formula() -> impl Strategy<Value = Formula<usize>> {
        use Operator::*;
        const OPERATORS: &[Operator] = &[
            Add, Subtract, Multiply, Divide, Modulo, Power, Min, Max, Less, AtMost, Greater,
            AtLeast, Equal, Unequal, And, Or,
        ];
        let leaf = prop_oneof![
            2 => (-2..4i64).prop_map(Formula::Number),
            5 => (0..KNOWN.len()).prop_map(Formula::Name),
            1 => (2..9i64).prop_map(|sides| Formula::Roll(Dice::nearest(1, sides), Throw::default(), 0)),
        ];
        leaf.prop_recursive(3, 16, 3, |part| {
            let links = prop::collection::vec((select(OPERATORS), part.clone()), 1..4);
            let function =
                select(vec![Function::If, Function::At, Function::Dice(Throw::default())]);
            prop_oneof![
                3 => (part.clone(), links).prop_map(|(first, rest)| Formula::chain(first, rest)),
                1 => (function, [part.clone(), part.clone(), part])
                    .prop_map(|(function, parts)| Formula::call(function, parts.into())),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases(5_000))]

        #[test]
        fn a_trimmed_formula_has_the_same_value_and_dice(
            whole in any_formula(),
            values in (0..=1i64, -2..=4i64, select(&[2, 3, i64::MAX][..])),
        ) {
            let (trimmed, bounds) = whole.trimmed(&|name| (*name, KNOWN[*name]));
            let [before, after] = [whole, trimmed].map(|formula| {
                let mut table = Table([0, 3, values.0, values.1, values.2], Vec::new());
                (formula.value(&mut table), table.1)
            });
            prop_assert!(bounds.has(before.0), "{before:?} is not within {bounds:?}");
            prop_assert_eq!(before, after);
        }
    }
}
