use serde_json::json;

use crate::support::*;

#[test]
fn letting_tactics_play_every_turn_is_simulate() {
    let folder = Folder::new();
    let mut played = parse_events(
        &folder.run_with("play boss --seed 4 --format jsonl --no-save", &"auto\n".repeat(60)).out,
    );
    played.retain(|event| event["event"] != "choices" && event["event"] != "error");
    assert_eq!(played, folder.events("simulate boss --seed 4 --no-save"));
}

#[test]
fn questions_and_bad_commands_change_nothing() {
    let folder = Folder::new();
    folder.run_with("play duel --seed 1 --save plain.json", "auto\nauto\n");
    let run = folder.run_with(
        "play duel --seed 1 --save asked.json",
        "odds\nauto\nhint\nshow\nhelp\ndamge W 1\ndamage W 1\nact\nheal w1 -3\nauto\n",
    );
    assert_has(
        &run.out,
        &[
            "If everyone follows tactics",
            "Best: Attack",
            "Did you mean \"damage\"?",
            "could be Warrior 1, Warrior 2",
        ],
    );
    assert_eq!(folder.read("asked.json"), folder.read("plain.json"));
}

#[test]
fn a_game_goes_on_in_its_own_file_and_can_still_be_undone() {
    let folder = Folder::new();
    assert_has(
        &folder.run_with("play troll --seed 1", "act attack\n").err,
        &["turnorder play saves/play-1.json"],
    );
    let saved = folder.read("saves/play-1.json");
    folder.out("load saves/play-1.json");
    assert_has(&folder.error("simulate --save saves/play-1.json"), &["played by hand"]);
    assert_eq!(folder.read("saves/play-1.json"), saved);
    assert_has(
        &folder.run_with("play saves/play-1.json", "undo\n").out,
        &["Undone: act attack", "135/135"],
    );
    folder.run_with("play saves/play-1.json", "redo\n");
    assert_eq!(folder.read("saves/play-1.json"), saved);
}

#[test]
fn a_simulated_save_is_played_in_a_new_file() {
    let folder = Folder::new();
    folder.out("simulate troll --seed 1 --turns 1");
    let simulated = folder.read("saves/battle.json");
    folder.run_with("play saves/battle.json", "next\n");
    assert_eq!(folder.read("saves/battle.json"), simulated);
    assert!(folder.path("saves/play-1.json").exists());
}

#[test]
fn a_referee_needs_only_names() {
    let folder = Folder::new();
    folder.write("table.csv", "name\nAnn\nBob\n");
    let script = "init Ann 5\ninit Bob 9\nadd 2 Rat hp=3 init=7 team=rats\nnext\ndamage Ann, Rat* 4\nodds\nshow\n";
    let events = parse_events(
        &folder.run_with("play table.csv --manual --format jsonl --save t.json", script).out,
    );
    assert_eq!(of_kind(&events, "turn")[0]["actor"], "Bob");
    assert_eq!(of_kind(&events, "damage")[0]["health"], json!(null));
    assert_eq!((of_kind(&events, "death").len(), of_kind(&events, "end").len()), (2, 0));
    assert_eq!(of_kind(&events, "error")[0]["code"], "no_odds");
    assert_has(&folder.out("play t.json"), &["4 taken", "Bob's turn"]);
    assert_has(&folder.error("odds t.json"), &["health is known"]);
}

#[test]
fn the_example_client_plays_to_the_end() {
    let Ok(output) = std::process::Command::new("python3")
        .arg(project("examples/client.py"))
        .arg(BINARY)
        .output()
    else {
        return eprintln!("skipped: there is no python3");
    };
    assert_has(&String::from_utf8_lossy(&output.stdout), &["Winner: "]);
}
