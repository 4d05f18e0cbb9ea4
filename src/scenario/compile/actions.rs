//! Compiles actions: when they are taken, and whom they target.

use super::context::{Compiler, Scope, check_count, first_set, non_negative, required};
use super::distance::longest_reach;
use super::formulas::Reads;
use crate::battle::compiled::*;
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{self, CombatantDef, FlagOr, Free, is_same_name};
use crate::scenario::named_actions::{MAX_ACTIONS, TOO_MANY_ACTIONS};
use crate::scenario::roster::{combatant_field, validate_name};
use crate::scenario::targeting::has_unclear_intent;
use crate::terms::{ActionId, Among, LabelId};

/// As many as an `ActionId` has room for.
const MAX_ACTIONS_WITH_GRANTED: usize = 250;

impl Compiler<'_> {
    /// A combatant's own actions, followed by those that conditions and forms grant.
    pub fn actions(
        &mut self,
        def_index: usize,
        def: &CombatantDef,
        field: &FieldPath,
    ) -> Result<Vec<Action>> {
        self.next_roll = Default::default();
        let mut actions = self.own_actions(def, field)?;
        // Anyone may get a condition, so its actions read a stat that this combatant lacks as 0.
        let owner = self.owner.take();
        for (name, index, action) in self.granted_actions.clone() {
            let field = FieldPath::root("conditions").key(name);
            let label = self.vocabulary.label(name, &field)?;
            let field = field.key("actions").item(index, Some(&action.name));
            grant(self.action(def, action, &field)?, name, label, &mut actions);
        }
        for index in self.forms.of(def_index) {
            let form = &self.scenario.combatants[index];
            let form_field = combatant_field(index, form);
            let label = self.vocabulary.label(&form.name, &form_field)?;
            self.owner = Some(form);
            for action in self.own_actions(form, &form_field)? {
                grant(Action { is_basic: false, ..action }, &form.name, label, &mut actions);
            }
            let limit = "250 actions of a combatant, with those of its forms and of conditions";
            check_count(&actions, MAX_ACTIONS_WITH_GRANTED, field, limit)?;
        }
        self.owner = owner;
        for (index, action) in actions.iter_mut().enumerate() {
            action.id = ActionId::from_index(index);
        }
        Ok(actions)
    }

    fn own_actions(&mut self, def: &CombatantDef, field: &FieldPath) -> Result<Vec<Action>> {
        if def.actions.len() > MAX_ACTIONS {
            return field.key("actions").fail(TOO_MANY_ACTIONS);
        }
        let mut actions = Vec::<Action>::new();
        for (index, action) in def.actions.iter().enumerate() {
            let field = field.key("actions").item(index, Some(&action.name));
            let action = self.action(def, action, &field)?;
            if has_name(&actions, &action.name) {
                return field.key("name").fail(ErrorKind::Duplicate(action.name));
            }
            actions.push(action);
        }
        let Some(basic) = self.scenario.basic_action(def) else { return Ok(actions) };
        if def.damage.is_empty() {
            // Compiled here first, so that a mistake in it is reported where it is written.
            self.damage(&self.scenario.rules.damage, &None, &FieldPath::root("rules"))?;
        }
        let attack = Action { is_basic: true, ..self.action(def, &basic, field)? };
        if !basic.damage.is_empty() || !basic.on_hit.is_empty() {
            actions.push(attack);
        }
        Ok(actions)
    }

    fn action(
        &mut self,
        def: &CombatantDef,
        action: &model::Action,
        field: &FieldPath,
    ) -> Result<Action> {
        let name = validate_name(&action.name, &field.key("name"))?.into();
        if action.target.is_none() && has_unclear_intent(action, &self.scenario.conditions) {
            return field.key("target").invalid(
                "a multiplier with a formula may help or harm; say whom it is for, like target = \"ally\"",
            );
        }
        if action.hidden == Some(true) && action.passive != Some(true) {
            return field
                .key("hidden")
                .invalid("only a passive action can be hidden; add passive = true");
        }
        let target = if action.target.is_some() { &action.target } else { &def.target };
        let target = required(target, &field.key("target"), "target = \"weakest\"")?;
        self.scope = Scope {
            tags: self.vocabulary.tags(&action.tags, &field.key("tags"))?,
            takes_concentration: action.concentration == Some(true),
            has_event: action.trigger.is_some(),
            ..Scope::default()
        };
        let spent = self.spend(&action.spend, field)?;
        if let Some(paid) = action.paid {
            self.scope.paid = Some(Formula::Number(paid.into()));
        }
        let (strikes, own_effects) = self.strikes(action, field)?;
        let mut action_traits = ActionTraits { tags: self.scope.tags, ..ActionTraits::default() };
        for strike in &strikes {
            action_traits.add(&self.action_traits[strike.on_hit.traits.index()]);
        }
        action_traits.add_effects(&own_effects);
        let cost = self.count(&action.cost, &field.key("cost"))?;
        let priority = self.optional(&action.priority, &field.key("priority"), Reads::Actor)?;
        let action = Action {
            id: ActionId::from_index(0),
            is_basic: false,
            granted_by: None,
            is_announced: true,
            traits: self.add_action_traits(action_traits),
            needs_concentration: self.scope.takes_concentration,
            trigger: self.trigger(action, target.among(), field)?,
            timing: match action.free {
                _ if action.trigger.is_some() => Timing::Triggered,
                None | Some(FlagOr::Flag(false)) => Timing::Main,
                Some(FlagOr::Flag(true) | FlagOr::Value(Free::Before)) => Timing::FreeBefore,
                Some(FlagOr::Value(Free::After)) => Timing::FreeAfter,
            },
            finish_off: action.finish_off.or(def.finish_off) == Some(true),
            retargets: action.retarget.or(def.retarget) != Some(false),
            repeats_targets: action.distinct == Some(false),
            has_separate_dice: action.separate_dice.or(def.separate_dice) == Some(true),
            needs: to_when(self.diceless_condition(&action.needs, &field.key("needs"))?),
            when: to_when(self.condition(&action.when, &field.key("when"))?),
            retarget_when: None,
            scope: self.target_scope(action, target, field)?,
            reach: longest_reach(&strikes),
            is_fallback: action.fallback == Some(true),
            is_hidden: action.hidden == Some(true),
            cost: self.action_cost(spent, action, field)?,
            time_cost: required(&cost, &field.key("cost"), "cost = 100")?.clone(),
            cast_time: self.cast_time(action, &field.key("cast_time"))?,
            priority: required(&priority, &field.key("priority"), "priority = 1")?.clone(),
            weight: action
                .weight
                .as_ref()
                .map(|it| self.weight(it, &field.key("weight")))
                .transpose()?,
            name,
            among: target.among(),
            pick: Pick::default(),
            strikes,
            own_effects,
        };
        let action = Action { retarget_when: action.when.about_target(), ..action };
        let pick = self.pick(target, &field.key("target"))?;
        self.scope = Scope::default();
        if needs_no_target(&action) {
            return Ok(Action { among: Among::Itself, scope: TargetScope::One, ..action });
        }
        Ok(Action { pick: self.with_dormant_last(pick, &action), ..action })
    }

    fn cast_time(&mut self, action: &model::Action, field: &FieldPath) -> Result<Option<Formula>> {
        let is_main =
            action.trigger.is_none() && matches!(action.free, None | Some(FlagOr::Flag(false)));
        if action.cast_time.is_some() && !is_main {
            return field.invalid("a free or triggered action is taken at once; leave this out");
        }
        Ok(self.count(&action.cast_time, field)?.filter(|time| *time != Formula::Number(0)))
    }

    fn weight(&mut self, weight: &model::Amount, field: &FieldPath) -> Result<Formula> {
        non_negative(self.unrounded(weight, field, Reads::Actor)?, field)
    }

    fn trigger(
        &mut self,
        action: &model::Action,
        among: Among,
        field: &FieldPath,
    ) -> Result<Option<TriggerRule>> {
        let Some(trigger) = action.trigger else {
            let keys = [
                ("of", action.of.is_some()),
                ("by", action.by.is_some()),
                ("passive", action.passive == Some(true)),
                ("cancel", action.cancel.is_some()),
                ("prevent", action.prevent.is_some()),
                ("target", among.is_from_trigger()),
            ];
            let Some(key) = first_set(&keys) else { return Ok(None) };
            return field.key(key).invalid(
                "this is for a triggered action; give it a trigger, like trigger = \"hit\"",
            );
        };
        let of = *required(&action.of, field, "of = \"self\"")?;
        let by = *required(&action.by, field, "by = \"anyone\"")?;
        let cancel = self.condition(&action.cancel, &field.key("cancel"))?;
        let cancel = cancel.filter(|formula| *formula != Formula::Number(0));
        let no_source =
            "turns, rounds and the battle's start have no source; use of, and target = \"subject\"";
        if !matches!(action.free, None | Some(FlagOr::Flag(false))) {
            return field
                .key("free")
                .invalid("an action with a trigger is never taken on a turn; leave this out");
        }
        if action.fallback == Some(true) {
            return field
                .key("fallback")
                .invalid("triggered actions run in their written order; leave this out");
        }
        if cancel.is_some() && !trigger.can_be_cancelled() {
            return field.key("cancel").invalid(
                "this trigger comes after the fact; only acting, missing, being_hit, failing_save and taking_damage can be cancelled",
            );
        }
        if action.prevent.is_some() && !trigger.properties().has_preventable_damage {
            return field
                .key("prevent")
                .invalid("it takes damage off, so it needs trigger = \"taking_damage\"");
        }
        if by != Relation::Anyone && !trigger.has_source() {
            return field.key("by").invalid(no_source);
        }
        if among == Among::Source && !trigger.has_source() {
            return field.key("target").invalid(no_source);
        }
        let is_passive = action.passive == Some(true);
        let prevent = self.optional(&action.prevent, &field.key("prevent"), Reads::Target)?;
        let hold_counter = (!is_passive).then(|| self.counters.next());
        Ok(Some(TriggerRule { trigger, of, by, is_passive, cancel, prevent, hold_counter }))
    }
}

