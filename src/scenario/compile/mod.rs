//! Compiles a single fight: its roster and rules here, and the rest in the submodules.

mod actions;
mod context;
mod costs;
mod distance;
mod effect_keys;
mod effects;
mod forms;
mod formulas;
mod initial_values;
mod strikes;
mod tactics;
mod targets;
mod templates;
mod vocabulary;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::error::{ErrorKind, FieldPath, Result};
use super::fight::PreparedFight;
use super::levels::apply_levels;
use super::model::{self, Amount, CombatantDef, FlagOr, Scenario};
use super::new_level::remember_all_levels;
use super::numbers::{constant_integer, constant_percent};
use super::roster::{
    MAX_COMBATANTS, TOO_MANY_COMBATANTS, combatant_field, member_names, split_number, validate_name,
};
use super::{defaults, targeting};
use crate::battle::State;
use crate::battle::compiled::*;
use crate::combatant::Combatant;
use crate::dice::Number;
use crate::dice::formula::RollId;
use crate::effects::{EffectFilter, EffectType};
use crate::scenario::model::{is_same_name, name_key};
use crate::terms::{CombatantId, Reaction, Rounding, TeamId, word};
use crate::turn_order::Together;
use context::{Compiler, Scope, required, with_paths};
use formulas::Reads;
pub use tactics::TacticsCompiler;
use vocabulary::Vocabulary;
pub use vocabulary::merge_symbols;

const MAX_TURN_LIMIT: i64 = 100_000_000;

/// Ignores `scenario.fights`. `symbols` keep their ids.
pub fn compile_single(
    mut scenario: Scenario,
    symbols: Symbols,
    refereed: bool,
) -> Result<PreparedFight> {
    roster(&scenario)?;
    if !scenario.library.is_empty() {
        return FieldPath::root("library")
            .invalid("a library cannot be loaded here; name it in the scenario's file");
    }
    scenario.expand_actions()?;
    scenario.actions.clear();
    scenario.options.clear();
    scenario.write_out_action_stats()?;
    if refereed {
        remember_all_levels(&mut scenario);
    }
    apply_levels(&mut scenario)?;
    let (names, _) = roster(&scenario)?;
    if refereed {
        defaults::fill_for_referee(&mut scenario, names.len());
    } else if names.is_empty() {
        return FieldPath::root("combatants").fail(ErrorKind::EmptyRoster);
    }
    let guessed_targets = targeting::guessed_targets(&scenario);
    defaults::fill_scenario(&mut scenario, names.len());
    let (compiler, blank) = Compiler::new(&scenario, symbols, refereed)?;
    let (compiled, initial_fields) = compiler.finish(blank)?;
    Ok(PreparedFight { scenario, compiled, upcoming: Vec::new(), initial_fields, guessed_targets })
}

/// The name of each combatant, and the range of ids of each definition.
fn roster(scenario: &Scenario) -> Result<(Vec<String>, Vec<Range<usize>>)> {
    let (mut names, mut member_ranges, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    if let Some(name) = scenario.name.as_ref().filter(|name| !name.is_empty()) {
        validate_name(name, &FieldPath::root("name"))?;
    }
    for (index, def) in scenario.combatants.iter().enumerate() {
        let (field, first) = (combatant_field(index, def), names.len());
        if def.from.is_some() {
            return field.key("from").invalid(
                "a creature cannot be looked up here; use --vs, or write it in the scenario",
            );
        }
        if !def.options.is_empty() || !def.spells.is_empty() {
            return field.key(if def.spells.is_empty() { "options" } else { "spells" }).invalid(
                "they are laid over a class as it is loaded; write them beside `from`, or in brackets in --party",
            );
        }
        for name in member_names(def, &field)? {
            if !taken.insert(name.clone()) {
                return field.key("name").fail(ErrorKind::DuplicateCombatant(name));
            }
            names.push(name);
        }
        if names.len().max(index + 1) > MAX_COMBATANTS {
            return field.fail(TOO_MANY_COMBATANTS);
        }
        member_ranges.push(first..names.len());
    }
    Ok((names, member_ranges))
}

/// The teams, and a state in which each combatant has nothing but its id and its team.
fn teams(scenario: &Scenario, member_ranges: &[Range<usize>]) -> Result<(Vec<Team>, State)> {
    let (mut teams, mut keys, mut all) = (Vec::<Team>::new(), Vec::new(), Vec::new());
    for (index, def) in scenario.combatants.iter().enumerate() {
        let field = combatant_field(index, def).key("team");
        let name = validate_name(required(&def.team, &field, "team = \"party\"")?, &field)?;
        let key = name_key(name);
        let team = keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            keys.push(key);
            teams.push(Team { name: name.into(), members: Vec::new(), enemies: Vec::new() });
            teams.len() - 1
        });
        for id in member_ranges[index].clone().map(CombatantId::from_index) {
            teams[team].members.push(id);
            let team = TeamId::from_index(team);
            all.push(Combatant { id, team, health: 1, max_health: 1, ..Combatant::default() });
        }
    }
    let blank = State::new(all, teams.len());
    for (index, team) in teams.iter_mut().enumerate() {
        team.enemies =
            blank.ids().filter(|id| blank.combatant(*id).team.index() != index).collect();
    }
    Ok((teams, blank))
}

