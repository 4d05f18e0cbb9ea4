//! The one walk through the tables, for those who ask what a scenario makes use of. Each piece is
//! taken apart field by field, so that the compiler names whatever is added and not walked.

use super::*;

/// All that is found in some part of the tables, but for starting values that are worked out once.
#[derive(Default)]
pub struct Usage<'a> {
    pub on_hits: Vec<&'a OnHit>,
    pub effects: Vec<&'a EffectRule>,
    pub parts: Vec<&'a PartRule>,
    /// Of the effects, and of chaos.
    pub kinds: Vec<EffectType>,
    pub formulas: Vec<&'a Formula>,
}

impl Usage<'_> {
    pub fn has_damage(&self) -> bool {
        self.on_hits.iter().any(|on_hit| !on_hit.damage.is_empty())
    }

    pub fn bars_aiming(&self) -> bool {
        self.parts.iter().flat_map(|it| it.samples()).any(|it| it.modifiers().bars_targeting())
    }

    /// Every name in its formulas.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.formulas.iter().flat_map(|formula| formula.names())
    }
}

type Change<'a> = &'a mut dyn FnMut(&mut Formula);

pub trait Walk {
    fn walk<'a>(&'a self, found: &mut Usage<'a>);

    /// Each of its formulas.
    fn rewrite(&mut self, change: Change);

    fn usage(&self) -> Usage<'_> {
        let mut found = Usage::default();
        self.walk(&mut found);
        found
    }
}

impl<T: Walk + Clone> Walk for Arc<T> {
    fn walk<'a>(&'a self, found: &mut Usage<'a>) {
        (**self).walk(found);
    }

    fn rewrite(&mut self, change: Change) {
        Arc::make_mut(self).rewrite(change);
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk<'a>(&'a self, found: &mut Usage<'a>) {
        self.iter().for_each(|inner| inner.walk(found));
    }

    fn rewrite(&mut self, change: Change) {
        self.iter_mut().for_each(|inner| inner.rewrite(change));
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk<'a>(&'a self, found: &mut Usage<'a>) {
        self.iter().for_each(|inner| inner.walk(found));
    }

    fn rewrite(&mut self, change: Change) {
        self.iter_mut().for_each(|inner| inner.rewrite(change));
    }
}

/// A formula or a hit, with the id that it is for.
impl<Id, T: Walk> Walk for (Id, T) {
    fn walk<'a>(&'a self, found: &mut Usage<'a>) {
        self.1.walk(found);
    }

    fn rewrite(&mut self, change: Change) {
        self.1.rewrite(change);
    }
}

impl Walk for Formula {
    fn walk<'a>(&'a self, found: &mut Usage<'a>) {
        found.formulas.push(self);
        for name in self.names() {
            if let Variable::Total(_, each) = name {
                found.formulas.push(each);
            }
        }
    }

    fn rewrite(&mut self, change: Change) {
        change(self);
    }
}

