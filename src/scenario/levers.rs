//! The small changes that can be made to a scenario, to learn what matters in it. Each is a setting.

use std::collections::HashSet;
use std::fmt;

use serde_json::Value as Data;

use super::model::{CombatantDef, written};
use super::setting::Setting;
use super::{Fight, Scenario};
use crate::battle::Battle;
use crate::battle::compiled::{Concentration, Found, TargetRule, Value, Var, Walk};
use crate::dice::notation::{Whose, roll_text};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::terms::{CombatantId, StatId, word};

/// The keys whose numbers are raised, beside those that every combatant has.
const NUMBERS: [&str; 17] = [
    "damage",
    "amount",
    "heal",
    "to_hit",
    "hit_chance",
    "crit_chance",
    "attacks",
    "targets",
    "uses",
    "cooldown",
    "recharge",
    "cost",
    "dc",
    "drain",
    "turns",
    "chance",
    "percent",
];
/// A save has these written out for every action, though nobody chose them.
const USUAL: [(&str, i64); 3] = [("attacks", 1), ("cost", 100), ("chance", 100)];
const AIMS: [TargetRule; 4] =
    [TargetRule::Weakest, TargetRule::Strongest, TargetRule::First, TargetRule::Random];

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// An action, a rider or a trait.
    Without(String),
    Absent {
        is_one_of_several: bool,
    },
    Raised {
        path: String,
        step: i64,
    },
    Aims(TargetRule),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lever {
    /// A combatant or a group; for aims, it may be a team.
    pub who: String,
    pub team: String,
    /// Its number, if a namesake is met in another fight of the series.
    pub fight: Option<u32>,
    pub change: Change,
}

impl Lever {
    /// As a setting names it.
    fn owner(&self) -> String {
        self.fight.map_or(self.who.clone(), |number| format!("fights.{number}.{}", self.who))
    }

    pub fn setting(&self) -> Setting {
        let path = |key: &str| format!("{}.{key}", self.owner());
        match &self.change {
            Change::Without(name) => Setting::to(path("without"), name),
            Change::Absent { .. } => Setting::plus(path("count"), -1),
            Change::Raised { path: key, step } => Setting::plus(path(key), *step),
            Change::Aims(rule) => Setting::to(path("target"), word(*rule)),
        }
    }
}

impl fmt::Display for Lever {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.change {
            Change::Without(name) => write!(f, "without {}.{name}", self.owner()),
            Change::Absent { is_one_of_several: true } => write!(f, "without one {}", self.owner()),
            Change::Absent { .. } => write!(f, "without {}", self.owner()),
            _ => self.setting().fmt(f),
        }
    }
}

/// An entry as it was written, and the first of its members.
struct Owner<'a> {
    entry: &'a CombatantDef,
    fight: &'a Fight,
    id: CombatantId,
}

