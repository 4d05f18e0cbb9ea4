//! Resolves the names in formulas.

use super::vocabulary::VALUES;
use super::{Compiled, Compiler};
use crate::battle::tables::{Formula, Value, Var};
use crate::dice::formula::{self, Operator, narrow};
use crate::dice::notation::{Name, NotationError, Whose, read_condition, read_number};
use crate::scenario::model::Entry;
use crate::scenario::problem::{Fault, Field, Suggestion};
use crate::scenario::shapes::Amount;
use crate::terms::{Length, StatId};

/// What a formula may read where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    /// Starting values: one's own, and whole teams'.
    Start,
    /// The actor and the battle; no target is chosen yet.
    Actor,
    Target,
}

fn notation(amount: &Amount, error: NotationError) -> Fault {
    Fault::Notation { text: amount.0.clone(), error }
}

/// The battle takes a plain number as it is, so it saturates here.
fn in_range(formula: Formula) -> Formula {
    match formula {
        Formula::Number(number) => Formula::Number(narrow(number).into()),
        formula => formula,
    }
}

pub fn whole_number(amount: &Amount, field: &Field) -> Compiled<i64> {
    match read_number(&amount.0).map_err(|error| field.has(notation(amount, error)))? {
        formula::Formula::Number(number) => Ok(number),
        _ => field.fails(Fault::Range("a plain number, with no dice or names")),
    }
}

/// People write `"75%"`; `d%` is a die.
pub fn without_percent(amount: &Amount) -> Amount {
    match amount.0.strip_suffix('%') {
        Some(number) if number.trim().parse::<f64>().is_ok() => Amount(number.into()),
        _ => amount.clone(),
    }
}

pub fn lists(entry: &Entry, stat: &str) -> bool {
    let stat = stat.trim().to_lowercase();
    entry.stats.keys().any(|own| own.trim().to_lowercase() == stat)
}

