//! The effects that one combatant has, and a summary of them that is kept up to date.

use smallvec::{SmallVec, smallvec};

use super::{
    AppliesTo, Break, BreakSet, Effect, EffectApplier, EffectFilter, EffectFlags, EffectPart,
    Expiry, Lifetime, Modifiers, Tick,
};
use crate::terms::{CombatantId, DamageTypes, Difficulty, LabelId, Roll, StatId};

/// An unnamed effect, or the parts of a named one that end together.
#[derive(Debug)]
struct Group {
    name: Option<LabelId>,
    source: Option<CombatantId>,
    expiry: Expiry,
    save_ends: Option<Difficulty>,
    flags: EffectFlags,
    fresh: bool,
    /// The same condition came earlier from another source, and only that one counts.
    is_duplicate: bool,
    parts: SmallVec<[EffectPart; 2]>,
}

impl Clone for Group {
    /// `from_slice` copies the parts at once, where `clone` would copy them one by one.
    fn clone(&self) -> Self {
        Self { parts: SmallVec::from_slice(&self.parts), ..*self }
    }
}

impl Group {
    fn new(Effect { part, name, source, expiry, save_ends, flags, fresh }: Effect) -> Self {
        let parts = smallvec![part];
        Self { name, source, expiry, save_ends, flags, fresh, is_duplicate: false, parts }
    }

    fn effect(&self, part: EffectPart) -> Effect {
        let Self { name, source, expiry, save_ends, flags, fresh, is_duplicate: _, parts: _ } =
            *self;
        Effect { part, name, source, expiry, save_ends, flags, fresh }
    }

    /// Whether the effect has everything that the parts of this group share.
    fn accepts(&self, effect: &Effect) -> bool {
        let Effect { part: _, name, source, expiry, save_ends, flags, fresh } = effect;
        (name, source, expiry, save_ends, flags, fresh)
            == (&self.name, &self.source, &self.expiry, &self.save_ends, &self.flags, &self.fresh)
    }

    fn is_duplicate_of_any(&self, earlier: &[Self]) -> bool {
        self.flags.is_condition && earlier.iter().any(|group| group.name == self.name)
    }
}

/// In the order in which they were applied.
#[derive(Debug, Default)]
pub struct ActiveEffects {
    groups: Vec<Group>,
    summary: Summary,
}

/// What the rules most often ask about a combatant's effects. It is cached, because they ask far
/// more often than the effects change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    /// The sum of the parts that are not conditional.
    pub modifiers: Modifiers,
    /// Some part is conditional, and so is missing from `modifiers`.
    pub has_conditional_parts: bool,
    /// The damage types that any part may defend against.
    pub defended_types: DamageTypes,
    /// By guarding, by being spared, or by a bar.
    pub limits_targeting: bool,
    pub affects_attacks: bool,
    pub affects_save_mode: bool,
    pub breaks_on: BreakSet,
    /// The sources whose concentration or defeat can end an effect.
    pub sustained_by: CombatantMask,
    /// The combatants on whose turns an effect ends.
    pub expires_on_turn_of: CombatantMask,
    /// Some effect lasts by default until its bearer's turn starts, as a guard does.
    pub expires_at_turn_start: bool,
    pub can_expire: bool,
    pub has_ticks: bool,
    pub has_summons: bool,
    pub has_fresh: bool,
    /// Masks, by `bit`, of the effects' names and kinds, and of the stats and rolls they apply to.
    names: u32,
    kinds: u32,
    stats: u32,
    rolls: u32,
}

/// A set of combatants that may have false positives, in a battle of more than 32.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CombatantMask(u32);

impl CombatantMask {
    fn insert(&mut self, id: Option<CombatantId>) {
        self.0 |= id.map_or(0, |id| bit(id.index()));
    }

    pub fn insert_all(&mut self, more: Self) {
        self.0 |= more.0;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn may_contain(self, id: CombatantId) -> bool {
        self.0 & bit(id.index()) != 0
    }
}

fn bit(index: usize) -> u32 {
    1 << (index % 32)
}

impl Summary {
    /// If not, the bearer has no effect of that kind or name.
    pub fn may_have(&self, filter: EffectFilter) -> bool {
        self.names & bit(filter.name.index()) != 0
            || filter.kind.is_some_and(|kind| self.kinds & bit(kind as usize) != 0)
    }

    pub fn affects(&self, roll: Roll) -> bool {
        self.rolls & bit(roll as usize) != 0
    }

    fn add_group(&mut self, group: &Group) {
        let Group { name, source, expiry, save_ends, flags, fresh, .. } = group;
        self.can_expire |= *expiry != Expiry::Never || save_ends.is_some();
        self.expires_on_turn_of.insert(expiry.awaited_turn());
        self.has_fresh |= fresh;
        self.names |= name.map_or(0, |name| bit(name.index()));
        self.breaks_on.insert_all(flags.breaks_on);
        if flags.needs_concentration || flags.breaks_on.contains(Break::SourceFalls) {
            self.sustained_by.insert(*source);
        }
    }

