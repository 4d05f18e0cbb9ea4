//! Compiles actions and their strikes.

use std::collections::HashMap;

use super::formulas::Reads;
use super::starts::Uses;
use super::vocabulary::checked_name;
use super::{Compiled, Compiler, each, given};
use crate::battle::MOST_ATTACKS;
use crate::battle::tables::*;
use crate::dice::notation::{NotationError, Whose};
use crate::scenario::model::{self, Entry, Free, Stats};
use crate::scenario::problem::{Fault, Field, Problem};
use crate::scenario::shapes::{Amount, AmountOr, FlagOr, Several};
use crate::terms::{ActionId, DamageType, StatId};
use crate::turn_order::USUAL_COST;

const MOST_ACTIONS: usize = 100;
const MOST_PARTS: usize = 20;

/// The counters of the entry being compiled.
#[derive(Default)]
pub struct Counters {
    pub count: usize,
    pub cooldowns: Vec<Counter>,
    pub uses: Uses,
    /// Riders of one name share theirs.
    of_riders: HashMap<String, Price>,
}

impl Counters {
    fn next(&mut self) -> Counter {
        self.count += 1;
        Counter(self.count - 1)
    }

    fn cooldown(&mut self, turns: Formula) -> (Counter, Formula) {
        let counter = self.next();
        self.cooldowns.push(counter);
        (counter, turns)
    }
}

/// The keys that strikes, riders and reactions have in common.
pub struct OnHitKeys<'a> {
    pub damage: &'a model::Damage,
    pub damage_type: &'a Option<String>,
    pub save: &'a Option<model::Save>,
    pub effect: &'a Several<model::Effect>,
}

fn at_most<T>(items: &[T], most: usize, field: Field, limit: &'static str) -> Compiled<()> {
    if items.len() > most { field.fails(Fault::Limit(limit)) } else { Ok(()) }
}

