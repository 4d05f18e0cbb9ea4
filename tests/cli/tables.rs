//! Several `--vs`, two `--vary`, and targets other than a chance.

use serde_json::json;

use crate::support::*;

/// The hero strikes first and never misses, so the slime gets one blow less than it has health.
fn slime() -> Folder {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        "bestiary = 'b.toml'
        combatants = [{ name = 'Hero', team = 'party', health = 1, initiative = 9, damage = 1 }, { from = 'Slime', team = 'foes' }]",
    );
    let stats = "health = 1, initiative = 1, damage = 1, hit_chance = 10";
    folder.write(
        "b.toml",
        format!("combatants = [{{ name = 'Slime', {stats} }}, {{ name = '=Imp<b>', {stats} }}]"),
    );
    folder
}

#[test]
fn each_vs_is_a_row_with_the_odds_that_it_has_alone() {
    let (folder, line) = (slime(), "odds f.toml --vs '2 Slimes' --vs '=Imp<b>' --vs '3 Slimes'");
    let rows = &folder.json(&format!("{line} --exact"))["rows"];
    for (at, win) in [0.9, 1.0, 0.729].into_iter().enumerate() {
        assert_within(&rows[at]["win"], win, 1e-9);
    }
    let sampled = folder.json(&format!("{line} --runs 99 --seed 1"));
    let alone = folder.json("odds f.toml --vs '3 Slimes' --runs 99 --seed 1");
    assert_eq!(sampled["rows"][2]["combatants"], alone["combatants"]);
    let csv = folder.out(&format!("{line} --exact --format csv --html t.html"));
    assert_has(&csv, &["vs,team,win,low,", "\n'=Imp<b>,party,1,1,1,"]);
    assert_has(&folder.read("t.html"), &["class=\"heat\"", "=Imp&lt;b&gt;"]);
    assert_has(
        &folder.error(&format!("{line} --exact --expect party=80%..")),
        &["against 3 Slimes"],
    );
    assert_has(
        &folder.run("simulate f.toml --vs Slime --vs Slime").err,
        &["only odds, tune and survey"],
    );
}

#[test]
fn two_numbers_give_a_table() {
    let (folder, line) =
        (slime(), "tune f.toml --vary Slime.health=1..4 --vary Slime.hit_chance=0..100");
    for (method, tolerance) in [("", 1e-9), ("--runs 2000 --seed 1", 0.04)] {
        let table = folder.json(&format!("{line} {method}"));
        for (blows, row) in table["rows"].as_array().unwrap().iter().enumerate() {
            assert_eq!(row["curve"].as_array().unwrap().len(), 11);
            for (step, cell) in row["curve"].as_array().unwrap().iter().enumerate() {
                assert_within(
                    &cell["win"],
                    (1.0 - step as f64 / 10.0).powi(blows as i32),
                    tolerance,
                );
            }
        }
    }
    assert_has(&folder.out(line), &["with Slime.hit_chance across", "100█", "64▓", "1·"]);
    let csv = folder.out(&format!("{line} --format csv"));
    assert_has(
        &csv,
        &["Slime.health,Slime.hit_chance,win,low,high,deaths,rounds,turns\n", "\n3,50,0.25,"],
    );
    assert_eq!(csv.lines().count(), 45);
}

#[test]
fn each_group_of_enemies_gets_its_own_value() {
    let table = slime()
        .json("tune f.toml --vs '2 Slime' --vs '3 Slime' --vary Slime.hit_chance=0..100 --win 73%");
    let found = [0, 1].map(|at| table["rows"][at]["found"]["value"].clone());
    assert_eq!(found, [27, 10]);
    assert_eq!(table["rows"][1]["vs"], "3 Slime");
}

#[test]
fn it_aims_at_rounds_or_deaths_or_at_two_things_at_once() {
    let folder = slime();
    let value = |flags: &str| folder.json(&format!("tune f.toml {flags}"))["value"].clone();
    assert_eq!(value("--vary Slime.health=1..300 --set Slime.hit_chance=0 --rounds 7"), 7);
    assert_eq!(value("--vary Slime.health=1..9 --set Slime.hit_chance=0 --turns 5"), 3);
    assert_eq!(value("--vary Slime.hit_chance=0..100 --set Slime.health=3 --deaths 0.36"), 20);
    // At health 13 and 5%: 0.95^12 = 54.04%, in (1 - 0.95^13) / 0.05 = 9.733 rounds.
    let both = "tune f.toml --vary Slime.health=1..41 --vary Slime.hit_chance=0..100 --win 54% --rounds 9.73";
    assert_eq!(folder.json(both)["values"], json!([13, 5]));
    let beside = both.replace("1..41", "2..52");
    assert_has(
        &folder.out(&beside),
        &["At Slime.health = 13, Slime.hit_chance = 5, party wins 54.04%, in 9.7 rounds."],
    );
    assert_has(&folder.out(&both.replace("9.73", "99")), &["misses your targets"]);
    assert_has(
        &folder.error("tune f.toml --vary Slime.health=1..9 --rounds 3 --order timeline"),
        &["--turns"],
    );
    assert_eq!(folder.run("tune f.toml --vary Slime.health=1..9 --rounds 3 --win 50%").status, 2);
}
