//! Lists the small changes that `weigh` tries on a scenario, each of which is a setting.

use std::collections::HashSet;
use std::fmt;

use serde_json::Value as Json;

use super::fight::PreparedFight;
use super::model::{CombatantDef, Scenario, Strike, Target, TargetRule, to_json};
use super::setting::Setting;
use crate::battle::Battle;
use crate::battle::compiled::{Attribute, Concentration, Team, Usage, Variable, Walk};
use crate::dice::notation::{Role, roll_text};
use crate::dice::{Dice, FixedDice, Number};
use crate::event::EventLog;
use crate::terms::{Among, CombatantId, StatId, word};

/// The keys that are tried at a higher value, besides the tunable keys of a strike.
const TUNABLE_KEYS: [&str; 11] = [
    "amount",
    "targets",
    "uses",
    "cooldown",
    "recharge",
    "cost",
    "dc",
    "turns",
    "chance",
    "percent",
    "cast_time",
];
/// Those of `TUNABLE_KEYS` that have a default.
const DEFAULTS: [(&str, i64); 2] = [("cost", 100), ("chance", 100)];
const TARGET_RULES: [TargetRule; 4] =
    [TargetRule::Weakest, TargetRule::Strongest, TargetRule::First, TargetRule::Random];

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Removes an action, a rider or a trait.
    Without(String),
    /// Removes the combatant, or one member of a group.
    Absent { is_one_of_several: bool },
    /// Adds `step` to a number.
    Raised { path: String, step: Number },
    /// Uses another target rule.
    Target(TargetRule),
    /// Assumes something else about the fight. `id` says what, for the report.
    Assumed { id: &'static str, setting: Setting },
}

