//! An optimized scenario must give the same events as the original.

use proptest::prelude::*;

use super::optimize;
use crate::battle::{Battle, Choice, CompiledScenario, State};
use crate::dice::{Seed, SeededRng};
use crate::effects::EffectType;
use crate::event::{Detail, Event, EventLog};
use crate::scenario::PreparedFight;
use crate::terms::{CombatantId, Outcome, Rest, TeamId};
use crate::testing::fight_from_rows;
use crate::testing::scenarios::{ORDERS, any_fight, as_series};

type Logged<'a> = Battle<'a, SeededRng, EventLog>;

/// Lists include the values of formulas' names, and the optimizer folds some of those away.
fn battle(compiled: &CompiledScenario, seed: u64) -> Logged<'_> {
    let log = EventLog::new(Detail::NoLists);
    Battle::resume(compiled, State::default(), SeededRng::new(Seed(seed)), log)
}

/// The events of a whole series, in which `fights` stand in for its own.
fn events(
    series: &PreparedFight,
    fights: &[&CompiledScenario],
    from: Option<&State>,
    seed: u64,
) -> Vec<Event> {
    let mut now = battle(fights[0], seed);
    match from {
        Some(state) => now.state = state.clone(),
        None => now.restart(),
    }
    let mut later = series.upcoming.iter().zip(&fights[1..]);
    loop {
        while !now.is_over() {
            now.play_turn();
        }
        let Some((ahead, compiled)) = later.next().filter(|_| now.view().has_next_fight()) else {
            return now.subscriber.events;
        };
        let log = std::mem::take(&mut now.subscriber);
        let mut next = Battle::resume(compiled, State::default(), now.chance.clone(), log);
        next.enter_from(&ahead.pause, now.view());
        next.begin_next_fight(&ahead.pause);
        now = next;
    }
}

/// Returns the last outcome.
#[track_caller]
fn assert_same_events(series: &PreparedFight, from: Option<&State>, seed: u64) -> Outcome {
    let later = series.upcoming.iter().map(|next| (&next.pause, &next.fight.compiled));
    let optimized = optimize(&series.compiled, from, later.clone());
    let original = Vec::from_iter([&series.compiled].into_iter().chain(later.map(|it| it.1)));
    let expected = events(series, &original, from, seed);
    assert_eq!(events(series, &Vec::from_iter(&optimized), from, seed), expected);
    match expected.last() {
        Some(Event::End(outcome)) => *outcome,
        _ => from.and_then(|state| state.outcome).expect("the battle was over already"),
    }
}

const FIRST_TEAM_WINS: Outcome = Outcome::Won(TeamId::from_index(0));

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
        let fight =
            fight_from_rows("max_turns = 20", &[&hero, "B y", "Pet x arrives = 'summoned'"]);
        assert_eq!(assert_same_events(&fight, None, 1), FIRST_TEAM_WINS, "{bar}");
    }
}

#[test]
fn a_reach_still_counts_if_a_push_can_exceed_it() {
    let hero = "A x actions = [{ name = 'Win', damage = 100, reach = 10, when = 'round > 1' }]";
    for (keys, outcome) in
        [("damage = 0", FIRST_TEAM_WINS), ("effect = { kind = 'push', amount = 1 }", Outcome::Draw)]
    {
        let foe = format!("B y at = 10, actions = [{{ name = 'Shove', {keys} }}]");
        let fight = fight_from_rows("order = 'rounds', max_turns = 6", &[hero, &foe]);
        assert_eq!(assert_same_events(&fight, None, 1), outcome, "{keys}");
    }
}

#[test]
fn an_action_still_fires_acting_if_a_response_could_match_it() {
    let hero = "A x actions = [{ name = 'Win', damage = 100, type = 'cold', tags = ['spell'] }]";
    for (asked, wins) in [
        ("event.is(\"spell\")", false),
        ("event.is(\"cold\") and health > 1", false),
        ("event.is(\"critical\") or turn == 1", false),
        ("not event.is(\"spell\")", true),
        ("event.is(\"critical\") and health > 1", true),
    ] {
        for key in ["when", "needs"] {
            let foe = format!(
                "B y actions = [{{ name = 'Stop', trigger = 'acting', of = 'enemy', {key} = '{asked}', cancel = true }}]"
            );
            let fight = fight_from_rows("max_turns = 1", &[hero, &foe]);
            let has_won = assert_same_events(&fight, None, 1) == FIRST_TEAM_WINS;
            assert_eq!(has_won, wins, "{key} = {asked}");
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
    let series = PreparedFight::compile(series).unwrap();
    assert_eq!(assert_same_events(&series, None, 1), FIRST_TEAM_WINS);
}

#[test]
fn what_a_person_has_changed_is_kept() {
    let actions = "{ name = 'Win', damage = 100, needs = 'has(\"haste\") and mp > 0' }";
    let hero = format!("A x stats = {{ mp = 0 }}, actions = [{actions}]");
    let fight = fight_from_rows("max_turns = 4", &[&hero, "B y"]);
    let mut edited = battle(&fight.compiled, 1);
    edited.restart();
    assert_eq!(assert_same_events(&fight, Some(&edited.state), 1), Outcome::Draw);
    edited.state.stats[0] = 1.into();
    edited.apply_plain_effect(CombatantId::from_index(0), EffectType::Haste, 1).unwrap();
    assert_eq!(assert_same_events(&fight, Some(&edited.state), 1), FIRST_TEAM_WINS);
}

/// A state that a person could have reached, with choices that tactics would not make.
fn played_by_hand(compiled: &CompiledScenario, seed: u64, picks: &[usize]) -> State {
    let mut battle = battle(compiled, seed);
    battle.restart();
    for pick in picks {
        if battle.state.open.is_none() {
            battle.begin_turn();
        }
        let choices = battle.view().choices();
        if let Some(turn) = battle.state.open {
            let triggered = &compiled.template(turn.actor).action_lists.triggered;
            triggered.get(pick % 4).inspect(|id| battle.hold(turn.actor, **id, true));
            let choice: &Choice = &choices[pick % choices.len()];
            battle.choose(choice).unwrap();
        }
    }
    battle.state
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(120))]

    #[test]
    fn any_fight_gives_the_same_events(
        fight in any_fight(ORDERS),
        seed: u64,
        picks in prop::collection::vec(0..1_000usize, 1..10),
    ) {
        let series = as_series(&fight, &[None, Some(Rest::Short), None]);
        for fight in [&fight, &series] {
            for run in 0..3 {
                assert_same_events(fight, None, seed ^ run);
            }
            assert_same_events(fight, Some(&played_by_hand(&fight.compiled, seed, &picks)), seed);
        }
    }
}
