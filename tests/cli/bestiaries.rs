use serde_json::json;

use crate::support::*;

fn sample(name: &str) -> String {
    case(&format!("tests/data/bestiaries/{name}"))
}

#[test]
fn every_format_gives_the_same_creature_and_so_does_our_own() {
    let folder = Folder::new();
    let creature = |file: &str| folder.json(&format!("import {file}"))["combatants"][0].clone();
    let first = creature(&sample("database.json"));
    assert_eq!(
        [&first["health"], &first["armor"], &first["initiative"], &first["resist"]],
        [&json!(45), &json!(14), &json!("d20+1"), &json!(["cold"])]
    );
    assert_eq!(
        [
            &first["actions"][0]["recharge"],
            &first["actions"][1]["strikes"][1]["attacks"],
            &first["stats"]["dex_save"]
        ],
        [5, 2, 3]
    );
    folder.write("ours.toml", folder.out(&format!("import {}", sample("database.json"))));
    for file in [
        "open5e-v1.json",
        "open5e-v2.json",
        "improved-initiative.json",
        "improved-initiative-older.json",
    ]
    .map(sample)
    .iter()
    .chain([&"ours.toml".into()])
    {
        assert_eq!(creature(file), first, "{file}");
    }
}

#[test]
fn a_bad_record_is_named_and_loses_nothing_else() {
    let folder = Folder::new();
    assert_has(
        &folder.run(&format!("import {}", sample("database.json"))).err,
        &["record 2 (Broken): its hit points", "record 3 (mirefang)", "the first stands"],
    );
    let run = folder.run(&format!("import {}", sample("battler.csv")));
    assert_has(&run.err, &["line 3 (stump)", "line 4 (shifted)"]);
    assert_has(&run.out, &["Mire Fang", "1d10+4", "2d6+4", "regenerate", "NO BREATH", "Stump"]);
    assert_eq!(
        folder.json(&format!("import {}", sample("improved-initiative.json")))["combatants"][1]["at_zero"],
        "down"
    );
}

#[test]
fn vs_replaces_the_other_teams_and_the_odds_name_what_is_left_out() {
    let folder = Folder::new();
    let report = folder.out(&format!(
        "odds party --vs '2 mirefangs' --runs 100 --bestiary {}",
        sample("open5e-v2.json")
    ));
    assert_has(&report, &["Mirefang 2", "Reek", "nonmagical"]);
    assert!(!report.contains("Ogre"));
    assert_has(&folder.out("check boss --vs 'Wolves x2, 1 ogre, wolf'"), &["Wolf ×3", "Ogre"]);
    assert_has(&folder.error("odds party --vs '2 Oger'"), &["did you mean \"Ogre\"?"]);
}

#[test]
fn from_takes_a_creature_and_its_save_needs_no_other_file() {
    let folder = Folder::new();
    folder.write(
        "fights/beasts.json",
        std::fs::read(project("tests/data/bestiaries/open5e-v2.json")).unwrap(),
    );
    folder.write("fights/f.toml", "bestiary = 'beasts.json'\ncombatants = [{ from = 'MIREFANG' }, { from = 'Mirefang', name = 'Pet', team = 'a', health = 9, resist = [], damage = 2 }]");
    let pet = folder.json("check fights/f.toml")["scenario"]["combatants"][1].clone();
    assert_eq!(
        [&pet["health"], &pet["armor"], &pet["resist"], &pet["to_hit"]],
        [&json!(9), &json!(14), &json!(null), &json!(6)]
    );
    folder.out("simulate fights/f.toml --turns 0");
    folder.run_with(
        "play --manual --bestiary fights/beasts.json --save table.json",
        "add 2 mirefangs\nnext\n",
    );
    std::fs::remove_dir_all(folder.path("fights")).unwrap();
    assert_has(&folder.out("load saves/battle.json --to-end"), &["Winner"]);
    assert_has(
        &folder.run_with("play table.json", "undo\n").out,
        &["45/45", "Not modelled: Reek", "Undone: next"],
    );
}
