//! Sampled battles are fought from trimmed tables, which must change none of them.

use super::*;
use crate::analysis::sampled::{Arena, Seeds};
use crate::terms::Rest;
use crate::testing::scenarios::as_a_series;

/// A single die that fell otherwise would show in the sums.
#[track_caller]
fn assert_alike(fight: &Fight, seed: u64) {
    for seeds in [Seeds::Whole(Seed(seed)), Seeds::ByTurn(Seed(seed))] {
        let arena = || Arena::new(afresh(fight), seeds, &Patient);
        assert_eq!(arena().odds_of(0..6), arena().untrimmed().odds_of(0..6));
    }
}

/// In each row something lets A strike, and so win, that it cannot at first.
#[test]
fn what_becomes_possible_in_the_fight_is_kept() {
    let summons = "effect = { kind = 'summon', who = 'Pet' }";
    for (bar, keys, others) in [
        ("spend = { mp = 2 }", "gain = { mp = 1 }", ""),
        (
            "when = 'mp < 0'",
            "spend = { mp = 0 }, effect = { kind = 'modify', stat = 'mp', amount = -1, on = 'self' }",
            "",
        ),
        ("spend = [{ mp = 9 }, { mp = 1 }]", "uses = 1", ", refill = { mp = 1 }"),
        ("needs = 'has(\"Ready\")'", "effect = { kind = 'tag', name = 'Ready', on = 'self' }", ""),
        ("when = 'target.has(\"slow\")'", "effect = { kind = 'slow', amount = 1 }", ""),
        (
            "when = 'target.takes(\"cold\") > 100'",
            "effect = { kind = 'vulnerable', type = 'cold' }",
            "",
        ),
        ("when = 'allies > 1'", summons, ""),
    ] {
        let actions = format!(
            "{{ name = 'Win', damage = 100, type = 'cold', {bar} }}, {{ name = 'Prepare', {keys} }}"
        );
        let hero = format!("A x stats = {{ mp = 0 }}, actions = [{actions}]{others}");
        let fight = roster("max_turns = 20", &[&hero, "B y", "Pet x arrives = 'summoned'"]);
        assert_eq!(
            sampled::few(afresh(&fight), Seed(1), 1, &Patient).teams[0].win.value,
            1.0,
            "{bar}"
        );
    }
}

#[test]
fn an_action_is_answered_just_if_it_is_what_the_answer_asks_for() {
    let hero = "A x actions = [{ name = 'Win', damage = 100, type = 'cold', tags = ['spell'] }]";
    for (asked, wins) in [
        ("event.is(\"spell\")", 0.0),
        ("event.is(\"cold\") and health > 1", 0.0),
        ("event.is(\"critical\") or turn == 1", 0.0),
        ("not event.is(\"spell\")", 1.0),
        ("event.is(\"critical\") and health > 1", 1.0),
    ] {
        for key in ["when", "needs"] {
            let foe = format!(
                "B y actions = [{{ name = 'Stop', trigger = 'acting', of = 'enemy', {key} = '{asked}', cancel = true }}]"
            );
            let fight = roster("max_turns = 1", &[hero, &foe]);
            let odds = sampled::few(afresh(&fight), Seed(1), 1, &Patient);
            assert_eq!(odds.teams[0].win.value, wins, "{key} = {asked}");
        }
    }
}

#[test]
fn what_was_gained_in_one_fight_can_be_spent_in_the_next() {
    // Only against two enemies does A gain, and only against one can it spend.
    let series = crate::testing::scenario(
        r#"
        rules.max_turns = 20
        [[combatants]]
        name = "A"
        team = "x"
        health = 1
        initiative = 1
        stats.mp = 0
        actions = [
            { name = "Sweep", when = "enemies > 1", target = "all", damage = 1, gain.mp = 1 },
            { name = "Spell", damage = 1, spend.mp = 1 },
        ]
        [[fights]]
        combatants = [{ name = "B", team = "y", health = 1, initiative = 0, count = 2 }]
        [[fights]]
        combatants = [{ name = "C", team = "y", health = 1, initiative = 0 }]
        "#,
    );
    let series = Fight::compile(series).unwrap();
    assert_eq!(sampled::few(afresh(&series), Seed(1), 1, &Patient).teams[0].win.value, 1.0);
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(120))]

    #[test]
    fn any_fight_goes_alike(fight in any_fight(ORDERS), seed: u64) {
        assert_alike(&fight, seed);
        assert_alike(&as_a_series(&fight, &[None, Some(Rest::Short), None]), seed);
    }
}
