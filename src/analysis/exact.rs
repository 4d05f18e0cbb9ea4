//! True probabilities: every position that tactics can reach, and how much probability flows through it.

use super::chain::{Chain, Course};
use super::deeds::{Places, Scorer, Sums};
use super::enumerator::Enumerator;
use super::explorer::{Explorer, without_turn_limit};
use super::graph::{Node, make_room};
use super::ledger::{Ledger, Page};
use super::odds::{Method, Odds};
use super::position::Positions;
use super::series::Stock;
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, Pause, State, Tables, View};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::terms::Outcome;

/// A limit that stands for "never" is taken so while it is this many mean lengths away.
const FAR_OFF: f64 = 20.0;

/// What is counted in one replay, whose probability is known only when it is over.
#[derive(Default)]
struct Counted(Vec<(usize, f64)>);

impl Sums for Counted {
    #[inline(always)]
    fn add(&mut self, place: usize, amount: f64) {
        self.0.push((place, amount));
    }
}

type Counting<'a> = Explorer<'a, Scorer<'a, Counted>>;

/// Adds the counts of the replay that is just over, which had so much to start from.
#[inline(always)]
fn count(battle: &mut Battle<Enumerator, Scorer<Counted>>, share: f64, sums: &mut [f64]) {
    let probability = share * battle.chance.probability();
    battle.subscriber.sums.0.drain(..).for_each(|(at, amount)| sums[at] += amount * probability);
}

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
    fn whole(&self) -> f64 {
        self.chances.iter().map(|it| it.1).sum()
    }
}

/// One fight, as it goes if it is reached.
struct Fought {
    positions: Positions,
    course: Course,
    is_timed: bool,
}

/// The work on one fight. It writes into its page all that it learns but the endings.
struct Work<'a> {
    matchup: Matchup<'a>,
    budget: Budget,
    watcher: &'a dyn Watcher,
    places: &'a Places<'a>,
    page: &'a mut Page,
    /// The chance that the fight is reached.
    reach: f64,
}

/// Fight by fight: the positions in which one is won are those from which the next is entered.
fn compute(
    series: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
    with_lengths: bool,
) -> Result<Odds, Unfinished> {
    let places: Vec<_> = series.fights().map(Places::of).collect();
    let (mut ledger, mut last) = (Ledger::new(&places), None::<(&Tables, Spread)>);
    let mut always_ends = true;
    let (mut positions, mut is_timed, mut turns, mut lengths) = (0, false, Some(0.0), Vec::new());
    for (at, (tables, page)) in series.fights().zip(&mut ledger.fights).enumerate() {
        let matchup = Matchup::alone(tables, series.from.filter(|_| at == 0));
        let reach = last.as_ref().map_or(1.0, |last| last.1.whole());
        if reach == 0.0 {
            break;
        }
        let mut work = Work { matchup, budget, watcher, places: &places[at], page, reach };
        let arrivals = last.take().map(|(tables, won)| {
            let pause = &series.ahead[at - 1].pause;
            work.arrive(pause, tables, won).map(|arrivals| (pause, arrivals))
        });
        let fought = work.fight(arrivals.transpose()?, with_lengths && series.ahead.is_empty())?;
        if at > 0 || !series.is_at_a_pause() {
            let (played, course) = (matchup.turns_played(), &fought.course);
            let mean = course.mean_turns.map(|mean| (f64::from(played) + mean) * reach);
            page.turns = mean.unwrap_or_default();
            always_ends &= course.always_ends;
            turns = turns.zip(mean).map(|(sum, mean)| sum + mean);
            let own = course.lengths.iter().filter(|_| series.ahead.is_empty());
            lengths.extend(own.map(|(turns, share)| (played + turns, *share)));
        }
        (positions, is_timed) = (positions + fought.positions.len(), is_timed || fought.is_timed);
        let mut end = Battle::resume(tables, State::default(), Steady(Dice::lowest), Nobody);
        let mut chances = Vec::new();
        for (node, chance) in fought.course.stops_at.iter().enumerate().filter(|it| *it.1 > 0.0) {
            fought.positions.unpack(node as Node, &mut end.state);
            end.end(Outcome::Draw);
            let leads_on = series.leads_on(at, &end.state);
            page.leave(end.view(), leads_on, chance * reach);
            chances.extend(leads_on.then_some((node as Node, chance * reach)));
        }
        last = Some((tables, Spread { positions: fought.positions, chances }));
    }
    let odds = ledger.odds(series, &places, Method::Exact { positions, is_timed });
    let mean_rounds = odds.mean_rounds.filter(|_| always_ends);
    Ok(Odds { mean_turns: turns, lengths, mean_rounds, ..odds })
}

