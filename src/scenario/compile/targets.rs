//! Compiles whom an action targets: how many, and how tactics pick them.

use std::sync::Arc;

use super::context::{Compiler, check_count, non_negative, required};
use super::formulas::Reads;
use crate::battle::compiled::*;
use crate::dice::formula::Operator;
use crate::dice::notation::Role;
use crate::scenario::error::{FieldPath, Result};
use crate::scenario::model::{
    self, Amount, Target, TargetRule, TargetTable, is_same_name, name_key,
};
use crate::scenario::roster::split_number;
use crate::terms::{Among, CombatantId};

const MAX_NAMES: usize = 20;

fn of_target(attribute: Attribute) -> Formula {
    Formula::Name(Variable::Attribute(Role::Target, attribute))
}

fn negated(formula: Formula) -> Formula {
    Formula::chain(Formula::Number(0), vec![(Operator::Subtract, formula)])
}

fn is_same_for_all(formula: &Formula) -> bool {
    formula.as_constant().is_none() && !formula.names().into_iter().any(Variable::reads_target)
}

/// Each word is short for a pick by formula.
fn pick_of(rule: TargetRule) -> Pick {
    let by_rank = |rank| Pick { ranks: vec![rank], weight: None };
    let health = of_target(Attribute::Health);
    match rule {
        TargetRule::Weakest => by_rank(health),
        TargetRule::Strongest => by_rank(negated(health)),
        TargetRule::Wounded => {
            let first_of_all = Formula::Number(i32::MIN.into());
            by_rank(Formula::if_else(health, negated(of_target(Attribute::Wounds)), first_of_all))
        }
        TargetRule::Random => Pick { ranks: Vec::new(), weight: Some(Formula::Number(1)) },
        _ => Pick::default(),
    }
}

impl Compiler<'_> {
    pub fn pick(&mut self, target: &Target, field: &FieldPath) -> Result<Pick> {
        let TargetTable { among, name, highest, lowest, weight } = match target {
            Target::Rule(rule) => return Ok(pick_of(*rule)),
            Target::Table(table) => &**table,
        };
        if highest.is_some() && lowest.is_some() {
            return field.key("lowest").invalid("give either highest or lowest, not both");
        }
        check_count(name, MAX_NAMES, &field.key("name"), "20 names in a target")?;
        let highest = self.aim_formula(highest, &field.key("highest"))?.map(negated);
        let rank = highest.or(self.aim_formula(lowest, &field.key("lowest"))?);
        let weight = self.aim_formula(weight, &field.key("weight"))?;
        let weight = weight.map(|it| non_negative(it, &field.key("weight"))).transpose()?;
        let mut pick = match (rank, weight, among) {
            (None, None, Some(Among::Wounded)) => pick_of(TargetRule::Wounded),
            (None, None, _) => pick_of(TargetRule::Weakest),
            (rank, weight, _) => Pick { ranks: Vec::from_iter(rank), weight },
        };
        if !name.is_empty() {
            pick.ranks.insert(0, self.place_in_list(name));
        }
        Ok(pick)
    }

    /// A dormant enemy has 0 health, and would otherwise draw every attack on the weakest.
    pub fn with_dormant_last(&self, mut pick: Pick, action: &Action) -> Pick {
        let picks_enemies = action.among.may_include_enemies() && !action.among.is_from_trigger();
        if picks_enemies && !action.finish_off && self.has_dormant {
            let is_dormant = vec![(Operator::Equal, Formula::Number(0))];
            pick.ranks.insert(0, Formula::chain(of_target(Attribute::Health), is_dormant));
        }
        pick
    }

    fn aim_formula(&mut self, text: &Option<Amount>, field: &FieldPath) -> Result<Option<Formula>> {
        match text.as_ref().map(|text| self.unrounded(text, field, Reads::Target)).transpose()? {
            Some(formula) if formula.has_dice() => field
                .invalid("it can have no dice; for a random target, give a weight, like weight = 1"),
            Some(formula) if is_same_for_all(&formula) => field.invalid(
                "it reads only the actor, so all targets would tie; read the target, as in target.health",
            ),
            formula => Ok(formula),
        }
    }

    /// The formula for the place of the first name that fits the target. Anyone else comes last.
    fn place_in_list(&mut self, names: &[String]) -> Formula {
        let last = Formula::Number(names.len() as i64);
        names.iter().enumerate().rfold(last, |later, (place, name)| {
            let fits = Formula::Name(Variable::Is(Role::Target, self.named_group(name)));
            Formula::if_else(fits, Formula::Number(place as i64), later)
        })
    }

    /// Those who have this name, with or without a number, or whose team or class has it. There
    /// may be nobody, because the opponents can change from fight to fight.
    pub fn named_group(&mut self, name: &str) -> Arc<NamedGroup> {
        if let Some(known) = self.named_groups.get(&name_key(name)) {
            return known.clone();
        }
        let fits = |index: &usize| {
            let def = &self.scenario.combatants[self.def_index_of(*index)];
            let own = self.names[*index].as_str();
            let all =
                [Some(own), Some(split_number(own).0), def.team.as_deref(), def.class.as_deref()];
            all.into_iter().flatten().any(|it| is_same_name(it, name))
        };
        let members = (0..self.names.len()).filter(fits).map(CombatantId::from_index).collect();
        let group = Arc::new(NamedGroup { name: name.trim().into(), members });
        self.named_groups.insert(name_key(name), group.clone());
        group
    }

    pub fn target_scope(
        &mut self,
        action: &model::Action,
        target: &Target,
        field: &FieldPath,
    ) -> Result<TargetScope> {
        let targets = field.key("targets");
        match (self.count(&action.targets, &targets)?, &action.area) {
            (Some(_), Some(_)) => targets.invalid("give either targets or area, not both"),
            (Some(_), None) if target.takes_everyone() => targets.invalid(
                "this action's target takes everyone; give a rule that picks, like target = \"weakest\"",
            ),
            (Some(Formula::Number(0)), None) => targets.must_be("at least 1"),
            (Some(Formula::Number(1)), None) => Ok(TargetScope::One),
            (Some(count), None) => Ok(TargetScope::Several(count)),
            (None, Some(area)) => self.area(area, target, field),
            (None, None) if target.takes_everyone() => Ok(TargetScope::Everyone),
            (None, None) => Ok(TargetScope::One),
        }
    }

    fn area(
        &mut self,
        area: &model::Area,
        target: &Target,
        owner: &FieldPath,
    ) -> Result<TargetScope> {
        let field = owner.key("area");
        if target.takes_everyone() || !target.among().may_include_enemies() {
            return field
                .invalid("an area is centred on one enemy; give a rule like target = \"weakest\"");
        }
        let mut length = |amount, key| {
            non_negative(self.length(amount, &field.key(key), Reads::Target)?, &field.key(key))
        };
        Ok(TargetScope::Area {
            radius: length(&area.radius, "radius")?,
            scale: length(required(&area.scale, owner, "scale = 2")?, "scale")?,
        })
    }
}
