//! Actions, strikes and effects as they are compiled.

use super::{Counter, Formula, Shortcuts};
use crate::dice::BonusDice;
use crate::effects::{AppliesTo, EffectFlags, EffectType};
use crate::terms::*;

/// Keeps the sum of all weights well within what can be drawn.
pub const MAX_WEIGHT: i32 = 1_000_000;

words! {
    pub enum TargetRule {
        Weakest, Strongest, First, Random, All,
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
        Wounded, Allies, Ally, OtherAlly, Fallen, Source, Subject,
    }
}

impl TargetRule {
    pub fn targets_enemies(self) -> bool {
        self <= Self::All
    }

    /// Those of a trigger may be of either side.
    pub fn is_from_trigger(self) -> bool {
        matches!(self, Self::Source | Self::Subject)
    }

    pub fn targets_everyone(self) -> bool {
        matches!(self, Self::All | Self::Allies)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    FreeBefore,
    Main,
    FreeAfter,
    /// Never on a turn: it has a trigger.
    Triggered,
}

impl Timing {
    pub fn is_free(self) -> bool {
        matches!(self, Self::FreeBefore | Self::FreeAfter)
    }
}

words! {
    /// Who someone is to the owner of a triggered action.
    pub enum Relation {
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
        Ally, OtherAlly, Enemy, Other, Anyone,
    }
}

impl Relation {
    /// Of someone who is the owner itself or not, and of its team or not.
    pub fn matches(self, is_itself: bool, is_ally: bool) -> bool {
        match self {
            Self::Itself => is_itself,
            Self::Ally => is_ally,
            Self::OtherAlly => is_ally && !is_itself,
            Self::Enemy => !is_ally,
            Self::Other => !is_itself,
            Self::Anyone => true,
        }
    }
}

/// What a triggered action answers, and what it does to that.
#[derive(Clone, Debug)]
pub struct TriggerRule {
    pub trigger: Trigger,
    pub of: Relation,
    pub by: Relation,
    pub is_passive: bool,
    pub cancel: Option<Formula>,
    pub prevent: Option<Formula>,
    /// Holds 1 while a person holds it back.
    pub held: Option<Counter>,
}

/// Whom one strike of an action reaches.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum TargetScope {
    One,
    Several(Formula),
    Everyone,
    /// Both in thousandths.
    Area {
        radius: Formula,
        scale: Formula,
    },
}

/// It lies in memory as it is written here, with what is asked first at the top.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Action {
    pub id: ActionId,
    /// The combatant's own "Attack".
    pub is_basic: bool,
    pub timing: Timing,
    pub target: TargetRule,
    pub finish_off: bool,
    pub needs_concentration: bool,
    /// The condition that its owner must bear.
    pub granted_by: Option<LabelId>,
    pub traits: ActionTraitsId,
    pub shortcuts: Shortcuts,
    pub needs: When,
    pub when: When,
    pub cost: Option<Cost>,
    pub trigger: Option<TriggerRule>,
    pub weight: Option<Formula>,
    pub strikes: Vec<Strike>,
    pub own_effects: Vec<EffectRule>,
    pub scope: TargetScope,
    pub time_cost: Formula,
    pub priority: Formula,
    pub name: String,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum When {
    Always,
    Actor(Formula),
    /// It reads `target`, so it is tried on each.
    Target(Formula),
}

/// What using something needs and uses up.
#[derive(Clone, Debug, Default)]
pub struct Cost {
    /// Holds how many are left.
    pub uses: Option<Counter>,
    /// Holds 1 while it is spent.
    pub recharge: Option<(Counter, Formula)>,
    /// Holds the turns to wait, the present one among them.
    pub cooldown: Option<(Counter, Formula)>,
    pub spend: Amounts,
    /// What to spend instead, in order, if that cannot be paid.
    pub alternatives: Vec<Amounts>,
    /// With `or_else`: holds which of them all was paid, from 1, until the action is done.
    pub paid: Option<Counter>,
    pub gain: Amounts,
}

/// So much of each of some stats.
pub type Amounts = Vec<(StatId, Formula)>;

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Accuracy {
    Sure,
    ToHit(Formula),
    Percent(Formula),
}

#[derive(Clone, Debug)]
pub struct Strike {
    /// Its place among its action's.
    pub index: usize,
    pub name: Option<String>,
    pub attacks: Formula,
    pub is_attack: bool,
    pub accuracy: Accuracy,
    pub critical: Option<Critical>,
    pub on_hit: OnHit,
    pub riders: Vec<Rider>,
    pub heal: Option<(TextId, Formula)>,
    pub drain: Option<Formula>,
    pub element: Option<Element>,
    /// A shortcut: it may drain, heal or leave something.
    pub has_an_aftermath: bool,
}

/// Both are percentages.
#[derive(Clone, Debug)]
pub struct Critical {
    pub chance: Formula,
    pub multiplier: Formula,
}

/// What a hit does: damage and effects, and the save against them.
#[derive(Clone, Debug, Default)]
pub struct OnHit {
    pub traits: ActionTraitsId,
    pub save: Option<SaveRule>,
    pub damage: Vec<Damage>,
    pub effects: Vec<EffectRule>,
}

/// More that joins a hit.
#[derive(Clone, Debug)]
pub struct Rider {
    pub name: Option<TextId>,
    pub when: Option<Formula>,
    pub cost: Option<Cost>,
    pub can_be_critical: bool,
    pub on_hit: OnHit,
}

/// Damage of one type.
#[derive(Clone, Debug)]
pub struct Damage {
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
    pub has_advantage: bool,
    pub on_success: Vec<EffectRule>,
}

