//! What a release wrote, every later one must still open and reproduce. Add files to
//! tests/frozen/; never change one.

use std::fs;

use serde_json::Value;

use crate::support::*;

fn files(folder: &str, ending: &str) -> Vec<(String, String)> {
    let paths = fs::read_dir(project(&format!("tests/frozen/{folder}")))
        .unwrap()
        .map(|file| file.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|its| its == ending));
    let files: Vec<_> = wanted
        .map(|path| {
            (path.file_stem().unwrap().display().to_string(), fs::read_to_string(&path).unwrap())
        })
        .collect();
    assert!(!files.is_empty());
    files
}

/// The changelog's step for formulas that were written before version 0.3.
fn upgraded(text: &str) -> String {
    text.replace(" / ", " // ")
}

/// Objects may gain fields, and formulas are upgraded.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        (Value::String(now), Value::String(then)) => {
            [then.clone(), upgraded(then), format!("floor({})", upgraded(then))].contains(now)
        }
        _ => now == then,
    }
}

/// Streams may gain kinds of events.
#[track_caller]
fn assert_reproduces(mut now: Vec<Value>, then: &str, name: &str) {
    let then = parse_events(then);
    now.retain(|event| then.iter().any(|old| old["event"] == event["event"]));
    assert_eq!(now.len(), then.len(), "{name}");
    now.iter()
        .zip(&then)
        .for_each(|(now, then)| assert!(keeps(now, then), "{name}: {now} was {then}"));
}

#[test]
fn seeds_give_the_battles_that_they_gave() {
    for (name, events) in files("seeds", "jsonl") {
        let (source, seed) = name.split_once('-').unwrap();
        // The d20 library may be corrected, so a scenario that uses it is frozen too, written out.
        let frozen = format!("tests/frozen/seeds/{source}.json");
        let source = if project(&frozen).exists() { case(&frozen) } else { source.into() };
        assert_reproduces(
            Folder::new().events(&format!("simulate {source} --seed {seed}")),
            &events,
            &name,
        );
    }
}

#[test]
fn saves_of_version_1_open_whole_and_go_on_as_they_did() {
    assert_saves_go_on("v1");
}

#[test]
fn saves_of_version_2_open_whole_and_go_on_as_they_did() {
    assert_saves_go_on("v2");
}

#[test]
fn saves_of_version_3_open_whole_and_go_on_as_they_did() {
    assert_saves_go_on("v3");
}

#[test]
fn a_shelf_of_version_3_opens_whole() {
    let folder = Folder::new();
    for (name, content) in files("shelf-v3", "bestiary") {
        folder.write(&format!("home/bestiaries/{name}.bestiary"), content);
    }
    assert_has(&folder.out("bestiary show 'Mud Imp'"), &["health 22, armor 13", "1d6+3 slashing"]);
    // The Brute goes first, and deals 7 / 2 * 2.
    let events = folder.events("simulate --party fighter --vs Brute --seed 1 --turns 1");
    assert_eq!(of_kind(&events, "damage")[0]["amount"], 7);
}

fn assert_saves_go_on(version: &str) {
    for (name, save) in files(version, "json") {
        let folder = Folder::new();
        folder.write("save.json", &save);
        let events =
            fs::read_to_string(project(&format!("tests/frozen/{version}/{name}.jsonl"))).unwrap();
        if name.starts_with("played") {
            let played =
                folder.run_with("play save.json --format jsonl", "undo\nredo\nnext\nnext\nshow\n");
            // Ilse drops in her own turn, and rolls her first death save only in the next one.
            let wrong = r#""turn":1,"actor":"Ilse","over":false,"choices":[{"command":"auto"},{"command":"next"}],"reminders":["#;
            let events =
                events.replace(&format!("{wrong}\"Ilse is down: roll a death save.\""), wrong);
            assert_reproduces(parse_events(&played.out), &events, &name);
            continue;
        }
        folder.out("load save.json --turns 0 --save again.json");
        let [now, then] = [folder.read("again.json"), save]
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
        assert!(
            ["turn", "order", "combatants", "generator", "scenario"]
                .iter()
                .all(|key| keeps(&now[key], &then[key])),
            "{name}"
        );
        assert_reproduces(folder.events("load save.json --turns 12"), &events, &name);
    }
}

#[test]
fn the_scenarios_of_frozen_saves_give_the_same_battles_after_the_upgrade_step() {
    for version in ["v1", "v2"] {
        for (name, save) in files(version, "json") {
            if name.starts_with("played") {
                continue;
            }
            let (folder, events) = (Folder::new(), format!("tests/frozen/{version}/{name}.jsonl"));
            folder.write("save.json", upgraded(&save));
            // A save of the current version is not migrated, so only the step has changed it.
            folder.edit("save.json", |save| save["version"] = 3.into());
            let events = fs::read_to_string(project(&events)).unwrap();
            assert_reproduces(folder.events("load save.json --turns 12"), &events, &name);
        }
    }
}

#[test]
fn the_save_in_the_repository_is_what_the_first_command_writes() {
    let folder = Folder::new();
    folder.out("simulate --turns 10 --seed 42");
    // The README's commands change the file in the checkout, so it is git that is asked.
    let committed = std::process::Command::new("git")
        .args(["show", ":./saves/battle.json"])
        .current_dir(project(""))
        .output();
    match committed.ok().filter(|output| output.status.success()) {
        Some(output) => {
            assert_eq!(String::from_utf8_lossy(&output.stdout), folder.read("saves/battle.json"))
        }
        None => eprintln!("skipped: this is no git checkout"),
    }
}
