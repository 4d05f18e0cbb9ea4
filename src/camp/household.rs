//! The rules of the household pastime: people share food and money.

use crate::dice::{Chance, Dice};

/// What each chore costs and yields.
#[derive(Clone, Copy)]
pub struct Amounts {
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
pub enum Deed {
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
    pub fn of(people: usize) -> Self {
        Self { food: 50, money: 0, satiety: vec![50; people] }
    }

    pub fn survivors(&self) -> usize {
        self.satiety.iter().filter(|satiety| **satiety >= 0).count()
    }

    /// Picks and performs one person's chore for the day. Returns `None` if the person is dead.
    pub fn live(
        &mut self,
        person: usize,
        amounts: Amounts,
        chance: &mut impl Chance,
    ) -> Option<Deed> {
        let satiety = Some(&mut self.satiety[person]).filter(|satiety| **satiety >= 0)?;
        let deed = match chance.roll(Dice::D6) {
            _ if *satiety < 20 => Deed::Eat,
            _ if self.food < 10 => Deed::Shop,
            _ if self.money < 50 => Deed::Work,
            1 => Deed::Work,
            2 => Deed::Eat,
            _ => Deed::Play,
        };
        match deed {
            // Without this cost, a starving person with no food would stay alive for ever.
            Deed::Eat if self.food == 0 => *satiety -= amounts.play.max(1),
            Deed::Eat => {
                let eaten = amounts.meal.min(self.food);
                self.food -= eaten;
                *satiety += eaten;
            }
            Deed::Shop => {
                let spent = amounts.basket.min(self.money);
                self.money -= spent;
                self.food += spent;
            }
            Deed::Work => {
                self.money += amounts.wage;
                *satiety -= amounts.toil;
            }
            Deed::Play => *satiety -= amounts.play,
        }
        Some(deed)
    }

    pub fn after(mut self, days: u32, amounts: Amounts, chance: &mut impl Chance) -> Self {
        for _ in 0..days {
            for person in 0..self.satiety.len() {
                self.live(person, amounts, chance);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Script;

    const AMOUNTS: Amounts = Amounts { meal: 20, toil: 10, wage: 30, basket: 40, play: 5 };

    #[test]
    fn needs_come_before_the_die_and_nobody_spends_what_is_not_there() {
        for (before, roll, deed, after) in [
            ([19, 5, 0], 1, Deed::Eat, [24, 0, 0]),
            ([19, 0, 99], 1, Deed::Eat, [14, 0, 99]),
            ([20, 9, 7], 1, Deed::Shop, [20, 16, 0]),
            ([20, 10, 49], 2, Deed::Work, [10, 10, 79]),
            ([20, 10, 50], 1, Deed::Work, [10, 10, 80]),
            ([20, 30, 50], 2, Deed::Eat, [40, 10, 50]),
            ([20, 10, 50], 3, Deed::Play, [15, 10, 50]),
        ] {
            let house =
                |[satiety, food, money]: [i64; 3]| House { food, money, satiety: vec![satiety] };
            let mut lived = house(before);
            assert_eq!(
                (lived.live(0, AMOUNTS, &mut Script::new(&[roll])), lived),
                (Some(deed), house(after))
            );
        }
    }

    #[test]
    fn one_dies_below_0_and_does_nothing_more() {
        let mut house = House { food: 0, money: 0, satiety: vec![0, -1] };
        assert_eq!((house.survivors(), house.live(1, AMOUNTS, &mut Script::default())), (1, None));
    }
}
