//! `survey`, `--expect`, and the page of a single fight.

use serde_json::{Value, json};

use crate::support::*;

/// The built-in game, with one piece of a sheet replaced.
fn vale_with(file: &str, old: &str, new: &str) -> Folder {
    let (folder, path) = (Folder::new(), format!("vale/{file}"));
    folder.out("new vale");
    assert!(folder.read(&path).contains(old));
    folder.write(&path, folder.read(&path).replace(old, new));
    folder
}

/// The flaw must be flagged with this text, and its command must run.
#[track_caller]
fn assert_flagged(folder: &Folder, kind: &str, text: &str) -> Run {
    let survey = folder.json("survey vale --seed 1 --runs 200");
    let is_it = |it: &&Value| it["kind"] == kind && it["text"].as_str().unwrap().contains(text);
    let flag = survey["flags"].as_array().unwrap().iter().find(is_it);
    let flag = flag.unwrap_or_else(|| panic!("{:#}", survey["flags"]));
    let encounter = named(&survey["encounters"], flag["encounters"][0].as_str().unwrap());
    assert!(encounter["flags"].as_array().unwrap().contains(&kind.into()));
    let command = flag["command"].as_str().unwrap().strip_prefix("turnorder ").unwrap();
    let is_sampled = !command.starts_with("simulate") && !command.contains("--runs");
    let run =
        folder.run(&format!("{command}{}", if is_sampled { " --runs 8 --seed 1" } else { "" }));
    assert_eq!(run.status, 0, "{command}: {}", run.err);
    run
}

/// A hero who deals 10 a level, and acts first. A wall of N health takes N / 10 rounds at level 1, and
/// deals 30 in each but the last.
fn walls(encounters: &str) -> Folder {
    let folder = Folder::new();
    let wall = |health: u32| {
        format!(
            "{{ name = 'W{health}', team = 'monsters', health = {health}, initiative = 1, damage = 30 }}"
        )
    };
    let walls = [40, 80, 120, 160, 400, 900].map(wall).join(",\n");
    let hero = "{ name = 'Hero', team = 'party', level = 1, max_level = 12, health = 100, initiative = 9, damage = '10 * level', \
                stats = { mp = 8 }, actions = { name = 'Focus', trigger = 'battle_start', spend = { mp = 2 }, uses = 1, renews = 'fight' } }";
    folder.write(
        "walls.toml",
        format!("encounters = [{encounters}]\ncombatants = [{hero},\n{walls}]"),
    );
    folder
}

#[test]
fn a_healthy_game_has_no_flags() {
    for seed in 1..=2 {
        let run = Folder::new().run(&format!("survey vale --seed {seed} --runs 300 --format json"));
        let survey: Value = serde_json::from_str(&run.out).unwrap();
        assert_eq!((&survey["flags"], &*run.err), (&json!([]), ""));
        assert_eq!(survey["encounters"].as_array().unwrap().len(), 15);
    }
}

#[test]
fn each_encounter_is_measured_at_its_level_or_at_the_lowest_that_wins() {
    let folder = walls("{ vs = 'W40', level = 2 }, { vs = 'W120' }, { vs = 'W900' }");
    let survey = folder.json("survey walls.toml --seed 1 --runs 50");
    let figures = |name| {
        let it = named(&survey["encounters"], name);
        ["level", "win", "rounds", "cost"]
            .map(|field| it[field].as_f64().map(|it| (it * 1e6).round() / 1e6))
    };
    assert_eq!(figures("W40"), [2.0, 1.0, 2.0, 0.3].map(Some));
    // The hero survives three blows, and so needs 120 in four.
    assert_eq!(figures("W120"), [3.0, 1.0, 4.0, 0.9].map(Some));
    assert_eq!(figures("W900"), [12.0, 0.0, 4.0, 1.0].map(Some));
    assert_eq!(named(&survey["encounters"], "W40")["resources"], json!({"mp": 0.25, "Focus": 1.0}));
    let csv = folder.out("survey walls.toml --seed 1 --runs 50 --format csv");
    assert_has(&csv, &["name,level,win,rounds,cost,flags,", "\nW900,12,0,4,1,unwinnable,"]);
}

