//! Walks through the tables, for those who ask what a scenario makes use of.

use super::Tables;
use super::tables::*;
use crate::turn_order::Scheme;

impl Tables {
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.profiles.iter().flat_map(|profile| &profile.actions)
    }

    /// Whether, in rounds, everyone only ever makes one strike of plain dice on one standing enemy.
    pub fn is_plain(&self) -> bool {
        let strike = |it: &Strike| {
            matches!(
                (&it.attacks, &it.accuracy),
                (Formula::Number(1), Accuracy::Sure | Accuracy::ToHit(Formula::Number(_)))
            ) && matches!(&it.blow.parts[..], [part] if part.formula.is_plain())
                && !it.has_aftermath
                && it.crit_chance.is_none()
                && it.blow.save.is_none()
        };
        let action = |it: &Action| {
            matches!((&it.when, &it.reach, it.timing), (When::Always, Reach::One, Timing::Main))
                && it.target.aims_at_enemies()
                && !it.finish_off
                && it.price.is_none()
                && it.weight.is_none()
                && matches!(&it.strikes[..], [only] if strike(only))
        };
        self.scheme == Scheme::Rounds
            && self.chaos.is_none()
            && self.effect_rules().is_empty()
            && self.unsettled.iter().all(|start| start.formula.is_plain())
            && self.actions().all(action)
            && !self.has_defenses
    }

    pub fn blows(&self) -> impl Iterator<Item = &Blow> {
        let struck = self.actions().flat_map(|action| &action.strikes).flat_map(Strike::blows);
        struck.chain(self.reactions.iter().map(|(_, blow)| blow))
    }

    pub fn effect_rules(&self) -> Vec<&EffectRule> {
        let starting = self.profiles.iter().flat_map(|profile| &profile.starting_effects);
        let own = self.actions().flat_map(|action| &action.own_effects);
        self.blows().flat_map(|blow| &blow.effects).chain(own).chain(starting).collect()
    }
}

impl Action {
    pub fn deals_damage(&self) -> bool {
        self.strikes.iter().flat_map(Strike::blows).any(|blow| !blow.parts.is_empty())
    }

    /// Its own, then its riders'.
    pub fn prices(&self) -> impl Iterator<Item = Option<&Price>> {
        let riders = self.strikes.iter().flat_map(|strike| &strike.riders);
        std::iter::once(self.price.as_ref()).chain(riders.map(|rider| rider.price.as_ref()))
    }

    pub fn counters(&self) -> impl Iterator<Item = Option<Counter>> {
        self.prices().flat_map(|price| price.map_or([None; 3], Price::counters))
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        let mut all = vec![&self.cost];
        all.extend(&self.weight);
        if let When::Holds(when) | When::Filters(when) = &self.when {
            all.push(when);
        }
        match &self.reach {
            Reach::Several(count) => all.push(count),
            Reach::Area { radius, scale } => all.extend([radius, scale]),
            Reach::One | Reach::Everyone => {}
        }
        for price in self.prices().flatten() {
            all.extend(price.recharge.iter().chain(&price.cooldown).map(|held| &held.1));
            all.extend(price.spend.iter().chain(&price.gain).map(|pool| &pool.1));
        }
        all.extend(self.own_effects.iter().flat_map(EffectRule::formulas));
        for strike in &self.strikes {
            if let Accuracy::ToHit(formula) | Accuracy::Percent(formula) = &strike.accuracy {
                all.push(formula);
            }
            all.push(&strike.attacks);
            all.extend(
                strike
                    .crit_chance
                    .iter()
                    .chain(&strike.drain)
                    .chain(strike.heal.iter().map(|it| &it.0)),
            );
            all.extend(strike.riders.iter().flat_map(|rider| &rider.when));
            all.extend(strike.blows().flat_map(Blow::formulas));
        }
        all
    }
}

impl Strike {
    pub fn blows(&self) -> impl Iterator<Item = &Blow> {
        std::iter::once(&self.blow).chain(self.riders.iter().map(|rider| &rider.blow))
    }
}

impl Blow {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let parts = self.parts.iter().map(|part| &part.formula);
        let effects = self.effects.iter().flat_map(EffectRule::formulas);
        self.save.iter().map(|save| &save.dc).chain(parts).chain(effects)
    }
}

impl EffectRule {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let dc = self.save_ends.iter().map(|save| &save.1);
        [&self.amount, &self.percent].into_iter().chain(&self.turns).chain(dc)
    }
}