fn together(rules: &model::Rules) -> Option<Together> {
    if let Some(FlagOr::Value(together)) = rules.together { Some(together) } else { None }
}

/// Whose initiative each definition shares. A group that was split into "Wolf 1" and "Wolf 2" still
/// shares one, as long as their `initiative` is the same.
fn leaders(scenario: &Scenario, member_ranges: &[Range<usize>]) -> Vec<Option<usize>> {
    let mut leaders = HashMap::new();
    let leader = |(index, def): (usize, &CombatantDef)| {
        let team = def.team.as_ref().map(|team| name_key(team));
        let group = match together(&scenario.rules).filter(|_| !member_ranges[index].is_empty())? {
            Together::Group => {
                let initiative = def.initiative.as_ref().map(|amount| amount.0.clone());
                Some((split_number(&def.name).0.to_owned(), initiative))
            }
            Together::Team => None,
        };
        Some(*leaders.entry((team, group)).or_insert(index))
    };
    scenario.combatants.iter().enumerate().map(leader).collect()
}

impl<'a> Compiler<'a> {
    /// For a scenario with its defaults filled in. Also returns a blank state for its combatants.
    fn new(scenario: &'a Scenario, symbols: Symbols, refereed: bool) -> Result<(Self, State)> {
        let (names, member_ranges) = roster(scenario)?;
        let (teams, blank) = teams(scenario, &member_ranges)?;
        let compiler = Self {
            scenario,
            refereed,
            has_dormant: scenario.combatants.iter().any(|def| def.at_zero == Some(AtZero::Dormant)),
            has_distance: false,
            forms: forms::Forms::new(scenario),
            names,
            named_groups: HashMap::new(),
            leaders: leaders(scenario, &member_ranges),
            member_ranges,
            teams,
            vocabulary: Vocabulary::new(scenario, symbols)?,
            owner: None,
            next_roll: RollId::default(),
            counters: Default::default(),
            scope: Scope::default(),
            expanded_size: 0,
            granted_actions: templates::granted_actions(scenario)?,
            action_traits: vec![ActionTraits::default()],
            whiles: Vec::new(),
            logged_formulas: BTreeMap::new(),
        };
        Ok((compiler, blank))
    }

    fn finish(mut self, mut base_state: State) -> Result<(CompiledScenario, Vec<FieldPath>)> {
        let (rules, field) = (&self.scenario.rules, FieldPath::root("rules"));
        let limit = field.key("max_turns");
        let max_turns =
            constant_integer(required(&rules.max_turns, &limit, "max_turns = 500")?, &limit)?;
        if !(1..=MAX_TURN_LIMIT).contains(&max_turns) {
            return limit.must_be("from 1 to the limit of 100,000,000");
        }
        self.check_named_formulas()?;
        // The `while` conditions of effects that are already active must keep their ids.
        for text in self.vocabulary.whiles.clone() {
            let scope = Scope { reads_any_stat: true, ..Scope::default() };
            self.only_while(&Amount(text), &FieldPath::root("while"), scope)?;
        }
        let chaos = self.chaos(&field.key("chaos"))?;
        let reactions = self.reactions(&field.key("reactions"))?;
        let concentration = self.concentration(&field.key("concentration"))?;
        let down = self.traits(&rules.down, field.key("down"))?;
        let conditions = self.manual_conditions()?;
        let (templates, uses) = self.templates()?;
        let persistent = self.persistent(field.key("persist"))?;
        let mut instances = Vec::new();
        for (index, template) in templates.iter().enumerate() {
            for member in self.member_ranges[index].clone() {
                let leader =
                    self.leaders[index].map_or(member, |leader| self.member_ranges[leader].start);
                let first_counter = base_state.counters.len();
                let first_resource = base_state.rested_values.len();
                instances.push(Instance {
                    def_index: index,
                    leader: CombatantId::from_index(leader),
                    template: template.clone(),
                    first_counter,
                    first_resource,
                    is_in_party: !self.scenario.combatants[index].stays()
                        && !template.arrives.is_by_effect(),
                });
                base_state.counters.resize(first_counter + template.counters, 0);
                base_state
                    .rested_values
                    .resize(first_resource + template.resources.len(), Number::ZERO);
            }
        }
        let has_areas = self.scenario.all_actions().any(|action| action.area.is_some());
        let place_stats = (has_areas || self.has_distance).then(|| self.vocabulary.place_stats());
        let (initial_values, initial_fields): (Vec<InitialValue>, _) =
            self.initial_values(uses, place_stats)?.into_iter().unzip();
        let whiles_of_bearer = self.whiles_of_bearer();
        let (keywords, symbols) = (self.vocabulary.keywords(), self.vocabulary.into_symbols());
        base_state.stats = vec![Number::ZERO; self.names.len() * symbols.stats.len()];
        let scheme = *required(&rules.order, &field.key("order"), "order = \"rounds\"")?;
        let rerolls = rules.reroll == Some(true) && scheme.has_rounds();
        let rerolled =
            initial_values.iter().filter(|it| rerolls && it.attribute == Attribute::Initiative);
        let mut compiled = CompiledScenario {
            scheme,
            ties: *required(&rules.ties, &field.key("ties"), "ties = \"random\"")?,
            together: together(rules),
            rerolled: rerolled.cloned().collect(),
            max_turns: max_turns as u32,
            series: None,
            refereed: self.refereed,
            teams: self.teams,
            everyone: base_state.ids().collect(),
            rolled_values: Vec::new(),
            once_a_turn: Vec::new(),
            exact_hints: ExactHints::default(),
            action_traits: self.action_traits,
            whiles: self.whiles,
            logged_formulas: self.logged_formulas,
            listeners: Listeners::default(),
            keywords,
            concentration,
            down,
            priority_adds: rules.priority_adds == Some(true),
            max_health_heals: rules.max_health_heals != Some(false),
            interrupts: rules.interrupts == Some(true),
            down_keeps_effects: rules.down_keeps_effects == Some(true),
            whiles_of_bearer,
            joins_damage: rules.join_damage == Some(true),
            rounding: rules.rounding.unwrap_or(Rounding::Down),
            persistent,
            conditions,
            chaos,
            reactions,
            names: self.names,
            instances,
            threats: vec![0; templates.len()],
            templates,
            symbols,
            has_distance: self.has_distance,
            place_stats,
            initial_values,
            base_state,
        };
        compiled.finalize();
        Ok((compiled, initial_fields))
    }

