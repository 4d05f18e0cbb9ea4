//! Any bytes are read as a bestiary, and every creature that comes of another tool's must compile.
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
    pub mod play;
    pub mod record;
    pub mod scenario;
    pub mod terms;
    pub mod turn_order;
}
use program::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bestiary) = import::Bestiary::read("fuzzed".as_ref(), bytes) else { return };
    let is_foreign = bestiary.is_foreign;
    for entry in bestiary.whole().creatures.combatants.into_iter().filter(|_| is_foreign) {
        let mut alone = files::library::d20().named_by(scenario::model::written(&entry));
        alone.combatants.push(entry);
        assert_eq!(scenario::Fight::compile(alone).err(), None);
    }
});
