use super::*;
use crate::battle::targets::Aim;

/// What A's first turn costs each of the others.
#[track_caller]
fn dealt(attacker: &str, targets: &[&str], rolls: &[i64]) -> Vec<i32> {
    let attacker = format!("A x {attacker}");
    let fight = fight_from_rows("", &[&[attacker.as_str()], targets].concat());
    let mut battle = start(&fight, rolls);
    battle.played(1).state.combatants()[1..].iter().map(|one| one.max_health - one.health).collect()
}

fn action(keys: &str) -> String {
    format!("actions = [{{ name = 'S', {keys} }}]")
}

#[test]
fn a_roll_hits_if_it_reaches_armor() {
    let sword = "to_hit = 5, damage = 'd10+2'";
    assert_eq!(dealt(sword, &["B y armor = 16"], &[11, 4]), [6]);
    assert_eq!(dealt(sword, &["B y armor = 16"], &[10]), [0]);
    assert_eq!(dealt(sword, &["B y armor = 0"], &[1]), [0]);
}

#[test]
fn a_natural_20_hits_and_rolls_the_dice_twice_but_not_the_constant() {
    assert_eq!(dealt("to_hit = 0, damage = 'd10+2'", &["B y armor = 99"], &[20, 20]), [22]);
    assert_eq!(dealt("to_hit = 0, damage = '2d6kh1 + 1'", &["B y"], &[20, 6, 3]), [10]);
}

#[test]
fn percentages_hit_and_double() {
    let blade = "hit_chance = '75%', crit_chance = 10, damage = 'd4+1'";
    assert_eq!(dealt(blade, &["B y"], &[76]), [0]);
    assert_eq!(dealt(blade, &["B y"], &[75, 11, 4]), [5]);
    assert_eq!(dealt(blade, &["B y"], &[75, 10, 4]), [10]);
}

#[test]
fn a_save_halves_or_avoids_and_the_dice_are_rolled_once_for_all() {
    let breath = |success| {
        action(&format!(
            "target = 'all', damage = '3d6 - target.hide', save = {{ stat = 'dex', dc = 13, success = '{success}' }}"
        ))
    };
    let targets = ["B y stats = { dex = 3, hide = 0 }", "C y stats = { hide = 1 }"];
    assert_eq!(dealt(&breath("half"), &targets, &[10, 11, 12]), [5, 10]);
    assert_eq!(dealt(&breath("none"), &targets, &[10, 12, 11]), [0, 10]);
}

#[test]
fn defenses_apply_to_each_typed_part_in_order() {
    let fire = "damage = 7, type = 'Fire'";
    for (defense, taken) in [
        ("resist = 'fire'", 3),
        ("vulnerable = ['fire']", 14),
        ("resist = 'fire', vulnerable = 'fire'", 6),
        ("immune = 'fire', vulnerable = 'fire'", 0),
        ("immune = 'cold'", 7),
    ] {
        assert_eq!(dealt(fire, &[&format!("B y {defense}")], &[]), [taken], "{defense}");
    }
    let parts = "damage = [{ amount = 5, type = 'fire' }, { amount = -9 }, 4]";
    assert_eq!(dealt(parts, &["B y resist = 'fire'"], &[]), [2 + 4]);
}

#[test]
fn a_penalty_never_makes_damage_heal() {
    assert_eq!(health_after(3, "", &["A x damage = 'd6-3'", "B y"], &[6, 1]), [100, 97]);
}

#[test]
fn the_rules_give_damage_to_those_without_their_own() {
    let rows = ["A x stats = { might = 9, hide = 1 }", "B y damage = 2, stats = { hide = 4 }"];
    assert_eq!(health_after(2, "damage = 'might - target.hide'", &rows, &[]), [98, 95]);
}

