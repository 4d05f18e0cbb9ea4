//! Whom an action may aim at, and whom its rule picks.

use smallvec::SmallVec;

use super::compiled::{Action, Attribute, Formula, TargetRule, TargetScope, When};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::{Battle, View};
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::effects::{Modifiers, RollMode};
use crate::event::{Detail, Event, Subscriber};
use crate::terms::{ActionId, CombatantId, Length, TeamId};

pub type Targets = SmallVec<[CombatantId; 16]>;

/// How an action is aimed.
#[derive(Hash)]
pub struct Aim<'a> {
    /// Whom a person or the solver named. With nobody, its rule aims among those that pass its `when`.
    named: &'a [CombatantId],
    /// By a referee, so that they are struck whoever they are, and nobody else is.
    is_decreed: bool,
    /// Those of `when`.
    pub dice: Held,
    /// Whom the rule picked while the action was being chosen, so that it need not look again.
    picked: Option<(ActionId, CombatantId)>,
    pub last_struck: Option<CombatantId>,
}

impl<'a> Aim<'a> {
    pub fn by_rule() -> Self {
        Self::at(&[])
    }

    pub fn at(named: &'a [CombatantId]) -> Self {
        Self { named, is_decreed: false, dice: Held::default(), picked: None, last_struck: None }
    }

    pub fn decreed(named: &'a [CombatantId]) -> Self {
        Self { is_decreed: !named.is_empty(), ..Self::at(named) }
    }

    /// Each attack has the next of those named, and the last has the rest.
    pub fn move_on(&mut self, struck: CombatantId) {
        self.last_struck = Some(struck);
        if self.named.len() > 1 {
            self.named = &self.named[1..];
        }
    }

    /// `when` is for tactics, and no bar to a person.
    fn filter(&self) -> Option<&Held> {
        self.named.is_empty().then_some(&self.dice)
    }
}

