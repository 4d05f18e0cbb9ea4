//! Compiles formulas: expands named ones, and resolves the names in them.

use super::context::{Compiler, non_negative};
use super::vocabulary::{BUILT_IN_ATTRIBUTES, built_in_attribute};
use crate::battle::compiled::{Attribute, Formula, Team, Variable};
use crate::dice::Percent;
use crate::dice::formula::{self, Function, Operator, UnaryFunction};
use crate::dice::notation::*;
use crate::scenario::action_stats;
use crate::scenario::error::{ErrorKind, FieldPath, Result, ScenarioError, Suggestion};
use crate::scenario::model::{Amount, Scenario, is_same_name, look_up};
use crate::scenario::named_actions::{EXPANSION_TOO_LARGE, MAX_EXPANDED_SIZE};
use crate::scenario::numbers::{
    Parser, parse, parse_multiplier, parse_percent, parse_stat, scaled,
};
use crate::scenario::setting::expand_abbreviation;
use crate::terms::{CombatantId, Length, StatId, TextId};

/// What a formula may read, which depends on the key that it is written under.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    /// Only initial values: the combatant's own, and those of whole teams.
    Initial,
    /// The actor and the battle; no target is chosen yet.
    Actor,
    Target,
}

const BATTLE_VARIABLES: [&str; 5] = ["turn", "round", "allies", "enemies", "fights_left"];
const NO_TARGET: &str = "there is no target here yet; read only the combatant's own values";

pub fn exceeds_100_percent(percent: &Formula) -> bool {
    matches!(percent, Formula::Number(number) if *number > Percent::HUNDRED.0.into())
}