/// `fight` is what `scenario` compiles to. `used` gives the actions and riders that a combatant
/// of some name was seen to use; the others can make no difference.
pub fn levers(
    scenario: &Scenario,
    fight: &Fight,
    used: &dyn Fn(&str) -> Vec<String>,
    is_under_way: bool,
) -> Vec<Lever> {
    let met = scenario.fights.iter().zip(fight.and_later()).map(|it| (&it.0.combatants, it.1));
    let rosters = [(&scenario.combatants, fight)].into_iter().chain(met);
    let entries =
        rosters.flat_map(|(entries, fight)| entries.iter().map(move |entry| (entry, fight)));
    let owners = entries.filter_map(|(entry, fight)| {
        let id = fight.compiled.blank.ids().find(|id| fight.entry(*id).name == entry.name)?;
        Some(Owner { entry, fight, id })
    });
    let owners: Vec<_> = owners.collect();
    let read_of_anyone = fight.and_later().flat_map(stats_read_of_anyone).collect();
    let mut levers = Vec::new();
    for owner in &owners {
        let used = used(&owner.entry.name);
        // Who is there, with which traits and at what level, is settled once a battle has begun.
        let is_settled = |change: &Change| match change {
            Change::Without(name) => !used.contains(name),
            Change::Raised { path, .. } => path == "level",
            change => matches!(change, Change::Absent { .. }),
        };
        let changes = (owner.absences(&used))
            .chain(owner.raises(&used, &read_of_anyone))
            .chain(owner.aims().map(Change::Aims))
            .filter(|change| !(is_under_way && is_settled(change)));
        let has_a_namesake =
            owners.iter().filter(|it| it.entry.name == owner.entry.name).count() > 1;
        let series = owner.fight.compiled.in_series.as_ref().filter(|_| has_a_namesake);
        levers.extend(changes.map(|change| Lever {
            fight: series.map(|it| it.number),
            who: owner.entry.name.clone(),
            team: owner.team().into(),
            change,
        }));
    }
    for team in fight.compiled.teams.iter().map(|team| &team.name) {
        for rule in AIMS {
            let moved = |it: &&Owner| it.team() == team && it.aims().any(|other| other == rule);
            if owners.iter().filter(moved).count() > 1 {
                let (who, team) = (team.clone(), team.clone());
                levers.push(Lever { who, team, fight: None, change: Change::Aims(rule) });
            }
        }
    }
    levers
}

fn stats_in(found: &Found, whose: impl Fn(Whose) -> bool) -> impl Iterator<Item = StatId> {
    found.vars().filter_map(move |var| match var {
        Var::Of(of, Value::Stat(stat)) if whose(*of) => Some(*stat),
        Var::Team(_, Value::Stat(stat), _) => Some(*stat),
        _ => None,
    })
}

/// By saves, by the rules, or by someone else's formula.
fn stats_read_of_anyone(Fight { compiled, .. }: &Fight) -> Vec<&str> {
    let (all, starts) = (compiled.contents(), compiled.starts.contents());
    let mut stats: Vec<_> = stats_in(&all, |whose| whose != Whose::Actor).collect();
    stats.extend(stats_in(&starts, |_| false));
    stats.extend(stats_in(&compiled.whiles.contents(), |_| true));
    stats.extend(all.on_hits.iter().filter_map(|it| Some(it.save.as_ref()?.stat)));
    stats.extend(all.effects.iter().filter_map(|it| Some(it.save_ends.as_ref()?.0)));
    if let Concentration::Save { stat, .. } = compiled.concentration {
        stats.push(stat);
    }
    stats.into_iter().map(|stat| &*compiled.words.stats[stat.index()]).collect()
}

/// A tenth, and at least 1.
fn step_for(number: f64) -> i64 {
    ((number.abs() / 10.0).round() as i64).max(1)
}

/// Of a number or of dice. A formula of other numbers has none, as it is weighed through those.
fn mean_of(data: &Data) -> Option<f64> {
    let text = data.as_str().map_or_else(|| data.to_string(), String::from);
    roll_text(text.trim_end_matches('%'), &mut Steady(Dice::middle)).map(|it| it as f64)
}

