//! Parses which other actions an action uses: the routines of a Multiattack, or the attack or spell
//! of a legendary action.

use super::clauses::{Clause, Kind, Misplaced, ensure};
use crate::import::grammar::Match;
use crate::import::grammar::names::{Names, Spell, spell};
use crate::import::grammar::words::Roll;

const MAX_CALLS: usize = 10;
const MAX_TIMES: f64 = 20.0;

/// A reference to one of the creature's actions.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    /// A feature, by its index.
    Feature(usize),
    /// A spell, with the level that it is cast at if that is given.
    Spell(Spell, Option<i32>),
    Cantrip,
    AnySpell,
    /// Any attack: melee, ranged, or either.
    Attack {
        is_melee: Option<bool>,
    },
}

/// A number of uses of any one of `picks`.
#[derive(Clone, Debug)]
pub struct Call {
    pub times: Roll,
    pub picks: Vec<Pick>,
    /// Whether the text is only a name, with no number or verb.
    pub is_bare: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Routine {
    pub has_and: bool,
    /// The stated total, as in "three attacks", which the calls may then spell out.
    pub total: Option<Call>,
    /// How many of the calls come before the total.
    pub before_total: usize,
    pub calls: Vec<Call>,
}

/// One of `picks` may replace some attacks.
#[derive(Clone, Debug)]
pub struct Swap {
    pub picks: Vec<Pick>,
    /// The attack that it replaces; `None` for any.
    pub replaces: Option<usize>,
    /// How many attacks it replaces.
    pub attack_count: i32,
    /// Whether it may replace every such attack.
    pub is_for_each: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The alternatives, of which the creature uses one.
    pub routines: Vec<Routine>,
    pub swaps: Vec<Swap>,
    pub only_once: Option<usize>,
    pub are_different: bool,
    /// Whether its attacks may have different targets.
    pub is_spread: bool,
    pub spell_dc: Option<i32>,
}

fn times_in(matched: &Match) -> Result<Roll, Misplaced> {
    let stated = matched.part("times").map(|part| match part.stem("times") {
        Some("once") => 1,
        Some("twice") => 2,
        _ => part.number("n").unwrap_or(3),
    });
    let roll = matched.roll("count").unwrap_or(Roll::fixed(stated.unwrap_or(1)));
    ensure((1.0..=MAX_TIMES).contains(&roll.mean)).map(|()| roll)
}

fn picks_in(matched: &Match, names: &Names) -> Vec<Pick> {
    let feature = |part: Match| names.action(part.part("action")?.words()).map(Pick::Feature);
    let cast = |part: Match| match part.part("spell") {
        Some(named) => spell(named.words()).map(|spell| Pick::Spell(spell, part.number("level"))),
        None => Some(if part.has("cantrip") { Pick::Cantrip } else { Pick::AnySpell }),
    };
    matched.all("pick").filter_map(feature).chain(matched.all("cast").filter_map(cast)).collect()
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.routines.iter().all(|routine| routine.total.is_none() && routine.calls.is_empty())
    }

    pub fn last_routine(&mut self) -> &mut Routine {
        if self.routines.is_empty() {
            self.routines.push(Routine::default());
        }
        let last = self.routines.len() - 1;
        &mut self.routines[last]
    }

    pub fn add_clause(&mut self, clause: &Clause, names: &Names) -> Result<(), Misplaced> {
        let (matched, picks) = (&clause.matched, picks_in(&clause.matched, names));
        let action = |part| names.action(matched.part(part)?.words());
        match clause.kind {
            Kind::Total => {
                let is_melee = matched.stem("manner").map(|manner| manner == "melee");
                let picks = vec![Pick::Attack { is_melee }];
                let total = Call { times: times_in(matched)?, picks, is_bare: false };
                let routine = self.last_routine();
                if routine.total.is_none() {
                    routine.total = Some(total);
                    routine.before_total = routine.calls.len();
                } else {
                    routine.calls.push(total);
                }
            }
            Kind::Or => {
                // Without its commas, "3 Bites 2 Claws or 1 Tail" may be three routines.
                let last = self.last_routine();
                let repeated_calls = last.calls.iter().filter(|call| call.times.mean > 1.0).count();
                let is_ambiguous = repeated_calls > 1 && !last.has_and;
                ensure(!is_ambiguous && self.routines.len() < MAX_CALLS)?;
                self.routines.extend((!self.is_empty()).then(Routine::default));
            }
            Kind::OnlyOnce => self.only_once = action("action"),
            Kind::Different => self.are_different = true,
            Kind::Spread => self.is_spread = true,
            Kind::Swap => {
                ensure(!self.is_empty() && self.swaps.len() < MAX_CALLS)?;
                let attack_count = matched.number("takes_up").unwrap_or(1).clamp(1, 20);
                let (replaces, is_for_each) = (action("out"), matched.has("all"));
                self.swaps.push(Swap { picks, replaces, attack_count, is_for_each });
            }
            _ => {
                let names = matched.part("picks");
                let is_bare = names.is_some_and(|part| part.words().len() == matched.words().len());
                self.spell_dc = matched.number("dc").or(self.spell_dc);
                self.last_routine().calls.push(Call { times: times_in(matched)?, picks, is_bare })
            }
        }
        ensure(self.routines.last().is_none_or(|routine| routine.calls.len() <= MAX_CALLS))
    }
}
