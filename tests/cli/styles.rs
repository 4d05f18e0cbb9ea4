//! Styles of play, and the search for skilled tactics. Each fight is small enough to reason out.

use serde_json::{Value, json};

use crate::support::*;

/// The Hero fells the Rat in one blow, the Mage in two and the Brute in three. If it starts with
/// the Mage it loses 17 of its 25 health, and with anyone else it dies.
const MAGE: &str = r#"
combatants = [
  { name = "Hero", team = "party", health = 25, initiative = 9, damage = 10 },
  { name = "Brute", team = "monsters", health = 30, initiative = 3, damage = 1 },
  { name = "Rat", team = "monsters", health = 10, initiative = 2, damage = 1 },
  { name = "Mage", team = "monsters", health = 20, initiative = 1, damage = 10 },
]"#;

/// The Hero needs its one Bomb for the Ogre, but its tactics throw it at the Rat.
const BOMB: &str = r#"
combatants = [{ name = "Hero", health = 10, initiative = 9, damage = 1, actions = { name = "Bomb", uses = 1, damage = 50 } }]
fights = [
  { combatants = [{ name = "Rat", health = 2, initiative = 1, damage = 1 }] },
  { combatants = [{ name = "Ogre", health = 50, initiative = 1, damage = 10 }] },
]"#;

fn folder_with(scenario: &str) -> Folder {
    let folder = Folder::new();
    folder.write("f.toml", scenario);
    folder
}

#[track_caller]
fn exact_win(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("odds {arguments} --exact"))["teams"][0]["win"].clone()
}

/// The name and the target of each strike that this combatant makes.
fn strikes(events: &[Value], actor: &str) -> Vec<String> {
    let own = events.iter().filter(|it| it["actor"] == actor && it["target"].is_string());
    own.map(|it| format!("{} {}", it["action"], it["target"]).replace('"', "")).collect()
}

#[test]
fn one_who_only_attacks_strikes_the_first_enemy_with_what_costs_nothing() {
    let folder = folder_with(MAGE);
    let played = |flags| folder.events(&format!("simulate f.toml --no-save --turns 4 {flags}"));
    assert_eq!(strikes(&played(""), "Hero")[0], "Attack Rat");
    assert_eq!(strikes(&played("--play attack"), "Hero")[0], "Attack Brute");
    let actions = "actions = [{ name = 'Bolt', uses = 1, damage = 30 }, { name = 'Fight', damage = 10, when = false }]";
    folder.write(
        "f.toml",
        MAGE.replace("initiative = 9, damage = 10", &format!("initiative = 9, {actions}")),
    );
    assert_eq!(strikes(&played("--play attack"), "Hero")[0], "Fight Brute");
}

#[test]
fn random_play_draws_evenly_among_what_has_a_use_and_among_the_targets() {
    // Only Smite on the Assassin saves the Hero. Burn, Cure and Flee have no use, so that is one of
    // two actions on one of two targets.
    let folder = folder_with(
        r#"
[[combatants]]
name = "Hero"
team = "party"
health = 1
initiative = 9
damage = 1
actions = [
  { name = "Burn", damage = 10, type = "fire" },
  { name = "Cure", heal = 5, target = "self" },
  { name = "Flee", effect = { kind = "leave" } },
  { name = "Smite", damage = 10, when = false },
]
[[combatants]]
name = "Assassin"
team = "monsters"
health = 10
initiative = 2
damage = 1
immune = "fire"
[[combatants]]
name = "Dummy"
team = "monsters"
health = 3
initiative = 1
immune = "fire"
"#,
    );
    assert_within(&exact_win(&folder, "f.toml --play random"), 0.25, 1e-9);
}

