//! How a fight unfolds, from the full logs of a few hundred battles: health and resources round by
//! round, what actions cost, and how long conditions last. Odds leave these out, to stay fast.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::Watcher;
use super::estimate::{Estimate, Z_95};
use super::series::resources_of;
use super::variants::Variant;
use crate::battle::{Battle, State, View};
use crate::combatant::Life;
use crate::dice::{Seed, SeededRng};
use crate::effects::{Effect, EffectApplier};
use crate::event::{Cause, Detail, Event, EventLog, HitResult};
use crate::scenario::PreparedFight;
use crate::terms::{ActionId, CombatantId, Outcome, word};

/// Very long battles get fewer runs, so that a profile takes about a second at most.
const MAX_EVENTS: u64 = 1_500_000;
const MAX_ROUNDS: usize = 100;

/// A combatant or a group, and one of its actions or riders.
pub type ActionKey = (String, String);

/// Totals over all the battles.
#[derive(Clone, Default)]
pub struct ActionUse {
    pub is_of_enemy: bool,
    pub is_triggered: bool,
    pub uses: f64,
    pub hits: f64,
    pub dealt: f64,
    /// It has healed someone, or applied an effect.
    pub does_more: bool,
    /// By the name of the stat.
    pub spent: IndexMap<String, f64>,
    /// The seed and the turn of each battle in which it first took someone from full health to 0.
    pub one_blows: Vec<(Seed, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct ConditionUse {
    /// How often it came to someone who did not have it.
    pub count: f64,
    /// The turns that its bearers began with it.
    pub turns: f64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Gauge {
    /// Of the team with this name.
    Health(String),
    /// Of the variant's own team.
    Resource(String),
}

#[derive(Clone, Default)]
pub struct Profile {
    pub runs: u64,
    /// The battles that ran into the turn limit.
    pub unfinished: u64,
    /// The other draws.
    pub cut_short: u64,
    pub actions: IndexMap<ActionKey, ActionUse>,
    /// By the name of the condition, and the team of its bearer.
    pub conditions: IndexMap<(String, String), ConditionUse>,
    /// For each battle, the share that is left at the start and after each round. An order without
    /// rounds counts one turn for each combatant as a round.
    gauges: IndexMap<Gauge, Vec<Vec<f64>>>,
}

type LoggedBattle<'a> = Battle<'a, SeededRng, EventLog>;

impl Profile {
    /// Its battles are the first of those that odds with this seed play.
    pub fn measure(variant: &Variant, seed: Seed, runs: u64, watcher: &dyn Watcher) -> Self {
        let (mut profile, mut events) = (Self::default(), 0);
        let (matchup, team) = (variant.matchup(), variant.team_name());
        while profile.runs < runs && events < MAX_EVENTS && !watcher.is_cancelled() {
            let seed = Seed(seed.first_run().0 + profile.runs);
            let log = || EventLog::new(Detail::NoLists);
            let mut battle =
                Battle::resume(matchup.compiled, State::default(), SeededRng::new(seed), log());
            matchup.load_state(&mut battle);
            for (index, fight) in variant.fight.and_upcoming().enumerate() {
                let mut reader =
                    Reader { profile: &mut profile, fight, team, seed, running: Vec::new() };
                if index == 0 {
                    // An action may be paid for as the battle starts.
                    reader.read_gauges(battle.view());
                    matchup.start_if_new(&mut battle);
                }
                reader.play(&mut battle);
                events += battle.subscriber.count;
                if !matchup.continues_after(index, &battle.state) {
                    break;
                }
                let (next, chance) = (&matchup.later_fights[index], battle.chance.clone());
                let mut after =
                    Battle::resume(&next.fight.compiled, State::default(), chance, log());
                after.enter_from(&next.pause, battle.view());
                after.begin_next_fight(&next.pause);
                battle = after;
            }
            let is_at_limit = battle.state.turn >= battle.view().compiled.max_turns;
            if battle.state.outcome == Some(Outcome::Draw) {
                *if is_at_limit { &mut profile.unfinished } else { &mut profile.cut_short } += 1;
            }
            profile.runs += 1;
        }
        profile
    }

    /// The share of each resource that a battle uses up.
    pub fn costs(&self) -> IndexMap<String, Estimate> {
        let cost = |(gauge, battles): (&Gauge, &Vec<Vec<f64>>)| {
            let Gauge::Resource(name) = gauge else { return None };
            let used =
                battles.iter().filter_map(|it| Some(((it.first()? - it.last()?).max(0.0), 1)));
            Some((name.clone(), Estimate::from_batches(used, Z_95)))
        };
        self.gauges.iter().filter_map(cost).collect()
    }

    /// The mean of each gauge by round, until 19 battles in 20 are over. One that is over keeps its
    /// last value.
    pub fn by_round(&self) -> impl Iterator<Item = (&Gauge, Vec<f64>)> {
        let mut lengths = Vec::from_iter(self.gauges.values().take(1).flatten().map(Vec::len));
        lengths.sort_unstable();
        let length = lengths.get(lengths.len() * 19 / 20).copied().unwrap_or(0).min(MAX_ROUNDS);
        self.gauges.iter().map(move |(gauge, battles)| {
            let sum =
                |round| battles.iter().filter_map(|it| it.get(round).or(it.last())).sum::<f64>();
            (gauge, (0..length).map(|round| sum(round) / battles.len() as f64).collect())
        })
    }
}

/// Adds one fight of one battle to a profile.
struct Reader<'a> {
    profile: &'a mut Profile,
    fight: &'a PreparedFight,
    team: &'a str,
    seed: Seed,
    /// The indexes in `profile.actions` of the action under way, after those that it interrupted.
    running: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn play(mut self, battle: &mut LoggedBattle) {
        let (compiled, mut round, mut active) = (&self.fight.compiled, None, HashSet::new());
        loop {
            self.read(&std::mem::take(&mut battle.subscriber.events), active, battle.state.turn);
            if battle.is_over() {
                return self.read_gauges(battle.view());
            }
            let before = battle.state.clone();
            let effects = before
                .combatants()
                .iter()
                .flat_map(|it| it.effects.iter().map(|effect| (it.id, effect)));
            active =
                effects.filter_map(|(id, effect)| Some((id, self.condition(&effect)?))).collect();
            battle.play_turn();
            let now = match compiled.scheme.has_rounds() {
                true => battle.state.order().round,
                false => before.turn / compiled.names.len() as u32,
            };
            if round.replace(now).is_some_and(|last| last != now) {
                self.read_gauges(View::new(compiled, &before));
            }
        }
    }

    fn team_of(&self, id: CombatantId) -> &'a str {
        let compiled = &self.fight.compiled;
        &compiled.team(compiled.base_state.combatant(id).team).name
    }

    /// `None` for a trait, and for an effect that does not last.
    fn condition(&self, effect: &Effect) -> Option<&'a str> {
        let labels = &self.fight.compiled.symbols.labels;
        let lasts =
            !effect.flags.is_trait && effect.part.kind.instant_effect(&effect.part).is_none();
        lasts.then(|| effect.name.map_or(word(effect.part.kind), |name| &labels[name.index()]))
    }

