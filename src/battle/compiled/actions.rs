//! Actions, strikes and effects as they are compiled.

use super::{Counter, Formula};
use crate::dice::formula::Operator;
use crate::dice::{BonusDice, Percent};
use crate::effects::{AppliesTo, EffectFlags, EffectPart, EffectType};
use crate::terms::*;

/// How tactics pick among the possible targets. The default takes the first in file order.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    /// The target with the lowest value is best. Each formula settles the ties of the one before.
    pub ranks: Vec<Formula>,
    /// The ties that are left are settled at random by this weight, and otherwise by file order.
    pub weight: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    FreeBefore,
    Main,
    FreeAfter,
    /// It has a trigger, and is never taken on a turn.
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
    /// Whether it fits someone, given whether that is the owner and whether it is on its team.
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

/// What sets a triggered action off, and how it changes that event.
#[derive(Clone, Debug)]
pub struct TriggerRule {
    pub trigger: Trigger,
    pub of: Relation,
    pub by: Relation,
    pub is_passive: bool,
    pub cancel: Option<Formula>,
    pub prevent: Option<Formula>,
    /// The counter is 1 while a person holds the action back.
    pub hold_counter: Option<Counter>,
}

/// How many targets one strike of an action has.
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

#[derive(Clone, Debug)]
pub struct Action {
    pub id: ActionId,
    pub name: String,
    /// It is the combatant's own "Attack".
    pub is_basic: bool,
    pub timing: Timing,
    pub trigger: Option<TriggerRule>,
    /// The condition that its owner must have.
    pub granted_by: Option<LabelId>,
    pub needs: When,
    pub when: When,
    /// The parts of `when` that read the target. They aim the attacks that follow the payment,
    /// which may have changed what the other parts read.
    pub retarget_when: Option<Formula>,
    pub weight: Option<Formula>,
    pub cost: Option<Cost>,
    /// How long it takes on a timeline.
    pub time_cost: Formula,
    /// How long it waits on a timeline, between being chosen and being taken.
    pub cast_time: Option<Formula>,
    pub priority: Formula,
    pub needs_concentration: bool,
    /// Taking it fires the `acting` trigger.
    pub is_announced: bool,
    pub traits: ActionTraitsId,
    pub among: Among,
    pub pick: Pick,
    pub scope: TargetScope,
    /// The longest reach of its strikes. `None` if one of them reaches everyone.
    pub reach: Option<Formula>,
    /// Tactics try it last, and its actor then closes in.
    pub is_fallback: bool,
    /// It is bookkeeping, which nobody needs to see.
    pub is_hidden: bool,
    pub finish_off: bool,
    /// Each attack picks its targets again.
    pub retargets: bool,
    /// Its random targets are drawn independently, so one may come up again.
    pub repeats_targets: bool,
    /// Its targets share no dice.
    pub has_separate_dice: bool,
    pub strikes: Vec<Strike>,
    /// Applied to the actor, after the strikes.
    pub own_effects: Vec<EffectRule>,
}

/// The `when` or the `needs` of an action.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum When {
    Always,
    /// It does not read `target`, so it is tested once.
    Actor(Formula),
    /// It reads `target`, so it is tested on each candidate.
    Target(Formula),
}

impl When {
    /// Of `a and b and c`, those that read the target.
    pub fn about_target(&self) -> Option<Formula> {
        let Self::Target(formula) = self else { return None };
        let parts = formula.conjuncts().into_iter();
        let parts = parts.filter(|part| part.names().into_iter().any(|name| name.reads_target()));
        parts.reduce(|left, right| Formula::chain(left, vec![(Operator::And, right)]))
    }

    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Self::Always => None,
            Self::Actor(formula) | Self::Target(formula) => Some(formula),
        }
    }

    pub fn has_dice(&self) -> bool {
        self.formula().is_some_and(Formula::has_dice)
    }
}

