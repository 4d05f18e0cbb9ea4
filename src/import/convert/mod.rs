//! Converts a stat block into a combatant definition, with tactics.

mod action_builder;
pub mod attributes;
mod candidate;
mod features;
mod multiattack;
mod notes;
mod situational;
mod spells;
mod tactics;

use std::collections::HashSet;

use action_builder::Maker;
use attributes::Body;
use candidate::{Cast, Limit, Move, Timing, and, formula, list, stats};
use features::{MOST_FEATURES, Read};
use multiattack::{Multiattack, SPARE_ATTACKS};
use notes::{Note, note};
use spells::Caster;

use super::grammar::names::{Spell, spell};
use super::grammar::weight::Weight;
use super::grammar::words::{plain, words};
use super::parser::Occasion;
use super::parser::action::{Crowd, Deed};
use super::parser::passives::Gift;
use super::parser::plan::Pick;
use super::parser::spellcasting::{Casting, Listed, Supply};
use super::stat_block::{Section, StatBlock, Usage};
use crate::battle::compiled::{Relation, TargetRule, Until};
use crate::scenario::Scenario;
use crate::scenario::model::{CombatantDef, Effect, is_same_name};
use crate::scenario::shapes::TextOr;
use crate::terms::Trigger;

const USUAL_LEGENDARY_ACTIONS: i32 = 3;

struct Creature {
    features: Vec<Read>,
    caster: Caster,
    /// How much damage it is worth to take one turn away from a hero.
    turn: f64,
    /// For each feature, the candidates that do not depend on other features.
    own: Vec<Vec<Move>>,
}

/// The actions that one feature became.
struct Converted {
    candidates: Vec<Move>,
    /// Whether they cover everything that was parsed from the feature.
    is_complete: bool,
}

pub fn to_combatant(block: &StatBlock, library: &'static Scenario) -> CombatantDef {
    let converter = Creature::of(block, library);
    let mut attributes = Body::of(block, library);
    let (mut candidates, mut notes) = (Vec::new(), Vec::new());
    for (index, feature) in converter.features.iter().enumerate() {
        let Converted { candidates: more, is_complete } = converter
            .moves(index, &mut attributes)
            .unwrap_or(Converted { candidates: Vec::new(), is_complete: false });
        notes.extend(note(feature, index, !more.is_empty(), is_complete));
        candidates.extend(more);
    }
    candidates.extend(converter.openings(&candidates));
    remove_redundant(&mut candidates);
    let mut def = attributes.entry;
    if candidates.iter().any(|candidate| candidate.spell.is_some()) {
        def.stats.extend(converter.caster.stats.clone());
        def.refill.extend(stats(&[("spell", 1), ("reaction", 1)]));
    }
    let (actions, mut dropped) = tactics::arrange(candidates, &mut def.stats);
    dropped.extend(block.features.iter().skip(MOST_FEATURES).map(|feature| feature.name.clone()));
    dropped.truncate(20);
    if !dropped.is_empty() {
        let text = format!("Further actions: {}", dropped.join(", "));
        notes.push(Note::of(Weight::Grave, true, 0, text));
    }
    notes.extend(attributes.notes.into_iter().map(|text| Note::of(Weight::Weighty, true, 0, text)));
    notes.sort();
    let uses = converter.features.iter().find_map(|feature| feature.reading.legendary_uses);
    let refills = stats(&[("reaction", 1), ("legendary", uses.unwrap_or(USUAL_LEGENDARY_ACTIONS))]);
    let is_spent = |stat: &String| {
        actions.iter().flat_map(|action| action.spend.iter()).any(|cost| cost.contains_key(stat))
    };
    def.refill.extend(refills.into_iter().filter(|(stat, _)| is_spent(stat)));
    let charges =
        converter.features.iter().any(|feature| feature.reading.deed.asks_about("Charging"));
    // With no map, a creature is assumed to charge once, on its first turn.
    let charging = Effect { until: Some(Until::BearerTurnEnd), ..String::from("Charging").into() };
    CombatantDef {
        effect: list(charges.then_some(charging)),
        actions: list(actions),
        traits: list(attributes.traits),
        notes: list(notes.into_iter().map(|note| TextOr::Text(note.text))),
        ..def
    }
}

fn remove_redundant(candidates: &mut Vec<Move>) {
    // An action that comes free with a Multiattack is never worth a turn of its own.
    let actions = candidates.iter().map(|candidate| &candidate.action);
    let included =
        actions.filter(|action| action.trigger == Some(Trigger::Acting) && action.of.is_none());
    let included: Vec<_> = included.map(|action| action.name.clone()).collect();
    candidates
        .retain(|main| main.timing() != Timing::Main || !included.contains(&main.action.name));
    let mut lasting = HashSet::new();
    candidates.retain(|Move { spell, action, .. }| {
        spell.is_none_or(|spell| !spell.is_lasting) || lasting.insert(action.from.clone())
    });
}

