//! A game from a designer's sheets, and the scenario keys that it is made of.

use serde_json::Value;

use crate::support::*;

const RULES: &str = r#"
[defaults.combatant]
initiative = "speed"
damage = "attack - target.defense"

[defaults.action]
damage = "action.power + attack"
heal = "action.power"
"#;
const GROWTH: &str = "Class,Level,HP,MP,Attack,Defense,Speed,Skills\n\
                      Mage,1,20,6,5,1,9,\n,4,,,,,,Bolt\n,5,41,14,13,3,9,\n";
const SKILLS: &str =
    "Skill,Power,MP,Target,Element\nBolt,10,4,One enemy,fire\nMend,7,2,One ally,\n";
const CREATURES: &str =
    "Name,HP,Attack,Defense,Speed,Vulnerable\nImp,1000,4,2,1,\nMoth,1000,4,,1,fire\n";
const ENCOUNTERS: &str = "Name,Enemies,Area,Level\nOne imp,Imp,Cave,3\nMoths,2-4 Moth,Cave,5\n";

/// A folder `game` in which one sheet, or the rules, may be replaced.
fn game_with(file: &str, text: &str) -> Folder {
    let folder = Folder::new();
    for (name, text) in [
        ("rules.toml", RULES),
        ("growth.csv", GROWTH),
        ("skills.csv", SKILLS),
        ("creatures.csv", CREATURES),
        ("encounters.csv", ENCOUNTERS),
        (file, text),
    ] {
        folder.write(&format!("game/{name}"), text);
    }
    folder
}

fn game() -> Folder {
    game_with("rules.toml", RULES)
}

/// Everyone's exact figures after so many turns.
fn after(folder: &Folder, turns: u32, arguments: &str) -> Value {
    folder.json(&format!("odds {arguments} --exact --set rules.max_turns={turns}"))["combatants"]
        .clone()
}

fn first_blow(folder: &Folder, arguments: &str) -> f64 {
    named(&after(folder, 1, arguments), "Mage")["dealt"].as_f64().unwrap()
}

#[test]
fn levels_between_rows_are_interpolated_and_rounded_down() {
    let folder = game();
    // Health goes from 20 to 41 in four steps, and attack from 5 to 13.
    for (level, health, attack) in [(1, 20, 5), (2, 25, 7), (3, 30, 9)] {
        let all = after(&folder, 1, &format!("game --level {level}"));
        assert_eq!(named(&all, "Mage")["health"], f64::from(health));
        assert_eq!(named(&all, "Mage")["dealt"], f64::from(attack - 2));
    }
    assert_has(
        &folder.error("odds game --level 6"),
        &["there is no level 6; give one from 1 to 5"],
    );
}

#[test]
fn an_encounter_is_fought_at_its_own_level_unless_another_is_given() {
    let folder = game();
    assert_eq!(first_blow(&folder, "game --vs 'one imp'"), 9.0 - 2.0);
    assert_eq!(first_blow(&folder, "game --vs '#1' --level 2"), 7.0 - 2.0);
    assert_eq!(first_blow(&folder, "game --vs Imp"), 5.0 - 2.0);
    assert_has(
        &folder.error("odds game --vs 'One inp'"),
        &["The game has an encounter \"One imp\""],
    );
}

#[test]
fn a_skill_is_learnt_at_its_level_and_reads_its_own_columns() {
    let folder = game();
    // At level 4 attack is 11. A moth takes twice the damage of fire.
    assert_eq!(first_blow(&folder, "game --vs Imp --level 4"), 10.0 + 11.0);
    assert_eq!(first_blow(&folder, "game --vs Moth --level 4"), 2.0 * 21.0);
    assert_eq!(first_blow(&folder, "game --vs Imp --level 4 --set Mage.Bolt.power=30"), 41.0);
    // 12 MP pay for three bolts, and the fourth turn is a basic attack.
    let mage = named(&after(&folder, 8, "game --vs Imp --level 4"), "Mage").clone();
    assert_eq!(mage["dealt"], 3.0 * 21.0 + 9.0);
}

#[test]
fn a_healing_skill_gets_the_default_heal_and_waits_for_a_real_wound() {
    let folder = game_with("heroes.csv", "Name,Skills\nMage,Mend\n");
    // The imp deals 3 a round. Only after four rounds is the mage below half of its 20.
    let healed = |turns| {
        let all = after(&folder, turns, "game --vs Imp");
        named(&named(&all, "Mage")["actions"], "Mend")["healed"].clone()
    };
    assert_eq!([healed(8), healed(9)], [0.0, 7.0]);
}

#[test]
fn a_row_with_a_class_grows_like_it_and_is_in_the_party() {
    let folder = game_with("heroes.csv", "Name,Class,Speed\nAda,Mage,12\nBo,Mage,\n");
    let all = after(&folder, 2, "game");
    assert_eq!(all.as_array().unwrap().len(), 3);
    assert_eq!([&named(&all, "Ada")["dealt"], &named(&all, "Bo")["health"]], [7.0, 30.0]);
}

