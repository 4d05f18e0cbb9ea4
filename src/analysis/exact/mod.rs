//! Exact odds, from every position that tactics can reach and the probability of reaching it.

mod fight;
mod markov;

use super::accumulator::{Accumulator, FightSums};
use super::action_stats::StatLayout;
use super::explorer::without_turn_limit;
use super::initiative::RankedScenario;
use super::odds::{Method, Odds};
use super::series::Reserves;
use super::{Budget, ExactError, Matchup, Watcher};
use crate::battle::{Battle, CompiledScenario, Pause, State, View};
use crate::dice::{Dice, FixedDice};
use crate::event::EventLog;
use crate::terms::Outcome;
use fight::{Distribution, FightJob, FightResult};

pub fn odds(matchup: Matchup, budget: Budget, watcher: &dyn Watcher) -> Result<Odds, ExactError> {
    compute(matchup, budget, watcher, true)
}

/// The histogram of lengths takes a good part of the time.
pub fn odds_without_histogram(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<Odds, ExactError> {
    compute(matchup, budget, watcher, false)
}

/// Goes fight by fight. The positions in which one is won are those from which the next is entered.
fn compute(
    series: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
    with_histogram: bool,
) -> Result<Odds, ExactError> {
    let layouts: Vec<_> = series.fights().map(StatLayout::new).collect();
    let mut accumulator = Accumulator::new(&layouts);
    let mut previous = None::<(&CompiledScenario, Distribution)>;
    let (mut positions, mut is_timed, mut always_ends) = (0, false, true);
    let (mut mean_turns, mut turn_histogram) = (Some(0.0), Vec::new());
    let with_histogram = with_histogram && series.later_fights.is_empty();
    for (index, (layout, sums)) in layouts.iter().zip(&mut accumulator.fights).enumerate() {
        let compiled = layout.compiled;
        let matchup = Matchup::single_fight(compiled, series.resume_from.filter(|_| index == 0));
        let reached = previous.as_ref().map_or(1.0, |(_, wins)| wins.total());
        if reached == 0.0 {
            break;
        }
        // In a complex battle an edge is one turn plus what comes before the next. Nothing comes
        // after the last turn of a timed battle, so its positions must keep the turn number.
        let keeps_limit = matchup.usage().is_complex && !matchup.is_untimed();
        let played = if keeps_limit { compiled.clone() } else { without_turn_limit(compiled) };
        let scenario = &RankedScenario::new(played, matchup.resume_from);
        let job = FightJob { matchup, scenario, layout, budget, watcher, with_histogram };
        let mut setup = Setup { job, sums, reached };
        let starts = match previous.take() {
            Some((last, wins)) => {
                setup.after_pause(&series.later_fights[index - 1].pause, last, wins)?
            }
            None => setup.first_fight()?,
        };
        let result = job.run(&starts)?;
        sums.add_stats(&result.stats, reached);
        if index > 0 || !series.is_between_fights() {
            let played = matchup.turns_played();
            let turns = result.mean_turns().map(|mean| (f64::from(played) + mean) * reached);
            sums.turns = turns.unwrap_or_default();
            always_ends &= result.always_ends();
            mean_turns = mean_turns.zip(turns).map(|(sum, turns)| sum + turns);
            let lengths = result.histogram.iter().filter(|_| series.later_fights.is_empty());
            turn_histogram.extend(lengths.map(|(turns, chance)| (played + turns, *chance)));
        }
        positions += result.positions;
        is_timed |= result.is_timed;
        previous = Some((compiled, record_endings(series, index, compiled, result, sums, reached)));
    }
    let odds = accumulator.odds(series, &layouts, Method::Exact { positions, is_timed });
    let mean_rounds = odds.mean_rounds.filter(|_| always_ends);
    Ok(Odds { mean_turns, turn_histogram, mean_rounds, ..odds })
}

/// Adds the endings of one fight to its sums, and returns those after which the series continues.
fn record_endings(
    series: Matchup,
    index: usize,
    compiled: &CompiledScenario,
    result: FightResult,
    sums: &mut FightSums,
    reached: f64,
) -> Distribution {
    let mut battle =
        Battle::resume(compiled, State::default(), FixedDice(Dice::lowest), EventLog::off());
    let mut chances = Vec::new();
    for (node, chance) in (0..).zip(&result.ending_chances) {
        result.endings.unpack(node, &mut battle.state);
        battle.end(Outcome::Draw);
        let continues = series.continues_after(index, &battle.state);
        sums.add_ending(battle.view(), continues, chance * reached);
        chances.extend(continues.then_some((node, chance * reached)));
    }
    Distribution { positions: result.endings, chances }
}

/// Finds the starting positions of a fight, and adds what happens before them to its sums.
struct Setup<'a> {
    job: FightJob<'a>,
    sums: &'a mut FightSums,
    /// The chance that the fight is reached.
    reached: f64,
}

impl Setup<'_> {
    fn first_fight(&mut self) -> Result<Distribution, ExactError> {
        let (matchup, mut explorer) = (self.job.matchup, self.job.explorer());
        explorer.current.clone_from(&matchup.compiled.base_state);
        explorer.add_ranked_setups(1.0, |battle, rank, weight| {
            matchup.load_state(battle);
            let reserves = Reserves::from_view(battle.view());
            rank(&mut battle.state);
            matchup.start_if_new(battle);
            battle.prepare_turn();
            self.sums.add_entry(reserves.as_ref(), weight * battle.chance.probability());
            self.sums.add_start(&battle.state, weight * battle.chance.probability());
        })?;
        self.sums.add_stats(&explorer.stats, 1.0);
        Ok(Distribution::from_first_list(explorer))
    }

    fn after_pause(
        &mut self,
        pause: &Pause,
        previous: &CompiledScenario,
        wins: Distribution,
    ) -> Result<Distribution, ExactError> {
        let arrivals = self.arrivals(pause, previous, wins)?;
        let mut explorer = self.job.explorer();
        for &(node, weight) in &arrivals.chances {
            arrivals.positions.unpack(node, &mut explorer.current);
            explorer.current.outcome = None;
            let view = View::new(self.job.matchup.compiled, &explorer.current);
            self.sums.add_entry(Reserves::from_view(view).as_ref(), weight);
            explorer.add_ranked_setups(weight, |battle, rank, weight| {
                rank(&mut battle.state);
                battle.begin_next_fight(pause);
                battle.prepare_turn();
                let weight = self.reached * weight * battle.chance.probability();
                self.sums.add_start(&battle.state, weight);
            })?;
        }
        self.sums.add_stats(&explorer.stats, self.reached);
        Ok(Distribution::from_first_list(explorer))
    }

    /// Many wins become the same position once effects and enemies are left behind, so they are
    /// merged before any initiative is rolled.
    fn arrivals(
        &mut self,
        pause: &Pause,
        previous: &CompiledScenario,
        wins: Distribution,
    ) -> Result<Distribution, ExactError> {
        let (mut explorer, mut state) = (self.job.explorer(), State::default());
        explorer.extra_bytes = wins.positions.memory();
        for &(node, chance) in &wins.chances {
            wins.positions.unpack(node, &mut state);
            explorer.add_setup(chance / self.reached, |battle| {
                battle.enter_from(pause, View::new(previous, &state));
            })?;
        }
        self.sums.add_stats(&explorer.stats, self.reached);
        Ok(Distribution::from_first_list(explorer))
    }
}