#[test]
fn a_jump_in_the_level_needed_is_a_spike_and_a_fall_is_a_dip() {
    let kinds = |list: &str| {
        let encounters = Vec::from_iter(list.split(' ').map(|it| format!("{{ vs = 'W{it}' }}")));
        let survey = walls(&encounters.join(", ")).json("survey walls.toml --seed 1 --runs 20");
        Value::from_iter(
            survey["encounters"].as_array().unwrap().iter().map(|it| it["flags"].clone()),
        )
    };
    assert_eq!(kinds("40 80 120 160"), json!([[], [], [], []]));
    assert_eq!(kinds("40 80 400 120"), json!([[], [], ["spike"], []]));
    assert_eq!(kinds("400 400 40"), json!([[], [], ["dip"]]));
}

#[test]
fn a_spike_in_cost_is_flagged() {
    assert_flagged(
        &vale_with("creatures.csv", "Crab,58,0,12", "Crab,58,0,21"),
        "spike",
        "Crabs is a spike",
    );
}

#[test]
fn a_dip_in_cost_is_flagged() {
    assert_flagged(&vale_with("encounters.csv", "2-3 Ghoul", "2 Imp"), "dip", "Ghouls is a dip");
}

#[test]
fn a_fight_that_cannot_be_won_is_flagged() {
    let folder = vale_with("creatures.csv", "Old Tusk,240", "Old Tusk,2400");
    let tuned = assert_flagged(&folder, "unwinnable", "Old Tusk cannot be won");
    assert_has(&tuned.out, &["At Old Tusk.health = "]);
}

#[test]
fn a_fight_that_cannot_end_is_flagged() {
    let folder = vale_with("creatures.csv", "\nRat,", "\nStatue,900000,0,0,999,0,1,,,,\nRat,");
    folder.write("vale/encounters.csv", "Name,Enemies,Level\nHall,Statue,10\n");
    folder.write(
        "vale/rules.toml",
        folder.read("vale/rules.toml").replace("reroll", "max_turns = 200\nreroll"),
    );
    assert_flagged(&folder, "endless", "Hall does not end");
}

#[test]
fn an_enemy_that_kills_in_one_blow_is_flagged_with_a_battle_that_shows_it() {
    let folder = vale_with("creatures.csv", "Boar,80,0,11", "Boar,80,0,30");
    let shown = assert_flagged(&folder, "one_blow", "Boar kills in one blow").out;
    assert_has(shown.rsplit("--- TURN").next().unwrap(), &["Boar attacks", "dies!"]);
}

#[test]
fn an_enemy_that_cannot_do_harm_is_flagged() {
    assert_flagged(
        &vale_with("creatures.csv", "Golem,220,0,23", "Golem,220,0,2"),
        "harmless",
        "Golem cannot",
    );
}

#[test]
fn a_skill_that_is_never_worth_using_is_flagged() {
    // One is weaker than its owner's basic attack, and the other than a cheaper skill.
    let folder = vale_with("skills.csv", "1.5 * attack", "0.3 * attack");
    assert_flagged(&folder, "useless_skill", "Knight's Sweep is never");
    let folder = vale_with("skills.csv", "Blaze,8,8,all enemies", "Blaze,2,8,one enemy");
    assert_flagged(&folder, "useless_skill", "Witch's Blaze is never");
}

#[test]
fn a_skill_that_decides_most_fights_is_flagged() {
    let folder = vale_with("skills.csv", "Blaze,8,", "Blaze,300,");
    assert_flagged(&folder, "decisive_skill", "Witch's Blaze decides most fights");
}

