//! Fights in a row.

use serde_json::{Value, json};

use crate::support::*;

/// Each rat strikes once, for 3, and dies.
const RATS: &str = r#"
combatants = [{ name = "Hero", health = 10, initiative = 1, damage = 5, stats = { mp = 4 }, renews = { mp = "short" }, actions = [
  { name = "Bolt", spend = { mp = 1 }, damage = 5 },
] }]
fights = [
  { name = "Gate", combatants = [{ name = "Rat", health = 5, initiative = 2, damage = 3 }] },
  { combatants = [{ name = "Rat", health = 5, initiative = 2, damage = 3 }] },
  { rest = "short", combatants = [{ name = "Bat", health = 5, initiative = 2, damage = 3 }] },
]"#;

fn with_rats() -> Folder {
    let folder = Folder::new();
    folder.write("rats.toml", RATS);
    folder
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[test]
fn each_rule_of_a_series_has_the_odds_that_were_reasoned_out() {
    check_cases("tests/data/cases/series.toml");
}

#[test]
fn the_odds_say_with_what_each_fight_is_entered_and_where_it_ends() {
    let folder = with_rats();
    for method in ["--exact", "--runs 8"] {
        let fights = &folder.json(&format!("odds rats.toml {method}"))["fights"];
        assert_eq!(each(fights, "name"), json!(["Gate", "Rat", "Bat"]));
        for (at, (health, resources)) in
            [(1.0, 1.0), (0.7, 0.75), (0.4, 1.0)].into_iter().enumerate()
        {
            assert_within(&fights[at]["health"], health, 1e-12);
            assert_within(&fights[at]["resources"], resources, 1e-12);
        }
        assert_eq!(
            fights[1]["left"],
            json!([{"who": "Hero", "name": "mp", "left": 3.0, "of": 4.0}])
        );
    }
    let report = folder.out("odds rats.toml --exact --set Bat.damage=2+d2 --html page.html");
    let lead = "party gets through all 3 fights 50.00% of the time, and loses someone in";
    assert_has(&report, &[lead, "short rest", "ends at fight 3, Bat: 100% of the defeats"]);
    assert_has(&folder.read("page.html"), &["<svg", "health on entering"]);
}

#[test]
fn set_and_tune_reach_every_fight_or_one() {
    let folder = with_rats();
    let wins = |flags: &str| {
        each(&folder.json(&format!("odds rats.toml --exact {flags}"))["fights"], "win")
    };
    assert_eq!(wins("--set Rat.damage=5"), json!([1.0, 0.0, 0.0]));
    assert_eq!(wins("--set fights.2.Rat.damage=5"), json!([1.0, 1.0, 0.0]));
    assert_eq!(wins("--set Gate.Rat.damage=10"), json!([0.0, 0.0, 0.0]));
    assert_eq!(wins("--set monsters.damage+=1 --set fights.3.rest=long"), json!([1.0, 1.0, 1.0]));
    assert_eq!(wins("--set Hero.wounds=4"), json!([1.0, 0.0, 0.0]));
    let curve = &folder.json("tune rats.toml --vary fights.3.Bat.damage=2..5")["curve"];
    assert_eq!(each(curve, "win"), json!([1.0, 1.0, 0.0, 0.0]));
}

#[test]
fn a_series_that_is_cut_anywhere_goes_on_as_if_it_were_not() {
    let folder = Folder::new();
    let source = "--party 'fighter, wizard' --level 3 --vs 'Orc; short rest; 2 Goblin; long rest; Wolf' --seed 4";
    let whole = folder.events(&format!("simulate {source}"));
    assert_eq!(each(&json!(of_kind(&whole, "fight")), "name"), json!(["Orc", "2 Goblin", "Wolf"]));
    let mut cut = folder.events(&format!("simulate {source} --turns 0"));
    for _ in of_kind(&whole, "turn") {
        cut.extend(folder.events("load saves/battle.json --turns 1"));
    }
    assert_eq!(cut, whole);
}

#[test]
fn the_odds_of_a_save_are_those_of_what_is_left() {
    let folder = with_rats();
    assert_has(&folder.out("simulate rats.toml --turns 2"), &["FIGHT 1 OF 3: Gate", "Next: Rat."]);
    for method in ["--exact", "--runs 8"] {
        let odds = folder.json(&format!("odds saves/battle.json --set Bat.damage=4 {method}"));
        assert_eq!(
            (each(&odds["fights"], "number"), each(&odds["fights"], "win")),
            (json!([2, 3]), json!([1.0, 0.0]))
        );
        assert_eq!(
            (each(&odds["teams"], "win"), &odds["over"]),
            (json!([0.0, 1.0]), &json!(false))
        );
        assert_eq!(
            (each(&odds["combatants"], "name"), &odds["turns"]["mean"]),
            (json!(["Hero", "Rat", "Bat"]), &json!(3.0))
        );
    }
}

#[test]
fn a_setting_reaches_only_the_fights_that_it_is_meant_for() {
    let folder = with_rats();
    folder.out("simulate rats.toml --turns 2 --save paused.json");
    let wins =
        |flags| each(&folder.json(&format!("odds paused.json --exact {flags}"))["fights"], "win");
    assert_eq!(wins("--set Rat.health=4"), json!([1.0, 1.0]));
    assert_eq!(wins("--set Rat.count=2"), json!([0.0, 0.0]));
    assert_eq!(wins("--set rules.max_turns=1"), json!([0.0, 0.0]));

    let lines = "set Rat.health=1\nset Hero.mp-=3\nfight\nshow\nquit\n";
    let run = folder.run_with("play rats.toml --manual --format jsonl --save table.json", lines);
    assert_eq!(
        of_kind(&parse_events(&run.out), "state").pop().unwrap()["combatants"][0]["health"],
        5
    );
    let rested =
        parse_events(&folder.run_with("play table.json --format jsonl", "rest short\n").out);
    assert_eq!(each(&json!(of_kind(&rested, "renew")), "left"), json!([4]));
}

#[test]
fn vs_on_a_save_that_is_won_goes_on_with_the_survivors() {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        "combatants = [
        { name = 'Rat', team = 'a', health = 1, initiative = 99, damage = 3 },
        { name = 'Hero', team = 'b', health = 100, initiative = 98, damage = 500 }]",
    );
    folder.out("simulate f.toml --turns 1 --save won.json");
    assert_has(&folder.error("simulate won.json --vs Ogre"), &["nobody has won this battle"]);
    folder.out("load won.json");
    let told = folder.out("simulate won.json --vs 'Ogre; long rest; Orc'");
    assert_has(
        &told,
        &["FIGHT 2 OF 3: Ogre", " 97/100", "Hero regains 3 health", "b has got through"],
    );
    assert_within(
        &folder.json("odds won.json --vs Ogre --runs 8")["fights"][0]["health"],
        0.97,
        1e-12,
    );
    assert_has(
        &folder.run_with("play won.json --vs Ogre", "").out,
        &["FIGHT 2 OF 2: Ogre", "Hero's turn"],
    );
}

