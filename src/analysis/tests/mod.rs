//! Exact odds, sampled odds and the solver, checked against closed forms and against each other.

mod series;
mod shortcuts;

use proptest::prelude::*;

use super::advice::Score;
use super::estimate::Estimate;
use super::odds::Odds;
use super::sampled::SampleSize;
use super::solver::Solution;
use super::*;
use crate::battle::{Battle, Choice, CompiledScenario, State, View};
use crate::dice::{Seed, SeededRng};
use crate::event::EventLog;
use crate::scenario::PreparedFight;
use crate::terms::TeamId;
use crate::testing::fight_from_rows;
use crate::testing::scenarios::{ORDERS, any_fight, small_fight};

struct NeverCancel;

impl Watcher for NeverCancel {}

fn from_start(fight: &PreparedFight) -> Matchup<'_> {
    Matchup { compiled: &fight.compiled, resume_from: None, later_fights: &fight.upcoming }
}

fn exact_odds(fight: &PreparedFight) -> Odds {
    exact::odds(from_start(fight), Budget::mib(64), &NeverCancel).unwrap()
}

/// The exact odds of a fight with the default rules between A and B, given the keys of each.
fn duel_odds(a: &str, b: &str) -> Odds {
    exact_odds(&fight_from_rows("", &[&format!("A x {a}"), &format!("B y {b}")]))
}

#[test]
fn no_round_starts_after_the_last_turn() {
    for keys in ["", "refill = { mp = 1 }"] {
        let fight =
            fight_from_rows("order = 'rounds', max_turns = 4", &[&format!("A x {keys}"), "B y"]);
        assert_eq!(exact_odds(&fight).mean_rounds, Some(2.0), "{keys}");
    }
}

/// The chances that exact and sampled odds both give.
fn chances(odds: &Odds) -> Vec<Estimate> {
    let teams = odds.teams.iter().flat_map(|team| [team.win, team.any_death]);
    let fights = odds.series.iter().flat_map(|it| &it.fights).map(|fight| fight.won);
    teams.chain(fights).chain(odds.combatants.iter().flat_map(|it| [it.death, it.down])).collect()
}

