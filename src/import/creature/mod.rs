//! Makes one of our combatants of a stat block.

pub mod body;
mod features;
mod moves;
mod notes;
mod openings;
mod routines;
mod spells;
mod strikes;
mod tactics;

use std::collections::HashSet;

use body::Body;
use features::{MOST_FEATURES, Read};
use moves::{Cast, Limit, Move, Timing, and, formula, list, stats};
use notes::{Note, note};
use routines::{Multiattack, SPARE_ATTACKS};
use spells::Caster;
use strikes::Maker;

use super::grammar::names::{Spell, spell};
use super::grammar::weight::Weight;
use super::grammar::words::{plain, words};
use super::reading::Occasion;
use super::reading::casting::{Casting, Listed, Supply};
use super::reading::deed::{Crowd, Deed};
use super::reading::gifts::Gift;
use super::reading::plan::Pick;
use super::stat_block::{Section, StatBlock, Usage};
use crate::battle::compiled::{Relation, TargetRule, Until};
use crate::scenario::model::{CombatantDef, Effect, is_same_name};
use crate::scenario::shapes::TextOr;
use crate::terms::Trigger;

const USUAL_LEGENDARY_ACTIONS: i32 = 3;

struct Creature {
    features: Vec<Read>,
    caster: Caster,
    /// The damage that one turn of a hero's is worth against it.
    turn: f64,
    /// For each feature, the moves that need no other.
    own: Vec<Vec<Move>>,
}

pub fn entry(block: &StatBlock) -> CombatantDef {
    let (creature, mut body) = (Creature::of(block), Body::of(block));
    let (mut moves, mut notes) = (Vec::new(), Vec::new());
    for (at, read) in creature.features.iter().enumerate() {
        let made = creature.moves(at, &mut body);
        notes.extend(note(
            read,
            at,
            made.as_ref().map(|(it, is_whole)| (it.is_empty(), *is_whole)),
        ));
        moves.extend(made.into_iter().flat_map(|made| made.0));
    }
    moves.extend(creature.openings(&moves));
    // What a Multiattack brings with it is never worth a turn of its own.
    let is_brought =
        |it: &&Move| it.action.trigger == Some(Trigger::Acting) && it.action.of.is_none();
    let brought: Vec<_> =
        moves.iter().filter(is_brought).map(|it| it.action.name.clone()).collect();
    moves.retain(|it| it.timing() != Timing::Main || !brought.contains(&it.action.name));
    let mut lasting = HashSet::new();
    moves.retain(|it| {
        it.spell.is_none_or(|spell| !spell.is_lasting) || lasting.insert(it.action.from.clone())
    });
    if moves.iter().any(|it| it.spell.is_some()) {
        body.entry.stats.extend(creature.caster.stats.clone());
        body.entry.refill.extend(stats(&[("spell", 1), ("reaction", 1)]));
    }
    let (actions, lost) = tactics::arrange(moves, &mut body.entry.stats);
    let lost =
        lost.into_iter().chain(block.features.iter().skip(MOST_FEATURES).map(|it| it.name.clone()));
    let lost: Vec<_> = lost.take(20).collect();
    notes.extend((!lost.is_empty()).then(|| {
        Note::of(Weight::Grave, true, 0, format!("Further actions: {}", lost.join(", ")))
    }));
    notes.extend(body.notes.into_iter().map(|text| Note::of(Weight::Weighty, true, 0, text)));
    notes.sort();
    let mut entry = body.entry;
    let uses = creature.features.iter().find_map(|it| it.reading.legendary_uses);
    let refills = stats(&[("reaction", 1), ("legendary", uses.unwrap_or(USUAL_LEGENDARY_ACTIONS))]);
    let is_spent = |stat: &String| {
        actions.iter().flat_map(|it| it.spend.iter()).any(|way| way.contains_key(stat))
    };
    entry.refill.extend(refills.into_iter().filter(|it| is_spent(&it.0)));
    let charges = creature.features.iter().any(|it| it.reading.deed.asks_about("Charging"));
    // With no map, a creature is taken to charge once, on its first turn.
    let charging = Effect { until: Some(Until::BearerTurnEnd), ..String::from("Charging").into() };
    CombatantDef {
        effect: list(charges.then_some(charging)),
        actions: list(actions),
        traits: list(body.traits),
        notes: list(notes.into_iter().map(|note| TextOr::Text(note.text))),
        ..entry
    }
}

