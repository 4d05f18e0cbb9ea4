//! Pastimes between battles. Each file here is the rules of one; telling/ shows them.

pub mod blackjack;
pub mod family;
pub mod garden;
pub mod household;
pub mod telling;
pub mod tictactoe;
