//! What a combatant bears. It changes only through the methods here, which keep its sum right.

use smallvec::{SmallVec, smallvec};

use super::{
    AppliesTo, Break, BreakSet, Effect, EffectApplier, EffectFilter, EffectFlags, EffectPart,
    Expiry, Lifetime, Modifiers, Tick,
};
use crate::terms::{CombatantId, DamageTypes, Difficulty, LabelId, Roll, StatId};

/// One thing that is borne: an effect, or the parts of a named one that end together.
#[derive(Debug)]
struct Group {
    name: Option<LabelId>,
    source: Option<CombatantId>,
    expiry: Expiry,
    save_ends: Option<Difficulty>,
    flags: EffectFlags,
    fresh: bool,
    /// An earlier one from another source has its name, and only that counts.
    is_second: bool,
    parts: SmallVec<[EffectPart; 2]>,
}

impl Clone for Group {
    /// Its parts are copied in one go.
    fn clone(&self) -> Self {
        Self { parts: SmallVec::from_slice(&self.parts), ..*self }
    }
}

impl Group {
    fn of(Effect { part, name, source, expiry, save_ends, flags, fresh }: Effect) -> Self {
        let (parts, is_second) = (smallvec![part], false);
        Self { name, source, expiry, save_ends, flags, fresh, is_second, parts }
    }

    fn effect(&self, part: EffectPart) -> Effect {
        let Self { name, source, expiry, save_ends, flags, fresh, is_second: _, parts: _ } = *self;
        Effect { part, name, source, expiry, save_ends, flags, fresh }
    }

    /// It has all that the parts share.
    fn would_take_in(&self, effect: &Effect) -> bool {
        let Effect { part: _, name, source, expiry, save_ends, flags, fresh } = effect;
        (name, source, expiry, save_ends, flags, fresh)
            == (&self.name, &self.source, &self.expiry, &self.save_ends, &self.flags, &self.fresh)
    }

    fn is_second_among(&self, earlier: &[Self]) -> bool {
        self.flags.is_condition && earlier.iter().any(|it| it.name == self.name)
    }
}

/// In the order in which they landed.
#[derive(Debug, Default)]
pub struct ActiveEffects {
    list: Vec<Group>,
    sum: Sum,
}

/// Follows from the list. The rules ask far more often than the list changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Sum {
    /// Without the intricate parts.
    influence: Modifiers,
    /// Some part has a `while` or is a share, so the influence does not say it all.
    is_intricate: bool,
    /// Against which any part may defend.
    defended: DamageTypes,
    limits_aiming: bool,
    /// On how they are rolled, or what they must reach; its own, or those against it.
    bears_on_attacks: bool,
    breaks_on: BreakSet,
    /// On whom one hangs, by concentration or until that one falls; and for whose turn one waits.
    holders: CombatantMask,
    awaited: CombatantMask,
    /// Of its effects, by `bit_of`.
    names: u32,
    kinds: u32,
    summons: bool,
    gives_an_edge_on_saves: bool,
    /// Those that may have a bonus, by `bit_of`.
    stats: u32,
    /// A bit for each `Roll` that may have one.
    rolls: u8,
    ticks: bool,
    has_an_end: bool,
    ends_at_own_turn: bool,
    has_fresh: bool,
}

/// Some combatants, by `bit_of`; so in a crowd some others too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CombatantMask(u32);

impl CombatantMask {
    fn only(id: Option<CombatantId>) -> Self {
        Self(id.map_or(0, |id| bit_of(id.index())))
    }

    pub fn is_anyone(self) -> bool {
        self.0 != 0
    }

    pub fn may_have(self, id: CombatantId) -> bool {
        self.0 & bit_of(id.index()) != 0
    }

    pub fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }
}

