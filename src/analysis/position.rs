//! Positions: states packed into a few bytes, without what cannot bear on the rest of the battle,
//! so that states with the same future become one.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use indexmap::IndexSet;

use super::Matchup;
use super::graph::{Node, make_room};
use crate::battle::State;
use crate::battle::state::OpenTurn;
use crate::battle::tables::{Action, Formula, TargetRule, Value, Var};
use crate::combatant::Life;
use crate::dice::formula::Operator;
use crate::event::{CombatantId, Effect, EffectType, Element, Ends};
use crate::turn_order::Scheme;

/// What can differ between the positions of one battle, and matters.
#[derive(Clone, Default)]
struct Layout {
    /// Turns and rounds are told apart up to these.
    last_turn: u32,
    last_round: u32,
    order: bool,
    initiative: bool,
    /// Maximum health and armor.
    build: bool,
    charge: bool,
    element: bool,
    /// The dead can come back, or be waited for.
    dead_matter: bool,
    /// For each combatant, its places in `stats` and in `counters`.
    stats: Vec<Vec<usize>>,
    counters: Vec<std::ops::Range<usize>>,
    /// Nothing but health, life and effects.
    is_plain: bool,
}

/// The last value of the turn or round that any formula tells from the next.
fn last_that_matters(formula: &Formula, clock: &Var) -> u32 {
    use Operator::*;
    let inner = |part| last_that_matters(part, clock);
    match formula {
        Formula::Name(var) if var == clock => u32::MAX,
        Formula::Chain(first, rest) => {
            let head = match (&**first, rest.first()) {
                (
                    Formula::Name(var),
                    Some((
                        Less | AtMost | Greater | AtLeast | Equal | Unequal,
                        Formula::Number(limit),
                    )),
                ) if var == clock => (*limit).clamp(0, i32::MAX.into()) as u32 + 1,
                _ => inner(first),
            };
            rest.iter().map(|part| inner(&part.1)).fold(head, u32::max)
        }
        Formula::Abs(part) => inner(part),
        Formula::If(parts) => parts.iter().map(inner).fold(0, u32::max),
        _ => 0,
    }
}

impl Layout {
    fn of(Matchup { tables, from }: Matchup) -> Self {
        let chaos = tables.chaos.iter().flat_map(|chaos| &chaos.effects);
        let starting =
            tables.profiles.iter().flat_map(|it| &it.starting_effects).flat_map(|it| it.formulas());
        let mut formulas: Vec<_> =
            tables.actions().flat_map(Action::formulas).chain(starting).collect();
        formulas.extend(
            tables
                .reactions
                .iter()
                .flat_map(|(_, blow)| blow.formulas())
                .chain(chaos.clone().map(|it| &it.1)),
        );
        let last = |clock| {
            formulas.iter().map(|formula| last_that_matters(formula, &clock)).fold(0, u32::max)
        };
        let (rules, borne) = (
            tables.effect_rules(),
            from.iter().flat_map(|state| &state.combatants).flat_map(|one| &one.effects),
        );
        let mut kinds = rules
            .iter()
            .map(|it| it.kind)
            .chain(borne.clone().map(|it| it.kind))
            .chain(chaos.map(|it| it.0));
        let speeds_change = kinds.any(|kind| matches!(kind, EffectType::Haste | EffectType::Slow));
        let unsettled = if from.is_some() { &[][..] } else { &tables.unsettled };
        let is_rolled = |value| unsettled.iter().any(|start| start.value == value);
        let speed_counts = tables.scheme == Scheme::Timeline
            || formulas
                .iter()
                .flat_map(|formula| formula.names())
                .any(|var| matches!(var, Var::Of(_, Value::Initiative)));
        let stats = tables.blank.ids().map(|id| {
            let prices = tables.profile(id).actions.iter().flat_map(Action::prices).flatten();
            let pools =
                prices.flat_map(|price| price.spend.iter().chain(&price.gain)).map(|pool| pool.0);
            let rolled = unsettled.iter().filter(|start| start.members.contains(&id.index()));
            let rolled = rolled.filter_map(|start| {
                if let Value::Stat(stat) = start.value { Some(stat) } else { None }
            });
            let varying: std::collections::BTreeSet<_> = pools.chain(rolled).collect();
            varying.into_iter().map(|stat| tables.stat_at(id, stat)).collect()
        });
        let counters = tables
            .members
            .iter()
            .map(|it| it.first_counter..it.first_counter + tables.profiles[it.profile].counters);
        let layout = Self {
            last_turn: if tables.max_turns == u32::MAX { last(Var::Turn) } else { u32::MAX },
            last_round: last(Var::Round),
            order: speeds_change || is_rolled(Value::Initiative),
            initiative: speeds_change || speed_counts && is_rolled(Value::Initiative),
            build: is_rolled(Value::Health) || is_rolled(Value::Armor),
            charge: tables.scheme == Scheme::Timeline,
            element: tables
                .actions()
                .flat_map(|action| &action.strikes)
                .any(|strike| strike.element.is_some()),
            dead_matter: tables.actions().any(|action| action.target == TargetRule::Fallen)
                || rules.iter().any(|rule| rule.until.is_some())
                || borne
                    .clone()
                    .any(|effect| matches!(effect.ends, Ends::TurnStart(_) | Ends::TurnEnd(_))),
            stats: stats.collect(),
            counters: counters.collect(),
            is_plain: false,
        };
        let varies = layout.initiative || layout.build || layout.charge || layout.element;
        Self {
            is_plain: !varies
                && tables.blank.counters.is_empty()
                && layout.stats.iter().all(Vec::is_empty),
            ..layout
        }
    }
}