#[test]
fn a_range_of_enemies_is_rolled_evenly_for_each_battle() {
    let folder = game();
    // At level 5 each moth deals 1, and the first round has the mage's turn and one of each moth.
    let all = after(&folder, 3, "game --vs Moths");
    assert_within(&named(&all, "Moth 3")["health"], 1000.0 * 2.0 / 3.0, 1e-6);
    assert_within(&named(&all, "Moth 4")["health"], 1000.0 / 3.0, 1e-6);
    assert_eq!(named(&all, "Moth 4")["death"], 0.0);
    let fixed = after(&folder, 3, "game --vs Moths --set Moth.count=3");
    assert_eq!(named(&fixed, "Moth 3")["health"], 1000.0);
    Folder::new().assert_resumes_after_each_turn("vale --vs 'Bat swarm'", "a range");
    assert_has(&folder.error("odds game --party '1-2 Mage'"), &["give one number"]);
}

#[test]
fn defaults_fill_only_the_keys_that_are_missing_and_that_suit() {
    let folder = Folder::new();
    let scenario = r#"
        defaults.combatant = { health = 100, initiative = 1, damage = 4, stats = { luck = 50 } }
        defaults.action = { hit_chance = "luck", uses = 1 }
        [[combatants]]
        name = "Mage"
        team = "party"
        initiative = 9
        wounds = 50
        actions = [{ name = "Mend", heal = 10 }, { name = "Bolt", damage = 20 }, { name = "Sure", damage = 6, hit_chance = 100 }]
        [[combatants]]
        name = "Post"
        team = "monsters"
        stats = { luck = 0 }
    "#;
    folder.write("fight.toml", scenario);
    let all = after(&folder, 8, "fight.toml");
    // Healing cannot miss. Then come half of 20, all of 6, and half of the basic attack's 4.
    assert_within(&named(&all, "Mage")["health"], 60.0, 1e-9);
    assert_within(&named(&all, "Mage")["dealt"], 18.0, 1e-9);
    folder.write("fight.toml", scenario.replace("\"luck\", uses", "\"lock\", uses"));
    assert_has(
        &folder.error("check fight.toml"),
        &["fight.toml: line 3: ", "did you mean \"luck\""],
    );
}

#[test]
fn a_creature_that_joins_a_saved_game_has_its_defaults_and_skills() {
    let folder = Folder::new();
    folder.out("simulate vale --vs Coven --seed 1 --turns 1 --save fight.json");
    let state = state_after(&folder, "play fight.json", "add Drake");
    assert_eq!(state["Drake"]["health"], 170);
    // Speed 15 and a d10.
    assert!((16..=25).contains(&state["Drake"]["initiative"].as_i64().unwrap()));
}

#[test]
fn errors_name_the_sheet_the_row_and_the_column() {
    for (file, old, new, place, cure) in [
        ("creatures.csv", "Moth,1000", "Moth,lots", "row 3, column HP", "no number"),
        ("creatures.csv", "Moth,1000,4", "Moth,1000,4-Mar", "row 3, column Attack", "is a date"),
        ("creatures.csv", "Moth,1000", "Moth,0", "row 3, column HP", "at least 1"),
        ("creatures.csv", "Moth,1000,4,", "Moth,1000,4,#N/A", "row 3, column Defense", "no number"),
        ("creatures.csv", "Moth,1000", "Moth,", "row 3", "has no health"),
        ("creatures.csv", "Defense", "DEF", "row 1, column DEF", "the rules read defense"),
        ("creatures.csv", ",4,", ",4-6,", "row 2, column Attack", "no number"),
        ("growth.csv", ",5,41", ",5,+5", "row 4", "not gains"),
        ("skills.csv", "10,4", "10,4%", "row 2, column MP", "percentage"),
        ("encounters.csv", "Cave,5", "Cave,6", "row 3, column Level", "ends at level 5"),
        ("creatures.csv", "Moth", "Imp", "row 3, column Name", "rename one"),
        ("growth.csv", "Bolt", "Blot", "row 3, column Skills", "did you mean \"Bolt\""),
        ("growth.csv", ",5,41", ",4,41", "row 4, column Level", "twice"),
        ("growth.csv", ",5,41", ",five,41", "row 4, column Level", "whole number"),
        ("skills.csv", "Bolt,10", "Bolt,ten", "row 2, column Power", "no number"),
        ("skills.csv", "One enemy", "everybody", "row 2, column Target", "there are: weakest"),
        ("skills.csv", "MP", "Cost", "row 1, column Cost", "a price or a time"),
        ("encounters.csv", "2-4 Moth", "2-4 Mth", "row 3, column Enemies", "Moth"),
        ("encounters.csv", "2-4 Moth", "", "row 3, column Enemies", "2-4 Imp"),
        ("encounters.csv", "Cave,5", "Cave,0", "row 3, column Level", "from 1"),
    ] {
        let folder = game();
        let path = format!("game/{file}");
        folder.write(&path, folder.read(&path).replace(old, new));
        assert_has(&folder.error("check game"), &[&format!("{file}: {place}: "), cure]);
    }
}