impl Clone for ActiveEffects {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), sum: self.sum }
    }

    /// Keeps the allocation: odds reset a battle millions of times.
    fn clone_from(&mut self, source: &Self) {
        self.list.clone_from(&source.list);
        self.sum = source.sum;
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
        self.list.is_empty()
    }

    /// Every part of every condition.
    pub fn iter(&self) -> impl Iterator<Item = Effect> + Clone {
        self.list.iter().flat_map(|it| it.parts.iter().map(|part| it.effect(*part)))
    }

    /// If not, it has nothing of that kind or name.
    pub fn may_have(&self, word: EffectFilter) -> bool {
        self.sum.names & bit_of(word.name.index()) != 0
            || word.kind.is_some_and(|kind| self.sum.kinds & bit_of(kind as usize) != 0)
    }

    pub fn any(&self, test: impl Fn(&Effect) -> bool) -> bool {
        self.list.iter().any(|it| it.parts.iter().any(|part| test(&it.effect(*part))))
    }

    pub fn modifiers(&self) -> &Modifiers {
        &self.sum.influence
    }

    /// The parts that count, if their `while` holds.
    pub fn parts(&self) -> impl Iterator<Item = &EffectPart> {
        self.list.iter().flat_map(|it| if it.is_second { &[] } else { &it.parts[..] })
    }

    /// The same; the compiler makes much shorter work of two plain loops.
    #[inline(always)]
    pub fn for_each_part(&self, mut visit: impl FnMut(&EffectPart)) {
        for condition in &self.list {
            if !condition.is_second {
                for part in &condition.parts {
                    visit(part);
                }
            }
        }
    }

    pub fn any_is_intricate(&self) -> bool {
        self.sum.is_intricate
    }

    pub fn defended(&self) -> DamageTypes {
        self.sum.defended
    }

    pub fn any_bears_on_attacks(&self) -> bool {
        self.sum.bears_on_attacks
    }

    /// By guarding, by being spared, or by a bar.
    pub fn any_limits_aiming(&self) -> bool {
        self.sum.limits_aiming
    }

    pub fn holders(&self) -> CombatantMask {
        self.sum.holders
    }

    pub fn any_is_held_by(&self, holder: CombatantId) -> bool {
        self.holders().may_have(holder)
            && self.list.iter().any(|it| it.effect(it.parts[0]).is_concentration_of(holder))
    }

    pub fn any_summons(&self) -> bool {
        self.sum.summons
    }

    pub fn any_gives_an_edge_on_saves(&self) -> bool {
        self.sum.gives_an_edge_on_saves
    }

    pub fn any_breaks_on(&self, by: Break) -> bool {
        self.sum.breaks_on.contains(by)
    }

    pub fn any_changes(&self, roll: Roll) -> bool {
        self.sum.rolls >> roll as u8 & 1 == 1
    }

    #[inline(always)]
    pub fn with_bonuses(&self, stat: StatId, base: i32) -> i32 {
        if self.sum.stats & bit_of(stat.index()) == 0 { base } else { self.add_bonuses(stat, base) }
    }

    #[cold]
    fn add_bonuses(&self, stat: StatId, base: i32) -> i32 {
        let mut sum = base;
        self.for_each_part(|part| {
            if matches!(part.applies_to, AppliesTo::Stat(its) if its == stat)
                && part.kind.applier().is_bonus()
            {
                sum = sum.saturating_add(part.amount);
            }
        });
        sum
    }

    pub fn any_ticks(&self) -> bool {
        self.sum.ticks
    }

    /// Those that do damage, and then those that heal.
    pub fn ticks(&self) -> SmallVec<[(Effect, Tick); 2]> {
        let mut ticks = SmallVec::new();
        for condition in self.list.iter().filter(|it| !it.is_second) {
            for part in &condition.parts {
                if let Some(tick) = part.kind.applier().tick(part) {
                    ticks.push((condition.effect(*part), tick));
                }
            }
        }
        // No part of the turn order, so any stable sort will do.
        ticks.sort_by_key(|(_, tick)| matches!(tick, Tick::Healing(_)));
        ticks
    }

    pub fn any_has_a_save(&self) -> bool {
        self.list.iter().any(|it| it.save_ends.is_some())
    }

    /// Whether one has no turns left, or ends by a save or at someone's turn.
    pub fn any_may_end_now(&self) -> bool {
        let goes_on = |it: &Group| matches!(it.expiry, Expiry::Never | Expiry::After(1..));
        self.list.iter().any(|it| !it.fresh && (it.save_ends.is_some() || !goes_on(it)))
    }

    pub fn stunning_condition(&self) -> Option<LabelId> {
        self.iter().find(|it| it.flags.is_condition && it.part.modifiers().is_stunned)?.name
    }

    pub fn has_name(&self, name: LabelId) -> bool {
        self.sum.names & bit_of(name.index()) != 0
            && self.list.iter().any(|it| it.name == Some(name))
    }

    /// Whether a namesake from elsewhere counts in its place.
    fn would_be_second(&self, new: &Effect) -> bool {
        let is_another = |it: &Group| it.name == new.name && !it.would_take_in(new);
        new.flags.is_condition && self.list.iter().any(is_another)
    }

    pub fn any_has_an_end(&self) -> bool {
        self.sum.has_an_end
    }

    pub fn any_ends_at_own_turn(&self) -> bool {
        self.sum.ends_at_own_turn
    }

    pub fn any_awaits_a_turn(&self) -> bool {
        self.awaited().is_anyone()
    }

    pub fn awaited(&self) -> CombatantMask {
        self.sum.awaited
    }

    pub fn any_is_fresh(&self) -> bool {
        self.sum.has_fresh
    }

    pub fn is_summed_right(&self) -> bool {
        self.sum == self.summed()
    }

    fn summed(&self) -> Sum {
        let mut sum = Sum::default();
        for condition in &self.list {
            sum.add_ends(condition);
            condition.parts.iter().for_each(|part| sum.add_part(part, condition));
        }
        sum
    }
}

