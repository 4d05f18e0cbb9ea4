//! Pastimes between battles. Each file holds the rules of one, and `ui` presents them.

pub mod blackjack;
pub mod family;
pub mod garden;
pub mod household;
pub mod tictactoe;
pub mod ui;
