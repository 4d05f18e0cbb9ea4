//! Triggers, conditions, late arrivals and libraries.

use serde_json::{Map, Value, json};

use crate::support::*;

/// Makes a module with one test for each listed case of a file, and one test that the list is complete.
macro_rules! cases {
    ($module:ident, $file:literal, { $($case:ident,)* }) => {
        mod $module {
            $(#[test]
            fn $case() {
                super::check_case($file, stringify!($case));
            })*

            #[test]
            fn every_case_has_a_test() {
                let tested = [$(stringify!($case)),*];
                for name in super::read_cases($file).keys() {
                    assert!(tested.contains(&&*name.replace('-', "_")), "{name} has no test");
                }
            }
        }
    };
}

fn read_cases(file: &str) -> Map<String, Value> {
    toml::from_str(&std::fs::read_to_string(project(file)).unwrap()).unwrap()
}

/// Checks the one case whose name is the test's, with dashes for underscores.
fn check_case(file: &str, test: &str) {
    let mut cases = read_cases(file);
    cases.retain(|name, _| name.replace('-', "_") == test);
    assert_eq!(cases.len(), 1, "{file} must have exactly one case for {test}");
    let folder = Folder::new();
    folder.write("case.toml", toml::to_string(&cases).unwrap());
    check_cases(folder.path("case.toml").to_str().unwrap());
}

cases!(common, "tests/data/cases/abilities.toml", {
    counter,
    one_reaction_a_round,
    shield,
    halve_one_blow,
    legendary_actions,
    legendary_resistance,
    death_burst,
    counterspell,
    follow_up,
    concentration,
    pack_tactics,
    resists_what_is_not_magic,
    one_save_for_a_condition,
    summons,
    named_things,
});

cases!(game_rules, "tests/data/cases/game-rules.toml", {
    aim_at_the_highest,
    a_higher_maximum_need_not_heal,
    a_long_rest_restores_a_stolen_stat,
    vary_averages_out,
    ties_go_by_the_file,
    priority_adds_to_initiative,
    an_interrupted_action_is_lost,
    an_interrupted_charge_is_lost,
    an_effect_lingers,
    gain_and_steal,
    random_targets_may_repeat,
    confusion_picks_a_side_first,
    the_worst_confusion_counts,
    a_condition_that_does_not_stack,
    hidden_scenery_only_answers,
    a_new_form_declares_again,
    heal_the_lowest_share,
    aim_by_weight,
    aim_by_name,
    ties_go_by_weight,
    attacks_on_the_fallen_are_wasted,
    separate_dice,
    confusion,
    domination,
    the_dominated_still_keeps_its_team_in_the_fight,
    fleeing,
    one_who_fled_is_in_the_next_fight,
    a_scripted_end,
    poison_at_the_end_of_a_round,
    the_round_in_which_it_lands_counts,
    a_trigger_at_the_end_of_a_round,
    poison_that_cannot_kill,
    a_long_rest_ends_what_persists,
    effects_persist,
    rates_multiply,
    stages_stop_at_their_limit,
    opposite_stages_end_each_other,
    halving_rounds_up,
    a_team_shares_its_bombs,
    everyone_sees_a_switch,
    an_inventory_goes_through_a_series,
    a_casting_time,
    a_stun_interrupts_casting,
    a_troll_gets_up,
    fire_keeps_a_troll_down,
    the_dormant_are_struck_last,
    wild_shape,
    polymorph_runs_out,
    a_second_form,
    a_share_is_of_the_form,
    a_multiplier_reaches_riders,
    fleeing_cures_nothing_that_persists,
    a_troll_that_regenerates_by_rounds,
});

