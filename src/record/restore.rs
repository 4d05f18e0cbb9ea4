//! Converts a record back to a snapshot. A save may have been edited by hand, so it is validated.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::capture;
use super::format::{self, Absence, DeathSaves, Ends, Record, Subject};
use super::snapshot::Snapshot;
use crate::battle::compiled::{Arrival, Symbols};
use crate::battle::state::OpenTurn;
use crate::battle::{CompiledScenario, State, View};
use crate::combatant::{Combatant, Life};
use crate::dice::{Percent, Seed, SeededRng};
use crate::effects::*;
use crate::event::*;
use crate::scenario::PreparedFight;
use crate::scenario::error::{Suggestion, shortened};
use crate::scenario::model::is_same_name;
use crate::terms::*;
use crate::turn_order::{Declaration, Declared, MAX_EXTRA_TURNS};

/// More than any time cost and speed can produce.
const MAX_CHARGE: i64 = 1 << 48;

impl Record {
    pub fn restore(mut self) -> Result<Snapshot> {
        let compile =
            if self.refereed { PreparedFight::compile_refereed } else { PreparedFight::compile };
        self.scenario.own = self.creatures.clone();
        let fight = compile(std::mem::take(&mut self.scenario));
        self.restore_in(fight.map_err(|error| anyhow!("scenario: {error}"))?.into())
    }

    /// Uses a fight that is already compiled, instead of the record's scenario.
    pub(super) fn restore_in(&self, fight: Arc<PreparedFight>) -> Result<Snapshot> {
        let fight = PreparedFight::with_symbols(fight, self.effect_symbols())
            .map_err(|error| anyhow!("a word or a while of an effect: {}", error.kind))?;
        let compiled = &fight.compiled;
        let ids =
            compiled.names.iter().map(String::as_str).zip(compiled.base_state.ids()).collect();
        let state = Restorer { compiled, ids }.state(self)?;
        let chance = SeededRng::from_words(self.generator.map(|word| word.0));
        let chance = chance.context("generator: it cannot be four zeros; change one")?;
        Ok(Snapshot { fight, seed: Seed(self.seed.0), state, chance })
    }

    /// The symbols that the effects use. The scenario may lack them, if a player applied the effect
    /// or the rule behind it has since been changed.
    fn effect_symbols(&self) -> Symbols {
        let mut symbols = Symbols::default();
        for effect in self.combatants.iter().flat_map(|combatant| &combatant.effects) {
            symbols.labels.extend(effect.name.clone());
            symbols.stats.extend(effect.save_ends.as_ref().map(|save| save.stat.clone()));
            symbols.tags.extend(effect.save_ends.iter().flat_map(|save| save.tags.clone()));
            symbols.whiles.extend(effect.only_while.clone());
            match &effect.subject {
                Some(Subject::Effects(name)) => symbols.labels.push(name.clone()),
                Some(Subject::Stat(stat)) => symbols.stats.push(stat.clone()),
                Some(Subject::Type(kind)) => symbols.types.push(kind.clone()),
                _ => {}
            }
        }
        symbols
    }
}

struct Restorer<'a> {
    compiled: &'a CompiledScenario,
    ids: HashMap<&'a str, CombatantId>,
}

fn index_of(word: &str, known: &[String], what: &str) -> Result<usize> {
    let exact = known.iter().position(|other| other == word);
    let loose = || known.iter().position(|it| is_same_name(it, word));
    exact.or_else(loose).ok_or_else(|| {
        let suggestion = Suggestion::new(word, known.iter().map(String::as_str));
        anyhow!("the scenario has no {what} \"{}\"; {suggestion}", shortened(word))
    })
}

