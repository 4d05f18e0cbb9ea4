use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_example_runs_to_its_end_and_resumes_in_both_languages() {
    let folder = Folder::new();
    for name in [
        "starter", "classic", "duel", "troll", "mages", "ambush", "arena", "party", "boss",
        "dragon", "lich",
    ] {
        folder.write("fight.toml", fs::read(project(&format!("examples/{name}.toml"))).unwrap());
        assert_has(&folder.out("check fight.toml"), &["No mistakes found"]);
        let whole = folder.events("simulate fight.toml --seed 7 --save whole.json");
        assert_eq!(whole.last().unwrap()["event"], "end");
        let mut events = folder.events("simulate fight.toml --seed 7 --turns 4");
        events.extend(folder.events("load saves/battle.json --to-end"));
        assert_eq!(events, whole, "{name}");
        assert_eq!(folder.read("saves/battle.json"), folder.read("whole.json"));
        assert_has(&folder.out("simulate fight.toml --seed 7 --lang ru"), &["Победитель"]);
    }
}

#[test]
fn the_troll_is_made_to_the_partys_measure() {
    let report: Value = serde_json::from_str(
        &Folder::new().out("check troll --set Knight.health=100 --format json"),
    )
    .unwrap();
    let troll = &report["combatants"][3];
    assert_eq!(troll["health"], 100 + 45 + 30);
    assert_eq!(troll["stats"], json!({"agility": 6, "defense": 16, "evasion": 2, "strength": 28}));
}

#[test]
fn check_measures_an_area() {
    assert_has(&Folder::new().out("check mages"), &["radius 3, area 28.27, perimeter 18.85"]);
}

#[test]
fn new_prints_a_scenario_and_lists_the_others() {
    let folder = Folder::new();
    folder.write("fight.toml", folder.out("new"));
    assert_has(&folder.read("fight.toml"), &["ambush", "arena"]);
    assert_has(&folder.out("simulate fight.toml"), &["Winner"]);
}

#[test]
fn the_schema_describes_the_keys() {
    let schema: Value = serde_json::from_str(&Folder::new().out("schema")).unwrap();
    assert_eq!(schema["definitions"]["Entry"]["additionalProperties"], false);
    assert!(schema["definitions"]["Action"]["properties"]["recharge"].is_object());
}

#[test]
fn set_on_a_save_changes_the_battle_as_it_stands() {
    let folder = Folder::new();
    folder.out("simulate troll --turns 1");
    assert_has(
        &folder.out("simulate saves/battle.json --set Troll.health=7 --turns 0 --no-save"),
        &["AFTER TURN 1", " 7/7"],
    );
}

#[test]
fn every_format_gives_the_same_battle() {
    let folder = Folder::new();
    folder.write("clean.toml", "[[combatants]]\nname = 'Маг'\nteam = 'a'\nhealth = 30\ndamage = '2d6'\n[[combatants]]\nname = 'Orc'\nteam = 'b'\nhealth = 25\ndamage = 5\n");
    let clean = folder.events("simulate clean.toml --seed 3");
    for text in [
        r#"{"combatants": [{"name": "Маг", "team": "a", "health": 30.0, "damage": "2d6"}, {"name": "Orc", "team": "b", "health": "25", "damage": 5}]}"#,
        "name,team,health,damage\nМаг,a,30,2d6\nOrc,b,25,5",
        "\u{feff}sep=;\r\nOur fight, part 2;;;\r\n;;;\r\nИмя;Сторона;ХП;Урон\r\nМаг;a;30,0;2d6\r\n\r\n\"Orc\";b; 25.0 ;5\r\n",
        "```csv\nname,team,health,damage\nМаг,a,30,2d6\nOrc,b,25,5\n```\n",
        "name,team,health,damage,CR\nМаг,a,30,2d6,0.25\nOrc,b,25,5,2\nTotal:,,55,,2.25\n",
        "name;team;hp;dmg;notes\nМаг;a;30;2d6;\"two \"\"big\"\"\nlines\"\nOrc;b;25;5;6,\"tall\n",
        "NAME\tSide\tHit Points\tDmg\nМаг\ta\t30\t2d6\nOrc\tb\t25\t5\n",
    ] {
        folder.write("fight", text);
        assert_eq!(folder.events("simulate fight --seed 3"), clean, "{text}");
    }
}

