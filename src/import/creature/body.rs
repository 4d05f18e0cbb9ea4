//! A creature's figures, its defenses and its traits.

use std::sync::LazyLock;

use super::moves::{Limit, Move, formula, list, stats};
use crate::battle::compiled::{AtZero, TargetRule};
use crate::effects::EffectType;
use crate::files::headers::as_key;
use crate::files::library::d20;
use crate::import::grammar::names::{Names, Vocabulary};
use crate::import::grammar::weight::Weight;
use crate::import::grammar::words::{capitalised, plain, stems, words};
use crate::import::grammar::{Phrasebook, Piece};
use crate::import::reading::gifts::{Defense, Degree, Gift};
use crate::import::reading::gravest;
use crate::import::reading::title::Title;
use crate::import::stat_block::{ABILITIES, Feature, StatBlock, ability, modifier};
use crate::scenario::PARTY;
use crate::scenario::model::{Action, CombatantDef, Effect, Stats};
use crate::scenario::problem::shortened;
use crate::scenario::shapes::{Several, TextOr};

const MOST_OTHER_SAVES: usize = 20;
const MOST_TRAITS: usize = 60;
const SIZES: [&str; 5] = ["tiny", "small", "large", "huge", "gargantuan"];
#[rustfmt::skip]
const KINDS: [&str; 14] = [
    "humanoid", "undead", "fiend", "construct", "aberration", "beast", "celestial", "dragon", "elemental", "fey",
    "giant", "monstrosity", "ooze", "plant",
];

#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Line {
    Defenses,
}

pub static LINES: LazyLock<Phrasebook<Line>> =
    LazyLock::new(|| Phrasebook::of(&["== defenses\n[and] <defences>"]));

/// All of a combatant but its actions.
pub struct Body {
    pub entry: CombatantDef,
    pub traits: Vec<Effect>,
    pub notes: Vec<String>,
}

fn push<T: Clone + PartialEq>(several: &mut Several<T>, more: impl IntoIterator<Item = T>) {
    let mut all = several.to_vec();
    for item in more {
        all.extend((!all.contains(&item)).then_some(item));
    }
    *several = list(all);
}

/// Nothing that we read asks for a save of another game, so those are noted as well.
fn figures(block: &StatBlock, notes: &mut Vec<String>) -> Stats {
    let (mut figures, mut others) = (Stats::new(), Vec::new());
    for (at, name) in ABILITIES.iter().map(|name| &name[..3]).enumerate() {
        let listed = block.saves.iter().find(|save| ability(&save.0) == Some(at));
        let mut save = listed.map_or(block.modifier(at), |save| save.1);
        // Some files have lost a digit of it.
        if save < block.modifier(at) && block.scores[at].is_some() && block.challenge.is_some() {
            let (said, ability) = (save, capitalised(ABILITIES[at]));
            save = block.modifier(at) + block.proficiency();
            notes.push(format!(
                "{ability} save of {said:+}: it is below the modifier, so {save:+} is taken."
            ));
        }
        figures.extend(stats(&[
            (name, block.scores[at].unwrap_or(10)),
            (&format!("{name}_save"), save),
        ]));
    }
    for (at, (name, bonus)) in block.saves.iter().filter(|it| ability(&it.0).is_none()).enumerate()
    {
        let name = shortened(name);
        let stat = format!("{}_save", as_key(&name).trim_end_matches("_save"));
        let is_kept = at < MOST_OTHER_SAVES
            && stat.starts_with(char::is_alphabetic)
            && !figures.contains_key(&stat);
        let kept = if is_kept { format!(" (the stat {stat})") } else { String::new() };
        others.push(format!("{name} {bonus:+}{kept}"));
        figures.extend(is_kept.then(|| (stat, bonus.into())));
    }
    notes.extend((!others.is_empty()).then(|| format!("Other saves: {}", others.join(", "))));
    figures
}

impl Body {
    pub fn of(block: &StatBlock) -> Self {
        let (mut notes, kind) = (block.notes.clone(), stems(&block.kind));
        let entry = CombatantDef {
            name: block.name.clone(),
            team: Some(if block.is_player { PARTY } else { "monsters" }.into()),
            challenge: block.challenge.clone(),
            kind: Some(capitalised(&block.kind.to_lowercase())).filter(|kind| !kind.is_empty()),
            health: formula(block.health),
            armor: formula(block.armor),
            initiative: formula(format!(
                "d20{:+}",
                block.initiative.unwrap_or(modifier(block.scores[1]))
            )),
            at_zero: block.is_player.then_some(AtZero::Down),
            target: (!block.is_player).then_some(TargetRule::Random),
            stats: figures(block, &mut notes),
            text: list(block.text()),
            ..CombatantDef::default()
        };
        let size = kind.first().map(|word| if word == "titanic" { "gargantuan" } else { word });
        let named = kind.iter().map(String::as_str).find(|word| KINDS.contains(word));
        let named = named.into_iter().chain(size.filter(|word| SIZES.contains(word)));
        let mut body =
            Self { entry, traits: named.map(|word| capitalised(word).into()).collect(), notes };
        let degrees = [Degree::Resist, Degree::Immune, Degree::Vulnerable, Degree::Immune];
        for (degree, line) in
            degrees.into_iter().zip(block.defenses.iter().chain([&block.condition_immunities]))
        {
            line.split(';')
                .filter(|it| !it.trim().is_empty())
                .for_each(|group| body.read_defenses(degree, group, block));
        }
        body
    }