#[track_caller]
fn assert_chances_agree(exact: &Odds, sampled: &Odds) {
    for (exact, sampled) in chances(exact).into_iter().zip(chances(sampled)) {
        let error = (exact.value - sampled.value).abs();
        assert!(error <= 2.3 * sampled.margin(), "{exact:?} {sampled:?}");
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn misses_are_a_cycle() {
    // A wins with 1/2 + 1/8 + ..., and each turn ends it with an even chance.
    let keys = "health = 1, damage = 1, hit_chance = 50";
    let odds = duel_odds(keys, keys);
    assert_near(odds.teams[0].win.value, 2.0 / 3.0);
    assert_near(odds.mean_turns.unwrap(), 2.0);
    assert_eq!(odds.turn_histogram[1].0, 2);
    assert_near(odds.turn_histogram[1].1, 0.25);
    assert!((odds.combatants[0].stats.dealt() - 2.0 / 3.0).abs() < 1e-6);
}

#[test]
fn a_battle_that_can_never_end_is_a_draw() {
    let one_attack = "actions = [{ name = 'S', damage = 1, hit_chance = 30, uses = 1 }]";
    let odds = duel_odds("health = 1", one_attack);
    assert_near(odds.draw.value, 0.7);
    assert_near(odds.mean_turns.unwrap(), 2.0);
}

#[test]
fn exact_odds_and_the_solver_obey_the_turn_limit() {
    // A has the odd turns, and wins unless it misses in all of them.
    for (limit, hit_chance, tries) in [(1, 50, 1), (6, 50, 3), (301, 1, 151)] {
        let hero = format!("A x damage = 100, hit_chance = {hit_chance}");
        let fight = fight_from_rows(&format!("max_turns = {limit}"), &[&hero, "B y"]);
        let odds = exact_odds(&fight);
        let misses = (1.0 - f64::from(hit_chance) / 100.0).powi(tries);
        assert_near(odds.draw.value, misses);
        assert_near(odds.turn_histogram.iter().map(|length| length.1).sum(), 1.0);
        assert_near(solved(&fight.compiled).best().win.value, 1.0 - misses);
    }
}

#[test]
fn the_default_limit_is_obeyed_by_a_battle_that_reaches_it() {
    let fight = fight_from_rows(
        "",
        &["A x", "B y health = 1001, effect = { kind = 'poison', amount = 1 }"],
    );
    let odds = exact_odds(&fight);
    assert_eq!((odds.draw.value, odds.mean_turns), (1.0, Some(2_000.0)));
    assert_eq!(solved(&fight.compiled).best().win.value, 0.0);
}

#[test]
fn the_solver_gambles_when_the_turn_limit_forces_it() {
    let gamble = "actions = [{ name = 'Gamble', damage = 2, hit_chance = 30, when = false }]";
    let rows = [&format!("A x damage = 1, {gamble}"), "B y health = 2"];
    assert_near(solved(&fight_from_rows("max_turns = 2", &rows).compiled).best().win.value, 0.3);
}

#[test]
fn a_large_cycle_of_healing_is_solved() {
    // B's health is a fair random walk from its maximum n to 0, which averages n × (n + 1) steps.
    for (health, mean_turns, tolerance) in [(40, 40.0 * 41.0, 1e-6), (200, 200.0 * 201.0, 1e-4)] {
        let healer = format!("B y health = {health}, actions = [{{ name = 'S', heal = 1 }}]");
        let fight = fight_from_rows(
            "order = 'random', max_turns = 100000000",
            &["A x damage = 1", &healer],
        );
        assert!((exact_odds(&fight).mean_turns.unwrap() - mean_turns).abs() < tolerance);
    }
}

#[test]
fn a_formula_that_reads_the_turn_keeps_it_in_the_position() {
    let late_attack =
        "actions = [{ name = 'S', damage = 100, hit_chance = 50, when = 'turn > 6' }]";
    assert_near(duel_odds(late_attack, "").mean_turns.unwrap(), 7.0 + 2.0);
}

#[test]
fn exceeding_the_budget_is_an_error() {
    let chaotic = fight_from_rows("chaos = true", &["A x damage = 'd6'", "B y damage = 'd6'"]);
    let result = exact::odds(from_start(&chaotic), Budget::mib(1), &NeverCancel);
    assert!(matches!(result, Err(ExactError::TooManyPositions(_))));
    let crowd = fight_from_rows("", &["A x count = 9, initiative = 'd20'", "B y"]);
    let result = exact::odds(from_start(&crowd), Budget::mib(999), &NeverCancel);
    assert_eq!(result, Err(ExactError::TooManyOutcomes));
}

#[test]
fn sampling_goes_on_until_it_is_precise() {
    let fight = fight_from_rows("order = 'random'", &["A x damage = 100", "B y damage = 100"]);
    let odds =
        sampled::odds(from_start(&fight), Seed(1), SampleSize::Precision(0.01), &NeverCancel);
    assert!(odds.teams.iter().all(|team| (0.009..=0.01).contains(&team.win.margin())));
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(80))]

    #[test]
    fn sampled_and_exact_agree(fight in small_fight(ORDERS)) {
        const RUNS: u64 = 1_500;
        let exact = exact_odds(&fight);
        prop_assume!(exact.draw.value == 0.0 || fight.compiled.max_turns < 100);
        let sampled = sampled::odds_single_threaded(from_start(&fight), Seed(5), RUNS, &NeverCancel);
        assert_chances_agree(&exact, &sampled);
        prop_assert!((sampled.mean_turns.unwrap() / exact.mean_turns.unwrap() - 1.0).abs() < 0.1);
        if let Some(rounds) = exact.mean_rounds {
            prop_assert!((sampled.mean_rounds.unwrap() / rounds - 1.0).abs() < 0.1);
        }
        let by_turn = sampled::Sampler::new(from_start(&fight), sampled::SeedMode::PerTurn(Seed(5)), &NeverCancel).sample_range(0..RUNS);
        assert_chances_agree(&exact, &by_turn);
        for (exact, sampled) in exact.combatants.iter().zip(&sampled.combatants) {
            prop_assert!((exact.stats.dealt() - sampled.stats.dealt()).abs() < 0.4 && (exact.health - sampled.health).abs() < 0.2);
            for (exact, sampled) in exact.stats.actions.iter().zip(&sampled.stats.actions) {
                let figures = |it: &action_stats::ActionStats| [it.uses(), it.uses() * it.hit_rate().unwrap_or(0.0), it.dealt(), it.healed()];
                for (exact, sampled) in figures(exact).into_iter().zip(figures(sampled)) {
                    prop_assert!((exact - sampled).abs() < 0.4 + exact * 0.1, "{exact} {sampled}");
                }
            }
        }
    }

    #[test]
    fn a_position_keeps_all_that_affects_the_future(fight in any_fight(ORDERS), seed: u64) {
        let compiled = &explorer::without_turn_limit(&fight.compiled);
        let matchup = Matchup::single_fight(compiled, None);
        let mut positions = position::PositionTable::new(matchup, state_key::StateKeyMask::for_odds(matchup));
        let mut whole = Battle::start(compiled, SeededRng::new(Seed(seed)), EventLog::off());
        let mut packed = Battle::start(compiled, SeededRng::new(Seed(seed)), EventLog::off());
        for _ in 0..40 {
            let node = positions.intern(&packed.state);
            prop_assert_eq!(node, positions.intern(&whole.state));
            positions.unpack(node, &mut packed.state);
            whole.play_turn();
            packed.play_turn();
        }
        prop_assert_eq!(whole.chance, packed.chance);
    }
}

