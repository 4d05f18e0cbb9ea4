//! Properties that hold for any series.

use super::*;
use crate::files::save::Save;
use crate::record::Snapshot;
use crate::scenario::Scenario;
use crate::terms::Rest;
use crate::testing::scenarios::as_series;

/// The first fight as a scenario of its own, with the combatants in the series' order.
fn first_fight(series: &PreparedFight) -> PreparedFight {
    PreparedFight::compile(Scenario { fights: Vec::new(), ..series.scenario.clone() }).unwrap()
}

/// Plays the next turn or pause, and returns its events.
fn step(snapshot: &mut Snapshot) -> Vec<crate::event::Event> {
    if snapshot.view().has_next_fight() {
        return snapshot.advance_to_next_fight(Vec::new());
    }
    let Snapshot { fight, state, chance, .. } = snapshot;
    let mut battle = Battle::resume(&fight.compiled, state.clone(), chance.clone(), Vec::new());
    battle.play_turn();
    *state = battle.state;
    *chance = battle.chance;
    battle.subscriber
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(40))]

    #[test]
    fn a_series_of_one_fight_has_the_odds_of_that_fight(fight in small_fight(ORDERS)) {
        let series = as_series(&fight, &[None]);
        let sample = |fight: &PreparedFight| sampled::odds_single_threaded(from_start(fight), Seed(3), 50, &NeverCancel);
        for odds_of in [exact_odds, sample] {
            let (in_series, single) = (odds_of(&series), odds_of(&first_fight(&series)));
            // A series distinguishes more positions, so its sums may round differently.
            assert_near(in_series.draw.value, single.draw.value);
            prop_assert_eq!((in_series.mean_turns.is_some(), in_series.turn_histogram.len()), (single.mean_turns.is_some(), single.turn_histogram.len()));
            assert_near(in_series.mean_turns.unwrap_or(0.0), single.mean_turns.unwrap_or(0.0));
            for (in_series, single) in in_series.turn_histogram.iter().zip(&single.turn_histogram) {
                prop_assert_eq!(in_series.0, single.0);
                assert_near(in_series.1, single.1);
            }
            for (in_series, single) in in_series.teams.iter().zip(&single.teams) {
                assert_near(in_series.win.value, single.win.value);
                assert_near(in_series.win.margin(), single.win.margin());
                prop_assert_eq!(in_series.typical_win, single.typical_win);
            }
            for (in_series, single) in in_series.combatants.iter().zip(&single.combatants) {
                assert_near(in_series.health + in_series.stats.dealt() + in_series.death.value, single.health + single.stats.dealt() + single.death.value);
            }
        }
    }

    #[test]
    fn with_long_rests_the_chance_to_win_is_the_product_over_fights(mut fight in small_fight(ORDERS)) {
        // A lone party member is alive whenever it has won. Its health is fixed, as a series rolls it only once.
        fight.scenario.combatants.retain(|def| def.name != "F2");
        fight.scenario.combatants[0].health = Some((&3).into());
        prop_assume!(!fight.scenario.combatants[0].actions.iter().any(|it| it.effect.iter().any(|it| it.who.is_some())));
        let series = as_series(&fight, &[None, Some(Rest::Long), Some(Rest::Long)]);
        let once = exact_odds(&first_fight(&series));
        prop_assume!(once.combatants[0].death.value + once.teams[0].win.value <= 1.0 + 1e-9);
        for (fight, times) in exact_odds(&series).series.unwrap().fights.iter().zip(1..) {
            assert_near(fight.won.value, once.teams[0].win.value.powi(times));
        }
    }

    #[test]
    fn sampled_and_exact_agree_on_a_series(fight in small_fight(ORDERS)) {
        let series = as_series(&fight, &[None, None, Some(Rest::Short)]);
        let exact = exact_odds(&series);
        prop_assume!(exact.draw.value == 0.0 || fight.compiled.max_turns < 100);
        let sampled = sampled::odds_single_threaded(from_start(&series), Seed(5), 1_000, &NeverCancel);
        assert_chances_agree(&exact, &sampled);
        prop_assert!((sampled.mean_turns.unwrap() / exact.mean_turns.unwrap() - 1.0).abs() < 0.1);
        for (exact, sampled) in exact.combatants.iter().zip(&sampled.combatants) {
            prop_assert!((exact.stats.dealt() - sampled.stats.dealt()).abs() < 0.5);
        }
    }

    #[test]
    fn saving_and_loading_at_every_step_changes_nothing(mut fight in any_fight(ORDERS), seed: u64) {
        // The hero must win some fights, and have a rolled stat that a rest restores.
        let hero = &mut fight.scenario.combatants[0];
        (hero.health, hero.damage) = (Some((&"30 + d6").into()), crate::testing::scenario("rules.damage = 9").rules.damage);
        hero.stats.insert("mp".into(), (&"d4 + 2").into());
        let series = as_series(&fight, &[None, None, Some(Rest::Long)]);
        let mut unbroken = Snapshot::start(series.into(), Seed(seed), EventLog::off()).0;
        let bytes = |snapshot: &Snapshot| Save::new(snapshot.clone(), false).to_bytes().unwrap();
        let mut saved = bytes(&unbroken);
        while unbroken.state.outcome.is_none() || unbroken.view().has_next_fight() {
            let mut resumed = Save::from_bytes(&saved).unwrap().snapshot;
            prop_assert_eq!(step(&mut resumed), step(&mut unbroken));
            saved = bytes(&resumed);
        }
        prop_assert_eq!(saved, bytes(&unbroken));
    }
}
