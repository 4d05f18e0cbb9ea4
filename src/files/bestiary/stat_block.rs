//! What every format is read into, and how that becomes one of our combatants.

use super::multiattack::{self, Weapon};
use super::prose::{self, ABILITIES, CONDITIONS, Condition, Dose, Reading};
use crate::battle::tables::{AtZero, Success, TargetRule};
use crate::effects::EffectType;
use crate::files::headers::as_key;
use crate::scenario::model::*;
use crate::scenario::party::PARTY;
use crate::scenario::problem::shortened;
use crate::scenario::shapes::{Amount, AmountOr, Several, TextOr};

const TYPES: [&str; 13] = [
    "bludgeoning",
    "piercing",
    "slashing",
    "acid",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "poison",
    "psychic",
    "radiant",
    "thunder",
];
/// The kinds of creature that spells ask about.
const KINDS: [&str; 4] = ["humanoid", "undead", "fiend", "construct"];
/// Conditions that no action is read to land, but that a hero's spells do.
const OTHER_CONDITIONS: [&str; 2] = ["charmed", "restrained"];
const MOST_ACTIONS: usize = 60;
const MOST_OTHER_SAVES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Recharge(i64),
    Uses(i64),
}

#[derive(Clone, Debug, Default)]
pub struct Feature {
    pub name: String,
    pub text: String,
    /// If it is not in the name.
    pub usage: Option<Usage>,
}

#[derive(Debug, Default)]
pub struct Saves {
    /// In the order of `ABILITIES`.
    pub abilities: [i64; 6],
    /// Those of other games, such as Fort, Ref and Will.
    pub others: Vec<(String, i64)>,
}

#[derive(Debug, Default)]
pub struct StatBlock {
    pub name: String,
    /// Such as "Medium humanoid (goblinoid)".
    pub kind: String,
    pub health: i64,
    pub armor: i64,
    pub initiative: i64,
    pub saves: Saves,
    pub is_player: bool,
    /// Resistances, immunities and vulnerabilities, as their lines read.
    pub defenses: [String; 3],
    pub condition_immunities: String,
    pub actions: Vec<Feature>,
    /// All its actions are taken together, as one Multiattack.
    pub routine: bool,
    pub traits: Vec<Feature>,
    /// Legendary actions, reactions and the like, by their heading.
    pub others: Vec<(&'static str, Vec<Feature>)>,
    pub notes: Vec<String>,
}

fn amount(value: impl ToString) -> Option<Amount> {
    Some(Amount::from(&value))
}

fn save_stat(ability: usize) -> String {
    format!("{}_save", &ABILITIES[ability][..3])
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Saves {
    /// Nothing that we read asks for a save of another game, so those are noted as well.
    fn stats(&self, notes: &mut Vec<String>) -> Stats {
        let known =
            self.abilities.iter().enumerate().map(|(at, bonus)| (save_stat(at), bonus.into()));
        let (mut stats, mut listed): (Stats, _) = (known.collect(), Vec::new());
        for (at, (name, bonus)) in self.others.iter().enumerate() {
            let name = shortened(name);
            let stat = format!("{}_save", as_key(&name).trim_end_matches("_save"));
            let is_kept = at < MOST_OTHER_SAVES
                && stat.starts_with(char::is_alphabetic)
                && !stats.contains_key(&stat);
            let kept = if is_kept { format!(" (the stat {stat})") } else { String::new() };
            listed.push(format!("{name} {bonus:+}{kept}"));
            stats.extend(is_kept.then(|| (stat, bonus.into())));
        }
        notes.extend((!listed.is_empty()).then(|| format!("Other saves: {}", listed.join(", "))));
        stats
    }
}

impl Feature {
    /// "Fire Breath (Recharge 5–6)" as its name and its usage.
    fn title(&self) -> (String, Option<Usage>) {
        let (name, remark) = self.name.split_once('(').unwrap_or((&self.name, ""));
        let remark = prose::plain(remark);
        let number =
            remark.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        let usage = match number {
            Some(needs @ 1..=6) if remark.contains("recharge") => Some(Usage::Recharge(needs)),
            Some(times) if remark.contains('/') && remark.contains("day") => {
                Some(Usage::Uses(times))
            }
            _ => remark.contains("rest").then_some(Usage::Uses(1)),
        };
        let name = shortened(name.trim().trim_end_matches('.'));
        (if name.is_empty() { "Action".into() } else { name }, self.usage.or(usage))
    }

    fn note(&self, extent: &str) -> String {
        format!(
            "{}{extent}: {}",
            self.title().0.replace(':', ""),
            self.text.split_whitespace().collect::<Vec<_>>().join(" ")
        )
    }
}

/// An action as it was read.
struct Read<'a> {
    feature: &'a Feature,
    strike: Strike,
    reading: Reading,
}

impl Reading {
    /// Of a hit, and of a save that fails half the time.
    fn mean(&self) -> f64 {
        let sum = |doses: &[Dose]| doses.iter().map(|dose| dose.mean).sum::<f64>();
        let saved = self
            .save
            .as_ref()
            .map_or(0.0, |save| sum(&save.damage) * if save.half { 0.75 } else { 0.5 });
        let lands = if self.to_hit.is_some() { 0.65 } else { f64::from(self.targets) };
        (sum(&self.damage) + saved) * lands
    }

