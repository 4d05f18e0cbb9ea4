//! Whom an action may aim at, and whom its rule picks.

use super::reading::{Pair, Throws};
use super::tables::{Action, TargetRule, Value, When};
use super::{Battle, View};
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{CombatantId, EffectType, Length, Subscriber};

impl<'a> View<'a> {
    /// Everyone at whom a person may aim this action, in file order.
    #[inline(always)]
    pub fn legal_targets(
        self,
        actor: CombatantId,
        action: &'a Action,
    ) -> impl Iterator<Item = &'a Combatant> + Clone {
        let team = self.tables.team(self.state.one(actor).team);
        let side = if action.target.aims_at_enemies() { &team.enemies } else { &team.members };
        let guarded = self.is_guarded(actor, action);
        side.iter().map(move |id| self.state.one(*id)).filter(move |one| match action.target {
            TargetRule::Itself => one.id == actor,
            TargetRule::Fallen => !one.is_standing(),
            TargetRule::All | TargetRule::Wounded | TargetRule::Allies | TargetRule::Ally => {
                one.is_alive()
            }
            _ if guarded => one.bears(EffectType::Guard),
            _ => one.is_standing() || action.finish_off && one.is_down(),
        })
    }

    #[inline(always)]
    fn is_guarded(self, actor: CombatantId, action: &Action) -> bool {
        let guards = |id: &CombatantId| self.state.one(*id).bears(EffectType::Guard);
        self.state.census.any_effects
            && action.is_drawn_by_guard()
            && self.tables.team(self.state.one(actor).team).enemies.iter().any(guards)
    }

    /// Whether a combatant's circle meets one of this radius around `centre`.
    pub fn is_within(self, id: CombatantId, centre: CombatantId, radius: Length) -> bool {
        let Some(circle) = self.tables.circle else { return true };
        let circle_of = |id| circle.map(|stat| i128::from(self.value(id, Value::Stat(stat))));
        let ([x, y, own], [centre_x, centre_y, _]) = (circle_of(id), circle_of(centre));
        (x - centre_x).pow(2) + (y - centre_y).pow(2) <= (own.max(0) + i128::from(radius.0)).pow(2)
    }
}

/// How much a rule wants a target: least is best, and ties go by file order.
#[inline(always)]
fn rank(rule: TargetRule, one: &Combatant) -> i64 {
    let rank = match rule {
        TargetRule::Weakest => one.health,
        TargetRule::Strongest => -one.health,
        TargetRule::Wounded if one.health == 0 => i32::MIN,
        TargetRule::Wounded => one.health - one.max_health,
        _ => 0,
    };
    i64::from(rank) << 16 | one.id.index() as i64
}

#[inline(always)]
fn pick_among<'a>(
    rule: TargetRule,
    mut pool: impl Iterator<Item = &'a Combatant> + Clone,
    chance: &mut impl Chance,
) -> Option<CombatantId> {
    if rule == TargetRule::Random {
        let count = pool.clone().count().max(1);
        return pool.nth(chance.pick(count as u32) as usize).map(|one| one.id);
    }
    pool.map(|one| rank(rule, one)).min().map(|best| CombatantId::at(best as usize & 0xffff))
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Leaves in the scratch pool those whom tactics would consider.
    #[inline(never)]
    pub(super) fn gather(&mut self, actor: CombatantId, action: &Action, heeds_when: bool) {
        let mut pool = std::mem::take(&mut self.scratch.pool);
        pool.clear();
        let wanted =
            |one: &&Combatant| action.target != TargetRule::Wounded || one.health < one.max_health;
        pool.extend(self.view().legal_targets(actor, action).filter(wanted).map(|one| one.id));
        if let (When::Filters(when), true) = (&action.when, heeds_when) {
            pool.retain(|&target| {
                self.work_out_with(when, Pair { actor, target }, Throws::OfWhen, false) != 0
            });
        }
        self.scratch.pool = pool;
    }

    #[inline(always)]
    pub(super) fn pick_target(
        &mut self,
        actor: CombatantId,
        action: &Action,
        heeds_when: bool,
    ) -> Option<CombatantId> {
        self.gather(actor, action, heeds_when);
        let pool = self.scratch.pool.iter().map(|id| self.state.one(*id));
        pick_among(action.target, pool, &mut self.chance)
    }

    /// Adds up to `count` different targets to `aimed`.
    pub(super) fn pick_targets(
        &mut self,
        actor: CombatantId,
        action: &Action,
        count: usize,
        heeds_when: bool,
        aimed: &mut Vec<CombatantId>,
    ) {
        self.gather(actor, action, heeds_when);
        let pool = &mut self.scratch.pool;
        if action.target == TargetRule::Random {
            while aimed.len() < count && !pool.is_empty() {
                aimed.push(pool.remove(self.chance.pick(pool.len() as u32) as usize));
            }
        } else {
            // A ranking of targets, and no part of the turn order.
            pool.sort_unstable_by_key(|id| rank(action.target, self.state.one(*id)));
            aimed.extend(pool.iter().take(count));
        }
    }
}
