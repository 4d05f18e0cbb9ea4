//! Reads any bytes as a bestiary. Every imported creature must compile.
#![no_main]

#[path = "../../src"]
mod program {
    pub mod analysis;
    pub mod battle;
    pub mod combatant;
    pub mod dice;
    pub mod dnd5e;
    pub mod effects;
    pub mod event;
    pub mod files;
    pub mod import;
    pub mod optimize;
    pub mod parse;
    pub mod play;
    pub mod record;
    pub mod scenario;
    pub mod terms;
    pub mod turn_order;
}
use program::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bestiary) = files::bestiary::Bestiary::from_bytes("fuzzed".as_ref(), bytes) else { return };
    let is_imported = bestiary.is_imported;
    for def in bestiary.convert_all().creatures.combatants.into_iter().filter(|_| is_imported) {
        let mut alone = files::library::d20().definitions_used_by(scenario::model::to_json(&def));
        alone.combatants.push(def);
        assert_eq!(scenario::PreparedFight::compile(alone).err(), None);
    }
});