    fn strike(&self) -> Strike {
        let parts = |doses: &[Dose]| match doses {
            [] => Default::default(),
            [only] => {
                (Several::One(AmountOr::Amount(Amount(only.formula.clone()))), only.kind.clone())
            }
            _ => (
                Several::List(
                    doses
                        .iter()
                        .map(|it| {
                            AmountOr::Table(Part {
                                amount: Amount(it.formula.clone()),
                                damage_type: it.kind.clone(),
                            })
                        })
                        .collect(),
                ),
                None,
            ),
        };
        let (damage, damage_type) = parts(&self.damage);
        let reach = self.to_hit.map(|_| if self.is_melee { "melee" } else { "ranged" });
        let strike = Strike {
            tags: reach.map_or(Several::default(), |it| Several::One(TextOr::Text(it.into()))),
            to_hit: self.to_hit.and_then(amount),
            heal: self.heal.as_ref().and_then(|heal| amount(&heal.formula)),
            damage,
            damage_type,
            ..Strike::default()
        };
        let Some(throw) = &self.save else { return strike };
        let (stat, dc) = (save_stat(throw.ability), Amount::from(&throw.dc));
        let effect = Several::List(
            throw
                .condition
                .iter()
                .flat_map(|condition| {
                    effects(condition, RepeatedSave { stat: stat.clone(), dc: dc.clone() })
                })
                .collect(),
        );
        let save = Some(Save {
            stat,
            dc,
            success: Some(if throw.half { Success::Half } else { Success::None }),
            on_success: Several::default(),
        });
        let (damage, damage_type) = parts(&throw.damage);
        match self.to_hit {
            Some(_) => Strike {
                on_hit: Several::One(Rider {
                    damage,
                    damage_type,
                    save,
                    effect,
                    ..Rider::default()
                }),
                ..strike
            },
            None => Strike { damage, damage_type, save, effect, ..strike },
        }
    }
}

fn effects(condition: &Condition, save: RepeatedSave) -> Vec<Effect> {
    let part = |kind, against: bool| Effect {
        name: Some(capitalised(condition.name)),
        against: against.then_some(true),
        turns: condition.turns.and_then(amount),
        until: condition.until,
        // The first part's save ends them all.
        save_ends: (condition.save_ends && !against).then(|| save.clone()),
        ..Effect::of(kind)
    };
    match condition.name {
        "stunned" | "paralyzed" => {
            vec![part(EffectType::Stun, false), part(EffectType::Advantage, true)]
        }
        "blinded" => vec![part(EffectType::Disadvantage, false), part(EffectType::Advantage, true)],
        _ => vec![part(EffectType::Disadvantage, false)],
    }
}

/// The types that a line of defenses names without conditions, and the rest of it.
fn defenses(line: &str) -> (Vec<String>, Vec<String>) {
    let (mut plain, mut qualified) = (Vec::new(), Vec::new());
    for group in prose::plain(line).split(';').filter(|group| !group.trim().is_empty()) {
        let items: Vec<_> = group
            .split(',')
            .flat_map(|item| item.split(" and "))
            .map(|item| item.trim().trim_start_matches("and "))
            .filter(|item| !item.is_empty())
            .collect();
        let odd = items.iter().position(|item| !TYPES.contains(item)).unwrap_or(items.len());
        // "from nonmagical weapons" holds for the kinds of weapon damage that are listed before it, too.
        let bound = if odd < items.len() {
            items[..odd].iter().rev().take_while(|item| TYPES[..3].contains(item)).count()
        } else {
            0
        };
        plain.extend(items[..odd - bound].iter().map(|item| (*item).to_owned()));
        qualified.extend((odd < items.len()).then(|| items[odd - bound..].join(", ")));
    }
    (plain, qualified)
}

impl StatBlock {
    pub fn entry(&self) -> Entry {
        let mut notes = self.notes.clone();
        let actions = self.actions(&mut notes);
        let mut effects = Vec::new();
        for feature in &self.traits {
            match prose::regeneration(&feature.text).filter(|_| effects.is_empty()) {
                Some((regained, says_more)) => {
                    effects.push(Effect {
                        name: Some(feature.title().0),
                        amount: amount(regained),
                        ..Effect::of(EffectType::Regenerate)
                    });
                    notes.extend(says_more.then(|| feature.note(", in part")));
                }
                None => notes.push(feature.note("")),
            }
        }
        for (heading, features) in self.others.iter().filter(|(_, features)| !features.is_empty()) {
            notes.push(format!(
                "{heading}: {}",
                features.iter().map(|feature| feature.note("")).collect::<Vec<_>>().join(" ")
            ));
        }
        let [resist, mut immune, vulnerable] = [0, 1, 2].map(|at| {
            let (plain, qualified) = defenses(&self.defenses[at]);
            notes.extend(qualified.iter().map(|text| {
                format!("{} to {text}", ["Resistance", "Immunity", "Vulnerability"][at])
            }));
            plain
        });
        immune.extend(
            CONDITIONS
                .iter()
                .chain(&OTHER_CONDITIONS)
                .filter(|name| self.condition_immunities.to_lowercase().contains(**name))
                .map(|name| capitalised(name)),
        );
        Entry {
            name: self.name.clone(),
            team: Some(if self.is_player { PARTY } else { "monsters" }.into()),
            health: amount(self.health),
            armor: amount(self.armor),
            initiative: amount(format!("d20{:+}", self.initiative)),
            at_zero: self.is_player.then_some(AtZero::Down),
            target: (!self.is_player).then_some(TargetRule::Random),
            stats: self.saves.stats(&mut notes),
            resist: Several::List(resist).map(TextOr::Text),
            immune: Several::List(immune),
            vulnerable: Several::List(vulnerable).map(TextOr::Text),
            effect: Several::List(effects),
            actions: Several::List(actions),
            traits: Several::List(self.kind_as_trait().into_iter().collect()),
            notes: Several::List(notes).map(TextOr::Text),
            ..Entry::default()
        }
    }

