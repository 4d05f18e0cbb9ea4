//! Compiles actions: when they are taken, and whom they reach.

use super::formulas::Reads;
use super::vocabulary::checked_name;
use super::{Compiled, Compiler, Within, at_most, given};
use crate::battle::compiled::*;
use crate::scenario::model::{self, CombatantDef, Free};
use crate::scenario::problem::{Fault, Field};
use crate::scenario::shapes::{Amount, FlagOr};
use crate::terms::{ActionId, Trigger};
use crate::turn_order::USUAL_COST;

const MOST_ACTIONS: usize = 100;

impl Compiler<'_> {
    /// Its own, then those that conditions grant.
    pub(super) fn actions(&mut self, entry: &CombatantDef, field: &Field) -> Compiled<Vec<Action>> {
        let mut actions = self.own_actions(entry, field)?;
        // Anyone may come to bear a condition, so what it lacks of the stats that one reads is 0.
        let owner = self.owner.take();
        for (name, at, action) in self.granted.clone() {
            let field = Field::default().key("conditions").key(name);
            let granted_by = Some(self.vocabulary.label(name, &field)?);
            let action =
                self.action(entry, action, &field.key("actions").item(at, Some(&action.name)))?;
            if actions.iter().any(|other| other.name.to_lowercase() == action.name.to_lowercase()) {
                // Each condition's own, such as an escape, is told from the others.
                actions.push(Action {
                    name: format!("{} ({name})", action.name),
                    granted_by,
                    ..action
                });
            } else {
                actions.push(Action { granted_by, ..action });
            }
        }
        self.owner = owner;
        actions.iter_mut().enumerate().for_each(|(at, action)| action.id = ActionId::at(at));
        Ok(actions)
    }

    fn own_actions(&mut self, entry: &CombatantDef, field: &Field) -> Compiled<Vec<Action>> {
        at_most(&entry.actions, MOST_ACTIONS, field.key("actions"), "100 actions for a combatant")?;
        let mut actions = Vec::<Action>::new();
        self.throws = Default::default();
        for (at, action) in entry.actions.iter().enumerate() {
            let field = field.key("actions").item(at, Some(&action.name));
            let action = self.action(entry, action, &field)?;
            if actions.iter().any(|other| other.name.to_lowercase() == action.name.to_lowercase()) {
                return field.key("name").fails(Fault::Twice(action.name));
            }
            actions.push(action);
        }
        if entry.attacks == Some((&0).into()) {
            return Ok(actions);
        }
        let shared = &self.scenario.rules.damage;
        if entry.damage.is_empty() {
            // Compiled here first, so that a mistake in it is reported where it is written.
            self.damage(shared, &None, &Field::default().key("rules"))?;
        }
        let CombatantDef {
            damage,
            damage_type,
            to_hit,
            hit_chance,
            crit_chance,
            crit_multiplier,
            attacks,
            on_hit,
            tags,
            ..
        } = entry.clone();
        let basic = model::Action {
            name: model::BASIC_ACTION.into(),
            damage: if damage.is_empty() { shared.clone() } else { damage },
            target: entry
                .target
                .filter(|rule| rule.aims_at_enemies())
                .or(Some(TargetRule::Weakest)),
            cost: Some((&USUAL_COST).into()),
            priority: Some((&0).into()),
            damage_type,
            to_hit,
            hit_chance,
            crit_chance,
            crit_multiplier,
            attacks,
            on_hit,
            tags,
            ..Default::default()
        };
        let attack = Action { is_basic: true, ..self.action(entry, &basic, field)? };
        if !basic.damage.is_empty() || !basic.on_hit.is_empty() {
            actions.push(attack);
        }
        Ok(actions)
    }

    fn action(
        &mut self,
        entry: &CombatantDef,
        action: &model::Action,
        field: &Field,
    ) -> Compiled<Action> {
        let name = checked_name(&action.name, &field.key("name"))?.into();
        let target =
            *given(&action.target.or(entry.target), &field.key("target"), "target = \"weakest\"")?;
        self.within = Within {
            tags: self.vocabulary.tags(&action.tags, &field.key("tags"))?,
            takes_concentration: action.concentration == Some(true),
            has_an_event: action.trigger.is_some(),
            ..Within::default()
        };
        let spent = self.spend(&action.spend, field)?;
        if let Some(paid) = action.paid {
            self.within.paid = Some(Formula::Number(paid.into()));
        }
        let (strikes, own_effects) = self.strikes(action, field)?;
        let mut about = About { tags: self.within.tags, ..About::default() };
        strikes.iter().for_each(|strike| about.add(&self.abouts[strike.on_hit.about.index()]));
        about.add_effects(&own_effects);
        let cost = self.counted(&action.cost, &field.key("cost"))?;
        let priority = self.optional(&action.priority, &field.key("priority"), Reads::Actor)?;
        let action = Action {
            id: ActionId::at(0),
            is_basic: false,
            granted_by: None,
            shortcuts: Shortcuts::default(),
            about: self.enter(about),
            takes_concentration: self.within.takes_concentration,
            trigger: self.trigger(action, target, field)?,
            timing: match action.free {
                _ if action.trigger.is_some() => Timing::Answer,
                None | Some(FlagOr::Flag(false)) => Timing::Main,
                Some(FlagOr::Flag(true) | FlagOr::More(Free::Before)) => Timing::FreeBefore,
                Some(FlagOr::More(Free::After)) => Timing::FreeAfter,
            },
            finish_off: action.finish_off.or(entry.finish_off) == Some(true),
            needs: Self::asked_of_whom(self.steady_condition(&action.needs, &field.key("needs"))?),
            when: Self::asked_of_whom(self.condition(&action.when, &field.key("when"))?),
            reach: self.reach(action, target, field)?,
            price: self.price(spent, action, field)?,
            cost: given(&cost, &field.key("cost"), "cost = 100")?.clone(),
            priority: given(&priority, &field.key("priority"), "priority = 1")?.clone(),
            weight: self.counted(&action.weight, &field.key("weight"))?,
            name,
            target,
            strikes,
            own_effects,
        };
        self.within = Within::default();
        Ok(match needs_no_target(&action) {
            true => Action { target: TargetRule::Itself, reach: Reach::One, ..action },
            false => action,
        })
    }

    /// A number of something, which cannot be below 0.
    pub(super) fn counted(
        &mut self,
        amount: &Option<Amount>,
        field: &Field,
    ) -> Compiled<Option<Formula>> {
        match self.optional(amount, field, Reads::Actor)? {
            Some(Formula::Number(..0)) => field.fails(Fault::Range("0 or more")),
            count => Ok(count),
        }
    }

    fn reach(
        &mut self,
        action: &model::Action,
        target: TargetRule,
        field: &Field,
    ) -> Compiled<Reach> {
        let misplaced = |key, text| field.key(key).fails(Fault::Misplaced(text));
        match (self.counted(&action.targets, &field.key("targets"))?, &action.area) {
            (Some(_), Some(_)) => misplaced("targets", "give either targets or area, not both"),
            (Some(_), None) if target.takes_everyone() => misplaced(
                "targets",
                "this action's target takes everyone; give a rule that picks, like target = \"weakest\"",
            ),
            (Some(Formula::Number(0)), None) => {
                field.key("targets").fails(Fault::Range("at least 1"))
            }
            (Some(Formula::Number(1)), None) => Ok(Reach::One),
            (Some(count), None) => Ok(Reach::Several(count)),
            (None, Some(_))
                if target.takes_everyone()
                    || !target.aims_at_enemies() && !target.is_of_the_occasion() =>
            {
                misplaced(
                    "area",
                    "an area is centred on one enemy; give a rule like target = \"weakest\"",
                )
            }
            (None, Some(area)) => {
                let mut length = |amount, key| {
                    let field = field.key("area").key(key);
                    match self.length(amount, &field, Reads::Target)? {
                        Formula::Number(..0) => field.fails(Fault::Range("0 or more")),
                        length => Ok(length),
                    }
                };
                Ok(Reach::Area {
                    radius: length(&area.radius, "radius")?,
                    scale: length(given(&area.scale, field, "scale = 2")?, "scale")?,
                })
            }
            (None, None) => Ok(if target.takes_everyone() { Reach::Everyone } else { Reach::One }),
        }
    }

    /// `needs` and `when`.
    fn asked_of_whom(condition: Option<Formula>) -> When {
        match condition {
            None | Some(Formula::Number(1)) => When::Always,
            Some(it) if it.names().into_iter().any(Var::reads_the_target) => When::Filters(it),
            Some(it) => When::Holds(it),
        }
    }

    fn trigger(
        &mut self,
        action: &model::Action,
        target: TargetRule,
        field: &Field,
    ) -> Compiled<Option<TriggerRule>> {
        let misplaced = |key, text| field.key(key).fails(Fault::Misplaced(text));
        let Some(trigger) = action.trigger else {
            let keys = [
                ("of", action.of.is_some()),
                ("by", action.by.is_some()),
                ("passive", action.passive == Some(true)),
                ("cancel", action.cancel.is_some()),
                ("prevent", action.prevent.is_some()),
                ("target", target.is_of_the_occasion()),
            ];
            return match keys.into_iter().find(|(_, is_written)| *is_written) {
                Some((key, _)) => misplaced(
                    key,
                    "this is for an action that answers something; give it a trigger, like trigger = \"hit\"",
                ),
                None => Ok(None),
            };
        };
        let (of, by) = (
            *given(&action.of, field, "of = \"self\"")?,
            *given(&action.by, field, "by = \"anyone\"")?,
        );
        let cancel = self
            .condition(&action.cancel, &field.key("cancel"))?
            .filter(|it| *it != Formula::Number(0));
        let no_source =
            "turns, rounds and the battle's start have no source; use of, and target = \"subject\"";
        match () {
            () if !matches!(action.free, None | Some(FlagOr::Flag(false))) => misplaced(
                "free",
                "an action with a trigger is never taken on a turn; leave this out",
            ),
            () if cancel.is_some() && !trigger.comes_before() => misplaced(
                "cancel",
                "this trigger comes after the fact; only acting, missing, being_hit, failing_save and taking_damage can be cancelled",
            ),
            () if action.prevent.is_some() && trigger != Trigger::TakingDamage => {
                misplaced("prevent", "it takes damage off, so it needs trigger = \"taking_damage\"")
            }
            () if by != Relation::Anyone && !trigger.may_have_a_source() => {
                misplaced("by", no_source)
            }
            () if target == TargetRule::Source && !trigger.may_have_a_source() => {
                misplaced("target", no_source)
            }
            () => {
                let is_passive = action.passive == Some(true);
                let prevent =
                    self.optional(&action.prevent, &field.key("prevent"), Reads::Target)?;
                let held = (!is_passive).then(|| self.counters.next());
                Ok(Some(TriggerRule { trigger, of, by, is_passive, cancel, prevent, held }))
            }
        }
    }
}

/// An answer that only cancels or prevents needs no target.
fn needs_no_target(action: &Action) -> bool {
    let does_nothing = |strike: &Strike| {
        matches!(strike.accuracy, Accuracy::Sure)
            && strike.on_hit.damage.is_empty()
            && strike.heal.is_none()
            && !strike.may_leave_effects()
    };
    action.trigger.is_some()
        && action.strikes.iter().all(does_nothing)
        && !action.contents().vars().any(Var::reads_the_target)
}
