//! The one walk over a compiled scenario, which sums up what the scenario uses. Each struct is
//! destructured field by field, so a new field does not compile until it is listed here.

use std::sync::Arc;

use super::*;
use crate::effects::{AppliesTo, Effect, EffectApplier, EffectFlags, InstantEffect, SaveTime};
use crate::turn_order::DEFAULT_TIME_COST;

/// Everything that some part of a scenario contains, except for initial values that are rolled once.
#[derive(Default)]
pub struct Usage<'a> {
    pub on_hits: Vec<&'a OnHit>,
    pub effects: Vec<&'a EffectRule>,
    pub parts: Vec<&'a PartRule>,
    /// The kinds of the effects, and those that chaos can apply.
    pub kinds: Vec<EffectType>,
    pub formulas: Vec<&'a Formula>,
    /// It uses more than actions taken on a turn and effects that simply run out: triggers,
    /// concentration, latecomers and the like. Exact odds then assume less about what can be ignored.
    pub is_complex: bool,
}

impl Usage<'_> {
    pub fn has_damage(&self) -> bool {
        self.on_hits.iter().any(|on_hit| !on_hit.damage.is_empty())
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.formulas.iter().flat_map(|formula| formula.names())
    }

    /// Adds the effects that are active in a battle, which a person may have applied by hand.
    pub fn add_state(&mut self, state: &State) {
        let active = state.combatants().iter().flat_map(|combatant| combatant.effects.iter());
        for Effect { part, flags, .. } in active {
            self.kinds.push(part.kind);
            self.is_complex |= has_complex_end(flags) || is_complex(&part);
        }
        self.is_complex |= !state.schedule().is_empty();
    }
}

fn has_complex_end(flags: EffectFlags) -> bool {
    flags.can_break() || flags.counts_rounds || flags.saves_on != SaveTime::TurnEnd
}

fn is_complex(part: &EffectPart) -> bool {
    let modifiers = part.modifiers();
    part.only_while.is_some()
        || modifiers.extra_actions > 0
        || modifiers.bars_targeting()
        || modifiers.is_uncontrolled
        || part.kind == EffectType::Absorb
        || !matches!(part.kind.instant_effect(part), None | Some(InstantEffect::Cleanse(_)))
        || matches!(part.applies_to, AppliesTo::MaxHealth | AppliesTo::Summoned(_))
}

type Change<'a> = &'a mut dyn FnMut(&mut Formula);

pub trait Walk {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>);

    /// Changes each of its formulas.
    fn rewrite(&mut self, change: Change);

    fn usage(&self) -> Usage<'_> {
        let mut usage = Usage::default();
        self.walk(&mut usage);
        usage
    }
}

impl<T: Walk + Clone> Walk for Arc<T> {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
        (**self).walk(usage);
    }

    fn rewrite(&mut self, change: Change) {
        Arc::make_mut(self).rewrite(change);
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
        self.iter().for_each(|inner| inner.walk(usage));
    }

    fn rewrite(&mut self, change: Change) {
        self.iter_mut().for_each(|inner| inner.rewrite(change));
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
        self.iter().for_each(|inner| inner.walk(usage));
    }

    fn rewrite(&mut self, change: Change) {
        self.iter_mut().for_each(|inner| inner.rewrite(change));
    }
}

/// A formula or a hit, with the id that it belongs to.
impl<Id, T: Walk> Walk for (Id, T) {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
        self.1.walk(usage);
    }

    fn rewrite(&mut self, change: Change) {
        self.1.rewrite(change);
    }
}

impl Walk for Formula {
    fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
        usage.formulas.push(self);
        for name in self.names() {
            if let Variable::Total(_, each) = name {
                usage.formulas.push(each);
            }
        }
    }

    fn rewrite(&mut self, change: Change) {
        change(self);
    }
}

/// Implements `Walk` for structs: `Struct { fields to walk; the other fields } => what to note`.
macro_rules! walks {
    ($($name:ident { $($walked:ident),*; $($skipped:ident),* } $(=> $note:expr)?;)*) => {$(
        impl Walk for $name {
            fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
                let Self { $($walked,)* $($skipped: _,)* } = self;
                $(let note: fn(&'a Self, &mut Usage<'a>) = $note;
                note(self, usage);)?
                $($walked.walk(usage);)*
            }

            fn rewrite(&mut self, change: Change) {
                $(self.$walked.rewrite(change);)*
            }
        }
    )*};
}

