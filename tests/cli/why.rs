//! What `odds` says of rounds, of each action, and of how hard a fight is.

use serde_json::{Value, json};

use crate::support::*;

const PARTY: &str = "--party 'fighter, cleric, wizard, rogue' --level 5";

fn fight(hero: &str, dummy: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        format!(
            "combatants = [{{ name = 'Hero', team = 'party', health = 9, initiative = 9, {hero} }},
            {{ name = 'Dummy', team = 'foes', initiative = 1, armor = 11, {dummy} }}]"
        ),
    );
    folder
}

/// Uses, hit, dealt and healed, both exactly and by sampling.
#[track_caller]
fn assert_deeds(folder: &Folder, who: usize, expected: &[(&str, [f64; 4])]) {
    for (method, tolerance) in [("--exact", 1e-5), ("--runs 6000 --seed 1", 0.09)] {
        let odds = folder.json(&format!("odds f.toml {method}"));
        let actions = odds["combatants"][who]["actions"].as_array().unwrap();
        for (name, figures) in expected {
            let action = actions.iter().find(|it| it["name"] == *name).unwrap();
            for (field, figure) in ["uses", "hit", "dealt", "healed"].into_iter().zip(figures) {
                assert_within(&action[field], *figure, tolerance);
            }
        }
    }
}

#[test]
fn a_rider_gets_its_share_of_the_health_that_is_lost() {
    let riders = "on_hit = [{ name = 'Sting', damage = 2 }, { damage = 1 }]";
    let jab = format!(
        "actions = [{{ name = 'Nap', when = false, heal = 1 }}, {{ name = 'Jab', to_hit = 0, damage = 5, {riders} }}]"
    );
    // One hit in two lands, and one is enough. Of the 8 that it rolls, 2 are the sting's.
    let folder = fight(&jab, "health = 4");
    assert_deeds(&folder, 0, &[("Jab", [2.0, 0.5, 3.0, 0.0]), ("Sting", [1.0, 1.0, 1.0, 0.0])]);
    let odds = folder.json("odds f.toml --exact");
    assert_within(&odds["rounds"]["mean"], 2.0, 1e-6);
    assert_eq!(
        odds["combatants"][0]["actions"][0],
        json!({"name": "Nap", "uses": 0.0, "hit": null, "dealt": 0.0, "healed": 0.0})
    );
    assert_has(
        &folder.out("odds f.toml --exact --actions"),
        &["Sting", "Never used by Hero: Nap."],
    );
    assert!(!folder.out("odds f.toml --exact --html f.html").contains("Sting"));
    assert_has(&folder.read("f.html"), &["Sting", "Never used by"]);
}

#[test]
fn a_save_or_an_answer_takes_a_hit_away_and_an_answer_has_its_own_damage() {
    let save = "actions = { name = 'Hex', damage = 4, save = { stat = 'will', dc = 16, success = 'none' } }";
    let folder = fight(save, "health = 4, stats = { will = 0 }");
    assert_deeds(&folder, 0, &[("Hex", [4.0 / 3.0, 0.75, 4.0, 0.0])]);

    let answers =
        "health = 2, actions = [{ name = 'Parry', trigger = 'being_hit', uses = 1, cancel = true },
        { name = 'Thorns', trigger = 'taking_damage', damage = 3 }]";
    let folder = fight("actions = { name = 'Bite', damage = 2, drain = 100 }", answers);
    assert_deeds(&folder, 0, &[("Bite", [2.0, 0.5, 2.0, 2.0])]);
    assert_deeds(&folder, 1, &[("Thorns", [1.0, 1.0, 3.0, 0.0])]);
}

#[test]
fn poison_is_told_apart_and_an_order_without_rounds_has_none() {
    let dart = "actions = { name = 'Dart', uses = 1, damage = 1, effect = { kind = 'poison', amount = 2, turns = 9 } }";
    let folder = fight(dart, "health = 5");
    assert_has(&folder.out("odds f.toml --exact --actions"), &["deal 4.0 more damage"]);
    assert_eq!(folder.json("odds f.toml --exact --order timeline")["rounds"], Value::Null);
}

#[test]
fn the_rounds_of_a_save_count_from_the_start() {
    let folder = fight("damage = 1", "health = 5");
    folder.out("simulate f.toml --turns 3");
    for method in ["--exact", "--runs 9"] {
        assert_eq!(folder.json(&format!("odds saves/battle.json {method}"))["rounds"]["mean"], 5.0);
    }
}

#[test]
fn the_damage_of_the_actions_is_that_of_the_log() {
    let (folder, source) = (Folder::new(), format!("{PARTY} --vs '2 Ogre, Troll; 6 Orc'"));
    let odds = folder.json(&format!("odds {source} --runs 1 --seed 3"));
    let events =
        folder.events(&format!("simulate {source} --seed {}", odds["teams"][0]["typical_win"]));
    let all = odds["combatants"].as_array().unwrap();
    let sum = |list: &[Value], field: &str| {
        list.iter().map(|it| it[field].as_f64().unwrap()).sum::<f64>()
    };
    assert!((sum(all, "dealt") - sum(all, "taken")).abs() < 1e-9);
    for one in &all[..4] {
        let actions = one["actions"].as_array().unwrap();
        assert_within(&one["dealt"], sum(actions, "dealt"), 1e-9);
        let is_its = |it: &&Value| it["actor"] == one["name"];
        let uses = ["action", "on_hit"]
            .map(|kind| of_kind(&events, kind).into_iter().filter(is_its).count());
        assert_eq!(sum(actions, "uses"), (uses[0] + uses[1]) as f64);
    }
}

#[test]
fn the_verdict_goes_by_the_cost_and_the_book_by_its_budget() {
    let folder = Folder::new();
    // A fighter of level 1 has 12 health, and budgets of 50, 75 and 100.
    let verdict = |damage: u32, challenge: &str| {
        let brute = format!(
            "name = 'Brute', health = 1, initiative = 99, challenge = '{challenge}', actions = {{ name = 'Blow', uses = 1, damage = {damage} }}"
        );
        folder.write("b.toml", format!("combatants = [{{ {brute} }}]"));
        let odds = folder.json("odds --party fighter --vs Brute --bestiary b.toml --runs 200");
        json!([odds["difficulty"], odds["xp"], odds["xp_budget"]])
    };
    assert_eq!(verdict(2, "1/4"), json!(["easy", 50, "low"]));
    assert_eq!(verdict(3, "1/2"), json!(["medium", 100, "high"]));
    assert_eq!(verdict(6, "3"), json!(["hard", 700, "above"]));
    assert_eq!(verdict(30, "0"), json!(["deadly", 10, "low"]));
    let told = folder.out("odds --party fighter --vs Brute --bestiary b.toml --runs 200");
    assert_has(&told, &["The fight is deadly", "By the 2014 rules", "medium if it costs 20%"]);
    assert_eq!(
        folder.json("odds --party fighter --level 9 --vs Rat --runs 30")["difficulty"],
        Value::Null
    );
    assert_eq!(folder.json("odds duel --runs 200")["difficulty"], Value::Null);
}
