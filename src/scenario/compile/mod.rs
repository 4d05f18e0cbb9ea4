//! From a scenario to tables: the roster and the rules.

mod actions;
mod effects;
mod formulas;
mod prices;
mod profiles;
mod series;
mod starts;
mod strikes;
mod supplies;
mod vocabulary;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::model::{self, CombatantDef, Scenario};
use super::problem::{Fault, Field, Problem};
use super::shapes::{Amount, FlagOr, Several};
use super::{Fight, defaults};
use crate::battle::State;
use crate::battle::compiled::*;
use crate::combatant::Combatant;
use crate::dice::formula::Throw;
use crate::effects::EffectType;
use crate::terms::{CombatantId, Reaction, Tags, TeamId, TextId, word};
use crate::turn_order::Together;
pub(super) use formulas::whole_number;
use formulas::{Reads, plain_percent};
pub use series::those_met;
pub use vocabulary::with_words;
use vocabulary::{Vocabulary, checked_name};

pub const MOST_COMBATANTS: usize = 1_000;
const MOST_TURNS: i64 = 100_000_000;

type Compiled<T> = Result<T, Problem>;

struct Compiler<'a> {
    scenario: &'a Scenario,
    refereed: bool,
    /// The ids that each entry stands for.
    spans: Vec<Range<usize>>,
    /// For each entry, the one whose first member's initiative it shares; `None` if it shares none.
    leaders: Vec<Option<usize>>,
    teams: Vec<Team>,
    vocabulary: Vocabulary,
    /// The entry being compiled; `None` in the rules, which serve everyone.
    owner: Option<&'a CombatantDef>,
    throws: Throw,
    counters: prices::Counters,
    within: Within,
    /// Of all the formulas so far.
    characters: usize,
    /// The actions of the conditions that are used, each with its condition and its place there.
    granted: Vec<(&'a str, usize, &'a model::Action)>,
    abouts: Vec<About>,
    whiles: Vec<Formula>,
    workings: BTreeMap<TextId, Formula>,
}

/// What the keys being compiled take from the action, the rider or the list that they stand in.
#[derive(Clone, Default)]
struct Within {
    tags: Tags,
    takes_concentration: bool,
    is_a_trait: bool,
    has_an_event: bool,
    paid: Option<Formula>,
}

fn entry_field(at: usize, entry: &CombatantDef) -> Field {
    Field::default().key("combatants").item(at, Some(&entry.name))
}

/// A key that must be there, or that `defaults` has written out.
fn given<'a, T>(value: &'a Option<T>, field: &Field, example: &'static str) -> Compiled<&'a T> {
    value.as_ref().ok_or_else(|| field.has(Fault::Missing(example)))
}

fn at_most<T>(items: &[T], most: usize, field: Field, limit: &'static str) -> Compiled<()> {
    if items.len() > most { field.fails(Fault::Limit(limit)) } else { Ok(()) }
}

/// Each item with its field; a lone one has no place in a list.
fn each<T>(items: &Several<T>, field: Field) -> impl Iterator<Item = (&T, Field)> {
    let listed = matches!(items, Several::List(_));
    items
        .iter()
        .enumerate()
        .map(move |(at, item)| (item, if listed { field.item(at, None) } else { field.clone() }))
}

/// "Goblin", or "Goblin 1" and so on.
pub fn member_names(entry: &CombatantDef, field: &Field) -> Compiled<Vec<String>> {
    let name = checked_name(&entry.name, &field.key("name"))?;
    let field = field.key("count");
    match entry.count.as_ref().map_or(Ok(1), |count| whole_number(count, &field))? {
        1 => Ok(vec![name.into()]),
        count if count < 0 => field.fails(Fault::Range("0 or more")),
        count if count > MOST_COMBATANTS as i64 => field.fails(TOO_MANY),
        count => Ok((1..=count).map(|number| format!("{name} {number}")).collect()),
    }
}

/// "Goblin 2" as "Goblin" and "2"; also "g2".
pub fn without_number(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.trim_end(), &name[stem.len()..])
}

pub const TOO_MANY: Fault = Fault::Limit("1,000 combatants in a battle");

pub fn compile(scenario: Scenario, words: Words, refereed: bool) -> Compiled<Fight> {
    match scenario.fights.is_empty() {
        true => compile_one(scenario, words, refereed),
        false => series::compile(scenario, words, refereed),
    }
}

