use super::*;
use crate::combatant::Life;

/// A fells B in the first turn, and then waits. C keeps B's team in the fight.
const FELLS: &str = "A x actions = [{ name = 'S', damage = 10, uses = 1 }]";
const HERO: &str = "B y health = 10, at_zero = 'down'";

fn life_after(turns: usize, rows: &[&str], rolls: &[i64]) -> Life {
    start(&fight_from_rows("", rows), rolls).played(turns).state.combatant(B).life
}

#[test]
fn damage_left_over_that_reaches_max_health_kills() {
    assert_eq!(
        life_after(1, &["A x damage = 19", HERO, "C y"], &[]),
        Life::Down { successes: 0, failures: 0 }
    );
    assert_eq!(life_after(1, &["A x damage = 20", HERO, "C y"], &[]), Life::Dead);
}

#[test]
fn death_saves_lead_to_death_stability_or_rising() {
    let rows = [FELLS, HERO, "C y"];
    assert_eq!(life_after(5, &rows, &[10, 9]), Life::Down { successes: 1, failures: 1 });
    assert_eq!(life_after(5, &rows, &[1, 2]), Life::Dead);
    assert_eq!(life_after(30, &rows, &[10, 5, 19, 12]), Life::Stable);
    assert_eq!(
        health_after(
            2,
            "",
            &[FELLS, "B y health = 10, at_zero = 'down', damage = 7", "C y"],
            &[20]
        ),
        [93, 1, 100]
    );
}

#[test]
fn the_downed_get_turns_only_where_everyone_does() {
    assert_eq!(start(&fight_from_rows("", &[FELLS, HERO, "C y"]), &[10]).turns(3), "AbC");
    assert_eq!(
        start(&fight_from_rows("order = 'random'", &[FELLS, HERO, "C y"]), &[0, 1]).turns(2),
        "AC"
    );
}

#[test]
fn tactics_leave_the_downed_alone_unless_they_finish_off() {
    let rows = |keys| [format!("A x damage = 10, attacks = 2, {keys}"), HERO.into(), "C y".into()];
    assert_eq!(health_after(1, "", &rows("").each_ref().map(String::as_str), &[]), [100, 0, 90]);
    assert_eq!(
        life_after(1, &rows("finish_off = true").each_ref().map(String::as_str), &[]),
        Life::Dead
    );
}

#[test]
fn a_strike_on_the_downed_is_a_failure_and_a_critical_two() {
    let blast = "A x actions = [{ name = 'S', target = 'all', attacks = 3, damage = 4, save = { stat = 'dex', dc = 30 } }]";
    // Once down, B fails its save without a roll.
    assert_eq!(
        life_after(1, &[blast, "B y health = 8, at_zero = 'down'", "C y"], &[1; 5]),
        Life::Down { successes: 0, failures: 1 }
    );
    let knife = "A x damage = 5, to_hit = 0, attacks = 3, finish_off = true";
    assert_eq!(
        life_after(1, &[knife, HERO, "C y"], &[15, 15, 20]),
        Life::Down { successes: 0, failures: 2 }
    );
}

#[test]
fn damage_ends_being_stable() {
    let late = "A x actions = [{ name = 'S', damage = 10, uses = 1 }, { name = 'T', damage = 1, target = 'all', when = 'turn == 10' }]";
    assert_eq!(
        life_after(10, &[late, HERO, "C y"], &[10, 10, 10]),
        Life::Down { successes: 0, failures: 1 }
    );
}

#[test]
fn wounded_picks_the_downed_first_and_no_effect_lands_on_them() {
    let blast = "A x actions = [{ name = 'S', damage = 'target.health * 9 / 10 + 1', target = 'all', uses = 1 }]";
    let healer = "C y actions = [{ name = 'F', free = true, target = 'allies', effect = { kind = 'shield', amount = 1 } }, { name = 'H', heal = 3 }]";
    let fight = fight_from_rows("", &[blast, HERO, healer]);
    let mut battle = start(&fight, &[5]);
    assert_eq!(battle.played(3).health(), [100, 3, 9]);
    assert_eq!(
        (battle.state.combatant(B).life, battle.rejections()),
        (Life::Standing, vec![EffectError::Down])
    );
}

#[test]
fn at_the_end_only_the_beaten_teams_downed_die() {
    assert_eq!(life_after(1, &[FELLS, HERO], &[]), Life::Dead);
    assert_eq!(
        life_after(3, &[FELLS, HERO, "C y damage = 100"], &[10]),
        Life::Down { successes: 1, failures: 0 }
    );
}

#[test]
fn several_targets_are_picked_first_and_no_guard_draws_them() {
    let rows = |keys| {
        [
            format!("A x actions = [{{ name = 'S', targets = 2, damage = 'd6', {keys} }}]"),
            "B y effect = { kind = 'guard', turns = 5 }".into(),
            "C y health = 9".into(),
            "D y health = 8".into(),
        ]
    };
    let after =
        |keys, rolls| health_after(1, "", &rows(keys).each_ref().map(String::as_str), rolls);
    assert_eq!(after("", &[6, 1]), [100, 100, 8, 2]);
    assert_eq!(after("save = { stat = 'dex', dc = 10 }", &[1, 6, 20]), [100, 100, 6, 2]);
    assert_eq!(after("target = 'random'", &[0, 1, 2, 3]), [100, 98, 9, 5]);
}