cases!(rules, "tests/data/cases/parts.toml", {
    bardic_inspiration,
    a_natural_1_is_not_mended,
    action_surge,
    two_actions_every_turn,
    whose_mark,
    a_grapple_and_the_escape,
    charm,
    swallowed,
    immune_after_one_success,
    a_lair,
    a_word_that_kills,
    higher_slots,
    failing_without_a_roll,
    advantage_on_the_downed,
    advantage_on_some_saves,
    a_wider_critical,
    sleep_breaks_on_damage,
    an_element_does_not_break_its_own_strike,
    one_attack_uses_it_up,
    it_ends_when_its_source_falls,
    shares,
    a_share_of_initiative,
    more_health_for_a_while,
    life_drain,
    namesakes_count_once,
    immunity_takes_away_one_part,
    regeneration_unless_burned,
    a_second_spell_ends_the_first,
    summons_leave_with_concentration,
    a_fall_that_summons,
    rising_from_its_own_fall,
    reinforcements,
    a_round_may_end_the_battle_before_its_first_turn,
    no_round_opens_after_the_last_turn,
    thorns_are_no_attack,
    counters_do_not_set_themselves_off,
    a_counter_to_a_counterspell,
    one_of_the_weighted,
    once_a_turn_is_once_in_anyones_turn,
    a_repeated_save_keeps_its_tags,
    a_strike_reaches_all_before_any_answers,
    the_fallen_hold_nothing,
    the_fallen_summon_only_on_their_own_fall,
    what_the_fallen_summon_keeps_its_own_time,
    a_summons_that_has_ended_cannot_be_raised,
    a_second_ward_takes_nothing_from_the_first,
    a_condition_lasts_and_ends_as_one,
    casting_it_again_raises_nothing,
    an_immunity_reads_what_would_land,
    a_killing_word_keeps_its_tags,
    a_riders_save_is_seen,
    the_opening_of_a_round_is_no_part_of_a_turn,
    margins_that_are_compared,
    a_margin_that_is_counted,
});

/// Writes `f.toml`: the given tables, then A against B, each with its extra keys.
fn duel(tables: &str, a: &str, b: &str) -> Folder {
    let folder = Folder::new();
    let entry = |name, keys| {
        format!("[[combatants]]\nname = '{name}'\nteam = '{name}'\nhealth = 50\n{keys}\n")
    };
    let a = entry("A", format!("initiative = 2\n{a}"));
    folder.write("f.toml", format!("{tables}\n{a}{}", entry("B", format!("initiative = 1\n{b}"))));
    folder
}

#[test]
fn errors_name_the_field_and_the_fix() {
    let action = |keys: &str| format!("actions = [{{ name = 'X', {keys} }}]");
    for (tables, keys, expected) in [
        ("", action("trigger = 'mised'"), &["line 7", "did you mean \"missed\"?"][..]),
        ("", action("trigger = ['hit', 'missed']"), &["trigger", "just one word"]),
        ("", action("trigger = 'hit', cancel = true"), &["A.X.cancel", "being_hit"]),
        ("", action("trigger = 'hit', prevent = 1"), &["A.X.prevent", "taking_damage"]),
        ("", action("trigger = 'turn_end', target = 'source'"), &["A.X.target", "no source"]),
        ("", action("of = 'enemy'"), &["A.X.of", "give it a trigger"]),
        ("", action("damage = 'event.amount'"), &["A.X.damage", "there is no event here"]),
        ("", action("needs = 'd6 > 3'"), &["A.X.needs", "no dice"]),
        ("", action("effect = { kind = 'summon', who = 'B' }"), &["A.X.effect.who", "arrives"]),
        (
            "",
            "traits = { kind = 'advantage', while = 'd6 > 3' }".into(),
            &["A.traits.while", "no dice"],
        ),
        (
            "",
            "traits = { kind = 'haste', amount = 1, while = true }".into(),
            &["A.traits.while", "no use"],
        ),
        (
            "",
            "traits = { kind = 'advantage', turns = 1 }".into(),
            &["A.traits.turns", "always borne"],
        ),
        (
            "library = 'd20'",
            "traits = 'Pack Tactic'".into(),
            &["A.traits", "did you mean \"Pack Tactics\"?"],
        ),
        ("library = 'd20'", "actions = 'Pary'".into(), &["A.actions", "did you mean \"Parry\"?"]),
        (
            "library = 'd20'",
            "actions = 'Parry'".into(),
            &["reaction", "refill", "d20/monsters: line"],
        ),
        ("library = 'd2O'", String::new(), &["line 1: library", "did you mean \"d20\"?"]),
        ("library = 'f.toml'", String::new(), &["line 1: library", "f.toml -> f.toml"]),
        ("formulas = { a = 'b + 1', b = 'a' }", String::new(), &["formulas.a", "b -> a -> b"]),
        ("formulas = { a = 'strenth' }", "damage = 'a'".into(), &["line 1: formulas.a", "strenth"]),
        (
            "actions = { X = { from = 'Y' }, Y = { from = 'X' } }",
            "actions = 'X'".into(),
            &["X -> Y -> X"],
        ),
        ("conditions = { X = {}, x = {} }", String::new(), &["conditions.x", "twice"]),
        ("", "without = 'Tail'".into(), &["A.without", "unknown action or trait"]),
    ] {
        assert_has(&duel(tables, &keys, "").error("check f.toml"), expected);
    }
}

