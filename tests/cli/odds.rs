use crate::support::*;

// These figures were computed from the rules by a separate program.
#[test]
fn exact_odds_match_known_answers() {
    for (source, win, turns, first_death) in [
        ("duel".into(), 0.5, 7.5390625, 0.5),
        ("troll".into(), 1.0, 19.0, 0.0),
        (case("benches/duel-d20.toml"), 0.83584548146, 8.565972193072, 0.16415451854),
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
        (case("benches/skirmish-resist.toml"), 0.944, 34.25),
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

// The figure was computed from the rules by a separate program.
#[test]
fn a_duel_with_two_blessed_attacks_a_turn_has_exact_odds() {
    let odds = Folder::new().json(&format!("odds {} --exact", case("benches/blessed-duel.toml")));
    assert_within(&odds["teams"][0]["win"], 0.769_759_222_294, 1e-9);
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
    assert_has(&folder.error("odds duel --html fight.toml"), &["--force"]);
}

#[test]
fn every_method_obeys_a_timer() {
    let (folder, timer) = (Folder::new(), case("tests/data/faults/timer.toml"));
    // The hero has four turns, and so 8d6 must reach the boss's health.
    let totals = (0..8).fold(vec![1.0], |ways, _| {
        let from = |total: usize| {
            (1..=6).filter_map(|face| ways.get(total.checked_sub(face)?)).sum::<f64>()
        };
        (0..ways.len() + 6).map(|total| from(total) / 6.0).collect()
    });
    let wins = totals[30..].iter().sum();
    assert_within(&folder.json(&format!("odds {timer} --exact"))["teams"][0]["win"], wins, 1e-9);
    assert_within(&folder.json(&format!("solve {timer}"))["win"], wins, 1e-9);
    let hinted =
        parse_events(&folder.run_with(&format!("play {timer} --format jsonl"), "hint\n").out);
    assert_within(&of_kind(&hinted, "hint")[0]["win"], wins, 1e-9);
    assert_eq!(
        folder.json(&format!("tune {timer} --vary Boss.health=10..200 --win 70%"))["value"],
        26
    );
}

#[test]
fn a_battle_that_is_over_has_no_odds() {
    let folder = Folder::new();
    folder.out("simulate troll --seed 1");
    for command in ["odds", "solve"] {
        let told = folder.out(&format!("{command} saves/battle.json"));
        assert!(told.contains("This battle is over. Winner: ") && !told.contains('%'), "{told}");
    }
    assert_eq!(folder.json("odds saves/battle.json")["over"], true);
    assert_has(&folder.error("tune saves/battle.json --vary Troll.armor=1..3"), &["is over"]);
}

#[test]
fn no_headline_rests_on_a_handful_of_battles() {
    let folder = Folder::new();
    assert_has(
        &folder.out("odds duel --runs 1 --seed 1"),
        &["% – ", "% of the time", "From 1 battle."],
    );
    assert!(folder.out("odds duel --runs 1 --seed 1").lines().nth(1).unwrap().contains(" – "));
    let crowd = format!("solve {} --time 1", case("tests/data/faults/50v50.json"));
    assert_has(&folder.out(&crowd), &["could not be judged"]);
}

#[test]
fn every_answer_carries_the_warnings() {
    let (folder, curse) = (Folder::new(), case("tests/data/faults/curse.toml"));
    for command in ["odds --runs 9 --html page.html", "solve", "tune --vary Foe.health=1..2"] {
        let warnings = folder.json(&format!("{command} {curse}"))["warnings"].to_string();
        assert_has(&warnings, &["targets its own side", "can do damage"]);
    }
    assert_has(&folder.read("page.html"), &["targets its own side"]);
}

#[test]
fn triggers_that_set_each_other_off_are_refused_at_once() {
    let folder = Folder::new();
    let side = |team| {
        format!(
            "[[combatants]]\nname = '{team}'\nteam = '{team}'\ncount = 5\nhealth = 2000000\ndamage = 1\nactions = ['Echo']\n"
        )
    };
    let echo = "[actions.Echo]\ntrigger = 'damaged'\nof = 'anyone'\npassive = true\ntarget = 'all'\ndamage = 1\n";
    folder.write("g.toml", side("A") + &side("B") + echo);
    assert_has(&folder.error("odds g.toml --runs 1"), &["Echo", "each other"]);
}

#[test]
fn csv_has_the_fights_of_a_series_and_the_actions() {
    let folder = Folder::new();
    folder.write("g.csv", "Name,Team,HP,Init,Damage\nHero,party,20,9,5\n");
    folder.write("b.csv", "Name,HP,Init,Damage\nRat,10,1,2\n");
    let csv = folder.out("odds g.csv --bestiary b.csv --vs 'Rat; Rat' --exact --format csv");
    // Each rat bites once, so the hero comes to the second with 18 of 20.
    let [header, _whole, _first, second] = csv.lines().collect::<Vec<_>>()[..] else {
        panic!("{csv}")
    };
    let cell = |name| header.split(',').zip(second.split(',')).find(|it| it.0 == name).unwrap().1;
    assert_eq!(cell("health_share").parse(), Ok(0.9));
    let csv = folder.out("odds g.csv --bestiary b.csv --vs Rat --exact --actions --format csv");
    assert_has(
        &csv,
        &["team,combatant,fight,action,uses,hit,dealt,healed", "party,Hero,", ",Attack,2"],
    );
}

#[test]
fn a_fight_with_no_file_is_named_in_a_whole_sentence() {
    let error = Folder::new().error(
        "odds --party 'fighter, cleric, wizard, rogue' --level 3 --vs '2 Ogre' --exact --budget 1",
    );
    assert_has(&error, &["error: this fight is too large"]);
}
