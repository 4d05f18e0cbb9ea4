//! Lists the resources that a combatant can use up, and which rest renews each.

use std::collections::BTreeMap;

use super::context::Compiler;
use crate::battle::compiled::{Action, Amounts, Supply, SupplyKind, Value};
use crate::scenario::model::{CombatantDef, EVERY_STAT};
use crate::scenario::problem::{Field, Result};
use crate::terms::{Renews, StatId};

impl Compiler<'_> {
    /// The stats that it spends, gains or refills, then the `uses` of the actions just compiled.
    pub fn supplies(
        &mut self,
        def: &CombatantDef,
        actions: &[Action],
        refill: &Amounts,
        field: &Field,
    ) -> Result<Vec<Supply>> {
        let named = def.renews.iter().filter(|(stat, _)| *stat != EVERY_STAT);
        let named = named.map(|(stat, renews)| {
            Ok((self.own_stat(stat, &field.key("renews").key(stat))?, *renews))
        });
        let named = named.collect::<Result<BTreeMap<_, _>>>()?;
        let costs = || actions.iter().flat_map(Action::prices).flatten();
        // If a stat is of several kinds, the last one wins.
        let mut kinds = BTreeMap::<StatId, _>::new();
        kinds.extend(
            costs().flat_map(|cost| &cost.gain).map(|&(stat, _)| (stat, SupplyKind::Count)),
        );
        let spent = costs().flat_map(|cost| cost.ways_to_spend()).flatten();
        kinds.extend(spent.map(|&(stat, _)| (stat, SupplyKind::Resource)));
        kinds.extend(refill.iter().map(|&(stat, _)| (stat, SupplyKind::Refilled)));
        let stats = kinds.into_iter().map(|(stat, kind)| {
            let default = match kind {
                SupplyKind::Refilled => Renews::Fight,
                _ => def.renews.get(EVERY_STAT).copied().unwrap_or(Renews::Long),
            };
            Supply {
                name: self.vocabulary.stat_name(stat).into(),
                value: Value::Stat(stat),
                renews: named.get(&stat).copied().unwrap_or(default),
                kind,
            }
        });
        Ok(stats.chain(std::mem::take(&mut self.counters.supplies)).collect())
    }
}
