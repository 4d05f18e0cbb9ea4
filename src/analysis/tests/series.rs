//! What holds of any series.

use super::*;
use crate::files::save::Save;
use crate::record::Moment;
use crate::terms::Rest;
use crate::testing::scenarios::as_a_series;

/// With the travellers first, as a series has them.
fn alone(series: &Fight) -> Fight {
    Fight::compile(crate::scenario::Scenario { fights: Vec::new(), ..series.scenario.clone() })
        .unwrap()
}

/// The events of the next turn, or of the pause.
fn step(now: &mut Moment) -> Vec<crate::event::Event> {
    if now.view().leads_on() {
        return now.go_on(Vec::new());
    }
    let mut battle =
        Battle::resume(&now.fight.compiled, now.state.clone(), now.chance.clone(), Vec::new());
    battle.play_turn();
    (now.state, now.chance) = (battle.state, battle.chance);
    battle.subscriber
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(40))]

    #[test]
    fn a_series_of_one_fight_has_the_odds_of_that_fight(fight in small_fight(ORDERS)) {
        let series = as_a_series(&fight, &[None]);
        let sample = |fight: &Fight| sampled::few(afresh(fight), Seed(3), 50, &Patient);
        for odds_of in [exactly, sample] {
            let (one, other) = (odds_of(&series), odds_of(&alone(&series)));
            // A series tells more positions apart, so its sums may round otherwise.
            assert_near(one.draw.value, other.draw.value);
            prop_assert_eq!((one.mean_turns.is_some(), one.lengths.len()), (other.mean_turns.is_some(), other.lengths.len()));
            assert_near(one.mean_turns.unwrap_or(0.0), other.mean_turns.unwrap_or(0.0));
            for (one, other) in one.lengths.iter().zip(&other.lengths) {
                prop_assert_eq!(one.0, other.0);
                assert_near(one.1, other.1);
            }
            for (one, other) in one.teams.iter().zip(&other.teams) {
                assert_near(one.win.value, other.win.value);
                assert_near(one.win.margin(), other.win.margin());
                prop_assert_eq!(one.typical_win, other.typical_win);
            }
            for (one, other) in one.combatants.iter().zip(&other.combatants) {
                assert_near(one.health + one.doings.dealt() + one.death.value, other.health + other.doings.dealt() + other.death.value);
            }
        }
    }

    #[test]
    fn with_long_rests_and_no_deaths_it_is_the_product_of_its_fights(mut fight in small_fight(ORDERS)) {
        // One who goes alone is alive whenever it has won. Its health is not rolled, as that is done once.
        fight.scenario.combatants.retain(|entry| entry.name != "F2");
        fight.scenario.combatants[0].health = Some((&3).into());
        prop_assume!(!fight.scenario.combatants[0].actions.iter().any(|it| it.effect.iter().any(|it| it.who.is_some())));
        let series = as_a_series(&fight, &[None, Some(Rest::Long), Some(Rest::Long)]);
        let once = exactly(&alone(&series));
        prop_assume!(once.combatants[0].death.value + once.teams[0].win.value <= 1.0 + 1e-9);
        for (fight, times) in exactly(&series).series.unwrap().fights.iter().zip(1..) {
            assert_near(fight.won.value, once.teams[0].win.value.powi(times));
        }
    }

    #[test]
    fn sampled_and_exact_agree_on_a_series(fight in small_fight(ORDERS)) {
        let series = as_a_series(&fight, &[None, None, Some(Rest::Short)]);
        let exact = exactly(&series);
        prop_assume!(exact.draw.value == 0.0 || fight.compiled.max_turns < 100);
        let sampled = sampled::few(afresh(&series), Seed(5), 1_000, &Patient);
        let chances = |odds: &Odds| {
            let teams = odds.teams.iter().flat_map(|team| [team.win, team.any_death]);
            let fights = odds.series.iter().flat_map(|it| &it.fights).map(|fight| fight.won);
            teams.chain(fights).chain(odds.combatants.iter().map(|one| one.death)).collect::<Vec<_>>()
        };
        for (exact, sampled) in chances(&exact).into_iter().zip(chances(&sampled)) {
            prop_assert!((exact.value - sampled.value).abs() <= 2.3 * sampled.margin(), "{exact:?} {sampled:?}");
        }
        prop_assert!((sampled.mean_turns.unwrap() / exact.mean_turns.unwrap() - 1.0).abs() < 0.1);
        for (exact, sampled) in exact.combatants.iter().zip(&sampled.combatants) {
            prop_assert!((exact.doings.dealt() - sampled.doings.dealt()).abs() < 0.5);
        }
    }

    #[test]
    fn saving_and_loading_at_every_cut_changes_nothing(mut fight in any_fight(ORDERS), seed: u64) {
        // The travellers are to get somewhere, and to have something rolled that a rest gives back.
        let hero = &mut fight.scenario.combatants[0];
        (hero.health, hero.damage) = (Some((&"30 + d6").into()), crate::testing::scenario("rules.damage = 9").rules.damage);
        hero.stats.insert("mp".into(), (&"d4 + 2").into());
        let series = as_a_series(&fight, &[None, None, Some(Rest::Long)]);
        let mut unbroken = Moment::start(series.into(), Seed(seed), Nobody).0;
        let bytes = |now: &Moment| Save::new(now.clone(), false).to_bytes().unwrap();
        let mut saved = bytes(&unbroken);
        while unbroken.state.outcome.is_none() || unbroken.view().leads_on() {
            let mut resumed = Save::from_bytes(&saved).unwrap().moment;
            prop_assert_eq!(step(&mut resumed), step(&mut unbroken));
            saved = bytes(&resumed);
        }
        prop_assert_eq!(saved, bytes(&unbroken));
    }
}