/// What using something needs and uses up.
#[derive(Clone, Debug, Default)]
pub struct Cost {
    /// Counts the uses that are left.
    pub uses: Option<Counter>,
    /// The counter is 1 while it waits for a recharge.
    pub recharge: Option<(Counter, Formula)>,
    /// Counts the turns to wait, including the current one.
    pub cooldown: Option<(Counter, Formula)>,
    pub spend: Amounts,
    /// What to spend instead, in order, if that cannot be paid.
    pub alternatives: Vec<Amounts>,
    /// With `alternatives`: the number of the option that was paid, from 1, until the action is done.
    pub paid: Option<Counter>,
    pub gain: Amounts,
}

/// An amount for each of some stats.
pub type Amounts = Vec<(StatId, Formula)>;

pub fn has_stat(amounts: &Amounts, stat: StatId) -> bool {
    amounts.iter().any(|(listed, _)| *listed == stat)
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
    /// Its index among its action's strikes.
    pub index: usize,
    pub name: Option<String>,
    pub attacks: Formula,
    /// How near its target must be, in thousandths.
    pub reach: Option<Formula>,
    pub is_attack: bool,
    /// Its damage can leave the target at 0 health.
    pub is_lethal: bool,
    pub accuracy: Accuracy,
    pub critical: Option<Critical>,
    pub on_hit: OnHit,
    pub riders: Vec<Rider>,
    pub after_hit: Vec<AfterHit>,
}

/// A step that follows the damage of a hit.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum AfterHit {
    /// The actor regains this percentage of the health that the target lost.
    Drain(Formula),
    Heal(TextId, Formula),
    /// The effects of the strike's `on_hit`, and those of its riders.
    Effects,
    Element(Element),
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

/// Extra damage or effects that join a hit, such as a sneak attack.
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
    /// An earlier effect in its list has the same name, and the two are parts of one effect.
    pub joins: bool,
    /// It is a condition that replaces its namesake from any source.
    pub is_unique: bool,
    /// At least one.
    pub parts: Vec<PartRule>,
    pub turns: Option<Formula>,
    pub until: Option<Until>,
    pub save_ends: Option<(StatId, Formula)>,
    /// The tags of its action, which a repeated save has too.
    pub tags: Tags,
    pub flags: EffectFlags,
    pub chance: Formula,
}

#[derive(Clone, Debug)]
pub struct PartRule {
    pub kind: EffectType,
    /// The part is applied once for each of these.
    pub applies_to: Vec<AppliesTo>,
    pub amount: Formula,
    /// The amount is a percentage.
    pub is_percent: bool,
    pub dice: Option<BonusDice>,
    pub only_while: Option<WhileId>,
    /// Its amount adds to that of its namesake, and the sum stays within this either way.
    pub limit: Option<Formula>,
    pub is_lethal: bool,
}

/// What `event.is` can learn of an action, a strike or a rider before any dice are rolled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionTraits {
    pub tags: Tags,
    pub types: DamageTypes,
    pub saves: Vec<StatId>,
    pub effects: Vec<(EffectType, Option<LabelId>)>,
    /// Only `attack`, `d20` and `half` are known this early.
    pub facts: FactSet,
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
    /// A word of `event.is` that is built in.
    pub enum Fact { Attack, D20, Critical, Saved, Half, WithAdvantage, WithDisadvantage, Concentration }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FactSet(u8);

impl FactSet {
    pub fn has(self, fact: Fact) -> bool {
        self.0 >> fact as u8 & 1 == 1
    }
}

impl Extend<Fact> for FactSet {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| self.0 |= 1 << fact as u8);
    }
}

/// Everything that a word of `event.is` or `takes` may stand for.
#[derive(Clone, Debug)]
pub struct Keyword {
    pub word: String,
    pub tag: Tags,
    /// One of the fields below is set.
    pub is_more_than_tag: bool,
    pub kind: Option<DamageType>,
    pub stat: Option<StatId>,
    pub effect_kind: Option<EffectType>,
    pub effect_name: Option<LabelId>,
    pub fact: Option<Fact>,
}

impl Action {
    /// Its own cost, and then that of each rider.
    pub fn costs(&self) -> impl Iterator<Item = Option<&Cost>> {
        let riders = self.strikes.iter().flat_map(|strike| &strike.riders);
        std::iter::once(self.cost.as_ref()).chain(riders.map(|rider| rider.cost.as_ref()))
    }

