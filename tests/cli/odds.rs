use crate::support::*;

// These figures were computed from the rules by a separate program.
#[test]
fn exact_odds_match_known_answers() {
    for (source, win, turns, first_death) in [
        ("duel".into(), 0.5, 7.5390625, 0.5),
        ("troll".into(), 1.0, 19.0, 0.0),
        (case("bench/duel-d20.toml"), 0.83584548146, 8.565972193072, 0.16415451854),
        (case("tests/data/cases/timeline.toml"), 0.777521028187, 15.473232794468, 0.222478971813),
        (case("tests/data/cases/potion.toml"), 0.766051640911, 12.081910575845, 0.233948359089),
        (case("tests/data/cases/breath.toml"), 0.849399787345, 7.658682959759, 0.15527524135),
    ] {
        let odds = Folder::new().json(&format!("odds {source} --exact"));
        assert_eq!(
            (&odds["method"], &odds["teams"][0]["low"]),
            (&"exact".into(), &odds["teams"][0]["win"])
        );
        assert_within(&odds["teams"][0]["win"], win, 1e-9);
        assert_within(&odds["turns"]["mean"], turns, 1e-9);
        assert_within(&odds["combatants"][0]["death"], first_death, 1e-9);
    }
}

#[test]
fn sampled_odds_match_known_answers_within_noise() {
    for (source, win, turns) in [
        ("party".into(), 0.9106, 37.06),
        ("boss".into(), 0.3098, 37.38),
        (case("bench/skirmish.toml"), 0.944, 34.25),
    ] {
        let odds = Folder::new().json(&format!("odds {source} --runs 5000 --seed 1"));
        assert_within(&odds["teams"][0]["win"], win, 0.022);
        assert_within(&odds["turns"]["mean"], turns, 0.5);
    }
}

#[test]
fn the_classic_battle_is_open_and_long() {
    let odds = Folder::new().json("odds classic --runs 5000 --seed 1");
    assert_within(&odds["teams"][0]["win"], 0.5, 1.0 / 6.0);
    let long = odds["turns"]["histogram"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|bar| bar["turns"].as_u64() > Some(20));
    assert!(long.map(|bar| bar["share"].as_f64().unwrap()).sum::<f64>() > 0.5);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        Folder::new()
            .out(&format!("odds party --seed 9 --precision 1% --threads {threads} --format json"))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn the_report_fits_and_its_typical_battles_replay() {
    let folder = Folder::new();
    for language in ["en", "ru"] {
        let report = folder.out(&format!(
            "odds party --seed 1 --runs 1000 --set Ogre.health=70 --lang {language}"
        ));
        assert!(report.lines().all(|line| line.chars().count() <= 80));
        let replays = report.lines().filter_map(|line| line.strip_prefix("  turnorder "));
        let winners: Vec<_> = replays
            .map(|command| folder.events(command).pop().unwrap()["winner"].clone())
            .collect();
        assert_eq!(winners, ["party", "monsters"]);
    }
}

#[test]
fn a_comparison_gives_the_difference_with_its_interval() {
    let folder = Folder::new();
    let pair = folder.json("odds duel --compare --set 'Warrior 2.health=20' --runs 2000 --seed 1");
    // Red then loses only if blue strikes five times running.
    let (difference, truth) = (&pair["difference"][0], 31.0 / 32.0 - 0.5);
    assert!(difference["low"].as_f64() < Some(truth) && Some(truth) < difference["high"].as_f64());
    assert_has(&folder.out("odds duel duel --runs 100"), &["no clear difference"]);
    assert_eq!(folder.run("odds duel --compare").status, 2);
}

#[test]
fn odds_go_on_from_a_save_and_leave_it_alone() {
    let folder = Folder::new();
    folder.out("simulate duel --turns 1 --seed 1");
    let before = folder.read("saves/battle.json");
    // Blue has struck once, and needs four of the next eight turns: 163 of 256.
    assert_within(
        &folder.json("odds saves/battle.json --exact")["teams"][1]["win"],
        163.0 / 256.0,
        1e-12,
    );
    assert_eq!(folder.read("saves/battle.json"), before);
}

#[test]
fn past_its_budget_exact_points_to_sampling() {
    assert_has(&Folder::new().error("odds party --exact"), &["too large", "sample"]);
}

#[test]
fn the_page_stands_alone_and_keeps_names_as_text() {
    let folder = Folder::new();
    folder.out("odds duel --runs 100 --html page.html --set 'Warrior 1.name=<script>&' --set 'name=</title>'");
    let page = folder.read("page.html");
    assert_has(&page, &["&lt;script&gt;&amp;", "<svg"]);
    assert!(
        !page.contains("<script") && !page.contains("://") && page.matches("</title>").count() == 1
    );
    folder.write("fight.toml", "precious");
    assert_has(&folder.error("odds duel --html fight.toml"), &["no page"]);
}
