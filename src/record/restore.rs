//! From a record to its moment. A save may have been edited by hand, so nothing in it is trusted.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Moment, Record, form, store};
use crate::battle::state::OpenTurn;
use crate::battle::tables::Words;
use crate::battle::{State, Tables};
use crate::combatant::Life;
use crate::dice::{Seed, Seeded};
use crate::event::*;
use crate::scenario::Fight;
use crate::scenario::problem::{Suggestion, shortened};

/// Beyond what any cost and speed can bring about.
const MOST_CHARGE: i64 = 1 << 48;

impl Record {
    pub fn restore(mut self) -> Result<Moment> {
        let compile = if self.refereed { Fight::compile_refereed } else { Fight::compile };
        let fight = compile(std::mem::take(&mut self.scenario));
        self.restore_in(fight.map_err(|problem| anyhow!("scenario: {problem}"))?.into())
    }

    /// For a record whose scenario is compiled already.
    pub(super) fn restore_in(&self, fight: Arc<Fight>) -> Result<Moment> {
        let fight = Fight::knowing(fight, self.words_of_effects())
            .map_err(|problem| anyhow!("a word of an effect: {}", problem.fault))?;
        let tables = &fight.tables;
        let ids = tables.names.iter().map(String::as_str).zip(tables.blank.ids()).collect();
        let state = Restorer { tables, ids }.state(self)?;
        let chance = Seeded::from_words(self.generator.map(|word| word.0));
        let chance = chance.context("generator: four zeros are no state of it; change one")?;
        Ok(Moment { fight, seed: Seed(self.seed.0), state, chance })
    }

    /// An effect may be a person's own, or have outlived the rule that it came from.
    fn words_of_effects(&self) -> Words {
        let mut words = Words::default();
        for effect in self.combatants.iter().flat_map(|one| &one.effects) {
            words.labels.extend(effect.name.clone());
            words.stats.extend(effect.save_ends.as_ref().map(|save| save.stat.clone()));
            match &effect.subject {
                Some(form::Subject::Stat(stat)) => words.stats.push(stat.clone()),
                Some(form::Subject::Type(kind)) => words.types.push(kind.clone()),
                _ => {}
            }
        }
        words
    }
}

struct Restorer<'a> {
    tables: &'a Tables,
    ids: HashMap<&'a str, CombatantId>,
}

fn place_of(word: &str, known: &[String], what: &str) -> Result<usize> {
    let exact = known.iter().position(|other| other == word);
    let found = exact.or_else(|| {
        known.iter().position(|other| other.to_lowercase() == word.trim().to_lowercase())
    });
    found.ok_or_else(|| {
        anyhow!(
            "the scenario has no {what} \"{}\"; {}",
            shortened(word),
            Suggestion::of(word, known.iter().map(String::as_str))
        )
    })
}