fn actions(keys: &str, turns: usize, rolls: &[i64]) -> String {
    let fight = fight_from_rows(
        "",
        &[&format!("A x damage = 1, stats = {{ mp = 5 }}, actions = [{keys}]"), "B y"],
    );
    start(&fight, rolls).played(turns * 2).actions_of(A).join(" ")
}

#[test]
fn actions_share_a_pool_and_may_fill_it() {
    assert_eq!(
        actions(
            "{ name = 'Big', spend = { mp = 3 } }, { name = 'Small', spend = { mp = 2 } }",
            3,
            &[]
        ),
        "Big Small Attack"
    );
    assert_eq!(
        actions(
            "{ name = 'Fire', spend = { mp = 7 } }, { name = 'Charge', gain = { mp = 1 } }",
            4,
            &[]
        ),
        "Charge Charge Fire Charge"
    );
}

#[test]
fn a_cooldown_counts_like_a_duration() {
    assert_eq!(actions("{ name = 'S', cooldown = 2 }", 4, &[]), "S Attack Attack S");
}

#[test]
fn a_turn_has_one_free_action_before_the_main_one_or_after() {
    let free = "{ name = 'Late', free = 'after' }, { name = 'Early', free = true, uses = 1 }, { name = 'Other', free = true, uses = 1 }";
    assert_eq!(actions(free, 3, &[]), "Early Attack Other Attack Attack Late");
    let fight = fight_from_rows(
        "order = 'timeline'",
        &["A x initiative = 100, actions = [{ name = 'F', free = true, cost = 900 }]", "B y"],
    );
    assert_eq!(start(&fight, &[]).played(1).state.combatant(A).charge, 0);
}

#[test]
fn weights_draw_among_the_actions_that_could_be_taken() {
    let weighted = "{ name = 'X', weight = 3 }, { name = 'Plain' }, { name = 'Y', weight = 1, uses = 1 }, { name = 'Z', weight = 9, when = 'false' }";
    assert_eq!(actions(weighted, 3, &[2, 3, 2]), "X Y X");
}

#[test]
fn a_when_that_reads_the_target_filters_them() {
    let rows = |target| {
        [
            format!(
                "A x actions = [{{ name = 'S', damage = 1, target = '{target}', when = 'target.has(\"KindOrName\")' }}]"
            ),
            "B y health = 5".into(),
            "C y effect = { kind = 'tag', name = 'KindOrName' }".into(),
        ]
    };
    assert_eq!(
        health_after(1, "", &rows("weakest").each_ref().map(String::as_str), &[]),
        [100, 5, 99]
    );
    assert_eq!(health_after(1, "", &rows("all").each_ref().map(String::as_str), &[]), [100, 4, 99]);
}

#[test]
fn the_fallen_are_raised_and_act_in_this_round_unless_they_have() {
    let priest = "C y actions = [{ name = 'Raise', target = 'fallen', heal = 4 }]";
    let fight = fight_from_rows("", &[FELLS, "B y health = 10", priest]);
    let mut battle = start(&fight, &[]);
    assert_eq!((battle.turns(4).as_str(), battle.health()), ("ACBA", vec![100, 4, 100]));
    let early = fight_from_rows("", &[FELLS, "B y health = 10, initiative = 99", priest]);
    assert_eq!(start(&early, &[]).turns(5), "BACBA");
}

#[test]
fn a_plain_heal_is_rejected_on_the_dead() {
    let fight = fight_from_rows("", &[FELLS, "B y health = 10", "C y"]);
    assert_eq!(
        start(&fight, &[]).played(1).heal(B, Cause::Combatant(C), 5),
        Err(EffectError::Dead)
    );
}

#[test]
fn an_effect_on_self_lands_once_hit_or_miss() {
    let row = "A x actions = [{ name = 'S', damage = 1, hit_chance = 0, attacks = 3, effect = { kind = 'haste', amount = 2, on = 'self' } }]";
    assert_eq!(
        start(&fight_from_rows("", &[row, "B y"]), &[]).played(1).state.combatant(A).initiative(),
        92
    );
}

#[test]
fn cleanse_ends_effects_by_kind_or_name() {
    let effects = "effect = [{ kind = 'poison', amount = 1 }, { kind = 'slow', name = 'Hexed', amount = 5 }, { kind = 'slow', amount = 1 }]";
    let row = format!(
        "A x {effects}, actions = [{{ name = 'S', effect = {{ kind = 'cleanse', ends = ['poison', 'Hexed'] }} }}]"
    );
    let fight = fight_from_rows("", &[&row, "B y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(
        (battle.played(3).health(), battle.state.combatant(A).initiative()),
        (vec![99, 100], 89)
    );
}

/// Scenery is no target, so on a team of its own it has no ally to help.
#[test]
fn tactics_skip_an_action_that_has_no_target() {
    let lair = "A x scenery = true, damage = 5, actions = [{ name = 'Mend', target = 'allies', heal = 1 }]";
    let fight = fight_from_rows("", &[lair, "B y", "C z"]);
    assert_eq!(start(&fight, &[]).played(1).actions_of(A), ["Attack"]);
}