#[test]
fn exponential_expansion_is_refused() {
    let levels = |line: fn(usize) -> String| (1..40).map(line).collect::<String>();
    let formulas = levels(|at| format!("formulas.f{at} = 'f{0} + f{0}'\n", at - 1));
    let actions = levels(|at| {
        format!("actions.a{at} = [{{ from = 'a{0}' }}, {{ from = 'a{0}' }}]\n", at - 1)
    });
    assert_has(
        &duel(&format!("formulas.f0 = 1\n{formulas}"), "", "").error("check f.toml"),
        &["10,000 characters"],
    );
    let folder = duel(&format!("actions.a0.damage = 1\n{actions}"), "actions = 'a39'", "");
    assert_has(&folder.error("check f.toml"), &["100 actions"]);
}

#[test]
fn what_can_never_happen_gets_a_warning() {
    let triggered = "actions = { name = 'X', trigger = 'round_start', when = 'event.is(\"mele\")', damage = 1 }";
    let folder = duel(
        "rules.order = 'timeline'",
        triggered,
        "tags = 'melee'\ndamage = 1\narrives = 'summoned'",
    );
    let expected = [
        "did you mean \"melee\"?",
        "round_start does nothing",
        "no effect summons it",
        "is there at the start",
    ];
    assert_has(&folder.run("check f.toml").err.replace("\n  ", " "), &expected);
}

#[test]
fn a_stat_keeps_a_name_that_formulas_also_know() {
    let stats = "stats = { event = 1, paid = 10, concentrating = 100 }\ndamage = 'event + paid + concentrating'";
    let events = duel("formulas.paid = 5", stats, "").events("simulate f.toml --turns 1");
    assert_eq!(of_kind(&events, "damage")[0]["amount"], 111);
}

#[test]
fn the_log_shows_calculations_and_puts_a_triggered_action_under_its_trigger() {
    let a = "stats = { attack = 32 }\ndamage = 'max(1, attack - target.defense) + d1 * 4'";
    let b = "stats = { defense = 8 }\nactions = { name = 'Counter', trigger = 'hit', damage = 3 }";
    let folder = duel("", a, b);
    let english = [
        "A attacks B: 32 − 8 + 1 × 4 = 28\n",
        "\n  ↳ B uses Counter after the hit → A\n    A takes 3 damage",
    ];
    assert_has(&folder.out("simulate f.toml --turns 1"), &english);
    assert_has(
        &folder.out("simulate f.toml --turns 1 --lang ru"),
        &["↳ B отвечает на попадание: «Counter»"],
    );
    let events = folder.events("simulate f.toml --turns 1");
    let triggered = of_kind(&events, "action")[1];
    assert_eq!(
        [&triggered["trigger"], &triggered["subject"], &triggered["source"]],
        ["hit", "B", "A"]
    );
    assert_eq!(events.last().unwrap()["event"], "answered");
}

#[test]
fn a_crowd_that_triggers_itself_reaches_the_limits_of_a_turn() {
    for (target, most_strikes) in [("source", 10_001), ("all", 101_000)] {
        let keys = format!(
            "count = 500\ndamage = 0\nactions = {{ name = 'X', trigger = 'hit', of = 'anyone', target = '{target}', damage = 0 }}"
        );
        let events = duel("", &keys, &keys).events("simulate f.toml --turns 1 --no-save");
        let limits: Vec<_> = of_kind(&events, "limit").iter().map(|it| &it["limit"]).collect();
        assert_eq!(limits, ["depth", "count"]);
        assert!((10_001..=most_strikes).contains(&of_kind(&events, "strike").len()));
    }
}