impl Creature {
    fn of(block: &StatBlock) -> Self {
        let (mut features, turn) =
            (features::read_all(block), 3.0 + 2.0 * block.challenge_as_a_number());
        let own_dc = features.iter().find_map(|it| it.reading.plan.spell_dc);
        let alone = Casting { dc: own_dc, ..Casting::default() };
        let castings: Vec<_> =
            features.iter().filter_map(|it| it.casting.as_ref()).chain([&alone]).collect();
        let caster = Caster::of(block, &castings, turn);
        for Read { reading, .. } in &mut features {
            let other = reading.plan.spell_dc.filter(|dc| *dc != caster.dc);
            reading.unread.extend(other.map(|dc| format!("Its DC of {dc}.")));
        }
        for casting in features.iter_mut().filter_map(|it| it.casting.as_mut()) {
            casting.unknown.extend(
                casting.dc.filter(|dc| *dc != caster.dc).map(|dc| format!("their DC of {dc}")),
            );
        }
        let mut creature = Self { features, caster, turn, own: Vec::new() };
        creature.settle_written_spells();
        creature.own = (0..creature.features.len()).map(|at| creature.own_moves(at)).collect();
        creature
    }

    /// Some books write a spell out among the actions. That text stands if it does damage or all of
    /// it was understood, and else the library's spell does.
    fn settle_written_spells(&mut self) {
        for at in 0..self.features.len() {
            let Read { title, reading, .. } = &self.features[at];
            let (Some(level), name) = (title.spell_level, title.name.to_lowercase()) else {
                continue;
            };
            let known = spell(&words(&plain(&name)));
            let is_its_own = known.is_none()
                || reading.deed.doses().next().is_some()
                || reading.deed.harms() && reading.unread.is_empty();
            let mut supply = (level == 0)
                .then_some(Supply::AtWill)
                .or(self.caster.has_slots.then_some(Supply::Slots));
            for casting in self.features.iter_mut().filter_map(|it| it.casting.as_mut()) {
                supply = casting
                    .spells
                    .iter()
                    .find(|it| Some(it.spell) == known)
                    .map(|it| it.supply)
                    .or(supply);
                casting
                    .spells
                    .retain(|it| Some(it.spell) != known || known == Some(Spell::Peaceful));
                casting
                    .unknown
                    .iter_mut()
                    .for_each(|it| *it = it.replace(&name, "").trim_matches([' ', ',']).into());
                casting.unknown.retain(|it| !it.is_empty());
            }
            let read = &mut self.features[at];
            match (supply, read.title.usage) {
                (Some(Supply::PerDay(times)), None) => {
                    read.title.usage = Some(Usage::Uses(times.min(1_000)))
                }
                (None, None) => {
                    (read.title.usage, read.title.unread) =
                        (Some(Usage::Uses(1)), Some("It is taken to be cast once.".into()))
                }
                _ => {}
            }
            read.takes_a_slot =
                supply == Some(Supply::Slots) && level > 0 && read.title.usage.is_none();
            if !is_its_own {
                (read.library_spell, read.reading) = (known, Default::default());
                read.reading.is_partly_idle = true;
            }
        }
    }

    fn limits(&self, at: usize) -> impl Iterator<Item = Limit> {
        let titles = [Some(at), self.features[at].option_of]
            .into_iter()
            .flatten()
            .map(|at| &self.features[at].title);
        titles.filter_map(|title| Some(Limit { name: title.name.clone(), usage: title.usage? }))
    }

    fn made_of_its_deed(&self, read: &Read, deed: &Deed, is_magic: bool) -> Move {
        let mut tags = Vec::new();
        if let Some(attack) = deed.attack {
            tags.push(if attack.is_melee { "melee" } else { "ranged" }.into());
            tags.extend((!attack.is_a_spell).then(|| "weapon".into()));
        }
        tags.extend(
            (is_magic || deed.attack.is_some_and(|it| it.is_a_spell)).then(|| "magic".into()),
        );
        let level = read.title.spell_level;
        let rank =
            level.map(|level| if level == 0 { "cantrip".into() } else { format!("level{level}") });
        tags.extend(rank.into_iter().flat_map(|rank| ["spell".into(), rank]));
        let mut made = Maker { name: &read.title.name, deed, tags, turn: self.turn }.make();
        made.spell = level.map(|level| Cast {
            level,
            takes_a_slot: read.takes_a_slot,
            timing: Timing::Main,
            is_lasting: false,
            blasts: None,
        });
        if read.takes_a_slot {
            made.spend("spell", 1);
        }
        made.action.concentration = read.feature.name.contains("Concentration").then_some(true);
        made
    }

