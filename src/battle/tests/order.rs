use super::*;

const PRIORITY: &str = "order = 'priority'";
const TIMELINE: &str = "order = 'timeline'";

#[test]
fn the_order_descends_and_ties_keep_file_order() {
    let fight = fight_from_rows(
        "",
        &["A x initiative = -2", "B y initiative = 5", "C y initiative = 0", "D x initiative = 5"],
    );
    assert_eq!(start(&fight, &[]).turns(8), "BDCABDCA");
}

#[test]
fn starting_values_are_rolled_once_and_health_is_at_least_1() {
    let fight = fight_from_rows(
        "",
        &["G x count = 2, health = '2d6-3', initiative = 'd20'", "H y initiative = 10"],
    );
    let mut battle = start(&fight, &[12, 2, 4, 15]);
    assert_eq!(battle.played(6).health(), [9, 1, 100]);
    assert_eq!(battle.order(), "G 2HG 1");
}

#[test]
fn starting_values_read_whole_teams_wherever_they_stand() {
    let fight = fight_from_rows(
        "",
        &[
            "T y health = 'sum(x.health) + luck', stats = { luck = 'min(x.luck)' }",
            "A x health = 'd6', stats = { luck = 2 }",
            "B x health = 7",
        ],
    );
    assert_eq!(start(&fight, &[5]).health(), [14, 5, 7]);
}

