//! True probabilities: every position that tactics can reach, and how much probability flows through it.

mod counting;
mod fight;

use super::deeds::Places;
use super::explorer::without_turn_limit;
use super::graph::Node;
use super::initiative::Unrolled;
use super::ledger::{Ledger, Page};
use super::odds::{Method, Odds};
use super::position::Positions;
use super::series::Stock;
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, CompiledScenario, Pause, State, View};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::terms::Outcome;
use counting::Counting;
use fight::{Fought, Work};

pub fn odds(matchup: Matchup, budget: Budget, watcher: &dyn Watcher) -> Result<Odds, Unfinished> {
    compute(matchup, budget, watcher, true)
}

/// Without the lengths of battles, which take a good part of the time.
pub fn chances(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<Odds, Unfinished> {
    compute(matchup, budget, watcher, false)
}

/// Positions, each with its probability.
struct Spread {
    positions: Positions,
    chances: Vec<(Node, f64)>,
}

impl Spread {
    /// The first list of an explorer's steps.
    fn found_by(mut explorer: Counting) -> Self {
        explorer.steps.close_list();
        let chances = explorer.steps.list(0).map(|(node, chance)| (node as Node, chance)).collect();
        Self { positions: explorer.positions, chances }
    }

    fn whole(&self) -> f64 {
        self.chances.iter().map(|it| it.1).sum()
    }
}

/// Fight by fight: the positions in which one is won are those from which the next is entered.
fn compute(
    series: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
    with_lengths: bool,
) -> Result<Odds, Unfinished> {
    let places: Vec<_> = series.fights().map(Places::of).collect();
    let (mut ledger, mut last) = (Ledger::new(&places), None::<(&CompiledScenario, Spread)>);
    let mut always_ends = true;
    let (mut positions, mut is_timed, mut turns, mut lengths) = (0, false, Some(0.0), Vec::new());
    for (at, (compiled, page)) in series.fights().zip(&mut ledger.fights).enumerate() {
        let matchup = Matchup::alone(compiled, series.from.filter(|_| at == 0));
        let reach = last.as_ref().map_or(1.0, |last| last.1.whole());
        if reach == 0.0 {
            break;
        }
        // A step is one turn and what opens the next, in which the battle may end. After the last turn
        // of a timed battle nothing opens, so there the turn stays in the positions.
        let keeps_time = compiled.blank.is_lively() && !matchup.is_untimed();
        let own = if keeps_time { compiled.clone() } else { without_turn_limit(compiled) };
        let unrolled = &Unrolled::of(own, matchup.from);
        let with_lengths = with_lengths && series.ahead.is_empty();
        let work = Work { matchup, unrolled, places: &places[at], budget, watcher, with_lengths };
        let mut entrance = Entrance { work, page, reach };
        let starts = match last.take() {
            Some((last, won)) => entrance.after(&series.ahead[at - 1].pause, last, won)?,
            None => entrance.afresh()?,
        };
        let fought = work.fight(&starts)?;
        page.count(&fought.counts, reach);
        if at > 0 || !series.is_at_a_pause() {
            let played = matchup.turns_played();
            let mean = fought.mean_turns().map(|mean| (f64::from(played) + mean) * reach);
            page.turns = mean.unwrap_or_default();
            always_ends &= fought.always_ends();
            turns = turns.zip(mean).map(|(sum, mean)| sum + mean);
            let own = fought.lengths.iter().filter(|_| series.ahead.is_empty());
            lengths.extend(own.map(|(turns, share)| (played + turns, *share)));
        }
        (positions, is_timed) = (positions + fought.positions, is_timed || fought.is_timed);
        last = Some((compiled, leave(series, at, compiled, fought, page, reach)));
    }
    let odds = ledger.odds(series, &places, Method::Exact { positions, is_timed });
    let mean_rounds = odds.mean_rounds.filter(|_| always_ends);
    Ok(Odds { mean_turns: turns, lengths, mean_rounds, ..odds })
}

/// Writes the endings of the fight at this place into its page. Returns those that lead on.
fn leave(
    series: Matchup,
    at: usize,
    compiled: &CompiledScenario,
    fought: Fought,
    page: &mut Page,
    reach: f64,
) -> Spread {
    let mut end = Battle::resume(compiled, State::default(), Steady(Dice::lowest), Nobody);
    let mut chances = Vec::new();
    for (node, chance) in (0..).zip(&fought.stops_at) {
        fought.ends.unpack(node, &mut end.state);
        end.end(Outcome::Draw);
        let leads_on = series.leads_on(at, &end.state);
        page.leave(end.view(), leads_on, chance * reach);
        chances.extend(leads_on.then_some((node, chance * reach)));
    }
    Spread { positions: fought.ends, chances }
}

/// Finds the positions in which a fight begins, and writes what comes before them into its page.
struct Entrance<'a> {
    work: Work<'a>,
    page: &'a mut Page,
    /// The chance that the fight is reached.
    reach: f64,
}

impl Entrance<'_> {
    fn afresh(&mut self) -> Result<Spread, Unfinished> {
        let (matchup, mut explorer) = (self.work.matchup, self.work.explorer());
        explorer.here.clone_from(&matchup.compiled.blank);
        explorer.add_openings(1.0, |battle, rank, share| {
            matchup.set_out(battle);
            let stock = Stock::of(battle.view());
            rank(&mut battle.state);
            matchup.open(battle);
            battle.prepare_turn();
            self.page.enter(stock.as_ref(), share * battle.chance.probability());
            self.page.begin(&battle.state, share * battle.chance.probability());
        })?;
        self.page.count(&explorer.counts, 1.0);
        Ok(Spread::found_by(explorer))
    }

    fn after(
        &mut self,
        pause: &Pause,
        last: &CompiledScenario,
        won: Spread,
    ) -> Result<Spread, Unfinished> {
        let arrivals = self.arrivals(pause, last, won)?;
        let mut explorer = self.work.explorer();
        for &(node, share) in &arrivals.chances {
            arrivals.positions.unpack(node, &mut explorer.here);
            explorer.here.outcome = None;
            let stock = Stock::of(View::of(self.work.matchup.compiled, &explorer.here));
            self.page.enter(stock.as_ref(), share);
            explorer.add_openings(share, |battle, rank, share| {
                rank(&mut battle.state);
                battle.meet(pause);
                battle.prepare_turn();
                self.page.begin(&battle.state, self.reach * share * battle.chance.probability());
            })?;
        }
        self.page.count(&explorer.counts, self.reach);
        Ok(Spread::found_by(explorer))
    }

    /// Many ways to win come to the same once effects and enemies are left behind, so they are
    /// joined before any initiative is rolled.
    fn arrivals(
        &mut self,
        pause: &Pause,
        last: &CompiledScenario,
        won: Spread,
    ) -> Result<Spread, Unfinished> {
        let (mut explorer, mut state) = (self.work.explorer(), State::default());
        explorer.other_bytes = won.positions.memory();
        for &(node, chance) in &won.chances {
            won.positions.unpack(node, &mut state);
            explorer.add_branches(chance / self.reach, |battle| {
                battle.arrive(pause, View::of(last, &state));
            })?;
        }
        self.page.count(&explorer.counts, self.reach);
        Ok(Spread::found_by(explorer))
    }
}
