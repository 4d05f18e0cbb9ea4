//! The line commands, and why one may be refused.

use strum::VariantArray;

use super::joining::Newcomers;
use super::rolls::Check;
use crate::battle::referee::Side;
use crate::battle::{Choice, IllegalChoice};
use crate::effects::{EffectError, EffectType, Ends, KindOrName};
use crate::scenario::Scenario;
use crate::scenario::model::CombatantDef;
use crate::scenario::revision::RevisionError;
use crate::scenario::setting::Setting;
use crate::terms::{ActionId, CombatantId, DamageType, Rest, StatId, word};

/// The first word of a command.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub enum Verb {
    Act, Auto, Next, Delay, Hold, Release, Answer, Attack, Cast, Check,
    Damage, Heal, Shield, Haste, Slow, Stun, Init, Move, Tag, Untag,
    DeathSave, Down, Kill, Revive, Recharge, Add, Remove, Set, Roll, Fight, Rest,
    Odds, Hint, Preview, Show, Undo, Redo, Save, Again, Help, Quit,
}

impl Verb {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    /// What follows it.
    pub fn takes(self) -> &'static str {
        use Verb::*;
        match self {
            Act | Preview => "ACTION [on WHO]",
            Attack | Cast => "[WHO] ACTION on WHO",
            Check => "WHO STAT DC [DAMAGE [TYPE]]",
            Show => "[WHO]",
            Delay => "[after WHO]",
            Hold | Release | Answer => "[WHO] ACTION",
            Damage => "WHO N [TYPE]",
            Heal | Shield | Haste | Slow | Stun | Init | Revive => "WHO N",
            Move => "WHO before|after WHO",
            Tag => "WHO NAME [N | until start|end of WHO]",
            Untag => "WHO NAME",
            DeathSave => "WHO N|success|failure",
            Down | Kill | Remove => "WHO",
            Recharge => "ACTION",
            Add => "[N] NAME [hp=N] [init=N] [ac=N] [team=T]",
            Set => "WHO.KEY=VALUE",
            Roll => "DICE",
            Fight => "[CREATURES]",
            Rest => "short|long",
            Save => "[PATH]",
            Auto | Next | Odds | Hint | Undo | Redo | Again | Help | Quit => "",
        }
    }

    pub fn usage(self) -> String {
        format!("{} {}", word(self), self.takes()).trim_end().into()
    }
}

/// A line as it was understood: its names are found, and its dice are thrown.
pub enum Command {
    Undo,
    Redo,
    Ask(Query),
    Make(Deed),
}

/// A question or an order for whoever shows the battle.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Odds,
    Hint,
    Show,
    Inspect(Vec<CombatantId>),
    /// The order that an action at these targets would give.
    Preview(ActionId, Vec<CombatantId>),
    Save(Option<String>),
    Again,
    Help,
    Quit,
}

/// What makes a move.
pub enum Deed {
    Choose(Choice),
    /// After this one, or else the next to come.
    Delay(Option<CombatantId>),
    Place {
        mover: CombatantId,
        side: Side,
        other: CombatantId,
    },
    Recharge(CombatantId, ActionId),
    /// Or releases them.
    Hold(Vec<(CombatantId, ActionId)>, bool),
    /// A referee's word that a triggered action was taken.
    Answer(CombatantId, ActionId),
    /// For a referee: each of these actions, with our dice.
    RollAction {
        doers: Vec<(CombatantId, ActionId)>,
        targets: Vec<CombatantId>,
    },
    Check(Check),
    /// They save against this to keep it; with `None` it ends.
    Concentration(Vec<CombatantId>, Option<i32>),
    Roll {
        dice: String,
        total: i32,
    },
    Add(Box<Newcomers>),
    /// The next one: against these, or else as it was planned.
    Fight {
        entries: Vec<CombatantDef>,
        named: Box<Scenario>,
    },
    Rest(Rest),
    Set(Setting),
    Remove(Vec<CombatantId>),
    Tag {
        bearers: Vec<CombatantId>,
        name: String,
        ends: Ends,
        /// A condition of the library that the scenario lacks, with all that it names.
        named: Option<Box<Scenario>>,
        /// By its bearer's concentration.
        is_held: bool,
    },
    Untag(Vec<(CombatantId, KindOrName)>),
    Edit(Vec<CombatantId>, Edit),
}

/// What is done to each of several combatants.
#[derive(Clone, Copy)]
pub enum Edit {
    Damage(i32, DamageType),
    Heal(i32),
    Revive(i32),
    Inflict(EffectType, i32),
    Initiative(i32),
    DeathSave { natural: i32 },
    Down,
    Kill,
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    UnknownCommand {
        word: String,
        near: Option<String>,
    },
    Usage(Verb),
    UnknownName {
        word: String,
        near: Option<String>,
    },
    /// A new word is allowed here, but this one is very like a known one.
    Mistyped {
        word: String,
        near: String,
    },
    Ambiguous {
        word: String,
        names: Vec<String>,
    },
    NotANumber(String),
    Illegal(IllegalChoice),
    Rejected(CombatantId, EffectError),
    NotDown(CombatantId),
    Lacks(CombatantId, StatId),
    Scenery(CombatantId),
    Unable(CombatantId),
    OnWhom,
    NotConcentrating(CombatantId),
    NotSpent,
    Passive,
    NotYours,
    NotRefereed,
    NobodyToWaitFor,
    Empty,
    Over,
    Paused,
    NotWon,
    NobodyToFight,
    Scenario(RevisionError),
    NothingToUndo,
    NothingToRedo,
    /// The save was edited so that a move no longer fits it.
    BrokenHistory,
}

impl From<IllegalChoice> for Refusal {
    fn from(illegal: IllegalChoice) -> Self {
        Self::Illegal(illegal)
    }
}

impl<E: Into<RevisionError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Scenario(error.into())
    }
}