impl Compiler<'_> {
    pub(super) fn number(
        &mut self,
        amount: &Amount,
        field: &Field,
        reads: Reads,
    ) -> Compiled<Formula> {
        let read = read_number(&amount.0).map_err(|error| field.has(notation(amount, error)))?;
        self.resolve(&read, field, reads)
    }

    pub(super) fn percent(
        &mut self,
        amount: &Option<Amount>,
        field: &Field,
    ) -> Compiled<Option<Formula>> {
        let percent = self.optional(&amount.as_ref().map(without_percent), field, Reads::Target)?;
        match percent {
            Some(Formula::Number(..0 | 101..)) => {
                field.fails(Fault::Range("a percentage, from 0 to 100"))
            }
            _ => Ok(percent),
        }
    }

    pub(super) fn condition(
        &mut self,
        amount: &Option<Amount>,
        field: &Field,
    ) -> Compiled<Option<Formula>> {
        let Some(amount) = amount else { return Ok(None) };
        let read = read_condition(&amount.0).map_err(|error| field.has(notation(amount, error)))?;
        self.resolve(&read, field, Reads::Target).map(Some)
    }

    /// In thousandths: a decimal number, or a formula of whole units.
    pub(super) fn length(
        &mut self,
        amount: &Amount,
        field: &Field,
        reads: Reads,
    ) -> Compiled<Formula> {
        match amount.0.replace('\u{2212}', "-").parse::<f64>() {
            Ok(units) if units.abs() <= 1e6 => {
                Ok(Formula::Number((units * Length::UNIT as f64).round() as i64))
            }
            Ok(_) => field.fails(Fault::Range("within the limit of 1,000,000")),
            Err(_) => {
                let scaled = vec![(Operator::Multiply, Formula::Number(Length::UNIT))];
                Ok(in_range(Formula::chain(self.number(amount, field, reads)?, scaled)))
            }
        }
    }

    fn resolve(
        &mut self,
        read: &formula::Formula<Name>,
        field: &Field,
        reads: Reads,
    ) -> Compiled<Formula> {
        let mut throws = self.throws;
        let resolved = read
            .resolve(&mut throws, &mut |name| self.meaning(name, field, reads).map(Formula::Name));
        self.throws = throws;
        resolved.map(in_range)
    }

    fn meaning(&mut self, name: &Name, field: &Field, reads: Reads) -> Compiled<Var> {
        let misplaced = |text| field.fails(Fault::Misplaced(text));
        match name {
            Name::Stat(Whose::Target, _) | Name::Has(Whose::Target, _)
                if reads != Reads::Target =>
            {
                misplaced("there is no target here yet; read only the combatant's own values")
            }
            Name::Has(..) if reads == Reads::Start => {
                misplaced("nobody has effects yet at the start; leave has() out")
            }
            Name::Team { .. } if reads != Reads::Start => misplaced(
                "only a starting value can read a whole team; put it in a stat, and use that",
            ),
            Name::Has(whose, word) => {
                Ok(Var::Has(*whose, self.vocabulary.kind_or_name(word, field)?))
            }
            Name::Team { join, team, stat } => self.of_team(*join, team, stat, field),
            Name::Stat(whose, stat) => {
                let listed = self.vocabulary.listed_stat(stat).is_some()
                    && self.owner.is_none_or(|owner| lists(owner, stat));
                Ok(match (stat.to_lowercase().as_str(), whose) {
                    _ if listed || reads == Reads::Start => {
                        Var::Of(*whose, self.value(*whose, stat, field)?)
                    }
                    ("turn", Whose::Actor) => Var::Turn,
                    ("round", Whose::Actor) => Var::Round,
                    ("allies", Whose::Actor) => Var::Allies,
                    ("enemies", Whose::Actor) => Var::Enemies,
                    ("shield", _) if self.vocabulary.listed_stat(stat).is_none() => {
                        Var::Of(*whose, Value::Shield)
                    }
                    _ => Var::Of(*whose, self.value(*whose, stat, field)?),
                })
            }
        }
    }

    fn value(&self, whose: Whose, name: &str, field: &Field) -> Compiled<Value> {
        match VALUES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, value)) => Ok(*value),
            None if whose == Whose::Actor => self.own_stat(name, field).map(Value::Stat),
            None => self.stat(name, field, &VALUES.map(|value| value.0)).map(Value::Stat),
        }
    }

    /// A stat that somebody lists. `others` are the further words that would do here.
    pub(super) fn stat(&self, name: &str, field: &Field, others: &[&str]) -> Compiled<StatId> {
        self.vocabulary.listed_stat(name).ok_or_else(|| {
            let suggestion =
                Suggestion::of(name, self.vocabulary.listed_stats().chain(others.iter().copied()));
            field.has(Fault::Unknown { what: "stat", word: name.into(), suggestion })
        })
    }

    pub(super) fn own_stat(&self, name: &str, field: &Field) -> Compiled<StatId> {
        let stat = self.stat(
            name,
            field,
            &["health", "max_health", "initiative", "armor", "turn", "allies", "enemies"],
        )?;
        match self.owner {
            Some(owner) if !lists(owner, name) => {
                field.fails(Fault::Lacks { owner: owner.name.clone(), stat: name.into() })
            }
            _ => Ok(stat),
        }
    }

    /// Members without the stat are left out of it.
    fn of_team(&self, join: Operator, team: &str, stat: &str, field: &Field) -> Compiled<Var> {
        let Some(found) =
            self.teams.iter().find(|known| known.name.to_lowercase() == team.to_lowercase())
        else {
            let suggestion = Suggestion::of(team, self.teams.iter().map(|team| team.name.as_str()));
            return field.fails(Fault::Unknown { what: "team", word: team.into(), suggestion });
        };
        let value = self.value(Whose::Target, stat, field)?;
        let counts = |id: &crate::terms::CombatantId| {
            !matches!(value, Value::Stat(_))
                || lists(&self.scenario.combatants[self.entry_of(id.index())], stat)
        };
        let members: Vec<_> = found.members.iter().copied().filter(counts).collect();
        if members.is_empty() && !found.members.is_empty() {
            return field.fails(Fault::Lacks { owner: found.name.clone(), stat: stat.into() });
        }
        Ok(Var::Team(join, members.into(), value))
    }

    pub(super) fn entry_of(&self, member: usize) -> usize {
        self.spans.partition_point(|span| span.end <= member)
    }
}