#[test]
fn a_plain_odds_shows_how_much_the_play_matters() {
    let folder = folder_with(MAGE);
    let odds = folder.json("odds f.toml --html page.html");
    let rows = odds["plays"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|row| json!([row["play"]["party"], row["win"]])).collect();
    assert_eq!(rows, [json!(["attack", 0.0]), json!(["tactics", 0.0]), json!(["skilled", 1.0])]);
    assert_eq!(odds["changes"][0]["win"], 1.0);
    assert_has(
        &folder.read("page.html"),
        &["That depends on the play", "plays well", "Playing well means", "(+100)"],
    );
    for flags in ["--runs 10", "--precision 5%", "--exact", "--play attack"] {
        assert_eq!(folder.json(&format!("odds f.toml {flags}"))["plays"], json!([]));
    }
    assert_has(&folder.out("odds f.toml --exact --play all --lang ru"), &["играет умело", "100%"]);
}

#[test]
fn the_enemies_of_a_d20_party_may_play_well_too() {
    // The Ogre fells anyone in one blow, and is felled in the second round only if the Archer lives.
    let folder = folder_with(
        r#"
combatants = [
  { name = "Squire", team = "party", health = 5, initiative = 8, damage = 1 },
  { name = "Archer", team = "party", health = 9, initiative = 9, damage = 10 },
  { name = "Ogre", team = "monsters", health = 20, initiative = 1, damage = 10, challenge = 1 },
]"#,
    );
    let plays = &folder.json("odds f.toml --exact --play all")["plays"];
    assert_eq!(plays[3]["play"], json!({"party": "skilled", "monsters": "skilled"}));
    assert_eq!([&plays[2]["win"], &plays[3]["win"]], [1.0, 0.0]);
    assert_eq!(exact_win(&folder, "f.toml --play monsters=skilled"), 0.0);
    let events = parse_events(
        &folder.run_with("play f.toml --play skilled --no-save --format jsonl", "wait\nwait\n").out,
    );
    assert_eq!(strikes(&events, "Ogre"), ["Attack Archer"]);
}

#[test]
fn skilled_play_goes_on_from_a_save_and_stays_in_the_next() {
    let folder = folder_with(MAGE);
    folder.out("simulate f.toml --set Brute.initiative=10 --turns 1 --save s.json");
    assert_eq!(
        [exact_win(&folder, "s.json"), exact_win(&folder, "s.json --play skilled")],
        [0.0, 1.0]
    );
    folder.out("simulate s.json --play skilled --turns 0 --save skilled.json");
    assert_eq!(exact_win(&folder, "skilled.json"), 1.0);
    assert_has(&folder.error("solve s.json --write new.toml"), &[".json"]);
}

#[test]
fn solve_explains_a_series_and_writes_tactics_that_give_the_same_odds() {
    let folder = folder_with(BOMB);
    let solved = folder.json("solve f.toml --write better.toml");
    assert_eq!(
        [&solved["baseline"]["win"], &solved["win"], &solved["changes"][0]["win"]],
        [0.0, 1.0, 1.0]
    );
    assert_has(solved["changes"][0]["change"].as_str().unwrap(), &["Hero", "Bomb"]);
    assert_eq!(exact_win(&folder, "better.toml"), 1.0);
    assert_eq!(folder.json("check better.toml")["fights"].as_array().unwrap().len(), 2);
    assert_has(&folder.error("solve f.toml --write f.toml"), &["--force"]);
    assert_eq!(folder.read("f.toml"), BOMB);
}

// The optimum was computed from the rules by a separate program.
#[test]
fn the_search_comes_near_the_best_possible_play_on_any_threads() {
    let (folder, potion) = (Folder::new(), case("tests/data/cases/potion.toml"));
    let line = format!("odds {potion} --play all --exact --seed 1");
    let odds = folder.json(&format!("{line} --threads 1"));
    assert_within(&odds["plays"][2]["win"], 0.955449412984, 0.02);
    assert_eq!(odds, folder.json(&format!("{line} --threads 3")));
}

#[test]
fn tune_weigh_and_suggest_take_a_style() {
    let folder = folder_with(MAGE);
    // Starting with the Brute costs 12 + 12 + 11 + 10 + 10 health, and with the Mage 17.
    for (style, least_health) in [("attack", 56), ("skilled", 18)] {
        let range = format!("{}..{least_health}", least_health - 1);
        let curve = &folder.json(&format!("tune f.toml --vary Hero.health={range} --play {style}"))
            ["curve"];
        assert_eq!([&curve[0]["win"], &curve[1]["win"]], [0.0, 1.0], "{style}");
    }
    let found = folder.json("suggest party --play attack --count 1 --name rat --seed 1");
    assert_eq!(found["play"], json!({"party": "attack"}));
}

