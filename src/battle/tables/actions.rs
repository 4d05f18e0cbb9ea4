//! Actions, strikes and effects as they are compiled.

use super::{Counter, Formula, Shortcuts};
use crate::dice::BonusDice;
use crate::effects::{AppliesTo, EffectType};
use crate::terms::*;

/// Keeps the sum of all weights well within what can be drawn.
pub const MOST_WEIGHT: i32 = 1_000_000;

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
    pub fn aims_at_enemies(self) -> bool {
        self <= Self::All
    }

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
    pub id: ActionId,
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
    pub shortcuts: Shortcuts,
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
    /// Its place among its action's.
    pub index: usize,
    pub name: Option<String>,
    pub attacks: Formula,
    pub accuracy: Accuracy,
    pub crit_chance: Option<Formula>,
    pub on_hit: OnHit,
    pub riders: Vec<Rider>,
    pub heal: Option<(TextId, Formula)>,
    pub drain: Option<Formula>,
    pub element: Option<Element>,
}

/// What a hit does: damage and effects, and the save against them.
#[derive(Clone, Debug, Default)]
pub struct OnHit {
    pub save: Option<SaveRule>,
    pub damage: Vec<Damage>,
    pub effects: Vec<EffectRule>,
}

/// More that joins a hit.
#[derive(Clone, Debug)]
pub struct Rider {
    pub name: Option<TextId>,
    pub when: Option<Formula>,
    pub price: Option<Price>,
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
    pub applies_to: Vec<AppliesTo>,
    pub amount: Formula,
    pub dice: Option<BonusDice>,
    pub turns: Option<Formula>,
    pub until: Option<Until>,
    pub save_ends: Option<(StatId, Formula)>,
    pub percent: Formula,
}

impl Action {
    /// Its own, then its riders'.
    pub fn prices(&self) -> impl Iterator<Item = Option<&Price>> {
        let riders = self.strikes.iter().flat_map(|strike| &strike.riders);
        std::iter::once(self.price.as_ref()).chain(riders.map(|rider| rider.price.as_ref()))
    }

    pub fn counters(&self) -> impl Iterator<Item = Option<Counter>> {
        self.prices().flat_map(|price| price.map_or([None; 3], Price::counters))
    }

    pub fn recharge(&self) -> Option<&(Counter, Formula)> {
        self.price.as_ref()?.recharge.as_ref()
    }

    pub fn is_drawn_by_guard(&self) -> bool {
        self.target.aims_at_enemies() && matches!(self.reach, Reach::One | Reach::Area { .. })
    }
}

impl Strike {
    pub fn may_leave_effects(&self) -> bool {
        !self.on_hit.effects.is_empty() || !self.riders.is_empty() || self.element.is_some()
    }
}

impl Price {
    /// Uses, recharge and cooldown.
    pub fn counters(&self) -> [Option<Counter>; 3] {
        let counter = |held: &Option<(Counter, Formula)>| held.as_ref().map(|held| held.0);
        [self.uses, counter(&self.recharge), counter(&self.cooldown)]
    }
}
