//! The rules of the household pastime: people share food and money.

use crate::dice::{Chance, Dice};

/// What each chore costs and yields.
#[derive(Clone, Copy)]
pub struct Rates {
    /// Food eaten at a meal, for as much satiety.
    pub meal: i64,
    /// Satiety lost in a day's work.
    pub toil: i64,
    /// Money earned in a day's work.
    pub wage: i64,
    /// Money spent at the shop, for as much food.
    pub basket: i64,
    /// Satiety lost in a day's play.
    pub play: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Chore {
    Eat,
    Shop,
    Work,
    Play,
}

#[derive(Clone, Debug, PartialEq)]
pub struct House {
    pub food: i64,
    pub money: i64,
    /// One value for each resident. A resident below 0 is dead.
    pub satiety: Vec<i64>,
}

impl House {
    pub fn new(people: usize) -> Self {
        Self { food: 50, money: 0, satiety: vec![50; people] }
    }

    pub fn survivors(&self) -> usize {
        self.satiety.iter().filter(|satiety| **satiety >= 0).count()
    }

    /// Picks and performs one person's chore for the day. Returns `None` if the person is dead.
    pub fn live_day(
        &mut self,
        person: usize,
        rates: Rates,
        chance: &mut impl Chance,
    ) -> Option<Chore> {
        let satiety = Some(&mut self.satiety[person]).filter(|satiety| **satiety >= 0)?;
        let chore = match chance.roll(Dice::D6) {
            _ if *satiety < 20 => Chore::Eat,
            _ if self.food < 10 => Chore::Shop,
            _ if self.money < 50 => Chore::Work,
            1 => Chore::Work,
            2 => Chore::Eat,
            _ => Chore::Play,
        };
        match chore {
            // Without this cost, a starving person with no food would stay alive for ever.
            Chore::Eat if self.food == 0 => *satiety -= rates.play.max(1),
            Chore::Eat => {
                let eaten = rates.meal.min(self.food);
                self.food -= eaten;
                *satiety += eaten;
            }
            Chore::Shop => {
                let spent = rates.basket.min(self.money);
                self.money -= spent;
                self.food += spent;
            }
            Chore::Work => {
                self.money += rates.wage;
                *satiety -= rates.toil;
            }
            Chore::Play => *satiety -= rates.play,
        }
        Some(chore)
    }

    pub fn simulate(mut self, days: u32, rates: Rates, chance: &mut impl Chance) -> Self {
        for _ in 0..days {
            for person in 0..self.satiety.len() {
                self.live_day(person, rates, chance);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::ScriptedRolls;

    const RATES: Rates = Rates { meal: 20, toil: 10, wage: 30, basket: 40, play: 5 };

    #[test]
    fn needs_come_before_the_die_and_nobody_spends_what_is_not_there() {
        for (before, roll, chore, after) in [
            ([19, 5, 0], 1, Chore::Eat, [24, 0, 0]),
            ([19, 0, 99], 1, Chore::Eat, [14, 0, 99]),
            ([20, 9, 7], 1, Chore::Shop, [20, 16, 0]),
            ([20, 10, 49], 2, Chore::Work, [10, 10, 79]),
            ([20, 10, 50], 1, Chore::Work, [10, 10, 80]),
            ([20, 30, 50], 2, Chore::Eat, [40, 10, 50]),
            ([20, 10, 50], 3, Chore::Play, [15, 10, 50]),
        ] {
            let house =
                |[satiety, food, money]: [i64; 3]| House { food, money, satiety: vec![satiety] };
            let mut actual = house(before);
            assert_eq!(actual.live_day(0, RATES, &mut ScriptedRolls::new(&[roll])), Some(chore));
            assert_eq!(actual, house(after));
        }
    }

    #[test]
    fn a_resident_dies_below_0_and_does_nothing_more() {
        let mut house = House { food: 0, money: 0, satiety: vec![0, -1] };
        assert_eq!(house.survivors(), 1);
        assert_eq!(house.live_day(1, RATES, &mut ScriptedRolls::default()), None);
    }
}
