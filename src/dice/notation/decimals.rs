//! Decimals in a formula. They become integer arithmetic as they are parsed: `x * 1.5` is `x * 15 / 10`.

use super::{MAX_DECIMALS, Name};
use crate::dice::formula::{Formula, Operator};

pub const MAX_DENOMINATOR: i64 = 10_i64.pow(MAX_DECIMALS);

/// `formula / denominator`, where the denominator is a power of ten.
pub struct Decimal {
    pub formula: Formula<Name>,
    pub denominator: i64,
    /// Its decimals come from products, so it may be rounded down. One that is written out may not.
    pub may_round: bool,
}

impl Decimal {
    pub fn whole(formula: Formula<Name>) -> Self {
        Self { formula, denominator: 1, may_round: true }
    }

    /// Its value in units of `1 / denominator`, rounded down.
    pub fn scaled_to(self, denominator: i64) -> Formula<Name> {
        let steps = by(Operator::Multiply, denominator / self.denominator)
            .chain(by(Operator::Divide, self.denominator / denominator));
        Formula::chain(self.formula, steps.collect())
    }

    /// Brings them to a common denominator, and joins their numerators.
    pub fn combine(all: Vec<Self>, join: impl FnOnce(Vec<Formula<Name>>) -> Formula<Name>) -> Self {
        let denominator = all.iter().map(|it| it.denominator).fold(1, i64::max);
        let may_round = all.iter().all(|it| it.may_round);
        Self {
            formula: join(all.into_iter().map(|it| it.scaled_to(denominator)).collect()),
            denominator,
            may_round,
        }
    }

    /// For sums, `min` and `max`, which keep their decimals.
    pub fn chain(self, rest: Vec<(Operator, Self)>) -> Self {
        let (operators, rest): (Vec<_>, Vec<_>) = rest.into_iter().unzip();
        Self::combine([self].into_iter().chain(rest).collect(), |mut parts| {
            Formula::chain(parts.remove(0), operators.into_iter().zip(parts).collect())
        })
    }

    /// Each product and quotient rounds down: to a multiple of `1 / precision` if a decimal is
    /// involved, and else to a whole number. Two factors that both have decimals keep them.
    pub fn product(mut self, mut rest: Vec<(Operator, Self)>, precision: i64) -> Self {
        // The log shows a factor that comes second as it was written.
        if let (Formula::Number(_), 2.., [(Operator::Multiply, next), ..]) =
            (&self.formula, self.denominator, &mut rest[..])
        {
            std::mem::swap(&mut self, next);
        }
        let (mut steps, mut denominator) = (Vec::new(), self.denominator);
        for (operator, next) in rest {
            let (both, is_a_product) =
                (denominator * next.denominator, operator == Operator::Multiply);
            let kept = match is_a_product {
                true => both.min(if denominator.min(next.denominator) > 1 {
                    MAX_DENOMINATOR
                } else {
                    precision
                }),
                false if both > 1 => precision,
                false => 1,
            };
            steps.extend(by(
                Operator::Multiply,
                if is_a_product { 1 } else { next.denominator * kept },
            ));
            steps.push((operator, next.formula));
            steps
                .extend(by(Operator::Divide, if is_a_product { both / kept } else { denominator }));
            denominator = kept;
        }
        Self { formula: Formula::chain(self.formula, steps), denominator, may_round: true }
    }
}

/// A step that multiplies or divides, if it is by more than 1.
fn by(operator: Operator, number: i64) -> impl Iterator<Item = (Operator, Formula<Name>)> {
    (number > 1).then_some((operator, Formula::Number(number))).into_iter()
}
