//! Reports. Each is built once, as blocks, and then shown in the terminal or as a page.

mod actions;
pub mod caveats;
pub mod comparison;
pub mod csv;
pub mod encounters;
pub mod figures;
pub mod html;
pub mod odds;
mod odds_json;
mod series;
pub mod so_far;
pub mod solve;
pub mod suggest;
pub mod table;
pub mod terminal;
pub mod tune;
mod verdict;
pub mod weigh;

use serde_json::Value;

use crate::analysis::Unfinished;
use crate::analysis::estimate::Estimate;
use crate::ui::messages::{Messages, say};

pub trait Report {
    fn blocks(&self) -> Vec<Block>;
    fn json(&self) -> Value;
    /// The first row is the header.
    fn csv(&self) -> Vec<Vec<Value>>;
}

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
        Unfinished::Vast(count) => {
            let unit = 10u64.pow((count as u64).max(1).ilog10());
            let positions = figures::count(messages, count as u64 / unit * unit);
            say!(messages, "unfinished-vast", positions = positions)
        }
        Unfinished::Late => say!(messages, "unfinished-late"),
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
    /// A text that stands apart from what is before it.
    Note(String),
    /// For a page only, as they would crowd a screen.
    Details(Vec<Block>),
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
        points: Vec<(i64, Estimate)>,
        target: Option<f64>,
        /// Of chances, and else of means.
        is_of_shares: bool,
    },
}

pub enum Cell {
    Text(String),
    /// A fraction of 1, drawn.
    Share(f64),
    /// From -1 to 1, drawn from the middle.
    Lean(f64),
    /// Shaded by a fraction of 1.
    Heat {
        share: f64,
        text: String,
    },
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// The share of battles that take from `first` to `last` turns or rounds.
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

/// The top of a curve's axis: 1 for shares, and else a number that is easily cut in ten.
fn top_of(points: &[(i64, Estimate)], target: Option<f64>, is_of_shares: bool) -> f64 {
    let highest = points.iter().map(|it| it.1.value).chain(target).fold(0.0, f64::max);
    let mut tops = (0..10).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)));
    if is_of_shares { 1.0 } else { tops.find(|top| *top >= highest).unwrap_or(highest) }
}

fn head_row(messages: &Messages, columns: &[&str]) -> Vec<Cell> {
    columns.iter().map(|it| say!(messages, &format!("column-{it}")).into()).collect()
}

/// Takes off the last columns, as long as they have nothing but a head.
fn without_empty_columns(mut rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let is_filled = |cell: &Cell| !matches!(cell, Cell::Text(text) if text.is_empty());
    let last = rows.iter().skip(1).filter_map(|row| row.iter().rposition(is_filled)).max();
    rows.iter_mut().for_each(|row| row.truncate(last.unwrap_or(0) + 1));
    rows
}