    fn add_part(&mut self, part: &EffectPart, group: &Group) {
        self.kinds |= bit(part.kind as usize);
        if part.kind.lifetime() == Lifetime::UntilTurnStart {
            self.expires_at_turn_start |=
                group.effect(*part).lifetime() == Some(Lifetime::UntilTurnStart);
        }
        if group.is_duplicate {
            return;
        }
        let modifiers = if part.is_conditional() {
            self.has_conditional_parts = true;
            &part.modifiers()
        } else {
            self.modifiers.add(part);
            self.limits_targeting |= self.modifiers.is_guarding || self.modifiers.is_spared;
            &self.modifiers
        };
        self.limits_targeting |= modifiers.bars_targeting();
        self.affects_attacks |= modifiers.affects_attacks();
        self.affects_save_mode |= modifiers.saves.is_any();
        self.defended_types.insert_all(modifiers.defenses.types());
        self.has_ticks |= part.kind.tick(part).is_some();
        match part.applies_to {
            AppliesTo::Stat(stat) => self.stats |= bit(stat.index()),
            AppliesTo::Roll(roll) => self.rolls |= bit(roll as usize),
            AppliesTo::Summoned(_) => self.has_summons = true,
            _ => {}
        }
    }
}

impl Clone for ActiveEffects {
    fn clone(&self) -> Self {
        Self { groups: self.groups.clone(), summary: self.summary }
    }

    /// Reuses the allocation, because odds reset a battle millions of times.
    fn clone_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.groups.clone_from(&source.groups);
            self.summary = source.summary;
        }
    }
}

impl PartialEq for ActiveEffects {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Extend<Effect> for ActiveEffects {
    fn extend<I: IntoIterator<Item = Effect>>(&mut self, effects: I) {
        effects.into_iter().for_each(|effect| self.add(effect));
    }
}

/// Reading.
impl ActiveEffects {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn modifiers(&self) -> &Modifiers {
        &self.summary.modifiers
    }

    /// Every part of every effect, duplicates included.
    pub fn iter(&self) -> impl Iterator<Item = Effect> + Clone {
        self.groups.iter().flat_map(|group| group.parts.iter().map(|part| group.effect(*part)))
    }

    /// The parts that count, as long as their `while` holds.
    pub fn parts(&self) -> impl Iterator<Item = &EffectPart> {
        self.groups.iter().filter(|group| !group.is_duplicate).flat_map(|group| &group.parts[..])
    }

    pub fn has_name(&self, name: LabelId) -> bool {
        self.summary.names & bit(name.index()) != 0
            && self.groups.iter().any(|group| group.name == Some(name))
    }

    pub fn has_concentration_of(&self, caster: CombatantId) -> bool {
        self.summary.sustained_by.may_contain(caster)
            && self
                .groups
                .iter()
                .any(|it| it.flags.needs_concentration && it.source == Some(caster))
    }

    /// A stat's value with the bonuses of these effects.
    pub fn with_bonuses(&self, stat: StatId, base: i32) -> i32 {
        if self.summary.stats & bit(stat.index()) == 0 {
            return base;
        }
        self.add_bonuses(stat, base)
    }

    #[cold]
    fn add_bonuses(&self, stat: StatId, base: i32) -> i32 {
        let bonuses = self.parts().filter(|part| part.is_bonus_to(AppliesTo::Stat(stat)));
        bonuses.fold(base, |sum, part| sum.saturating_add(part.amount))
    }

    /// The ticks that do damage, and then those that heal.
    pub fn ticks(&self) -> SmallVec<[(Effect, Tick); 2]> {
        let mut ticks = SmallVec::new();
        for group in self.groups.iter().filter(|group| !group.is_duplicate) {
            for part in &group.parts {
                ticks.extend(part.kind.tick(part).map(|tick| (group.effect(*part), tick)));
            }
        }
        // This is not the turn order, so the standard stable sort is used.
        ticks.sort_by_key(|(_, tick)| matches!(tick, Tick::Healing(_)));
        ticks
    }

    pub fn any_ends_on_a_save(&self) -> bool {
        self.groups.iter().any(|group| group.save_ends.is_some())
    }

    /// Whether an effect has no turns left, or ends on a save or on someone's turn.
    pub fn any_may_expire_now(&self) -> bool {
        let lasts = |group: &Group| matches!(group.expiry, Expiry::Never | Expiry::After(1..));
        self.groups.iter().any(|group| !group.fresh && (group.save_ends.is_some() || !lasts(group)))
    }

    pub fn stunning_condition(&self) -> Option<LabelId> {
        self.iter().find(|it| it.flags.is_condition && it.part.modifiers().is_stunned)?.name
    }

    /// For debug builds.
    pub fn is_summary_valid(&self) -> bool {
        self.summary == self.summarize()
    }