#[test]
fn weigh_searches_again_after_taking_an_action_away() {
    // Either spell wins at once. Tactics try neither, and skilled play needs only one.
    let folder = folder_with(
        r#"
combatants = [
  { name = "Hero", team = "party", health = 1, initiative = 9, damage = 1, actions = [
    { name = "Fire", damage = 50, when = false }, { name = "Ice", damage = 50, when = false },
  ] },
  { name = "Ogre", team = "monsters", health = 20, initiative = 1, damage = 5 },
]"#,
    );
    let weighed = folder.json("weigh f.toml --play skilled --only Hero");
    assert_eq!(weighed["win"], 1.0);
    let changes = weighed["changes"].as_array().unwrap().iter();
    let removals = changes.filter(|it| it["change"].as_str().unwrap().starts_with("without"));
    assert_eq!(Vec::from_iter(removals.map(|it| &it["win"])), [0.0]);
}

#[test]
fn a_wrong_style_is_named_with_its_cure() {
    let folder = folder_with(MAGE);
    assert_has(
        &folder.run("odds f.toml --play clever").err,
        &["attack, random, tactics or skilled"],
    );
    assert_has(&folder.error("odds f.toml --play monstres=attack"), &["monsters"]);
    for line in [
        "simulate f.toml --play all",
        "odds f.toml --play all --play attack",
        "play f.toml --control all --play skilled",
    ] {
        assert_eq!(folder.run(line).status, 2, "{line}");
    }
}

#[test]
fn the_search_says_when_it_cannot_judge() {
    let folder = folder_with(MAGE);
    let health = "--set party.health=9000000 --set monsters.health=9000000";
    let run = folder
        .run(&format!("odds f.toml {health} --set rules.max_turns=200000 --play skilled --runs 1"));
    assert_has(&run.err, &["too long for the search"]);
}

#[test]
fn threat_is_the_mean_damage_in_a_round_of_a_fight_of_four() {
    let threat = |keys: &str| {
        let folder = folder_with(&format!(
            "combatants = [
              {{ name = 'A', team = 'a', health = 40, initiative = 9, armor = 16, damage = 'target.threat' }},
              {{ name = 'B', team = 'b', health = 900, initiative = 1, {keys} }},
            ]"
        ));
        of_kind(&folder.events("simulate f.toml --no-save --turns 1"), "damage")[0]["amount"]
            .clone()
    };
    assert_eq!(threat("damage = '2d6+3', attacks = 2, to_hit = 5"), 10);
    assert_eq!(
        threat("damage = 4, actions = { name = 'Nova', damage = 40, uses = 1, when = false }"),
        (40 + 3 * 4) / 4
    );
    assert_eq!(
        threat("damage = 4, actions = { name = 'Jab', free = true, damage = 10, hit_chance = 50 }"),
        4 + 5
    );
    // A lost turn counts as a quarter of the target's health.
    assert_eq!(threat("actions = { name = 'Gaze', effect = { kind = 'stun', turns = 1 } }"), 10);
    assert_eq!(threat("damage = 4, stats = { threat = 7 }"), 7);
}

#[test]
fn a_refereed_save_takes_a_style_although_one_who_left_had_no_health() {
    let folder = folder_with(MAGE);
    folder.run_with("play f.toml --manual --save s.json", "add Bob team=party\nremove Bob\n");
    assert_eq!(folder.json("odds s.json --exact --play all")["plays"][2]["win"], 1.0);
    folder.out("solve s.json --write better.json");
    assert_eq!(exact_win(&folder, "better.json"), 1.0);
    folder.out("simulate s.json --play skilled --turns 1 --save on.json");
    assert_eq!(exact_win(&folder, "on.json"), 1.0);
}
