//! CompiledScenario less all that cannot come to pass: a spell for crowds where there is one enemy, a slot
//! that nobody has, a level that never changes. The rules play the very same battles from them,
//! and have less to ask. That holds only while tactics play them from the start.

use std::collections::HashSet;

use super::possible::{Possible, StatBounds, stats_at_the_start};
use super::*;
use crate::battle::{Battle, Pause};
use crate::dice::{Dice, FixedDice};
use crate::effects::EffectApplier;
use crate::event::NullSubscriber;

/// Each pass may show more to be needless; real fights are done in three.
const MOST_PASSES: usize = 5;

pub struct Trimmed {
    pub compiled: CompiledScenario,
    stats: StatBounds,
}

impl Trimmed {
    /// In a series, `last` is the fight from which the travellers come.
    pub fn of(whole: &CompiledScenario, last: Option<(&Pause, &Self)>) -> Self {
        let mut at_the_start = stats_at_the_start(whole);
        if let Some((pause, last)) = last {
            let entry = |compiled: &CompiledScenario, id: CombatantId| {
                compiled.instances[id.index()].def_index
            };
            for ((was, old), (is, new)) in pause.carried_stats() {
                let bounds = &mut at_the_start[entry(whole, is)][new.index()];
                *bounds = bounds.union(last.stats[entry(&last.compiled, was)][old.index()]);
            }
        }
        let (mut compiled, mut stats) = (whole.clone(), StatBounds::new());
        for _ in 0..MOST_PASSES {
            let before = options_in(&compiled);
            let possible = Possible::of(&compiled, &at_the_start);
            let (profiles, starts) = (
                trimmed_profiles(&compiled, &possible),
                [&compiled.rolled_values, &compiled.rerolled]
                    .map(|it| trimmed_starts(it, &possible)),
            );
            stats = possible.stats;
            (compiled.templates, [compiled.rolled_values, compiled.rerolled]) = (profiles, starts);
            compiled.share_out_profiles();
            if options_in(&compiled) == before {
                break;
            }
        }
        compiled.find_short_ways();
        // That a cooldown is written as 0 is a rule of its own, and no short way.
        let (as_written, left) = (whole.listeners.once_a_turn.iter(), cooldowns_in(&compiled));
        compiled.listeners.once_a_turn =
            as_written.copied().filter(|at| left.contains(at)).collect();
        compiled.land_traits();
        compiled.prepare_formulas();
        Self { compiled, stats }
    }
}

impl CompiledScenario {
    fn share_out_profiles(&mut self) {
        self.instances.iter_mut().for_each(|it| it.template = self.templates[it.def_index].clone());
    }

    fn prepare_formulas(&mut self) {
        self.rewrite(&mut Formula::prepare);
        for profile in self.templates.iter_mut().map(Arc::make_mut) {
            profile
                .actions
                .iter_mut()
                .for_each(|it| it.shortcuts.asks_first.rewrite(&mut Formula::prepare));
        }
        self.share_out_profiles();
    }

    /// Into `blank`, for those who start with nothing that dice decide or starting values read.
    fn land_traits(&mut self) {
        let is_foregone = |id: &CombatantId| {
            let Instance { template, travels, .. } = &self.instances[id.index()];
            template.arrives == Arrival::AtStart
                && !template.is_scenery
                && !(*travels && self.series.is_some())
                && template.starting_effects.iter().all(EffectRule::can_land_beforehand)
        };
        let (foregone, others): (Vec<_>, _) =
            self.with_effects.iter().copied().partition(is_foregone);
        let mut battle =
            Battle::resume(self, self.base_state.clone(), FixedDice(Dice::lowest), NullSubscriber);
        foregone.into_iter().for_each(|id| battle.give_starting_effects(id));
        (self.base_state, self.with_effects) = (battle.state, others);
    }
}

impl EffectRule {
    fn can_land_beforehand(&self) -> bool {
        let is_plain = |part: EffectPart| {
            let applier = part.kind.applier();
            !applier.is_bonus()
                && !applier.is_unique_in_team()
                && applier.instant_effect(&part).is_none()
        };
        self.counts_in_a_pause()
            && self.chance == Formula::Number(Percent::HUNDRED.0.into())
            && self.usage().formulas.iter().all(|it| matches!(it, Formula::Number(_)))
            && self.parts.iter().flat_map(PartRule::samples).all(is_plain)
    }
}

