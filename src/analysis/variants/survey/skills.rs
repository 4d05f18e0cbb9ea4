//! Tries the party's skills in the encounters of a game, to find those that never help and those that
//! decide most fights. It starts from the game's own tactics, whatever style is being surveyed.

use indexmap::IndexMap;

use super::flags::{Finding, Flag};
use super::{FIXED_SEED, Row};
use crate::analysis::profile::{ActionKey, Profile};
use crate::analysis::sampled::SeedMode;
use crate::analysis::variants::Variant;
use crate::analysis::variants::experiment::{Experiment, TURNS_PER_SECOND};
use crate::analysis::variants::measurement::{Measurement, Metric};
use crate::analysis::variants::tuner::grid;
use crate::analysis::{Silent, Watcher};
use crate::scenario::model::{Action, CombatantDef};
use crate::scenario::tactics::{Change, Edit, Place, Tactics, Use};

/// A skill is tried in at most this many of the encounters that have it, spread evenly over them.
const MAX_TRIALS: i64 = 10;
/// Fewer fights than this cannot show that a skill decides most.
const MIN_FIGHTS: usize = 3;
const TURNS_PER_TRIAL: f64 = 0.02 * TURNS_PER_SECOND;
/// Enough battles to see whether tactics take an action at all.
const PILOT_RUNS: u64 = 16;
/// How many standard errors make a gain real.
const Z: f64 = 2.5;
/// A larger mean gain in the health lead may be real, even if no single fight proves it.
const NEGLIGIBLE_GAIN: f64 = 0.002;
/// A skill decides a fight if, without it, the chance to win falls by this much.
const DECISIVE_WIN: f64 = 0.25;
/// It also does if the fight takes this many times as long.
const DECISIVE_LENGTH: f64 = 2.0;
/// It also does if the cost is this many times as high, and higher by this share of the party's health.
const DECISIVE_COST: (f64, f64) = (3.0, 0.05);

pub fn find(rows: &[Row], watcher: &dyn Watcher) -> Vec<Flag> {
    let mut skills = IndexMap::<ActionKey, Vec<usize>>::new();
    let can_end = rows.iter().enumerate().filter(|(_, row)| row.profile.unfinished == 0);
    for (index, row) in can_end {
        let members = row.usual.fight.members().filter(|it| it.is_played_by(row.usual.team_name()));
        for def in members.map(|member| member.def) {
            for skill in skills_of(def) {
                skills.entry((def.name.clone(), skill.name.clone())).or_default().push(index);
            }
        }
    }
    let experiment = Experiment { seeds: SeedMode::PerTurn(FIXED_SEED), watcher };
    let flags =
        experiment.map_parallel(&Vec::from_iter(skills), |(skill, known_in), experiment| {
            let picks = grid(&(0..=known_in.len() as i64 - 1), MAX_TRIALS - 1).into_iter();
            let picked = Vec::from_iter(picks.map(|at| known_in[at as usize]));
            let experiment = Experiment { watcher: &Silent(experiment.watcher), ..experiment };
            let trials = Trials { skill, rows, picked: &picked, experiment };
            trials.is_decisive().or_else(|| trials.is_useless()).filter(|_| !watcher.is_cancelled())
        });
    flags.into_iter().flatten().flatten().collect()
}

/// The actions that a combatant chooses on its turn, beside its basic attack.
fn skills_of(def: &CombatantDef) -> impl Iterator<Item = &Action> {
    def.actions.iter().filter(|action| action.trigger.is_none())
}

fn deals_damage(action: &Action) -> bool {
    action.all_strikes().any(|strike| !strike.damage.is_empty())
}

/// Orders actions from the cheapest: by whether they can run out by themselves, and then by price.
fn price(action: &Action) -> (bool, i64) {
    let amounts = action.spend.iter().take(1).flat_map(|price| price.values());
    let is_limited =
        action.uses.is_some() || action.cooldown.is_some() || action.recharge.is_some();
    (is_limited, amounts.map(|amount| amount.0.parse().unwrap_or(1)).sum())
}

struct Trials<'a> {
    skill: &'a ActionKey,
    rows: &'a [Row<'a>],
    /// The indexes of the rows to try it in.
    picked: &'a [usize],
    experiment: Experiment<'a>,
}