    fn kind_as_trait(&self) -> Option<Effect> {
        let line = self.kind.to_lowercase();
        let kind = KINDS.iter().find(|kind| line.contains(**kind))?;
        Some(Effect { name: Some(capitalised(kind)), ..Effect::of(EffectType::Tag) })
    }

    /// In the order that makes sensible tactics: healing, what is limited and stronger, then the best of the rest.
    fn actions(&self, notes: &mut Vec<String>) -> Vec<Action> {
        let is_multiattack = |feature: &&Feature| {
            feature.name.to_lowercase().replace(['-', ' '], "").starts_with("multiattack")
        };
        let read = self.actions.iter().filter(|it| !is_multiattack(it)).map(|feature| {
            let reading = prose::read(&feature.text);
            Read { feature, strike: reading.strike(), reading }
        });
        let (read, mut actions): (Vec<_>, Vec<(f64, Action)>) = (read.collect(), Vec::new());
        if self.routine {
            let strikes = read
                .iter()
                .take(20)
                .map(|it| Strike { name: Some(it.feature.title().0), ..it.strike.clone() });
            return vec![Action {
                name: "Multiattack".into(),
                strikes: Several::List(strikes.collect()),
                ..Action::default()
            }];
        }
        for feature in self.actions.iter().filter(is_multiattack).take(4) {
            let routine = self.multiattack(feature, &read);
            notes.extend(
                routine
                    .as_ref()
                    .map_or(Some(""), |(.., says_more)| says_more.then_some(", in part"))
                    .map(|extent| feature.note(extent)),
            );
            actions.extend(routine.map(|(mean, strikes, _)| {
                (
                    mean,
                    Action {
                        name: feature.title().0,
                        strikes: Several::List(strikes),
                        ..Action::default()
                    },
                )
            }));
        }
        for Read { feature, strike, reading } in &read {
            if reading.mean() <= 0.0 && reading.heal.is_none() || actions.len() >= MOST_ACTIONS {
                notes.push(feature.note(""));
                continue;
            }
            notes.extend(reading.is_partial.then(|| feature.note(", in part")));
            let (
                Strike { tags, damage, damage_type, to_hit, save, heal, effect, on_hit, .. },
                (name, usage),
            ) = (strike.clone(), feature.title());
            let action = Action {
                targets: (reading.targets > 1).then_some(reading.targets).and_then(amount),
                when: heal.as_ref().and_then(|_| amount("target.health * 2 < target.max_health")),
                recharge: if let Some(Usage::Recharge(needs @ 1..=6)) = usage {
                    amount(needs)
                } else {
                    None
                },
                uses: if let Some(Usage::Uses(times @ 0..=1_000)) = usage {
                    amount(times)
                } else {
                    None
                },
                name,
                tags,
                damage,
                damage_type,
                to_hit,
                save,
                heal,
                effect,
                on_hit,
                ..Action::default()
            };
            let worth = match reading {
                Reading { heal: Some(_), .. } => f64::INFINITY,
                Reading { needs_opening: true, .. } => 0.0,
                _ => reading.mean(),
            };
            actions.push((worth, action));
        }
        actions.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut ordered, mut is_settled) = (Vec::<Action>::new(), false);
        for (_, mut action) in actions {
            while ordered
                .iter()
                .any(|other| other.name.to_lowercase() == action.name.to_lowercase())
            {
                action.name += " II";
            }
            let is_at_will =
                action.recharge.is_none() && action.uses.is_none() && action.heal.is_none();
            action.when = if is_settled { amount(false) } else { action.when };
            is_settled |= is_at_will;
            ordered.push(action);
        }
        ordered
    }

    fn multiattack(&self, feature: &Feature, read: &[Read]) -> Option<(f64, Vec<Strike>, bool)> {
        let attacks: Vec<_> =
            read.iter().filter(|it| it.reading.to_hit.is_some()).take(MOST_ACTIONS).collect();
        let weapons: Vec<_> = attacks
            .iter()
            .map(|it| Weapon {
                name: &it.feature.name,
                is_melee: it.reading.is_melee,
                mean: it.reading.mean(),
            })
            .collect();
        let traits: String = self
            .traits
            .iter()
            .filter(|it| it.text.contains("heads"))
            .map(|it| it.text.as_str())
            .collect();
        let (mut routine, says_more) = multiattack::read(&feature.text, &weapons, &traits)?;
        routine.retain(|(at, _)| weapons[*at].mean > 0.0);
        let mean = routine
            .iter()
            .map(|(at, count)| weapons[*at].mean * count.parse().unwrap_or(2.5))
            .sum();
        let strike = |(at, count): &(usize, String)| Strike {
            name: Some(attacks[*at].feature.title().0),
            attacks: amount(count),
            ..attacks[*at].strike.clone()
        };
        (!routine.is_empty()).then(|| (mean, routine.iter().map(strike).collect(), says_more))
    }
}
