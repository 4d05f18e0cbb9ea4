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
        .env("TURNORDER_HOME", Folder::new().path("home"))
        .output()
    else {
        return eprintln!("skipped: there is no python3");
    };
    assert_has(&String::from_utf8_lossy(&output.stdout), &["Winner: "]);
}

#[test]
fn an_edit_leaves_the_rest_of_the_table_alone() {
    let (folder, fault) = (Folder::new(), |name| case(&format!("tests/data/faults/{name}.toml")));
    let after =
        |command: String, lines| state_after(&folder, &format!("play --no-save {command}"), lines);
    assert_eq!(
        after("--manual party".into(), "init Fighter 25; next; add Orc")["Fighter"]["initiative"],
        25
    );
    let wounded = after(
        format!("--manual {}", fault("rolled")),
        "next; damage Ogre 20; add Lair init=20; set Ogre.damage=3",
    );
    assert_eq!(wounded["Ogre"]["damage_taken"], 20);
    let derived = after(fault("derived"), "act Nova; add Squire hp=10 team=party");
    assert_eq!(
        (&derived["Boss"]["health"], &derived["Boss"]["max_health"]),
        (&json!(28), &json!(30))
    );
    assert_eq!(after(fault("mage"), "act Bolt; set Mage.mp=10; act Bolt")["Ogre"]["health"], 48);
}

#[test]
fn set_on_a_save_gives_even_the_starting_value_again() {
    let folder = Folder::new();
    folder.out(&format!("simulate {} --turns 2", case("tests/data/faults/mage.toml")));
    let events = folder.events("simulate saves/battle.json --set Mage.mp=10 --turns 1 --no-save");
    assert_eq!(of_kind(&events, "damage")[0]["health"], 48);
    assert_has(
        &folder.error("odds saves/battle.json --set Mage.effect.kind=guard"),
        &["applied already"],
    );
    assert_has(
        &folder.run("check classic --set party.health=+2").err,
        &["is set to 2", "party.health+=2", "-=", "*="],
    );
}

#[test]
fn earlier_moves_can_be_undone_whatever_a_game_is_resumed_with() {
    for flags in ["--control all", "--control y", "--set Boss.armor=1", "--seed 9", "--manual"] {
        let folder = Folder::new();
        let source = case("tests/data/faults/derived.toml");
        folder.run_with(&format!("play {source} --save g.json"), "act Bolt\nact Nova\n");
        folder.run_with(&format!("play g.json {flags}"), "next\n");
        let undone = folder.run_with("play g.json", &"undo\n".repeat(4)).out;
        assert_has(&undone, &["Undone: next", "Undone: act Nova", "Undone: act Bolt"]);
        let state = state_after(&folder, "play g.json", "");
        assert_eq!(
            (&state["Boss"]["health"], &state["Hero"]["health"]),
            (&json!(30), &json!(30)),
            "{flags}"
        );
    }
}

#[test]
fn a_history_holds_even_if_its_moves_would_now_go_otherwise() {
    let folder = Folder::new();
    folder.run_with(
        &format!("play {} --save g.json", case("tests/data/faults/derived.toml")),
        "act Bolt\n",
    );
    folder.edit("g.json", |save| {
        save["scenario"]["combatants"][0]["actions"][0]["damage"] = 9.into()
    });
    assert_eq!(state_after(&folder, "play g.json", "undo")["Boss"]["health"], 30);
    assert_eq!(state_after(&folder, "play g.json", "redo")["Boss"]["health"], 29);
}

#[test]
fn a_first_release_game_that_a_fault_shaped_opens_as_it_was_and_is_kept() {
    let (folder, old) = (
        Folder::new(),
        std::fs::read_to_string(project("tests/data/saves/v1-nova-is-back.json")).unwrap(),
    );
    folder.write("g.json", &old);
    let run = folder.run_with("play g.json", "undo\nact Nova\n");
    assert_has(&run.err, &["cannot be undone", "g.json.bak"]);
    assert_has(&run.out, &["nothing to undo", "26/30"]);
    assert_eq!(folder.read("g.json.bak"), old);
}

#[test]
fn a_save_remembers_its_bestiary_or_says_why_not() {
    let folder = Folder::new();
    folder.write("lair/beasts.toml", "combatants = [{ name = 'Troll', health = 84 }]");
    folder.write("lair/lair.toml", "bestiary = 'beasts.toml'\ncombatants = [{ name = 'Ann' }]");
    folder.run_with("play --manual lair/lair.toml --save g.json", "next\n");
    assert_eq!(state_after(&folder, "play g.json --no-save", "add Troll")["Troll"]["health"], 84);
    std::fs::remove_file(folder.path("lair/beasts.toml")).unwrap();
    let run = folder.run_with("play g.json", "add Troll\n");
    assert_has(&(run.err + &run.out), &["beasts.toml", "no such file", "health unknown"]);
}

#[test]
fn a_game_that_could_not_be_saved_ends_by_saying_so() {
    let folder = Folder::new();
    folder.write("saves", "a file in the folder's place");
    let run = folder.run_with("play duel --seed 1", "auto\n");
    assert_eq!((run.status, run.err.contains("Saved to")), (1, false));
    assert_has(&run.err, &["the game is not saved"]);
}

#[test]
fn a_team_that_never_gets_a_turn_is_told_so() {
    let run = Folder::new()
        .run(&format!("play {} --no-save --format jsonl", case("tests/data/faults/starved.toml")));
    assert_has(run.out.lines().nth_back(1).unwrap(), &["no_turn", "party never gets a turn"]);
}

#[test]
fn the_menu_reads_the_target_from_the_target() {
    assert_has(
        &Folder::new().out(&format!("play {}", case("tests/data/faults/preview.toml"))),
        &["Poison 110"],
    );
}

#[test]
fn what_is_said_to_be_saved_is_saved() {
    let folder = Folder::new();
    assert!(!folder.run_with("play duel --no-save", "save x.json\nauto\n").err.contains("Saved"));
    folder.write("beasts.toml", "combatants = [{ name = 'Yeti', health = 51 }]");
    folder.run_with("play starter --save g.json", "auto\n");
    folder.out("play g.json --set Hero.health=99 --bestiary beasts.toml");
    let state = state_after(&folder, "play g.json", "add Yeti");
    assert_eq!((&state["Hero"]["max_health"], &state["Yeti"]["health"]), (&json!(99), &json!(51)));
    assert_has(&folder.run("play g.json --manual").err, &["stays refereed"]);
}
