//! What the user cannot make again is never replaced or deleted without a copy.

use std::fs;

use crate::support::*;

fn block(name: &str, health: i32) -> String {
    format!(
        "{name}\nArmor Class 12\nHit Points {health}\nSTR 10 DEX 10 CON 10 INT 10 WIS 10 CHA 10\n"
    )
}

/// Whether any file in a folder has exactly this content.
fn is_kept(folder: &Folder, place: &str, content: &str) -> bool {
    let mut files = fs::read_dir(folder.path(place)).unwrap().map(|file| file.unwrap().path());
    files.any(|path| fs::read_to_string(path).is_ok_and(|text| text == content))
}

#[test]
fn adding_to_a_bestiary_keeps_its_other_creatures() {
    let folder = Folder::new();
    for (name, health) in [("Newt", 3), ("Toad", 5), ("Eft", 7), ("Newt", 4)] {
        assert_eq!(folder.run_with("bestiary add mine -", &block(name, health)).status, 0);
    }
    for (name, health) in [("Newt", 4), ("Toad", 5), ("Eft", 7)] {
        assert_eq!(folder.json(&format!("bestiary show {name}"))["health"], health);
    }
    folder.out("bestiary remove mine");
    assert_has(&folder.error("bestiary show Toad"), &["unknown creature"]);
    for (name, health) in [("Newt", 3), ("Toad", 5), ("Eft", 7), ("Newt", 4)] {
        assert!(is_kept(&folder, "home/bestiaries", &block(name, health)), "{name}");
    }
}

#[test]
fn a_report_replaces_only_a_report() {
    let (folder, odds) = (Folder::new(), "odds duel --runs 10 --html index.html");
    folder.write("index.html", "<p>My page</p>");
    assert_has(&folder.error(odds), &["index.html", "--force"]);
    assert_eq!(folder.read("index.html"), "<p>My page</p>");

    folder.out(&format!("{odds} --force"));
    let edited = folder.read("index.html").replace("<title>", "<title>Mine: ");
    folder.write("index.html", &edited);
    for _ in 0..3 {
        folder.out(odds);
    }
    assert!(is_kept(&folder, "", "<p>My page</p>") && is_kept(&folder, "", &edited));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn an_edited_save_outlives_any_number_of_later_battles() {
    let folder = Folder::new();
    folder.out("simulate --turns 2 --seed 1");
    folder.edit("saves/battle.json", |save| save["combatants"][0]["health"] = 1.into());
    let edited = folder.read("saves/battle.json");
    for seed in 1..=5 {
        folder.out(&format!("simulate --turns 2 --seed {seed}"));
    }
    assert!(is_kept(&folder, "saves", &edited));
    // Of the battles that a command can make again, only the one before the last is kept.
    assert_eq!(fs::read_dir(folder.path("saves")).unwrap().count(), 3);
}

#[test]
fn a_checkpoint_can_be_had_again_after_it_is_loaded() {
    let folder = Folder::new();
    folder.out("simulate --turns 2 --seed 1 --save saves/checkpoint.json");
    let checkpoint = folder.read("saves/checkpoint.json");
    for flags in ["--turns 1", "--turns 1", "--to-end"] {
        folder.out(&format!("load saves/checkpoint.json {flags}"));
        assert!(is_kept(&folder, "saves", &checkpoint), "{flags}");
    }
}

#[test]
fn a_game_saves_to_its_own_file_however_the_path_is_spelled() {
    let folder = Folder::new();
    state_after(&folder, "play duel --seed 1 --save t.json", "auto");
    let later = state_after(&folder, "play t.json --save ./t.json", "auto");
    assert_eq!(state_after(&folder, "play t.json", ""), later);
}