#[test]
fn a_library_gives_rules_names_and_creatures_and_a_save_needs_none() {
    let folder = Folder::new();
    folder.write(
        "lib/base.toml",
        "rules.order = 'timeline'\nformulas = { bite = 1, claw = 2 }\nnames.ru.Imp = 'Бес'",
    );
    folder.write("lib/main.toml", r#"
        library = "base.toml"
        conditions.Burning.effect = { kind = "poison", amount = "claw" }
        actions.Bite = { damage = "bite", effect = { condition = "Burning" } }
        combatants = [
          { name = "Imp", health = 9, actions = ["Bite", { name = "Tail", damage = 1 }] },
          { name = "Big Imp", from = "Imp", health = 99, more_actions = { name = "Call", uses = 1, effect = { kind = "summon", who = "Imp", amount = 2 } } },
        ]"#);
    folder.write(
        "f.toml",
        r#"
        library = "lib/main.toml"
        formulas.bite = 7
        combatants = [
          { name = "Hero", team = "party", health = 90, damage = 1 },
          { from = "Big Imp", team = "imps", without = "Tail" },
        ]"#,
    );
    let report = folder.json("check f.toml");
    let boss = &report["combatants"][1];
    assert_eq!((&report["order"], &boss["health"]), (&"timeline".into(), &99.into()));
    assert_eq!(
        boss["actions"].as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["Call", "Bite"]
    );
    let whole = folder.events("simulate f.toml --seed 1 --no-save");
    let joined = of_kind(&whole, "join").into_iter().map(|it| it["names"][0].clone());
    assert_eq!(Value::from_iter(joined), json!(["Imp 1", "Imp 2"]));
    let mut amounts = of_kind(&whole, "damage").into_iter().map(|it| (&it["cause"], &it["amount"]));
    assert!(
        amounts.clone().any(|it| it.0 == "action" && it.1 == 7)
            && amounts.any(|it| it.0 == "poison" && it.1 == 2)
    );
    let mut events = folder.events("simulate f.toml --seed 1 --turns 3");
    std::fs::remove_dir_all(folder.path("lib")).unwrap();
    events.extend(folder.events("load saves/battle.json --to-end"));
    assert_eq!(events, whole);
}

#[test]
fn check_says_what_an_own_list_of_actions_dropped_and_where_names_clash() {
    let folder = duel(
        "bestiary = 'b.toml'\nformulas.bite = 1",
        "damage = 1",
        "from = 'Imp'\nactions = { name = 'Kick', damage = 'bite' }",
    );
    folder.write("b.toml", "formulas.bite = 9\ncombatants = [{ name = 'Imp', actions = { name = 'Bite', damage = 'bite' } }]");
    assert_has(
        &folder.run("check f.toml").err.replace("\n  ", " "),
        &["lacks: Bite", "more_actions", "define \"bite\" differently"],
    );
}

#[test]
fn named_things_can_be_set_but_not_a_trait_in_mid_fight() {
    let tables = "formulas.blow = 1\nactions.Hit = { damage = 'blow', attacks = 1 }\nconditions.Hide.effect = { kind = 'resist', percent = 0 }";
    let folder = duel(tables, "actions = 'Hit'", "traits = 'Hide'");
    let settings = "--set formulas.blow+=9 --set actions.Hit.attacks=2 --set conditions.Hide.effect.percent=30";
    let events = folder.events(&format!("simulate f.toml --turns 1 {settings}"));
    assert_eq!(of_kind(&events, "damage")[1]["health"], 50 - 7 - 7);
    assert_has(
        &folder.error("odds saves/battle.json --set conditions.Hide.effect.percent=0"),
        &["applied already"],
    );
}

#[test]
fn a_group_is_still_summoned_after_a_setting_splits_it() {
    let call =
        "actions = { name = 'Call', effect = { kind = 'summon', who = 'Wolf', amount = 2 } }";
    let wolves =
        "[[combatants]]\nname = 'Wolf'\nteam = 'A'\ncount = 3\nhealth = 9\narrives = 'summoned'";
    let folder = duel("", call, wolves);
    let events = folder.events("simulate f.toml --turns 1 --set 'Wolf 2.health=5'");
    let joined: Vec<_> = of_kind(&events, "join").iter().map(|it| it["names"][0].clone()).collect();
    assert_eq!(joined, ["Wolf 1", "Wolf 2"]);
}

const RIPOSTE: &str = "refill = { reaction = 1 }\ndamage = 1\nactions = [
    { name = 'Riposte', trigger = 'hit', spend = { reaction = 1 }, damage = 10 },
    { name = 'Thorns', trigger = 'damaged', passive = true, damage = 0 },
    { name = 'Counterspell', trigger = 'acting', of = 'enemy', when = 'event.is(\"spell\")', cancel = true },
]";