impl<'a> View<'a> {
    /// Everyone at whom a person may aim this action, in file order.
    pub fn legal_targets(
        self,
        actor: CombatantId,
        action: &'a Action,
    ) -> impl Iterator<Item = &'a Combatant> + Clone {
        let is_guarded = self.is_guarded(actor, action);
        let side = self.side(actor, action).iter().map(move |id| self.state.combatant(*id));
        side.filter(move |one| {
            self.is_there(one, actor, action)
                && self.effects_allow(one, actor, action, is_guarded)
                && self.meets_needs(one.id, actor, action)
        })
    }

    /// The actor's enemies, its own team, or one of the parties to the occasion.
    fn side(self, actor: CombatantId, action: &Action) -> &'a [CombatantId] {
        let team = self.compiled.team(self.state.combatant(actor).team);
        match action.target {
            TargetRule::Source => self.occasion.source.as_slice(),
            TargetRule::Subject => std::slice::from_ref(&self.occasion.subject),
            rule if rule.targets_enemies() => &team.enemies,
            _ => &team.members,
        }
    }

    /// For a rule that names it, if nothing else is asked of it.
    #[inline(always)]
    fn only_target(self, actor: CombatantId, action: &Action) -> Option<CombatantId> {
        let named = match action.target {
            TargetRule::Source => self.occasion.source?,
            TargetRule::Subject => self.occasion.subject,
            _ => return Some(actor),
        };
        self.is_there(self.state.combatant(named), actor, action).then_some(named)
    }

    /// For `all` and `allies`.
    fn whole_side(&self, actor: CombatantId, action: &Action) -> Targets {
        let mut all = Targets::new();
        let side = self.side(actor, action).iter().copied();
        side.filter(|id| self.state.combatant(*id).is_targetable()).for_each(|id| all.push(id));
        all
    }

    /// Ties go by file order.
    #[inline(never)]
    fn strongest_against(&self, actor: CombatantId) -> Option<CombatantId> {
        let enemies = self.compiled.team(self.state.combatant(actor).team).enemies.iter();
        let standing = enemies.map(|id| self.state.combatant(*id)).filter(|one| one.is_standing());
        standing.min_by_key(|one| rank(TargetRule::Strongest, one)).map(|one| one.id)
    }

    /// For one who is on the side that the action aims at.
    #[inline(always)]
    fn is_there(self, one: &Combatant, actor: CombatantId, action: &Action) -> bool {
        match action.target {
            TargetRule::Itself => one.id == actor,
            TargetRule::OtherAlly => one.id != actor && one.is_targetable(),
            TargetRule::Fallen => one.is_revivable(),
            TargetRule::All | TargetRule::Wounded | TargetRule::Allies | TargetRule::Ally => {
                one.is_targetable()
            }
            TargetRule::Source | TargetRule::Subject
                if one.team == self.state.combatant(actor).team =>
            {
                one.is_targetable()
            }
            _ => one.is_standing() || action.finish_off && one.is_down(),
        }
    }

    /// A guard draws the blow, and some effects forbid it.
    fn effects_allow(
        self,
        one: &Combatant,
        actor: CombatantId,
        action: &Action,
        is_guarded: bool,
    ) -> bool {
        (!is_guarded || one.modifiers().is_guarding && one.is_standing())
            && !(self.state.is_aiming_limited() && self.is_barred(one.id, actor, action))
    }

    /// Its side, less those whom an effect or, if `must_suit`, its `needs` rule out. A rule that
    /// picks among enemies leaves the spared for last.
    #[cold]
    fn narrowed_side(&self, actor: CombatantId, action: &Action, must_suit: bool) -> Targets {
        let is_guarded = self.is_guarded(actor, action);
        let is_left = |id: &CombatantId| {
            let one = self.state.combatant(*id);
            self.is_there(one, actor, action)
                && self.effects_allow(one, actor, action, is_guarded)
                && (!must_suit || self.meets_needs(*id, actor, action))
        };
        let mut left = Targets::new();
        self.side(actor, action).iter().copied().filter(is_left).for_each(|id| left.push(id));
        let is_spared = |id: &CombatantId| self.state.combatant(*id).modifiers().is_spared;
        if action.target < TargetRule::All && !left.iter().all(is_spared) {
            left.retain(|id| !is_spared(id));
        }
        left
    }

    /// By an effect of either.
    fn is_barred(self, target: CombatantId, actor: CombatantId, action: &Action) -> bool {
        let aiming = Occasion::of(target).brought_by(actor, action.traits);
        let view = self.about(&aiming);
        let bars = |pair: Pair, edge: fn(&Modifiers) -> RollMode| {
            self.state.combatant(pair.actor).effects.any_limits_aiming()
                && view.influence_on(pair, edge).is_barred
        };
        target != actor
            && (bars(Pair { actor, target }, |own| own.own_attacks)
                || bars(aiming.parties(), |its| its.attacks_against))
    }

    /// What the action `needs` of a target.
    pub fn meets_needs(self, target: CombatantId, actor: CombatantId, action: &Action) -> bool {
        let When::Target(needs) = &action.needs else { return true };
        self.is_so(needs, Pair { actor, target })
    }

    /// One of several targets may be taken away by an answer before it is struck.
    pub(super) fn is_still_there(self, action: &Action, target: CombatantId) -> bool {
        !self.state.is_lively()
            || self.state.combatant(target).is_targetable()
            || matches!(action.target, TargetRule::Fallen | TargetRule::Itself)
    }

    pub(super) fn is_legal_target(
        self,
        actor: CombatantId,
        action: &Action,
        id: CombatantId,
    ) -> bool {
        self.legal_targets(actor, action).any(|one| one.id == id)
    }

    fn is_guarded(self, actor: CombatantId, action: &Action) -> bool {
        let guards = |id: &CombatantId| {
            let one = self.state.combatant(*id);
            one.modifiers().is_guarding && one.is_standing() && !self.is_barred(*id, actor, action)
        };
        self.state.is_aiming_limited()
            && action.is_drawn_by_guard()
            && self.side(actor, action).iter().any(guards)
    }

    /// Whether a combatant's circle meets one of this radius around `centre`.
    fn is_within(self, id: CombatantId, centre: CombatantId, radius: Length) -> bool {
        let Some(circle) = self.compiled.circle else { return true };
        let circle_of =
            |id| circle.map(|stat| i128::from(self.attribute(id, Attribute::Stat(stat))));
        let ([x, y, own], [centre_x, centre_y, _]) = (circle_of(id), circle_of(centre));
        (x - centre_x).pow(2) + (y - centre_y).pow(2) <= (own.max(0) + i128::from(radius.0)).pow(2)
    }
}

