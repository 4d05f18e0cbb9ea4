//! What a scenario compiles to: names resolved to indices, formulas folded. It never changes.

use std::ops::Range;
use std::sync::Arc;

use super::State;
use crate::dice::BonusDice;
use crate::dice::formula::{self, Operator};
use crate::dice::notation::Whose;
use crate::event::*;
use crate::turn_order::Scheme;

pub type Formula = formula::Formula<Var>;

/// What a name in a formula stands for.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Var {
    Of(Whose, Value),
    Has(Whose, Mark),
    Team(Operator, Arc<[CombatantId]>, Value),
    Turn,
    Round,
    Allies,
    Enemies,
}

/// A number that a combatant has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Health,
    MaxHealth,
    Initiative,
    Armor,
    Shield,
    Stat(StatId),
    Counter(Counter),
}

/// A place among one combatant's counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counter(pub usize);

#[derive(Clone, Debug)]
pub struct Tables {
    pub scheme: Scheme,
    pub max_turns: u32,
    /// Real dice are on the table: nothing rolls for itself, and nothing ends the battle.
    pub refereed: bool,
    pub chaos: Option<Chaos>,
    pub reactions: Vec<(Reaction, Blow)>,
    /// Each combatant's unique name.
    pub names: Vec<String>,
    pub members: Vec<Member>,
    pub profiles: Vec<Profile>,
    pub teams: Vec<Team>,
    pub words: Words,
    /// The stats that hold x, y and radius in thousandths, if any action has an area.
    pub circle: Option<[StatId; 3]>,
    /// Starting values, each after those that it reads.
    pub starts: Vec<Start>,
    /// The state before the first turn, but for what must be rolled or read from others.
    pub blank: State,
    /// The rest of `starts`.
    pub unsettled: Vec<Start>,
    /// Whether any profile has; most battles can then spare looking one up.
    pub has_defenses: bool,
    pub has_recharge: bool,
}

/// The spelling of each id.
#[derive(Clone, Debug, Default)]
pub struct Words {
    pub stats: Vec<String>,
    pub labels: Vec<String>,
    pub types: Vec<String>,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Team {
    pub name: String,
    pub members: Vec<CombatantId>,
    pub enemies: Vec<CombatantId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Also the place of its entry in the scenario.
    pub profile: usize,
    pub first_counter: usize,
}

#[derive(Clone, Debug)]
pub struct Start {
    pub members: Range<usize>,
    pub value: Value,
    pub formula: Formula,
}

#[derive(Clone, Debug)]
pub struct Chaos {
    pub percent: i64,
    pub effects: Vec<(EffectType, Formula)>,
}

words! {
    /// What 0 health means.
    pub enum AtZero { Dead, Down }
}

/// A set of damage types.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Types(pub u64);

impl Types {
    #[inline(always)]
    pub fn has(self, kind: DamageType) -> bool {
        self.0 >> kind.index() & 1 == 1
    }
}

/// What the combatants of one entry share.
#[derive(Clone, Debug)]
pub struct Profile {
    /// In the order that tactics try them; "Attack" is last.
    pub actions: Vec<Action>,
    pub at_zero: AtZero,
    /// Only a referee may leave it open. Its health is then so large that it only counts damage.
    pub health_unknown: bool,
    pub immune: Types,
    pub resist: Types,
    pub vulnerable: Types,
    pub immune_to_effects: Vec<Mark>,
    pub starting_effects: Vec<EffectRule>,
    pub counters: usize,
    pub cooldowns: Vec<Counter>,
    pub has_defenses: bool,
    pub has_recharge: bool,
    pub has_free_before: bool,
    pub has_free_after: bool,
    /// No action from this place on is free.
    pub free_end: usize,
}

words! {
    pub enum TargetRule {
        Weakest, Strongest, First, Random, All,
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
        Wounded, Allies, Ally, Fallen,
    }
}

impl TargetRule {
    #[inline(always)]
    pub fn aims_at_enemies(self) -> bool {
        self <= Self::All
    }

