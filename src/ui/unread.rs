//! The warnings about what a table held and nothing reads.

use super::messages::{Messages, say};
use super::text::escape;
use crate::files::roster::unread::{Leftovers, Unread};
use crate::scenario::Scenario;

/// A table's leftovers, and the name of its file.
pub type Sheet = (String, Leftovers);

pub fn warnings(
    messages: &Messages,
    sheets: &[Sheet],
    scenario: &Scenario,
    refereed: bool,
) -> Vec<String> {
    let sentence = |unread| match unread {
        Unread::Columns(headers) => say!(messages, "warn-columns", columns = headers.join(", ")),
        Unread::Mistaken { header, meant } => {
            say!(messages, "warn-column-meant", column = header, meant = meant)
        }
        Unread::Armor(header) => say!(messages, "warn-column-armor", column = header),
        Unread::Unarmed(names) => say!(messages, "warn-column-unarmed", who = names.join(", ")),
        Unread::Cells(complaint) => complaint,
    };
    let of_sheet = |(file, leftovers): &Sheet| -> Vec<_> {
        let unread = leftovers.unread_in(scenario).into_iter();
        let unread = unread.filter(|it| !refereed || it.matters_to_a_referee());
        unread.map(|it| escape(&format!("{file}: {}", sentence(it)))).collect()
    };
    sheets.iter().flat_map(of_sheet).collect()
}