impl Sum {
    /// What its parts share.
    fn add_ends(&mut self, condition: &Group) {
        let Group { name, source, expiry, save_ends, flags, fresh, .. } = condition;
        self.has_an_end |= *expiry != Expiry::Never || save_ends.is_some();
        self.awaited.add(CombatantMask::only(expiry.awaited_turn()));
        self.has_fresh |= fresh;
        self.names |= name.map_or(0, |name| bit_of(name.index()));
        self.breaks_on.insert_all(flags.breaks_on);
        self.holders.add(CombatantMask::only(source.filter(|_| {
            flags.needs_concentration || flags.breaks_on.contains(Break::SourceFalls)
        })));
    }

    fn add_part(&mut self, part: &EffectPart, of: &Group) {
        let applier = part.kind.applier();
        self.kinds |= bit_of(part.kind as usize);
        if applier.lifetime() == Lifetime::UntilTurnStart {
            self.ends_at_own_turn |= of.effect(*part).lifetime() == Some(applier.lifetime());
        }
        if of.is_second {
            return;
        }
        let alone;
        let influence = if part.only_while.is_some() || part.is_percent {
            (self.is_intricate, alone) = (true, part.modifiers());
            &alone
        } else {
            self.influence.add(part);
            self.limits_aiming |= self.influence.is_guarding || self.influence.is_spared;
            &self.influence
        };
        self.limits_aiming |= influence.bars_targeting();
        self.bears_on_attacks |= influence.affects_attacks();
        self.gives_an_edge_on_saves |= influence.saves.is_any();
        self.defended.insert_all(influence.defenses.types());
        self.ticks |= applier.tick(part).is_some();
        match part.applies_to {
            AppliesTo::Stat(stat) => self.stats |= bit_of(stat.index()),
            AppliesTo::Roll(roll) => self.rolls |= 1 << roll as u8,
            AppliesTo::Summoned(_) => self.summons = true,
            _ => {}
        }
    }
}

fn bit_of(index: usize) -> u32 {
    1 << (index % 32)
}

/// Changing.
impl ActiveEffects {
    fn sum_up(&mut self) {
        for at in 0..self.list.len() {
            self.list[at].is_second = self.list[at].is_second_among(&self.list[..at]);
        }
        self.sum = self.summed();
    }

