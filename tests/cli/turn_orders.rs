//! Rerolls, ties, declarations, advances and extra turns.

use serde_json::Value;

use crate::support::*;

#[test]
fn each_order_has_the_odds_that_were_reasoned_out() {
    check_cases("tests/data/cases/turn-order.toml");
}

/// A against B, with more keys for each.
fn duel(rules: &str, a: &str, b: &str) -> Folder {
    let folder = Folder::new();
    let entry = |name, keys| format!("{{ name = '{name}', team = '{name}', {keys} }}");
    folder.write(
        "f.toml",
        format!("rules = {{ {rules} }}\ncombatants = [{}, {}]", entry("A", a), entry("B", b)),
    );
    folder
}

/// Two that differ in nothing win as often, unless file order breaks their ties.
#[test]
fn every_system_in_the_manual_is_a_fair_fight_with_no_idle_key() {
    let page = std::fs::read_to_string(project("docs/reference/turn-orders.md")).unwrap();
    let table = page.split("## Well-known systems").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> = table.lines().filter(|line| line.starts_with("| ")).skip(1).collect();
    assert!(rows.len() >= 10);
    for row in rows {
        let cells: Vec<_> = row.split('|').skip(2).take(3).collect();
        let keys =
            |at: usize| cells[at].split('`').skip(1).step_by(2).collect::<Vec<_>>().join(", ");
        let action = match keys(2) {
            keys if keys.is_empty() => String::new(),
            keys => format!(", actions = {{ name = 'Move', uses = 1, {keys} }}"),
        };
        let stats = "stats = { speed = 40, attack = 9, defense = 3, level = 5 }";
        let own = format!("health = 20, {stats}, {}{action}", keys(1));
        let own = if keys(1).contains("damage") { own } else { own + ", damage = 'd8'" };
        let folder = duel(&keys(0), &own, &own);
        assert_has(&folder.out("check f.toml"), &["No mistakes found"]);
        let odds = folder.json("odds f.toml --set rules.ties=random --runs 1500 --seed 1");
        assert_within(&odds["teams"][0]["win"], 0.5, 0.05);
    }
}

#[test]
fn a_key_that_does_nothing_is_pointed_out() {
    let action = |keys: &str| format!("health = 9, actions = {{ name = 'X', damage = 1, {keys} }}");
    for (rules, keys, told) in [
        ("", action("priority = 1"), "A.X: priority does nothing under order = \"rounds\""),
        ("order = 'declared'", action("cost = 50"), "A.X: cost does nothing"),
        ("", action("effect = { kind = 'advance', amount = -5 }"), "advance does nothing"),
        ("order = 'timeline', reroll = true", action("uses = 1"), "rules: reroll does nothing"),
        ("order = 'timeline'", action("when = 'round > 1'"), "A.X: round does nothing"),
        ("order = 'random', ties = 'random'", action("uses = 1"), "rules: ties does nothing"),
        ("order = 'random'", action("effect = { kind = 'slow', amount = 5 }"), "slow does nothing"),
        ("order = 'declared'", action("free = true, priority = 1"), "only a main action"),
        ("", action("crit_multiplier = 3"), "A.X: crit_multiplier is for crit_chance"),
        ("", action("hit_chance = 0.75"), "hit_chance is 0.75%"),
    ] {
        let warned = duel(rules, &keys, "health = 9, damage = 1").run("check f.toml").err;
        assert_has(&warned.split_whitespace().collect::<Vec<_>>().join(" "), &[told]);
    }
    let meant = duel("", &action("hit_chance = '0.75%'"), "health = 9, damage = 1");
    assert_has(&meant.out("check f.toml"), &["No mistakes found"]);
}

#[test]
fn every_reroll_is_a_sort_that_can_be_watched() {
    let events = Folder::new().events("simulate crypt --seed 3 --animate-sort --no-save");
    let (mut order, mut rerolls) = (Vec::<Value>::new(), 0);
    let living: Vec<_> = events.iter().take_while(|event| event["event"] != "death").collect();
    for event in living {
        match event["event"].as_str().unwrap() {
            "swap" if !order.is_empty() => {
                let at = order.iter().position(|name| *name == event["up"]).unwrap();
                assert_eq!(order[at - 1], event["down"]);
                order.swap(at - 1, at);
            }
            "order" if order.is_empty() => order = event["order"].as_array().unwrap().clone(),
            "order" => {
                assert_eq!(&order, event["order"].as_array().unwrap());
                rerolls += 1;
            }
            _ => {}
        }
    }
    assert!(rerolls > 0);
}