    fn own_moves(&self, at: usize) -> Vec<Move> {
        let read = &self.features[at];
        let (deed, plan) = (&read.reading.deed, &read.reading.plan);
        let supply = if read.takes_a_slot { Supply::Slots } else { Supply::AtWill };
        let written = read.library_spell.map(|spell| Listed {
            spell,
            supply,
            level: None,
            is_only_for_itself: false,
            is_ready: false,
        });
        let listed = read.casting.iter().flat_map(|it| &it.spells).chain(&written);
        let mut moves = Vec::<Move>::new();
        for cast in listed.filter_map(|it| self.caster.cast(it)) {
            moves.extend(
                (!moves.iter().any(|it| it.action.name == cast.action.name)).then_some(cast),
            );
        }
        // "Makes one bite attack against a target that it is grappling. If the attack hits…"
        let adds_to_it = deed.harms() || !deed.needs.is_empty() || deed.crowd == Crowd::Each;
        let borrowed = match (&plan.routines[..], adds_to_it) {
            ([routine], true) => match routine.calls.first().map(|call| &call.picks[..]) {
                Some([Pick::Feature(other)]) => {
                    Some(&self.features[*other]).filter(|it| it.reading.deed.attack.is_some())
                }
                _ => None,
            },
            _ => None,
        };
        match borrowed {
            Some(other) => {
                let mut whole = Deed { needs: deed.needs.clone(), ..other.reading.deed.clone() };
                whole.keeps_to_the_held = false;
                if deed.crowd == Crowd::Each {
                    (whole.crowd, whole.area) = (deed.crowd, deed.area);
                }
                whole.marks.retain(|_| deed.marks.is_empty());
                whole.add_riders(deed, &[]);
                moves.push(self.made_of_its_deed(read, &whole, other.is_magic));
            }
            None if deed.does_anything()
                && plan.is_empty()
                && read.reading.charges_with.is_none() =>
            {
                moves.push(self.made_of_its_deed(read, deed, read.is_magic))
            }
            None => {}
        }
        self.bound(at, moves)
    }

    /// With the limits of the feature that they are of.
    fn bound(&self, at: usize, mut moves: Vec<Move>) -> Vec<Move> {
        let read = &self.features[at];
        for it in &mut moves {
            it.limits.extend(self.limits(at));
            read.title.needs.iter().for_each(|needs| and(&mut it.action.needs, needs));
            // What it is only for is not known, so only an attack is taken to be worth trying.
            let is_in_doubt = read.reading.has_an_unread_proviso
                || read.title.unread.is_some() && it.limits.is_empty();
            if is_in_doubt && it.action.to_hit.is_none() && it.action.strikes.is_empty() {
                it.worth = 0.0;
            }
        }
        moves
    }

    fn moves_of(&self, pick: &Pick) -> Vec<Move> {
        let of = |is_it: &dyn Fn(usize, &Read) -> bool| -> Vec<Move> {
            let features = self.features.iter().enumerate().filter(|(at, read)| is_it(*at, read));
            features.flat_map(|(at, _)| self.own[at].clone()).collect()
        };
        let spells = |is_it: &dyn Fn(Cast) -> bool| {
            let all = of(&|_, _| true).into_iter().filter(|it| it.spell.is_some_and(is_it));
            all.filter(|it| it.can_be_called() && !it.is_only_when_needed()).collect()
        };
        match *pick {
            Pick::Feature(at) if self.features[at].casting.is_some() => spells(&|_| true),
            Pick::Feature(at) => of(&|other, read| other == at || read.option_of == Some(at)),
            Pick::Cantrip => spells(&|spell| spell.level == 0),
            Pick::AnySpell => spells(&|_| true),
            Pick::Spell(spell, level) => Vec::from_iter(self.caster.at_will(spell, level)),
            Pick::Attack { is_melee } => {
                let mut all = of(&|_, read| read.feature.section == Section::Actions);
                all.retain(|it| it.is_a_plain_attack());
                let is_wanted = |it: &Move| is_melee.is_none_or(|wanted| it.is_melee() == wanted);
                if all.iter().any(is_wanted) {
                    all.retain(is_wanted);
                }
                all
            }
        }
    }

