//! Parses a feature's name, and the remarks in the parentheses after it.

use std::sync::LazyLock;

use crate::import::grammar::names::Names;
use crate::import::grammar::words::{normalize, strip_markup, words};
use crate::import::grammar::{Phrasebook, Segment};
use crate::import::stat_block::{Feature, Usage};
use crate::scenario::error::shortened;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Remark {
    Recharge,
    Uses,
    Cost,
    Needs,
    Spell,
    Ignored,
}

pub static REMARKS: LazyLock<Phrasebook<Remark>> =
    LazyLock::new(|| Phrasebook::new(&[include_str!("../phrases/titles.txt")]));

#[derive(Clone, Debug, Default)]
pub struct Title {
    pub name: String,
    pub usage: Option<Usage>,
    /// The cost in legendary actions.
    pub cost: Option<i32>,
    pub needs: Option<String>,
    /// Its level if it is a spell; 0 for a cantrip.
    pub spell_level: Option<i32>,
    /// The remark, if part of it was not understood.
    pub unparsed: Option<String>,
}

impl Title {
    pub fn parse(feature: &Feature) -> Self {
        let full_name = strip_markup(&feature.name);
        let (name, remark) = full_name.split_once('(').unwrap_or((&full_name, ""));
        let name = shortened(name.trim().trim_end_matches(['.', ',', ':'])).replace(':', "");
        let name = if name.trim().is_empty() { "Action".into() } else { name };
        let mut title = Self { name, usage: feature.usage, cost: feature.cost, ..Self::default() };
        let remark = shortened(remark);
        let words = words(&normalize(&remark));
        for segment in REMARKS.split(&words, &Names::NONE, |_| true) {
            let Segment::Clause(clause) = segment else {
                title.unparsed = Some(format!("({remark}"));
                continue;
            };
            let number = clause.matched.number("n");
            match (clause.kind, number) {
                (Remark::Recharge, Some(needs @ 1..=6)) => {
                    title.usage = Some(Usage::Recharge(needs))
                }
                (Remark::Uses, None | Some(0..=1_000)) => {
                    title.usage = Some(Usage::Uses(number.unwrap_or(1)))
                }
                (Remark::Cost, Some(1..=9)) => title.cost = number,
                (Remark::Needs, _) => {
                    title.needs =
                        Some(clause.argument.replace("{n}", &number.unwrap_or(0).to_string()))
                }
                (Remark::Spell, None | Some(1..=9)) => {
                    title.spell_level = Some(number.unwrap_or(0))
                }
                (Remark::Ignored, _) => {}
                _ => title.unparsed = Some(format!("({remark}")),
            }
        }
        // A recharge that was not understood still limits the feature, so allow one use.
        if title.unparsed.is_some() && words.iter().any(|word| word.stem == "recharge") {
            title.usage.get_or_insert(Usage::Uses(1));
        }
        title
    }

    pub fn is_multiattack(&self) -> bool {
        self.name.to_lowercase().replace(['-', ' '], "").starts_with("multiattack")
    }
}
