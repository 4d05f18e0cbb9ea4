use serde_json::json;

use crate::support::*;

fn sample(name: &str) -> String {
    case(&format!("tests/data/bestiaries/{name}"))
}

#[test]
fn every_format_gives_the_same_creature_and_so_does_our_own() {
    let folder = Folder::new();
    // Not every file says these, and each has its own wording.
    let creature = |file: &str| {
        let mut creature = folder.json(&format!("import {file}"))["combatants"][0].clone();
        creature
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["text", "kind", "challenge"].contains(&key.as_str()));
        creature["traits"].as_array_mut().unwrap().retain(|it| it["condition"] != "Monstrosity");
        creature
    };
    let odds = |file: &str| {
        folder.json(&format!("odds party --vs Mirefang --bestiary {file} --seed 1 --runs 50"))["turns"].clone()
    };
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
        "paste.txt",
        "homebrewery.md",
        "obsidian.md",
        "5etools.json",
    ]
    .map(sample)
    .iter()
    .chain([&"ours.toml".into()])
    {
        assert_eq!(creature(file), first, "{file}");
        assert_eq!(odds(file), odds(&sample("database.json")), "{file}");
    }
}

#[test]
fn a_bad_record_is_named_and_loses_nothing_else() {
    let folder = Folder::new();
    assert_has(
        &folder.run(&format!("import {}", sample("database.json"))).err,
        &["record 2 (Broken): its hit points", "record 3 (mirefang)", "the first is used"],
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
    assert_has(&report, &["Mirefang 2", "Reek", "not magical"]);
    assert!(!report.contains("Ogre"));
    assert_has(&folder.out("check duel --vs 'Wolves x2, 1 ogre, wolf'"), &["Wolf ×3", "Ogre"]);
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

#[test]
fn a_long_dash_in_dice_is_a_minus() {
    let read = Folder::new().json(&format!("import {}", case("tests/data/faults/em-dash.json")));
    let nip = &read["combatants"][0]["actions"][0];
    assert_eq!([&nip["name"], &nip["damage"]], ["Nip", "1d6-1"]);
}

#[test]
fn saves_of_other_games_are_kept_and_noted_in_every_format() {
    let folder = Folder::new();
    let read = folder.json(&format!("import {}", case("tests/data/faults/other-saves.json")));
    let (stats, notes) = (&read["combatants"][0]["stats"], &read["combatants"][0]["notes"]);
    assert_eq!([&stats["fort_save"], &stats["ref_save"], &stats["will_save"]], [9, 7, 8]);
    assert_has(&notes.to_string(), &["Fort +9", "Ref +7", "Will +8"]);
    let saves =
        json!([{"Name": "Concentration", "Modifier": 4}, {"Name": "Wis.", "Modifier": "−1"}]);
    let keyed = json!({"concentration": 4, "wisdom": -1});
    for record in [
        json!({"Name": "A", "HP": {"Value": 5}, "AC": {"Value": 9}, "Saves": saves}),
        json!({"name": "A", "hit_points": 5, "armor_class": 9, "saving_throws_all": keyed}),
        json!({"name": "A", "hit_points": 5, "armor_class": 9, "concentration_save": 4, "wisdom_save": -1}),
    ] {
        folder.write("b.json", record.to_string());
        let stats = &folder.json("import b.json")["combatants"][0]["stats"];
        assert_eq!(
            [&stats["concentration_save"], &stats["con_save"], &stats["wis_save"]],
            [4, 0, -1]
        );
    }
}

#[test]
fn a_file_of_another_kind_is_told_for_what_it_is() {
    let folder = Folder::new();
    for file in ["database.json", "open5e-v1.json", "improved-initiative.json", "battler.csv"] {
        for command in ["check", "play"] {
            let error = folder.error(&format!("{command} {}", sample(file)));
            assert_has(&error, &["it is a bestiary", "--vs \"2 Mire", "--bestiary"]);
        }
    }
    let teamless = case("tests/data/faults/attack-columns.csv");
    assert_has(&folder.error(&format!("odds {teamless}")), &["team", "--bestiary"]);
    assert_has(
        &folder.run(&format!("check {}", case("examples/bestiary.toml"))).err,
        &["--bestiary"],
    );
    folder.write("log", folder.out("simulate duel --format jsonl"));
    assert_has(&folder.error("check log"), &["the log of a battle"]);
    assert_has(&folder.error("sort saves/battle.json"), &["not a table"]);
    folder.write("list.json", r#"[{"name": "Imp", "health": 7, "damage": 1}]"#);
    assert_eq!(folder.json("import list.json")["combatants"][0]["health"], 7);
}

#[test]
fn one_page_of_a_reply_says_that_there_are_others() {
    let folder = Folder::new();
    let imp = json!({"name": "Imp", "hit_points": 5, "armor_class": 9});
    let warnings = |next: Option<&str>, previous: Option<&str>| {
        let page = json!({"count": 120, "next": next, "previous": previous, "results": [imp]});
        folder.write("page.json", page.to_string());
        folder.run("check party --vs Imp --bestiary page.json").err
    };
    assert_has(&warnings(Some("/?page=2"), None), &["one page of 120", "next is at /?page=2"]);
    assert_has(&warnings(None, Some("/?page=1")), &["previous is at /?page=1"]);
    assert!(!warnings(None, None).contains("one page"));
}

#[test]
fn import_writes_nothing_that_steers_a_terminal() {
    let folder = Folder::new();
    let text = "a\u{202e}b\u{2066}c\u{9b}";
    let traits = json!([{"name": text, "desc": text}]);
    let imp = json!({"name": text, "hit_points": 5, "armor_class": 9, "special_abilities": traits});
    folder.write("b.json", imp.to_string());
    for format in ["toml", "json"] {
        let out = folder.out(&format!("import b.json --format {format}"));
        assert!(!out.contains(['\u{202e}', '\u{2066}', '\u{9b}']), "{out}");
        folder.write("ours", out);
        assert_eq!(folder.json("import ours")["combatants"][0]["health"], 5);
    }
}

#[test]
fn a_table_loses_only_its_spoiled_rows_and_names_its_unread_columns() {
    let folder = Folder::new();
    for table in [
        "name,hp,ac,dex,Lair\nImp,5,9,1,cave\nOrc,2026-03-04,9,1,\nTotal,5,18,2,",
        "name,hp,ac,dex,attack_parameters,Lair\nImp,5,9,1,,cave\nOrc,5,9,4-Mar,,\nTotal,10,18,1,,",
    ] {
        folder.write("b.csv", table);
        assert_eq!(folder.json("import b.csv")["combatants"].as_array().unwrap().len(), 1);
        for line in ["import b.csv", "check party --vs Imp --bestiary b.csv"] {
            assert_has(&folder.run(line).err, &["b.csv: line 3", "change nothing: Lair"]);
        }
    }
}

#[test]
fn a_row_that_is_given_a_spell_still_attacks_by_the_rules_formula() {
    let folder = Folder::new();
    folder.write(
        "all.csv",
        "name,team,health,initiative,attack\nPriest,party,9,2,4\nBat,foes,4,1,0\n",
    );
    let priest = "{ from = 'Priest', actions = [{ name = 'Cure', heal = 3 }] }";
    let head = "bestiary = 'all.csv'\nrules.damage = 'attack'";
    folder.write("f.toml", format!("{head}\ncombatants = [{priest}, {{ from = 'Bat' }}]"));
    assert_within(&folder.json("odds f.toml --exact")["combatants"][0]["dealt"], 4.0, 1e-9);
}

#[test]
fn a_formula_that_reads_hp_is_pointed_to_health() {
    let folder = Folder::new();
    folder
        .write("f.toml", "combatants = [{ name = 'A', team = 'x', health = 1, stats = { mp = 1 }, damage = 'target.HP' }]");
    assert_has(&folder.error("check f.toml"), &["did you mean \"health\""]);
}

#[test]
fn a_text_of_too_many_stat_blocks_names_the_limit() {
    let folder = Folder::new();
    folder.write("book.md", "Imp\nAC 12\nHP 7\n".repeat(50_001));
    assert_has(&folder.error("import book.md"), &["limit of 50,000"]);
}