fn solved(compiled: &CompiledScenario) -> Solution<'_> {
    let matchup = Matchup::single_fight(compiled, None);
    Solution::find(matchup, TeamId::from_index(0), Budget::mib(64), &NeverCancel).unwrap()
}

#[test]
fn waiting_on_both_sides_does_not_hang_the_solver_or_pass_for_a_win() {
    let fight =
        fight_from_rows("", &["A x actions = [{ name = 'S', damage = 50, when = false }]", "B y"]);
    assert_eq!(solved(&fight.compiled).best().win.value, 1.0);
    assert_eq!(exact_odds(&fight).draw.value, 1.0);
}

#[test]
fn a_draw_without_deaths_beats_a_defeat() {
    let parry = "A x health = 1, damage = 0, actions = [{ name = 'S', when = false, effect = { kind = 'immune', until = 'bearer_turn_start' } }]";
    let fight = fight_from_rows("", &[parry, "B y damage = 1, hit_chance = 50"]);
    assert_eq!(solved(&fight.compiled).best().deaths, 0.0);
}

/// Tries every choice and every roll to the end, with no merging of positions.
fn brute_force(compiled: &CompiledScenario, state: &State) -> Score {
    let team = TeamId::from_index(0);
    let choices = match state.open {
        _ if state.outcome.is_some() => return Score::from_state(state, team),
        Some(open) if state.combatant(open.actor).team == team => {
            View::new(compiled, state).choices().split_off(1)
        }
        _ => vec![Choice::Tactics],
    };
    let scores = choices.iter().map(|choice| {
        let mut score = Score::default();
        let dice = enumerator::Enumerator::default();
        let mut battle = Battle::resume(compiled, state.clone(), dice, EventLog::off());
        loop {
            battle.state.clone_from(state);
            if battle.choose(choice).is_err() {
                battle.begin_turn();
            }
            score.add(brute_force(compiled, &battle.state), battle.chance.probability());
            if battle.chance.next_outcome() != Ok(true) {
                return score;
            }
        }
    });
    scores.reduce(|best, other| if other.beats(best) { other } else { best }).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(24))]

    // The enemies never miss, so every line of play is short.
    #[test]
    fn the_solver_equals_brute_force(health in 3..7, first in 1..4, second in 1..5, hits in 3..10, order in prop::sample::select(&["rounds", "timeline"][..])) {
        let hero = format!("A x health = {health}, damage = 2, hit_chance = {hits}0, actions = [{{ name = 'Dart', uses = 1, damage = 'd2', target = 'all' }}]");
        let fight = fight_from_rows(&format!("order = '{order}'"), &[&hero, &format!("B y health = {first}, damage = 'd2'"), &format!("C y health = {second}, damage = 1")]);
        let (best, truth) = (solved(&fight.compiled).best(), brute_force(&fight.compiled, &from_start(&fight).begin(Seed(0), EventLog::off()).state));
        assert_near(best.win.value, truth.win);
        assert_near(best.deaths, truth.deaths);
        assert_near(best.health, truth.health);
    }

    #[test]
    fn a_plan_is_never_below_tactics_and_wins_as_often_as_it_claims(fight in small_fight(ORDERS)) {
        const RUNS: u64 = 600;
        let found = Solution::find(from_start(&fight), TeamId::from_index(0), Budget::mib(8), &NeverCancel);
        prop_assume!(found.is_ok());
        let mut solution = found.unwrap();
        let claimed = solution.best().win.value;
        prop_assert!(claimed >= exact_odds(&fight).teams[0].win.value - 1e-9);
        let wins = (0..RUNS).map(|run| {
            let mut battle = from_start(&fight).begin(Seed(run), EventLog::off());
            while !battle.is_over() {
                rollouts::play_turn(&mut battle, TeamId::from_index(0), &mut |state| solution.choice(state));
            }
            Score::from_state(&battle.state, TeamId::from_index(0)).win
        });
        let played = Estimate::sampled(wins.sum(), RUNS as f64);
        prop_assert!((played.value - claimed).abs() <= 2.0 * played.margin(), "{played:?} {claimed}");
    }
}