impl Compiler<'_> {
    pub(super) fn actions(&mut self, entry: &Entry, field: &Field) -> Compiled<Vec<Action>> {
        at_most(&entry.actions, MOST_ACTIONS, field.key("actions"), "100 actions for a combatant")?;
        let mut actions = Vec::<Action>::new();
        self.throws = Default::default();
        for (at, action) in entry.actions.iter().enumerate() {
            let field = field.key("actions").item(at, Some(&action.name));
            let action = self.action(entry, action, &field)?;
            if actions.iter().any(|other| other.name.to_lowercase() == action.name.to_lowercase()) {
                return field.key("name").fails(Fault::Twice(action.name));
            }
            actions.push(action);
        }
        if entry.attacks == Some((&0).into()) {
            return Ok(actions);
        }
        let shared = &self.scenario.rules.damage;
        if entry.damage.is_empty() {
            // Compiled here first, so that a mistake in it is reported where it is written.
            self.damage(shared, &None, &Field::default().key("rules"))?;
        }
        let Entry { damage, damage_type, to_hit, hit_chance, crit_chance, attacks, on_hit, .. } =
            entry.clone();
        let basic = model::Action {
            name: "Attack".into(),
            damage: if damage.is_empty() { shared.clone() } else { damage },
            target: entry
                .target
                .filter(|rule| rule.aims_at_enemies())
                .or(Some(TargetRule::Weakest)),
            cost: Some((&USUAL_COST).into()),
            damage_type,
            to_hit,
            hit_chance,
            crit_chance,
            attacks,
            on_hit,
            ..Default::default()
        };
        let attack = Action { is_basic: true, ..self.action(entry, &basic, field)? };
        if !basic.damage.is_empty() || !basic.on_hit.is_empty() {
            actions.push(attack);
        }
        Ok(actions)
    }

    fn action(&mut self, entry: &Entry, action: &model::Action, field: &Field) -> Compiled<Action> {
        let name = checked_name(&action.name, &field.key("name"))?.into();
        let target =
            *given(&action.target.or(entry.target), &field.key("target"), "target = \"weakest\"")?;
        let (strikes, own_effects) = self.strikes(action, field)?;
        let reads_target =
            |var: &&Var| matches!(var, Var::Of(Whose::Target, _) | Var::Has(Whose::Target, _));
        let when = match self.condition(&action.when, &field.key("when"))? {
            None | Some(Formula::Number(1)) => When::Always,
            Some(when) if when.names().iter().any(reads_target) => When::Filters(when),
            Some(when) => When::Holds(when),
        };
        let cost = self.counted(&action.cost, &field.key("cost"))?;
        Ok(Action {
            id: ActionId::at(0),
            is_basic: false,
            shortcuts: Shortcuts::default(),
            timing: match action.free {
                None | Some(FlagOr::Flag(false)) => Timing::Main,
                Some(FlagOr::Flag(true) | FlagOr::More(Free::Before)) => Timing::FreeBefore,
                Some(FlagOr::More(Free::After)) => Timing::FreeAfter,
            },
            finish_off: action.finish_off.or(entry.finish_off) == Some(true),
            reach: self.reach(action, target, field)?,
            price: self.price(action, field)?,
            cost: given(&cost, &field.key("cost"), "cost = 100")?.clone(),
            weight: self.counted(&action.weight, &field.key("weight"))?,
            name,
            target,
            strikes,
            own_effects,
            when,
        })
    }

    /// A number of something, which cannot be below 0.
    fn counted(&mut self, amount: &Option<Amount>, field: &Field) -> Compiled<Option<Formula>> {
        match self.optional(amount, field, Reads::Actor)? {
            Some(Formula::Number(..0)) => field.fails(Fault::Range("0 or more")),
            count => Ok(count),
        }
    }

    fn reach(
        &mut self,
        action: &model::Action,
        target: TargetRule,
        field: &Field,
    ) -> Compiled<Reach> {
        let misplaced = |key, text| field.key(key).fails(Fault::Misplaced(text));
        match (self.counted(&action.targets, &field.key("targets"))?, &action.area) {
            (Some(_), Some(_)) => misplaced("targets", "give either targets or area, not both"),
            (Some(_), None) if target.takes_everyone() => misplaced(
                "targets",
                "this action's target takes everyone; give a rule that picks, like target = \"weakest\"",
            ),
            (Some(Formula::Number(0)), None) => {
                field.key("targets").fails(Fault::Range("at least 1"))
            }
            (Some(Formula::Number(1)), None) => Ok(Reach::One),
            (Some(count), None) => Ok(Reach::Several(count)),
            (None, Some(_)) if target.takes_everyone() || !target.aims_at_enemies() => misplaced(
                "area",
                "an area is centred on one enemy; give a rule like target = \"weakest\"",
            ),
            (None, Some(area)) => {
                let mut length = |amount, key| {
                    let field = field.key("area").key(key);
                    match self.length(amount, &field, Reads::Target)? {
                        Formula::Number(..0) => field.fails(Fault::Range("0 or more")),
                        length => Ok(length),
                    }
                };
                Ok(Reach::Area {
                    radius: length(&area.radius, "radius")?,
                    scale: length(given(&area.scale, field, "scale = 2")?, "scale")?,
                })
            }
            (None, None) => Ok(if target.takes_everyone() { Reach::Everyone } else { Reach::One }),
        }
    }

    fn price(&mut self, action: &model::Action, field: &Field) -> Compiled<Option<Price>> {
        let recharge = self.counted(&action.recharge, &field.key("recharge"));
        let is_range = |problem: &Problem| {
            matches!(problem.fault, Fault::Notation { error: NotationError::Range { .. }, .. })
        };
        if recharge
            .as_ref()
            .map_or_else(is_range, |it| matches!(it, Some(Formula::Number(..1 | 7..))))
        {
            return field.key("recharge").fails(Fault::Range(
                "the least that a d6 must show, from 1 to 6; for 5-6 write 5",
            ));
        }
        let price = Price {
            uses: self.uses(&action.uses, field)?,
            recharge: recharge?.map(|needs| (self.counters.next(), needs)),
            cooldown: self
                .counted(&action.cooldown, &field.key("cooldown"))?
                .map(|turns| self.counters.cooldown(turns)),
            ..Price::default()
        };
        self.with_pools(price, &action.spend, &action.gain, field)
    }

    fn uses(&mut self, uses: &Option<Amount>, field: &Field) -> Compiled<Option<Counter>> {
        let field = field.key("uses");
        let Some(uses) = self.optional(uses, &field, Reads::Start)? else { return Ok(None) };
        if matches!(uses, Formula::Number(..0)) {
            return field.fails(Fault::Range("0 or more"));
        }
        let counter = self.counters.next();
        self.counters.uses.push((counter, uses, field));
        Ok(Some(counter))
    }

    /// `None` for what costs nothing.
    fn with_pools(
        &mut self,
        price: Price,
        spend: &Stats,
        gain: &Stats,
        field: &Field,
    ) -> Compiled<Option<Price>> {
        let mut pools = |pools: &Stats, key| -> Compiled<Vec<(StatId, Formula)>> {
            let compiled = pools.iter().map(|(stat, amount)| {
                let field = field.key(key).key(stat);
                self.stat(stat, &field, &[])?;
                let amount = self.counted(&Some(amount.clone()), &field)?;
                Ok((self.own_stat(stat, &field)?, amount.unwrap_or(Formula::Number(0))))
            });
            compiled.collect()
        };
        let price = Price { spend: pools(spend, "spend")?, gain: pools(gain, "gain")?, ..price };
        Ok((price.counters() != [None; 3] || !spend.is_empty() || !gain.is_empty())
            .then_some(price))
    }

    fn strikes(
        &mut self,
        action: &model::Action,
        field: &Field,
    ) -> Compiled<(Vec<Strike>, Vec<EffectRule>)> {
        let (own, mut own_effects) = (action.own_strike(), Vec::new());
        if action.strikes.is_empty() {
            return Ok((vec![self.strike(&own, field, &mut own_effects)?], own_effects));
        }
        at_most(&action.strikes, MOST_PARTS, field.key("strikes"), "20 strikes in an action")?;
        let mut strikes = Vec::new();
        for (at, strike) in action.strikes.iter().enumerate() {
            let field = field.key("strikes").item(at, strike.name.as_deref());
            strikes.push(Strike { index: at, ..self.strike(strike, &field, &mut own_effects)? });
        }
        let [on_target, on_self] = self.effects(&own.effect, field)?;
        if !on_target.is_empty()
            || (model::Strike { effect: Several::default(), ..own }) != model::Strike::default()
        {
            return field.key("strikes").fails(Fault::Misplaced(
                "with strikes, keys such as damage and to_hit belong inside each strike",
            ));
        }
        own_effects.extend(on_self);
        Ok((strikes, own_effects))
    }

    fn strike(
        &mut self,
        strike: &model::Strike,
        field: &Field,
        own_effects: &mut Vec<EffectRule>,
    ) -> Compiled<Strike> {
        let to_hit = self.optional(&strike.to_hit, &field.key("to_hit"), Reads::Target)?;
        let accuracy = match (to_hit, self.percent(&strike.hit_chance, &field.key("hit_chance"))?) {
            (None, None) => Accuracy::Sure,
            (Some(bonus), None) => Accuracy::ToHit(bonus),
            (None, Some(percent)) => Accuracy::Percent(percent),
            (Some(_), Some(_)) => {
                return field
                    .key("hit_chance")
                    .fails(Fault::Misplaced("give either to_hit or hit_chance, not both"));
            }
        };
        let attacks = self.counted(&strike.attacks, &field.key("attacks"))?;
        if matches!(attacks, Some(Formula::Number(count)) if count > MOST_ATTACKS.into()) {
            return field.key("attacks").fails(Fault::Limit("1,000 attacks in a strike"));
        }
        let keys = OnHitKeys {
            damage: &strike.damage,
            damage_type: &strike.damage_type,
            save: &strike.save,
            effect: &strike.effect,
        };
        let (on_hit, on_self) = self.on_hit(keys, field)?;
        own_effects.extend(on_self);
        at_most(&strike.on_hit, MOST_PARTS, field.key("on_hit"), "20 riders on a strike")?;
        let riders = each(&strike.on_hit, field.key("on_hit"))
            .map(|(rider, field)| self.rider(rider, &field));
        let riders: Vec<_> = riders.collect::<Compiled<_>>()?;
        let heal = self.optional(&strike.heal, &field.key("heal"), Reads::Target)?;
        let heal = strike.heal.as_ref().map(|heal| self.vocabulary.text(&heal.0)).zip(heal);
        let drain = self.percent(&strike.drain, &field.key("drain"))?;
        Ok(Strike {
            index: 0,
            name: strike
                .name
                .as_ref()
                .map(|name| checked_name(name, &field.key("name")).map(String::from))
                .transpose()?,
            attacks: given(&attacks, &field.key("attacks"), "attacks = 1")?.clone(),
            crit_chance: self.percent(&strike.crit_chance, &field.key("crit_chance"))?,
            element: strike.element,
            accuracy,
            on_hit,
            riders,
            heal,
            drain,
        })
    }

    fn rider(&mut self, rider: &model::Rider, field: &Field) -> Compiled<Rider> {
        let name =
            rider.name.as_ref().map(|name| checked_name(name, &field.key("name"))).transpose()?;
        let mut price =
            name.and_then(|name| self.counters.of_riders.get(name)).cloned().unwrap_or_default();
        if price.uses.is_none() {
            price.uses = self.uses(&rider.uses, field)?;
        }
        if price.cooldown.is_none() && rider.once == Some(true) {
            // A cooldown of no turns lasts for the rest of this one.
            price.cooldown = Some(self.counters.cooldown(Formula::Number(0)));
        }
        self.counters.of_riders.extend(name.map(|name| (name.into(), price.clone())));
        let keys = OnHitKeys {
            damage: &rider.damage,
            damage_type: &rider.damage_type,
            save: &rider.save,
            effect: &rider.effect,
        };
        Ok(Rider {
            name: name.map(|name| self.vocabulary.text(name)),
            when: self.condition(&rider.when, &field.key("when"))?,
            price: self.with_pools(price, &rider.spend, &rider.gain, field)?,
            on_hit: self.on_hit_for_target(keys, field)?,
        })
    }

    pub(super) fn on_hit_for_target(&mut self, keys: OnHitKeys, field: &Field) -> Compiled<OnHit> {
        match self.on_hit(keys, field)? {
            (on_hit, on_self) if on_self.is_empty() => Ok(on_hit),
            _ => field.key("effect").fails(Fault::Misplaced(
                "on = \"self\" works only in an action's own effect; move it there",
            )),
        }
    }

    /// What a hit does, and the effects that are for the actor instead.
    fn on_hit(&mut self, keys: OnHitKeys, field: &Field) -> Compiled<(OnHit, Vec<EffectRule>)> {
        let save = keys.save.as_ref().map(|save| {
            let field = field.key("save");
            Ok(SaveRule {
                stat: self.vocabulary.any_stat(&save.stat, &field.key("stat"))?,
                dc: self.number(&save.dc, &field.key("dc"), Reads::Target)?,
                success: *given(&save.success, &field.key("success"), "success = \"half\"")?,
            })
        });
        let (save, damage) =
            (save.transpose()?, self.damage(keys.damage, keys.damage_type, field)?);
        let [effects, on_self] = self.effects(keys.effect, field)?;
        Ok((OnHit { save, damage, effects }, on_self))
    }

    fn damage(
        &mut self,
        damage: &model::Damage,
        usual_type: &Option<String>,
        owner: &Field,
    ) -> Compiled<Vec<Damage>> {
        at_most(damage, MOST_PARTS, owner.key("damage"), "20 parts of damage")?;
        let parts = each(damage, owner.key("damage")).map(|(part, field)| {
            let (amount, kind) = match part {
                AmountOr::Amount(amount) => (amount, usual_type.as_ref()),
                AmountOr::Table(part) => {
                    (&part.amount, part.damage_type.as_ref().or(usual_type.as_ref()))
                }
            };
            Ok(Damage {
                formula: self.number(amount, &field, Reads::Target)?,
                text: self.vocabulary.text(&amount.0),
                kind: kind.map_or(Ok(DamageType::UNTYPED), |kind| {
                    self.vocabulary.damage_type(kind, &owner.key("type"))
                })?,
            })
        });
        parts.collect()
    }
}