#[test]
fn against_is_silent_until_the_game_changes() {
    let folder = vale_with("encounters.csv", "Crabs,2-3 Crab,Mine,4", "Crabs,2-3 Crab,Mine,");
    let survey = |flags: &str| {
        folder.run(&format!("survey vale --vs Rats --vs Crabs --vs Coven --runs 400 {flags}"))
    };
    assert_eq!(survey("--seed 1 --save old.json").status, 0);
    // A new formula that nothing reads leaves only the statistics to tell that the fights are the same.
    for extra in ["", "\n[formulas]\nunused = 1"] {
        folder.write("vale/rules.toml", folder.read("vale/rules.toml") + extra);
        for seed in 2..5 {
            let run = survey(&format!("--seed {seed} --against old.json"));
            assert_eq!(run.status, 0, "{}", run.out);
            assert_has(&run.out, &["Nothing has changed"]);
        }
    }
    let run = survey("--seed 2 --against old.json --set Rat.health=30 --vs Imps --format json");
    assert_eq!(run.status, 1);
    let changes = &serde_json::from_str::<Value>(&run.out).unwrap()["changes"];
    assert_eq!(changes.as_array().unwrap().len(), 2);
    assert_eq!(named(changes, "Rats")["figures"][0]["what"], "rounds");
    assert_eq!(named(changes, "Imps")["change"], "added");
    assert_eq!(
        folder.run("survey vale --vs Rats --runs 400 --seed 2 --against old.json").status,
        0
    );
    assert_has(&survey("--against old.json --play attack").err, &["another --play"]);
    assert_has(&survey("--against vale/rules.toml").err, &["not the result of a survey"]);
    assert_has(&survey("--save vale/rules.toml").err, &["not a survey; choose another name"]);
    assert_has(&survey("--set Drake.health=1").err, &["no encounter has anyone of that name"]);
}

#[test]
fn better_play_needs_no_higher_level() {
    let folder = vale_with("encounters.csv", "Fields,3,,yes", "Fields,,,yes");
    let level = |style: &str| {
        let survey =
            folder.json(&format!("survey vale --vs 'Old Tusk' --seed 1 --runs 50 --play {style}"));
        survey["encounters"][0]["level"].as_u64().unwrap()
    };
    assert!(level("attack") >= level("tactics") && level("tactics") >= level("skilled"));
}