#[test]
fn the_solver_does_not_see_what_an_enemy_has_declared() {
    // B strikes high or low, and A wins by its answer if it has guarded the right way.
    let guard = |kind| {
        format!(
            "{{ name = '{kind}', priority = 1, effect = {{ kind = 'immune', type = '{kind}', turns = 1 }} }}"
        )
    };
    let blow = |kind| format!("{{ name = '{kind}', weight = 1, damage = 1, type = '{kind}' }}");
    let a = format!(
        "health = 1, actions = [{}, {}, {{ name = 'Win', trigger = 'hit', damage = 1 }}]",
        guard("high"),
        guard("low")
    );
    let b = format!("health = 1, actions = [{}, {}]", blow("high"), blow("low"));
    let folder = duel("order = 'declared'", &a, &b);
    assert_within(&folder.json("solve f.toml --team A")["win"], 0.5, 1e-9);

    // Nor does a free action, though it is chosen after B has declared.
    let a =
        a.replace("priority = 1", "free = true").replace("[", "[{ name = 'Go', priority = 1 }, ");
    let folder = duel("order = 'declared'", &a, &b);
    assert_within(&folder.json("solve f.toml --team A")["win"], 0.5, 1e-9);
    let told = folder.run_with("play f.toml --control A --no-save", "act Go\nhint\nodds\n").out;
    assert_eq!(told.matches("would give away").count(), 2, "{told}");

    // An answer about the save cannot do without the secret here, and says so.
    folder.run_with("play f.toml --control A --save game.json", "act Go\n");
    assert_has(&folder.run("solve game.json --team A").err, &["declared"]);
}

#[test]
fn a_person_declares_for_each_of_the_team_and_is_told_nothing_of_the_others() {
    let folder = Folder::new();
    let play = |lines| {
        parse_events(&folder.run_with("play league --seed 4 --no-save --format jsonl", lines).out)
    };
    let events = play("act Flare on Voltwing\n");
    let asked = of_kind(&events, "choices");
    assert_eq!([&asked[0]["actor"], &asked[1]["actor"]], ["Emberfox", "Mossback"]);
    assert!(asked.iter().all(|it| it["declaring"] == true));
    assert!(of_kind(&events, "turn").is_empty() && of_kind(&events, "action").is_empty());

    // With targets named the whole round plays; with none, the turn stops for them.
    let events = play("act Flare on Tidehorn\nact Vine on Tidehorn\n");
    assert_eq!(of_kind(&events, "turn").len(), 4);
    let events = play("act Flare\nnext\nact Quick\n");
    assert_eq!(of_kind(&events, "choices")[2]["declaring"], false);
    assert_has(of_kind(&events, "error")[0]["message"].as_str().unwrap(), &["declared"]);
}

#[test]
fn leaving_every_declaration_to_tactics_is_the_battle_of_that_seed() {
    let (folder, autos) = (Folder::new(), "auto\n".repeat(99));
    let played = folder.run_with("play league --seed 9 --no-save --format jsonl", &autos).out;
    let watched = folder.events("simulate league --seed 9 --no-save --to-end");
    assert_eq!(of_kind(&parse_events(&played), "damage"), of_kind(&watched, "damage"));
}

#[test]
fn the_odds_at_a_table_do_not_take_the_undeclared_for_idle() {
    let folder = duel(
        "order = 'declared'",
        "health = 1, initiative = 2, damage = 1",
        "health = 1, initiative = 1, damage = 1",
    );
    assert_has(&folder.run_with("play f.toml --manual --no-save", "odds\n").out, &["A >99%"]);
    assert_has(&folder.run_with("play f.toml --manual --no-save", "next\nodds\n").out, &["B >99%"]);
}

#[test]
fn a_referee_enters_what_the_table_rolled_or_declared() {
    let quick = "initiative = 1, actions = { name = 'Quick', priority = 1 }";
    let actors = |folder: Folder, lines| -> String {
        let told = folder.run_with("play f.toml --manual --no-save --format jsonl", lines).out;
        of_kind(&parse_events(&told), "turn")
            .iter()
            .map(|it| it["actor"].as_str().unwrap())
            .collect()
    };
    assert_eq!(
        actors(
            duel("order = 'declared'", quick, "initiative = 2"),
            "act Quick\nnext\nnext\nnext\n"
        ),
        "ABB"
    );
    assert_eq!(
        actors(
            duel("reroll = true", "initiative = 1", "initiative = 2"),
            "next\nnext\ninit A 5\nnext\n"
        ),
        "BAA"
    );
}

#[test]
fn a_declared_tie_is_tossed_each_round() {
    let folder = Folder::new();
    let side = |name| {
        format!(
            "[[combatants]]\nname = '{name}'\nteam = '{name}'\nhealth = 99\ninitiative = 5\ndamage = 1\n"
        )
    };
    folder.write(
        "g.toml",
        format!("rules = {{ order = 'declared', ties = 'random' }}\n{}{}", side("A"), side("B")),
    );
    let events = folder.events("simulate g.toml --turns 80 --seed 1 --no-save");
    let firsts = of_kind(&events, "turn").into_iter().step_by(2);
    // Forty fair tosses are within three standard deviations of twenty.
    assert!((11..=29).contains(&firsts.filter(|turn| turn["actor"] == "A").count()));
}
