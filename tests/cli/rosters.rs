use serde_json::{Value, json};

use crate::support::*;

fn fault(name: &str) -> String {
    case(&format!("tests/data/faults/{name}"))
}

/// What `check` makes of two foes who have the same `cells` under these further `headers`.
fn checked(headers: &str, cells: &str) -> Value {
    let folder = Folder::new();
    folder.write("f.csv", format!("name,team,{headers}\nA,a,{cells}\nB,b,{cells}"));
    folder.json("check f.csv")
}

#[test]
fn signed_numbers_under_attack_are_the_bonus_to_hit() {
    let folder = Folder::new();
    let roster = std::fs::read_to_string(project("tests/data/faults/attack-column.csv")).unwrap();
    let battle = |header: &str, flags: &str| {
        folder.write("f.csv", roster.replace("Attack", header));
        folder.events(&format!("simulate f.csv --seed 1 {flags}"))
    };
    for header in ["Attack", "Atk", "Attack bonus", "attackBonus", "Atk mod", "Атака"] {
        assert_eq!(battle(header, ""), battle("to_hit", ""), "{header}");
    }
    assert_eq!(battle("Attack", "--set Orc.attack=9"), battle("to_hit", "--set Orc.to_hit=9"));
    assert_has(&folder.out(&format!("odds {} --exact", fault("attack-column.csv"))), &["93.1"]);
}

#[test]
fn a_stat_keeps_its_name() {
    for (headers, cells, stat) in [
        ("hp,Attack,damage", "9,5,attack*2", "attack"),
        ("hp,Attack,damage", "9,+5,d4+attack", "attack"),
        ("hp,Attack,damage", "9,5,1", "attack"),
        ("hp,Attack,hit chance,damage", "9,+5,80,1", "attack"),
        ("hp,attackBonus,damage", "9,5,attackBonus", "attackbonus"),
        ("hp,maxHP,damage", "9,5,1", "maxhp"),
        ("hp,spellPower,damage", "9,5,spell_power", "spell_power"),
    ] {
        let entry = &checked(headers, cells)["scenario"]["combatants"][0];
        assert_eq!(
            [&entry["stats"][stat], &entry["to_hit"], &entry["health"]],
            [&json!(5), &json!(null), &json!(9)],
            "{headers}"
        );
    }
}

#[test]
fn headers_may_be_in_camel_case() {
    let cells = "7,15,2,4,5,1d6,fire,down";
    assert_eq!(
        checked("maxHP,ArmorClass,initiativeBonus,toHit,critChance,dmg,damageType,atZero", cells),
        checked("health,armor,initiative_bonus,to_hit,crit_chance,damage,type,at_zero", cells)
    );
    let read = Folder::new().json(&format!("import {}", fault("camel-header.csv")));
    assert_eq!(read["combatants"][0]["initiative"], "d20+2");
}

#[test]
fn every_answer_names_the_columns_that_nothing_reads() {
    let folder = Folder::new();
    let roster = fault("speed-column.csv");
    let against = format!("starter --vs Brute --bestiary {}", fault("attack-columns.csv"));
    for command in [
        "check",
        "simulate",
        "odds --runs 10",
        "solve --time 1",
        "tune --vary rules.max_turns=50..51 --win 50% --runs 10",
        "play",
    ] {
        let warnings = folder.run(&format!("{command} {roster}")).err;
        assert_has(&warnings, &["\"Speed\"; if it means initiative", "nothing: MAG, MP, Skills\n"]);
        assert!(!["Level", "ATK", "DEF"].iter().any(|read| warnings.contains(read)), "{warnings}");
        assert_has(
            &folder.run(&format!("{command} {against}")).err,
            &["\"Attack 1 damage\"; if it means damage", "Brute, who cannot attack"],
        );
    }
    assert_has(&folder.run(&format!("check {roster} --lang ru")).err, &["столбец «Speed»"]);
    for (headers, cells, warning) in [
        ("hp,dmg,ac", "9,1,15", "nobody rolls to hit, so the column \"ac\""),
        ("hp,dmg,Attack", "9,1,5", "if it means to_hit"),
        ("hp,Attack", "9,1d8", "if it means damage"),
        ("hp,dmg,init,Speed,", "9,1,3,30,x", "change nothing: Speed, #7"),
    ] {
        assert_has(checked(headers, cells)["warnings"][0].as_str().unwrap(), &[warning]);
    }
}

#[test]
fn a_column_is_read_by_a_formula_a_save_a_price_or_an_effect() {
    let folder = Folder::new();
    folder.write("b.csv", "name,hp,dmg,mp,Will save,Luck,Rage,Guard,dexSave\nImp,9,1,1,1,1,1,1,1");
    folder.write(
        "f.toml",
        "bestiary = 'b.csv'
        [[combatants]]
        from = 'Imp'
        team = 'a'
        count = 2
        [[combatants.actions]]
        name = 'Guard'
        when = 'rage > 0'
        spend = { mp = 1 }
        save = { stat = 'will_save', dc = 9 }
        effect = { kind = 'modify', stat = 'luck', amount = -1, save_ends = { stat = 'dex_save', dc = 9 } }",
    );
    assert_has(
        &folder.run("check f.toml").err,
        &["change nothing: Guard\n", "\"dexSave\"; if it means dex_save"],
    );
}