    fn read_gauges(&mut self, view: View) {
        let (mut totals, compiled) = (IndexMap::<_, [f64; 2]>::new(), view.compiled);
        let mut add = |gauge, left: f64, most: f64| {
            let total = totals.entry(gauge).or_default();
            *total = [total[0] + left, total[1] + most];
        };
        let present = view.state.combatants().iter().filter(|it| !it.has_left());
        let present = present.filter(|it| compiled.template(it.id).is_regular());
        for it in present.clone() {
            let health = if it.life == Life::NotArrived { it.max_health } else { it.own_health() };
            add(Gauge::Health(self.team_of(it.id).into()), health.into(), it.max_health.into());
        }
        let own = present.map(|it| it.id).filter(|id| self.team_of(*id) == self.team);
        for (id, resource) in resources_of(compiled, own) {
            let [left, most] = [View::base_attribute, View::rested_value]
                .map(|value| value(view, id, resource.attribute).as_f64());
            add(Gauge::Resource(resource.name.clone()), left.min(most), most);
        }
        for (gauge, [left, most]) in totals.into_iter().filter(|(_, [_, most])| *most > 0.0) {
            let battles = self.profile.gauges.entry(gauge).or_default();
            battles.resize(self.profile.runs as usize + 1, Vec::new());
            battles[self.profile.runs as usize].push(left / most);
        }
    }

