//! A scenario as users write it. The comments on its fields are what editors show.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shapes::{Amount, AmountOr, FlagOr, Several};
use super::translation::Translations;
use crate::battle::tables::{AtZero, Success, TargetRule, Until};
use crate::effects::EffectType;
use crate::terms::{Element, Reaction, words};
use crate::turn_order::Scheme;

macro_rules! tables {
    ($($table:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table of keys and values")]
        $table
    )*};
}

pub type Damage = Several<AmountOr<Part>>;
pub type Stats = BTreeMap<String, Amount>;

words! {
    /// Whether a free action comes before the main one or after it.
    pub enum Free { Before, After }
}

tables! {
    /// A fight for turnorder.
    #[derive(Default)]
    #[serde(default)]
    pub struct Scenario {
        /// For editors; turnorder passes over it.
        #[serde(rename = "$schema", skip_serializing)]
        pub schema: Option<String>,
        pub name: Option<String>,
        /// Files with creatures for `from`, from this file's folder.
        pub bestiary: Several<String>,
        pub rules: Rules,
        pub combatants: Vec<Entry>,
        /// Translations of any name in the scenario, by language. For display only.
        pub names: Translations,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Rules {
        /// Who acts next. Default: rounds.
        pub order: Option<Scheme>,
        /// After so many turns it is a draw. Default: 1,000 for each combatant.
        pub max_turns: Option<Amount>,
        /// For combatants that give no damage of their own.
        pub damage: Damage,
        /// A random effect every turn.
        pub chaos: Option<FlagOr<Chaos>>,
        /// What each reaction of two elements does; false for nothing.
        pub reactions: BTreeMap<Reaction, FlagOr<ReactionKeys>>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Chaos {
        /// The percentage of turns in which an effect falls.
        pub chance: Option<Amount>,
        /// Initiative gained; 0 leaves Haste out.
        pub haste: Option<Amount>,
        /// Initiative lost; 0 leaves Slow out.
        pub slow: Option<Amount>,
        /// Turns lost; 0 leaves Stun out.
        pub stun: Option<Amount>,
    }

    /// What a reaction does to its target.
    #[derive(Default)]
    #[serde(default)]
    pub struct ReactionKeys {
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub save: Option<Save>,
        pub effect: Several<Effect>,
    }

    /// A combatant, or several alike.
    #[derive(Default)]
    #[serde(default)]
    pub struct Entry {
        pub name: String,
        /// A creature of a bestiary; any other key overrides it.
        pub from: Option<String>,
        /// Every other team is an enemy.
        pub team: Option<String>,
        /// So many, numbered from 1, each rolling for itself.
        pub count: Option<Amount>,
        pub health: Option<Amount>,
        /// Default: d20.
        pub initiative: Option<Amount>,
        /// What a roll to hit must reach. Default: 10.
        pub armor: Option<Amount>,
        /// What 0 health means. Default: dead.
        pub at_zero: Option<AtZero>,
        /// Of its basic action, "Attack"; likewise type, to_hit, hit_chance, crit_chance, attacks and on_hit.
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub to_hit: Option<Amount>,
        pub hit_chance: Option<Amount>,
        pub crit_chance: Option<Amount>,
        pub attacks: Option<Amount>,
        pub on_hit: Several<Rider>,
        /// The default for its actions. Default: weakest.
        pub target: Option<TargetRule>,
        /// Its actions may aim at enemies who are down.
        pub finish_off: Option<bool>,
        /// Any numbers that formulas, saves and `spend` name.
        pub stats: Stats,
        /// Damage types that it takes half of.
        pub resist: Several<String>,
        /// Damage types, and kinds or names of effects, that do nothing to it.
        pub immune: Several<String>,
        /// Damage types that it takes twice of.
        pub vulnerable: Several<String>,
        /// Where it stands, for areas. Default: [0, 0].
        pub at: Option<[Amount; 2]>,
        /// Of the circle that it stands in. Default: 1.
        pub radius: Option<Amount>,
        /// Effects that it bears from the start.
        pub effect: Several<Effect>,
        /// Tactics take the first that is available, has a target and whose `when` holds.
        pub actions: Several<Action>,
        /// What the scenario does not model; shown with odds and to a referee.
        pub notes: Several<String>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Action {
        pub name: String,
        /// A formula, or a list of typed parts.
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        /// Added to a d20, against the target's armor.
        pub to_hit: Option<Amount>,
        /// A percentage.
        pub hit_chance: Option<Amount>,
        /// The percentage of hits that deal double.
        pub crit_chance: Option<Amount>,
        /// How many times it strikes, picking its target anew each time.
        pub attacks: Option<Amount>,
        pub save: Option<Save>,
        pub heal: Option<Amount>,
        /// The percentage of the health it takes that the actor regains.
        pub drain: Option<Amount>,
        pub effect: Several<Effect>,
        pub element: Option<Element>,
        /// Further damage or effects that join a hit, and are paid for only then.
        pub on_hit: Several<Rider>,
        /// Different strikes in one action, in place of its own.
        pub strikes: Vec<Strike>,
        pub target: Option<TargetRule>,
        /// Up to so many different targets.
        pub targets: Option<Amount>,
        pub area: Option<Area>,
        /// It may aim at enemies who are down.
        pub finish_off: Option<bool>,
        /// How often in a battle.
        pub uses: Option<Amount>,
        /// Once used, it is back on a d6 of this or more.
        pub recharge: Option<Amount>,
        /// Unavailable for so many turns after its use.
        pub cooldown: Option<Amount>,
        /// Needs, and uses up, so much of the actor's own stats.
        pub spend: Stats,
        /// Adds to the actor's own stats.
        pub gain: Stats,
        /// Under timeline, how long it takes. Default: 100.
        pub cost: Option<Amount>,
        /// Taken beside the main action: true or "before", or "after".
        pub free: Option<FlagOr<Free>>,
        /// Tactics take it only if this holds.
        pub when: Option<Amount>,
        /// Tactics draw by weight among the actions that have one.
        pub weight: Option<Amount>,
    }

    /// One of several strikes in an action. Its keys mean what they do there.
    #[derive(Default)]
    #[serde(default)]
    pub struct Strike {
        pub name: Option<String>,
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub to_hit: Option<Amount>,
        pub hit_chance: Option<Amount>,
        pub crit_chance: Option<Amount>,
        pub attacks: Option<Amount>,
        pub save: Option<Save>,
        pub heal: Option<Amount>,
        pub drain: Option<Amount>,
        pub effect: Several<Effect>,
        pub element: Option<Element>,
        pub on_hit: Several<Rider>,
    }

    /// Joins a hit, if it can be paid for and its `when` holds.
    #[derive(Default)]
    #[serde(default)]
    pub struct Rider {
        /// A combatant's riders of one name share `uses` and `once`.
        pub name: Option<String>,
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub save: Option<Save>,
        pub effect: Several<Effect>,
        pub spend: Stats,
        pub gain: Stats,
        pub uses: Option<Amount>,
        /// At most once a turn.
        pub once: Option<bool>,
        pub when: Option<Amount>,
    }

    /// One typed part of a strike's damage.
    pub struct Part {
        pub amount: Amount,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
    }

    /// The target rolls d20 + this stat against `dc`.
    pub struct Save {
        pub stat: String,
        pub dc: Amount,
        /// The damage left after a success. Default: half.
        pub success: Option<Success>,
    }

    pub struct RepeatedSave {
        pub stat: String,
        pub dc: Amount,
    }

    /// A circle around the target.
    pub struct Area {
        pub radius: Amount,
        /// Enlarges the radius so many times.
        pub scale: Option<Amount>,
    }

    pub struct Effect {
        pub kind: EffectType,
        /// A named effect replaces one of the same name.
        pub name: Option<String>,
        pub amount: Option<Amount>,
        /// For modify: a stat, armor, to_hit, saves or damage.
        #[serde(default)]
        pub stat: Several<String>,
        /// For modify: dice thrown anew for each roll, like "d4" or "-d4".
        pub dice: Option<String>,
        /// For resist, immune and vulnerable: the damage types, else all. For poison: its type.
        #[serde(default, rename = "type")]
        pub damage_type: Several<String>,
        /// For advantage and disadvantage: on attacks against the bearer.
        pub against: Option<bool>,
        /// For cleanse: the kinds or names of the effects that it ends.
        #[serde(default)]
        pub ends: Several<String>,
        /// It ends after so many turns.
        pub turns: Option<Amount>,
        pub until: Option<Until>,
        /// It ends on this save, repeated at the end of the bearer's turns.
        pub save_ends: Option<RepeatedSave>,
        /// A percentage.
        pub chance: Option<Amount>,
        pub on: Option<On>,
    }
}

words! {
    /// On whom an effect lands.
    pub enum On {
        Target,
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
    }
}

impl Effect {
    pub fn of(kind: EffectType) -> Self {
        let none = Several::default;
        let (stat, damage_type, ends) = (none(), none(), none());
        Self {
            kind,
            stat,
            damage_type,
            ends,
            name: None,
            amount: None,
            dice: None,
            against: None,
            turns: None,
            until: None,
            save_ends: None,
            chance: None,
            on: None,
        }
    }
}

impl Action {
    /// The strike that its own keys describe.
    pub fn own_strike(&self) -> Strike {
        let Self {
            damage,
            damage_type,
            to_hit,
            hit_chance,
            crit_chance,
            attacks,
            save,
            heal,
            drain,
            effect,
            element,
            on_hit,
            ..
        } = self.clone();
        Strike {
            name: None,
            damage,
            damage_type,
            to_hit,
            hit_chance,
            crit_chance,
            attacks,
            save,
            heal,
            drain,
            effect,
            element,
            on_hit,
        }
    }
}

/// Any part of the model as plain data, without the keys that say nothing.
pub fn written(part: &impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(table) => table.retain(|key, value| {
                prune(value);
                // An empty reaction is one that does nothing; a missing one is the usual one.
                let empty_table = value.as_object().is_some_and(|it| it.is_empty())
                    && key.parse::<Reaction>().is_err();
                !(value.is_null() || empty_table || value.as_array().is_some_and(Vec::is_empty))
            }),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(part).unwrap_or_default();
    prune(&mut value);
    value
}