fn played(folder: &Folder, flags: &str, lines: &str) -> Vec<Value> {
    parse_events(&folder.run_with(&format!("play {flags} --format jsonl"), lines).out)
}

#[test]
fn a_player_holds_and_releases_their_own_triggered_actions() {
    let folder = duel(
        "",
        RIPOSTE,
        "damage = 1\nactions = { name = 'Parry', trigger = 'being_hit', uses = 0, cancel = true }",
    );
    let ripostes = |events: &[Value]| {
        of_kind(events, "action").iter().filter(|it| it["action"] == "Riposte").count()
    };
    let lines = "hold Riposte\nnext\nhold Thorns\nhold Parry\nact Riposte\n";
    let events = played(&folder, "f.toml --control A --save s.json", lines);
    let errors: Vec<_> = of_kind(&events, "error").iter().map(|it| &it["code"]).collect();
    assert_eq!(errors, ["passive", "not_yours", "illegal"]);
    assert_eq!(ripostes(&events), 0);
    let events = played(&folder, "s.json", "next\nrelease Riposte\nnext\nundo\nundo\nnext\n");
    assert_eq!(of_kind(&events, "state")[0]["combatants"][0]["held"][0], "Riposte");
    assert_eq!(ripostes(&events), 1);
}

#[test]
fn a_referee_is_reminded_of_the_triggered_actions_that_apply() {
    let lines =
        "act Attack on B\ndamage A 3\nanswer B Riposte\nnext\nanswer Riposte\nact Attack on B\n";
    let events = played(&duel("", "damage = 1", RIPOSTE), "f.toml --manual --no-save", lines);
    // The second attack finds the reaction spent, and neither is a spell.
    let reminded: Vec<_> = of_kind(&events, "may_answer").iter().map(|it| &it["action"]).collect();
    assert_eq!(reminded, ["Riposte"]);
    assert_eq!((of_kind(&events, "damage").len(), of_kind(&events, "error").len()), (1, 1));
}

#[test]
fn a_preview_counts_what_cancels_a_hit_but_not_the_counterattack() {
    let b = "armor = 11\nactions = [
        { name = 'Spikes', trigger = 'being_hit', damage = 9 },
        { name = 'Shield', trigger = 'being_hit', when = 'event.margin < 5', cancel = true },
    ]";
    let a = "to_hit = 0\ndamage = 3\nactions = { name = 'Escape', target = 'self', save = { stat = 'grit', dc = 5, on_success = { kind = 'cleanse', ends = 'stun' } } }";
    let events = played(&duel("", a, b), "f.toml --control A --no-save", "");
    let choices = &of_kind(&events, "choices")[0]["choices"];
    assert_eq!((&choices[1]["action"], &choices[1]["chance"]), (&"Escape".into(), &0.8.into()));
    assert_eq!((&choices[2]["chance"], &choices[2]["damage"]), (&0.25.into(), &vec![3, 3].into()));
}

#[test]
fn tag_applies_a_condition_of_the_scenario_with_all_its_effects() {
    let folder = duel("library = 'd20'", "damage = 1", "damage = 1");
    let events = played(&folder, "f.toml --control A --save s.json", "tag B paralyzed 2\nnext\n");
    assert_eq!(of_kind(&events, "skip")[0]["reason"], "stunned");
    let events = played(&folder, "s.json", "next\nnext\n");
    assert_eq!((of_kind(&events, "skip").len(), of_kind(&events, "damage").len()), (1, 1));
}

#[test]
fn the_solver_says_that_it_leaves_triggered_actions_to_their_when() {
    assert_has(
        &duel("", RIPOSTE, "damage = 20").out("solve f.toml"),
        &["does not choose triggered actions"],
    );
}
