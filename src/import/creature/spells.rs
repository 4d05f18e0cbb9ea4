//! A caster's spells, from the d20 library.

use super::moves::{Blasts, Cast, Limit, Move, Timing, formula, stats};
use crate::files::library::d20;
use crate::import::grammar::names::{Spell, Worth};
use crate::import::reading::casting::{Casting, Listed, Supply};
use crate::import::stat_block::{StatBlock, Usage, ability, modifier};
use crate::scenario::model::{Action, Stats};
use crate::scenario::shapes::Several;
use crate::terms::Trigger;

/// More than any action is worth, so that it is tried first.
const WHEN_NEEDED: f64 = 1e6;

pub struct Caster {
    pub level: i32,
    pub has_slots: bool,
    /// All that the library's spells read.
    pub stats: Stats,
    pub dc: i32,
    /// The damage that one turn of a hero's is worth.
    turn: f64,
}

impl Caster {
    /// What the text does not say follows from its scores and its challenge rating.
    pub fn of(block: &StatBlock, castings: &[&Casting], turn: f64) -> Self {
        let challenge = block.challenge_as_a_number().ceil().max(1.0) as i32;
        let said = |figure: fn(&Casting) -> Option<i32>| castings.iter().find_map(|it| figure(it));
        let named = castings.iter().find_map(|it| ability(it.ability.as_deref()?));
        let best = block.scores[3..].iter().copied().max().flatten();
        let spell_mod = modifier(named.map_or(best, |at| block.scores[at]));
        let dc = said(|it| it.dc).unwrap_or(8 + block.proficiency() + spell_mod);
        let level = said(|it| it.level).unwrap_or(challenge).clamp(1, 20);
        let mut stats = stats(&[
            ("level", level),
            ("spell_mod", spell_mod),
            ("spell_dc", dc),
            ("spell_attack", said(|it| it.to_hit).unwrap_or(dc - 8)),
            ("upcast", 0),
            ("spends_freely", 1),
        ]);
        let slots = castings.iter().map(|it| it.slots).find(|slots| *slots != [0; 9]);
        stats.extend(
            (1..)
                .zip(slots.into_iter().flatten())
                .map(|(level, it)| (format!("slot{level}"), (&it).into())),
        );
        Self { level, has_slots: slots.is_some(), stats, dc, turn }
    }

    pub fn at_will(&self, spell: Spell, level: Option<i32>) -> Option<Move> {
        self.cast(&Listed {
            spell,
            supply: Supply::AtWill,
            level,
            is_only_for_itself: false,
            is_ready: false,
        })
    }

    /// `None` for one that has no bearing on a fight.
    pub fn cast(&self, listed: &Listed) -> Option<Move> {
        let Spell::Known(name, worth) = listed.spell else { return None };
        let all = d20().actions.get(name)?;
        let own = all.first()?;
        if listed.is_only_for_itself && (own.save.is_some() || own.to_hit.is_some()) {
            return None;
        }
        let level = own
            .from
            .iter()
            .flat_map(|it| it.split(' '))
            .find_map(|it| it.parse().ok())
            .unwrap_or(0);
        let raised = listed.level.map_or(0, |at| (at - level).clamp(0, 9));
        let timing = match own {
            Action { trigger: Some(_), .. } => Timing::Answer,
            Action { free: Some(_), .. } => Timing::Free,
            _ => Timing::Main,
        };
        let takes_a_slot = listed.supply == Supply::Slots && level > 0;
        let mut action = Action { name: name.into(), from: Some(name.into()), ..Action::default() };
        if level > 0 && !takes_a_slot {
            let is_a_reaction = timing == Timing::Answer && own.passive.is_none();
            action.spend =
                Several::one(stats(&[(if is_a_reaction { "reaction" } else { "spell" }, 1)]));
            action.paid = (raised > 0).then_some(raised as u8 + 1);
        }
        // A monster has one fight to live for, and does not know what a hero resists. It keeps its
        // highest slots for its highest spells.
        if matches!(worth, Worth::Damage(_)) && all.len() == 1 {
            action.when = if takes_a_slot { formula("paid <= 3") } else { formula(true) };
        }
        // A party that is written by hand seldom says that it is of humanoids.
        let needs = own.needs.as_ref().filter(|it| it.0.contains("Humanoid"));
        action.needs = needs
            .and_then(|it| formula(it.0.replace("target.has(\"Humanoid\")", "may_be_humanoid")));
        if listed.is_ready && timing == Timing::Main {
            (action.trigger, action.when) = (Some(Trigger::BattleStart), formula(true));
        }
        let blasts = matches!(worth, Worth::Damage(_)) && all.len() == 1 && level > 0;
        let blasts =
            blasts.then_some(if own.targets.is_some() { Blasts::ACrowd } else { Blasts::One });
        // A slot that is kept is lost, so a high spell is worth a little more than it does.
        let urge =
            if listed.supply == Supply::AtWill { 1.0 } else { 1.0 + f64::from(level) / 20.0 };
        let worth = match worth {
            Worth::Damage(each) if level == 0 => each * f64::from(1 + (self.level + 1) / 6),
            Worth::Damage(damage) => damage * urge * (1.0 + f64::from(raised) / 6.0),
            Worth::Turns(turns) => turns * self.turn,
            Worth::WhenNeeded => WHEN_NEEDED,
        };
        let limit = match listed.supply {
            Supply::PerDay(times) => {
                Some(Limit { name: name.into(), usage: Usage::Uses(times.min(1_000)) })
            }
            _ => None,
        };
        let spell = Some(Cast { level, takes_a_slot, timing, is_lasting: all.len() > 1, blasts });
        Some(Move { limits: Vec::from_iter(limit), spell, ..Move::of(action, worth) })
    }
}

impl Move {
    pub fn is_only_when_needed(&self) -> bool {
        self.worth >= WHEN_NEEDED
    }
}
