//! The tables and keys of a scenario, as users write them. Their doc comments become the
//! descriptions in the JSON schema.

mod data;
mod methods;
mod strike_keys;
mod target;
mod translation;
mod values;

pub use data::{is_same_name, look_up, name_key, overlay, to_json};
pub use methods::parse_challenge;
pub use target::{Target, TargetRule, TargetTable};
pub use translation::{Forms, Gender};
pub use values::{Amount, AmountOr, EVERY_STAT, FlagOr, OneOrMany, TextOr};

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strike_keys::{StrikeKey, with_strike_keys};
use translation::Translations;
use values::{as_text, name_or_table, renews_by_stat};

use crate::battle::compiled::{AtZero, Relation, Success, Until};
use crate::effects::{Break, EffectType, SaveTime};
use crate::terms::{Among, Element, Reaction, Renews, Rest, Rounding, Trigger, words};
use crate::turn_order::{Scheme, TieRule, Together};

/// Adds the derives that every table of a scenario has.
macro_rules! tables {
    ($($table:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table of keys and values")]
        $table
    )*};
}

/// For tables in which every key may be left out.
macro_rules! optional_tables {
    ($($table:item)*) => { tables! { $(#[derive(Default)] #[serde(default)] $table)* } };
}

/// The name of the action that a combatant's own `damage` key defines.
pub const BASIC_ACTION: &str = "Attack";

pub type Damage = OneOrMany<AmountOr<Part>>;
pub type Tags = OneOrMany<TextOr<Tag>>;
pub type Stats = BTreeMap<String, Amount>;
/// Damage types, or a table of them with a percentage each.
pub type TypePercents = OneOrMany<TextOr<BTreeMap<String, Amount>>>;

words! {
    /// Hidden scenery takes no turns, and is left out of the lists of combatants.
    pub enum Scenery { Hidden }
}

words! {
    /// When an effect ticks and counts down.
    pub enum EffectTiming { Turn, RoundEnd }
}

words! {
    /// Whether a free action comes before the main one or after it.
    pub enum Free { Before, After }
}

optional_tables! {
    /// A fight for turnorder.
    pub struct Scenario {
        /// The address of this schema, for editors. The program ignores it.
        #[serde(rename = "$schema", skip_serializing)]
        pub schema: Option<String>,
        pub name: Option<String>,
        /// Sentences that reports show, such as what the scenario assumes.
        pub notes: OneOrMany<String>,
        /// Files of creatures that `from` can name. Paths start from this file's folder.
        pub bestiary: OneOrMany<String>,
        /// Built-in libraries, or files. The scenario's own definitions take precedence over theirs.
        pub library: OneOrMany<String>,
        /// A game's sheets: CSV files, workbooks or folders of them. Paths start from this file's folder.
        pub sheets: OneOrMany<String>,
        pub rules: Rules,
        pub defaults: Box<Defaults>,
        /// Words that formulas may test for, even if nothing in this fight has them.
        pub words: OneOrMany<String>,
        /// Named formulas, which any other formula can use.
        pub formulas: BTreeMap<String, Amount>,
        /// Named actions that combatants can list. Each is one action, or several that go together.
        pub actions: BTreeMap<String, OneOrMany<Action>>,
        /// Named conditions that effects and traits can apply.
        pub conditions: BTreeMap<String, Condition>,
        /// Named options that combatants can have, such as a subclass, a feat or an item.
        pub options: BTreeMap<String, BuildOption>,
        /// What the members of each team share, such as an inventory.
        pub teams: BTreeMap<String, SharedStats>,
        /// What everyone shares, such as a switch.
        pub battle: SharedStats,
        /// In a series, these are the party, which goes from fight to fight.
        pub combatants: Vec<CombatantDef>,
        /// A series: fights in a row, until the party fails to win one.
        pub fights: Vec<Encounter>,
        /// The fights of a whole game, for `survey` and `--vs`. Each begins from full health.
        pub encounters: Vec<ListedEncounter>,
        /// Translations of any name in the scenario, by language. For display only.
        pub names: Translations,
        /// In a referee's save: each hero with the features of every level, followed by its forms.
        #[schemars(skip)]
        pub all_levels: BTreeMap<String, Vec<CombatantDef>>,
        #[serde(skip)]
        pub own: Arc<OwnCreatures>,
    }

    /// Stats that several combatants read, spend and gain as their own.
    pub struct SharedStats {
        /// Plain numbers.
        pub stats: Stats,
        /// When each stat is restored between fights. A single word applies to all. Default: never.
        #[serde(deserialize_with = "renews_by_stat")]
        #[schemars(with = "TextOr<BTreeMap<String, Renews>>")]
        pub renews: BTreeMap<String, Renews>,
    }

    /// One fight of a series.
    pub struct Encounter {
        /// Default: the names of its opponents.
        pub name: Option<String>,
        /// A rest before this fight.
        pub rest: Option<Rest>,
        /// Creatures, as --vs takes them: "2 Ogre, 4 Goblin".
        pub vs: Option<String>,
        /// The opponents. Their team is "monsters", unless they name another.
        pub combatants: Vec<CombatantDef>,
        /// Default: the `max_turns` of the rules.
        pub max_turns: Option<Amount>,
        /// Set in a save, whose first fight is the one that is under way.
        pub number: Option<u32>,
    }

    /// One fight of a game.
    pub struct ListedEncounter {
        /// Default: its `vs`.
        pub name: Option<String>,
        /// Creatures, as --vs takes them: "Ogre, 2-4 Goblin".
        pub vs: String,
        /// The part of the game in which it occurs.
        pub area: Option<String>,
        /// The level of the party in this encounter.
        pub level: Option<u32>,
        /// How often it occurs, relative to the others of its area. Default: 1.
        pub weight: Option<f64>,
        /// It is meant to be harder than the fights around it.
        pub boss: Option<bool>,
    }

    /// Keys for every combatant and action that does not have them itself.
    pub struct Defaults {
        pub combatant: Option<CombatantDef>,
        pub action: Option<Action>,
    }

    pub struct Rules {
        /// Who acts next. Default: rounds.
        pub order: Option<Scheme>,
        /// Initiative is rolled again at the start of each round.
        pub reroll: Option<bool>,
        /// How those with equal initiative are ordered. Default: order, which keeps the order they had.
        pub ties: Option<TieRule>,
        /// The members of each entry, or of each team, share the initiative of the first of them.
        pub together: Option<FlagOr<Together>>,
        /// Under declared, an action's priority is added to initiative, and does not outrank it.
        pub priority_adds: Option<bool>,
        /// Being stunned or confused costs a declared action, or the charge on a timeline.
        pub interrupts: Option<bool>,
        /// With false, an effect that raises max_health does not raise health.
        pub max_health_heals: Option<bool>,
        /// After this many turns the battle is a draw. Default: 1,000 for each combatant.
        pub max_turns: Option<Amount>,
        /// The damage of combatants that have none of their own.
        pub damage: Damage,
        /// How far apart the teams begin, for combatants that give no `at`. Default: 0.
        pub distance: Option<Amount>,
        /// The `moves` of combatants that have none of their own.
        pub moves: Option<Amount>,
        /// A random effect every turn.
        pub chaos: Option<FlagOr<Chaos>>,
        /// What each reaction of two elements does; false for nothing.
        pub reactions: BTreeMap<Reaction, FlagOr<ReactionKeys>>,
        /// The save that keeps concentration after damage; false for none.
        pub concentration: Option<FlagOr<Concentration>>,
        /// Conditions or effects that apply to attacks against a combatant who is down.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Effect>>")]
        pub down: OneOrMany<Effect>,
        /// Whoever is down keeps its effects, and rolls its saves.
        pub down_keeps_effects: Option<bool>,
        /// A hit's parts of one damage type are added up before a save or a defense rounds them.
        pub join_damage: Option<bool>,
        /// How damage is rounded when a save, a defense or a multiplier changes it. Default: down.
        pub rounding: Option<Rounding>,
        /// The `timing` of effects that give none. Default: turn.
        pub effect_timing: Option<EffectTiming>,
        /// Names or kinds of effects that last into the next fight of a series, until a long rest.
        pub persist: OneOrMany<String>,
    }

    /// Effects that are applied together and end together.
    pub struct Condition {
        pub effect: OneOrMany<Effect>,
        /// Actions that its holder gains. Tactics try them first.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Action>>")]
        pub actions: OneOrMany<Action>,
        /// With false, it replaces an earlier copy from any source.
        pub stacks: Option<bool>,
        /// Set by `tag` in play, so that the condition is kept even if no effect applies it.
        pub by_hand: Option<bool>,
    }

    /// Keys that are applied on top of a combatant's own. In its formulas, `base` is the earlier value.
    pub struct BuildOption {
        /// Other names that people write for it.
        pub aliases: OneOrMany<String>,
        /// A combatant has one option in each slot, such as weapon or subclass.
        pub slot: Option<String>,
        /// Only this class can have it, and its `at_level` counts the levels in that class.
        pub class: Option<String>,
        /// Another option, without which it does nothing.
        pub needs: Option<String>,
        /// Options that it is made from. They are applied first, and no sheet lists them.
        pub from: OneOrMany<String>,
        /// Options that come with it, unless the combatant names another for their slot.
        pub options: Tags,
        /// If the combatant names this option, these fill the slots that it leaves open.
        pub prefers: OneOrMany<String>,
        /// Options that the combatant then does not have.
        pub replaces: OneOrMany<String>,
        /// Actions, riders or traits that the combatant then does not have.
        pub without: OneOrMany<String>,
        /// Its spells are kept, even if the combatant has its own list of spells.
        pub always_prepared: Option<bool>,
        pub health: Option<Amount>,
        pub initiative: Option<Amount>,
        pub armor: Option<Amount>,
        pub moves: Option<Amount>,
        /// For the basic action, "Attack". So are damage, type, attacks, reach, tags and on_hit.
        pub to_hit: Option<Amount>,
        pub damage: Option<Amount>,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub attacks: Option<Amount>,
        pub reach: Option<Amount>,
        pub tags: Tags,
        pub on_hit: OneOrMany<Rider>,
        /// Riders for the basic action, and for every other action that rolls to hit.
        pub on_every_hit: OneOrMany<Rider>,
        pub stats: Stats,
        pub refill: Stats,
        pub renews: BTreeMap<String, Renews>,
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Effect>>")]
        pub traits: OneOrMany<Effect>,
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Action>>")]
        pub actions: OneOrMany<Action>,
        pub notes: Tags,
    }

    pub struct Concentration {
        /// Default: con_save.
        pub stat: Option<String>,
        /// Default: max(10, event.amount // 2).
        pub dc: Option<Amount>,
    }

    pub struct Chaos {
        /// The chance of an effect in each turn, as a percentage.
        pub chance: Option<Amount>,
        /// Initiative gained; 0 leaves Haste out.
        pub haste: Option<Amount>,
        /// Initiative lost; 0 leaves Slow out.
        pub slow: Option<Amount>,
        /// Turns lost; 0 leaves Stun out.
        pub stun: Option<Amount>,
    }

    /// What a reaction does to its target.
    pub struct ReactionKeys {
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub save: Option<Save>,
        pub effect: OneOrMany<Effect>,
    }
}

with_strike_keys! {
    keys {
        /// Whether it counts as an attack. Default: if it rolls to hit, or has damage and no save.
        "attack" => attack: Option<bool>, tunable: false, percent: false;
        /// A formula, or a list of typed parts.
        "damage" => damage: Damage, tunable: true, percent: false, also in CombatantDef
            "Of its basic action, \"Attack\"; likewise type, to_hit, hit_chance, crit_chance, crit_multiplier, attacks, reach, on_hit and tags.";
        "type" => damage_type: Option<String>, tunable: false, percent: false, also in CombatantDef;
        /// Added to a d20, against the target's armor.
        "to_hit" => to_hit: Option<Amount>, tunable: true, percent: false, also in CombatantDef;
        /// A percentage.
        "hit_chance" => hit_chance: Option<Amount>,
            tunable: true, percent: true, also in CombatantDef;
        /// The percentage of hits that are critical.
        "crit_chance" => crit_chance: Option<Amount>,
            tunable: true, percent: true, also in CombatantDef;
        /// What a critical hit multiplies the damage by. Default: 2.
        "crit_multiplier" => crit_multiplier: Option<Amount> = 2 if crit_chance,
            tunable: false, percent: false, also in CombatantDef;
        /// How many times it strikes. It picks a target each time.
        "attacks" => attacks: Option<Amount> = 1,
            tunable: true, percent: false, also in CombatantDef;
        /// How near its target must be. Default: everyone is in reach.
        "reach" => reach: Option<Amount>, tunable: false, percent: false, also in CombatantDef;
        "save" => save: Option<Save>, tunable: false, percent: false;
        /// With false, its damage leaves at least 1 health.
        "lethal" => lethal: Option<bool>, tunable: false, percent: false;
        "heal" => heal: Option<Amount>, tunable: true, percent: false;
        /// The percentage of the target's lost health that the actor regains.
        "drain" => drain: Option<Amount>, tunable: true, percent: true;
        "effect" => effect: OneOrMany<Effect>, tunable: false, percent: false;
        "element" => element: Option<Element>, tunable: false, percent: false;
        /// Further damage or effects that join a hit, and are paid for only then.
        "on_hit" => on_hit: OneOrMany<Rider>, tunable: false, percent: false, also in CombatantDef;
    }

    /// A combatant, or several identical ones.
    #[schemars(rename = "Entry")]
    pub struct CombatantDef {{
        pub name: String,
        /// A creature of a bestiary; any other key overrides it.
        pub from: Option<String>,
        /// Its stat `level`. It does not have anything with a higher `at_level`.
        pub level: Option<Amount>,
        pub max_level: Option<Amount>,
        /// What kind of hero it is. In a library this makes it one that --party can name.
        pub class: Option<String>,
        /// Its levels in further classes: { Warlock = 4 }. They are part of its `level`.
        pub multiclass: BTreeMap<String, u32>,
        /// Named options, such as a subclass, feats and gear. They need `from`.
        pub options: Tags,
        /// These replace the spells that its class and options give it. They need `from`.
        pub spells: OneOrMany<String>,
        /// Filled in with the options that were applied, for its sheet.
        pub build: Tags,
        /// `check` shows it as a sheet, with these lines of stats, such as "str dex con".
        pub sheet: OneOrMany<String>,
        /// Every other team is an enemy.
        pub team: Option<String>,
        /// How many there are. Each is numbered, and rolls for itself. A range like "2-4" is rolled for each battle.
        pub count: Option<Amount>,
        pub health: Option<Amount>,
        /// How much health it has already lost. It starts with at least 1.
        pub wounds: Option<Amount>,
        /// Default: d20.
        pub initiative: Option<Amount>,
        /// What a roll to hit must reach. Default: 10.
        pub armor: Option<Amount>,
        /// What 0 health means. Default: dead.
        pub at_zero: Option<AtZero>,
    } ..keys {
        pub tags: Tags,
        /// The default for its actions. Default: weakest.
        pub target: Option<Target>,
        /// Its actions may target enemies who are down.
        pub finish_off: Option<bool>,
        /// The default for its actions.
        pub retarget: Option<bool>,
        /// The default for its actions.
        pub separate_dice: Option<bool>,
        /// Any numbers that formulas, saves and `spend` can read.
        pub stats: Stats,
        /// Stats that start at these values, and are reset to them when its turn begins.
        pub refill: Stats,
        /// When each stat is restored, as in { ki = "short" }. A single word applies to all. Default: long.
        #[serde(deserialize_with = "renews_by_stat")]
        #[schemars(with = "TextOr<BTreeMap<String, Renews>>")]
        pub renews: BTreeMap<String, Renews>,
        /// Damage types that it takes half of, or a percentage less: { fire = 75 }.
        pub resist: TypePercents,
        /// Damage types, and kinds or names of effects, that do nothing to it.
        pub immune: OneOrMany<String>,
        /// Damage types that it takes double of, or a percentage more.
        pub vulnerable: TypePercents,
        /// Where it starts: x, or [x, y]. Default: with its team.
        pub at: OneOrMany<Amount>,
        /// How far it walks in a turn. Default: the `moves` of the rules, or 0.
        pub moves: Option<Amount>,
        /// The radius of the circle that it stands in. Default: 1.
        pub radius: Option<Amount>,
        /// Conditions or effects that it has at the start.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Effect>>")]
        pub effect: OneOrMany<Effect>,
        /// Conditions or effects that it always has.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Effect>>")]
        pub traits: OneOrMany<Effect>,
        /// Tactics take the first that is available, has a target and whose `when` holds.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Action>>")]
        pub actions: OneOrMany<Action>,
        /// These go before the actions that it has through `from`.
        #[serde(deserialize_with = "name_or_table")]
        #[schemars(with = "OneOrMany<TextOr<Action>>")]
        pub more_actions: OneOrMany<Action>,
        /// Actions, riders or traits to leave out of those that it has through `from`.
        pub without: OneOrMany<String>,
        /// The round in which it joins (the turn, in an order with no rounds), "summoned", or
        /// "form" for one that others turn into.
        pub arrives: Option<Amount>,
        /// It acts, but cannot be targeted and keeps no team standing. If "hidden", it only has triggered actions.
        pub scenery: Option<FlagOr<Scenery>>,
        /// In a series: it does not go on to the next fight. Default: true for a fight's opponents.
        pub stays: Option<bool>,
        /// What the scenario does not model; shown with odds and to a referee.
        pub notes: Tags,
        /// What is not modelled includes its main attack, so reports withhold their verdict.
        pub lacks_main_attack: Option<bool>,
        /// Its challenge rating, such as "1/4".
        #[serde(deserialize_with = "as_text")]
        #[schemars(with = "Option<Amount>")]
        pub challenge: Option<String>,
        /// Its size and type, such as "Large undead".
        pub kind: Option<String>,
        /// Where it lives, such as "forest", for `suggest`.
        pub environment: OneOrMany<String>,
        /// The paragraphs of its stat block, for a referee to read.
        pub text: OneOrMany<String>,
        /// The bestiary that it came from.
        pub source: Option<String>,
    }}

    pub struct Action {{
        #[serde(skip_serializing_if = "String::is_empty")]
        pub name: String,
        /// One of the scenario's or a library's `actions`, or "Attack"; any other key overrides it.
        pub from: Option<String>,
        /// Its owner has it from this level on.
        pub at_level: Option<Amount>,
        /// Words such as melee or spell, for `event.is`.
        pub tags: Tags,
        /// Its own numbers, which its formulas read as `action.power` and the like.
        pub stats: Stats,
    } ..keys {
        /// Different strikes in one action, in place of its own.
        pub strikes: OneOrMany<Strike>,
        pub target: Option<Target>,
        /// It has up to this many different targets.
        pub targets: Option<Amount>,
        pub area: Option<Area>,
        /// It may target enemies who are down.
        pub finish_off: Option<bool>,
        /// With false, all its attacks go to the first target, and are wasted if that falls.
        pub retarget: Option<bool>,
        /// With false, random `targets` may be the same one again.
        pub distinct: Option<bool>,
        /// Its dice are rolled again for each target.
        pub separate_dice: Option<bool>,
        /// How many times it can be used until it renews.
        pub uses: Option<Amount>,
        /// When its uses are restored between fights. Default: long.
        pub renews: Option<Renews>,
        /// Once used, it recharges on a d6 of this or more.
        pub recharge: Option<Amount>,
        /// It is unavailable for this many turns after its use.
        pub cooldown: Option<Amount>,
        /// The actor's own stats that it costs. With a list, it pays the first that it can afford.
        pub spend: OneOrMany<Stats>,
        /// A fixed value for `paid` in its formulas, whichever cost is paid.
        pub paid: Option<u8>,
        /// Adds to the actor's own stats.
        pub gain: Stats,
        /// Under timeline, how long it takes. Default: 100.
        pub cost: Option<Amount>,
        /// Under timeline, how long after it is chosen it takes effect. Default: 0.
        pub cast_time: Option<Amount>,
        /// Under declared, the highest goes first. Default: 0.
        pub priority: Option<Amount>,
        /// Taken beside the main action: true or "before", or "after".
        pub free: Option<FlagOr<Free>>,
        /// Tactics take it only if this holds.
        pub when: Option<Amount>,
        /// Tactics try it last, even after "Attack", and its actor then closes in.
        pub fallback: Option<bool>,
        /// Tactics draw by weight among the actions that have one.
        pub weight: Option<Amount>,
        /// Nobody can take it unless this holds.
        pub needs: Option<Amount>,
        /// Its effects need the actor's concentration.
        pub concentration: Option<bool>,
        /// It responds to this trigger, and is never taken on a turn.
        pub trigger: Option<Trigger>,
        /// Who the subject of the trigger must be. Default: self.
        pub of: Option<Relation>,
        /// Who the source of the trigger must be. Default: anyone.
        pub by: Option<Relation>,
        /// It responds even while its owner is stunned, and cannot be held back.
        pub passive: Option<bool>,
        /// For a passive action that only keeps count: logs and sheets leave it out.
        pub hidden: Option<bool>,
        /// True, or a condition: the triggering event does not happen.
        pub cancel: Option<Amount>,
        /// For taking_damage: how much of the damage it prevents.
        pub prevent: Option<Amount>,
    }}

    /// One of several strikes in an action. Its keys mean what they do there.
    pub struct Strike {{
        pub name: Option<String>,
        pub tags: Tags,
    } ..keys }
}

optional_tables! {
    /// Joins a hit, if it can be paid for and its `when` holds.
    pub struct Rider {
        /// A combatant's riders of one name share `uses` and `once`.
        pub name: Option<String>,
        pub damage: Damage,
        #[serde(rename = "type")]
        pub damage_type: Option<String>,
        pub save: Option<Save>,
        pub effect: OneOrMany<Effect>,
        pub spend: OneOrMany<Stats>,
        pub gain: Stats,
        pub uses: Option<Amount>,
        pub renews: Option<Renews>,
        /// At most once a turn.
        pub once: Option<bool>,
        pub when: Option<Amount>,
        /// Whether a critical hit counts for it. Default: if it has no save.
        pub critical: Option<bool>,
        pub at_level: Option<Amount>,
    }

    pub struct Effect {
        pub kind: Option<EffectType>,
        /// In place of a kind: one of the scenario's or a library's `conditions`.
        pub condition: Option<String>,
        /// A named effect replaces one of the same name.
        pub name: Option<String>,
        pub amount: Option<Amount>,
        /// In place of an amount: a share of the value before any effects, or of the damage.
        pub percent: Option<Amount>,
        /// For a named modify or poison: it adds to an earlier one of that name, up to this much either way.
        pub limit: Option<Amount>,
        /// For poison and transform: whether it can leave the holder at 0 health.
        pub lethal: Option<bool>,
        /// For modify: a stat, armor, max_health, to_hit, saves, damage or healing. For multiply: a stat,
        /// damage or healing. For advantage, disadvantage and fail: saves, or the stats of some.
        pub stat: OneOrMany<String>,
        /// For modify: dice that are rolled again for each roll, like "d4" or "-d4".
        pub dice: Option<String>,
        /// For resist, immune, vulnerable and multiply: the damage types, else all. For poison: its type.
        #[serde(rename = "type")]
        pub damage_type: OneOrMany<String>,
        /// For advantage, disadvantage, critical and bar: it applies to attacks against the holder.
        pub against: Option<bool>,
        /// For cleanse: the kinds or names of the effects that it ends.
        pub ends: OneOrMany<String>,
        /// For immune: the kinds or names of the effects that it blocks.
        pub to: OneOrMany<String>,
        /// For summon and transform: a combatant that has `arrives`.
        pub who: Option<String>,
        /// For confuse: whom the holder attacks. Default: others.
        pub among: Option<Among>,
        /// It counts only when this holds.
        #[serde(rename = "while")]
        pub only_while: Option<Amount>,
        /// Events that end it early.
        pub breaks_on: OneOrMany<Break>,
        /// It ends after this many turns.
        pub turns: Option<Amount>,
        pub until: Option<Until>,
        /// With round_end it ticks as each round ends, and its turns are rounds.
        pub timing: Option<EffectTiming>,
        /// With round_end: after its last round, it stays until its holder's next turn ends.
        pub lingers: Option<bool>,
        /// It ends on this save, which the holder repeats.
        pub save_ends: Option<RepeatedSave>,
        /// A percentage.
        pub chance: Option<Amount>,
        pub on: Option<On>,
        pub at_level: Option<Amount>,
    }
}

tables! {
    /// A tag or a note that comes with a level.
    pub struct Tag {
        pub name: String,
        pub at_level: Option<Amount>,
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
        /// The target rolls it with advantage.
        pub advantage: Option<bool>,
        /// Effects that are applied to a target who succeeds.
        #[serde(default)]
        pub on_success: OneOrMany<Effect>,
    }

    pub struct RepeatedSave {
        pub stat: String,
        pub dc: Amount,
        /// When it is rolled. Default: turn_end.
        pub on: Option<SaveTime>,
    }

    /// A circle around the target.
    pub struct Area {
        pub radius: Amount,
        /// Multiplies the radius.
        pub scale: Option<Amount>,
    }
}

words! {
    /// Who receives an effect.
    pub enum On {
        Target,
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
    }
}

/// What names mean in a scenario, beyond its bestiaries. A save keeps it beside the scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnCreatures {
    /// The scenario's opponents as it writes them, including those of fights that are over.
    pub opponents: Vec<CombatantDef>,
    /// The creatures of its libraries, other than the built-in ones.
    pub of_libraries: Vec<CombatantDef>,
    /// It is a game of its own, in which a d20 monster would make no sense.
    pub is_own_game: bool,
    /// The scenario's `defaults`, for those who join later.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defaults: Option<Box<Defaults>>,
}
