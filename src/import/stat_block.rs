//! What every format is read into: a stat block, with its features still in their own words.

use super::grammar::words::unmarked;

pub const ABILITIES: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Recharge(i32),
    Uses(i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Traits,
    #[default]
    Actions,
    BonusActions,
    Reactions,
    LegendaryActions,
    /// These two are never modelled.
    MythicActions,
    LairActions,
}

#[derive(Clone, Debug, Default)]
pub struct Feature {
    pub section: Section,
    pub name: String,
    pub text: String,
    /// These two, if they are not in the name.
    pub usage: Option<Usage>,
    pub cost: Option<i32>,
}

#[derive(Clone, Debug, Default)]
pub struct StatBlock {
    pub name: String,
    /// Such as "Medium humanoid (goblinoid)".
    pub kind: String,
    /// Such as "1/4".
    pub challenge: Option<String>,
    pub health: i32,
    pub armor: i32,
    /// In the order of `ABILITIES`.
    pub scores: [Option<i32>; 6],
    /// Those that it lists, by any name.
    pub saves: Vec<(String, i32)>,
    /// If it is not the modifier of its Dexterity.
    pub initiative: Option<i32>,
    pub is_player: bool,
    /// Resistances, immunities and vulnerabilities, as their lines read.
    pub defenses: [String; 3],
    pub condition_immunities: String,
    /// Lines that are only for the referee, such as its speed, each with its label.
    pub remarks: Vec<(&'static str, String)>,
    pub features: Vec<Feature>,
    /// All its actions are taken together, as one Multiattack.
    pub is_one_routine: bool,
    pub notes: Vec<String>,
}

pub fn modifier(score: Option<i32>) -> i32 {
    (score.unwrap_or(10) - 10).div_euclid(2)
}

/// The place of an ability among the six, by its name or the start of it.
pub fn ability(name: &str) -> Option<usize> {
    let lower = name.to_lowercase();
    let word = lower.split(|c: char| !c.is_alphabetic()).next()?.trim_end_matches("save");
    ABILITIES.iter().position(|ability| word.len() >= 3 && ability.starts_with(word))
}

impl Section {
    pub const ALL: [Self; 7] = [
        Self::Traits,
        Self::Actions,
        Self::BonusActions,
        Self::Reactions,
        Self::LegendaryActions,
        Self::MythicActions,
        Self::LairActions,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Traits => "Traits",
            Self::Actions => "Actions",
            Self::BonusActions => "Bonus actions",
            Self::Reactions => "Reactions",
            Self::LegendaryActions => "Legendary actions",
            Self::MythicActions => "Mythic actions",
            Self::LairActions => "Lair actions",
        }
    }
}

impl Feature {
    pub fn new(section: Section, name: &str, text: &str) -> Self {
        Self { section, name: name.into(), text: text.into(), ..Self::default() }
    }

    fn paragraph(&self) -> String {
        let usage = self.usage.filter(|_| !self.name.contains('(')).map(|usage| match usage {
            Usage::Recharge(6) => " (Recharge 6)".into(),
            Usage::Recharge(needs) => format!(" (Recharge {needs}-6)"),
            Usage::Uses(times) => format!(" ({times}/Day)"),
        });
        let cost =
            self.cost.filter(|cost| *cost > 1).map(|cost| format!(" (Costs {cost} Actions)"));
        let name = self.name.trim_end_matches('.');
        let remarks = usage.unwrap_or_default() + &cost.unwrap_or_default();
        unmarked(&format!("{name}{remarks}. {}", self.text))
    }
}

impl StatBlock {
    pub fn challenge_as_a_number(&self) -> f64 {
        self.challenge.as_deref().and_then(crate::scenario::model::challenge_number).unwrap_or(1.0)
    }

    pub fn proficiency(&self) -> i32 {
        2 + (self.challenge_as_a_number().ceil().max(1.0) as i32 - 1) / 4
    }

    pub fn modifier(&self, ability: usize) -> i32 {
        modifier(self.scores[ability])
    }

    /// All that the figures of a combatant do not say, a paragraph each, for a referee to read.
    pub fn text(&self) -> Vec<String> {
        let labels = ["Resistances", "Immunities", "Vulnerabilities", "Condition immunities"];
        let defenses =
            labels.into_iter().zip(self.defenses.iter().chain([&self.condition_immunities]));
        let lines = self.remarks.iter().map(|(label, line)| (*label, line)).chain(defenses);
        let mut text: Vec<_> = lines
            .filter(|(_, line)| line.contains(char::is_alphanumeric))
            .map(|(label, line)| format!("{label}: {}", unmarked(line)))
            .collect();
        for section in Section::ALL {
            let mut features = self.features.iter().filter(|it| it.section == section).peekable();
            text.extend(features.peek().map(|_| format!("{}:", section.heading())));
            text.extend(features.map(Feature::paragraph));
        }
        text
    }
}