#[test]
fn a_player_stops_in_each_pause_and_may_undo_through_it() {
    let lines =
        "auto\nheal Hero 1\nfight\nrest short\nundo\nundo\nredo\nredo\nauto\nnext\nauto\nfight\n";
    let events = parse_events(&with_rats().run_with("play rats.toml --format jsonl", lines).out);
    let codes = each(&json!(of_kind(&events, "error")), "code");
    assert_eq!(codes, json!(["paused", "not_won", "nobody_to_fight"]));
    assert_eq!(each(&json!(of_kind(&events, "fight")), "number"), json!([1, 2, 2, 3]));
    assert_eq!(each(&json!(of_kind(&events, "end")), "goes_on"), json!([true, true, true, null]));
    let paused = of_kind(&events, "choices")[1];
    assert_eq!(
        (&paused["over"], &paused["choices"]),
        (&json!(false), &json!([{"command": "fight"}]))
    );
}

#[test]
fn a_referee_clears_the_field_rests_and_takes_both_back() {
    let folder = Folder::new();
    let state = |lines: &str| {
        let run = folder.run_with("play --manual --format jsonl --no-save", &format!(
            "add Ann hp=20 team=party\nadd Bob hp=9 team=party\nadd 2 Nixie hp=5 team=foes\nnext\n\
             damage Ann 7\ntag Ann Poisoned\ndown Bob\ndamage Nixie 1 5\n{lines}\nshow\n"));
        let events = parse_events(&run.out);
        assert_eq!(of_kind(&events, "error"), Vec::<&Value>::new(), "{lines}");
        let state = of_kind(&events, "state").pop().unwrap().clone();
        let shown = |it: &Value| {
            format!("{} {} {}", it["name"], it["health"], it["effects"].as_array().unwrap().len())
        };
        let mut all: Vec<_> = state["combatants"].as_array().unwrap().iter().map(shown).collect();
        all.sort();
        all.join(", ").replace('"', "")
    };
    let before = "Ann 13 1, Bob 0 0, Nixie 1 0 0, Nixie 2 5 0";
    assert_eq!(state(""), before);
    assert_eq!(state("fight"), "Ann 13 0, Bob 1 0, Nixie 2 5 0");
    assert_eq!(
        state("kill Nixie 2\nfight 2 Nixie, Elk hp=8"),
        "Ann 13 0, Bob 1 0, Elk 8 0, Nixie 1 5 0, Nixie 2 5 0"
    );
    assert_eq!(state("kill Bob\nrest long"), "Ann 20 0, Bob 0 0, Nixie 1 0 0, Nixie 2 5 0");
    assert_eq!(state("rest long\nfight Nixie\nundo\nundo"), before);
}

