//! The sums that odds are made from, fight by fight. A battle counts with a weight: 1 for a sample,
//! or its probability.

use super::Matchup;
use super::deeds::{Doings, Places, ROUNDS};
use super::estimate::Estimate;
use super::odds::{Endings, Method, Odds, add_each};
use super::series::{Cast, FightOdds, IfReached, SeriesOdds, Stock};
use crate::battle::{CompiledScenario, State, View};
use crate::combatant::Life;

#[derive(Clone)]
pub(super) struct Ledger {
    pub fights: Vec<Page>,
}

/// Of one fight.
#[derive(Clone)]
pub(super) struct Page {
    /// Where it was the last, and where another followed.
    stopped: Endings,
    passed: Endings,
    /// In each of those two cases: that a traveller is dead.
    losses: [f64; 2],
    entries: f64,
    entered_with: Stock,
    /// Each one's as the fight begins.
    max_healths: Vec<f64>,
    pub turns: f64,
    /// By `Places`.
    pub counts: Vec<f64>,
}

impl Page {
    fn new(places: &Places) -> Self {
        let compiled = places.compiled;
        let none = Endings::new(compiled.teams.len(), compiled.names.len());
        Self {
            stopped: none.clone(),
            passed: none,
            losses: [0.0; 2],
            entries: 0.0,
            entered_with: Stock::default(),
            max_healths: vec![0.0; compiled.names.len()],
            turns: 0.0,
            counts: vec![0.0; places.len],
        }
    }

    pub fn enter(&mut self, stock: Option<&Stock>, weight: f64) {
        if let Some(stock) = stock {
            self.entries += weight;
            self.entered_with.add(stock, weight);
        }
    }

    pub fn begin(&mut self, state: &State, weight: f64) {
        let each = self.max_healths.iter_mut().zip(state.combatants());
        each.for_each(|(sum, one)| *sum += f64::from(one.max_health) * weight);
    }

    pub fn count(&mut self, counts: &[f64], weight: f64) {
        self.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count * weight);
    }

    /// Returns how many died.
    pub fn leave(
        &mut self,
        View { compiled, state, .. }: View,
        leads_on: bool,
        weight: f64,
    ) -> u32 {
        let is_lost = |id| state.one(id).life == Life::Dead && !state.one(id).gone;
        if compiled.in_series.is_some() && compiled.travellers().any(is_lost) {
            self.losses[usize::from(leads_on)] += weight;
        }
        if leads_on { &mut self.passed } else { &mut self.stopped }.add(compiled, state, weight)
    }

    fn reached(&self) -> f64 {
        self.stopped.weight + self.passed.weight
    }

    fn merge(&mut self, other: &Self) {
        self.stopped.merge(&other.stopped);
        self.passed.merge(&other.passed);
        add_each(&mut self.losses, &other.losses);
        (self.entries, self.turns) = (self.entries + other.entries, self.turns + other.turns);
        self.entered_with.add(&other.entered_with, 1.0);
        add_each(&mut self.max_healths, &other.max_healths);
        add_each(&mut self.counts, &other.counts);
    }

    fn odds(
        &self,
        at: usize,
        compiled: &CompiledScenario,
        all: &Endings,
        method: Method,
    ) -> FightOdds {
        let team = compiled.in_series.as_ref().map_or(0, |series| series.travellers.index());
        let (reached, won) = (self.reached(), self.passed.weight + self.stopped.wins[team]);
        let share = |weight: f64| match method {
            Method::Exact { .. } => Estimate::exact(weight / reached),
            Method::Sampled { .. } => Estimate::sampled(weight, reached),
        };
        let if_reached = (reached > 0.0).then(|| {
            let mut entered_with = Stock::default();
            entered_with.add(&self.entered_with, 1.0 / self.entries);
            let any_death = share(self.losses.iter().sum());
            IfReached { won: share(won), any_death, turns: self.turns / reached, entered_with }
        });
        let [reached, won] = [reached, won].map(|weight| all.estimate(method, weight));
        FightOdds { at, reached, won, if_reached }
    }
}

impl Ledger {
    pub fn new(places: &[Places]) -> Self {
        Self { fights: places.iter().map(Page::new).collect() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.fights.iter_mut().zip(&other.fights).for_each(|(own, other)| own.merge(other));
    }

    /// All but the lengths in turns, the histograms and the typical battles.
    pub fn odds(&self, matchup: Matchup, places: &[Places], method: Method) -> Odds {
        let cast = Cast::of(matchup);
        let to_be_fought = || {
            let all = matchup.fights().zip(&self.fights).enumerate();
            all.skip(matchup.is_at_a_pause().into())
        };
        let mut all = Endings::new(cast.teams.len(), cast.combatants.len());
        all.weight = self.fights.iter().map(|page| page.stopped.weight).sum();
        let (mut doings, whole) =
            (vec![Doings::default(); cast.combatants.len()], all.whole(method));
        let mut rounds = f64::from(matchup.rounds_begun());
        for (at, (compiled, page)) in to_be_fought() {
            add_teams(&mut all, &cast.teams_of[at], compiled, page);
            add_fates(&mut all, &cast.combatants_of[at], compiled, page);
            for (id, place) in compiled.blank.ids().zip(&cast.combatants_of[at]) {
                places[at].read(id, &page.counts, whole, &mut doings[*place]);
            }
            rounds += page.counts[ROUNDS] / whole;
        }
        let mut odds = all.odds(method, doings);
        for (its, (at, id)) in odds.combatants.iter_mut().zip(&cast.combatants) {
            let page = &self.fights[*at];
            let begun = if *at == 0 { all.weight } else { page.reached() };
            its.max_health = page.max_healths[id.index()] / begun.max(f64::MIN_POSITIVE);
        }
        let fights =
            to_be_fought().map(|(at, (compiled, page))| page.odds(at, compiled, &all, method));
        let series = matchup
            .compiled
            .in_series
            .as_ref()
            .map(|_| SeriesOdds { fights: fights.collect(), cast });
        let mean_rounds =
            (matchup.compiled.scheme.has_rounds() && all.weight > 0.0).then_some(rounds);
        Odds { series, mean_rounds, ..odds }
    }
}

/// A team wins the series by winning its last fight. Whoever gets past a team has killed some of
/// it, so the first fight with that team tells whether any of it dies.
fn add_teams(all: &mut Endings, places: &[usize], compiled: &CompiledScenario, page: &Page) {
    all.draws += page.stopped.draws;
    for (team, &place) in compiled.team_ids().zip(places) {
        let at = team.index();
        all.wins[place] += page.stopped.wins[at];
        if compiled.in_series.as_ref().is_some_and(|series| series.travellers == team) {
            all.any_death[place] += page.losses[0];
        } else if all.any_death[place] == 0.0 {
            all.any_death[place] = page.stopped.any_death[at] + page.passed.any_death[at];
        }
    }
}

/// A traveller's is told where the series ends. The health of anyone else is its mean where it is met.
fn add_fates(all: &mut Endings, places: &[usize], compiled: &CompiledScenario, page: &Page) {
    for (at, &place) in places.iter().enumerate() {
        let fate = &mut all.fates[place];
        add_each(fate, &page.stopped.fates[at]);
        if !compiled.members[at].travels && page.reached() > 0.0 {
            add_each(fate, &page.passed.fates[at]);
            fate[2] *= all.weight / page.reached();
        }
    }
}