#[test]
fn a_project_has_its_troops_by_experience_with_their_maps() {
    let folder = Folder::new();
    for file in std::fs::read_dir(project("examples/OldMill/data")).unwrap().map(Result::unwrap) {
        folder.write(
            &format!("game/data/{}", file.file_name().display()),
            std::fs::read(file.path()).unwrap(),
        );
    }
    folder.edit("game/data/Enemies.json", |all| {
        for (enemy, exp) in all.as_array_mut().unwrap()[1..].iter_mut().zip([1000, 1, 1, 1, 1, 1]) {
            enemy["exp"] = exp.into();
        }
    });
    folder.write(
        "game/data/MapInfos.json",
        r#"[null, {"id": 1, "name": "Yard"}, {"id": 2, "name": "Loft"}]"#,
    );
    folder.write("game/data/Map001.json", r#"{"encounterList": [{"troopId": 1}]}"#);
    let battle =
        r#"{"events": [null, {"pages": [{"list": [{"code": 301, "parameters": [0, 1]}]}]}]}"#;
    folder.write("game/data/Map002.json", battle);
    let troops: Value = serde_json::from_str(&folder.read("game/data/Troops.json")).unwrap();
    let survey = folder.json("survey game --seed 1 --runs 20");
    let all = survey["encounters"].as_array().unwrap();
    assert_eq!(
        named(&survey["encounters"], troops[1]["name"].as_str().unwrap())["area"],
        "Yard, Loft"
    );
    let with_first_enemy = |it: &Value| {
        let members =
            named(&troops, it["name"].as_str().unwrap())["members"].as_array().unwrap().iter();
        members.filter(|member| member["enemyId"] == 1).count()
    };
    assert!(all.len() > 1 && all.is_sorted_by_key(with_first_enemy));
}

#[test]
fn expect_checks_rounds_cost_and_deaths() {
    let folder = walls("{ vs = 'W40', level = 2 }, { vs = 'W80', level = 2 }");
    let odds = "odds walls.toml --vs W40 --exact --expect";
    for holds in [
        "rounds=2..2",
        "cost=25..35%",
        "cost=..0.3",
        "deaths=..0",
        "monsters.deaths=1..",
        "turns=3..3",
    ] {
        folder.out(&format!("{odds} {holds}"));
    }
    for (range, message) in [
        ("rounds=3..6", "takes 2.00 rounds, below the expected 3 to 6"),
        ("cost=..20%", "costs party 30.0% of its health, above the expected 0% to 20.0%"),
        ("deaths=0.5..", "party has 0.00 deaths, below the expected 0.5 or more"),
    ] {
        assert_has(&folder.error(&format!("{odds} {range}")), &[message]);
    }
    let error = folder.error("survey walls.toml --seed 1 --expect rounds=..3 --expect party=90%..");
    assert_eq!(error, "error: W80: the fight takes 4.00 rounds, above the expected 0 to 3\n");
}

#[test]
fn the_page_of_a_fight_shows_how_it_unfolds() {
    let folder = Folder::new();
    let scenario = r#"
        [[combatants]]
        name = "Hero"
        team = "party"
        level = 3
        health = 100
        initiative = 9
        damage = 10
        stats = { mp = 8 }
        actions = { name = "Bolt", damage = 30, spend = { mp = 4 }, effect = { kind = "tag", name = "<Burnt>", turns = 1 } }
        [[combatants]]
        name = "Wall"
        team = "monsters"
        health = 80
        initiative = 1
        damage = 5
    "#;
    folder.write("fight.toml", scenario);
    folder.out("odds fight.toml --seed 1 --runs 10 --html page.html");
    let page = folder.read("page.html");
    // Two bolts deal 60 of 80, for 8 MP. Each mark is borne for one turn.
    let parts = [
        "at level 3 against Wall",
        "Health, round by round",
        "</b> mp</span>",
        "<td>75%</td><td>7.5 / mp</td>",
        "<td>&lt;Burnt&gt;</td><td>monsters</td><td>2.00</td><td>1.0</td>",
    ];
    assert_has(&page, &parts);
}

#[test]
fn the_page_of_a_survey_has_a_curve_a_map_and_sortable_tables() {
    let folder = walls("{ name = '<b>', vs = 'W40' }, { vs = 'W80' }");
    folder.out("survey walls.toml --seed 1 --runs 20 --html page.html");
    let page = folder.read("page.html");
    assert_has(
        &page,
        &["<svg", "The chance to win at each level", "class=\"sortable\"", "1. &lt;b&gt;"],
    );
    assert!(!page.contains("<script"));
}

#[test]
fn a_shared_item_is_not_useless_because_another_hero_could_use_it() {
    let project = case("examples/OldMill");
    let survey = Folder::new()
        .json(&format!("survey {project} --party 'Rowan, Ivy, 3 Potion' --seed 1 --runs 50"));
    let flags = survey["flags"].to_string();
    assert!(!flags.contains("Ivy's Potion"), "{flags}");
}

#[test]
fn compare_keeps_a_game_s_encounter_but_not_an_edition() {
    let folder = walls("{ vs = 'W40', level = 2 }, { vs = 'W80', level = 2 }");
    let both = folder.json("odds walls.toml --vs W80 --set W80.health=60 --compare --exact");
    assert_eq!([&both["a"]["rounds"]["mean"], &both["b"]["rounds"]["mean"]], [4.0, 3.0]);
    folder.write(
        "duel.toml",
        "library = 'd20'\ncombatants = [{ from = 'Fighter', level = 1 }, { from = 'Orc' }]",
    );
    let both =
        folder.json("odds duel.toml --edition 2024 --distance 5 --compare --seed 1 --runs 2000");
    assert_eq!(
        [&both["a"]["edition"], &both["b"]["edition"]].map(|it| it.to_string().contains("2024")),
        [false, true]
    );
}