fn compile_one(mut scenario: Scenario, words: Words, refereed: bool) -> Compiled<Fight> {
    let (names, spans) = roster(&scenario)?;
    if !scenario.library.is_empty() {
        return Field::default().key("library").fails(Fault::Misplaced(
            "a library cannot be taken here; name it in the scenario's file",
        ));
    }
    scenario.write_out_actions()?;
    scenario.actions.clear();
    scenario.keep_to_levels()?;
    if refereed {
        defaults::write_out_for_a_referee(&mut scenario, names.len());
    } else if names.is_empty() {
        return Field::default().key("combatants").fails(Fault::EmptyRoster);
    }
    let guessed_aims = defaults::guessed_aims(&scenario);
    defaults::write_out(&mut scenario, names.len());
    let (teams, blank) = teams(&scenario, &spans)?;
    let vocabulary = Vocabulary::of(&scenario, words)?;
    let compiler = Compiler {
        scenario: &scenario,
        refereed,
        leaders: leaders(&scenario, &spans),
        spans,
        teams,
        vocabulary,
        owner: None,
        throws: Throw::default(),
        counters: Default::default(),
        within: Within::default(),
        characters: 0,
        granted: profiles::granted_actions(&scenario)?,
        abouts: vec![About::default()],
        whiles: Vec::new(),
        workings: BTreeMap::new(),
    };
    let (compiled, start_fields) = compiler.compiled(names, blank)?;
    Ok(Fight { scenario, compiled, ahead: Vec::new(), start_fields, guessed_aims })
}

fn roster(scenario: &Scenario) -> Compiled<(Vec<String>, Vec<Range<usize>>)> {
    let (mut names, mut spans, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    if let Some(name) = scenario.name.as_ref().filter(|name| !name.is_empty()) {
        checked_name(name, &Field::default().key("name"))?;
    }
    for (at, entry) in scenario.combatants.iter().enumerate() {
        let (field, first) = (entry_field(at, entry), names.len());
        if entry.from.is_some() {
            return field.key("from").fails(Fault::Misplaced(
                "a creature cannot be taken here; use --vs, or write it in the scenario",
            ));
        }
        for name in member_names(entry, &field)? {
            if !taken.insert(name.clone()) {
                return field.key("name").fails(Fault::Namesake(name));
            }
            names.push(name);
        }
        if names.len().max(at + 1) > MOST_COMBATANTS {
            return field.fails(TOO_MANY);
        }
        spans.push(first..names.len());
    }
    Ok((names, spans))
}

fn teams(scenario: &Scenario, spans: &[Range<usize>]) -> Compiled<(Vec<Team>, State)> {
    let (mut teams, mut keys, mut everyone) = (Vec::<Team>::new(), Vec::new(), Vec::new());
    for (at, entry) in scenario.combatants.iter().enumerate() {
        let field = entry_field(at, entry).key("team");
        let name = checked_name(given(&entry.team, &field, "team = \"party\"")?, &field)?;
        let key = name.to_lowercase();
        let team = keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            keys.push(key);
            teams.push(Team { name: name.into(), members: Vec::new(), enemies: Vec::new() });
            teams.len() - 1
        });
        for id in spans[at].clone().map(CombatantId::at) {
            teams[team].members.push(id);
            everyone.push(Combatant {
                id,
                team: TeamId::at(team),
                health: 1,
                max_health: 1,
                ..Combatant::default()
            });
        }
    }
    let blank = State::new(everyone, teams.len());
    for (at, team) in teams.iter_mut().enumerate() {
        team.enemies = blank.ids().filter(|id| blank.one(*id).team.index() != at).collect();
    }
    Ok((teams, blank))
}

fn together(rules: &model::Rules) -> Option<Together> {
    if let Some(FlagOr::More(together)) = rules.together { Some(together) } else { None }
}

/// A group that was split into "Wolf 1" and "Wolf 2" is still one, while they roll alike.
fn leaders(scenario: &Scenario, spans: &[Range<usize>]) -> Vec<Option<usize>> {
    let mut firsts = HashMap::new();
    let leader = |(at, entry): (usize, &CombatantDef)| {
        let team = entry.team.as_ref().map(|team| team.trim().to_lowercase());
        let group = match together(&scenario.rules).filter(|_| !spans[at].is_empty())? {
            Together::Group => {
                let initiative = entry.initiative.as_ref().map(|it| it.0.clone());
                Some((without_number(&entry.name).0.to_owned(), initiative))
            }
            Together::Team => None,
        };
        Some(*firsts.entry((team, group)).or_insert(at))
    };
    scenario.combatants.iter().enumerate().map(leader).collect()
}

