//! What can come to pass in a fight that tactics play from its start, as far as its tables tell.

use std::collections::HashSet;

use super::*;
use crate::dice::Bounds;
use crate::effects::{AppliesTo, EffectApplier};

/// For each entry, the bounds of each of its stats.
pub type StatBounds = Vec<Vec<Bounds>>;

pub struct Possible<'a> {
    compiled: &'a CompiledScenario,
    /// Of the effects that anyone may come to bear.
    names: HashSet<LabelId>,
    kinds: HashSet<EffectType>,
    /// Against which anyone may have a defense.
    defended: DamageTypes,
    warded_names: HashSet<LabelId>,
    warded_kinds: HashSet<EffectType>,
    tags: Tags,
    pub stats: StatBounds,
}

impl<'a> Possible<'a> {
    pub fn of(compiled: &'a CompiledScenario, at_the_start: &StatBounds) -> Self {
        let Usage { effects, parts, kinds, .. } = compiled.usage();
        let parts: Vec<_> = parts.iter().flat_map(|rule| rule.samples()).collect();
        let mut defended = DamageTypes::default();
        parts.iter().for_each(|part| defended.insert_all(part.modifiers().defenses.types()));
        compiled.templates.iter().for_each(|profile| defended.insert_all(profile.defended_types));
        let wards = parts.iter().filter_map(|part| part.kind.applier().immunity(part));
        let immunities = compiled.templates.iter().flat_map(|profile| &profile.immune_to_effects);
        let warded: Vec<_> = wards.chain(immunities.copied()).collect();
        let tags = compiled.action_traits.iter().map(|about| about.tags);
        let tags = tags.chain(effects.iter().map(|rule| rule.tags));
        Self {
            compiled,
            names: effects.iter().filter_map(|rule| rule.name).collect(),
            kinds: kinds.into_iter().collect(),
            defended,
            warded_names: warded.iter().map(|word| word.name).collect(),
            warded_kinds: warded.iter().filter_map(|word| word.kind).collect(),
            tags: tags.fold(Tags::default(), Tags::union),
            stats: stats_in_the_fight(compiled, &parts, at_the_start.clone()),
        }
    }

    pub fn may_be_borne(&self, name: LabelId) -> bool {
        self.names.contains(&name)
    }

    /// For anyone of this one's entry as its actor.
    pub fn trim(&self, formula: &Formula, actor: CombatantId) -> (Formula, Bounds) {
        let (formula, bounds) = formula.simplify(&|name| self.trim_name(name, actor));
        (formula.saturated(), bounds.saturated())
    }

    fn trim_name(&self, name: &Variable, actor: CombatantId) -> (Variable, Bounds) {
        let Variable::Total(side, each) = name else {
            return (name.clone(), self.bounds(name, actor));
        };
        let (each, of_one) = self.trim(each, actor);
        let bounds = self.number_of(*side, actor).apply(Operator::Multiply, of_one);
        (Variable::Total(*side, each.into()), bounds)
    }

    fn number_of(&self, side: Side, actor: CombatantId) -> Bounds {
        let team = self.compiled.team(self.compiled.base_state.combatant(actor).team);
        Bounds::up_to(if side == Side::Allies { &team.members } else { &team.enemies }.len())
    }

    pub fn bounds(&self, name: &Variable, actor: CombatantId) -> Bounds {
        let (compiled, asked) =
            (self.compiled, |word: &KeywordId| &self.compiled.keywords[word.index()]);
        let truth = |may_hold: bool| Bounds::up_to(may_hold.into());
        match name {
            Variable::Attribute(Role::Actor, Attribute::Stat(stat)) => {
                self.stats[compiled.instances[actor.index()].def_index][stat.index()]
            }
            Variable::Attribute(Role::Actor, Attribute::Counter(counter)) => {
                let prices = compiled.template(actor).actions.iter().flat_map(Action::costs);
                let its = prices.flatten().find(|price| price.paid == Some(*counter));
                its.map_or(Bounds::ANY, |price| Bounds::up_to(price.payment_options().count()))
            }
            Variable::Has(_, word, _) => truth(
                self.may_be_borne(word.name)
                    || word.kind.is_some_and(|kind| self.kinds.contains(&kind)),
            ),
            Variable::Takes(_, word) if !self.may_be_defended(asked(word)) => Bounds::exactly(100),
            Variable::EventIs(word) => {
                truth(asked(word).is_more_than_tag || self.tags.intersects(asked(word).tag))
            }
            Variable::Concentrating(_) => Bounds::BOOLEAN,
            Variable::Allies => self.number_of(Side::Allies, actor),
            Variable::Enemies => self.number_of(Side::Enemies, actor),
            Variable::FightsLeft => Bounds::exactly(compiled.fights_left().into()),
            _ => Bounds::ANY,
        }
    }

    fn may_be_defended(&self, word: &Keyword) -> bool {
        word.kind.is_some_and(|kind| self.defended.contains(kind))
            || word.effect_name.is_some_and(|name| self.warded_names.contains(&name))
            || word.effect_kind.is_some_and(|kind| self.warded_kinds.contains(&kind))
    }
}

/// Before anyone travels in from another fight.
pub fn stats_at_the_start(compiled: &CompiledScenario) -> StatBounds {
    let mut all: StatBounds = vec![Vec::new(); compiled.templates.len()];
    for (id, member) in compiled.base_state.ids().zip(&compiled.instances) {
        let of_its_entry = &mut all[member.def_index];
        for at in 0..compiled.symbols.stats.len() {
            let own = Bounds::exactly(
                compiled.base_state.stats[compiled.stat_index(id, StatId::from_index(at))].into(),
            );
            match of_its_entry.get_mut(at) {
                Some(of_others) => *of_others = of_others.union(own),
                None => of_its_entry.push(own),
            }
        }
    }
    for start in &compiled.rolled_values {
        if let (Attribute::Stat(stat), Some(id)) = (start.value, start.ids().next()) {
            all[compiled.instances[id.index()].def_index][stat.index()] = Bounds::ANY;
        }
    }
    all
}

/// A stat changes only by what its owner spends, gains and refills, and by effects.
fn stats_in_the_fight(
    compiled: &CompiledScenario,
    parts: &[EffectPart],
    mut all: StatBounds,
) -> StatBounds {
    let modified = parts.iter().filter_map(|part| match part.applies_to {
        AppliesTo::Stat(stat) if part.kind.applier().is_bonus() => Some(stat),
        _ => None,
    });
    let modified: HashSet<_> = modified.collect();
    for (profile, stats) in compiled.templates.iter().zip(&mut all).filter(|it| !it.1.is_empty()) {
        for price in profile.actions.iter().flat_map(Action::costs).flatten() {
            price.payment_options().flatten().for_each(|it| stats[it.0.index()].min = i64::MIN);
            price.gain.iter().for_each(|it| stats[it.0.index()].max = i64::MAX);
        }
        let refilled = profile.refill.iter().map(|it| &it.0);
        refilled.chain(&modified).for_each(|stat| stats[stat.index()] = Bounds::ANY);
    }
    all
}