impl Creature {
    fn of(block: &StatBlock, library: &'static Scenario) -> Self {
        let mut features = features::read_all(block);
        let turn = 3.0 + 2.0 * block.challenge_as_a_number();
        let dc = features.iter().find_map(|feature| feature.reading.plan.spell_dc);
        let fallback = Casting { dc, ..Casting::default() };
        let castings: Vec<_> =
            features.iter().flat_map(|feature| &feature.casting).chain([&fallback]).collect();
        let caster = Caster::of(block, &castings, turn, library);
        // A combatant has one spell DC, so any other becomes a note.
        let other_dc = |dc: Option<i32>| dc.filter(|dc| *dc != caster.dc);
        for Read { reading: parsed, casting, .. } in &mut features {
            parsed
                .unread
                .extend(other_dc(parsed.plan.spell_dc).map(|dc| format!("Its DC of {dc}.")));
            if let Some(casting) = casting {
                casting.unknown.extend(other_dc(casting.dc).map(|dc| format!("their DC of {dc}")));
            }
        }
        let mut converter = Self { features, caster, turn, own: Vec::new() };
        converter.settle_written_spells();
        converter.own =
            (0..converter.features.len()).map(|index| converter.own_moves(index)).collect();
        converter
    }

    /// Some books write a spell out as an action. That text is used if it deals damage or was fully
    /// understood, and otherwise the library's spell is used.
    fn settle_written_spells(&mut self) {
        for index in 0..self.features.len() {
            let Read { title, reading: parsed, .. } = &self.features[index];
            let (Some(level), name) = (title.spell_level, title.name.to_lowercase()) else {
                continue;
            };
            let known = spell(&words(&plain(&name)));
            let uses_text = known.is_none()
                || parsed.deed.doses().next().is_some()
                || parsed.deed.harms() && parsed.unread.is_empty();
            let mut frequency = match level {
                0 => Some(Supply::AtWill),
                _ => self.caster.has_slots.then_some(Supply::Slots),
            };
            // The spell lists give its frequency, and must not repeat the spell.
            for casting in self.features.iter_mut().flat_map(|feature| &mut feature.casting) {
                let listed = casting.spells.iter().find(|listed| Some(listed.spell) == known);
                frequency = listed.map(|listed| listed.supply).or(frequency);
                casting
                    .spells
                    .retain(|listed| Some(listed.spell) != known || known == Some(Spell::Peaceful));
                for text in &mut casting.unknown {
                    *text = text.replace(&name, "").trim_matches([' ', ',']).into();
                }
                casting.unknown.retain(|text| !text.is_empty());
            }
            let source = &mut self.features[index];
            match (frequency, source.title.usage) {
                (Some(Supply::PerDay(times)), None) => {
                    source.title.usage = Some(Usage::Uses(times.min(1_000)))
                }
                (None, None) => {
                    source.title.usage = Some(Usage::Uses(1));
                    source.title.unread = Some("It is taken to be cast once.".into());
                }
                _ => {}
            }
            source.takes_a_slot =
                frequency == Some(Supply::Slots) && level > 0 && source.title.usage.is_none();
            if !uses_text {
                source.library_spell = known;
                source.reading = Default::default();
                source.reading.is_partly_idle = true;
            }
        }
    }

    /// The usage limits of a feature, and of the feature that offers it as an option.
    fn limits(&self, index: usize) -> impl Iterator<Item = Limit> {
        let indices = [index].into_iter().chain(self.features[index].option_of);
        indices.filter_map(|index| Limit::from_title(&self.features[index].title))
    }

    fn made_of_its_deed(&self, source: &Read, action: &Deed, is_magic: bool) -> Move {
        let mut tags = Vec::new();
        if let Some(attack) = action.attack {
            tags.push(if attack.is_melee { "melee" } else { "ranged" }.into());
            tags.extend((!attack.is_a_spell).then(|| "weapon".into()));
        }
        if is_magic || action.attack.is_some_and(|attack| attack.is_a_spell) {
            tags.push("magic".into());
        }
        let level = source.title.spell_level;
        if let Some(level) = level {
            tags.push("spell".into());
            tags.push(if level == 0 { "cantrip".into() } else { format!("level{level}") });
        }
        let mut candidate =
            Maker { name: &source.title.name, deed: action, tags, turn: self.turn }.make();
        candidate.spell = level.map(|level| Cast {
            level,
            takes_a_slot: source.takes_a_slot,
            timing: Timing::Main,
            is_lasting: false,
            blasts: None,
        });
        if source.takes_a_slot {
            candidate.spend("spell", 1);
        }
        candidate.action.concentration =
            source.feature.name.contains("Concentration").then_some(true);
        candidate
    }

