//! Reports. Each is built once as a list of blocks, and then rendered for the terminal or as HTML.

mod block;
mod caveats;
mod charts;
pub mod csv;
pub mod figures;
pub mod html;
mod json;
pub mod odds;
pub mod solve;
mod subject;
pub mod suggest;
pub mod survey;
pub mod tactics;
pub mod terminal;
pub mod tune;
mod verdict;
pub mod weigh;

pub use block::{Block, Report};
pub use subject::Subject;
