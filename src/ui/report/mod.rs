//! Reports. Each is built once, as blocks, and then shown in the terminal or as a page.

pub mod caveats;
pub mod comparison;
pub mod figures;
pub mod html;
pub mod odds;
pub mod odds_json;
mod series;
pub mod solve;
pub mod terminal;
pub mod tune;

use crate::analysis::Unfinished;
use crate::analysis::tuner::Point;
use crate::ui::messages::{Messages, say};

/// Why there is no exact answer.
pub fn unfinished(messages: &Messages, why: Unfinished) -> String {
    match why {
        Unfinished::Positions(count) => {
            say!(
                messages,
                "unfinished-positions",
                positions = figures::count(messages, count as u64)
            )
        }
        Unfinished::Ways => say!(messages, "unfinished-ways"),
        Unfinished::Circles => say!(messages, "unfinished-circles"),
        Unfinished::Stopped => say!(messages, "interrupted"),
    }
}

pub enum Block {
    Title(String),
    /// The answer, which comes before its grounds.
    Lead(String),
    Heading(String),
    Text(String),
    /// To be copied, so never wrapped.
    Command(String),
    /// The first row is the header. The first column is set left, the others right.
    Table(Vec<Vec<Cell>>),
    Histogram(Vec<Bar>),
    /// For a page only, as the table before it has the figures. Each fight of a series has its number,
    /// and a share for each line of the legend.
    Course {
        fights: Vec<(u32, [f64; 3])>,
        legend: [String; 3],
    },
    /// Ascending by value, and never empty.
    Curve {
        points: Vec<Point>,
        target: Option<f64>,
    },
}

pub enum Cell {
    Text(String),
    /// A fraction of 1, drawn.
    Share(f64),
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// The share of battles that take from `first` to `last` turns.
pub struct Bar {
    pub first: u32,
    pub last: u32,
    pub share: f64,
}

/// A row of cells, from anything that makes one.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::ui::report::Cell::from($cell)),*] };
}
pub(crate) use row;