impl Change {
    pub fn is_removal(&self) -> bool {
        matches!(self, Self::Without(_) | Self::Absent { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    /// A combatant or a group. For a target rule it may be a team, and for an assumption also empty.
    pub who: String,
    pub team: String,
    /// The fight's number, if another fight of the series has a combatant of the same name.
    pub fight: Option<u32>,
    pub change: Change,
}

impl Tweak {
    /// The start of the setting's path.
    fn owner(&self) -> String {
        self.fight.map_or(self.who.clone(), |number| format!("fights.{number}.{}", self.who))
    }

    /// Whether it removes an action that a player is free to leave unused.
    pub fn removes_an_option(&self, first: &PreparedFight) -> bool {
        let Change::Without(name) = &self.change else { return false };
        let members = first.and_upcoming().flat_map(PreparedFight::members);
        members.filter(|member| member.def.name == self.who).any(|member| {
            member.actions().iter().any(|action| action.name == *name && member.can_hold(action))
        })
    }

    pub fn setting(&self) -> Setting {
        let path = |key: &str| format!("{}.{key}", self.owner());
        match &self.change {
            Change::Without(name) => Setting::text(path("without"), name),
            Change::Absent { .. } => Setting::plus(path("count"), (-1).into()),
            Change::Raised { path: key, step } => Setting::plus(path(key), *step),
            Change::Target(rule) => Setting::text(path("target"), word(*rule)),
            Change::Assumed { setting, .. } => setting.clone(),
        }
    }
}

impl fmt::Display for Tweak {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.change {
            Change::Without(name) => write!(f, "without {}.{name}", self.owner()),
            Change::Absent { is_one_of_several: true } => write!(f, "without one {}", self.owner()),
            Change::Absent { .. } => write!(f, "without {}", self.owner()),
            _ => self.setting().fmt(f),
        }
    }
}

/// A combatant definition as it was written, and the id of its first member.
struct Owner<'a> {
    def: &'a CombatantDef,
    fight: &'a PreparedFight,
    id: CombatantId,
}

/// `fight` is what `scenario` compiles to. `used` gives the actions and riders that a combatant
/// of some name was seen to use; the others can make no difference.
pub fn tweaks(
    scenario: &Scenario,
    fight: &PreparedFight,
    used: &dyn Fn(&str) -> Vec<String>,
    is_in_progress: bool,
) -> Vec<Tweak> {
    let opponents = scenario.fights.iter().map(|fight| &fight.combatants).zip(fight.and_upcoming());
    let mut owners = Vec::new();
    for (roster, fight) in [(&scenario.combatants, fight)].into_iter().chain(opponents) {
        for def in roster {
            let id =
                fight.compiled.base_state.ids().find(|id| fight.definition(*id).name == def.name);
            let id = id.filter(|id| !fight.compiled.template(*id).is_hidden);
            owners.extend(id.map(|id| Owner { def, fight, id }));
        }
    }
    let read_externally = fight.and_upcoming().flat_map(externally_read_stats).collect();
    let mut tweaks = Vec::new();
    for owner in &owners {
        let mut used = used(&owner.def.name);
        let hidden = owner.def.actions.iter().filter(|action| action.hidden == Some(true));
        used.retain(|name| hidden.clone().all(|action| action.name != *name));
        // The roster, traits and levels cannot change once a battle has begun.
        let is_fixed = |change: &Change| match change {
            Change::Without(name) => !used.contains(name),
            Change::Raised { path, .. } => path == "level",
            change => matches!(change, Change::Absent { .. }),
        };
        let changes = (owner.removals(&used))
            .chain(owner.raises(&used, &read_externally))
            .chain(owner.other_target_rules().map(Change::Target))
            .filter(|change| !(is_in_progress && is_fixed(change)));
        let is_ambiguous =
            owners.iter().filter(|other| other.def.name == owner.def.name).count() > 1;
        let series = owner.fight.compiled.series.as_ref().filter(|_| is_ambiguous);
        tweaks.extend(changes.map(|change| Tweak {
            fight: series.map(|series| series.number),
            who: owner.def.name.clone(),
            team: owner.team().name.clone(),
            change,
        }));
    }
    for team in fight.compiled.teams.iter().map(|team| &team.name) {
        for rule in TARGET_RULES {
            let is_affected = |owner: &&Owner| {
                owner.team().name == *team && owner.other_target_rules().any(|other| other == rule)
            };
            if owners.iter().filter(is_affected).count() > 1 {
                let (who, team) = (team.clone(), team.clone());
                tweaks.push(Tweak { who, team, fight: None, change: Change::Target(rule) });
            }
        }
    }
    tweaks
}

fn stats_in(usage: &Usage, is_wanted: impl Fn(Role) -> bool) -> impl Iterator<Item = StatId> {
    usage.variables().filter_map(move |variable| match variable {
        Variable::Attribute(role, Attribute::Stat(stat)) if is_wanted(*role) => Some(*stat),
        Variable::Team(_, Attribute::Stat(stat), _) => Some(*stat),
        _ => None,
    })
}

/// The stats that saves, the rules or other combatants' formulas read.
fn externally_read_stats(PreparedFight { compiled, .. }: &PreparedFight) -> Vec<&str> {
    let (all, initial) = (compiled.usage(), compiled.initial_values.usage());
    let mut stats: Vec<_> = stats_in(&all, |role| role != Role::Actor).collect();
    stats.extend(stats_in(&initial, |_| false));
    stats.extend(stats_in(&compiled.whiles.usage(), |_| true));
    stats.extend(all.on_hits.iter().filter_map(|on_hit| Some(on_hit.save.as_ref()?.stat)));
    stats.extend(all.effects.iter().filter_map(|effect| Some(effect.save_ends.as_ref()?.0)));
    if let Concentration::Save { stat, .. } = compiled.concentration {
        stats.push(stat);
    }
    stats.into_iter().map(|stat| &*compiled.symbols.stats[stat.index()]).collect()
}

/// How much to raise a number: by a tenth, and at least by 1.
fn step_for(number: f64) -> Number {
    ((number.abs() / 10.0).round() as i64).max(1).into()
}

/// The mean of a number or of dice. `None` if it reads stats, which are raised instead.
fn mean_of(json: &Json) -> Option<f64> {
    let text = json.as_str().map_or_else(|| json.to_string(), String::from);
    roll_text(text.trim_end_matches('%'), &mut FixedDice(Dice::average)).map(Number::as_f64)
}

impl Owner<'_> {
    fn team(&self) -> &Team {
        let compiled = &self.fight.compiled;
        compiled.team(compiled.base_state.combatant(self.id).team)
    }

    fn removals(&self, used: &[String]) -> impl Iterator<Item = Change> + use<> {
        let (compiled, def) = (&self.fight.compiled, self.fight.definition(self.id));
        let traits =
            def.traits.iter().filter_map(|effect| effect.condition.clone().or(effect.name.clone()));
        let names: indexmap::IndexSet<_> = used.iter().cloned().chain(traits).collect();
        let fighters = self.team().members.iter().filter(|id| compiled.template(**id).is_regular());
        let is_last_fighter = fighters.copied().eq([self.id]);
        let is_one_of_several = compiled.name(self.id) != self.def.name;
        let absent = (!is_last_fighter).then_some(Change::Absent { is_one_of_several });
        absent.into_iter().chain(names.into_iter().map(Change::Without))
    }