impl Compiler<'_> {
    pub fn number(&mut self, amount: &Amount, field: &FieldPath, reads: Reads) -> Result<Formula> {
        self.formula(amount, parse_number, field, reads)
    }

    /// For a value that need not be whole, such as a stat.
    pub fn unrounded(
        &mut self,
        amount: &Amount,
        field: &FieldPath,
        reads: Reads,
    ) -> Result<Formula> {
        self.unrounded_formula(amount, parse_stat, field, reads)
    }

    pub fn optional(
        &mut self,
        amount: &Option<Amount>,
        field: &FieldPath,
        reads: Reads,
    ) -> Result<Option<Formula>> {
        amount.as_ref().map(|amount| self.number(amount, field, reads)).transpose()
    }

    /// A number of attacks, turns or the like, which is known before a target is chosen.
    pub fn count(&mut self, amount: &Option<Amount>, field: &FieldPath) -> Result<Option<Formula>> {
        let Some(amount) = amount else { return Ok(None) };
        non_negative(self.number(amount, field, Reads::Actor)?, field).map(Some)
    }

    fn formula(
        &mut self,
        amount: &Amount,
        parser: Parser,
        field: &FieldPath,
        reads: Reads,
    ) -> Result<Formula> {
        self.unrounded_formula(amount, parser, field, reads)
            .map(Formula::with_constant_rounded_down)
    }

    fn unrounded_formula(
        &mut self,
        amount: &Amount,
        parser: Parser,
        field: &FieldPath,
        reads: Reads,
    ) -> Result<Formula> {
        let expanded = self.expand(amount, field)?;
        self.expanded_size += expanded.0.len();
        let Scenario { formulas, conditions, .. } = self.scenario;
        if self.expanded_size > MAX_EXPANDED_SIZE && !(formulas.is_empty() && conditions.is_empty())
        {
            return field.fail(EXPANSION_TOO_LARGE);
        }
        let parsed = parse(&expanded, parser, field).map_err(|error| {
            let stat = action_stats::read_by(&expanded.0).next();
            stat.map_or(error, |stat| field.error(ErrorKind::NoActionStat(stat)))
        })?;
        self.resolve(&parsed, field, reads).map_err(|error| self.relocate_error(error, amount))
    }

    /// If an unknown word is not in the written text, blames the named formula that contains it.
    fn relocate_error(&self, error: ScenarioError, written: &Amount) -> ScenarioError {
        let ErrorKind::Unknown { word, .. } = &error.kind else { return error };
        let mut named = self.scenario.formulas.iter().filter(|_| !written.0.contains(word));
        match named.find(|(_, text)| text.0.contains(word)) {
            Some((name, _)) => FieldPath::root("formulas").key(name).error(error.kind),
            None => error,
        }
    }

    /// Compiles damage or healing, and keeps its text so that the log can show the calculation.
    pub fn logged_formula(
        &mut self,
        amount: &Amount,
        field: &FieldPath,
    ) -> Result<(TextId, Formula)> {
        let formula = self.number(amount, field, Reads::Target)?;
        let text = self.expand(amount, field)?;
        let text = self.vocabulary.text(&text.0);
        if !formula.names().is_empty() {
            self.logged_formulas.insert(text, formula.clone());
        }
        Ok((text, formula))
    }

    /// The text with each named formula replaced by its definition.
    fn expand(&self, amount: &Amount, field: &FieldPath) -> Result<Amount> {
        let text = self.expand_text(&amount.0, &mut Vec::new(), &mut 0);
        text.map(Amount).map_err(|kind| field.error(kind))
    }

    /// The owner's own stat takes precedence over a named formula of the same name.
    fn expand_text(
        &self,
        text: &str,
        path: &mut Vec<String>,
        count: &mut usize,
    ) -> Result<String, ErrorKind> {
        let is_stat = |name: &str| self.vocabulary.listed_stat(name).is_some();
        substitute_names(text, is_stat, |name| {
            let named = look_up(&self.scenario.formulas, name).filter(|_| !self.is_own_stat(name));
            let Some((name, definition)) = named else { return Ok(None) };
            let is_cycle = path.contains(name);
            path.push(name.clone());
            *count += 1;
            if is_cycle {
                return Err(ErrorKind::ReferenceCycle(path.join(" -> ")));
            } else if path.len() > MAX_NESTING || *count > MAX_CHARACTERS {
                return Err(ErrorKind::Limit(
                    "64 levels, or 10,000 characters, in a formula once its names are written out",
                ));
            }
            let expanded = self.expand_text(&definition.0, path, count)?;
            path.pop();
            Ok(Some(expanded))
        })
    }

    /// Reports a mistake in a named formula where it is defined, even if nothing uses it.
    pub fn check_named_formulas(&self) -> Result<()> {
        for (name, amount) in &self.scenario.formulas {
            let field = FieldPath::root("formulas").key(name);
            let as_stat = formula::Formula::Name(Name::Stat(Role::Actor, name.clone()));
            if built_in_attribute(name).is_some() {
                return field.invalid("every combatant has a value of this name; choose another");
            } else if parse_number(name) != Ok(as_stat) {
                return field.invalid(
                    "a formula could not read this name; choose one of letters, digits and _, as in heavy_blow",
                );
            }
            let amount = Amount(action_stats::zeroed(&self.expand(amount, &field)?.0));
            if parse_condition(&amount.0).is_err() {
                parse(&amount, parse_stat, &field)?;
            }
        }
        Ok(())
    }

    fn is_own_stat(&self, name: &str) -> bool {
        self.vocabulary.listed_stat(name).is_some()
            && self.owner.is_none_or(|owner| self.scenario.has_stat(owner, name))
    }

    /// For a condition that is evaluated any number of times, and so must not roll dice.
    pub fn diceless_condition(
        &mut self,
        amount: &Option<Amount>,
        field: &FieldPath,
    ) -> Result<Option<Formula>> {
        match self.condition(amount, field)? {
            Some(condition) if condition.has_dice() => field.invalid(
                "it can have no dice; for luck use an action's when, or an effect's chance",
            ),
            condition => Ok(condition),
        }
    }

    /// A percentage that may be negative or above 100.
    pub fn unbounded_percent(&mut self, amount: &Amount, field: &FieldPath) -> Result<Formula> {
        self.formula(amount, parse_percent, field, Reads::Target)
    }

    pub fn percent(
        &mut self,
        amount: &Option<Amount>,
        field: &FieldPath,
    ) -> Result<Option<Formula>> {
        let Some(amount) = amount else { return Ok(None) };
        let percent = self.unbounded_percent(amount, field)?;
        if matches!(percent, Formula::Number(..0)) || exceeds_100_percent(&percent) {
            return field.must_be("a percentage, from 0 to 100");
        }
        Ok(Some(percent))
    }

    /// Compiles to a percentage: 1.5 becomes 150%.
    pub fn multiplier(&mut self, amount: &Amount, field: &FieldPath) -> Result<Formula> {
        let percent = self.formula(amount, parse_multiplier, field, Reads::Target)?;
        non_negative(percent, field)
    }

    pub fn condition(
        &mut self,
        amount: &Option<Amount>,
        field: &FieldPath,
    ) -> Result<Option<Formula>> {
        let Some(amount) = amount else { return Ok(None) };
        self.formula(amount, parse_condition, field, Reads::Target).map(Some)
    }

    /// Compiles to thousandths of a unit.
    pub fn length(&mut self, amount: &Amount, field: &FieldPath, reads: Reads) -> Result<Formula> {
        let units = self.unrounded(amount, field, reads)?;
        if units.as_constant().is_some_and(|units| units.abs() > 1_000_000.into()) {
            return field.must_be("within the limit of 1,000,000");
        }
        Ok(Formula::call(Function::Unary(UnaryFunction::Round), vec![scaled(units, Length::UNIT)]))
    }

    fn resolve(
        &mut self,
        parsed: &formula::Formula<Name>,
        field: &FieldPath,
        reads: Reads,
    ) -> Result<Formula> {
        let mut next_roll = self.next_roll;
        let resolved = parsed.resolve(&mut next_roll, &mut |name| match (name, &self.scope.paid) {
            (Name::Stat(Role::Actor, name), Some(paid))
                if name.eq_ignore_ascii_case("paid")
                    && !self.is_own_stat(name)
                    && reads != Reads::Initial =>
            {
                Ok(paid.clone())
            }
            _ => self.resolve_name(name, field, reads).map(Formula::Name),
        });
        self.next_roll = next_roll;
        let resolved = resolved?;
        let is_place = |name: &&Variable| matches!(name, Variable::Place(_) | Variable::Distance);
        self.has_distance |= resolved.names().iter().any(is_place);
        Ok(resolved.saturated())
    }

    fn resolve_name(&mut self, name: &Name, field: &FieldPath, reads: Reads) -> Result<Variable> {
        match name {
            Name::Stat(_, stat)
                if reads == Reads::Initial
                    && !self.is_own_stat(stat)
                    && BATTLE_VARIABLES.contains(&&*stat.to_lowercase()) =>
            {
                field.invalid(
                    "a starting value cannot read the battle; read the combatant's own stats",
                )
            }
            Name::Stat(Role::Target, _)
            | Name::Has(Role::Target, ..)
            | Name::Takes(Role::Target, _)
            | Name::Is(Role::Target, _)
            | Name::Has(.., Some(Role::Target))
                if reads != Reads::Target =>
            {
                field.invalid(NO_TARGET)
            }
            Name::Has(..) if reads == Reads::Initial => {
                field.invalid("nobody has effects yet at the start; leave has() out")
            }
            Name::Takes(..) | Name::Total(..) if reads == Reads::Initial => field.invalid(
                "a starting value cannot read this; for a team there is sum(party.health)",
            ),
            Name::Team { .. } if reads != Reads::Initial => field.invalid(
                "only a starting value can read a whole team; put it in a stat, and use that",
            ),
            Name::EventAmount | Name::EventRoll | Name::EventMargin | Name::EventIs(_)
                if !self.scope.has_event || reads == Reads::Initial =>
            {
                field.invalid(
                    "there is no event here; only an action with a trigger, a rider and a while can read it",
                )
            }
            Name::Takes(role, word) => {
                Ok(Variable::Takes(*role, self.vocabulary.keyword(word, field)?))
            }
            Name::Is(role, name) => Ok(Variable::Is(*role, self.named_group(name))),
            Name::Total(side, each) => {
                Ok(Variable::Total(*side, self.resolve(each, field, Reads::Target)?.into()))
            }
            Name::EventAmount => Ok(Variable::EventAmount),
            Name::EventRoll => Ok(Variable::EventRoll),
            Name::EventMargin => Ok(Variable::EventMargin),
            Name::EventIs(word) => Ok(Variable::EventIs(self.vocabulary.keyword(word, field)?)),
            Name::Has(role, word, source) => {
                Ok(Variable::Has(*role, self.vocabulary.kind_or_name(word, field)?, *source))
            }
            Name::Team { join, team, stat } => self.team_aggregate(*join, team, stat, field),
            Name::Stat(role, stat) => {
                let is_unlisted = self.vocabulary.listed_stat(stat).is_none();
                Ok(match (stat.to_lowercase().as_str(), role) {
                    _ if self.is_own_stat(stat) || reads == Reads::Initial => {
                        Variable::Attribute(*role, self.attribute(*role, stat, field)?)
                    }
                    ("turn", Role::Actor) => Variable::Turn,
                    ("round", Role::Actor) => Variable::Round,
                    ("allies", Role::Actor) => Variable::Allies,
                    ("enemies", Role::Actor) => Variable::Enemies,
                    ("fights_left", Role::Actor) => Variable::FightsLeft,
                    ("concentrating", Role::Actor) => Variable::Concentrating(*role),
                    ("concentrating", _) if is_unlisted => Variable::Concentrating(*role),
                    ("threat", _) if is_unlisted => Variable::Threat(*role),
                    ("at", Role::Actor) => Variable::Place(*role),
                    ("at", _) if is_unlisted => Variable::Place(*role),
                    ("distance", _) if is_unlisted || *role == Role::Actor => {
                        if reads != Reads::Target {
                            return field.invalid(NO_TARGET);
                        }
                        Variable::Distance
                    }
                    ("shield", _) if is_unlisted => Variable::Attribute(*role, Attribute::Shield),
                    _ if self.scope.reads_any_stat && built_in_attribute(stat).is_none() => {
                        let stat = self.vocabulary.any_stat(stat, field)?;
                        Variable::Attribute(*role, Attribute::Stat(stat))
                    }
                    _ => Variable::Attribute(*role, self.attribute(*role, stat, field)?),
                })
            }
        }
    }

    fn attribute(&self, role: Role, name: &str, field: &FieldPath) -> Result<Attribute> {
        let built_in_names = BUILT_IN_ATTRIBUTES.map(|(name, _)| name);
        match built_in_attribute(name) {
            Some(attribute) => Ok(attribute),
            None if role == Role::Actor => self.own_stat(name, field).map(Attribute::Stat),
            None => self.stat(name, field, &built_in_names).map(Attribute::Stat),
        }
    }

    /// Resolves a stat that some combatant lists. `others` are further words to suggest for a typo.
    pub fn stat(&self, name: &str, field: &FieldPath, others: &[&str]) -> Result<StatId> {
        self.vocabulary.listed_stat(name).ok_or_else(|| {
            // For "HP", suggest "health" rather than "mp".
            let meant =
                Some(expand_abbreviation(name)).filter(|key| others.contains(key)).unwrap_or(name);
            let known = self.vocabulary.listed_stats().chain(others.iter().copied());
            let suggestion = Suggestion::new(meant, known);
            field.error(ErrorKind::Unknown { what: "stat", word: name.into(), suggestion })
        })
    }

    pub fn own_stat(&self, name: &str, field: &FieldPath) -> Result<StatId> {
        let values = BUILT_IN_ATTRIBUTES.iter().map(|(name, _)| *name);
        let built_in = values.chain(["turn", "allies", "enemies", "fights_left"]);
        let named = self.scenario.formulas.keys().map(String::as_str);
        let stat = match self.vocabulary.listed_stat(name) {
            Some(stat) => stat,
            None => self.stat(name, field, &built_in.chain(named).collect::<Vec<_>>())?,
        };
        match self.owner {
            Some(owner) if !self.scenario.has_stat(owner, name) => {
                field.fail(ErrorKind::MissingStat { owner: owner.name.clone(), stat: name.into() })
            }
            _ => Ok(stat),
        }
    }

    /// Resolves an aggregate such as `sum(party.health)`. Members that lack the stat are left out.
    fn team_aggregate(
        &self,
        join: Operator,
        team: &str,
        stat: &str,
        field: &FieldPath,
    ) -> Result<Variable> {
        let is_named = |known: &&Team| is_same_name(&known.name, team);
        let Some(found) = self.teams.iter().find(is_named) else {
            let names = self.teams.iter().map(|team| &team.name);
            return field.fail(ErrorKind::unknown("team", team, names));
        };
        let value = self.attribute(Role::Target, stat, field)?;
        let counts = |id: &CombatantId| {
            !matches!(value, Attribute::Stat(_))
                || self
                    .scenario
                    .has_stat(&self.scenario.combatants[self.def_index_of(id.index())], stat)
        };
        let members: Vec<_> = found.members.iter().copied().filter(counts).collect();
        if members.is_empty() && !found.members.is_empty() {
            return field
                .fail(ErrorKind::MissingStat { owner: found.name.clone(), stat: stat.into() });
        }
        Ok(Variable::Team(join, value, members.into()))
    }

    pub fn def_index_of(&self, member: usize) -> usize {
        self.member_ranges.partition_point(|range| range.end <= member)
    }
}
