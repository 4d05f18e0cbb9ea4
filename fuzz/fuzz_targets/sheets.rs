//! Reads any bytes as one sheet of the built-in game, or as a workbook, and compiles an encounter.
//! Either step may fail, but none may panic.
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
mod common;

use files::built_in::GAME_FILES;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let has = |word: &[u8]| bytes.windows(word.len()).any(|it| it == word);
    let replaced = match bytes {
        [b'P', b'K', ..] if has(b"opendocument") => "game.ods",
        [b'P', b'K', ..] => "game.xlsx",
        _ if has(b"Enemies") => "encounters.csv",
        _ if has(b"Power") => "skills.csv",
        _ if has(b"Level") => "growth.csv",
        _ if has(b"defaults") => "rules.toml",
        _ => "creatures.csv",
    };
    let kept = if replaced.starts_with("game") { &GAME_FILES[..1] } else { &GAME_FILES };
    for (name, content) in kept.iter().map(|(name, text)| (*name, text.as_bytes())).chain([(replaced, bytes)]) {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    common::load(folder.path(), Some(6), &[]);
});