    fn summarize(&self) -> Summary {
        let mut summary = Summary::default();
        for group in &self.groups {
            summary.add_group(group);
            group.parts.iter().for_each(|part| summary.add_part(part, group));
        }
        summary
    }
}

/// Changing.
impl ActiveEffects {
    fn refresh(&mut self) {
        for index in 0..self.groups.len() {
            self.groups[index].is_duplicate =
                self.groups[index].is_duplicate_of_any(&self.groups[..index]);
        }
        self.summary = self.summarize();
    }

    /// Adds an effect by the stacking rule of its kind.
    pub fn apply(&mut self, effect: &Effect) {
        if effect.expiry == Expiry::After(0) {
            return;
        }
        let effect = Effect { fresh: effect.can_expire(), ..*effect };
        let is_another_copy = |group: &Group| group.name == effect.name && !group.accepts(&effect);
        if effect.flags.is_condition && self.groups.iter().any(is_another_copy) {
            self.add(effect);
        } else {
            effect.part.kind.stack(effect, self);
        }
    }

    /// Adds an effect beside those that are there.
    pub fn add(&mut self, effect: Effect) {
        match self.groups.last_mut() {
            Some(last) if effect.name.is_some() && last.accepts(&effect) => {
                last.parts.push(effect.part);
                self.summary.add_part(&effect.part, last);
            }
            _ => {
                let mut group = Group::new(effect);
                group.is_duplicate = group.is_duplicate_of_any(&self.groups);
                self.summary.add_group(&group);
                self.summary.add_part(&effect.part, &group);
                self.groups.push(group);
            }
        }
    }

    /// Unnamed effects that differ only in amount become one, so that a long battle does not pile them up.
    pub fn add_or_sum(&mut self, effect: Effect) {
        let is_alike = |old: &Effect| {
            let part = EffectPart { amount: effect.part.amount, ..old.part };
            let source = if old.flags.depends_on_source() { old.source } else { effect.source };
            effect.part.dice.is_none()
                && !effect.part.is_percent
                && effect == Effect { part, source, ..*old }
        };
        self.merge(effect, is_alike, |old| {
            let amount = old.part.amount.saturating_add(effect.part.amount);
            Effect { part: EffectPart { amount, ..old.part }, ..old }
        });
    }

    /// Replaces the first unnamed effect that `is_alike` by the `merged` one. If there is none, or
    /// the new effect has a name, it is simply added.
    pub fn merge(
        &mut self,
        effect: Effect,
        is_alike: impl Fn(&Effect) -> bool,
        merged: impl FnOnce(Effect) -> Effect,
    ) {
        if effect.name.is_some() {
            return self.add(effect);
        }
        let mut unnamed = self.groups.iter_mut().filter(|group| group.name.is_none());
        match unnamed.find(|group| is_alike(&group.effect(group.parts[0]))) {
            Some(group) => {
                *group = Group::new(merged(group.effect(group.parts[0])));
                self.refresh();
            }
            None => self.add(effect),
        }
    }

    /// Removes traits too.
    pub fn clear(&mut self) {
        self.groups.clear();
        self.summary = Summary::default();
    }

    /// Calls `should_end` once for each effect, in order. Traits are skipped and never removed.
    pub fn remove_if(&mut self, should_end: &mut dyn FnMut(&Effect) -> bool) {
        let mut any_ended = false;
        for group in self.groups.iter_mut().filter(|group| !group.flags.is_trait) {
            let mut effect = group.effect(group.parts[0]);
            let parts = &mut group.parts[..];
            let mut kept = 0;
            for index in 0..parts.len() {
                effect.part = parts[index];
                if !should_end(&effect) {
                    parts[kept] = effect.part;
                    kept += 1;
                }
            }
            if kept < parts.len() {
                any_ended = true;
                // A condition ends as a whole when any of its parts does.
                group.parts.truncate(if effect.flags.is_condition { 0 } else { kept });
            }
        }
        if any_ended {
            self.groups.retain(|group| !group.parts.is_empty());
            self.refresh();
        }
    }

    /// Takes this much off the temporary health.
    pub fn reduce_shield(&mut self, amount: i32) {
        let groups = self.groups.iter_mut().filter(|group| !group.is_duplicate);
        let mut parts = groups.flat_map(|group| &mut group.parts);
        if let Some(shield) = parts.find(|part| part.modifiers().shield > 0) {
            shield.amount -= amount;
        }
        self.refresh();
    }

    /// Takes a turn off each duration, except for effects that were applied in this turn.
    pub fn count_down(&mut self) {
        for group in self.groups.iter_mut().filter(|group| !group.fresh) {
            if let Expiry::After(turns) = &mut group.expiry {
                *turns = turns.saturating_sub(1);
            }
        }
    }

    /// The turn in which the effects were applied is over.
    pub fn clear_fresh(&mut self) {
        if std::mem::take(&mut self.summary.has_fresh) {
            self.groups.iter_mut().for_each(|group| group.fresh = false);
        }
    }
}