impl Work<'_> {
    /// Many ways to win come to the same once effects and enemies are left behind, so they are
    /// joined before any initiative is rolled.
    fn arrive(&mut self, pause: &Pause, last: &Tables, won: Spread) -> Result<Spread, Unfinished> {
        let scorer = Scorer::new(self.places, Counted::default());
        let mut explorer = Explorer::new(self.matchup, self.budget, self.watcher, scorer);
        let mut state = State::default();
        explorer.other_bytes = won.positions.memory();
        for &(node, chance) in &won.chances {
            won.positions.unpack(node, &mut state);
            explorer.add_branches(chance / self.reach, |battle| {
                battle.arrive(pause, View::of(last, &state));
                count(battle, chance, &mut self.page.counts);
            })?;
        }
        explorer.steps.close_list();
        let chances = explorer.steps.list(0).map(|(node, chance)| (node as Node, chance)).collect();
        Ok(Spread { positions: explorer.positions, chances })
    }

    /// Makes the first list of steps.
    fn start(
        &mut self,
        explorer: &mut Counting,
        arrivals: Option<(&Pause, Spread)>,
    ) -> Result<(), Unfinished> {
        let Self { matchup, page, reach, .. } = self;
        let Some((pause, arrivals)) = arrivals else {
            explorer.here.clone_from(&matchup.tables.blank);
            return explorer.branch(|battle| {
                matchup.set_out(battle);
                let stock = Stock::of(battle.view());
                matchup.open(battle);
                battle.prepare_turn();
                page.enter(stock.as_ref(), battle.chance.probability());
                page.begin(&battle.state, battle.chance.probability());
                count(battle, 1.0, &mut page.counts);
            });
        };
        for &(node, share) in &arrivals.chances {
            arrivals.positions.unpack(node, &mut explorer.here);
            explorer.here.outcome = None;
            page.enter(Stock::of(View::of(matchup.tables, &explorer.here)).as_ref(), share);
            explorer.add_branches(share, |battle| {
                battle.meet(pause);
                battle.prepare_turn();
                page.begin(&battle.state, *reach * share * battle.chance.probability());
                count(battle, *reach * share, &mut page.counts);
            })?;
        }
        explorer.steps.close_list();
        Ok(())
    }

    fn fight(
        &mut self,
        arrivals: Option<(&Pause, Spread)>,
        with_lengths: bool,
    ) -> Result<Fought, Unfinished> {
        let Self { matchup, budget, watcher, .. } = *self;
        // A step is one turn and what opens the next, in which the battle may end. After the last turn
        // of a timed battle nothing opens, so there the turn stays in the positions.
        let keeps_time = matchup.tables.blank.is_lively() && !matchup.is_untimed();
        let tables =
            &if keeps_time { matchup.tables.clone() } else { without_turn_limit(matchup.tables) };
        let scorer = Scorer::new(self.places, Counted::default());
        let mut explorer = Explorer::new(Matchup { tables, ..matchup }, budget, watcher, scorer);
        self.start(&mut explorer, arrivals)?;
        let limit = matchup.turns_left();
        let (expected, turns) = explore(&mut explorer, self.places.len, limit)?;

        let chain = Chain::new(&explorer.steps, watcher);
        let endless = (matchup.is_untimed() && turns < limit).then(|| chain.endless_course());
        let is_far_off = |mean: f64| mean * FAR_OFF < f64::from(limit);
        let endless =
            endless.transpose()?.filter(|course| course.mean_turns.is_none_or(is_far_off));
        let is_timed = endless.is_none();
        let mut course = endless.map_or_else(|| chain.timed_course(limit), Ok)?;
        if with_lengths && !is_timed {
            course.lengths = chain.lengths();
        }
        for &(node, at, amount) in &expected {
            self.page.counts[at as usize] +=
                self.reach * course.turns_from[node as usize] * f64::from(amount);
        }
        Ok(Fought { positions: explorer.positions, course, is_timed })
    }
}

/// A count to expect of a position's turn: position, place, amount.
type Expected = (Node, u32, f32);

/// Finds every position that can come within so many turns. Returns in how many they all can.
fn explore(
    explorer: &mut Counting,
    places: usize,
    limit: u32,
) -> Result<(Vec<Expected>, u32), Unfinished> {
    let (mut expected, mut sums) = (Vec::new(), vec![0.0; places]);
    // Positions are met in the order of the first turn at which they can come.
    let (mut turn, mut first_of_next_turn) = (0, explorer.positions.len());
    while let Some(node) =
        Some(explorer.steps.lists() - 1).filter(|node| *node < explorer.positions.len())
    {
        if node == first_of_next_turn {
            (turn, first_of_next_turn) = (turn + 1, explorer.positions.len());
        }
        explorer.look_at(node);
        if explorer.here.outcome.is_some() || turn == limit {
            explorer.steps.close_list();
            continue;
        }
        explorer.branch(
            #[inline(always)]
            |battle| {
                battle.play_turn();
                battle.prepare_turn();
                count(battle, 1.0, &mut sums);
            },
        )?;
        for (at, sum) in sums.iter_mut().enumerate().filter(|(_, sum)| **sum != 0.0) {
            make_room(&mut expected, 1).push((node as Node, at as u32, std::mem::take(sum) as f32));
        }
        explorer.other_bytes = expected.capacity() * 12;
    }
    Ok((expected, turn))
}
