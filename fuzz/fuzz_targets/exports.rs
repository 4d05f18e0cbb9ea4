//! Edits the JSON of an RPG Maker project's data folder, or of an exported character, and then loads
//! it and plays some turns. Loading may fail, but nothing may panic.
//!
//! Random bytes are hardly ever JSON, so the input is read as a list of edits to the files in `SOURCE`.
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

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::{Value, json};

/// The content of each file, by its name.
static FILES: LazyLock<Value> = LazyLock::new(|| {
    let source = PathBuf::from(std::env::var("SOURCE").expect("SOURCE names a JSON file, or a folder of them"));
    let paths = match source.read_dir() {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![source],
    };
    let read = |path: &PathBuf| {
        let content: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        Some((path.file_name()?.to_str()?.to_owned(), content))
    };
    paths.iter().filter_map(read).collect()
});

/// A JSON pointer to every value inside the files.
static POINTERS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let (mut pointers, mut waiting) = (Vec::new(), vec![(String::new(), &*FILES)]);
    while let Some((pointer, value)) = waiting.pop() {
        waiting.extend(value.as_object().into_iter().flatten().map(|(key, it)| (format!("{pointer}/{key}"), it)));
        waiting.extend(value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (format!("{pointer}/{at}"), it)));
        pointers.push(pointer);
    }
    pointers.split_off(1)
});

fn pointer(bytes: [u8; 2]) -> &'static str {
    &POINTERS[usize::from(u16::from_le_bytes(bytes)) % POINTERS.len()]
}

/// An edit is two bytes that pick a value, one that says what replaces it, and the data for that.
fn apply(files: &mut Value, edit: &[u8]) {
    let &[at_low, at_high, kind, low, high, ref text @ ..] = edit else { return };
    let Some(value) = files.pointer_mut(pointer([at_low, at_high])) else { return };
    let text = String::from_utf8_lossy(text);
    *value = match kind % 8 {
        0 => Value::Null,
        1 => json!(low % 16),
        2 => json!(i16::from_le_bytes([low, high])),
        3 => json!([-1e300, -0.5, 0.001, 2147483647.0, 4294967296.0, 1e300][usize::from(low % 6)]),
        4 => json!([i64::MIN, i32::MIN.into(), i32::MAX.into(), u32::MAX.into(), i64::MAX][usize::from(low % 5)]),
        5 => json!(text),
        6 => json!(value.as_str().unwrap_or_default().to_owned() + &text),
        _ => FILES.pointer(pointer([low, high])).cloned().unwrap_or_default(),
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = FILES.clone();
    bytes.split(|byte| *byte == b'\n').for_each(|edit| apply(&mut files, edit));
    let is_a_project = files.get("Troops.json").is_some();
    // To compile a hero takes a hundred times as long as to read it, so most are only read.
    if !is_a_project && bytes.len() % 50 != 0 {
        for content in files.as_object().unwrap().values() {
            _ = program::files::characters::read(parse::document::Format::Json, &content.to_string(), None);
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files.as_object().unwrap() {
        std::fs::write(folder.path().join(name), content.to_string()).unwrap();
    }
    let vs = Vec::from_iter((!is_a_project).then(|| "Orc".to_owned()));
    let Some(loaded) = common::load(folder.path(), None, &vs) else { return };
    let dice = dice::SeededRng::new(dice::Seed(0));
    let mut battle = battle::Battle::start(&loaded.fight.compiled, dice, event::EventLog::off());
    while !battle.is_over() && battle.state.turn < 30 {
        battle.play_turn();
    }
});
