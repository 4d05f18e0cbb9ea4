//! CompiledScenario less all that cannot come to pass: a spell for crowds where there is one enemy, a slot
//! that nobody has, a level that never changes. The rules play the very same battles from them,
//! and have less to ask. That holds only while tactics play them from the start.

use std::collections::HashSet;

use super::possible::{Possible, StatBounds, stats_at_the_start};
use super::*;
use crate::battle::{Battle, Pause};
use crate::dice::{Dice, Steady};
use crate::effects::EffectApplier;
use crate::event::Nobody;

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
            let entry =
                |compiled: &CompiledScenario, id: CombatantId| compiled.members[id.index()].entry;
            for ((was, old), (is, new)) in pause.stats_taken_along() {
                let bounds = &mut at_the_start[entry(whole, is)][new.index()];
                *bounds = bounds.or(last.stats[entry(&last.compiled, was)][old.index()]);
            }
        }
        let (mut compiled, mut stats) = (whole.clone(), StatBounds::new());
        for _ in 0..MOST_PASSES {
            let before = options_in(&compiled);
            let possible = Possible::of(&compiled, &at_the_start);
            let (profiles, starts) = (
                trimmed_profiles(&compiled, &possible),
                [&compiled.unsettled, &compiled.rerolled].map(|it| trimmed_starts(it, &possible)),
            );
            stats = possible.stats;
            (compiled.profiles, [compiled.unsettled, compiled.rerolled]) = (profiles, starts);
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
        self.members.iter_mut().for_each(|it| it.profile = self.profiles[it.entry].clone());
    }

    fn prepare_formulas(&mut self) {
        self.rewrite(&mut Formula::prepare);
        for profile in self.profiles.iter_mut().map(Arc::make_mut) {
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
            let Member { profile, travels, .. } = &self.members[id.index()];
            profile.arrives == Arrival::AtTheStart
                && !profile.is_scenery
                && !(*travels && self.in_series.is_some())
                && profile.starting_effects.iter().all(EffectRule::can_land_beforehand)
        };
        let (foregone, others): (Vec<_>, _) =
            self.with_effects.iter().copied().partition(is_foregone);
        let mut battle = Battle::resume(self, self.blank.clone(), Steady(Dice::lowest), Nobody);
        foregone.into_iter().for_each(|id| battle.give_starting_effects(id));
        (self.blank, self.with_effects) = (battle.state, others);
    }
}

impl EffectRule {
    fn can_land_beforehand(&self) -> bool {
        let is_plain = |part: Part| {
            let applier = part.kind.applier();
            !applier.is_bonus() && !applier.is_one_to_a_team() && applier.at_once(&part).is_none()
        };
        self.counts_in_a_pause()
            && self.chance == Formula::Number(Percent::ALL.0.into())
            && self.contents().formulas.iter().all(|it| matches!(it, Formula::Number(_)))
            && self.parts.iter().flat_map(PartRule::samples).all(is_plain)
    }
}

/// Their places in `State::counters`.
fn cooldowns_in(compiled: &CompiledScenario) -> HashSet<usize> {
    let of = |id| {
        let prices = compiled.profile(id).actions.iter().flat_map(Action::prices).flatten();
        prices.flat_map(|it| &it.cooldown).map(move |it| compiled.counter_at(id, it.0))
    };
    compiled.blank.ids().flat_map(of).collect()
}

/// Strikes, effects and ways to pay.
fn options_in(compiled: &CompiledScenario) -> usize {
    let ways = compiled.actions().flat_map(Action::prices).flatten().flat_map(Cost::ways_to_spend);
    let Found { on_hits, effects, .. } = compiled.contents();
    on_hits.len() + effects.len() + ways.count()
}

fn trimmed_profiles(compiled: &CompiledScenario, possible: &Possible) -> Vec<Arc<Template>> {
    let (mut profiles, has_bars) = (compiled.profiles.clone(), compiled.contents().bars_aiming());
    let mut one_of_each: Vec<_> = compiled.blank.ids().zip(&compiled.members).collect();
    one_of_each.dedup_by_key(|(_, member)| member.entry);
    for (owner, member) in one_of_each {
        let profile = Arc::make_mut(&mut profiles[member.entry]);
        profile.rewrite(&mut |formula| *formula = possible.trim(formula, owner).0);
        for action in &mut profile.actions {
            let may_rest = compiled.in_series.is_some();
            action.trim(&Owner { id: owner, possible, may_rest });
        }
        profile.repertoire = Repertoire::of(&profile.actions);
        Shortcuts::find(&mut profile.actions, has_bars);
    }
    profiles
}

fn trimmed_starts(starts: &[Start], possible: &Possible) -> Vec<Start> {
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
            let has = self.possible.bounds(&Var::Of(Whose::Actor, Value::Stat(*stat)), self.id);
            matches!(amount, Formula::Number(amount) if has.most < *amount)
        })
    }

    /// Only the last ways go, so that the others keep their numbers.
    fn trim_price(&self, price: &mut Cost) {
        while price.or_else.pop_if(|way| self.can_never_spend(way)).is_some() {}
    }

    /// A `when` that throws dice must be asked all the same.
    fn never_takes(&self, action: &Action) -> bool {
        let is_too_dear = |price: &Cost| price.ways_to_spend().all(|it| self.can_never_spend(it));
        let is_ruled_out =
            [&action.when, &action.needs].iter().any(|it| it.is_always() == Some(false));
        action.is_for_a_rest() && !self.may_rest
            || action.granted_by.is_some_and(|name| !self.possible.may_be_borne(name))
            || action.price.as_ref().is_some_and(is_too_dear)
            || is_ruled_out && !action.when.contents().formulas.iter().any(|it| it.has_dice())
    }
}

impl When {
    /// Whether it holds, if that is foregone.
    fn is_always(&self) -> Option<bool> {
        match self {
            Self::Holds(Formula::Number(truth)) | Self::Filters(Formula::Number(truth)) => {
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
            (self.timing, self.trigger, self.price) = (Timing::Answer, None, None);
            (self.strikes, self.own_effects) = Default::default();
        }
        for condition in [&mut self.when, &mut self.needs] {
            if condition.is_always() == Some(true) {
                *condition = When::Always;
            }
        }
        // To tactics the two are the same in an answer, and `needs` is asked sooner.
        if let (When::Holds(when), When::Always, Some(_)) = (&self.when, &self.needs, &self.trigger)
            && !when.has_dice()
        {
            std::mem::swap(&mut self.when, &mut self.needs);
        }
        // Only a person holds an answer back.
        self.trigger.iter_mut().for_each(|rule| rule.held = None);
        let riders = self.strikes.iter_mut().flat_map(|strike| &mut strike.riders);
        let prices = riders.map(|rider| &mut rider.price).chain([&mut self.price]);
        prices.flatten().for_each(|price| owner.trim_price(price));
    }
}
