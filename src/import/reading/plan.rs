//! Which of the creature's other actions an action makes use of: a Multiattack's routines, or the
//! one attack or spell of a legendary action.

use super::kinds::{Clause, Kind, Misplaced, ensure};
use crate::import::grammar::Found;
use crate::import::grammar::names::{Names, Spell, spell};
use crate::import::grammar::words::Roll;

const MOST_CALLS: usize = 10;
const MOST_TIMES: f64 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    /// By its place among the features.
    Feature(usize),
    /// With the level that it is cast at, if that is given.
    Spell(Spell, Option<i32>),
    Cantrip,
    AnySpell,
    /// Any attack: in melee, from afar, or either.
    Attack {
        is_melee: Option<bool>,
    },
}

/// So many times, any one of these.
#[derive(Clone, Debug)]
pub struct Call {
    pub times: Roll,
    pub picks: Vec<Pick>,
    /// It is only a name, with no number and no verb.
    pub is_bare: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub has_an_and: bool,
    /// As in "three attacks", which the calls may then spell out.
    pub total: Option<Call>,
    /// How many of the calls come before that.
    pub before_the_total: usize,
    pub calls: Vec<Call>,
}

/// One of `picks` may take the place of so many attacks.
#[derive(Clone, Debug)]
pub struct Swap {
    pub picks: Vec<Pick>,
    /// The attack that it replaces, if not any.
    pub out: Option<usize>,
    pub takes_up: i32,
    /// It may do so for every one of them.
    pub is_for_each: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// It takes one of these.
    pub routines: Vec<Routine>,
    pub swaps: Vec<Swap>,
    pub only_once: Option<usize>,
    pub are_different: bool,
    /// Its attacks are not all for one target.
    pub is_spread: bool,
    pub spell_dc: Option<i32>,
}

pub fn times(count: i32) -> Roll {
    Roll { formula: count.to_string(), mean: count.into() }
}

fn times_in(found: &Found) -> Result<Roll, Misplaced> {
    let said = found.part("times").map(|part| match part.stem("times") {
        Some("once") => 1,
        Some("twice") => 2,
        _ => part.number("n").unwrap_or(3),
    });
    let roll = found.roll("count").or(said.map(times)).unwrap_or(times(1));
    ensure((1.0..=MOST_TIMES).contains(&roll.mean)).map(|()| roll)
}

fn picks_in(found: &Found, names: &Names) -> Vec<Pick> {
    let feature = |it: Found| names.action(it.part("action")?.words()).map(Pick::Feature);
    let cast = |it: Found| match it.part("spell") {
        Some(named) => spell(named.words()).map(|spell| Pick::Spell(spell, it.number("level"))),
        None => Some(if it.has("cantrip") { Pick::Cantrip } else { Pick::AnySpell }),
    };
    found.all("pick").filter_map(feature).chain(found.all("cast").filter_map(cast)).collect()
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.routines.iter().all(|it| it.total.is_none() && it.calls.is_empty())
    }

    pub fn routine(&mut self) -> &mut Routine {
        if self.routines.is_empty() {
            self.routines.push(Routine::default());
        }
        let last = self.routines.len() - 1;
        &mut self.routines[last]
    }

    pub fn take(&mut self, clause: &Clause, names: &Names) -> Result<(), Misplaced> {
        let (found, picks) = (&clause.found, picks_in(&clause.found, names));
        let action = |part| names.action(found.part(part)?.words());
        match clause.kind {
            Kind::Total => {
                let is_melee = found.stem("manner").map(|manner| manner == "melee");
                let total = Call {
                    times: times_in(found)?,
                    picks: vec![Pick::Attack { is_melee }],
                    is_bare: false,
                };
                let routine = self.routine();
                match routine.total.is_none() {
                    true => {
                        (routine.total, routine.before_the_total) =
                            (Some(total), routine.calls.len())
                    }
                    false => routine.calls.push(total),
                }
            }
            Kind::Or => {
                // With its commas lost, "3 Bites 2 Claws or 1 Tail" may be three routines.
                let last = self.routine();
                let is_a_list = last.calls.iter().filter(|it| it.times.mean > 1.0).count() > 1
                    && !last.has_an_and;
                ensure(!is_a_list && self.routines.len() < MOST_CALLS)?;
                self.routines.extend((!self.is_empty()).then(Routine::default));
            }
            Kind::OnlyOnce => self.only_once = action("action"),
            Kind::Different => self.are_different = true,
            Kind::Spread => self.is_spread = true,
            Kind::Swap => {
                ensure(!self.is_empty() && self.swaps.len() < MOST_CALLS)?;
                let takes_up = found.number("takes_up").unwrap_or(1).clamp(1, 20);
                self.swaps.push(Swap {
                    picks,
                    out: action("out"),
                    takes_up,
                    is_for_each: found.has("all"),
                });
            }
            _ => {
                let is_bare =
                    found.part("picks").is_some_and(|it| it.words().len() == found.words().len());
                self.spell_dc = found.number("dc").or(self.spell_dc);
                self.routine().calls.push(Call { times: times_in(found)?, picks, is_bare })
            }
        }
        ensure(self.routines.last().is_none_or(|it| it.calls.len() <= MOST_CALLS))
    }
}
