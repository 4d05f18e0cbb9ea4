//! Any bytes are refused or read as a roster, which is then refused or compiled.
#![no_main]

#[path = "../../src"]
mod program {
    pub mod battle;
    pub mod combatant;
    pub mod dice;
    pub mod dnd5e;
    pub mod effects;
    pub mod event;
    pub mod files {
        pub mod document;
        pub mod headers;
        pub mod roster;
        pub mod table;
        pub mod text;
    }
    pub mod scenario;
    pub mod terms;
    pub mod turn_order;
}
use program::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = files::text::decode(bytes) else { return };
    let Ok(roster) = files::roster::read(&text) else { return };
    assert!(roster.rows.iter().all(|(line, _)| *line <= text.lines().count()));
    let combatants = roster.rows.into_iter().filter_map(|(_, entry)| entry.ok()).collect();
    let mut fight = scenario::Scenario { combatants, ..Default::default() };
    roster.leftovers.unread_in(&fight);
    roster.leftovers.excuse_for_referee(&mut fight);
    if let Err(problem) = scenario::Fight::compile(fight) {
        assert!(!problem.to_string().is_empty());
    }
});
