//! The rules of blackjack, played with one deck.

use std::cmp::Ordering;

use crate::dice::Chance;
use crate::dice::cards::Rank;

const MAX_TOTAL: u32 = 21;
const DEALER_STANDS_AT: u32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    pub rank: Rank,
    pub suit: char,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum RoundResult {
    Bust,
    DealerBust,
    Won,
    Lost,
    Push,
}

/// Face cards count 10, and an ace counts 11 unless that would bust the hand.
pub fn total(hand: &[Card]) -> u32 {
    let hard: u32 = hand.iter().map(|card| u32::from(card.rank.number().min(10))).sum();
    let has_ace = hand.iter().any(|card| card.rank.number() == 1);
    if has_ace && hard + 10 <= MAX_TOTAL { hard + 10 } else { hard }
}

fn draw(deck: &mut Vec<Card>, chance: &mut impl Chance) -> Card {
    deck.remove(chance.pick(deck.len() as u32) as usize)
}

pub struct Round {
    deck: Vec<Card>,
    pub player: Vec<Card>,
    pub dealer: Vec<Card>,
}

impl Round {
    pub fn deal(chance: &mut impl Chance) -> Self {
        let cards_of = |suit| Rank::all().map(move |rank| Card { rank, suit });
        let deck = "♠♥♦♣".chars().flat_map(cards_of).collect();
        let mut round = Self { deck, player: Vec::new(), dealer: Vec::new() };
        for _ in 0..2 {
            round.hit(chance);
            round.dealer.push(draw(&mut round.deck, chance));
        }
        round
    }

    pub fn hit(&mut self, chance: &mut impl Chance) {
        self.player.push(draw(&mut self.deck, chance));
    }

    pub fn can_hit(&self) -> bool {
        total(&self.player) < MAX_TOTAL
    }

    pub fn stand(&mut self, chance: &mut impl Chance) -> RoundResult {
        if total(&self.player) > MAX_TOTAL {
            return RoundResult::Bust;
        }
        while total(&self.dealer) < DEALER_STANDS_AT {
            self.dealer.push(draw(&mut self.deck, chance));
        }
        match total(&self.player).cmp(&total(&self.dealer)) {
            _ if total(&self.dealer) > MAX_TOTAL => RoundResult::DealerBust,
            Ordering::Greater => RoundResult::Won,
            Ordering::Less => RoundResult::Lost,
            Ordering::Equal => RoundResult::Push,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{ScriptedRolls, Seed, SeededRng};

    fn hand(ranks: &str) -> Vec<Card> {
        ranks.split(' ').map(|rank| Card { rank: rank.parse().unwrap(), suit: '♠' }).collect()
    }

    #[test]
    fn an_ace_is_11_unless_that_busts() {
        let totals = ["A K", "A A", "A A 9", "A 6 9", "J Q 2"].map(|ranks| total(&hand(ranks)));
        assert_eq!(totals, [21, 12, 21, 16, 22]);
    }

    #[test]
    fn the_dealer_draws_to_17_and_a_tie_is_a_push() {
        use RoundResult::*;
        for (player, dealer, deck, result) in [
            ("K 7", "A 6", "K", Push),
            ("K 8", "K 6", "A", Won),
            ("K 2", "K 6", "6", DealerBust),
            ("K 9", "K 6", "4", Lost),
            ("K 9 3", "K 6", "K", Bust),
        ] {
            let mut round = Round { deck: hand(deck), player: hand(player), dealer: hand(dealer) };
            assert_eq!(round.stand(&mut ScriptedRolls::default()), result);
        }
    }

    #[test]
    fn no_card_repeats() {
        let mut chance = SeededRng::new(Seed(1));
        let mut round = Round::deal(&mut chance);
        (0..48).for_each(|_| round.hit(&mut chance));
        let cards: std::collections::HashSet<_> =
            round.player.iter().chain(&round.dealer).collect();
        assert_eq!(cards.len(), 52);
    }
}