#[test]
fn errors_give_the_file_the_line_and_the_cure() {
    let folder = Folder::new();
    let hero = "[[combatants]]\nname = 'Hero'\nteam = 'a'\n";
    for (name, text, parts) in [
        ("f.toml", format!("{hero}helth = 3"), &["f.toml: line 4", "did you mean \"health\"?"][..]),
        ("f.toml", format!("{hero}hp = 3"), &["did you mean \"health\"?"]),
        ("f.toml", format!("{hero}health = 2d6"), &["line 4", "need quotes"]),
        ("f.toml", format!("{hero}health = 3\ndamage = '2d'"), &["line 5", "Hero.damage"]),
        ("f.toml", hero.into(), &["line 1", "Hero.health: it is missing"]),
        (
            "f.toml",
            format!("{hero}health = 3\ntarget = 'wekest'"),
            &["line 5", "did you mean \"weakest\"?"],
        ),
        (
            "f.json",
            "{\"combatants\": [\n{\"name\": \"A\", \"armour\": 1}]}".into(),
            &["f.json: line 2", "\"armor\""],
        ),
        ("f.csv", "name,team,hp\nA,a,3\n\nB,b,lots".into(), &["f.csv: line 4", "B.health"]),
        ("f.csv", "name,team,hp,notes\nA,a,3,\"old\nB,b,3,".into(), &["line 2", "never closed"]),
        ("f.csv", "name,team,hp\nA,a,30/30".into(), &["line 2", "several values"]),
        ("f.csv", "name,team,hp,dmg\nA,a,3,5-10".into(), &["line 2", "write dice: d6+4"]),
        ("f.csv", format!("name,team,hp\n\"A\nB\"{}", ",".repeat(20_000)), &["1,000 columns"]),
        ("f.csv", format!("name,team,hp\n{}", "a".repeat(2 << 20)), &["line 2", "1 MiB"]),
        ("f.toml", format!("```toml\n{hero}helth = 3\n```"), &["line 5", "\"health\""]),
        ("f.csv", "name;team;hp\nA;a;1,250".into(), &["line 2", "thousands"]),
        ("f.csv", "name,team,hp,init\nA,a,3,+2".into(), &["line 2", "write d20+2 or 2"]),
    ] {
        folder.write(name, text);
        assert_has(&folder.error(&format!("check {name}")), parts);
    }
    assert_has(&folder.error("simulate trol"), &["did you mean \"troll\"?"]);
}

#[test]
fn a_slip_in_a_teams_name_is_pointed_out() {
    let folder = Folder::new();
    let check = |first: &str, second: &str| {
        folder.write("f.csv", format!("name,team,hp,dmg,qty\nA,{first},3,1,1\nB,{second},3,1,2"));
        let run = folder.run("check f.csv");
        run.out + &run.err
    };
    for slip in ["party.", "ｐａｒｔｙ", "patry"] {
        assert_has(&check(slip, "party"), &["fights \"party\""]);
    }
    for (first, second) in [("Team A", "Team B"), ("team1", "team2"), ("cats", "rats")] {
        assert_has(&check(first, second), &["No mistakes found"]);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    let name = "E\u{1b}[2J\u{9b}\u{7}";
    let fighter = |name: &str, team: &str| json!({"name": name, "team": team, "health": 3, "actions": [{"name": name, "damage": 2, "type": name}]});
    folder.write(
        "f.json",
        json!({"name": name, "combatants": [fighter(name, name), fighter("B", "b")]}).to_string(),
    );
    for line in [
        "simulate f.json",
        "simulate f.json --format jsonl",
        "check f.json",
        "check f.json --set E.x=1",
    ] {
        let run = folder.run(line);
        assert!(!(run.out + &run.err).contains(['\u{1b}', '\u{9b}', '\u{7}']), "{line}");
    }
}

#[test]
fn what_is_right_draws_no_warning() {
    let folder = Folder::new();
    folder.write("m.toml", "combatants = [{ name = 'Imp', health = 9, damage = 2, on_hit = { effect = { condition = 'Stunned', turns = 1 } } }]");
    folder.write(
        "g.toml",
        "bestiary = 'm.toml'\nconditions.Stunned.effect = { kind = 'stun' }
         combatants = [{ name = 'Hero', team = 'party', health = 20, damage = 3, actions = [
           { name = 'Mend', heal = 1, when = 'target.has(\"Burn\")' },
           { name = 'Burn', at_level = 5, effect = { kind = 'poison', name = 'Burn', amount = 1 } }], level = 1 }]",
    );
    assert_eq!(folder.json("check g.toml --vs Imp")["warnings"], serde_json::json!([]));
}

#[test]
fn more_actions_changes_an_action_that_the_creature_has() {
    let folder = Folder::new();
    let wizard = "from = 'Wizard', level = 5, team = 'party', more_actions = [{ from = 'Fireball', when = 'enemies >= 3' }]";
    folder.write("g.toml", format!("library = 'd20'\ncombatants = [{{ {wizard} }}]"));
    for (foes, casts) in [("'2 Ogres'", false), ("'3 Ogres'", true)] {
        let log = folder.out(&format!(
            "simulate g.toml --vs {foes} --set Wizard.initiative=99 --turns 1 --no-save"
        ));
        assert_eq!(log.contains("Fireball"), casts, "{log}");
    }
}

#[test]
fn the_dice_of_roll20_are_read() {
    let folder = Folder::new();
    // A d4 that rerolls 1 and 2 once shows 4 with 1/4 + 2/4 × 1/4. The best of two does with 7/16.
    for (dice, chance) in
        [("1d4ro<2", 0.375), ("1d4ro1", 0.3125), ("2d4k1", 0.4375), ("2d4d1", 0.4375)]
    {
        folder.write("g.csv", format!("Name,Team,HP,Init,Damage\nA,a,1,9,{dice}\nB,b,4,1,0\n"));
        let odds = folder.json("odds g.csv --exact --set rules.max_turns=1");
        assert_within(&named(&odds["teams"], "a")["win"], chance, 1e-9);
    }
}

#[test]
fn a_mistake_in_a_library_is_found_there() {
    let folder = Folder::new();
    folder.write("lib.toml", "[formulas]\nx = 1\n[actions.Zap]\ndamage = '3 +* 2'\n");
    folder.write("g.toml", "library = 'lib.toml'\ncombatants = [{ name = 'A', team = 'a', health = 3, actions = ['Zap'] }, { name = 'B', team = 'b', health = 3 }]");
    assert_has(&folder.error("check g.toml"), &["lib.toml: line 4"]);
}
