//! What a scenario compiles to: names resolved to indices, and formulas folded. It never changes
//! during a battle.

mod action_lists;
mod actions;
mod exact_hints;
mod formula;
mod listeners;
mod series;
mod usage;

pub use action_lists::ActionLists;
pub use actions::*;
pub use exact_hints::{ExactHints, Margins};
pub use formula::*;
pub use listeners::{Audience, Listeners};
pub use series::{Resource, ResourceKind, SeriesInfo};
pub use usage::{Usage, Walk};

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::state::State;
use crate::combatant::Life;
use crate::dice::Percent;
use crate::effects::{Defenses, Effect, EffectFilter, EffectPart, EffectType};
use crate::terms::*;
use crate::turn_order::{Scheme, TieRule, Together};

#[derive(Clone, Debug)]
pub struct CompiledScenario {
    pub scheme: Scheme,
    pub ties: TieRule,
    pub together: Option<Together>,
    /// The initial values that are rolled again at the start of each round.
    pub rerolled: Vec<InitialValue>,
    pub max_turns: u32,
    pub series: Option<SeriesInfo>,
    /// A referee rolls real dice, so the rules roll nothing unasked and never end the battle.
    pub refereed: bool,
    pub chaos: Option<Chaos>,
    pub reactions: Vec<(Reaction, OnHit)>,
    pub concentration: Concentration,
    /// Effects that apply to attacks against a combatant who is down.
    pub down: Vec<EffectRule>,
    /// Those of the `whiles` that read neither an event nor a target.
    pub whiles_of_bearer: Vec<WhileId>,
    /// Damage of one type is added up before anything is halved.
    pub joins_damage: bool,
    /// Whoever is down keeps its effects, and rolls its saves.
    pub down_keeps_effects: bool,
    pub priority_adds: bool,
    pub interrupts: bool,
    pub max_health_heals: bool,
    pub rounding: Rounding,
    /// The effects that last into the next fight of a series.
    pub persistent: Vec<EffectFilter>,
    /// The conditions that a person can apply by hand.
    pub conditions: Vec<EffectRule>,
    /// The first entry is empty, for something that no action caused.
    pub action_traits: Vec<ActionTraits>,
    pub keywords: Vec<Keyword>,
    pub whiles: Vec<Formula>,
    /// The damage and healing formulas whose values the log shows, by their texts.
    pub logged_formulas: BTreeMap<TextId, Formula>,
    pub listeners: Listeners,
    pub exact_hints: ExactHints,
    /// The indices in `State::counters` of the cooldowns that end with every turn.
    pub once_a_turn: Vec<usize>,
    /// Each combatant's unique name.
    pub names: Vec<String>,
    pub instances: Vec<Instance>,
    pub templates: Vec<Arc<Template>>,
    /// What formulas read as `threat`, for each template.
    pub threats: Vec<i32>,
    pub teams: Vec<Team>,
    pub everyone: Vec<CombatantId>,
    pub symbols: Symbols,
    /// Something has a `reach`, reads a place, or pushes.
    pub has_distance: bool,
    /// Set if there is distance, or if any action has an area.
    pub place_stats: Option<PlaceStats>,
    /// In an order in which each comes after those that it reads.
    pub initial_values: Vec<InitialValue>,
    /// The state before the first turn, with every initial value that is the same in all battles.
    pub base_state: State,
    /// The other initial values, which each battle works out for itself.
    pub rolled_values: Vec<InitialValue>,
}

/// The stats that hold a combatant's place and size, in thousandths. As stats they are saved,
/// undone and told apart by exact odds like any other value.
#[derive(Clone, Copy, Debug)]
pub struct PlaceStats {
    pub x: StatId,
    pub y: StatId,
    pub radius: StatId,
}

impl PlaceStats {
    pub fn contains(self, stat: StatId) -> bool {
        [self.x, self.y, self.radius].contains(&stat)
    }
}

/// The spelling of each id.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub stats: Vec<String>,
    pub labels: Vec<String>,
    pub types: Vec<String>,
    pub tags: Vec<String>,
    pub whiles: Vec<String>,
    pub texts: Vec<String>,
}

impl Symbols {
    pub fn tags_in(&self, tags: Tags) -> impl Iterator<Item = &String> {
        self.tags
            .iter()
            .enumerate()
            .filter(move |(at, _)| tags.intersects(Tags::single(*at)))
            .map(|it| it.1)
    }
}

#[derive(Clone, Debug)]
pub struct Team {
    pub name: String,
    pub members: Vec<CombatantId>,
    pub enemies: Vec<CombatantId>,
}

/// What never changes about one combatant.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The index of its definition in the scenario, and of its template.
    pub def_index: usize,
    pub template: Arc<Template>,
    /// The first combatant of those who share its initiative. Usually that is itself.
    pub leader: CombatantId,
    pub first_counter: usize,
    pub first_resource: usize,
    /// It goes on to the next fight of a series, with its wounds.
    pub is_in_party: bool,
}

/// The formula for one attribute of some combatants, at the start of a battle.
#[derive(Clone, Debug)]
pub struct InitialValue {
    pub combatants: Range<usize>,
    pub attribute: Attribute,
    pub formula: Formula,
}

impl InitialValue {
    pub fn ids(&self) -> impl Iterator<Item = CombatantId> + use<> {
        self.combatants.clone().map(CombatantId::from_index)
    }
}