    /// Each counter with its name in a save. A rider's names include the rider's number.
    pub fn counters(&self) -> impl Iterator<Item = (String, Counter)> {
        let of_costs = self.costs().enumerate().flat_map(|(rider, cost)| {
            let counters = cost.map_or([None; 3], Cost::counters);
            let prefix = if rider == 0 { String::new() } else { format!("on_hit.{rider}.") };
            let named = ["uses", "spent", "cooldown"].into_iter().zip(counters);
            named.filter_map(move |(key, counter)| Some((format!("{prefix}{key}"), counter?)))
        });
        of_costs.chain(self.hold_counter().map(|counter| ("held".into(), counter)))
    }

    pub fn responds_to(&self) -> Option<Trigger> {
        self.trigger.as_ref().map(|rule| rule.trigger)
    }

    pub fn can_cancel(&self) -> bool {
        self.responds_to().is_some_and(Trigger::can_be_cancelled)
    }

    pub fn is_rest_action(&self) -> bool {
        self.responds_to().is_some_and(Trigger::is_rest)
    }

    pub fn hold_counter(&self) -> Option<Counter> {
        self.trigger.as_ref()?.hold_counter
    }

    /// Whether it uses something up, so that it cannot always be taken.
    pub fn is_limited(&self) -> bool {
        self.cost.iter().any(|cost| cost.counters() != [None; 3] || !cost.spend.is_empty())
    }

    pub fn is_passive(&self) -> bool {
        self.trigger.as_ref().is_some_and(|rule| rule.is_passive)
    }

    pub fn targets_everyone(&self) -> bool {
        matches!(self.scope, TargetScope::Everyone)
    }

    pub fn recharge(&self) -> Option<&(Counter, Formula)> {
        self.cost.as_ref()?.recharge.as_ref()
    }

    pub fn is_drawn_by_guard(&self) -> bool {
        self.among == Among::Enemies
            && matches!(self.scope, TargetScope::One | TargetScope::Area { .. })
    }
}

impl OnHit {
    /// A successful save avoids the hit's effects, and applies those of `on_success` instead.
    pub fn effects_if(&self, is_saved: bool) -> &[EffectRule] {
        match &self.save {
            Some(save) if is_saved => &save.on_success,
            _ => &self.effects,
        }
    }
}

impl Strike {
    pub fn heal(&self) -> Option<(TextId, &Formula)> {
        self.after_hit.iter().find_map(|step| match step {
            AfterHit::Heal(text, formula) => Some((*text, formula)),
            _ => None,
        })
    }

    pub fn element(&self) -> Option<Element> {
        self.after_hit.iter().find_map(|step| match step {
            AfterHit::Element(element) => Some(*element),
            _ => None,
        })
    }
}

impl EffectRule {
    /// Whether it is a trait that a combatant keeps between fights. A Haste or a Slow is applied
    /// again in each fight, once initiative has been rolled.
    pub fn applies_between_fights(&self) -> bool {
        self.flags.is_trait && !self.parts.iter().any(|part| part.kind.changes_initiative())
    }

    pub fn always_applies(&self) -> bool {
        self.chance == Formula::Number(Percent::HUNDRED.0.into())
    }
}

impl PartRule {
    /// A part with an amount of 1 for each thing that it applies to, to ask what it would do.
    pub fn samples(&self) -> impl Iterator<Item = EffectPart> {
        self.applies_to.iter().map(|&applies_to| EffectPart {
            applies_to,
            only_while: self.only_while,
            is_lethal: self.is_lethal,
            ..EffectPart::plain(self.kind, 1)
        })
    }
}

impl Cost {
    pub fn payment_options(&self) -> impl Iterator<Item = &Amounts> {
        std::iter::once(&self.spend).chain(&self.alternatives)
    }

    pub fn may_spend(&self, stat: StatId) -> bool {
        self.payment_options().any(|option| has_stat(option, stat))
    }

    /// Uses, recharge and cooldown.
    pub fn counters(&self) -> [Option<Counter>; 3] {
        let counter = |limit: &Option<(Counter, Formula)>| limit.as_ref().map(|limit| limit.0);
        [self.uses, counter(&self.recharge), counter(&self.cooldown)]
    }
}
