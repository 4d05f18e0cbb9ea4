//! What a scenario compiles to: names resolved to indices, formulas folded. It never changes.

mod actions;
mod listeners;
mod margins;
mod possible;
mod series;
mod shortcuts;
mod trimming;
mod walk;

pub use actions::*;
pub use listeners::{Audience, Listeners};
pub use margins::Margins;
pub use series::{Resource, ResourceKind, SeriesInfo};
pub use shortcuts::{ActionLists, NO_EXTRAS, Shortcuts};
pub use trimming::Trimmed;
pub use walk::{Usage, Walk};

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::State;
use super::prepared::Prepared;
use crate::dice::Percent;
use crate::dice::formula::{self, Operator};
use crate::dice::notation::{Role, Side};
use crate::effects::{Defenses, EffectFilter, EffectPart, EffectType};
use crate::terms::*;
use crate::turn_order::{Scheme, TieRule, Together};

pub type Formula = formula::Formula<Variable>;

/// What a name in a formula stands for.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Variable {
    Attribute(Role, Attribute),
    /// And who must have landed it, if that matters.
    Has(Role, EffectFilter, Option<Role>),
    Concentrating(Role),
    Takes(Role, KeywordId),
    Total(Side, Arc<Formula>),
    EventAmount,
    EventRoll,
    EventMargin,
    EventIs(KeywordId),
    /// The members are behind one pointer, which keeps every formula small.
    Team(Operator, Attribute, Arc<Vec<CombatantId>>),
    Turn,
    Round,
    Allies,
    Enemies,
    FightsLeft,
    /// A whole formula.
    Prepared(Prepared),
}

impl Variable {
    pub fn reads_initiative(&self) -> bool {
        matches!(
            self,
            Self::Attribute(_, Attribute::Initiative) | Self::Team(_, Attribute::Initiative, _)
        )
    }

    pub fn reads_target(&self) -> bool {
        use Role::Target;
        matches!(
            self,
            Self::Attribute(Target, _)
                | Self::Has(Target, ..)
                | Self::Has(.., Some(Target))
                | Self::Concentrating(Target)
                | Self::Takes(Target, _)
        )
    }
}

/// A number that a combatant has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Health,
    MaxHealth,
    /// How far its health is below the most.
    Wounds,
    Initiative,
    Armor,
    Shield,
    Stat(StatId),
    Counter(Counter),
}

/// A place among one combatant's counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counter(pub u32);

#[derive(Clone, Debug)]
pub struct CompiledScenario {
    pub scheme: Scheme,
    pub ties: TieRule,
    pub together: Option<Together>,
    /// Those of `starts` that are worked out again as each round opens.
    pub rerolled: Vec<InitialValue>,
    pub max_turns: u32,
    pub series: Option<SeriesInfo>,
    /// Real dice are on the table: nothing rolls for itself, and nothing ends the battle.
    pub refereed: bool,
    pub chaos: Option<Chaos>,
    pub reactions: Vec<(Reaction, OnHit)>,
    pub concentration: Concentration,
    /// What bears on attacks against whoever is down.
    pub down: Vec<EffectRule>,
    /// Parts of one type are added up before anything is halved.
    pub joins_damage: bool,
    /// Those that a person has landed by hand.
    pub conditions: Vec<EffectRule>,
    /// By their ids. The first of `abouts` says nothing.
    pub action_traits: Vec<ActionTraits>,
    pub keywords: Vec<Keyword>,
    pub whiles: Vec<Formula>,
    /// The formulas of damage and healing that read names, by their texts.
    pub logged_formulas: BTreeMap<TextId, Formula>,
    pub listeners: Listeners,
    /// Each combatant's unique name.
    pub names: Vec<String>,
    pub instances: Vec<Instance>,
    pub templates: Vec<Arc<Template>>,
    pub teams: Vec<Team>,
    pub symbols: Symbols,
    /// The stats that hold x, y and radius in thousandths, if any action has an area.
    pub circle: Option<[StatId; 3]>,
    /// Starting values, each after those that it reads.
    pub initial_values: Vec<InitialValue>,
    /// The state before the first turn, but for what must be rolled or read from others.
    pub base_state: State,
    /// The rest of `starts`.
    pub rolled_values: Vec<InitialValue>,
    /// Those who have traits or starting effects.
    pub with_effects: Vec<CombatantId>,
    /// Turns are paid for, chaos falls or cooldowns run.
    pub always_has_a_closing: bool,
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

#[derive(Clone, Debug)]
pub struct Instance {
    /// The place of its entry in the scenario.
    pub def_index: usize,
    pub template: Arc<Template>,
    /// The first of those who share its initiative; most often itself.
    pub leader: CombatantId,
    pub first_counter: usize,
    pub first_resource: usize,
    /// It takes its wounds into the next fight, if there is one.
    pub travels: bool,
    /// It has something to recharge or refill, or someone may answer the start of its turn.
    pub always_has_upkeep: bool,
    pub routine: Option<ActionId>,
}

#[derive(Clone, Debug)]
pub struct InitialValue {
    pub members: Range<usize>,
    pub value: Attribute,
    pub formula: Formula,
}

impl InitialValue {
    pub fn ids(&self) -> impl Iterator<Item = CombatantId> + use<> {
        self.members.clone().map(CombatantId::from_index)
    }
}

#[derive(Clone, Debug)]
pub struct Chaos {
    pub percent: Percent,
    pub effects: Vec<(EffectType, Formula)>,
}

/// What damage does to one who holds effects by concentration.
#[derive(Clone, Debug)]
pub enum Concentration {
    /// No action takes any.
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
    /// As this round opens; before this turn, in an order with no rounds.
    In(u32),
    Summoned,
}

words! {
    /// What 0 health means.
    pub enum AtZero { Dead, Down }
}

/// What the combatants of one entry share.
#[derive(Clone, Debug)]
pub struct Template {
    /// In the order that tactics try them; "Attack" is last but for those that conditions grant.
    pub actions: Vec<Action>,
    pub at_zero: AtZero,
    /// Only a referee may leave it open. Its health is then so large that it only counts damage.
    pub health_unknown: bool,
    pub arrives: Arrival,
    pub is_scenery: bool,
    /// Set anew as its turn begins.
    pub refill: Amounts,
    pub resources: Vec<Resource>,
    pub defenses: Defenses,
    /// Its resistances and vulnerabilities that give a percentage.
    pub percent_defenses: Vec<EffectPart>,
    /// The types of both.
    pub defended_types: DamageTypes,
    pub immune_to_effects: Vec<EffectFilter>,
    /// Its traits first.
    pub starting_effects: Vec<EffectRule>,
    pub counters: usize,
    pub cooldowns: Vec<Counter>,
    pub action_lists: ActionLists,
}

impl Template {
    /// It is neither scenery nor summoned.
    pub fn is_regular(&self) -> bool {
        !self.is_scenery && self.arrives != Arrival::Summoned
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

    pub fn rerolls(&self) -> bool {
        !self.rerolled.is_empty()
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.templates.iter().flat_map(|profile| &profile.actions)
    }

    pub fn team_ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.teams.len()).map(TeamId::from_index)
    }

    pub fn name(&self, id: CombatantId) -> &str {
        self.base_state.combatant(id).name(&self.names)
    }

    /// Where in `State::stats`.
    pub fn stat_index(&self, id: CombatantId, stat: StatId) -> usize {
        id.index() * self.symbols.stats.len() + stat.index()
    }

    /// Where in `State::counters`.
    pub fn counter_index(&self, id: CombatantId, counter: Counter) -> usize {
        self.instances[id.index()].first_counter + counter.0 as usize
    }
}
