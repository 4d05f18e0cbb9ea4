//! The blocks that every report is made of.

use serde_json::Value;

use crate::analysis::estimate::Estimate;
use crate::analysis::variants::tuner::Step;
use crate::ui::messages::{Messages, tr};

pub trait Report {
    fn blocks(&self) -> Vec<Block>;
    fn json(&self) -> Value;
    /// The first row is the header.
    fn csv(&self) -> Vec<Vec<Value>>;
}

pub enum Block {
    Title(String),
    /// The answer in one sentence, which comes before the details.
    Lead(String),
    Heading(String),
    Text(String),
    /// A text with a blank line before it.
    Note(String),
    /// Blocks that would crowd a terminal, and so appear only in HTML.
    HtmlOnly(Vec<Block>),
    TerminalOnly(Box<Block>),
    /// A command line to be copied, so it is never wrapped.
    Command(String),
    /// The first row is the header. The first column is aligned left, and the others right.
    Table(Vec<Vec<Cell>>),
    /// A table that a page lets its reader sort by any column.
    SortableTable(Vec<Vec<Cell>>),
    Histogram(Vec<Bar>),
    /// Appears only in HTML.
    LineChart(LineChart),
    /// Appears only in HTML. Each fight has its number, and a fraction for each entry of the legend.
    SeriesChart {
        fights: Vec<(u32, [f64; 3])>,
        legend: [String; 3],
    },
    CurveChart(CurveChart),
}

#[derive(Clone)]
pub enum Cell {
    /// A text, which may be styled.
    Text(String),
    /// A bar for a fraction from 0 to 1.
    Bar(f64),
    /// A bar from the middle of the cell, for a value from -1 to 1.
    SignedBar(f64),
    /// A text that is shaded by a fraction from 0 to 1.
    Heat { fraction: f64, text: String },
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// `None` is an empty cell.
impl From<Option<String>> for Cell {
    fn from(text: Option<String>) -> Self {
        Self::Text(text.unwrap_or_default())
    }
}

/// The fraction of battles that take from `first` to `last` turns or rounds.
pub struct Bar {
    pub first: u32,
    pub last: u32,
    pub fraction: f64,
}

pub struct LineChart {
    /// Each line's name, and its values at whole numbers from `first_x` on.
    pub lines: Vec<(String, Vec<f64>)>,
    pub first_x: u32,
    pub is_share: bool,
}

pub struct CurveChart {
    /// Ascending by value, and never empty.
    pub points: Vec<(i64, Estimate)>,
    /// What the points' values are counted in.
    pub step: Step,
    pub target: Option<f64>,
    pub is_probability: bool,
}

impl CurveChart {
    /// The top of the vertical axis: 1 for a probability, and otherwise a round number.
    pub fn y_max(&self) -> f64 {
        if self.is_probability {
            return 1.0;
        }
        let highest =
            self.points.iter().map(|it| it.1.value).chain(self.target).fold(0.0, f64::max);
        let mut round = (0..10).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)));
        round.find(|max| *max >= highest).unwrap_or(highest)
    }
}

/// Builds a table row from anything that converts into cells.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::ui::report::block::Cell::from($cell)),*] };
}
pub(crate) use row;

/// The localized title of a column.
pub fn column(messages: &Messages, name: &str) -> String {
    tr!(messages, &format!("column-{name}"))
}

/// An empty name gives a column without a title.
pub fn header_row(messages: &Messages, names: &[&str]) -> Vec<Cell> {
    names.iter().map(|name| (!name.is_empty()).then(|| column(messages, name)).into()).collect()
}

/// A table without those of its last columns that have only a title.
pub fn trimmed_table(mut rows: Vec<Vec<Cell>>) -> Block {
    let is_filled = |cell: &Cell| !matches!(cell, Cell::Text(text) if text.is_empty());
    let last = rows.iter().skip(1).filter_map(|row| row.iter().rposition(is_filled)).max();
    rows.iter_mut().for_each(|row| row.truncate(last.unwrap_or(0) + 1));
    Block::Table(rows)
}
