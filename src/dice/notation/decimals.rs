//! Decimals in a formula. They become whole arithmetic as they are read: `x * 1.5` is `x * 15 / 10`.

use super::Name;
use crate::dice::formula::{Formula, Operator};

/// `formula / over`, where `over` is a power of ten.
pub struct Decimal {
    pub formula: Formula<Name>,
    pub over: i64,
}

impl Decimal {
    /// How many parts it has of the size `1 / over`, which is no larger than its own.
    pub fn counted_in(self, over: i64) -> Formula<Name> {
        Formula::chain(self.formula, by(Operator::Multiply, over / self.over).collect())
    }

    /// All of them counted in parts of one size, and what they are then over.
    pub fn alike(all: Vec<Self>) -> (Vec<Formula<Name>>, i64) {
        let over = all.iter().map(|it| it.over).fold(1, i64::max);
        (all.into_iter().map(|it| it.counted_in(over)).collect(), over)
    }

    /// For sums, `min` and `max`, which keep their decimals.
    pub fn joined(self, rest: Vec<(Operator, Self)>) -> Self {
        let over = rest.iter().map(|it| it.1.over).fold(self.over, i64::max);
        let rest = rest.into_iter().map(|(operator, next)| (operator, next.counted_in(over)));
        Self { formula: Formula::chain(self.counted_in(over), rest.collect()), over }
    }

    /// Each product and quotient rounds down.
    pub fn product(mut self, mut rest: Vec<(Operator, Self)>) -> Formula<Name> {
        // The log shows a factor that comes second as it was written.
        if let (Formula::Number(_), 2.., [(Operator::Multiply, next), ..]) =
            (&self.formula, self.over, &mut rest[..])
        {
            std::mem::swap(&mut self, next);
        }
        let (mut steps, mut over) = (Vec::new(), self.over);
        for (operator, next) in rest {
            match operator {
                Operator::Multiply => over *= next.over,
                _ => steps.extend(by(Operator::Multiply, next.over)),
            }
            steps.push((operator, next.formula));
            steps.extend(by(Operator::Divide, std::mem::replace(&mut over, 1)));
        }
        Formula::chain(self.formula, steps)
    }
}

/// A step that multiplies or divides, unless it is by 1.
fn by(operator: Operator, number: i64) -> impl Iterator<Item = (Operator, Formula<Name>)> {
    (number != 1).then_some((operator, Formula::Number(number))).into_iter()
}
