//! Positions: states packed into a few bytes, so that states with the same future become one.
//!
//! Whatever differs from the battle's start is packed, unless `StateKeyMask` shows that it cannot bear on
//! the rest of the battle.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use indexmap::IndexSet;

use super::Matchup;
use super::graph::{Node, make_room};
use super::matters::StateKeyMask;
use crate::battle::State;
use crate::battle::state::{OpenTurn, TurnKind};
use crate::combatant::{Combatant, Life};
use crate::effects::Effect;
use crate::event::Nobody;
use crate::terms::{CombatantId, Element};
use crate::turn_order::Agenda;

/// Every position met so far, numbered in the order of meeting.
pub struct Positions {
    packer: Packer,
    bytes: Vec<u8>,
    /// Position `n` is `bytes[ends[n]..ends[n + 1]]`.
    ends: Vec<usize>,
    index: HashTable<Node>,
    key: Vec<u8>,
}

impl Positions {
    pub fn new(matchup: Matchup, matters: StateKeyMask) -> Self {
        Self::packed_by(Packer::new(matchup, matters))
    }

    /// None yet, of the same battle.
    pub fn like_these(&self) -> Self {
        Self::packed_by(self.packer.clone())
    }

    fn packed_by(packer: Packer) -> Self {
        let (bytes, key) = (Vec::new(), Vec::new());
        Self { packer, bytes, ends: vec![0], index: HashTable::new(), key }
    }

    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn memory(&self) -> usize {
        self.bytes.capacity()
            + self.ends.capacity() * 8
            + self.index.capacity() * 6
            + self.packer.effects.capacity() * 100
            + self.packer.agendas.capacity() * (100 + 50 * self.packer.base_numbers.len())
    }

    /// Its number, which is a new one if it was not met before.
    pub fn enter(&mut self, state: &State) -> Node {
        self.enter_with(state, &[])
    }

    /// With more to tell it from others by. Such a one cannot be unpacked.
    pub fn enter_with(&mut self, state: &State, more: &[u8]) -> Node {
        let Self { packer, bytes, ends, index, key } = self;
        key.clear();
        if !more.is_empty() {
            put(key, more.len() as u64);
            key.extend_from_slice(more);
        }
        packer.pack(state, key);
        let hash = |key: &[u8]| FixedState::default().hash_one(key);
        let key_of = |node: &Node| &bytes[ends[*node as usize]..ends[*node as usize + 1]];
        if let Some(node) = index.find(hash(key), |node| key_of(node) == key) {
            return *node;
        }
        let node = ends.len() as Node - 1;
        index.insert_unique(hash(key), node, |node| hash(key_of(node)));
        make_room(bytes, key.len()).extend_from_slice(key);
        make_room(ends, 1).push(bytes.len());
        node
    }

    pub fn unpack(&self, node: Node, state: &mut State) {
        let key = &self.bytes[self.ends[node as usize]..self.ends[node as usize + 1]];
        self.packer.unpack(Key(key.iter()), state);
    }
}

/// Turns that have had about as many answers are taken to be as far from the limit.
const ANSWERS_ALIKE: u16 = 100;

const LIFE: u8 = 0x0f;
const GONE: u8 = 15;
const FALLEN: u8 = 0x10;
const ACTED: u8 = 0x20;
const DELAYED: u8 = 0x40;
const ELEMENTS: &[Element] = <Element as strum::VariantArray>::VARIANTS;

/// What a combatant has beside its health, its flags and its effects.
#[derive(Clone, Copy, PartialEq)]
struct Numbers {
    max_health: i32,
    initiative: i32,
    armor: i32,
    charge: i64,
    element: Option<Element>,
}

impl Numbers {
    fn in_a_row(self) -> [i64; 5] {
        let Self { max_health, initiative, armor, charge, element } = self;
        let element = element.map_or(0, |element| 1 + element as i64);
        [max_health.into(), initiative.into(), armor.into(), charge, element]
    }
}

#[derive(Clone)]
struct Packer {
    /// Supplies whatever a position leaves out.
    base: State,
    base_numbers: Vec<Numbers>,
    /// Whose each of the stats is, then each of the counters, and then each supply.
    owners: Vec<CombatantId>,
    matters: StateKeyMask,
    max_turns: u32,
    effects: IndexSet<Effect, FixedState>,
    /// The first is the empty one.
    agendas: IndexSet<Agenda, FixedState>,
}

fn numbers(one: &Combatant) -> Numbers {
    // Taken apart, so that a new field cannot be forgotten.
    let Combatant {
        max_health,
        base_initiative,
        base_armor,
        charge,
        element,
        // No rule changes these.
        id: _,
        team: _,
        // These are packed by themselves.
        health: _,
        life: _,
        gone: _,
        has_fallen: _,
        acted: _,
        delayed: _,
        conditions: _,
    } = *one;
    Numbers { max_health, initiative: base_initiative, armor: base_armor, charge, element }
}

