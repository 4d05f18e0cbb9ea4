//! Whom an action may aim at, and whom its rule picks.

use super::reading::Pair;
use super::state::Census;
use super::tables::{Action, TargetRule, Value, When};
use super::{Battle, Tables, View};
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
        let guarded = self.is_guarded(actor, action);
        let side = side(self.tables, self.state.one(actor), action)
            .iter()
            .map(move |id| self.state.one(*id));
        side.filter(move |one| is_legal(one, actor, action, guarded))
    }

    #[inline(always)]
    fn is_guarded(self, actor: CombatantId, action: &Action) -> bool {
        let guards = |id: &CombatantId| self.state.one(*id).bears(EffectType::Guard);
        self.state.census.has(Census::GUARD)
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

/// The actor's enemies or its allies, whichever the action is for.
#[inline(always)]
fn side<'a>(tables: &'a Tables, actor: &Combatant, action: &Action) -> &'a [CombatantId] {
    let team = tables.team(actor.team);
    if action.target.aims_at_enemies() { &team.enemies } else { &team.members }
}

/// For one who is on the right side.
#[inline(always)]
fn is_legal(one: &Combatant, actor: CombatantId, action: &Action, guarded: bool) -> bool {
    match action.target {
        TargetRule::Itself => one.id == actor,
        TargetRule::Fallen => !one.is_standing() && !one.gone,
        TargetRule::All | TargetRule::Wounded | TargetRule::Allies | TargetRule::Ally => {
            one.is_alive()
        }
        _ if guarded => one.bears(EffectType::Guard),
        _ => one.is_standing() || action.finish_off && one.is_down(),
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
fn id_in(rank: i64) -> CombatantId {
    CombatantId::at(rank as usize & 0xffff)
}

/// Picks among the `count` of `ids` that are `open`.
#[inline(always)]
fn pick_among<'a>(
    rule: TargetRule,
    ids: &[CombatantId],
    count: usize,
    open: impl Fn(CombatantId) -> Option<&'a Combatant>,
    chance: &mut impl Chance,
) -> Option<CombatantId> {
    match rule {
        _ if count == 0 => None,
        TargetRule::Random => {
            let (drawn, mut seen, mut at) = (chance.pick(count as u32), 0, 0);
            for id in ids {
                seen += u32::from(open(*id).is_some());
                at += usize::from(seen <= drawn);
            }
            ids.get(at).copied()
        }
        _ => ids.iter().filter_map(|id| open(*id)).map(|one| rank(rule, one)).min().map(id_in),
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// Leaves in the scratch pool those whom tactics would consider.
    #[inline(always)]
    pub(super) fn gather(&mut self, actor: CombatantId, action: &Action, heeds_when: bool) {
        self.scratch.pool.clear();
        let guarded = self.view().is_guarded(actor, action);
        for &target in side(self.tables, self.one(actor), action) {
            let one = self.one(target);
            if !is_legal(one, actor, action, guarded)
                || action.target == TargetRule::Wounded && one.health >= one.max_health
            {
                continue;
            }
            if let (When::Filters(when), true) = (&action.when, heeds_when)
                && !self.holds(when, Pair { actor, target })
            {
                continue;
            }
            self.scratch.pool.push(target);
        }
    }

    #[inline(always)]
    pub(super) fn pick_target(
        &mut self,
        actor: CombatantId,
        action: &Action,
        heeds_when: bool,
    ) -> Option<CombatantId> {
        let any_standing_enemy = PLAIN
            || action.target.aims_at_enemies()
                && !action.finish_off
                && !matches!(action.when, When::Filters(_))
                && !self.view().is_guarded(actor, action);
        if any_standing_enemy {
            let team = self.one(actor).team;
            if action.target == TargetRule::Weakest
                && (PLAIN || self.state.standing_against(team) > 0)
            {
                return Some(self.state.weakest_against(team, self.tables));
            }
            let (state, enemies) = (&self.state, &self.tables.team(team).enemies);
            let open = |id: CombatantId| Some(state.one(id)).filter(|one| one.is_standing());
            return pick_among(
                action.target,
                enemies,
                state.standing_against(team).into(),
                open,
                &mut self.chance,
            );
        }
        self.gather(actor, action, heeds_when);
        let (state, pool) = (&self.state, &self.scratch.pool);
        pick_among(action.target, pool, pool.len(), |id| Some(state.one(id)), &mut self.chance)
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