/// Their places in `State::counters`.
fn cooldowns_in(compiled: &CompiledScenario) -> HashSet<usize> {
    let of = |id| {
        let prices = compiled.template(id).actions.iter().flat_map(Action::costs).flatten();
        prices.flat_map(|it| &it.cooldown).map(move |it| compiled.counter_index(id, it.0))
    };
    compiled.base_state.ids().flat_map(of).collect()
}

/// Strikes, effects and ways to pay.
fn options_in(compiled: &CompiledScenario) -> usize {
    let ways = compiled.actions().flat_map(Action::costs).flatten().flat_map(Cost::payment_options);
    let Usage { on_hits, effects, .. } = compiled.usage();
    on_hits.len() + effects.len() + ways.count()
}

fn trimmed_profiles(compiled: &CompiledScenario, possible: &Possible) -> Vec<Arc<Template>> {
    let (mut profiles, has_bars) = (compiled.templates.clone(), compiled.usage().bars_aiming());
    let mut one_of_each: Vec<_> = compiled.base_state.ids().zip(&compiled.instances).collect();
    one_of_each.dedup_by_key(|(_, member)| member.def_index);
    for (owner, member) in one_of_each {
        let profile = Arc::make_mut(&mut profiles[member.def_index]);
        profile.rewrite(&mut |formula| *formula = possible.trim(formula, owner).0);
        for action in &mut profile.actions {
            let may_rest = compiled.series.is_some();
            action.trim(&Owner { id: owner, possible, may_rest });
        }
        profile.action_lists = ActionLists::new(&profile.actions);
        Shortcuts::find(&mut profile.actions, has_bars);
    }
    profiles
}

fn trimmed_starts(starts: &[InitialValue], possible: &Possible) -> Vec<InitialValue> {
    let mut starts = starts.to_vec();
    for start in &mut starts {
        if let Some(owner) = start.ids().next() {
            start.formula = possible.trim(&start.formula, owner).0;
        }
    }
    starts
}

struct Owner<'a> {
    id: CombatantId,
    possible: &'a Possible<'a>,
    may_rest: bool,
}

impl Owner<'_> {
    fn can_never_spend(&self, amounts: &Amounts) -> bool {
        amounts.iter().any(|(stat, amount)| {
            let has = self
                .possible
                .bounds(&Variable::Attribute(Role::Actor, Attribute::Stat(*stat)), self.id);
            matches!(amount, Formula::Number(amount) if has.max < *amount)
        })
    }

    /// Only the last ways go, so that the others keep their numbers.
    fn trim_price(&self, price: &mut Cost) {
        while price.alternatives.pop_if(|way| self.can_never_spend(way)).is_some() {}
    }

    /// A `when` that throws dice must be asked all the same.
    fn never_takes(&self, action: &Action) -> bool {
        let is_too_dear = |price: &Cost| price.payment_options().all(|it| self.can_never_spend(it));
        let is_ruled_out =
            [&action.when, &action.needs].iter().any(|it| it.is_always() == Some(false));
        action.is_rest_action() && !self.may_rest
            || action.granted_by.is_some_and(|name| !self.possible.may_be_borne(name))
            || action.cost.as_ref().is_some_and(is_too_dear)
            || is_ruled_out && !action.when.usage().formulas.iter().any(|it| it.has_dice())
    }
}

impl When {
    /// Whether it holds, if that is foregone.
    fn is_always(&self) -> Option<bool> {
        match self {
            Self::Actor(Formula::Number(truth)) | Self::Target(Formula::Number(truth)) => {
                Some(*truth != 0)
            }
            _ => None,
        }
    }
}

impl Action {
    fn trim(&mut self, owner: &Owner) {
        if owner.never_takes(self) {
            // It keeps its place, as an answer to nothing.
            (self.timing, self.trigger, self.cost) = (Timing::Triggered, None, None);
            (self.strikes, self.own_effects) = Default::default();
        }
        for condition in [&mut self.when, &mut self.needs] {
            if condition.is_always() == Some(true) {
                *condition = When::Always;
            }
        }
        // To tactics the two are the same in an answer, and `needs` is asked sooner.
        if let (When::Actor(when), When::Always, Some(_)) = (&self.when, &self.needs, &self.trigger)
            && !when.has_dice()
        {
            std::mem::swap(&mut self.when, &mut self.needs);
        }
        // Only a person holds an answer back.
        self.trigger.iter_mut().for_each(|rule| rule.held = None);
        let riders = self.strikes.iter_mut().flat_map(|strike| &mut strike.riders);
        let prices = riders.map(|rider| &mut rider.cost).chain([&mut self.cost]);
        prices.flatten().for_each(|price| owner.trim_price(price));
    }
}