#[test]
fn a_short_rest_that_does_nothing_is_pointed_out() {
    let folder = with_rats();
    let warning = "a short rest does nothing for anyone";
    assert!(!folder.run("check rats.toml").err.contains(warning));
    assert_has(&folder.run("check rats.toml --set Hero.renews.mp=long").err, &[warning]);
    let run = folder.run_with("play --manual --no-save", "add Ann hp=5\nrest short\n");
    assert_has(&run.out, &["This short rest did nothing for anyone"]);
    let run = folder.run_with("play --manual --no-save", "add Ann hp=5\ndown Ann\nrest long\n");
    assert_has(&run.out, &["These are defeated, and do not rest: Ann."]);
}

#[test]
fn the_classes_renew_what_the_rules_say_and_keep_slots_for_later() {
    let folder = Folder::new();
    // The wall outlasts all that they have, and strikes once.
    let wall = "combatants = [{ name = 'Wall', health = 900, initiative = 99, actions = [{ name = 'Fall', uses = 1, damage = 'target.health - 1' }] }]";
    let left = |class: &str, rests: [&str; 2]| {
        let fights = rests.map(|rest| format!("{{ rest = '{rest}', {wall} }}")).join(",");
        folder.write("f.toml", format!("fights = [{{ {wall} }}, {fights}]"));
        let odds = folder.json(&format!("odds f.toml --party {class} --level 5 --runs 4"));
        move |fight: usize, name: &str| {
            let all = odds["fights"][fight]["left"].as_array().unwrap();
            all.iter().find(|it| it["name"] == name).unwrap()["left"].as_f64().unwrap()
        }
    };
    let fighter = left("fighter", ["short", "long"]);
    assert_eq!([fighter(1, "Action Surge"), fighter(1, "Second Wind")], [1.0, 1.0]);
    assert!(fighter(1, "hit_dice") <= 3.0);
    assert_eq!(fighter(2, "hit_dice"), fighter(1, "hit_dice") + 2.0);
    assert_eq!(left("warlock", ["short", "long"])(1, "slot3"), 2.0);
    assert_eq!(left("monk", ["short", "long"])(1, "ki"), 5.0);
    assert_eq!(left("bard", ["short", "long"])(1, "inspiration"), 4.0);
    // Half of level 5, rounded up, is one slot of level 3.
    let wizard = left("wizard", ["short", "long"]);
    assert_eq!([wizard(1, "slot3"), wizard(1, "slot2"), wizard(2, "slot3")], [1.0, 0.0, 2.0]);

    let events = folder.events(
        "simulate --party wizard --level 5 --vs 'Rat; Rat; Rat' --set Rat.damage=0 --seed 1",
    );
    let lands = |it: &&Value| it["name"] == "Mage Armor";
    assert_eq!(of_kind(&events, "effect").into_iter().filter(lands).count(), 3);
    assert_eq!(of_kind(&events, "pool").iter().filter(|it| it["stat"] == "warded").count(), 1);

    let spent = |later: &str| {
        let events = folder.events(&format!(
            "simulate --party wizard --level 5 --vs 'Ogre{later}' --set Ogre.health=59 --set Ogre.resist=fire --set Ogre.damage=0 --seed 1"
        ));
        let first = events.iter().take_while(|it| it["event"] != "end");
        first
            .filter(|it| it["event"] == "pool" && it["stat"].as_str().unwrap().starts_with("slot"))
            .count()
    };
    assert!(
        spent("; Rat; Rat; Rat; Rat; Rat; Rat; Rat") < spent("")
            && spent("; long rest; Rat") == spent("")
    );
}