    /// Call this once the effects are compiled. A name that cannot occur in this fight is left out,
    /// because a series is slower to analyze if anything persists.
    fn persistent(&mut self, field: FieldPath) -> Result<Vec<EffectFilter>> {
        let Scenario { rules, combatants, .. } = self.scenario;
        let mut filters = Vec::new();
        for (word, field) in with_paths(&rules.persist, field) {
            use EffectType::{Dominate, Summon, Transform};
            let kind = word.trim().parse().ok();
            let is_form =
                combatants.iter().any(|def| def.is_form() && is_same_name(&def.name, word));
            if is_form || matches!(kind, Some(Transform | Dominate | Summon)) {
                return field
                    .invalid("forms, domination and summons end with their fight; leave this out");
            }
            if kind.is_some() || self.vocabulary.has_label(word) {
                filters.push(self.vocabulary.kind_or_name(word, &field)?);
            }
        }
        Ok(filters)
    }

    fn chaos(&mut self, field: &FieldPath) -> Result<Option<Chaos>> {
        let Some(FlagOr::Value(chaos)) = &self.scenario.rules.chaos else { return Ok(None) };
        let mut effects = Vec::new();
        for (kind, amount) in [
            (EffectType::Haste, &chaos.haste),
            (EffectType::Slow, &chaos.slow),
            (EffectType::Stun, &chaos.stun),
        ] {
            let amount = self.count(amount, &field.key(word(kind)))?;
            effects.extend(amount.filter(|it| *it != Formula::Number(0)).map(|it| (kind, it)));
        }
        let field = field.key("chance");
        let percent = constant_percent(required(&chaos.chance, &field, "chance = 50")?, &field)?;
        Ok((!effects.is_empty()).then_some(Chaos { percent, effects }))
    }

    fn reactions(&mut self, field: &FieldPath) -> Result<Vec<(Reaction, OnHit)>> {
        let mut reactions = Vec::new();
        for (&reaction, rule) in &self.scenario.rules.reactions {
            if let FlagOr::Value(model::ReactionKeys { damage, damage_type, save, effect }) = rule {
                let keys = strikes::OnHitKeys { damage, damage_type, save, effect };
                let on_hit = self.on_hit_for_target(keys, &field.key(word(reaction)))?;
                reactions.push((reaction, on_hit));
            }
        }
        Ok(reactions)
    }

    fn concentration(&mut self, field: &FieldPath) -> Result<Concentration> {
        let save = match &self.scenario.rules.concentration {
            None => return Ok(Concentration::Unused),
            Some(FlagOr::Flag(_)) => return Ok(Concentration::Unbreakable),
            Some(FlagOr::Value(save)) => save,
        };
        self.scope.has_event = true;
        let dc =
            self.number(required(&save.dc, field, "dc = 10")?, &field.key("dc"), Reads::Target)?;
        self.scope = Scope::default();
        let stat = required(&save.stat, field, "stat = \"con_save\"")?;
        Ok(Concentration::Save { stat: self.vocabulary.any_stat(stat, &field.key("stat"))?, dc })
    }
}
