//! The rules of the garden pastime: a bed of potatoes ripens day by day.

use crate::dice::{Chance, Percent};

pub const POTATO_COUNT: usize = 5;
/// The chance that a day's care advances a potato by one stage.
const GROWTH_CHANCE: Percent = Percent::whole(70);

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Ripeness {
    Planted,
    Sprout,
    Green,
    Ripe,
}

pub struct Bed(pub Vec<Ripeness>);

impl Bed {
    pub fn new() -> Self {
        Self(vec![Ripeness::Planted; POTATO_COUNT])
    }

    pub fn tend(&mut self, chance: &mut impl Chance) {
        for potato in self.0.iter_mut().filter(|potato| **potato != Ripeness::Ripe) {
            *potato = match *potato {
                stage if !chance.check(GROWTH_CHANCE) => stage,
                Ripeness::Planted => Ripeness::Sprout,
                Ripeness::Sprout => Ripeness::Green,
                Ripeness::Green | Ripeness::Ripe => Ripeness::Ripe,
            };
        }
    }

    /// Empties the bed and returns the number of potatoes, but only if all are ripe.
    pub fn harvest(&mut self) -> Option<usize> {
        let is_ready = !self.0.is_empty() && self.0.iter().all(|potato| *potato == Ripeness::Ripe);
        is_ready.then(|| self.0.drain(..).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::ScriptedRolls;

    #[test]
    fn one_late_potato_holds_up_the_harvest() {
        let (mut bed, mut chance) =
            (Bed::new(), ScriptedRolls::new(&[&[71][..], &[70; 15]].concat()));
        (0..3).for_each(|_| bed.tend(&mut chance));
        assert_eq!((bed.0[0], bed.harvest()), (Ripeness::Green, None));
        bed.tend(&mut chance);
        assert_eq!((bed.harvest(), bed.harvest()), (Some(5), None));
    }
}