fn flags(one: &Combatant, has_a_future: bool) -> u8 {
    let life = match one.life {
        Life::Standing => 0,
        Life::Dead if one.gone => GONE,
        Life::Dead => 1,
        Life::Stable => 2,
        Life::Scenery => 12,
        Life::Awaited => 13,
        Life::Left => 14,
        Life::Down { successes, failures } => 3 + successes * 3 + failures,
    };
    let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
    let turn = flag(ACTED, one.acted & has_a_future) | flag(DELAYED, one.delayed);
    life | flag(FALLEN, one.has_fallen) | turn
}

fn unpack_flags(flags: u8, one: &mut Combatant) {
    one.life = match flags & LIFE {
        0 => Life::Standing,
        1 | GONE => Life::Dead,
        2 => Life::Stable,
        12 => Life::Scenery,
        13 => Life::Awaited,
        14 => Life::Left,
        saves => Life::Down { successes: (saves - 3) / 3, failures: saves % 3 },
    };
    (one.has_fallen, one.gone) = (flags & FALLEN != 0, flags & LIFE == GONE);
    (one.acted, one.delayed) = (flags & ACTED != 0, flags & DELAYED != 0);
}

impl Packer {
    fn new(matchup: Matchup, matters: StateKeyMask) -> Self {
        let compiled = matchup.compiled;
        let mut base = matchup.from.unwrap_or(&compiled.blank).clone();
        base.sort_by_initiative(&mut Nobody);
        let of_stats =
            base.ids().flat_map(|id| std::iter::repeat_n(id, compiled.words.stats.len()));
        let of_counters =
            base.ids().flat_map(|id| std::iter::repeat_n(id, compiled.profile(id).counters));
        let of_supplies = base.ids().filter(|_| matters.rested);
        let of_supplies =
            of_supplies.flat_map(|id| std::iter::repeat_n(id, compiled.profile(id).supplies.len()));
        Self {
            base_numbers: base.combatants().iter().map(numbers).collect(),
            owners: of_stats.chain(of_counters).chain(of_supplies).collect(),
            matters,
            max_turns: compiled.max_turns,
            effects: IndexSet::default(),
            agendas: IndexSet::from_iter([Agenda::default()]),
            base,
        }
    }

    fn pack(&mut self, state: &State, key: &mut Vec<u8>) {
        put(key, state.open.map_or(0, |open| 1 + open.actor.index() as u64));
        if let Some(OpenTurn { actor: _, kind, free_taken, main_taken, extra_actions }) = state.open
        {
            key.extend([extra_actions, (state.answers / ANSWERS_ALIKE) as u8]);
            key.push(
                u8::from(free_taken) | u8::from(main_taken.is_some()) << 1 | (kind as u8) << 2,
            );
            put_signed(key, main_taken.unwrap_or(0).into());
        }
        put(key, state.turn.min(self.matters.last_turn).into());
        put(key, state.order().round.min(self.matters.last_round).into());
        let (goes_on, order) = (state.outcome.is_none(), state.order().list());
        let is_reordered = goes_on && order != self.base.order().list();
        let agenda =
            if goes_on && !state.agenda().is_empty() { self.number_of(state.agenda()) } else { 0 };
        put(key, agenda << 1 | u64::from(is_reordered));
        if is_reordered {
            order.iter().for_each(|id| put(key, id.index() as u64));
        }
        let the_dead_matter = self.matters.the_dead;
        let leads_on = !goes_on && state.outcome == self.matters.leads_on;
        let has_a_future =
            |one: &Combatant| leads_on || goes_on && (the_dead_matter || one.is_alive());
        let everyone = state.combatants();
        key.extend(everyone.iter().map(|one| flags(one, has_a_future(one))));
        everyone.iter().for_each(|one| put(key, one.health as u64));
        for (at, one) in everyone.iter().enumerate() {
            if !one.conditions.is_empty() || numbers(one) != self.base_numbers[at] {
                self.pack_changes(one, goes_on, has_a_future(one), key);
            }
        }
        put(key, 0);
        let base = &self.base;
        let now = state.stats.iter().chain(&state.counters).chain(&state.rested);
        let was = base.stats.iter().chain(&base.counters).chain(&base.rested);
        for (at, (now, was)) in now.zip(was).take(self.owners.len()).enumerate() {
            if now != was && has_a_future(state.one(self.owners[at])) {
                put(key, at as u64);
                put_signed(key, (*now).into());
            }
        }
    }

    fn number_of(&mut self, agenda: &Agenda) -> u64 {
        let known = self.agendas.get_index_of(agenda);
        known.unwrap_or_else(|| self.agendas.insert_full(agenda.clone()).0) as u64
    }

