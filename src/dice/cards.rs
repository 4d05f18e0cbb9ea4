//! Playing cards as a source of chance that people can hold.

use std::fmt;
use std::str::FromStr;

use super::Seed;

const RANKS: u64 = 13;

/// Ace (1) to king (13).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rank(u8);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CardError {
    #[error("\"{0}\" is no card; write 1 to 13, or A, J, Q, K")]
    Unknown(String),
    #[error("three cards are needed, not {0}; write them like 7,10,Q")]
    Count(usize),
}

impl Rank {
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=RANKS as u8).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }
}

impl FromStr for Rank {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        match text.to_uppercase().as_str() {
            "A" | "Т" => Ok(Self(1)),
            "J" | "В" => Ok(Self(11)),
            "Q" | "Д" => Ok(Self(12)),
            "K" | "К" => Ok(Self(13)),
            number => match number.parse() {
                Ok(rank @ 1..=13) => Ok(Self(rank)),
                _ => Err(CardError::Unknown(text.into())),
            },
        }
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            1 => f.write_str("A"),
            11 => f.write_str("J"),
            12 => f.write_str("Q"),
            13 => f.write_str("K"),
            number => number.fmt(f),
        }
    }
}

/// Three drawn cards, read as the digits of a fraction in base 13.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThreeCards(pub [Rank; 3]);

impl ThreeCards {
    pub fn seed(self) -> Seed {
        Seed(self.0.iter().rev().fold(0, |seed, rank| seed * RANKS + u64::from(rank.0 - 1)))
    }

    /// `(((x-1)/13 + y-1)/13 + z-1)/13`
    pub fn fraction(self) -> f64 {
        self.seed().0 as f64 / RANKS.pow(3) as f64
    }
}

impl FromStr for ThreeCards {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        let cards = text.split([',', ' ']).filter(|card| !card.is_empty());
        let ranks = cards.map(str::parse).collect::<Result<Vec<Rank>, _>>()?;
        ranks.try_into().map(Self).map_err(|ranks: Vec<_>| CardError::Count(ranks.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_digits_in_base_13() {
        let cards: ThreeCards = "7,10,6".parse().unwrap();
        assert_eq!(cards.seed(), Seed(968));
        assert_eq!(format!("{:.6}", cards.fraction()), "0.440601");
        assert_eq!("a, A, 1".parse::<ThreeCards>().unwrap().seed(), Seed(0));
        assert_eq!("J,Q,K".parse::<ThreeCards>().unwrap().seed(), Seed(10 + 11 * 13 + 12 * 169));
    }

    #[test]
    fn other_hands_are_refused() {
        assert_eq!("7,10".parse::<ThreeCards>(), Err(CardError::Count(2)));
        assert_eq!("7,14,1".parse::<ThreeCards>(), Err(CardError::Unknown("14".into())));
    }
}