    fn own_moves(&self, index: usize) -> Vec<Move> {
        let source = &self.features[index];
        let (action, plan) = (&source.reading.deed, &source.reading.plan);
        let frequency = if source.takes_a_slot { Supply::Slots } else { Supply::AtWill };
        let written_out = source.library_spell.map(|spell| Listed::new(spell, frequency, None));
        let spells = source.casting.iter().flat_map(|casting| &casting.spells).chain(&written_out);
        let mut candidates = Vec::<Move>::new();
        for spell in spells.filter_map(|listed| self.caster.cast(listed)) {
            if !candidates.iter().any(|other| other.action.name == spell.action.name) {
                candidates.push(spell);
            }
        }
        // A feature may extend another attack: "Makes one bite attack against a target that it is
        // grappling. If the attack hits…"
        let adds_effects =
            action.harms() || !action.needs.is_empty() || action.crowd == Crowd::Each;
        let base = match &plan.routines[..] {
            [routine] if adds_effects => match routine.calls.first().map(|call| &call.picks[..]) {
                Some([Pick::Feature(base)]) => Some(&self.features[*base]),
                _ => None,
            },
            _ => None,
        };
        match base.filter(|base| base.reading.deed.attack.is_some()) {
            Some(base) => {
                let mut extended =
                    Deed { needs: action.needs.clone(), ..base.reading.deed.clone() };
                extended.keeps_to_the_held = false;
                if action.crowd == Crowd::Each {
                    (extended.crowd, extended.area) = (action.crowd, action.area);
                }
                extended.marks.retain(|_| action.marks.is_empty());
                extended.add_riders(action, &[]);
                candidates.push(self.made_of_its_deed(source, &extended, base.is_magic));
            }
            None if action.does_anything()
                && plan.is_empty()
                && source.reading.charges_with.is_none() =>
            {
                candidates.push(self.made_of_its_deed(source, action, source.is_magic))
            }
            None => {}
        }
        self.bound(index, candidates)
    }

    /// Applies a feature's usage limits and requirements to its candidates.
    fn bound(&self, index: usize, mut candidates: Vec<Move>) -> Vec<Move> {
        let source = &self.features[index];
        for candidate in &mut candidates {
            candidate.limits.extend(self.limits(index));
            if let Some(needs) = &source.title.needs {
                and(&mut candidate.action.needs, needs);
            }
            // With a requirement that was not understood, only an attack is assumed to be worth
            // using.
            let has_unknown_requirement = source.reading.has_an_unread_proviso
                || source.title.unread.is_some() && candidate.limits.is_empty();
            if has_unknown_requirement
                && candidate.action.to_hit.is_none()
                && candidate.action.strikes.is_empty()
            {
                candidate.worth = 0.0;
            }
        }
        candidates
    }

    fn moves_of(&self, pick: &Pick) -> Vec<Move> {
        let features = self.features.iter().zip(&self.own).enumerate();
        let of_features = |matches: &dyn Fn(usize, &Read) -> bool| -> Vec<Move> {
            let matching = features.clone().filter(|(index, (source, _))| matches(*index, source));
            matching.flat_map(|(_, (_, candidates))| candidates.clone()).collect()
        };
        let spells = |only_cantrips: bool| {
            let mut all = self.own.concat();
            all.retain(|cast| cast.spell.is_some_and(|spell| spell.level == 0 || !only_cantrips));
            all.retain(|cast| cast.can_be_called() && !cast.is_only_when_needed());
            all
        };
        match *pick {
            Pick::Feature(index) if self.features[index].casting.is_some() => spells(false),
            Pick::Feature(index) => {
                of_features(&|other, source| other == index || source.option_of == Some(index))
            }
            Pick::Cantrip => spells(true),
            Pick::AnySpell => spells(false),
            Pick::Spell(spell, level) => {
                Vec::from_iter(self.caster.cast(&Listed::new(spell, Supply::AtWill, level)))
            }
            Pick::Attack { is_melee } => {
                let mut all = of_features(&|_, source| source.feature.section == Section::Actions);
                all.retain(Move::is_a_plain_attack);
                let is_wanted =
                    |attack: &Move| is_melee.is_none_or(|wanted| attack.is_melee() == wanted);
                if all.iter().any(is_wanted) {
                    all.retain(is_wanted);
                }
                all
            }
        }
    }