    /// With whether they are all that was read of the feature. `None` if that cannot be used.
    fn moves(&self, at: usize, body: &mut Body) -> Option<(Vec<Move>, bool)> {
        let Read { feature, title, reading, .. } = &self.features[at];
        let moves_of = &|pick: &Pick| self.moves_of(pick);
        if feature.section >= Section::MythicActions {
            return None;
        }
        if title.is_a_multiattack() {
            let routine = Multiattack::of(&reading.plan, moves_of)?;
            let (is_whole, spare) = (!routine.is_doubtful, routine.spare_attacks);
            body.entry
                .refill
                .extend(stats(&[(SPARE_ATTACKS, spare)]).into_iter().filter(|_| spare > 0));
            let mut moves = self.bound(at, routine.moves(&title.name, reading.plan.is_spread));
            moves.extend(
                reading.follows_a_hit_with.and_then(|attack| self.after_a_hit(attack, &title.name)),
            );
            return Some((moves, is_whole));
        }
        let (mut moves, mut is_whole) = (self.own[at].clone(), true);
        if moves.is_empty() && !reading.plan.is_empty() {
            moves = self.bound(at, routines::called(&reading.plan, moves_of)?);
            is_whole = !reading.deed.does_anything();
            let is_alone = moves.len() == 1;
            moves.iter_mut().for_each(|it| name_after(it, &title.name, feature.section, is_alone));
        }
        let placed = moves.into_iter().map(|it| self.place(it, &self.features[at]));
        let mut moves = placed.collect::<Option<Vec<_>>>()?;
        for gift in reading.gifts.iter().filter(|_| feature.section != Section::LegendaryActions) {
            match gift {
                Gift::CombatantDef { attack: Some(attack), .. } => {
                    moves.extend(self.rampage(*attack, &title.name))
                }
                gift => moves.extend(body.give(gift, title)),
            }
        }
        moves.extend(
            reading.charges_with.and_then(|attack| self.charge(attack, &self.features[at])),
        );
        moves.extend(reading.pounces_with.and_then(|attack| self.pounce(attack, &title.name)));
        Some((moves, is_whole))
    }

    /// Says when it can be taken. `None` if the text does not.
    fn place(&self, mut it: Move, read: &Read) -> Option<Move> {
        let Read { feature, reading, .. } = read;
        it.action.cooldown = formula(1).filter(|_| reading.deed.is_once_a_round);
        match (feature.section, reading.occasion, it.timing()) {
            (Section::LegendaryActions, None, Timing::Main) => {
                let cost = read.title.cost.unwrap_or(1);
                it.action.spend.iter_mut().for_each(|way| _ = way.remove("spell"));
                it.answer(Trigger::TurnEnd, Relation::Other);
                it.spend("legendary", cost);
                it.worth /= f64::from(cost);
            }
            (Section::LegendaryActions, ..) => return None,
            (Section::Traits | Section::Reactions, Some(occasion), Timing::Main) => {
                answer(&mut it, occasion);
                match feature.section {
                    Section::Reactions => it.spend("reaction", 1),
                    _ => it.action.passive = Some(true),
                }
            }
            (_, Some(_), _) => return None,
            (_, None, Timing::Free | Timing::Answer) => {}
            (Section::BonusActions, ..) => it.make_free(),
            _ if reading.is_a_bonus_action => it.make_free(),
            (Section::Actions, ..) => {}
            (Section::Traits, ..) if read.casting.is_some() => {}
            _ => return None,
        }
        Some(it)
    }
}

/// A spell keeps its name, so that it is known in the log.
fn name_after(it: &mut Move, feature: &str, section: Section, is_alone: bool) {
    it.action.name = match &it.action.name {
        own if it.timing() != Timing::Main || is_same_name(own, feature) && it.spell.is_some() => {
            return;
        }
        own if own.is_empty() || is_alone && it.spell.is_none() && !is_same_name(own, feature) => {
            feature.into()
        }
        own if is_same_name(own, feature) => format!(
            "{own} ({})",
            section.heading().split(' ').next().unwrap_or_default().to_lowercase()
        ),
        own => format!("{own} ({feature})"),
    }
}

fn answer(it: &mut Move, occasion: Occasion) {
    let is_harmful = it.aims_at_enemies();
    it.answer(
        occasion.trigger(),
        if matches!(occasion, Occasion::Near(_)) { Relation::Enemy } else { Relation::Itself },
    );
    let action = &mut it.action;
    match occasion {
        Occasion::Near(area) => {
            (action.target, action.targets) = (Some(TargetRule::Subject), None);
            and(&mut action.when, &format!("dice(1, enemies) <= {}", area.formula()));
        }
        Occasion::Hit { only_in_melee: true } => and(&mut action.needs, "event.is(\"melee\")"),
        _ => {}
    }
    if is_harmful && matches!(occasion, Occasion::Hit { .. } | Occasion::Damaged) {
        action.by = Some(Relation::Enemy);
        action.target = action.targets.as_ref().map(|_| TargetRule::Random);
    }
}