impl Restorer<'_> {
    fn id(&self, name: &str) -> Result<CombatantId> {
        self.ids.get(name).copied().map_or_else(
            || place_of(name, &self.tables.names, "combatant").map(CombatantId::at),
            Ok,
        )
    }

    fn stat(&self, name: &str) -> Result<StatId> {
        place_of(name, &self.tables.words.stats, "stat").map(StatId::at)
    }

    fn everyone_once<'n>(
        &self,
        names: impl Iterator<Item = &'n String>,
    ) -> Result<Vec<CombatantId>> {
        let (mut ids, mut seen) = (Vec::new(), vec![false; self.tables.names.len()]);
        for name in names {
            let id = self.id(name)?;
            ensure!(
                !std::mem::replace(&mut seen[id.index()], true),
                "{name} is there twice; list everyone once"
            );
            ids.push(id);
        }
        match seen.iter().position(|seen| !seen) {
            Some(at) => bail!("{} is missing; list everyone once", self.tables.names[at]),
            None => Ok(ids),
        }
    }

    fn state(&self, file: &Record) -> Result<State> {
        ensure!(
            file.turn.max(file.round) <= i32::MAX as u32,
            "turn: it is out of all range; make it smaller"
        );
        let mut state = self.tables.blank.clone();
        let ids = self
            .everyone_once(file.combatants.iter().map(|one| &one.name))
            .context("combatants")?;
        for (id, saved) in ids.into_iter().zip(&file.combatants) {
            self.combatant(&mut state, id, saved).with_context(|| saved.name.clone())?;
        }
        *state.order.list_mut() = self.everyone_once(file.order.iter()).context("order")?;
        state.order.sort_by_initiative(&state.combatants, &mut Nobody);
        (state.turn, state.order.round) = (file.turn, file.round);
        state.recount(self.tables.teams.len());
        if let Some(open) = &file.open_turn {
            let actor = self.id(&open.actor).context("open_turn")?;
            state.open = Some(OpenTurn {
                actor,
                free_taken: open.free_action_taken,
                main_taken: open.main_action_cost,
            });
        }
        state.settle_outcome(self.tables);
        Ok(state)
    }

    fn combatant(&self, state: &mut State, id: CombatantId, saved: &form::Combatant) -> Result<()> {
        let (health, max_health) = match (saved.health.zip(saved.max_health), saved.damage_taken) {
            (_, Some(taken)) if self.tables.profile(id).health_unknown => {
                let unknown = state.one(id).max_health;
                (unknown.saturating_sub(taken).clamp(0, unknown), unknown)
            }
            (known, _) => known.context("it needs a health and a max_health")?,
        };
        let health = if saved.removed { 0 } else { health };
        ensure!(max_health >= 1, "max_health must be at least 1");
        ensure!(health >= 0, "health is {health}; make it 0 or more");
        ensure!(
            health <= max_health,
            "health is {health}, above its max_health of {max_health}; raise that too"
        );
        ensure!(
            (-MOST_CHARGE..=MOST_CHARGE).contains(&saved.charge),
            "its charge is out of all range; make it 0"
        );
        let one = &mut state.combatants[id.index()];
        one.life = match saved.down {
            _ if health > 0 => Life::Standing,
            _ if saved.removed => Life::Dead,
            None => Life::Dead,
            Some(form::DeathSaves { stable: true, .. }) => Life::Stable,
            Some(form::DeathSaves {
                successes: successes @ ..3, failures: failures @ ..3, ..
            }) => Life::Down { successes, failures },
            Some(_) => bail!("down: its successes and failures must each be from 0 to 2"),
        };
        (one.health, one.max_health, one.initiative, one.base_armor) =
            (health, max_health, saved.initiative, saved.armor);
        (one.has_fallen, one.acted, one.charge) =
            (saved.has_fallen || health == 0, saved.acted, saved.charge);
        (one.gone, one.delayed) = (saved.removed, saved.delayed);
        one.element = saved.element.filter(|_| health > 0);
        one.effects = saved
            .effects
            .iter()
            .map(|effect| self.effect(effect))
            .collect::<Result<_>>()
            .context("effects")?;
        if health == 0 {
            one.end_effects(|effect| !effect.outlasts_a_fall());
        }
        for (name, value) in &saved.stats {
            state.stats[self.tables.stat_at(id, self.stat(name)?)] = *value;
        }
        for (action, key, counter) in store::counters(self.tables, id) {
            if let Some(&value) = saved.actions.get(action).and_then(|counters| counters.get(&key))
            {
                ensure!(value >= 0, "{action}: {key} must be 0 or more");
                state.counters[self.tables.counter_at(id, counter)] = value;
            }
        }
        Ok(())
    }

    fn effect(&self, saved: &form::Effect) -> Result<Effect> {
        let words = &self.tables.words;
        ensure!(
            saved.amount >= 0 || saved.kind == EffectType::Modify,
            "the amount of a {} must be 0 or more",
            word(saved.kind)
        );
        let save_ends = saved
            .save_ends
            .as_ref()
            .map(|save| anyhow::Ok(Difficulty { stat: self.stat(&save.stat)?, dc: save.dc }));
        Ok(Effect {
            kind: saved.kind,
            name: saved
                .name
                .as_ref()
                .map(|name| place_of(name, &words.labels, "effect").map(LabelId::at))
                .transpose()?,
            subject: match &saved.subject {
                None => Subject::Whole,
                Some(form::Subject::Stat(name)) => Subject::Stat(self.stat(name)?),
                Some(form::Subject::Armor) => Subject::Armor,
                Some(form::Subject::Roll(roll)) => Subject::Roll(*roll),
                Some(form::Subject::AttacksAgainst) => Subject::AttacksAgainst,
                Some(form::Subject::Type(name)) => {
                    Subject::Type(DamageType::at(place_of(name, &words.types, "damage type")?))
                }
            },
            amount: saved.amount,
            dice: saved.dice.as_ref().map(|dice| dice.parse()).transpose().context("dice")?,
            ends: match &saved.ends {
                None => Ends::Never,
                Some(form::Ends::AfterTurns(0)) => {
                    bail!("after_turns must be at least 1; to end an effect, take it out")
                }
                Some(form::Ends::AfterTurns(turns)) => Ends::After(*turns),
                Some(form::Ends::AtTurnStartOf(name)) => Ends::TurnStart(self.id(name)?),
                Some(form::Ends::AtTurnEndOf(name)) => Ends::TurnEnd(self.id(name)?),
            },
            save_ends: save_ends.transpose()?,
            fresh: saved.landed_this_turn,
        })
    }
}