#[test]
fn under_priority_only_effects_change_the_lead() {
    let fight = fight_from_rows(PRIORITY, &["A x", "B y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.turns(2), "AA");
    battle.apply_plain_effect(B, EffectType::Haste, 11).unwrap();
    assert_eq!(battle.turns(2), "BB");
}

#[test]
fn with_everyone_stunned_the_turn_counts_and_nobody_acts() {
    for (order, rolls) in [("priority", &[][..]), ("random", &[0])] {
        let stunned = "effect = { kind = 'stun', turns = 2 }";
        let fight = fight_from_rows(
            &format!("order = '{order}'"),
            &[&format!("A x {stunned}"), &format!("B y {stunned}")],
        );
        assert_eq!(start(&fight, rolls).turns(3), "--A");
    }
}

#[test]
fn random_draws_among_those_who_can_act() {
    let fight = fight_from_rows(
        "order = 'random'",
        &["A x", "B y effect = { kind = 'stun', turns = 1 }", "C y"],
    );
    assert_eq!(start(&fight, &[1, 1, 0]).turns(3), "CBA");
}

#[test]
fn a_death_in_mid_round_moves_nobodys_turn() {
    // B kills A, who was first: C is next, and the next round passes A over.
    let fight = fight_from_rows("", &["A x health = 1", "B y damage = 1", "C x"]);
    assert_eq!(start(&fight, &[]).turns(5), "ABCBC");
}

#[test]
fn a_change_of_initiative_neither_gives_nor_costs_a_turn() {
    let slow = "actions = [{ name = 'S', uses = 1, target = 'self', effect = { kind = 'slow', amount = 50 } }]";
    let fight = fight_from_rows("", &[&format!("A x {slow}"), "B y", "C y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.turns(2), "AB");
    battle.apply_plain_effect(B, EffectType::Haste, 50).unwrap();
    assert_eq!(battle.turns(4), "CBCA");
}

#[test]
fn tied_combatants_with_the_same_haste_follow_the_stable_sort() {
    let fight = fight_from_rows("", &["A x initiative = 5", "B y initiative = 5"]);
    let mut battle = start(&fight, &[]);
    battle.apply_plain_effect(B, EffectType::Haste, 3).unwrap();
    battle.apply_plain_effect(A, EffectType::Haste, 3).unwrap();
    assert_eq!(battle.turns(4), "BABA");
}

#[test]
fn a_timeline_gives_turns_by_speed_and_ties_by_the_list() {
    // A is full at ticks 50, 100, 150 and 200; B at 100 and 200.
    let fight = fight_from_rows(TIMELINE, &["A x initiative = 200", "B y initiative = 100"]);
    assert_eq!(start(&fight, &[]).turns(6), "AABAAB");
    let crawling = fight_from_rows(TIMELINE, &["A x initiative = 2", "B y initiative = -9"]);
    assert_eq!(start(&crawling, &[]).turns(3), "AAB");
}

#[test]
fn a_cost_may_leave_a_charge_below_zero() {
    let fight = fight_from_rows(
        TIMELINE,
        &["A x initiative = 100, actions = [{ name = 'S', cost = 300 }]", "B y initiative = 100"],
    );
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1).state.combatant(A).charge, -20_000);
    assert_eq!(battle.turns(4), "BBBA");
}

#[test]
fn a_stun_costs_the_same_turns_at_any_speed() {
    for speed in [25, 100, 400] {
        let fight = fight_from_rows(
            TIMELINE,
            &[
                "A x initiative = 100",
                &format!("B y initiative = {speed}, effect = {{ kind = 'stun', turns = 2 }}"),
            ],
        );
        assert!(start(&fight, &[]).turns(20).replace('A', "").starts_with("bbB"));
    }
}

#[test]
fn chaos_falls_on_the_dead_too_and_the_battle_goes_on() {
    let fight = fight_from_rows(
        "order = 'priority', chaos = true",
        &["A x damage = 1", "B y health = 1", "C y"],
    );
    // Haste on B, who has just died; then Slow on A, by the most there is.
    let mut battle = start(&fight, &[0, 1, 1, 1, 0, 21]);
    assert_eq!(battle.played(2).rejections(), [EffectError::Dead]);
    assert_eq!(battle.state.combatant(A).initiative(), 90 - 30);
}

#[test]
fn a_chaos_table_changes_its_figures() {
    let fight =
        fight_from_rows("chaos = { chance = 50, haste = 7, slow = 0, stun = 0 }", &["A x", "B y"]);
    assert_eq!(start(&fight, &[51, 50, 1]).played(2).state.combatant(B).initiative(), 87);
}

#[test]
fn an_effect_on_the_dead_or_on_nobody_is_a_typed_error() {
    let fight = fight_from_rows("", &["A x damage = 1", "B y health = 1", "C y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1).apply_plain_effect(B, EffectType::Stun, 1), Err(EffectError::Dead));
    assert_eq!(
        battle.apply_plain_effect(CombatantId::from_index(9), EffectType::Stun, 1),
        Err(EffectError::UnknownCombatant)
    );
}

#[test]
fn two_regenerating_trolls_draw_at_max_turns() {
    let troll = "damage = 5, effect = { kind = 'regenerate', amount = 10 }";
    let fight = fight_from_rows("", &[&format!("A x {troll}"), &format!("B y {troll}")]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1_999).state.outcome, None);
    assert_eq!(battle.played(5).state.outcome, Some(Outcome::Draw));
    assert_eq!(battle.state.turn, 2_000);
}

#[test]
fn the_battle_ends_the_moment_one_team_stands() {
    let fight = fight_from_rows(
        "chaos = true",
        &["A x damage = 1, attacks = 5", "B y health = 1", "C z health = 1"],
    );
    assert_eq!(
        start(&fight, &[]).played(1).subscriber.last(),
        Some(&Event::End(Outcome::Won(TeamId::from_index(0))))
    );
}

#[test]
fn a_round_reaches_everyone_in_a_long_list() {
    let rows = [
        "A a health = 1, initiative = 2, count = 70",
        "B b health = 1, initiative = 1, count = 70",
    ];
    let fight = fight_from_rows("order = 'rounds'", &rows);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.turns(280), fight.compiled.names.concat().repeat(2));
    assert_eq!(battle.state.order().round, 2);
}

#[test]
fn recounting_heeds_edits_made_in_the_middle_of_a_round() {
    let rows = [
        "A a health = 9, initiative = 3, damage = 1",
        "B b health = 5, initiative = 2",
        "C b health = 9, initiative = 1",
    ];
    let fight = fight_from_rows("order = 'rounds'", &rows);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1).health(), [9, 4, 9]);
    battle.state.update(A, |one| one.acted = false);
    battle.state.update(C, |one| one.health = 3);
    assert_eq!(battle.played(1).health(), [9, 4, 2]);
}