words! {
    /// The moment in someone's next turn at which an effect ends.
    pub enum Until { SourceTurnStart, SourceTurnEnd, BearerTurnStart, BearerTurnEnd }
}

/// An effect, or a condition with all its parts.
#[derive(Clone, Debug)]
pub struct EffectRule {
    pub name: Option<LabelId>,
    /// An earlier effect in its list has its name, and the two make up one.
    pub joins: bool,
    /// At least one.
    pub parts: Vec<PartRule>,
    pub turns: Option<Formula>,
    pub until: Option<Until>,
    pub save_ends: Option<(StatId, Formula)>,
    /// Of its action, for the repeated save.
    pub tags: Tags,
    pub flags: EffectFlags,
    pub chance: Formula,
}

#[derive(Clone, Debug)]
pub struct PartRule {
    pub kind: EffectType,
    /// It lands once for each.
    pub applies_to: Vec<AppliesTo>,
    pub amount: Formula,
    /// The amount is a percentage.
    pub is_percent: bool,
    pub dice: Option<BonusDice>,
    pub only_while: Option<WhileId>,
}

/// What `event.is` can learn of an action, a strike or a rider before any dice are thrown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionTraits {
    pub tags: Tags,
    pub types: DamageTypes,
    pub saves: Vec<StatId>,
    pub effects: Vec<(EffectType, Option<LabelId>)>,
    /// Of `attack`, `d20` and `half`.
    pub facts: Facts,
}

impl ActionTraits {
    pub fn add(&mut self, more: &Self) {
        self.tags = self.tags.union(more.tags);
        self.types.insert_all(more.types);
        self.saves.extend(&more.saves);
        self.effects.extend(&more.effects);
        self.facts.0 |= more.facts.0;
    }

    pub fn add_effects(&mut self, rules: &[EffectRule]) {
        let parts =
            rules.iter().flat_map(|rule| rule.parts.iter().map(|part| (part.kind, rule.name)));
        self.effects.extend(parts);
    }

    pub fn is_d20(&self) -> bool {
        self.facts.has(Fact::D20)
    }
}

words! {
    /// A word of `event.is` that no scenario has to bring.
    pub enum Fact { Attack, D20, Critical, Saved, Half, WithAdvantage, WithDisadvantage }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Facts(u8);

impl Facts {
    pub fn has(self, fact: Fact) -> bool {
        self.0 >> fact as u8 & 1 == 1
    }
}

impl Extend<Fact> for Facts {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| self.0 |= 1 << fact as u8);
    }
}

/// All that a word of `event.is` may stand for.
#[derive(Clone, Debug)]
pub struct Keyword {
    pub word: String,
    pub tag: Tags,
    /// It is one of those below.
    pub is_more_than_tag: bool,
    pub kind: Option<DamageType>,
    pub stat: Option<StatId>,
    pub effect_kind: Option<EffectType>,
    pub effect_name: Option<LabelId>,
    pub fact: Option<Fact>,
}

impl Action {
    /// Its own, then its riders'.
    pub fn costs(&self) -> impl Iterator<Item = Option<&Cost>> {
        let riders = self.strikes.iter().flat_map(|strike| &strike.riders);
        std::iter::once(self.cost.as_ref()).chain(riders.map(|rider| rider.cost.as_ref()))
    }

    /// Each with its name in a save: a rider's have its number first.
    pub fn counters(&self) -> impl Iterator<Item = (String, Counter)> {
        let of_prices = self.costs().enumerate().flat_map(|(rider, price)| {
            let counters = price.map_or([None; 3], Cost::counters);
            let place = if rider == 0 { String::new() } else { format!("on_hit.{rider}.") };
            let named = ["uses", "spent", "cooldown"].into_iter().zip(counters);
            named.filter_map(move |(key, counter)| Some((format!("{place}{key}"), counter?)))
        });
        of_prices.chain(self.held().map(|counter| ("held".into(), counter)))
    }

    pub fn held(&self) -> Option<Counter> {
        self.trigger.as_ref()?.held
    }

    pub fn may_target_enemies(&self) -> bool {
        self.target.targets_enemies() || self.target.is_from_trigger()
    }

    pub fn recharge(&self) -> Option<&(Counter, Formula)> {
        self.cost.as_ref()?.recharge.as_ref()
    }

    pub fn is_drawn_by_guard(&self) -> bool {
        self.target.targets_enemies()
            && matches!(self.scope, TargetScope::One | TargetScope::Area { .. })
    }
}

impl OnHit {
    /// A save avoids a hit's effects, and lands those of its `on_success` instead.
    pub fn effects_if(&self, is_saved: bool) -> &[EffectRule] {
        match &self.save {
            Some(save) if is_saved => &save.on_success,
            _ => &self.effects,
        }
    }
}

impl Strike {
    pub fn may_leave_effects(&self) -> bool {
        !self.on_hit.effects.is_empty()
            || self.on_hit.save.is_some()
            || !self.riders.is_empty()
            || self.element.is_some()
    }
}

impl Cost {
    pub fn payment_options(&self) -> impl Iterator<Item = &Amounts> {
        std::iter::once(&self.spend).chain(&self.alternatives)
    }

    /// Uses, recharge and cooldown.
    pub fn counters(&self) -> [Option<Counter>; 3] {
        let counter = |held: &Option<(Counter, Formula)>| held.as_ref().map(|held| held.0);
        [self.uses, counter(&self.recharge), counter(&self.cooldown)]
    }
}
