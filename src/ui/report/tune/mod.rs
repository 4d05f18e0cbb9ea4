//! The reports of `tune`: one curve, or a table of curves.

mod curve;
mod point;
mod table;

pub use curve::CurveReport;
pub use table::{RowAxis, TableReport};