/// How much a rule wants a target: least is best, and ties go by file order.
fn rank(rule: TargetRule, one: &Combatant) -> i32 {
    match rule {
        TargetRule::Weakest => one.health,
        TargetRule::Strongest => -one.health,
        TargetRule::Wounded if one.is_down() => i32::MIN,
        TargetRule::Wounded => one.health - one.max_health,
        _ => 0,
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The one who was named; once that one has fallen, the action's own rule takes over.
    #[inline(always)]
    pub(super) fn aim_at_one(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> Option<CombatantId> {
        if let Some((its, picked)) = aim.picked.take()
            && its == action.id
        {
            return Some(picked);
        }
        match aim.named.first() {
            // Blows that were meant for someone who was standing do not go on once it has fallen.
            Some(&named) if aim.is_decreed => {
                (self.one(named).is_standing() || aim.last_struck != Some(named)).then_some(named)
            }
            Some(&named) if self.view().is_legal_target(actor, action, named) => Some(named),
            _ => self.pick_one(actor, action, aim.filter()),
        }
    }

    /// All are picked before any is struck.
    pub(super) fn aim_at_many(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> Targets {
        match &action.scope {
            _ if aim.is_decreed => aim.named.into(),
            TargetScope::Several(count) => {
                let count = self.roll(count, Pair::alone(actor)).max(0) as usize;
                let is_legal = |id: &CombatantId| self.view().is_legal_target(actor, action, *id);
                match aim.named.iter().any(is_legal) {
                    true => aim.named.iter().copied().filter(is_legal).take(count).collect(),
                    false => self.pick_several(actor, action, count, aim.filter()),
                }
            }
            TargetScope::Area { radius, scale } => match self.aim_at_one(actor, action, aim) {
                Some(target) => {
                    self.caught_in_area(action, Pair { actor, target }, [radius, scale])
                }
                None => Targets::new(),
            },
            TargetScope::Everyone if !self.state.is_aiming_limited() => {
                self.view().whole_side(actor, action)
            }
            TargetScope::One | TargetScope::Everyone => self.candidates(actor, action, None),
        }
    }

    /// Every living enemy whose own circle meets the one around the target.
    fn caught_in_area(&mut self, action: &Action, pair: Pair, size: [&Formula; 2]) -> Targets {
        let [radius, scale] = size.map(|it| i64::from(self.roll(it, pair).max(0)));
        let (centre, radius) = (pair.target, Length(radius * scale / Length::UNIT));
        let enemies = self.compiled.team(self.one(pair.actor).team).enemies.iter().copied();
        let is_caught = |id: &CombatantId| {
            self.one(*id).is_targetable()
                && self.view().is_within(*id, centre, radius)
                && !self.view().is_barred(*id, pair.actor, action)
        };
        let caught: Targets = enemies.filter(is_caught).collect();
        if self.subscriber.detail() >= Detail::Lists {
            self.emit(Event::Area { centre, radius, inside: caught.to_vec() });
        }
        caught
    }

    /// The legal targets that its rule would consider. With `dice`, only those that pass its `when`.
    pub(super) fn candidates(
        &mut self,
        actor: CombatantId,
        action: &Action,
        dice: Option<&Held>,
    ) -> Targets {
        let mut found = Targets::new();
        self.for_each_candidate(actor, action, dice, |one| found.push(one.id));
        found
    }

    fn for_each_candidate(
        &mut self,
        actor: CombatantId,
        action: &Action,
        dice: Option<&Held>,
        mut consider: impl FnMut(&Combatant),
    ) {
        let (view, chance) = self.view_and_chance();
        // For all and allies one who suits is enough, and that is asked while choosing.
        let must_suit =
            action.shortcuts.has_needs && (dice.is_some() || !action.target.targets_everyone());
        let narrowed;
        let side = if must_suit || view.state.is_aiming_limited() {
            narrowed = view.narrowed_side(actor, action, must_suit);
            &narrowed
        } else {
            view.side(actor, action)
        };
        for &id in side {
            let one = view.state.combatant(id);
            let is_needless = action.target == TargetRule::Wounded && one.health == one.max_health;
            if is_needless || !view.is_there(one, actor, action) {
                continue;
            }
            if let (When::Target(when), Some(dice)) = (&action.when, dice)
                && !view.holds(when, Pair { actor, target: id }, chance, dice)
            {
                continue;
            }
            consider(one);
        }
    }

    /// `when` is tried on every one, as each may throw dice.
    #[inline(never)]
    pub(super) fn has_candidates(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        if action.target == TargetRule::Random {
            return match self.considers_every_enemy(action) {
                true => self.state.standing_against(self.one(actor).team) > 0,
                false => !self.candidates(actor, action, Some(&aim.dice)).is_empty(),
            };
        }
        let picked = self.pick_one(actor, action, Some(&aim.dice));
        aim.picked = picked.map(|picked| (action.id, picked));
        picked.is_some()
    }

    #[inline(always)]
    pub(super) fn pick_one(
        &mut self,
        actor: CombatantId,
        action: &Action,
        dice: Option<&Held>,
    ) -> Option<CombatantId> {
        let is_simple = self.considers_every_enemy(action);
        match action.target {
            TargetRule::Weakest if is_simple => {
                self.state.weakest_against(self.one(actor).team, self.compiled)
            }
            TargetRule::Strongest if is_simple => self.view().strongest_against(actor),
            TargetRule::Random if is_simple => self.pick_any_enemy(self.one(actor).team),
            _ if action.shortcuts.has_one_target && !self.state.is_aiming_limited() => {
                self.view().only_target(actor, action)
            }
            _ => self.pick_by_rule(actor, action, dice),
        }
    }

    fn considers_every_enemy(&self, action: &Action) -> bool {
        action.shortcuts.considers_every_enemy && !self.state.is_aiming_limited()
    }

    #[inline(never)]
    fn pick_any_enemy(&mut self, team: TeamId) -> Option<CombatantId> {
        let drawn = self.chance.pick(self.state.standing_against(team).max(1).into());
        let enemies = self.compiled.team(team).enemies.iter().copied();
        enemies.filter(|id| self.one(*id).is_standing()).nth(drawn as usize)
    }

    fn pick_by_rule(
        &mut self,
        actor: CombatantId,
        action: &Action,
        dice: Option<&Held>,
    ) -> Option<CombatantId> {
        if action.target == TargetRule::Random {
            let candidates = self.candidates(actor, action, dice);
            let count = candidates.len() as u32;
            return (count > 0).then(|| candidates[self.chance.pick(count) as usize]);
        }
        let mut best = None;
        self.for_each_candidate(actor, action, dice, |one| {
            let its = rank(action.target, one);
            if best.is_none_or(|(least, _)| its < least) {
                best = Some((its, one.id));
            }
        });
        best.map(|(_, id)| id)
    }

    /// Up to `count` different ones.
    pub(super) fn pick_several(
        &mut self,
        actor: CombatantId,
        action: &Action,
        count: usize,
        dice: Option<&Held>,
    ) -> Targets {
        let mut candidates = self.candidates(actor, action, dice);
        let count = count.min(candidates.len());
        if action.target == TargetRule::Random {
            // Each one drawn moves up to the front, and the rest keep their order.
            for at in 0..count {
                let drawn = at + self.chance.pick((candidates.len() - at) as u32) as usize;
                (at..drawn).rev().for_each(|row| candidates.swap(row, row + 1));
            }
        } else {
            // A ranking of targets, and no part of the turn order.
            candidates.sort_by_key(|id| rank(action.target, self.one(*id)));
        }
        candidates.truncate(count);
        candidates
    }
}