walks! {
    CompiledScenario {
        chaos, reactions, concentration, down, conditions, whiles, templates, rerolled;
        action_traits, keywords, logged_formulas, listeners, exact_hints, once_a_turn, joins_damage,
        scheme, ties, together, max_turns, refereed, names, instances, teams, threats, everyone, symbols,
        has_distance, place_stats, initial_values, base_state, rolled_values, series, rounding, persistent,
        down_keeps_effects, whiles_of_bearer, priority_adds, interrupts, max_health_heals
    } => |compiled, usage| {
        usage.is_complex |= compiled.scheme == Scheme::Declared
            || compiled.rerolls()
            || compiled.joins_damage
            || compiled.down_keeps_effects
            || !compiled.persistent.is_empty()
            || !matches!(compiled.concentration, Concentration::Unused);
    };
    InitialValue { formula; combatants, attribute };
    Chaos { effects; percent } => |chaos, usage| {
        usage.kinds.extend(chaos.effects.iter().map(|(kind, _)| *kind));
    };
    Template {
        actions, refill, starting_effects, moves, attack_reaches;
        resources, arrives, min_count, is_scenery, is_hidden, percent_defenses, defended_types, at_zero, health_unknown,
        defenses, immune_to_effects, counters, cooldowns, action_lists, stats, shared_stats
    } => |template, usage| {
        usage.is_complex |= !template.refill.is_empty()
            || !template.shared_stats.is_empty()
            || template.at_zero == AtZero::Dormant
            || template.is_scenery
            || template.min_count.is_some()
            || template.arrives != Arrival::AtStart;
    };
    Action {
        scope, strikes, own_effects, cost, time_cost, priority, needs, when, weight, trigger, pick,
        cast_time, reach, retarget_when;
        granted_by, traits, needs_concentration, is_announced, id, name, is_basic, timing, among,
        finish_off, repeats_targets, retargets, has_separate_dice, is_fallback, is_hidden
    } => |action, usage| usage.is_complex |= action.cast_time.is_some();
    Pick { ranks, weight; };
    TriggerRule { cancel, prevent; trigger, of, by, is_passive, hold_counter } => |_, usage| {
        usage.is_complex = true;
    };
    Cost { recharge, cooldown, spend, alternatives, gain; uses, paid };
    Strike { attacks, reach, accuracy, critical, on_hit, riders, after_hit; index, name, is_attack, is_lethal };
    Critical { chance, multiplier; };
    Rider { when, cost, on_hit; name, can_be_critical };
    OnHit { save, damage, effects; traits } => |on_hit, usage| usage.on_hits.push(on_hit);
    SaveRule { dc, on_success; stat, success, has_advantage };
    Damage { formula; text, kind };
    EffectRule { parts, turns, save_ends, chance; name, joins, is_unique, until, tags, flags } => |rule, usage| {
        usage.effects.push(rule);
        usage.is_complex |= has_complex_end(rule.flags);
    };
    PartRule { amount, limit; kind, applies_to, is_percent, dice, only_while, is_lethal } => |rule, usage| {
        usage.parts.push(rule);
        usage.kinds.push(rule.kind);
        usage.kinds.extend((rule.kind == EffectType::Transform).then_some(EffectType::Modify));
        usage.is_complex |= rule.samples().any(|part| is_complex(&part));
    };
}

/// Implements `Walk` for enums: `Enum { variants without formulas => (); Variant(fields) => fields; }`.
macro_rules! walks_enums {
    ($($name:ident { $skipped:pat => (); $($variant:pat => $($walked:ident),+;)+ })*) => {$(
        impl Walk for $name {
            fn walk<'a>(&'a self, usage: &mut Usage<'a>) {
                use $name::*;
                match self {
                    $skipped => {}
                    $($variant => { $($walked.walk(usage);)+ })+
                }
            }

            fn rewrite(&mut self, change: Change) {
                use $name::*;
                match self {
                    $skipped => {}
                    $($variant => { $($walked.rewrite(change);)+ })+
                }
            }
        }
    )*};
}

walks_enums! {
    Concentration { Unused | Unbreakable => (); Save { stat: _, dc } => dc; }
    TargetScope { One | Everyone => (); Several(count) => count; Area { radius, scale } => radius, scale; }
    When { Always => (); Actor(condition) | Target(condition) => condition; }
    Accuracy { Sure => (); ToHit(formula) | Percent(formula) => formula; }
    AfterHit { Effects | Element(_) => (); Drain(formula) | Heal(_, formula) => formula; }
}

impl Action {
    /// Whether taking it involves any chance, a target's save included.
    pub fn rolls_dice(&self) -> bool {
        let Usage { on_hits, effects, formulas, .. } = self.usage();
        let rolls = |it: &Strike| !matches!(it.accuracy, Accuracy::Sure) || it.critical.is_some();
        self.pick.weight.is_some()
            || self.strikes.iter().any(rolls)
            || on_hits.iter().any(|on_hit| on_hit.save.is_some())
            || !effects.iter().all(|rule| rule.always_applies())
            || formulas.iter().any(|formula| formula.has_dice())
    }

    /// Whether it can move its targets in the turn order, other than by defeating them.
    pub fn reorders_targets(&self) -> bool {
        self.strikes.iter().any(|strike| {
            strike.element().is_some() || strike.usage().kinds.iter().any(reorders_bearer)
        })
    }

    /// Whether it takes more or less time than other actions, or goes before or after them.
    pub fn is_timed(&self, scheme: Scheme) -> bool {
        match scheme {
            Scheme::Timeline => {
                self.time_cost != Formula::Number(DEFAULT_TIME_COST.into())
                    || self.cast_time.is_some()
            }
            Scheme::Declared => self.priority != Formula::Number(0),
            _ => false,
        }
    }

    pub fn may_affect_order(&self, scheme: Scheme) -> bool {
        self.is_timed(scheme)
            || self.reorders_targets()
            || self.own_effects.usage().kinds.iter().any(reorders_bearer)
    }
}

fn reorders_bearer(kind: &EffectType) -> bool {
    use EffectType::{Advance, Again, Cleanse, Leave, Stun, Summon};
    kind.changes_initiative() || matches!(kind, Stun | Advance | Again | Cleanse | Summon | Leave)
}
