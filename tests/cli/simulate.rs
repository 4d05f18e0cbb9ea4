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

/// The exit status of a game that starts with one signal ignored, and is sent one while it waits.
#[cfg(target_os = "linux")]
fn status_after_signal(ignored: &str, sent: &str) -> Option<i32> {
    use std::io::{Read, Write};
    use std::process::Command;

    // The tests themselves may have been started with signals ignored.
    let mut game = Command::new("env")
        .args(["--default-signal", &format!("--ignore-signal={ignored}")])
        .args([BINARY, "play", "--no-save"])
        .env("TURNORDER_HOME", Folder::new().path("home"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // It watches for signals before it prints anything.
    game.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let kill = format!("kill -{sent} {}", game.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    // Its input stays open, so that only the signal or this command can end it.
    let mut input = game.stdin.take().unwrap();
    if sent == ignored {
        input.write_all(b"odds\nquit\n").unwrap();
    }
    game.wait_with_output().unwrap().status.code()
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_signal_stays_ignored_and_the_others_still_ask_to_stop() {
    for ignored in ["HUP", "INT", "TERM"] {
        for sent in ["HUP", "INT", "TERM"] {
            let status = if sent == ignored { 0 } else { 130 };
            assert_eq!(status_after_signal(ignored, sent), Some(status), "{ignored}, {sent}");
        }
    }
}
