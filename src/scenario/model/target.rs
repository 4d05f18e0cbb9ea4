//! Whom an action aims at, as users write it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::{Amount, OneOrMany};
use crate::terms::{Among, words};

words! {
    /// Short for a common way to pick a target.
    pub enum TargetRule {
        Weakest, Strongest, First, Random, All,
        #[serde(rename = "self")]
        #[strum(serialize = "self")]
        Itself,
        Wounded, Allies, Ally, OtherAlly, Fallen, Source, Subject,
    }
}

/// A word, or a table that picks by names and formulas.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Target {
    Rule(TargetRule),
    Table(Box<TargetTable>),
}

/// Its keys apply in this order, and each settles the ties of the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of keys and values")]
pub struct TargetTable {
    /// Default: enemies, or the actor's own side for an action that only helps.
    pub among: Option<Among>,
    /// Combatants, groups or teams to target first, in this order.
    pub name: OneOrMany<String>,
    /// The target for whom this formula is highest.
    pub highest: Option<Amount>,
    /// The target for whom this formula is lowest.
    pub lowest: Option<Amount>,
    /// At random, each target as likely as this formula says.
    pub weight: Option<Amount>,
}

impl TargetRule {
    pub fn among(self) -> Among {
        match self {
            Self::Weakest | Self::Strongest | Self::First | Self::Random | Self::All => {
                Among::Enemies
            }
            Self::Itself => Among::Itself,
            Self::Wounded => Among::Wounded,
            Self::Allies | Self::Ally => Among::Allies,
            Self::OtherAlly => Among::OtherAllies,
            Self::Fallen => Among::Fallen,
            Self::Source => Among::Source,
            Self::Subject => Among::Subject,
        }
    }
}

impl From<TargetRule> for Target {
    fn from(rule: TargetRule) -> Self {
        Self::Rule(rule)
    }
}

impl Target {
    pub fn as_rule(&self) -> Option<TargetRule> {
        if let Self::Rule(rule) = self { Some(*rule) } else { None }
    }

    pub fn among(&self) -> Among {
        match self {
            Self::Rule(rule) => rule.among(),
            Self::Table(table) => table.among.unwrap_or(Among::Enemies),
        }
    }

    pub fn takes_everyone(&self) -> bool {
        matches!(self, Self::Rule(TargetRule::All | TargetRule::Allies))
    }
}