#[test]
fn a_date_is_refused_wherever_a_number_is_needed() {
    let folder = Folder::new();
    let error = folder.error(&format!("check {}", fault("date-health.csv")));
    assert_has(&error, &["line 2: HP: \"2026-03-04\" is a date", "format the column as text"]);
    for header in ["count", "init", "init bonus", "ac", "to hit", "crit", "attacks", "power"] {
        let damage = if header == "power" { "power" } else { "1" };
        for (cell, why) in [("3/4/26", "is a date"), ("3/4", "several"), ("(2)", "write -2 or 2")] {
            folder.write("f.csv", format!("name,team,hp,dmg,{header}\nA,a,9,{damage},{cell}"));
            assert_has(&folder.error("check f.csv"), &[&format!("line 2: {header}: "), why]);
        }
    }
    let warnings = &checked("hp,dmg,Created", "9,1,2026-03-04")["warnings"];
    assert_has(&warnings.to_string(), &["change nothing: Created"]);
}

#[test]
fn a_cell_that_is_not_needed_is_named_and_stops_nothing() {
    let folder = Folder::new();
    let run = folder.run(&format!("play --manual {}", fault("varies.csv")));
    assert_has(&run.out, &["Lurker", "22/22"]);
    let named = run.err.lines().filter(|line| line.starts_with("warning")).collect::<Vec<_>>();
    assert_eq!((run.status, named.len()), (0, 1));
    assert_has(named[0], &["line 3: Attack 1 damage: \"VARIES\""]);

    folder.write("f.csv", "name,team,hp,damage,crit\nA,a,9,1d6,5%\nB,b,8,see text,5%\nC,b,7,?,5%");
    let run = folder.run("play --manual f.csv");
    assert_has(&run.out, &["8/8"]);
    assert_has(&run.err, &["line 3: damage: \"see text\"", "1 more"]);
    assert!(!run.err.contains("crit"));
    assert_has(&folder.error("odds f.csv"), &["line 3", "B.damage"]);
    folder.out("check f.csv --set B.damage=1 --set C.damage=1");

    folder.write("f.csv", "name,team,hp,damage,power\nA,a,9,power,3\nB,b,8,1,VARIES");
    assert_has(&folder.error("check f.csv"), &["line 3", "VARIES"]);
}

#[test]
fn a_referee_hears_of_a_column_that_may_be_one_that_is_tracked() {
    let roster = case("tests/data/faults/speed-column.csv");
    let warnings = Folder::new().run(&format!("play --manual {roster}")).err;
    assert!(warnings.contains("initiative") && !warnings.contains("Skills"), "{warnings}");
}

#[test]
fn check_names_a_legacy_encoding() {
    let (folder, roster) =
        (Folder::new(), "имя;команда;хп;урон\nРыцарь;отряд;30;3\nГоблин;враги;7;2\n");
    folder.write("old.csv", encoding_rs::WINDOWS_1251.encode(roster).0);
    let run = folder.run("check old.csv");
    assert_has(&(run.out + &run.err), &["Рыцарь", "read as windows-1251"]);
    folder.write("new.csv", roster);
    assert_eq!(folder.run("check new.csv").err, "");
}

/// The exact chance that a unit with these cells fells a dummy with its one attack.
fn chance_to_fell(header: &str, cell: &str, dummy_health: i32) -> serde_json::Value {
    let folder = Folder::new();
    folder.write(
        "r.csv",
        format!("Name,Team,HP,Init,Damage,{header}\nA,a,1,9,1,{cell}\nB,b,{dummy_health},1,0,\n"),
    );
    named(&folder.json("odds r.csv --exact --set rules.max_turns=1")["teams"], "a")["win"].clone()
}

#[test]
fn a_chance_is_not_taken_for_a_bonus() {
    for (header, cell) in [("Hit%", "50"), ("Hit %", "50%"), ("Hit", "50%"), ("Hit chance", "0.5")]
    {
        assert_within(&chance_to_fell(header, cell, 1), 0.5, 1e-9);
    }
    // Against armor 10, +4 hits on 6 to 20.
    assert_within(&chance_to_fell("Hit", "4", 1), 0.75, 1e-9);
    for (cell, chance) in [("25", 0.25), ("0.25", 0.25), ("0.5", 0.005)] {
        assert_within(&chance_to_fell("Crit%", cell, 2), chance, 1e-9);
    }
}

#[test]
fn a_blank_stat_is_zero() {
    let folder = Folder::new();
    folder.write("m.csv", "Name,HP,Damage,Undead\nImp,30,1,\nBone,30,1,1\n");
    let harm = "{ name = 'Harm', damage = 30, when = 'target.undead == 1' }";
    folder.write("g.toml", format!("bestiary = 'm.csv'\ncombatants = [{{ name = 'C', team = 'party', health = 99, damage = 1, actions = [{harm}] }}]"));
    for (foe, uses_harm) in [("Imp", false), ("Bone", true)] {
        let log = folder.out(&format!("simulate g.toml --vs {foe} --turns 2 --no-save"));
        assert_eq!(log.contains("Harm"), uses_harm, "{log}");
    }
}

#[test]
fn a_date_among_dice_and_a_health_under_another_name_are_pointed_out() {
    let folder = Folder::new();
    folder.write("r.csv", "Name,Team,HP,Damage\nA,a,9,1d6\nB,b,9,45720\n");
    assert_has(&folder.error("check r.csv"), &["line 3", "45720", "date"]);
    folder.write("b.csv", "name,baseHp,damage\nMud Imp,7,2\n");
    assert_has(
        &folder.error("odds --party fighter --bestiary b.csv --vs 'Mud Imp'"),
        &["baseHp", "means health"],
    );
}