    /// Words that are not understood qualify the last that were, or the kinds of weapon among them.
    fn read_defenses(&mut self, degree: Degree, line: &str, block: &StatBlock) {
        let mut text = plain(line).replace("b/p/s", "bludgeoning, piercing, slashing");
        // Some books list a trait here, and say what it does among the traits.
        let is_listed = |it: &&Feature| it.name.contains(' ') && line.contains(&it.name);
        for feature in block.features.iter().take(MOST_TRAITS).filter(is_listed) {
            text = text.replace(&plain(&feature.name), "");
        }
        let (said, nobody) = (words(&text), Vocabulary::default());
        let pieces = LINES.split(
            &said[..said.len().min(100)],
            &Names { vocabulary: &nobody, but: None },
            |_| true,
        );
        for (at, piece) in pieces.iter().enumerate() {
            let is_qualified = |run: &[_]| gravest(run) > Weight::Plain || run.len() > 1;
            match (piece, pieces.get(at + 1)) {
                (Piece::Clause(clause), Some(Piece::Unread(run))) if is_qualified(run) => {
                    self.defend(&Defense::of(degree, &clause.found).without_the_last())
                }
                (Piece::Clause(clause), _) => self.defend(&Defense::of(degree, &clause.found)),
                (Piece::Unread(run), _) if ["none", "false", "null"].contains(&&*run[0].stem) => {}
                (Piece::Unread(_), _) => {
                    let what = ["Resistance", "Immunity", "Vulnerability"][degree as usize];
                    return self.notes.push(format!("{what} to {}", text.trim_matches([' ', ','])));
                }
            }
        }
    }

    fn add_trait(&mut self, effect: Effect) {
        let is_new = self.traits.len() < MOST_TRAITS && !self.traits.contains(&effect);
        self.traits.extend(is_new.then_some(effect));
    }

    /// To resist a condition is to have advantage on the saves against it.
    fn defend(&mut self, defense: &Defense) {
        let (types, conditions) = (defense.types.iter().cloned(), &defense.conditions);
        let (kind, edge) = match defense.degree {
            Degree::Immune => {
                let asleep =
                    conditions.iter().any(|it| it == "Unconscious").then(|| "Asleep".into());
                push(&mut self.entry.immune, types.chain(conditions.clone()).chain(asleep));
                (EffectType::Immune, None)
            }
            Degree::Resist => {
                push(&mut self.entry.resist, types.map(TextOr::Text));
                (EffectType::Resist, Some(EffectType::Advantage))
            }
            Degree::Vulnerable => {
                push(&mut self.entry.vulnerable, types.map(TextOr::Text));
                (EffectType::Vulnerable, Some(EffectType::Disadvantage))
            }
        };
        edge.into_iter().for_each(|edge| self.save_with(edge, &[], conditions));
        if let Some((types, metal)) = &defense.mundane {
            let metal = metal.as_ref().map(|metal| format!(" and not event.is(\"{metal}\")"));
            let only_while = formula(format!("is_mundane{}", metal.unwrap_or_default()));
            self.add_trait(Effect {
                damage_type: list(types.clone()),
                only_while,
                ..Effect::of(kind)
            });
        }
    }

    fn save_with(&mut self, edge: EffectType, saves: &[String], against: &[String]) {
        let is_it = |word: &String| match word.as_str() {
            "magic" => "is_magic".into(),
            "Charmed" => "is_a_charm".into(),
            "Frightened" => "is_a_fright".into(),
            word => format!("event.is(\"{word}\")"),
        };
        if !against.is_empty() {
            self.add_trait(Effect {
                stat: if saves.is_empty() {
                    Several::one("saves".into())
                } else {
                    list(saves.to_vec())
                },
                only_while: formula(Vec::from_iter(against.iter().map(is_it)).join(" or ")),
                ..Effect::of(edge)
            });
        }
    }

    /// Returns the answer that goes with it, if there is one.
    pub fn give(&mut self, gift: &Gift, title: &Title) -> Option<Move> {
        let mut action = match gift {
            Gift::Defense(defense) => {
                self.defend(defense);
                return None;
            }
            Gift::SavesWell { stats, against } => {
                self.save_with(EffectType::Advantage, stats, against);
                return None;
            }
            Gift::Regeneration(amount) => {
                let name = Some(title.name.clone());
                self.add_trait(Effect {
                    name,
                    amount: formula(amount),
                    ..Effect::of(EffectType::Regenerate)
                });
                return None;
            }
            Gift::StoppedBy(types) => {
                let regeneration =
                    self.traits.iter_mut().rfind(|it| it.kind == Some(EffectType::Regenerate))?;
                regeneration.only_while = formula("not has(\"Seared\")");
                let is_it =
                    Vec::from_iter(types.iter().map(|kind| format!("event.is(\"{kind}\")")));
                Action { needs: formula(is_it.join(" or ")), ..String::from("Seared").into() }
            }
            Gift::CombatantDef { name, stats: figures, .. } => {
                self.entry.stats.extend(stats(figures));
                if !d20().actions.contains_key(name) {
                    self.add_trait(name.clone().into());
                    return None;
                }
                name.clone().into()
            }
            Gift::MagicWeapons | Gift::ExtraDamage(..) => return None,
        };
        action.name = action.from.clone().unwrap_or_default();
        let own = d20().actions.get(&action.name)?.first()?;
        // So that it is known for what it is until it is written out.
        (action.trigger, action.spend) = (own.trigger, own.spend.clone());
        let limit = title.usage.map(|usage| Limit { name: title.name.clone(), usage });
        Some(Move { limits: Vec::from_iter(limit), ..Move::of(action, 1e5) })
    }
}
