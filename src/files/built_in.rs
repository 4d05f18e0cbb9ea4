//! The scenarios in examples/ that are built into the binary.

/// Pairs each name with the text of its TOML file in a folder of the repository.
macro_rules! embed {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../../", $folder, "/", $name, ".toml")))),*]
    };
}
pub(super) use embed;

/// The scenario that `play` starts if it is given no source.
pub const FIRST_GAME: &str = "bridge";
pub const CLASSIC: &str = "classic";

/// Each scenario's name and text. The first is the simplest, and the default of `new`.
pub const SCENARIOS: &[(&str, &str)] = &embed!("examples":
    "starter", "classic", "bridge", "duel", "troll", "mages", "ambush", "arena", "party", "boss",
    "league", "railway", "crypt", "dragon", "lich", "day", "dungeon"
);

/// The game that is made of sheets, and its files, with the rules first.
pub const GAME: &str = "vale";
pub const GAME_FILES: [(&str, &str); 5] = [
    ("rules.toml", include_str!("../../examples/vale/rules.toml")),
    ("creatures.csv", include_str!("../../examples/vale/creatures.csv")),
    ("encounters.csv", include_str!("../../examples/vale/encounters.csv")),
    ("growth.csv", include_str!("../../examples/vale/growth.csv")),
    ("skills.csv", include_str!("../../examples/vale/skills.csv")),
];

pub fn find(name: &str) -> Option<&'static str> {
    SCENARIOS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| *text)
}

/// Those of the scenarios, and that of the game.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    SCENARIOS.iter().map(|(name, _)| *name).chain([GAME])
}