impl Trials<'_> {
    fn change(&self, row: &Row, action: &str, edit: Edit) -> Change {
        let (who, action) = (Some(self.skill.0.clone()), Some(action.into()));
        Change { who, action, ..Change::for_team(row.usual.team_name(), edit) }
    }

    /// Both results, unless the skill goes unused in `with`.
    fn compare(&self, with: &Variant, without: &Tactics, row: &Row) -> Option<[Measurement; 2]> {
        let pilot = Profile::measure(with, FIXED_SEED, PILOT_RUNS, self.experiment.watcher);
        pilot.actions.get(self.skill)?;
        let without = row.usual.with_tactics(without).ok()?;
        let runs = self.experiment.affordable_runs(TURNS_PER_TRIAL, 1, &without, 32..=300);
        Some([self.experiment.sample(with, runs)?, self.experiment.sample(&without, runs)?])
    }

    fn is_decisive(&self) -> Option<Flag> {
        let (mut decided, tried) = (Vec::new(), self.picked.len());
        for (done, &index) in self.picked.iter().enumerate() {
            if tried < MIN_FIGHTS || (decided.len() + tried - done) * 2 <= tried {
                return None;
            }
            let row = &self.rows[index];
            let never = Tactics(vec![self.change(row, &self.skill.1, Edit::Never)]);
            let Some(results) = self.compare(&row.usual, &never, row) else { continue };
            let [win, cost, turns] = [Metric::Win, Metric::Hurt, Metric::Turns]
                .map(|it| results.each_ref().map(|result| result.get(it).value));
            let costs_more =
                cost[1] >= cost[0] * DECISIVE_COST.0 && cost[1] >= cost[0] + DECISIVE_COST.1;
            let takes_longer = turns[1] >= turns[0] * DECISIVE_LENGTH;
            if costs_more || takes_longer || win[0] - win[1] >= DECISIVE_WIN {
                decided.push(index);
            }
        }
        let finding =
            Finding::DecisiveSkill { skill: self.skill.clone(), decided: decided.len(), tried };
        (decided.len() * 2 > tried).then_some(Flag { finding, rows: decided })
    }

    /// A skill is worth using if it ever does better than its owner's basic attack and cheaper skills of
    /// its kind. Its owner's other skills are held back, so that they cannot hide it.
    fn is_useless(&self) -> Option<Flag> {
        let (mut tried, mut total_gain) = (Vec::new(), 0.0);
        for &index in self.picked.iter().rev() {
            let row = &self.rows[index];
            let owner =
                row.usual.fight.scenario.combatants.iter().find(|it| it.name == self.skill.0)?;
            let skill = skills_of(owner).find(|action| action.name == self.skill.1)?;
            // Guarding and waiting cost nothing to have.
            if !deals_damage(skill) && price(skill) == (false, 0) {
                return None;
            }
            let is_rival =
                |it: &&Action| deals_damage(it) == deals_damage(skill) && price(it) < price(skill);
            let held = skills_of(owner).filter(|it| !is_rival(it));
            // Others must not use it either, as they may draw on the same stock of items.
            let by_anyone = Change { who: None, ..self.change(row, &skill.name, Edit::Never) };
            let held = held.map(|it| self.change(row, &it.name, Edit::Never));
            let without = Tactics([by_anyone].into_iter().chain(held).collect());
            let first = Use { place: Place::First, keeps_when: true, conditions: Vec::new() };
            let with = row
                .usual
                .with_tactics(&without.with(self.change(row, &skill.name, Edit::Use(first))))
                .ok()?;
            let Some([with, without]) = self.compare(&with, &without, row) else { continue };
            let [lead, turns] =
                [Metric::HealthLead, Metric::Turns].map(|it| with.minus(&without, it, Z));
            if lead.low > 0.0 || turns.high < 0.0 && lead.value >= 0.0 {
                return None;
            }
            total_gain += lead.value;
            tried.push(index);
        }
        let finding = Finding::UselessSkill { skill: self.skill.clone(), tried: tried.len() };
        let is_useless = !tried.is_empty() && total_gain <= NEGLIGIBLE_GAIN * tried.len() as f64;
        is_useless.then(|| Flag { finding, rows: tried[..1].into() })
    }
}