/// Every position met so far, numbered in the order of meeting.
pub struct Positions {
    teams: usize,
    max_turns: u32,
    /// Supplies whatever a position leaves out.
    base: State,
    layout: Layout,
    effects: IndexSet<Effect, FixedState>,
    bytes: Vec<u8>,
    /// Position `n` is `bytes[ends[n]..ends[n + 1]]`.
    ends: Vec<usize>,
    index: HashTable<Node>,
    key: Vec<u8>,
}

#[inline(always)]
fn put(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

#[inline(always)]
fn put_signed(key: &mut Vec<u8>, number: impl Into<i64>) {
    let number = number.into();
    put(key, (number << 1 ^ number >> 63) as u64);
}

struct Unpacker<'a>(std::slice::Iter<'a, u8>);

impl Unpacker<'_> {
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

const FALLEN: u8 = 0x10;
const ACTED: u8 = 0x20;
const BEARS: u8 = 0x40;
const DELAYED: u8 = 0x80;
const ELEMENTS: &[Element] = <Element as strum::VariantArray>::VARIANTS;

impl Positions {
    pub fn new(matchup: Matchup) -> Self {
        Self {
            teams: matchup.tables.teams.len(),
            max_turns: matchup.tables.max_turns,
            base: matchup.from.cloned().unwrap_or_else(|| {
                let mut base = matchup.tables.blank.clone();
                base.order.sort_by_initiative(&base.combatants, &mut crate::event::Nobody);
                base
            }),
            layout: Layout::of(matchup),
            effects: IndexSet::default(),
            bytes: Vec::new(),
            ends: vec![0],
            index: HashTable::new(),
            key: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn memory(&self) -> usize {
        self.bytes.capacity()
            + self.ends.capacity() * 8
            + self.index.capacity() * 6
            + self.effects.capacity() * 100
    }

    /// Its number, which is a new one if it was not met before.
    #[inline]
    pub fn enter(&mut self, state: &State) -> Node {
        self.pack(state);
        let Self { bytes, ends, index, key, .. } = self;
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

    #[inline]
    fn pack(&mut self, state: &State) {
        let (key, layout) = (&mut self.key, &self.layout);
        key.clear();
        put(key, state.open.map_or(0, |open| 1 + open.actor.index() as u64));
        if let Some(open) = state.open {
            key.push(u8::from(open.free_taken) | u8::from(open.main_taken.is_some()) << 1);
            put_signed(key, open.main_taken.unwrap_or(0));
        }
        put(key, state.turn.min(layout.last_turn).into());
        put(key, state.order.round.min(layout.last_round).into());
        let goes_on = state.outcome.is_none();
        if layout.order {
            let order = if goes_on { &state.order } else { &self.base.order };
            order.list().iter().for_each(|id| put(key, id.index() as u64));
        }
        for one in &state.combatants {
            let matters = goes_on && (one.is_alive() || layout.dead_matter);
            let life = match one.life {
                Life::Standing => 0,
                Life::Dead => 1,
                Life::Stable => 2,
                Life::Down { successes, failures } => 3 + successes * 3 + failures,
            };
            let bears = matters && !one.effects.is_empty();
            key.push(
                life | (FALLEN * u8::from(one.has_fallen))
                    | (ACTED * u8::from(one.acted & matters))
                    | (BEARS * u8::from(bears))
                    | (DELAYED * u8::from(one.delayed)),
            );
            put(key, one.health as u64);
            if bears {
                put(key, one.effects.len() as u64);
                one.effects
                    .iter()
                    .for_each(|effect| put(key, self.effects.insert_full(*effect).0 as u64));
            }
            if layout.is_plain {
                continue;
            }
            let kept = |number: i64| if matters { number } else { 0 };
            if layout.initiative {
                // Even a dead one's, which holds its place in the order.
                put_signed(key, if goes_on { one.initiative } else { 0 });
            }
            if layout.build {
                [one.max_health, one.base_armor]
                    .into_iter()
                    .for_each(|number| put_signed(key, kept(number.into())));
            }
            if layout.charge {
                put_signed(key, kept(one.charge));
            }
            if layout.element {
                key.push(one.element.map_or(0, |element| 1 + element as u8));
            }
            let stats = layout.stats[one.id.index()].iter().map(|at| &state.stats[*at]);
            stats
                .chain(&state.counters[layout.counters[one.id.index()].clone()])
                .for_each(|number| put_signed(key, kept((*number).into())));
        }
    }

    pub fn unpack(&self, node: Node, state: &mut State) {
        let layout = &self.layout;
        let mut key =
            Unpacker(self.bytes[self.ends[node as usize]..self.ends[node as usize + 1]].iter());
        state.clone_from(&self.base);
        state.open = key.next().checked_sub(1).map(|actor| {
            let (taken, cost) = (key.next(), key.signed() as i32);
            OpenTurn {
                actor: CombatantId::at(actor as usize),
                free_taken: taken & 1 != 0,
                main_taken: (taken & 2 != 0).then_some(cost),
            }
        });
        (state.turn, state.order.round) = (key.next() as u32, key.next() as u32);
        let order = state.order.list_mut();
        if layout.order {
            order.iter_mut().for_each(|id| *id = CombatantId::at(key.next() as usize));
        }
        for one in &mut state.combatants {
            let flags = key.0.next().copied().unwrap_or(0);
            one.delayed = flags & DELAYED != 0;
            one.life = match flags & 0xf {
                0 => Life::Standing,
                1 => Life::Dead,
                2 => Life::Stable,
                saves => Life::Down { successes: (saves - 3) / 3, failures: saves % 3 },
            };
            (one.has_fallen, one.acted, one.health) =
                (flags & FALLEN != 0, flags & ACTED != 0, key.next() as i32);
            one.effects.clear();
            for _ in 0..if flags & BEARS != 0 { key.next() } else { 0 } {
                one.effects.push(self.effects[key.next() as usize]);
            }
            if layout.initiative {
                one.initiative = key.signed() as i32;
            }
            if layout.build {
                (one.max_health, one.base_armor) = (key.signed() as i32, key.signed() as i32);
            }
            if layout.charge {
                one.charge = key.signed();
            }
            if layout.element {
                one.element = key.next().checked_sub(1).map(|at| ELEMENTS[at as usize]);
            }
            layout.stats[one.id.index()]
                .iter()
                .for_each(|at| state.stats[*at] = key.signed() as i32);
            state.counters[layout.counters[one.id.index()].clone()]
                .fill_with(|| key.signed() as i32);
        }
        state.recount(self.teams);
        state.outcome = state.ending(self.max_turns);
    }
}