#[test]
fn a_row_is_numbered_as_a_spreadsheet_shows_it() {
    let sheet = "Monsters\n\nName,HP,Description\nImp,9,\"Small,\nand red\"\nMoth,x,\n";
    assert_has(&game_with("creatures.csv", sheet).error("check game"), &["row 5, column HP"]);
}

#[test]
fn a_workbook_is_the_same_game_as_its_csv_files() {
    let (folder, expected) =
        (Folder::new(), game().json("odds game --vs Moth --level 4 --seed 1 --runs 20"));
    folder.write("rules.toml", RULES);
    for name in ["game.xlsx", "game.ods"] {
        folder.write(name, std::fs::read(project(&format!("tests/data/{name}"))).unwrap());
        let found = folder.json(&format!("odds {name} --vs Moth --level 4 --seed 1 --runs 20"));
        assert_eq!(found["combatants"], expected["combatants"]);
        assert_eq!(found["warnings"], serde_json::json!([]));
        let error = folder.error(&format!("odds {name} --vs Lost"));
        assert_has(&error, &[&format!("{name}, sheet Encounters: row 6, column Enemies")]);
    }
    folder.write("game.xlsx", "Name,HP\n");
    assert_has(&folder.error("odds game.xlsx"), &["cannot be read as a workbook"]);
}

#[test]
fn a_scenario_names_its_sheets_and_adds_to_their_skills() {
    let folder = game();
    let more = "[actions.Bolt]\nattacks = 2\n[[combatants]]\nfrom = 'Mage'\nlevel = 4\n";
    folder.write("mine.toml", format!("sheets = 'game'\n{RULES}{more}"));
    assert_eq!(first_blow(&folder, "mine.toml --vs Imp"), 2.0 * 21.0);
    assert_eq!(first_blow(&folder, "game/rules.toml --vs Imp"), 3.0);
}

#[test]
fn check_covers_the_whole_game_and_can_fail_on_warnings() {
    let folder = game();
    assert_has(&folder.out("check game --strict"), &["one encounter of 2", "No mistakes found"]);
    folder.write("game/items.csv", "Name,Price\nPotion,50\n");
    folder.write("game/_drafts.csv", "Name,Price\nPotion,50\n");
    folder.write(
        "game/creatures.csv",
        CREATURES.replace("Vulnerable", "Vulnerable,Luck").replace("1,\n", "1,,5\n"),
    );
    assert_eq!(folder.run("check game").status, 0);
    let error = folder.error("check game --strict");
    assert_has(&error, &["items.csv: it is not a sheet", "Luck", "there are 2 warnings"]);
    folder.write("beasts.csv", "Name,HP,Damage\nRat,5,1\nRat,6,1\n");
    assert_has(&folder.error("check duel --bestiary beasts.csv --strict"), &["there is a warning"]);
}

#[test]
fn new_writes_the_built_in_game_once() {
    let folder = Folder::new();
    let built_in = folder.json("odds vale --vs Coven --seed 1 --runs 50");
    folder.out("new vale");
    assert_eq!(folder.json("odds vale --vs Coven --seed 1 --runs 50"), built_in);
    folder.write("vale/skills.csv", "mine");
    assert_has(&folder.error("new vale"), &["something of that name is there"]);
    assert_eq!(folder.read("vale/skills.csv"), "mine");
}

#[test]
fn a_skill_with_only_an_effect_is_used_once_and_deals_nothing() {
    let with_bolt = |cells: &str| {
        game_with("skills.csv", &format!("Name,Power,Target,Effect,Stat,Amount\nBolt,0,{cells}\n"))
    };
    // At level 4 attack is 11, and half as much again is 16. The imp's defense is 2.
    let all = after(&with_bolt("self,modify,Attack,50%"), 5, "game --vs Imp --level 4");
    assert_eq!(named(&all, "Mage")["dealt"], 2.0 * 14.0);
    // The imp loses a tenth of its 1,000 on each of its two turns, and 9 to one attack.
    let all = after(&with_bolt("one enemy,poison,,10%"), 4, "game --vs Imp --level 4");
    assert_eq!(named(&all, "Imp")["taken"], 209.0);
}

#[test]
fn a_skill_that_does_nothing_is_not_used_and_has_a_warning() {
    let folder = game_with("skills.csv", "Name,Power,MP\nBolt,,4\n");
    assert_eq!(first_blow(&folder, "game --vs Imp --level 4"), 9.0);
    assert_has(
        &folder.error("check game --strict"),
        &["skills.csv: row 2: this skill has no damage"],
    );
}

#[test]
fn heroes_are_not_suggested_as_enemies() {
    let found = Folder::new().run("suggest vale --level 5 --name Witch --seed 1");
    assert!(found.status == 1 && found.out.is_empty(), "{}", found.out);
}