/// `Piece { walked, fields; the, others }`, and what else is to be noted of the piece.
macro_rules! walks {
    ($($piece:ident { $($walked:ident),*; $($passed:ident),* } $(=> $note:expr)?;)*) => {$(
        impl Walk for $piece {
            fn walk<'a>(&'a self, found: &mut Usage<'a>) {
                let Self { $($walked,)* $($passed: _,)* } = self;
                $(let note: fn(&'a Self, &mut Usage<'a>) = $note;
                note(self, found);)?
                $($walked.walk(found);)*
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
        action_traits, keywords, logged_formulas, listeners, joins_damage, scheme, ties, together, max_turns, refereed, names, instances, teams, symbols, circle, initial_values, base_state, rolled_values, series, with_effects, always_has_a_closing
    };
    InitialValue { formula; members, value };
    Chaos { effects; percent } => |chaos, found| {
        found.kinds.extend(chaos.effects.iter().map(|effect| effect.0));
    };
    Template {
        actions, refill, starting_effects;
        resources, arrives, is_scenery, percent_defenses, defended_types, at_zero, health_unknown, defenses, immune_to_effects, counters, cooldowns, action_lists
    };
    Action {
        scope, strikes, own_effects, cost, time_cost, priority, needs, when, weight, trigger;
        granted_by, traits, needs_concentration, id, name, is_basic, timing, target, finish_off, shortcuts
    };
    TriggerRule { cancel, prevent; trigger, of, by, is_passive, held };
    Cost { recharge, cooldown, spend, alternatives, gain; uses, paid };
    Strike { attacks, accuracy, critical, on_hit, riders, heal, drain; index, name, is_attack, element, has_an_aftermath };
    Critical { chance, multiplier; };
    Rider { when, cost, on_hit; name, can_be_critical };
    OnHit { save, damage, effects; traits } => |on_hit, found| found.on_hits.push(on_hit);
    SaveRule { dc, on_success; stat, success, has_advantage };
    Damage { formula; text, kind };
    EffectRule {
        parts, turns, save_ends, chance;
        name, joins, until, tags, flags
    } => |rule, found| found.effects.push(rule);
    PartRule { amount; kind, applies_to, is_percent, dice, only_while } => |part, found| {
        found.parts.push(part);
        found.kinds.push(part.kind);
    };
}

/// `Choice { Bare | Others; Variant(walked) => walked; }`, for the pieces that are one of several.
macro_rules! walks_one_of {
    ($($piece:ident { $($bare:ident)|+; $($variant:pat => $($walked:ident),+;)+ })*) => {$(
        impl Walk for $piece {
            fn walk<'a>(&'a self, found: &mut Usage<'a>) {
                match self {
                    $(Self::$bare)|+ => {}
                    $($variant => { $($walked.walk(found);)+ })+
                }
            }

            fn rewrite(&mut self, change: Change) {
                match self {
                    $(Self::$bare)|+ => {}
                    $($variant => { $($walked.rewrite(change);)+ })+
                }
            }
        }
    )*};
}

walks_one_of! {
    Concentration { Unused | Unbreakable; Self::Save { stat: _, dc } => dc; }
    TargetScope {
        One | Everyone;
        Self::Several(count) => count;
        Self::Area { radius, scale } => radius, scale;
    }
    When { Always; Self::Actor(condition) | Self::Target(condition) => condition; }
    Accuracy { Sure; Self::ToHit(formula) | Self::Percent(formula) => formula; }
}

impl Action {
    /// Or draws lots, or has anyone save.
    pub fn rolls_dice(&self) -> bool {
        let Usage { on_hits, effects, formulas, .. } = self.usage();
        let is_sure =
            |rule: &&EffectRule| rule.chance == Formula::Number(Percent::HUNDRED.0.into());
        let rolls = |it: &Strike| !matches!(it.accuracy, Accuracy::Sure) || it.critical.is_some();
        self.target == TargetRule::Random
            || self.strikes.iter().any(rolls)
            || on_hits.iter().any(|it| it.save.is_some())
            || !effects.iter().all(is_sure)
            || formulas.iter().any(|it| it.has_dice())
    }

    /// In the order, and other than by felling them.
    pub fn reorders_targets(&self) -> bool {
        let moves =
            |it: &Strike| it.element.is_some() || it.usage().kinds.iter().any(moves_its_bearer);
        self.strikes.iter().any(moves)
    }

    /// It takes longer or shorter than others do, or goes before or after them.
    pub fn is_timed(&self, scheme: Scheme) -> bool {
        match scheme {
            Scheme::Timeline => {
                self.time_cost != Formula::Number(crate::turn_order::DEFAULT_TIME_COST.into())
            }
            Scheme::Declared => self.priority != Formula::Number(0),
            _ => false,
        }
    }

    pub fn may_affect_order(&self, scheme: Scheme) -> bool {
        self.is_timed(scheme)
            || self.reorders_targets()
            || self.own_effects.usage().kinds.iter().any(moves_its_bearer)
    }
}

fn moves_its_bearer(kind: &EffectType) -> bool {
    use EffectType::{Advance, Again, Cleanse, Stun, Summon};
    kind.changes_initiative() || matches!(kind, Stun | Advance | Again | Cleanse | Summon)
}