    fn raises(&self, used: &[String], read_externally: &HashSet<&str>) -> Vec<Change> {
        let (compiled, mut found) = (&self.fight.compiled, Vec::new());
        let battle = Battle::start(compiled, FixedDice(Dice::average), EventLog::off());
        let (mut keys, view) = (to_json(self.def), battle.view());
        let mut raise = |path: &str, mean: f64| {
            // 1 more would be a huge step for a rate such as 0.95.
            let is_rate = self
                .def
                .stats
                .get(path)
                .is_some_and(|it| mean.fract() != 0.0 || it.0.ends_with('%'));
            let step = if is_rate {
                Number::approximate((mean.abs() / 10.0).max(0.01))
            } else {
                step_for(mean)
            };
            found.push(Change::Raised { path: path.into(), step })
        };
        let initial = |value| view.value(self.id, value).as_f64();
        if !compiled.template(self.id).is_scenery {
            raise("health", mean_of(&keys["health"]).unwrap_or(initial(Attribute::MaxHealth)));
            raise("armor", mean_of(&keys["armor"]).unwrap_or(initial(Attribute::Armor)));
        }
        raise("initiative", mean_of(&keys["initiative"]).unwrap_or_default());
        let own = self.own_read_stats();
        for (name, amount) in &self.def.stats {
            let Some(index) = compiled.symbols.stats.iter().position(|stat| stat == name) else {
                continue;
            };
            let stat = Attribute::Stat(StatId::from_index(index));
            let is_spent = compiled.resource_index(self.id, stat).is_some();
            let is_read =
                own.contains(&StatId::from_index(index)) || read_externally.contains(&**name);
            match mean_of(&to_json(amount)) {
                Some(_) if is_read && amount.0.ends_with('%') => raise(name, initial(stat)),
                Some(mean) if is_read || is_spent => raise(name, mean),
                None if is_spent && initial(stat) > 0.0 => raise(name, initial(stat)),
                _ => {}
            }
        }
        for action in self.def.actions.iter().filter(|action| used.contains(&action.name)) {
            let path = format!("{}.", action.name);
            visit_tunable_numbers(&to_json(action), &path, &mut raise);
            for (stat, amount) in &action.stats {
                mean_of(&to_json(amount)).inspect(|mean| raise(&format!("{path}{stat}"), *mean));
            }
        }
        keys["actions"].take();
        visit_tunable_numbers(&keys, "", &mut raise);
        found.dedup();
        found
    }

    fn own_read_stats(&self) -> Vec<StatId> {
        let (compiled, mut usage) = (&self.fight.compiled, Usage::default());
        compiled.template(self.id).walk(&mut usage);
        let own =
            compiled.initial_values.iter().filter(|it| it.combatants.contains(&self.id.index()));
        own.for_each(|initial| initial.walk(&mut usage));
        stats_in(&usage, |_| true).collect()
    }

    /// The target rules to try, if it has several enemies and an action that uses its own rule.
    fn other_target_rules(&self) -> impl Iterator<Item = TargetRule> + use<> {
        let (compiled, def) = (&self.fight.compiled, self.fight.definition(self.id));
        let uses_rule = def.actions.iter().any(|action| action.target.is_none())
            || compiled.template(self.id).actions.iter().any(|action| action.is_basic);
        let enemies = self.team().enemies.len();
        let picks_an_enemy = |it: &Target| it.among() == Among::Enemies && !it.takes_everyone();
        let own = def.target.clone().filter(|it| uses_rule && enemies > 1 && picks_an_enemy(it));
        let differs =
            move |rule: &TargetRule| own.as_ref().is_some_and(|own| *own != (*rule).into());
        TARGET_RULES.into_iter().filter(differs)
    }
}

/// A value that equals its default is skipped: a save has it filled in, though nobody chose it.
fn is_tunable(key: &str, value: &Json) -> bool {
    if let Some(key) = Strike::key(key) {
        return key.is_tunable && key.default.is_none_or(|default| *value != default);
    }
    let is_default = DEFAULTS.iter().any(|(name, default)| *name == key && value == default);
    TUNABLE_KEYS.contains(&key) && !is_default
}

/// Calls `raise` with the path and mean of each tunable number. `path` is empty or ends in a dot.
fn visit_tunable_numbers(json: &Json, path: &str, raise: &mut impl FnMut(&str, f64)) {
    let inner: Vec<(String, _)> = match json {
        Json::Object(table) => table.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Json::Array(items) => (1..).map(|index: u32| index.to_string()).zip(items).collect(),
        _ => return,
    };
    for (key, value) in inner {
        match mean_of(value).filter(|_| is_tunable(&key, value)) {
            Some(mean) => raise(&format!("{path}{key}"), mean),
            None if key == "stats" || key == "refill" => {}
            None => visit_tunable_numbers(value, &format!("{path}{key}."), raise),
        }
    }
}
