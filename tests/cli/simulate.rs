use std::process::Stdio;

use crate::support::*;

#[test]
fn seed_42_shows_every_effect_a_death_and_a_rejection() {
    let events = Folder::new().events("simulate --turns 10 --seed 42");
    for kind in ["haste", "slow", "stun"] {
        assert!(of_kind(&events, "effect").iter().any(|event| event["kind"] == kind), "{kind}");
    }
    assert!(!of_kind(&events, "death").is_empty());
    assert_eq!(of_kind(&events, "rejected")[0]["reason"], "dead");
    assert_eq!(of_kind(&events, "turn").len(), 10);
    assert!(of_kind(&events, "end").is_empty());
}

#[test]
fn the_log_keeps_its_layout() {
    let folder = Folder::new();
    for language in ["en", "ru"] {
        let log = folder.out(&format!("simulate --turns 10 --seed 42 --lang {language}"));
        assert!(log.lines().all(|line| line.chars().count() <= 80));
        insta::assert_snapshot!(format!("classic-{language}"), log);
    }
}

#[test]
fn a_russian_locale_gives_russian() {
    let output = Folder::new().command("simulate").env("LC_ALL", "ru_RU.UTF-8").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["=== НАЧАЛО БОЯ ==="]);
}

#[test]
fn animating_adds_swaps_and_changes_nothing() {
    let folder = Folder::new();
    let plain = folder.events("simulate --seed 42 --save plain.json");
    let mut animated = folder.events("--animate-sort simulate --seed 42 --save animated.json");
    // The file lists the Mage (115) before the Paladin (120).
    assert_eq!(animated[0], serde_json::json!({"event": "swap", "up": "Paladin", "down": "Mage"}));
    animated.retain(|event| event["event"] != "swap");
    assert_eq!(animated, plain);
    assert_eq!(folder.read("animated.json"), folder.read("plain.json"));
    let text = folder.out("--animate-sort");
    assert_has(&text, &["Paladin (120) swaps above Mage (115)", "comparisons"]);
    assert!(!text.contains('\x1b'));
}

#[test]
fn colour_comes_in_a_pipe_only_when_asked_for() {
    assert!(Folder::new().out("simulate --color always").contains("\x1b[36m"));
}

#[test]
fn three_cards_make_a_seed() {
    let folder = Folder::new();
    assert_has(&folder.out("simulate --seed-cards 7,10,6"), &["seed 968", "0.440601"]);
    assert_eq!(folder.events("simulate --seed-cards 7,10,6"), folder.events("simulate --seed 968"));
    assert_eq!(folder.run("simulate --seed-cards 7,10").status, 2);
}

#[test]
fn an_early_end_is_told() {
    assert_has(&Folder::new().out("simulate --turns 5000 --seed 1"), &["ended early", "Winner: "]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        folder.command("simulate --to-end").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
