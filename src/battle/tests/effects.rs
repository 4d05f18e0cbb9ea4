use super::*;
use crate::terms::word;

/// A fighter who once casts an effect.
fn caster(row: &str, target: &str, effect: &str) -> String {
    format!("{row} actions = [{{ name = 'S', uses = 1, target = '{target}', effect = {effect} }}]")
}

#[test]
fn haste_and_slow_add_up_and_end_only_if_given_turns() {
    let effects = "[{ kind = 'haste', amount = 5 }, { kind = 'haste', amount = 5 }, { kind = 'slow', amount = 200, turns = 1 }]";
    let fight = fight_from_rows("", &[&caster("A x", "first", effects), "B y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(battle.played(1).state.combatant(B).initiative(), -110);
    assert_eq!(battle.played(1).state.combatant(B).initiative(), 90);
}

#[test]
fn the_turn_in_which_an_effect_lands_does_not_count() {
    let stun = caster("A x", "self", "{ kind = 'stun', turns = 2 }");
    assert_eq!(start(&fight_from_rows("", &[&stun, "B y"]), &[]).turns(7), "ABaBaBA");
    assert_eq!(
        start(&fight_from_rows("order = 'priority'", &[&stun, "B y"]), &[]).turns(4),
        "ABBA"
    );
}

#[test]
fn a_second_stun_leaves_the_longer() {
    for (first, second) in [(3, 1), (1, 3)] {
        let stuns = format!(
            "[{{ kind = 'stun', turns = {first} }}, {{ kind = 'stun', turns = {second} }}]"
        );
        assert_eq!(
            start(&fight_from_rows("", &[&caster("A x", "first", &stuns), "B y"]), &[]).turns(8),
            "AbAbAbAB"
        );
    }
}

#[test]
fn an_effect_needs_a_hit_a_failed_save_and_its_own_chance() {
    let row = "A x actions = [{ name = 'S', hit_chance = 50, save = { stat = 'wis', dc = 10 }, effect = { kind = 'stun', turns = 1, chance = 70 } }]";
    for (rolls, stunned) in
        [(&[51][..], false), (&[50, 10], false), (&[50, 9, 71], false), (&[50, 9, 70], true)]
    {
        assert_eq!(
            start(&fight_from_rows("", &[row, "B y"]), rolls)
                .played(1)
                .state
                .combatant(B)
                .is_stunned(),
            stunned
        );
    }
}

#[test]
fn the_latest_guard_draws_single_strikes_until_its_next_turn() {
    let guard = |row| caster(row, "self", "{ kind = 'guard' }");
    let rows = [&guard("A x"), &guard("B x"), "C x health = 9", "D y damage = 1"];
    assert_eq!(health_after(4, "", &rows, &[]), [100, 99, 9, 100]);
    assert_eq!(health_after(8, "", &rows, &[]), [100, 99, 8, 100]);
}

#[test]
fn poison_ticks_before_regeneration_even_in_a_lost_turn() {
    let effects = "effect = [{ kind = 'regenerate', amount = 2 }, { kind = 'poison', amount = 6, turns = 2 }, { kind = 'stun', turns = 1 }]";
    assert_eq!(
        health_after(5, "", &[&format!("A x {effects}"), "B y"], &[]),
        [100 - 4 - 4 + 2, 100]
    );
    assert_eq!(health_after(1, "", &[&format!("A x health = 6, {effects}"), "B y"], &[]), [0, 100]);
}

#[test]
fn temporary_health_takes_damage_first_and_the_larger_stays() {
    let fight = fight_from_rows(
        "",
        &[
            "A x damage = 4",
            "B y health = 6, effect = [{ kind = 'shield', amount = 7 }, { kind = 'shield', amount = 5 }]",
        ],
    );
    let mut battle = start(&fight, &[]);
    let both = |battle: &mut Scripted| {
        (battle.state.combatant(B).health, battle.state.combatant(B).modifiers().shield)
    };
    assert_eq!(both(battle.played(1)), (6, 3));
    assert_eq!(both(battle.played(2)), (5, 0));
}

#[test]
fn modify_adds_to_stats_armor_and_rolls() {
    let attacker = "A x to_hit = 0, damage = 'might', stats = { might = 5 }, effect = [{ kind = 'modify', stat = ['might', 'damage'], amount = 2 }, { kind = 'modify', stat = 'to_hit', dice = 'd4' }]";
    let rows = [attacker, "B y effect = { kind = 'modify', stat = 'armor', amount = 5 }"];
    assert_eq!(health_after(3, "", &rows, &[3, 12, 2, 12]), [100, 91]);
}

#[test]
fn advantage_and_disadvantage_cancel() {
    use crate::dice::Keep::*;
    let effect = |kind, against| format!("effect = {{ kind = '{kind}', against = {against} }}");
    for (own, other, keep) in [
        (effect("advantage", false), effect("advantage", false), Highest(1)),
        (effect("advantage", true), effect("disadvantage", true), Lowest(1)),
        (effect("advantage", false), effect("disadvantage", true), All),
    ] {
        let fight = fight_from_rows(
            "",
            &[&format!("A x to_hit = 0, damage = 1, {own}"), &format!("B y {other}")],
        );
        let kept = start(&fight, &[2]).played(1).subscriber.iter().find_map(|event| match event {
            Event::Strike { roll: HitRoll::D20(roll), .. } => Some(roll.dice.keep),
            _ => None,
        });
        assert_eq!(kept, Some(keep));
    }
}

#[test]
fn a_named_effect_replaces_its_namesake() {
    let hex = |row, amount| {
        caster(row, "first", &format!("{{ kind = 'slow', name = 'Hex', amount = {amount} }}"))
    };
    let fight = fight_from_rows("", &[&hex("A x", 9), &hex("B x", 4), "C y"]);
    assert_eq!(start(&fight, &[]).played(2).state.combatant(C).initiative(), 70 - 4);
}

#[test]
fn effects_of_one_name_in_one_list_are_one_and_end_on_one_save() {
    let held = "[{ kind = 'stun', name = 'Held', save_ends = { stat = 'wis', dc = 12 } }, { kind = 'advantage', name = 'Held', against = true }]";
    let fight = fight_from_rows("", &[&caster("A x", "first", held), "B y stats = { wis = 2 }"]);
    let mut battle = start(&fight, &[9, 10]);
    assert_eq!(battle.played(1).state.combatant(B).effects.iter().count(), 2);
    assert_eq!(battle.turns(5), "bAbAB");
    assert_eq!(battle.state.combatant(B).effects.iter().count(), 0);
}

#[test]
fn of_two_effects_that_are_alike_the_one_that_was_saved_against_ends() {
    let effect = |kind| format!("{{ kind = {kind}, save_ends = {{ stat = 'wis', dc = 12 }} }}");
    let effects = ["'poison', amount = 1", "'disadvantage'"].map(effect).join(", ");
    let twice = caster("A x", "first", &format!("[{effects}]")).replace("uses = 1", "uses = 2");
    let fight = fight_from_rows("", &[&twice, "B y"]);
    let mut battle = start(&fight, &[1, 1, 1, 1, 20, 1]);
    let left = battle.played(4).state.combatant(B).effects.iter().map(|it| word(it.part.kind));
    assert_eq!(Vec::from_iter(left), ["poison", "disadvantage", "disadvantage"]);
}

/// The turn in which the first effect ends.
fn ends_in(rules: &str, rows: &[&str]) -> u32 {
    let fight = fight_from_rows(rules, rows);
    let mut battle = start(&fight, &[]);
    while !battle.played(1).subscriber.iter().any(|event| matches!(event, Event::Expired { .. })) {
        assert!(battle.state.turn < 20);
    }
    battle.state.turn
}

#[test]
fn an_effect_ends_on_the_named_turn_whoever_ties() {
    for (until, turn) in [
        ("bearer_turn_start", 2),
        ("bearer_turn_end", 2),
        ("source_turn_start", 4),
        ("source_turn_end", 4),
    ] {
        let source = caster(
            "A x initiative = 5,",
            "first",
            &format!("{{ kind = 'tag', name = 'T', until = '{until}' }}"),
        );
        assert_eq!(
            ends_in("", &[&source, "B y initiative = 5", "C y initiative = 5"]),
            turn,
            "{until}"
        );
    }
    for (until, turns) in [("bearer_turn_start", "AB"), ("bearer_turn_end", "Ab")] {
        let source = caster("A x", "first", &format!("{{ kind = 'stun', until = '{until}' }}"));
        assert_eq!(start(&fight_from_rows("", &[&source, "B y"]), &[]).turns(2), turns);
    }
}

#[test]
fn an_effect_ends_at_its_dead_sources_place() {
    let source = caster(
        "A x health = 1, initiative = 100,",
        "first",
        "{ kind = 'tag', name = 'T', until = 'source_turn_end' }",
    );
    for order in ["rounds", "timeline"] {
        assert_eq!(
            ends_in(&format!("order = '{order}'"), &[&source, "B y damage = 1", "C x"]),
            4,
            "{order}"
        );
    }
}

#[test]
fn a_stun_that_waits_for_its_bearers_turn_ends_even_under_priority() {
    let source = caster("A x", "self", "{ kind = 'stun', until = 'bearer_turn_end' }");
    assert_eq!(
        start(&fight_from_rows("order = 'priority'", &[&source, "B y"]), &[]).turns(3),
        "ABA"
    );
}

#[test]
fn immune_may_list_effects_by_kind_or_name() {
    let effects = "[{ kind = 'stun', turns = 1 }, { kind = 'slow', name = 'Web', amount = 1 }]";
    let fight =
        fight_from_rows("", &[&caster("A x", "first", effects), "B y immune = ['stun', 'web']"]);
    assert_eq!(start(&fight, &[]).played(1).rejections(), [EffectError::Immune; 2]);
}

#[test]
fn effects_may_grant_defenses() {
    let rows = [
        "A x damage = [{ amount = 8, type = 'fire' }, 8]",
        "B y effect = [{ kind = 'immune', type = 'fire' }, { kind = 'resist', turns = 1 }]",
    ];
    assert_eq!(health_after(3, "", &rows, &[]), [100, 100 - 4 - 8]);
}

#[test]
fn falling_ends_all_but_a_haste_or_slow_that_was_for_good() {
    let effects = "effect = [{ kind = 'slow', amount = 3 }, { kind = 'slow', amount = 20, turns = 9 }, { kind = 'poison', amount = 1 }]";
    let fight =
        fight_from_rows("", &["A x damage = 1", &format!("B y health = 1, {effects}"), "C y"]);
    let mut battle = start(&fight, &[]);
    assert_eq!(
        battle.played(1).state.combatant(B).effects.iter().map(|it| it.part).collect::<Vec<_>>(),
        [Effect::plain(EffectType::Slow, 3).part]
    );
    assert_eq!((battle.state.combatant(B).initiative(), battle.order().as_str()), (77, "ABC"));
}