    /// Who it is, and its numbers and effects; unless nothing that matters of them has changed.
    #[inline(never)]
    fn pack_changes(
        &mut self,
        one: &Combatant,
        goes_on: bool,
        has_a_future: bool,
        key: &mut Vec<u8>,
    ) {
        let base = self.base_numbers[one.id.index()];
        let mut own = if has_a_future { numbers(one) } else { base };
        own.initiative = match self.matters.initiative && goes_on {
            true if has_a_future => own.initiative,
            // Even a dead one's holds its place in the order.
            true => one.initiative(),
            false => base.initiative,
        };
        if !self.matters.max_health[one.team.index()] {
            own.max_health = base.max_health;
        }
        debug_assert!(self.matters.initiative || !one.influence().changes_initiative());
        let bears = has_a_future && !one.conditions.is_empty();
        if own == base && !bears {
            return;
        }
        put(key, 1 + one.id.index() as u64);
        own.in_a_row()
            .iter()
            .zip(base.in_a_row())
            .for_each(|(own, base)| put_signed(key, own - base));
        for effect in one.conditions.effects().filter(|_| bears) {
            let source =
                effect.source.filter(|_| self.matters.sources || effect.ties.heed_the_source());
            put(key, 1 + self.number_of_effect(Effect { source, ..effect }));
        }
        put(key, 0);
    }

    /// To look through a few is quicker than to hash one.
    fn number_of_effect(&mut self, effect: Effect) -> u64 {
        let among_the_first = self.effects.iter().take(4).position(|known| *known == effect);
        among_the_first.unwrap_or_else(|| self.effects.insert_full(effect).0) as u64
    }

    fn unpack(&self, mut key: Key, state: &mut State) {
        state.clone_from(&self.base);
        state.answers = 0;
        state.open = key.next().checked_sub(1).map(|actor| {
            let (extra_actions, answers) = (key.next() as u8, key.next() as u16);
            let (taken, cost) = (key.next(), key.signed() as i32);
            state.answers = answers * ANSWERS_ALIKE;
            OpenTurn {
                extra_actions,
                actor: CombatantId::at(actor as usize),
                kind: [TurnKind::Own, TurnKind::Extra, TurnKind::Declaring][taken as usize >> 2],
                free_taken: taken & 1 != 0,
                main_taken: (taken & 2 != 0).then_some(cost),
            }
        });
        state.turn = key.next() as u32;
        state.rebuild(|combatants, order| {
            order.round = key.next() as u32;
            let both = key.next() as usize;
            if !(both >> 1 == 0 && order.agenda.is_empty()) {
                order.agenda.clone_from(&self.agendas[both >> 1]);
            }
            if both & 1 != 0 {
                order.list_mut().fill_with(|| CombatantId::at(key.next() as usize));
            }
            combatants.iter_mut().for_each(|one| unpack_flags(key.next() as u8, one));
            for one in combatants.iter_mut() {
                one.health = key.next() as i32;
                if !one.conditions.is_empty() {
                    one.conditions.clear();
                }
            }
            while let Some(at) = key.next().checked_sub(1) {
                self.unpack_changes(&mut key, &mut combatants[at as usize]);
            }
        });
        while !key.0.as_slice().is_empty() {
            let (at, number) = (key.next() as usize, key.signed() as i32);
            let all = state.stats.iter_mut().chain(&mut state.counters);
            if let Some(place) = all.chain(&mut state.rested).nth(at) {
                *place = number;
            }
        }
        state.outcome = state.ending(self.max_turns);
    }

    fn unpack_changes(&self, key: &mut Key, one: &mut Combatant) {
        let [max_health, initiative, armor, charge, element] =
            numbers(one).in_a_row().map(|base| base + key.signed());
        (one.max_health, one.base_initiative, one.base_armor) =
            (max_health as i32, initiative as i32, armor as i32);
        (one.charge, one.element) = (charge, (element > 0).then(|| ELEMENTS[element as usize - 1]));
        let effects = std::iter::from_fn(|| key.next().checked_sub(1));
        one.conditions.extend(effects.map(|at| self.effects[at as usize]));
    }
}

#[inline(always)]
pub fn put(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

fn put_signed(key: &mut Vec<u8>, number: i64) {
    put(key, (number << 1 ^ number >> 63) as u64);
}

struct Key<'a>(std::slice::Iter<'a, u8>);

impl Key<'_> {
    fn next(&mut self) -> u64 {
        let mut number = 0;
        for (byte, shift) in self.0.by_ref().zip((0..).step_by(7)) {
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                break;
            }
        }
        number
    }

    fn signed(&mut self) -> i64 {
        let number = self.next();
        (number >> 1) as i64 ^ -((number & 1) as i64)
    }
}