    /// Counts a use, and returns the action's index.
    fn begin(&mut self, actor: CombatantId, action: &str) -> usize {
        let is_of_enemy = self.team_of(actor) != self.team;
        let entry =
            self.profile.actions.entry((self.fight.definition(actor).name.clone(), action.into()));
        let index = entry.index();
        entry.or_insert(ActionUse { is_of_enemy, ..ActionUse::default() }).uses += 1.0;
        index
    }

    /// `active` has the conditions that everyone had before these events.
    fn read(&mut self, events: &[Event], mut active: HashSet<(CombatantId, &'a str)>, turn: u32) {
        let compiled = &self.fight.compiled;
        let name = |actor, action: ActionId| &compiled.template(actor).actions[action.index()].name;
        // A price is announced after its action, but before its rider.
        let mut price = Vec::new();
        for event in events {
            let payer = match *event {
                Event::StatChange { stat, change, .. } => {
                    price.extend((change.as_f64() < 0.0).then_some((stat, -change.as_f64())));
                    continue;
                }
                Event::Rider { actor, name: Some(name) } => {
                    Some(self.begin(actor, &compiled.symbols.texts[name.index()]))
                }
                _ => self.running.last().copied(),
            };
            for (stat, amount) in price.drain(..) {
                let (Some(payer), stat) = (payer, &compiled.symbols.stats[stat.index()]) else {
                    continue;
                };
                *self.profile.actions[payer].spent.entry(stat.clone()).or_default() += amount;
            }
            match *event {
                Event::Action { actor, action } => {
                    self.running.pop();
                    let index = self.begin(actor, name(actor, action));
                    self.running.push(index);
                }
                Event::Triggered(it) => {
                    let index = self.begin(it.actor, name(it.actor, it.action));
                    self.profile.actions[index].is_triggered = true;
                    self.running.push(index);
                }
                Event::TriggerResolved => _ = self.running.pop(),
                Event::Turn { actor, .. } => {
                    self.running.clear();
                    for (bearer, name) in
                        active.iter().filter(|it| actor.is_some_and(|actor| actor.id == it.0))
                    {
                        self.condition_use(*bearer, name).turns += 1.0;
                    }
                }
                Event::Effect { target, ref effect } => {
                    if let Some(name) =
                        self.condition(effect).filter(|name| active.insert((target, name)))
                    {
                        self.condition_use(target, name).count += 1.0;
                    }
                }
                _ => {}
            }
            self.credit_action(event, turn);
        }
    }

    fn condition_use(&mut self, bearer: CombatantId, name: &str) -> &mut ConditionUse {
        let key = (name.into(), self.team_of(bearer).into());
        self.profile.conditions.entry(key).or_default()
    }

    fn credit_action(&mut self, event: &Event, turn: u32) {
        let Some(&index) = self.running.last() else { return };
        let is_own =
            matches!(event, Event::Damage { target, .. } if self.team_of(*target) == self.team);
        let action = &mut self.profile.actions[index];
        match *event {
            Event::Strike { hit, .. } => action.hits += f64::from(hit != HitResult::Miss),
            Event::Damage { cause: Cause::Combatant(_), amount, lost, max_health, .. } => {
                action.dealt += f64::from(amount);
                let is_new = action.one_blows.last().is_none_or(|(seed, _)| *seed != self.seed);
                if is_own && is_new && lost >= max_health {
                    action.one_blows.push((self.seed, turn));
                }
            }
            Event::Heal { .. } | Event::Effect { .. } => action.does_more = true,
            _ => {}
        }
    }
}
