//! Lists the resources that a combatant can use up, and which rest renews each.

use std::collections::BTreeMap;

use super::context::Compiler;
use crate::battle::compiled::{Action, Amounts, Attribute, Resource, ResourceKind};
use crate::scenario::error::{FieldPath, Result};
use crate::scenario::model::{CombatantDef, EVERY_STAT};
use crate::terms::{Renews, StatId};

impl Compiler<'_> {
    /// The stats that it spends, gains or refills, then the `uses` of the actions just compiled.
    pub fn supplies(
        &mut self,
        def: &CombatantDef,
        actions: &[Action],
        refill: &Amounts,
        field: &FieldPath,
    ) -> Result<Vec<Resource>> {
        let named = def.renews.iter().filter(|(stat, _)| *stat != EVERY_STAT);
        let named = named.map(|(stat, renews)| {
            Ok((self.own_stat(stat, &field.key("renews").key(stat))?, *renews))
        });
        let named = named.collect::<Result<BTreeMap<_, _>>>()?;
        let costs = || actions.iter().flat_map(Action::costs).flatten();
        // If a stat is of several kinds, the last one wins.
        let mut kinds = BTreeMap::<StatId, _>::new();
        kinds.extend(
            costs().flat_map(|cost| &cost.gain).map(|&(stat, _)| (stat, ResourceKind::Count)),
        );
        let spent = costs().flat_map(|cost| cost.payment_options()).flatten();
        kinds.extend(spent.map(|&(stat, _)| (stat, ResourceKind::Consumable)));
        kinds.extend(refill.iter().map(|&(stat, _)| (stat, ResourceKind::Refilled)));
        let stats = kinds.into_iter().map(|(stat, kind)| {
            let default = match kind {
                ResourceKind::Refilled => Renews::Fight,
                _ => def.renews.get(EVERY_STAT).copied().unwrap_or(Renews::Long),
            };
            Resource {
                name: self.vocabulary.stat_name(stat).into(),
                value: Attribute::Stat(stat),
                renews: named.get(&stat).copied().unwrap_or(default),
                kind,
            }
        });
        Ok(stats.chain(std::mem::take(&mut self.counters.supplies)).collect())
    }
}