impl Restorer<'_> {
    fn id(&self, name: &str) -> Result<CombatantId> {
        match self.ids.get(name) {
            Some(id) => Ok(*id),
            None => index_of(name, &self.compiled.names, "combatant").map(CombatantId::from_index),
        }
    }

    fn stat(&self, name: &str) -> Result<StatId> {
        index_of(name, &self.compiled.symbols.stats, "stat").map(StatId::from_index)
    }

    fn team(&self, name: &str) -> Result<TeamId> {
        let names = Vec::from_iter(self.compiled.teams.iter().map(|team| team.name.clone()));
        index_of(name, &names, "team").map(TeamId::from_index)
    }

    /// The ids for a list that must name each combatant exactly once.
    fn permutation<'n>(&self, names: impl Iterator<Item = &'n String>) -> Result<Vec<CombatantId>> {
        let (mut ids, mut seen) = (Vec::new(), vec![false; self.compiled.names.len()]);
        for name in names {
            let id = self.id(name)?;
            ensure!(!seen[id.index()], "{name} is there twice; list everyone once");
            seen[id.index()] = true;
            ids.push(id);
        }
        match seen.iter().position(|seen| !seen) {
            Some(index) => bail!("{} is missing; list everyone once", self.compiled.names[index]),
            None => Ok(ids),
        }
    }

    fn state(&self, record: &Record) -> Result<State> {
        ensure!(
            record.turn.max(record.round) <= i32::MAX as u32,
            "turn or round: it is out of all range; make it smaller"
        );
        let mut state = self.compiled.base_state.clone();
        let names = record.combatants.iter().map(|saved| &saved.name);
        let ids = self.permutation(names).context("combatants")?;
        let mut all = state.combatants().to_vec();
        for (id, saved) in ids.into_iter().zip(&record.combatants) {
            let combatant = self.combatant(id, saved).with_context(|| saved.name.clone())?;
            self.values(&mut state, id, saved).with_context(|| saved.name.clone())?;
            if let Some(declaration) = &saved.declaration
                && combatant.check_can_take_effects().is_ok()
            {
                let declaration = self.declaration(id, declaration);
                let declaration =
                    declaration.with_context(|| format!("{}: declaration", saved.name))?;
                state.schedule_mut().declare(id, declaration);
            }
            all[id.index()] = combatant;
        }
        self.check_shared_stats(&state)?;
        let list = self.permutation(record.order.iter()).context("order")?;
        state.rebuild(|combatants, order| {
            *combatants = all;
            order.round = record.round;
            *order.list_mut() = list;
        });
        state.sort_by_initiative(&mut EventLog::off());
        state.turn = record.turn;
        state.is_called_off = record.called_off;
        ensure!(
            record.extra_turns.len() <= MAX_EXTRA_TURNS,
            "extra_turns: there are more than the limit of 1,000"
        );
        let extra_turns = record.extra_turns.iter().map(|name| self.id(name));
        state.schedule_mut().extra_turns =
            extra_turns.collect::<Result<_>>().context("extra_turns")?;
        if let Some(open) = &record.open_turn {
            let actor = self.id(&open.actor).context("open_turn")?;
            state.open = Some(OpenTurn {
                actor,
                kind: open.kind,
                free_taken: open.free_action_taken,
                main_taken: open.main_action_cost,
                extra_actions: open.extra_actions,
                moved: open.moved.try_into().unwrap_or(i32::MAX),
            });
            state.activations = open.activations;
            state.schedule_mut().advances.clone_from(&open.advances);
        }
        state.update_outcome(self.compiled);
        Ok(state)
    }

    fn check_shared_stats(&self, state: &State) -> Result<()> {
        let compiled = self.compiled;
        for id in state.ids() {
            for &(stat, _) in &compiled.template(id).shared_stats {
                let first = compiled.sharers(id, stat)[0];
                let value = |id| state.stats[compiled.stat_index(id, stat)];
                ensure!(
                    value(id) == value(first),
                    "{} and {} share the stat {}; give them the same value",
                    compiled.name(first),
                    compiled.name(id),
                    compiled.symbols.stats[stat.index()]
                );
            }
        }
        Ok(())
    }

    fn combatant(&self, id: CombatantId, saved: &format::Combatant) -> Result<Combatant> {
        let blank = self.compiled.base_state.combatant(id);
        let (health, max_health) = match (saved.health.zip(saved.max_health), saved.damage_taken) {
            (_, Some(taken)) if self.compiled.template(id).health_unknown => {
                let unknown = blank.max_health;
                (unknown.saturating_sub(taken).clamp(0, unknown), unknown)
            }
            (known, _) => known.context("it needs a health and a max_health")?,
        };
        let is_scenery = self.compiled.template(id).is_scenery;
        let health = if saved.removed || saved.absent.is_some() || is_scenery { 0 } else { health };
        ensure!(max_health >= 1, "max_health must be at least 1");
        ensure!(saved.stored_health >= 0, "stored_health must be 0 or more");
        ensure!(health >= 0, "health is {health}; make it 0 or more");
        ensure!(
            health <= max_health,
            "health is {health}, above its max_health of {max_health}; raise that too"
        );
        ensure!(
            (-MAX_CHARGE..=MAX_CHARGE).contains(&saved.charge),
            "its charge is out of all range; make it 0"
        );
        let life = match saved.down {
            _ if health > 0 => Life::Standing,
            _ if saved.removed => Life::Dead,
            _ if saved.absent == Some(Absence::ToCome) => Life::NotArrived,
            _ if saved.absent == Some(Absence::Left) => Life::Left,
            _ if is_scenery && !saved.has_fallen => self.compiled.template(id).life_on_joining(),
            _ if saved.dormant => Life::Dormant,
            None => Life::Dead,
            Some(DeathSaves { stable: true, .. }) => Life::Stable,
            Some(DeathSaves { successes, failures, .. }) if successes < 3 && failures < 3 => {
                Life::Down { successes, failures }
            }
            Some(_) => bail!("down: its successes and failures must each be from 0 to 2"),
        };
        let has_fallen = if saved.removed {
            saved.has_fallen && self.compiled.template(id).arrives == Arrival::Summoned
        } else {
            saved.has_fallen
                || matches!(life, Life::Down { .. } | Life::Stable | Life::Dormant | Life::Dead)
        };
        let mut combatant = Combatant {
            id,
            team: blank.team,
            health,
            stored_health: saved.stored_health,
            max_health,
            base_initiative: saved.base_initiative.unwrap_or_default(),
            base_armor: saved.armor,
            life,
            has_fallen,
            acted: saved.acted,
            delayed: saved.delayed,
            removed: saved.removed,
            charge: saved.charge,
            element: saved.element.filter(|_| health > 0),
            effects: ActiveEffects::default(),
        };
        let effects = saved.effects.iter().map(|effect| self.effect(effect));
        combatant.effects.extend(effects.collect::<Result<Vec<_>>>().context("effects")?);
        if combatant.initiative() != saved.initiative {
            combatant.set_initiative(saved.initiative);
        }
        if combatant.check_can_take_effects().is_err() {
            combatant.effects.remove_if(&mut |effect| !self.compiled.is_kept_at_zero(effect, life));
        }
        Ok(combatant)
    }

    fn declaration(&self, id: CombatantId, saved: &format::Declaration) -> Result<Declaration> {
        let main_action = |name: &String| {
            let action = self.compiled.template(id).main_action(name);
            action.with_context(|| {
                format!("it has no main action \"{}\"; name one, or null", shortened(name))
            })
        };
        Ok(match saved {
            format::Declaration::Awaited => Declaration::Pending,
            format::Declaration::LeftToTactics => Declaration::LeftToTactics,
            format::Declaration::Made { action, priority, targets, by_tactics } => {
                Declaration::Made(Declared {
                    action: action.as_ref().map(main_action).transpose()?,
                    priority: *priority,
                    targets: targets.iter().map(|name| self.id(name)).collect::<Result<_>>()?,
                    is_by_tactics: *by_tactics,
                })
            }
        })
    }

    /// Restores a combatant's stats, counters and rested values, which are kept in the state.
    fn values(&self, state: &mut State, id: CombatantId, saved: &format::Combatant) -> Result<()> {
        for (name, value) in &saved.stats {
            state.stats[self.compiled.stat_index(id, self.stat(name)?)] = value.0;
        }
        for (action, key, counter) in capture::counters(self.compiled, id) {
            if let Some(&value) = saved.actions.get(action).and_then(|counters| counters.get(&key))
            {
                ensure!(value >= 0, "{action}: {key} must be 0 or more");
                state.counters[self.compiled.counter_index(id, counter)] = value;
            }
        }
        for (name, attribute) in capture::resources(self.compiled, id) {
            let view = View::new(self.compiled, state);
            let default = capture::default_rested_value(view, id, attribute);
            let rested = saved.rested.get(&name).map_or(default, |it| it.0);
            state.set_rested_value(self.compiled, id, attribute, rested);
        }
        Ok(())
    }

    fn effect(&self, saved: &format::Effect) -> Result<Effect> {
        let symbols = &self.compiled.symbols;
        let amount =
            saved.percent.map_or(saved.amount.0, |percent| Percent::from_decimal(percent).0.into());
        ensure!(
            amount >= 0.into() || saved.kind.is_signed(),
            "the amount of a {} must be 0 or more",
            word(saved.kind)
        );
        let save_ends = saved.save_ends.as_ref().map(|save| {
            let mut tags =
                save.tags.iter().map(|tag| index_of(tag, &symbols.tags, "tag").map(Tags::single));
            let tags = tags.try_fold(Tags::default(), |all, tag| tag.map(|tag| all.union(tag)))?;
            anyhow::Ok(Difficulty { stat: self.stat(&save.stat)?, dc: save.dc, tags })
        });
        let only_while =
            saved.only_while.as_ref().map(|text| index_of(text, &symbols.whiles, "while"));
        let part = EffectPart {
            kind: saved.kind,
            applies_to: match &saved.subject {
                None => AppliesTo::Everything,
                Some(Subject::Stat(name)) => AppliesTo::Stat(self.stat(name)?),
                Some(Subject::MaxHealth) => AppliesTo::MaxHealth,
                Some(Subject::Summoned(name)) => AppliesTo::Summoned(self.id(name)?),
                Some(Subject::Effects(word)) => AppliesTo::Effects(EffectFilter {
                    kind: word.trim().parse().ok(),
                    name: LabelId::from_index(index_of(word, &symbols.labels, "effect")?),
                }),
                Some(Subject::Among(among)) => AppliesTo::Among(*among),
                Some(Subject::Team(name)) => AppliesTo::Team(self.team(name)?),
                Some(Subject::Form(name)) => AppliesTo::Form(self.id(name)?),
                Some(Subject::Armor) => AppliesTo::Armor,
                Some(Subject::Roll(roll)) => AppliesTo::Roll(*roll),
                Some(Subject::AttacksAgainst) => AppliesTo::AttacksAgainst,
                Some(Subject::Type(name)) => {
                    let index = index_of(name, &symbols.types, "damage type")?;
                    AppliesTo::Type(DamageType::from_index(index))
                }
            },
            amount,
            is_lethal: !saved.nonlethal,
            is_percent: saved.percent.is_some(),
            only_while: only_while.transpose()?.map(WhileId::from_index),
            dice: saved.dice.as_ref().map(|dice| dice.parse()).transpose().context("dice")?,
        };
        let name = saved.name.as_ref().map(|name| index_of(name, &symbols.labels, "effect"));
        Ok(Effect {
            part,
            name: name.transpose()?.map(LabelId::from_index),
            source: saved.source.as_ref().map(|name| self.id(name)).transpose()?,
            expiry: match &saved.ends {
                None => Expiry::Never,
                Some(Ends::AfterTurns(0)) => {
                    bail!("after_turns must be at least 1; to end an effect, take it out")
                }
                Some(Ends::AfterTurns(turns)) => Expiry::After(*turns),
                Some(Ends::AtTurnStartOf(name)) => Expiry::TurnStart(self.id(name)?),
                Some(Ends::AtTurnEndOf(name)) => Expiry::TurnEnd(self.id(name)?),
            },
            save_ends: save_ends.transpose()?,
            flags: EffectFlags {
                breaks_on: BreakSet::from_list(&saved.breaks_on),
                needs_concentration: saved.concentration,
                is_trait: saved.is_trait,
                is_condition: saved.condition,
                counts_rounds: saved.counts_rounds,
                lingers: saved.lingers,
                saves_on: saved.save_ends.as_ref().map(|save| save.on).unwrap_or_default(),
            },
            fresh: saved.applied_this_turn,
        })
    }
}