impl Owner<'_> {
    fn team(&self) -> &str {
        let compiled = &self.fight.compiled;
        &compiled.team(compiled.blank.one(self.id).team).name
    }

    fn absences(&self, used: &[String]) -> impl Iterator<Item = Change> + use<> {
        let (compiled, def) = (&self.fight.compiled, self.fight.entry(self.id));
        let traits = def.traits.iter().filter_map(|it| it.condition.clone().or(it.name.clone()));
        let names: indexmap::IndexSet<_> = used.iter().cloned().chain(traits).collect();
        let allies = &compiled.team(compiled.blank.one(self.id).team).members;
        let fighters = allies.iter().filter(|id| compiled.profile(**id).comes_of_its_own_accord());
        let is_the_last = fighters.copied().eq([self.id]);
        let is_one_of_several = compiled.name(self.id) != self.entry.name;
        let absent = (!is_the_last).then_some(Change::Absent { is_one_of_several });
        absent.into_iter().chain(names.into_iter().map(Change::Without))
    }

    fn raises(&self, used: &[String], read_of_anyone: &HashSet<&str>) -> Vec<Change> {
        let (compiled, mut found) = (&self.fight.compiled, Vec::new());
        let start = Battle::start(compiled, Steady(Dice::middle), Nobody);
        let (mut keys, view) = (written(self.entry), start.view());
        let mut raise = |path: &str, mean| {
            found.push(Change::Raised { path: path.into(), step: step_for(mean) })
        };
        let at_the_start = |value| f64::from(view.value(self.id, value));
        if !compiled.profile(self.id).is_scenery {
            raise("health", mean_of(&keys["health"]).unwrap_or(at_the_start(Value::MaxHealth)));
            raise("armor", mean_of(&keys["armor"]).unwrap_or(at_the_start(Value::Armor)));
        }
        raise("initiative", mean_of(&keys["initiative"]).unwrap_or_default());
        let own = self.stats_that_it_reads();
        for (name, amount) in &self.entry.stats {
            let Some(at) = compiled.words.stats.iter().position(|it| it == name) else { continue };
            let stat = Value::Stat(StatId::at(at));
            let is_spent = compiled.supply_at(self.id, stat).is_some();
            let is_read = own.contains(&StatId::at(at)) || read_of_anyone.contains(&**name);
            match mean_of(&written(amount)) {
                Some(mean) if is_read || is_spent => raise(name, mean),
                None if is_spent && at_the_start(stat) > 0.0 => raise(name, at_the_start(stat)),
                _ => {}
            }
        }
        for action in self.entry.actions.iter().filter(|it| used.contains(&it.name)) {
            numbers_in(&written(action), &format!("{}.", action.name), &mut raise);
        }
        keys["actions"].take();
        numbers_in(&keys, "", &mut raise);
        found.dedup();
        found
    }

    fn stats_that_it_reads(&self) -> Vec<StatId> {
        let (compiled, mut found) = (&self.fight.compiled, Found::default());
        compiled.profile(self.id).walk(&mut found);
        let own = compiled.starts.iter().filter(|start| start.members.contains(&self.id.index()));
        own.for_each(|start| start.walk(&mut found));
        stats_in(&found, |_| true).collect()
    }

    /// The other rules, if it has a choice of enemies and any action that follows its rule.
    fn aims(&self) -> impl Iterator<Item = TargetRule> + use<> {
        let (compiled, def) = (&self.fight.compiled, self.fight.entry(self.id));
        let follows = def.actions.iter().any(|it| it.target.is_none())
            || compiled.profile(self.id).actions.iter().any(|it| it.is_basic);
        let enemies = compiled.team(compiled.blank.one(self.id).team).enemies.len();
        let own = def.target.filter(|it| follows && enemies > 1 && AIMS.contains(it));
        AIMS.into_iter().filter(move |rule| own.is_some_and(|own| own != *rule))
    }
}

/// `path` leads to `data`, and ends in a dot.
fn numbers_in(data: &Data, path: &str, raise: &mut impl FnMut(&str, f64)) {
    let inner: Vec<(String, _)> = match data {
        Data::Object(table) => table.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Data::Array(items) => (1..).map(|at: u32| at.to_string()).zip(items).collect(),
        _ => return,
    };
    for (key, value) in inner {
        let is_usual = USUAL.iter().any(|it| it.0 == key && *value == it.1);
        match mean_of(value).filter(|_| NUMBERS.contains(&&*key) && !is_usual) {
            Some(mean) => raise(&format!("{path}{key}"), mean),
            None if key == "stats" || key == "refill" => {}
            None => numbers_in(value, &format!("{path}{key}."), raise),
        }
    }
}