    /// `None` if what was parsed from the feature cannot be used.
    fn moves(&self, index: usize, attributes: &mut Body) -> Option<Converted> {
        let source @ Read { feature, title, reading: parsed, .. } = &self.features[index];
        let resolve = &|pick: &Pick| self.moves_of(pick);
        if feature.section >= Section::MythicActions {
            return None;
        }
        if title.is_a_multiattack() {
            let routine = Multiattack::of(&parsed.plan, resolve)?;
            let is_complete = !routine.is_doubtful;
            if routine.spare_attacks > 0 {
                attributes.entry.refill.extend(stats(&[(SPARE_ATTACKS, routine.spare_attacks)]));
            }
            let mut candidates =
                self.bound(index, routine.moves(&title.name, parsed.plan.is_spread));
            candidates.extend(
                parsed.follows_a_hit_with.and_then(|attack| self.after_a_hit(attack, &title.name)),
            );
            return Some(Converted { candidates, is_complete });
        }
        let (mut candidates, mut is_complete) = (self.own[index].clone(), true);
        if candidates.is_empty() && !parsed.plan.is_empty() {
            candidates = self.bound(index, multiattack::called(&parsed.plan, resolve)?);
            is_complete = !parsed.deed.does_anything();
            let is_alone = candidates.len() == 1;
            for candidate in &mut candidates {
                name_after(candidate, &title.name, feature.section, is_alone);
            }
        }
        for candidate in &mut candidates {
            set_timing(candidate, source)?;
        }
        for passive in parsed.gifts.iter().filter(|_| feature.section != Section::LegendaryActions)
        {
            candidates.extend(match passive {
                Gift::CombatantDef { attack: Some(attack), .. } => {
                    self.rampage(*attack, &title.name)
                }
                passive => attributes.give(passive, title),
            });
        }
        candidates.extend(parsed.charges_with.and_then(|attack| self.charge(attack, source)));
        candidates.extend(parsed.pounces_with.and_then(|attack| self.pounce(attack, &title.name)));
        Some(Converted { candidates, is_complete })
    }
}

/// Sets when a candidate is used: on its turn, for free, or on a trigger. `None` if the text does not say.
fn set_timing(candidate: &mut Move, source: &Read) -> Option<()> {
    let Read { feature, reading: parsed, .. } = source;
    candidate.action.cooldown = formula(1).filter(|_| parsed.deed.is_once_a_round);
    match (feature.section, parsed.occasion, candidate.timing()) {
        (Section::LegendaryActions, None, Timing::Main) => {
            let points = source.title.cost.unwrap_or(1);
            candidate.action.spend.iter_mut().for_each(|cost| _ = cost.remove("spell"));
            candidate.answer(Trigger::TurnEnd, Relation::Other);
            candidate.spend("legendary", points);
            candidate.worth /= f64::from(points);
        }
        (Section::LegendaryActions, ..) => return None,
        (Section::Traits | Section::Reactions, Some(trigger), Timing::Main) => {
            set_trigger(candidate, trigger);
            match feature.section {
                Section::Reactions => candidate.spend("reaction", 1),
                _ => candidate.action.passive = Some(true),
            }
        }
        (_, Some(_), _) => return None,
        (_, None, Timing::Free | Timing::Answer) => {}
        (Section::BonusActions, ..) => candidate.make_free(),
        _ if parsed.is_a_bonus_action => candidate.make_free(),
        (Section::Actions, ..) => {}
        (Section::Traits, ..) if source.casting.is_some() => {}
        _ => return None,
    }
    Some(())
}

/// Names a candidate after the feature that uses it. A spell keeps its own name, for the log.
fn name_after(candidate: &mut Move, feature: &str, section: Section, is_alone: bool) {
    candidate.action.name = match &candidate.action.name {
        name if candidate.timing() != Timing::Main
            || is_same_name(name, feature) && candidate.spell.is_some() =>
        {
            return;
        }
        name if name.is_empty()
            || is_alone && candidate.spell.is_none() && !is_same_name(name, feature) =>
        {
            feature.into()
        }
        name if is_same_name(name, feature) => {
            let kind = section.heading().split(' ').next().unwrap_or_default();
            format!("{name} ({})", kind.to_lowercase())
        }
        name => format!("{name} ({feature})"),
    }
}

fn set_trigger(candidate: &mut Move, trigger: Occasion) {
    let is_harmful = candidate.aims_at_enemies();
    let subject =
        if matches!(trigger, Occasion::Near(_)) { Relation::Enemy } else { Relation::Itself };
    candidate.answer(trigger.trigger(), subject);
    let action = &mut candidate.action;
    match trigger {
        Occasion::Near(area) => {
            (action.target, action.targets) = (Some(TargetRule::Subject), None);
            and(&mut action.when, &format!("dice(1, enemies) <= {}", area.formula()));
        }
        Occasion::Hit { only_in_melee: true } => and(&mut action.needs, "event.is(\"melee\")"),
        _ => {}
    }
    if is_harmful && matches!(trigger, Occasion::Hit { .. } | Occasion::Damaged) {
        action.by = Some(Relation::Enemy);
        action.target = action.targets.as_ref().map(|_| TargetRule::Random);
    }
}