impl<'a> Compiler<'a> {
    fn compiled(
        mut self,
        names: Vec<String>,
        mut blank: State,
    ) -> Compiled<(CompiledScenario, Vec<Field>)> {
        let (rules, field) = (&self.scenario.rules, Field::default().key("rules"));
        let limit = field.key("max_turns");
        let max_turns = whole_number(given(&rules.max_turns, &limit, "max_turns = 500")?, &limit)?;
        if !(1..=MOST_TURNS).contains(&max_turns) {
            return limit.fails(Fault::Range("from 1 to the limit of 100,000,000"));
        }
        self.check_named_formulas()?;
        // Those of effects that are borne already keep their ids.
        for text in self.vocabulary.whiles.clone() {
            self.only_while(&Amount(text), &Field::default().key("while"))?;
        }
        let (chaos, reactions) =
            (self.chaos(&field.key("chaos"))?, self.reactions(&field.key("reactions"))?);
        let concentration = self.concentration(&field.key("concentration"))?;
        let down = self.traits(&rules.down, field.key("down"))?;
        let conditions = self.conditions_by_hand()?;
        let (profiles, uses) = self.profiles(&conditions)?;
        let (profiles, mut members) =
            (Vec::from_iter(profiles.into_iter().map(Arc::new)), Vec::new());
        for (at, profile) in profiles.iter().enumerate() {
            for own in self.spans[at].clone() {
                let leader = self.leaders[at].map_or(own, |entry| self.spans[entry].start);
                let first_counter = blank.counters.len();
                members.push(Member {
                    entry: at,
                    leader: CombatantId::at(leader),
                    profile: profile.clone(),
                    first_counter,
                    first_supply: blank.rested.len(),
                    travels: !self.scenario.combatants[at].stays()
                        && profile.arrives != Arrival::Summoned,
                    always_has_upkeep: true,
                    routine: None,
                });
                blank.counters.resize(blank.counters.len() + profile.counters, 0);
                blank.rested.resize(blank.rested.len() + profile.supplies.len(), 0);
            }
        }
        let circle = self.vocabulary.circle(self.scenario);
        let (starts, start_fields): (Vec<Start>, _) =
            self.starts(uses, circle)?.into_iter().unzip();
        let (asked, words) = (self.vocabulary.asked(), self.vocabulary.into_words());
        blank.stats = vec![0; names.len() * words.stats.len()];
        let scheme = *given(&rules.order, &field.key("order"), "order = \"rounds\"")?;
        let rerolls = rules.reroll == Some(true) && scheme.has_rounds();
        let rerolled = starts.iter().filter(|start| rerolls && start.value == Value::Initiative);
        let mut compiled = CompiledScenario {
            scheme,
            ties: *given(&rules.ties, &field.key("ties"), "ties = \"random\"")?,
            together: together(rules),
            rerolled: rerolled.cloned().collect(),
            max_turns: max_turns as u32,
            in_series: None,
            refereed: self.refereed,
            teams: self.teams,
            unsettled: Vec::new(),
            with_effects: Vec::new(),
            always_has_a_closing: true,
            abouts: self.abouts,
            whiles: self.whiles,
            workings: self.workings,
            listeners: Listeners::default(),
            asked,
            concentration,
            down,
            joins_damage: rules.join_damage == Some(true),
            conditions,
            chaos,
            reactions,
            names,
            members,
            profiles,
            words,
            circle,
            starts,
            blank,
        };
        compiled.settle();
        Ok((compiled, start_fields))
    }

    fn chaos(&mut self, field: &Field) -> Compiled<Option<Chaos>> {
        let Some(FlagOr::More(chaos)) = &self.scenario.rules.chaos else { return Ok(None) };
        let mut effects = Vec::new();
        for (kind, value) in [
            (EffectType::Haste, &chaos.haste),
            (EffectType::Slow, &chaos.slow),
            (EffectType::Stun, &chaos.stun),
        ] {
            match self.optional(value, &field.key(word(kind)), Reads::Actor)? {
                None | Some(Formula::Number(0)) => {}
                Some(Formula::Number(..0)) => {
                    return field.key(word(kind)).fails(Fault::Range("0 or more"));
                }
                Some(value) => effects.push((kind, value)),
            }
        }
        let field = field.key("chance");
        let percent = plain_percent(given(&chaos.chance, &field, "chance = 50")?, &field)?;
        Ok((!effects.is_empty()).then_some(Chaos { percent, effects }))
    }

    fn reactions(&mut self, field: &Field) -> Compiled<Vec<(Reaction, OnHit)>> {
        let mut reactions = Vec::new();
        for (&reaction, entry) in &self.scenario.rules.reactions {
            if let FlagOr::More(blow) = entry {
                let keys = strikes::OnHitKeys {
                    damage: &blow.damage,
                    damage_type: &blow.damage_type,
                    save: &blow.save,
                    effect: &blow.effect,
                };
                reactions
                    .push((reaction, self.on_hit_for_target(keys, &field.key(word(reaction)))?));
            }
        }
        Ok(reactions)
    }

    fn concentration(&mut self, field: &Field) -> Compiled<Concentration> {
        let save = match &self.scenario.rules.concentration {
            None => return Ok(Concentration::Unused),
            Some(FlagOr::Flag(_)) => return Ok(Concentration::Unshaken),
            Some(FlagOr::More(save)) => save,
        };
        self.within.has_an_event = true;
        let dc =
            self.number(given(&save.dc, field, "dc = 10")?, &field.key("dc"), Reads::Target)?;
        self.within = Within::default();
        Ok(Concentration::Save {
            stat: self
                .vocabulary
                .any_stat(given(&save.stat, field, "stat = \"con_save\"")?, &field.key("stat"))?,
            dc,
        })
    }

    fn optional(
        &mut self,
        amount: &Option<Amount>,
        field: &Field,
        reads: Reads,
    ) -> Compiled<Option<Formula>> {
        amount.as_ref().map(|amount| self.number(amount, field, reads)).transpose()
    }
}
