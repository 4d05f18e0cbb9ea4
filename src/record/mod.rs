//! A snapshot of a battle, and its record: that snapshot as plain data, with names in place of ids.
//! A save holds a record, and a game's history holds the differences between records.

mod capture;
mod format;
mod patch;
mod restore;
mod snapshot;

pub use format::Record;
pub use patch::Patch;
pub use snapshot::Snapshot;