#[test]
fn each_rule_picks_its_enemy_and_ties_go_by_file_order() {
    let enemies = ["B y health = 20", "C y health = 10", "D y health = 10", "E z health = 30"];
    for (rule, rolls, expected) in [
        ("weakest", &[][..], [0, 1, 0, 0]),
        ("strongest", &[], [0, 0, 0, 1]),
        ("first", &[], [1, 0, 0, 0]),
        ("random", &[2], [0, 0, 1, 0]),
        ("all", &[], [1; 4]),
    ] {
        assert_eq!(
            dealt(&format!("damage = 1, target = '{rule}'"), &enemies, rolls),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn each_of_several_attacks_picks_anew() {
    assert_eq!(dealt("damage = 5, attacks = 3", &["B y health = 5", "C y"], &[]), [5, 10]);
    assert_eq!(
        dealt(
            &action("strikes = [{ damage = 5 }, { damage = 2, attacks = 2 }]"),
            &["B y health = 5", "C y"],
            &[]
        ),
        [5, 4]
    );
}

#[test]
fn a_heal_goes_to_the_most_wounded_and_stops_at_max_health() {
    let healer = format!("B y {}", action("heal = 50"));
    let rows = [
        "A x damage = 10, target = 'all'",
        &healer,
        "C y vulnerable = 'x', effect = { kind = 'vulnerable' }",
    ];
    assert_eq!(health_after(2, "", &rows, &[]), [100, 90, 100]);
    // With nobody hurt it has no target, and the healer attacks.
    assert_eq!(dealt(&format!("damage = 3, {}", action("heal = 5")), &["B y"], &[]), [3]);
}

#[test]
fn tactics_take_the_first_action_that_is_available_and_wanted() {
    let actions = "damage = 1, actions = [{ name = 'Never', damage = 1, when = 'false' }, { name = 'Late', damage = 1, when = 'turn == 3 and enemies == 1 and allies == 1' }, { name = 'Twice', damage = 1, uses = 2 }]";
    let fight = fight_from_rows("", &[&format!("A x {actions}"), "B y"]);
    assert_eq!(start(&fight, &[]).played(8).actions_of(A), ["Twice", "Late", "Twice", "Attack"]);
}

#[test]
fn a_recharge_rolls_each_turn_once_it_is_spent() {
    let fight = fight_from_rows(
        "",
        &[&format!("A x damage = 1, {}", action("damage = 9, recharge = 5")), "B y"],
    );
    assert_eq!(start(&fight, &[4, 5]).played(6).actions_of(A), ["S", "Attack", "S"]);
}

#[test]
fn an_area_strikes_every_enemy_whose_circle_meets_it() {
    let blast = action("damage = 'd6', target = 'first', area = { radius = 2, scale = 2 }");
    // C touches, D is a hair too far, E is large enough, F is a friend.
    let around =
        ["B y", "C y at = [3, 4]", "D y at = [5.001, 0]", "E y at = [0, -9], radius = 5", "F x"];
    assert_eq!(dealt(&blast, &around, &[6]), [6, 6, 0, 6, 0]);
}

#[test]
fn two_elements_set_off_their_reaction_in_either_order() {
    for (one, other, name) in [
        ("water", "air", "storm"),
        ("water", "fire", "steam"),
        ("water", "earth", "mud"),
        ("air", "fire", "lightning"),
        ("air", "earth", "dust"),
        ("fire", "earth", "lava"),
    ] {
        for (first, second) in [(one, other), (other, one)] {
            let caster = format!(
                "A x {}",
                action(&format!(
                    "strikes = [{{ element = '{first}', attacks = 2 }}, {{ element = '{second}' }}]"
                ))
            );
            let fight =
                fight_from_rows(&format!("reactions.{name}.damage = 11"), &[&caster, "B y"]);
            let mut battle = start(&fight, &[]);
            assert_eq!(battle.played(1).health(), [100, 89], "{name}");
            assert_eq!(battle.state.combatant(B).element, None);
        }
    }
}

#[test]
fn mud_slows_lightning_stuns_and_a_pair_with_no_entry_does_nothing() {
    let caster = |second| {
        format!(
            "A x {}",
            action(&format!(
                "strikes = [{{ element = 'earth' }}, {{ element = 'water' }}, {{ element = 'air' }}, {{ element = '{second}' }}]"
            ))
        )
    };
    let fight = fight_from_rows("reactions.storm = false", &[&caster("fire"), "B y"]);
    let mut battle = start(&fight, &[2]);
    assert!(battle.played(1).state.combatant(B).is_stunned());
    assert_eq!(battle.state.combatant(B).initiative(), 70);
    assert_eq!(
        health_after(1, "reactions.storm = false", &[&caster("water"), "B y"], &[]),
        [100, 100]
    );
}

#[test]
fn a_rider_joins_only_a_hit_and_is_paid_for_only_then() {
    let paladin = "to_hit = 0, damage = 1, attacks = 4, stats = { slots = 2 }, on_hit = { damage = 'd8', spend = { slots = 1 } }";
    // A miss, a hit, a critical hit with both its dice, and a hit with no slot left.
    assert_eq!(dealt(paladin, &["B y"], &[2, 15, 5, 20, 16, 15]), [6 + 17 + 1]);
}

#[test]
fn a_rider_may_come_once_a_turn_and_have_a_save_of_its_own() {
    let rogue = "A x damage = 1, attacks = 2, on_hit = { damage = 10, once = true, save = { stat = 'con', dc = 10 } }";
    assert_eq!(health_after(3, "", &[rogue, "B y"], &[9, 10]), [100, 100 - 12 - 7]);
}

#[test]
fn drain_returns_a_share_of_the_health_taken() {
    let vampire = format!("B y {}", action("damage = 99, drain = 50"));
    assert_eq!(
        health_after(2, "", &["A x health = 9, damage = 20", &vampire, "C x"], &[]),
        [0, 84, 100]
    );
}

#[test]
fn an_actor_who_falls_or_is_stunned_begins_no_other_strike() {
    let blast = action("target = 'allies', damage = 2, attacks = 3");
    assert_eq!(dealt(&format!("health = 1, {blast}"), &["B x", "C y"], &[]), [2, 0]);
    let flash =
        action("target = 'allies', damage = 2, attacks = 3, effect = { kind = 'stun', turns = 1 }");
    assert_eq!(dealt(&flash, &["B x", "C y"], &[]), [2, 0]);
}

#[test]
fn the_last_blow_drains_too() {
    let vampire = format!("B y health = 20, {}", action("damage = 10, drain = 100"));
    assert_eq!(health_after(2, "", &["A x health = 10, damage = 10", &vampire], &[]), [0, 20]);
}

#[test]
fn a_free_action_may_follow_waiting() {
    let fight =
        fight_from_rows("", &[&format!("A x {}", action("free = 'after', damage = 10")), "B y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1).health(), [100, 90]);
    let waits = |event: &&Event| matches!(event, Event::Wait { .. } | Event::Action { .. });
    let told: Vec<_> = battle.subscriber.iter().filter(waits).collect();
    assert_eq!(
        told,
        [&Event::Wait { actor: A }, &Event::Action { actor: A, action: ActionId::from_index(0) }]
    );
}

#[test]
fn the_parts_of_a_named_effect_share_one_save_a_turn() {
    let part = "name = 'Held', save_ends = { stat = 'wis', dc = 20 }";
    let hold = format!(
        "uses = 1, effect = [{{ kind = 'stun', {part} }}, {{ kind = 'advantage', against = true, {part} }}]"
    );
    let fight = fight_from_rows("", &[&format!("A x {}", action(&hold)), "B y"]);
    let mut battle = start(&fight, &[19, 20]);
    assert_eq!(battle.turns(6), "AbAbAB");
    assert_eq!(battle.state.combatant(B).effects.iter().count(), 0);
}

#[test]
fn an_action_taken_in_the_turn_of_another_leaves_that_turn_as_it_was() {
    let fight = fight_from_rows("", &["A x damage = 7", "B y damage = 'd6'"]);
    let mut battle = start(&fight, &[4]);
    battle.begin_turn();
    let open = battle.state.open;
    battle.take_action(B, fight.compiled.action(B, ActionId::from_index(0)), &mut Aim::by_rule());
    assert_eq!((battle.health(), battle.state.open), (vec![96, 100], open));
    assert_eq!(battle.played(1).health(), [96, 93]);
}

#[test]
fn a_natural_20_rolls_the_dice_twice_wherever_the_number_stands() {
    for damage in ["10 + d8", "d8 + 10", "4 + d8 + 6"] {
        let rows = [&format!("A x to_hit = 0, damage = '{damage}'"), "B y"];
        // The script gives the total of 2d8.
        assert_eq!(health_after(1, "", &rows, &[20, 11]), [100, 79], "{damage}");
    }
}

/// The sweep kills B, who is the last of its team to stand. It then still reaches C, who is down,
/// and heals it, so the battle goes on. A rule that has nothing to do with this must not change it.
#[test]
fn a_strike_reaches_all_its_targets_before_the_battle_can_end() {
    let attacker = "A x actions = [
        { name = 'Jab', damage = 5, target = 'strongest', uses = 1 },
        { name = 'Sweep', target = 'all', damage = 2, heal = 3 },
    ]";
    for rules in ["order = 'priority'", "order = 'priority', join_damage = true"] {
        let fight = fight_from_rows(
            rules,
            &[attacker, "B y health = 2", "C y health = 5, at_zero = 'down'"],
        );
        let mut battle = start(&fight, &[]);
        assert_eq!(battle.played(2).health(), [100, 0, 3], "{rules}");
        assert!(!battle.is_over(), "{rules}");
    }
}