#[test]
fn mistakes_in_a_series_name_the_place_and_the_cure() {
    let folder = with_rats();
    let hero = "combatants = [{ name = 'A', health = 1, damage = 1 }]\n";
    for (text, parts) in [
        (format!("{hero}[[fights]]\nrest = 'short'"), &["line 2", "has no enemies", "vs ="][..]),
        (
            format!("{hero}[[fights]]\nvs = 'Orc'\n[[fights]]\nvs = 'Ork'"),
            &["line 5", "fights #2.vs", "\"Orc\""],
        ),
        (
            format!(
                "{hero}[[fights]]\nvs = 'Orc'\n[[fights]]\n[[fights.combatants]]\nname = 'B'\nhealth = 'x'"
            ),
            &["line 7", "B.health"],
        ),
        ("[[fights]]\nvs = 'Orc'".into(), &["nobody goes through", "--party"]),
        (RATS.replace("{ mp = \"short\" }", "{ mana = 'short' }"), &["Hero.renews.mana"]),
        (
            RATS.replace("name = \"Bolt\",", "name = 'Bolt', renews = 'short',"),
            &["Bolt.renews", "give uses"],
        ),
    ] {
        folder.write("f.toml", &text);
        assert_has(&folder.error("check f.toml"), parts);
    }
    for (line, part) in [
        ("check rats.toml --vs 'Orc; long rest'", "a rest comes before a fight"),
        (&format!("check rats.toml --vs '{}'", "Orc;".repeat(101)), "100 fights"),
        ("check rats.toml --set fights.4.Rat.health=1", "there is no \"4\""),
    ] {
        assert_has(&folder.error(line), &[part]);
    }
}

#[test]
fn a_refereed_series_has_no_odds_while_a_later_opponent_has_no_health() {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        r#"combatants = [{ name = "Hero", health = 10, initiative = 9, damage = 5 }]
fights = [
  { combatants = [{ name = "Rat", health = 2, initiative = 1, damage = 1 }] },
  { combatants = [{ name = "Ogre", initiative = 1, damage = 1 }] },
]"#,
    );
    folder.run_with("play f.toml --manual --save s.json", "damage Rat 1\n");
    assert!(folder.error("odds s.json --exact").contains("--set Ogre.health=30"));
    assert_eq!(folder.json("odds s.json --exact --set Ogre.health=30")["teams"][0]["win"], 1.0);
}
