//! Parses any bytes as a roster and compiles it. Either step may fail, but none may panic.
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
        pub mod roster;
    }
    pub mod parse;
    pub mod scenario;
    pub mod terms;
    pub mod turn_order;
}
use program::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = parse::text::decode(bytes) else { return };
    let Ok(roster) = files::roster::parse(&text) else { return };
    assert!(roster.rows.iter().all(|(line, _)| *line <= text.lines().count()));
    let combatants = roster.rows.into_iter().filter_map(|(_, def)| def.ok()).collect();
    let mut fight = scenario::Scenario { combatants, ..Default::default() };
    roster.unused.warnings(&fight);
    roster.unused.drop_text_attacks(&mut fight);
    if let Err(error) = scenario::PreparedFight::compile(fight) {
        assert!(!error.to_string().is_empty());
    }
});
