//! Recognizes the files of games and tools that cannot be imported, to give a helpful error.

use anyhow::{Result, bail};

const PASTE_HINT: &str = "copy the stat block's text instead, and paste it into a file or into `turnorder bestiary add NAME -`";
pub const OTHER_GAME_HINT: &str = "only the fifth edition's stat blocks are read, so write the creature by hand, starting from `turnorder new starter`";

/// Each name, with the strings that must all be in a file to identify it.
const OTHER_GAMES: [(&str, &[&str]); 5] = [
    ("Pathfinder", &["\"fortitude\"", "\"reflex\"", "\"system\""]),
    ("Pathfinder", &["Fort +", "Ref +", "Will +"]),
    ("Pathfinder", &["Fort** +", "Ref** +", "Will** +"]),
    ("the third edition", &["flat-footed", "touch"]),
    ("an old-school game", &["THAC0"]),
];
const OTHER_TOOLS: [(&str, &[&str]); 6] = [
    ("Foundry VTT", &["\"system\"", "\"abilities\"", "\"attributes\""]),
    ("Foundry VTT", &["\"data\"", "\"abilities\"", "\"attributes\"", "\"items\""]),
    ("D&D Beyond", &["\"averageHitPoints\""]),
    ("D&D Beyond", &["\"baseHitPoints\""]),
    ("Fight Club", &["<monster>", "<name>"]),
    ("Fight Club", &["<compendium"]),
];

fn find(kinds: &[(&'static str, &[&str])], text: &str) -> Option<&'static str> {
    let found =
        kinds.iter().find(|(_, markers)| markers.iter().all(|marker| text.contains(marker)));
    found.map(|(name, _)| *name)
}

pub fn reject_other_game(text: &str) -> Result<()> {
    match find(&OTHER_GAMES, text) {
        Some(game) => bail!("it is written for {game}; {OTHER_GAME_HINT}"),
        None => Ok(()),
    }
}

/// Call this only on a file from which nothing could be read.
pub fn reject(text: &str) -> Result<()> {
    reject_other_game(text)?;
    match find(&OTHER_TOOLS, text) {
        Some(tool) => bail!("it is a file of {tool}, which is not read; {PASTE_HINT}"),
        None => Ok(()),
    }
}