    /// The effect's kind says how it joins those that are there.
    #[inline(always)]
    pub fn apply(&mut self, effect: &Effect) {
        if effect.expiry != Expiry::After(0) {
            let effect = Effect { fresh: effect.can_expire(), ..*effect };
            match self.would_be_second(&effect) {
                true => self.add(effect),
                false => effect.part.kind.applier().stack(effect, self),
            }
        }
    }

    /// It runs side by side with whatever is there.
    pub fn add(&mut self, effect: Effect) {
        match self.list.last_mut() {
            Some(last) if effect.name.is_some() && last.would_take_in(&effect) => {
                last.parts.push(effect.part);
                self.sum.add_part(&effect.part, last);
            }
            _ => {
                let mut condition = Group::of(effect);
                condition.is_second = condition.is_second_among(&self.list);
                self.sum.add_ends(&condition);
                self.sum.add_part(&effect.part, &condition);
                self.list.push(condition);
            }
        }
    }

    /// Like effects share an entry, whoever landed them, so that a long battle does not pile them up.
    pub fn add_or_sum(&mut self, effect: Effect) {
        let is_like = |old: &Effect| {
            let part = EffectPart { amount: effect.part.amount, ..old.part };
            let source = if old.flags.depends_on_source() { old.source } else { effect.source };
            effect.part.dice.is_none()
                && !effect.part.is_percent
                && effect == Effect { part, source, ..*old }
        };
        self.merge(effect, is_like, |old| {
            let amount = old.part.amount.saturating_add(effect.part.amount);
            Effect { part: EffectPart { amount, ..old.part }, ..old }
        });
    }

    /// The first unnamed effect that `is_rival` becomes what `merged` makes of it. With none, `effect` is added.
    pub fn merge(
        &mut self,
        effect: Effect,
        is_rival: impl Fn(&Effect) -> bool,
        merged: impl FnOnce(Effect) -> Effect,
    ) {
        if effect.name.is_some() {
            return self.add(effect);
        }
        let is_rival = |it: &&mut Group| it.name.is_none() && is_rival(&it.effect(it.parts[0]));
        match self.list.iter_mut().find(is_rival) {
            Some(rival) => {
                *rival = Group::of(merged(rival.effect(rival.parts[0])));
                self.sum_up();
            }
            None => self.add(effect),
        }
    }

    /// Traits too.
    pub fn clear(&mut self) {
        self.list.clear();
        self.sum = Sum::default();
    }

    /// `ends` is asked once of each effect that is no trait, in order.
    pub fn remove_if(&mut self, ends: &mut dyn FnMut(&Effect) -> bool) {
        let mut any_ended = false;
        self.list.retain_mut(|condition| {
            if condition.flags.is_trait {
                return true;
            }
            let shared = condition.effect(condition.parts[0]);
            let parts = condition.parts.len();
            condition.parts.retain(|part| {
                let has_ended = ends(&Effect { part: *part, ..shared });
                any_ended |= has_ended;
                !has_ended
            });
            // A condition of the scenario's ends as one.
            !condition.parts.is_empty()
                && (condition.parts.len() == parts || !shared.flags.is_condition)
        });
        if any_ended {
            self.sum_up();
        }
    }

    /// Takes so much off the temporary health.
    pub fn wear_shield(&mut self, amount: i32) {
        let mut parts =
            self.list.iter_mut().filter(|it| !it.is_second).flat_map(|it| &mut it.parts);
        if let Some(shield) = parts.find(|part| part.modifiers().shield > 0) {
            shield.amount -= amount;
        }
        self.sum_up();
    }

    /// One turn has passed for those that last so many, unless they landed in it.
    pub fn count_down(&mut self) {
        for condition in self.list.iter_mut().filter(|it| !it.fresh) {
            if let Expiry::After(turns) = &mut condition.expiry {
                *turns = turns.saturating_sub(1);
            }
        }
    }

    /// The turn in which they landed is over.
    pub fn clear_fresh(&mut self) {
        self.list.iter_mut().for_each(|condition| condition.fresh = false);
        self.sum.has_fresh = false;
    }
}