#[derive(Clone, Debug)]
pub struct Chaos {
    pub percent: Percent,
    pub effects: Vec<(EffectType, Formula)>,
}

/// What damage does to a combatant who is concentrating.
#[derive(Clone, Debug)]
pub enum Concentration {
    /// No action needs concentration.
    Unused,
    Unbreakable,
    Save {
        stat: StatId,
        dc: Formula,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    AtStart,
    /// At the start of this round, or before this turn in an order without rounds.
    In(u32),
    Summoned,
    /// It never joins. Others turn into it.
    Form,
}

impl Arrival {
    /// Whether only an effect brings it into the battle.
    pub fn is_by_effect(self) -> bool {
        matches!(self, Self::Summoned | Self::Form)
    }
}

words! {
    /// What 0 health means.
    pub enum AtZero { Dead, Down, Dormant }
}

/// Who shares a stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharers {
    Team,
    Everyone,
}

/// What the combatants of one definition have in common.
#[derive(Clone, Debug)]
pub struct Template {
    /// Its own actions, then "Attack", then those that conditions grant.
    pub actions: Vec<Action>,
    pub at_zero: AtZero,
    /// Only a referee may leave health unknown. It is then so large that it only counts damage.
    pub health_unknown: bool,
    pub arrives: Arrival,
    /// Each battle rolls how many of its group there are, from this number up to all of them.
    pub min_count: Option<u32>,
    pub is_scenery: bool,
    /// It is scenery that only responds to triggers.
    pub is_hidden: bool,
    /// How far it goes in a turn, in thousandths.
    pub moves: Option<Formula>,
    /// The different reaches of the strikes that it can make on enemies in its turn.
    pub attack_reaches: Vec<Formula>,
    /// The stats that it lists or shares. Any other starts at 0.
    pub stats: Vec<StatId>,
    pub shared_stats: Vec<(StatId, Sharers)>,
    /// The stats that are reset at the start of its turn.
    pub refill: Amounts,
    pub resources: Vec<Resource>,
    pub defenses: Defenses,
    /// Its resistances and vulnerabilities that give a percentage.
    pub percent_defenses: Vec<EffectPart>,
    /// The damage types that `defenses` and `percent_defenses` cover.
    pub defended_types: DamageTypes,
    pub immune_to_effects: Vec<EffectFilter>,
    /// Its traits come first.
    pub starting_effects: Vec<EffectRule>,
    pub counters: usize,
    pub cooldowns: Vec<Counter>,
    pub action_lists: ActionLists,
}

impl Template {
    /// It is not scenery, summoned or a form.
    pub fn is_regular(&self) -> bool {
        !self.is_scenery && !self.arrives.is_by_effect()
    }

    pub fn life_on_joining(&self) -> Life {
        match (self.is_scenery, self.is_hidden) {
            (false, _) => Life::Standing,
            (true, false) => Life::Scenery,
            (true, true) => Life::HiddenScenery,
        }
    }

    pub fn main_action(&self, name: &str) -> Option<ActionId> {
        self.action_lists.main.iter().copied().find(|id| self.actions[id.index()].name == name)
    }
}

impl CompiledScenario {
    pub fn template(&self, id: CombatantId) -> &Template {
        &self.instances[id.index()].template
    }

    pub fn action(&self, actor: CombatantId, action: ActionId) -> &Action {
        &self.template(actor).actions[action.index()]
    }

    pub fn team(&self, team: TeamId) -> &Team {
        &self.teams[team.index()]
    }

    /// Whether an effect ticks and counts down at the end of a round. Some orders have no rounds.
    pub fn is_timed_by_rounds(&self, effect: &Effect) -> bool {
        effect.flags.counts_rounds && self.scheme.has_rounds()
    }

    pub fn rerolls(&self) -> bool {
        !self.rerolled.is_empty()
    }

    /// Under `declared` random ties are shuffled again each round, even without a reroll.
    pub fn reshuffles_ties(&self) -> bool {
        self.scheme == Scheme::Declared && self.ties == TieRule::Random
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.templates.iter().flat_map(|template| &template.actions)
    }

    pub fn team_ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.teams.len()).map(TeamId::from_index)
    }

    pub fn name(&self, id: CombatantId) -> &str {
        self.base_state.combatant(id).name(&self.names)
    }

    /// The stats that some combatant starts with. Any other is 0 for everyone, and a save has no value for it.
    pub fn listed_stats(&self) -> BTreeSet<StatId> {
        let stats = self.initial_values.iter().filter_map(|initial| match initial.attribute {
            Attribute::Stat(stat) => Some(stat),
            _ => None,
        });
        stats.collect()
    }

    /// Whether it is one of the `place_stats`, which users do not know as stats.
    pub fn is_place(&self, attribute: Attribute) -> bool {
        matches!((attribute, self.place_stats), (Attribute::Stat(stat), Some(stats)) if stats.contains(stat))
    }

    /// An index into `State::stats`.
    pub fn stat_index(&self, id: CombatantId, stat: StatId) -> usize {
        id.index() * self.symbols.stats.len() + stat.index()
    }

    /// An index into `State::counters`.
    pub fn counter_index(&self, id: CombatantId, counter: Counter) -> usize {
        self.instances[id.index()].first_counter + counter.0 as usize
    }
}