    #[inline(always)]
    pub fn takes_everyone(self) -> bool {
        matches!(self, Self::All | Self::Allies)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    FreeBefore,
    Main,
    FreeAfter,
}

/// Whom one strike of an action reaches.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Reach {
    One,
    Several(Formula),
    Everyone,
    /// Both in thousandths.
    Area {
        radius: Formula,
        scale: Formula,
    },
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    /// The combatant's own "Attack".
    pub is_basic: bool,
    pub timing: Timing,
    pub target: TargetRule,
    pub finish_off: bool,
    pub reach: Reach,
    pub strikes: Vec<Strike>,
    pub own_effects: Vec<EffectRule>,
    pub price: Option<Price>,
    pub cost: Formula,
    pub when: When,
    pub weight: Option<Formula>,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum When {
    Always,
    Holds(Formula),
    /// It reads `target`, so it is tried on each.
    Filters(Formula),
}

/// What using something needs and uses up.
#[derive(Clone, Debug, Default)]
pub struct Price {
    /// Holds how many are left.
    pub uses: Option<Counter>,
    /// Holds 1 while it is spent.
    pub recharge: Option<(Counter, Formula)>,
    /// Holds the turns to wait, the present one among them.
    pub cooldown: Option<(Counter, Formula)>,
    pub spend: Vec<(StatId, Formula)>,
    pub gain: Vec<(StatId, Formula)>,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Accuracy {
    Sure,
    ToHit(Formula),
    Percent(Formula),
}

#[derive(Clone, Debug)]
pub struct Strike {
    pub name: Option<String>,
    pub attacks: Formula,
    pub accuracy: Accuracy,
    pub crit_chance: Option<Formula>,
    pub blow: Blow,
    pub riders: Vec<Rider>,
    pub heal: Option<(Formula, TextId)>,
    pub drain: Option<Formula>,
    pub element: Option<Element>,
    /// It has more to it than damage.
    pub has_aftermath: bool,
}

/// Damage and effects, and the save against them.
#[derive(Clone, Debug, Default)]
pub struct Blow {
    pub save: Option<SaveRule>,
    pub parts: Vec<Part>,
    pub effects: Vec<EffectRule>,
}

/// A further blow that joins a hit.
#[derive(Clone, Debug)]
pub struct Rider {
    pub name: Option<TextId>,
    pub when: Option<Formula>,
    pub price: Option<Price>,
    pub blow: Blow,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub formula: Formula,
    pub text: TextId,
    pub kind: DamageType,
}

words! {
    /// What is left of the damage after a successful save.
    pub enum Success { Half, None }
}

#[derive(Clone, Debug)]
pub struct SaveRule {
    pub stat: StatId,
    pub dc: Formula,
    pub success: Success,
}

words! {
    /// The moment in someone's next turn at which an effect ends.
    pub enum Until { SourceTurnStart, SourceTurnEnd, BearerTurnStart, BearerTurnEnd }
}

#[derive(Clone, Debug)]
pub struct EffectRule {
    pub kind: EffectType,
    pub name: Option<LabelId>,
    /// An earlier effect in its list has its name, and the two make up one.
    pub joins: bool,
    /// It lands once for each.
    pub subjects: Vec<Subject>,
    pub amount: Formula,
    pub dice: Option<BonusDice>,
    pub turns: Option<Formula>,
    pub until: Option<Until>,
    pub save_ends: Option<(StatId, Formula)>,
    pub percent: Formula,
}

impl Tables {
    #[inline(always)]
    pub fn profile(&self, id: CombatantId) -> &Profile {
        &self.profiles[self.members[id.index()].profile]
    }

    #[inline(always)]
    pub fn action(&self, actor: CombatantId, action: ActionId) -> &Action {
        &self.profile(actor).actions[action.index()]
    }

    #[inline(always)]
    pub fn team(&self, team: TeamId) -> &Team {
        &self.teams[team.index()]
    }

    pub fn team_ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.teams.len()).map(TeamId::at)
    }

    pub fn name(&self, id: CombatantId) -> &str {
        self.blank.one(id).name(&self.names)
    }

    /// Where in `State::stats`.
    #[inline(always)]
    pub fn stat_at(&self, id: CombatantId, stat: StatId) -> usize {
        id.index() * self.words.stats.len() + stat.index()
    }

    /// Where in `State::counters`.
    #[inline(always)]
    pub fn counter_at(&self, id: CombatantId, counter: Counter) -> usize {
        self.members[id.index()].first_counter + counter.0
    }
}

impl Action {
    #[inline(always)]
    pub fn is_drawn_by_guard(&self) -> bool {
        self.target.aims_at_enemies() && matches!(self.reach, Reach::One | Reach::Area { .. })
    }
}

impl Price {
    /// Uses, recharge and cooldown.
    pub fn counters(&self) -> [Option<Counter>; 3] {
        let counter = |held: &Option<(Counter, Formula)>| held.as_ref().map(|held| held.0);
        [self.uses, counter(&self.recharge), counter(&self.cooldown)]
    }
}