/// A `needs` or `when` that reads the target filters the targets. Any other is checked once.
pub fn to_when(condition: Option<Formula>) -> When {
    match condition {
        None | Some(Formula::Number(1)) => When::Always,
        Some(test) if test.names().into_iter().any(Variable::reads_target) => When::Target(test),
        Some(test) => When::Actor(test),
    }
}

/// Adds an action that its owner has only with the effect of this name.
fn grant(mut action: Action, name: &str, label: LabelId, actions: &mut Vec<Action>) {
    if has_name(actions, &action.name) {
        // Several conditions may each grant an "Escape".
        action.name = format!("{} ({name})", action.name);
    }
    actions.push(Action { granted_by: Some(label), ..action });
}

fn has_name(actions: &[Action], name: &str) -> bool {
    actions.iter().any(|action| is_same_name(&action.name, name))
}

/// A triggered action that only cancels or prevents needs no target.
fn needs_no_target(action: &Action) -> bool {
    let does_nothing = |strike: &Strike| {
        matches!(strike.accuracy, Accuracy::Sure)
            && strike.on_hit.damage.is_empty()
            && strike.on_hit.save.is_none()
            && strike.after_hit.iter().all(|step| matches!(step, AfterHit::Drain(_)))
    };
    action.trigger.is_some()
        && action.reach.is_none()
        && action.strikes.iter().all(does_nothing)
        && !action.usage().variables().any(Variable::reads_target)
}
