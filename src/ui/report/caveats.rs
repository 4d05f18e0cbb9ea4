//! What an answer rests on and its reader might not guess. It stands right beside the headline.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Block;
use crate::dice::Seed;
use crate::scenario::creatures::is_our_namesake;
use crate::scenario::model::{CombatantDef, look_up, written};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, escape};

const MOST_LINES: usize = 4;
const MOST_NAMED: usize = 3;

/// The mightiest first, and heroes last. Each creature's own notes have the gravest first.
fn noted<'a>(localizer: Localizer<'a>) -> Vec<&'a CombatantDef> {
    let mut seen = HashSet::new();
    let noted = localizer
        .fight
        .scenario
        .everyone()
        .filter(|it| !it.notes.is_empty() && seen.insert(&it.name));
    let mut noted: Vec<_> = noted.collect();
    noted.sort_by_key(|it| (it.class.is_some(), Reverse((it.rating() * 8.0) as u32)));
    noted
}

pub fn title(localizer: Localizer, seed: Seed) -> String {
    say!(localizer, "head", title = localizer.title(), seed = seed.to_string())
}

/// How sure the chances of a table are, by the widest of their margins.
pub fn within(localizer: Localizer, margin: f64) -> String {
    match margin {
        0.0 => say!(localizer, "table-exact"),
        _ => say!(
            localizer,
            "table-sampled",
            points = format!("{:.1}", (margin * 1e3).ceil() / 10.0)
        ),
    }
}

pub fn left_out(localizer: Localizer) -> Vec<Value> {
    noted(localizer).into_iter().map(|it| json!({"name": it.name, "what": it.left_out()})).collect()
}

pub fn gravest<'a>(localizer: Localizer<'a>) -> Option<&'a CombatantDef> {
    noted(localizer).into_iter().find(|it| it.class.is_none())
}

/// The headline, with the gravest thing that is left out of a monster.
pub fn lead(localizer: Localizer, answer: String) -> Block {
    let Some(first) = gravest(localizer) else {
        return Block::Lead(answer);
    };
    let what = first.left_out()[0];
    let (id, what) =
        what.strip_suffix(", in part").map_or(("lead-but", what), |it| ("lead-but-in-part", it));
    let answer = answer.trim_end_matches('.');
    Block::Lead(say!(
        localizer,
        id,
        answer = answer,
        who = localizer.word(&first.name),
        what = localizer.word(what)
    ))
}

pub fn notes(localizer: Localizer) -> Vec<String> {
    let line = |entry: &CombatantDef| {
        let heads: Vec<_> = entry.left_out().into_iter().map(|head| localizer.word(head)).collect();
        Tone::Warning.on(say!(
            localizer,
            "notes-of",
            who = localizer.word(&entry.name),
            notes = heads.join("; ")
        ))
    };
    noted(localizer).into_iter().map(line).collect()
}

/// Those that tactics use, and that could catch more or fewer; the monsters' first.
fn areas(localizer: Localizer) -> Option<String> {
    let scenario = &localizer.fight.scenario;
    let fights = localizer.fight.and_later();
    let all = fights.flat_map(|fight| fight.compiled.blank.ids().map(move |id| (fight, id)));
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|(fight, id)| fight.entry(*id).class.is_some());
    let mut catches = IndexMap::new();
    for (fight, id) in all {
        let compiled = &fight.compiled;
        let enemies = compiled.team(compiled.blank.one(id).team).enemies.len();
        let used = fight
            .entry(id)
            .actions
            .iter()
            .filter(|it| enemies > 1 && it.when != Some((&false).into()));
        for (action, count) in used.filter_map(|it| Some((it, scenario.catch_of(it)?))) {
            let count =
                count.parse().map_or(count.into(), |count: usize| count.min(enemies).to_string());
            catches.entry(action.name.trim_end_matches(" (again)")).or_insert(count);
        }
    }
    let named = catches
        .iter()
        .take(MOST_NAMED)
        .map(|(name, count)| format!("{} {}", localizer.word(name), escape(count)));
    let named: Vec<_> = named.chain((catches.len() > MOST_NAMED).then(|| "…".into())).collect();
    (!named.is_empty()).then(|| say!(localizer, "assumed-areas", areas = named.join(", ")))
}

fn mundane_weapons(localizer: Localizer) -> Option<String> {
    let scenario = &localizer.fight.scenario;
    let is_proof = |it: &&CombatantDef| written(&it.traits).to_string().contains("is_mundane");
    let who = localizer.word(&scenario.everyone().find(is_proof)?.name);
    let has_heroes = scenario.combatants.iter().any(|it| it.class.is_some());
    Some(match look_up(&scenario.formulas, "magic_weapons").filter(|_| has_heroes) {
        Some((_, level)) => {
            say!(localizer, "assumed-magic-weapons", who = who, level = escape(&level.0))
        }
        None => say!(localizer, "assumed-mundane", who = who),
    })
}

/// Whoever brings heroes of the fifth edition may well mean its troll.
fn namesakes<'a>(voices: impl Iterator<Item = Localizer<'a>> + Clone) -> Option<String> {
    let has_heroes = |localizer: &Localizer| {
        localizer.fight.scenario.combatants.iter().any(|it| it.class.is_some())
    };
    let ours = |localizer: Localizer<'a>| {
        let ours = localizer.fight.scenario.everyone().filter(|it| is_our_namesake(it));
        ours.map(move |it| localizer.word(&it.name))
    };
    let names: IndexSet<_> = voices.clone().filter(has_heroes).flat_map(ours).collect();
    let localizer = voices.take(1).find(|_| !names.is_empty())?;
    Some(Tone::Warning.on(say!(
        localizer,
        "assumed-namesakes",
        who = Vec::from_iter(names).join(", ")
    )))
}

/// The assumptions that move the answer.
pub fn assumptions(localizer: Localizer) -> impl Iterator<Item = String> {
    namesakes(std::iter::once(localizer))
        .into_iter()
        .chain(areas(localizer))
        .chain(mundane_weapons(localizer))
}

pub fn sources(localizer: Localizer) -> Vec<String> {
    let mut sources = IndexMap::<_, IndexSet<_>>::new();
    for entry in localizer.fight.scenario.everyone() {
        entry
            .source
            .iter()
            .for_each(|it| _ = sources.entry(it).or_default().insert(localizer.word(&entry.name)));
    }
    let line = |(source, names): (&String, IndexSet<String>)| {
        say!(
            localizer,
            "assumed-source",
            source = escape(source),
            who = Vec::from_iter(names).join(", ")
        )
    };
    sources.into_iter().map(line).collect()
}

/// All of it, for under a headline. The notes for which there is no room there are returned apart.
pub fn under_the_lead(localizer: Localizer) -> (Vec<Block>, Vec<Block>) {
    let mut near = notes(localizer);
    let far = near.split_off(MOST_LINES.min(near.len()));
    near.extend((!far.is_empty()).then(|| say!(localizer, "notes-more", count = far.len())));
    near.extend(assumptions(localizer).chain(sources(localizer)));
    (near.into_iter().map(Block::Text).collect(), far.into_iter().map(Block::Text).collect())
}

/// For a table of several fights: what is left out of any, and what is assumed, each once.
pub fn of_all<'a>(voices: impl Iterator<Item = Localizer<'a>> + Clone) -> Vec<Block> {
    let (notes, areas) = (voices.clone().flat_map(notes), voices.clone().filter_map(areas));
    let areas: IndexSet<_> = areas.collect();
    let areas = match voices.clone().next().filter(|_| areas.len() > 1) {
        Some(localizer) => Some(say!(localizer, "assumed-some-areas")),
        None => areas.into_iter().next(),
    };
    let lines = notes
        .chain(namesakes(voices.clone()))
        .chain(areas)
        .chain(voices.filter_map(mundane_weapons));
    IndexSet::<_>::from_iter(lines).into_iter().map(Block::Text).collect()
}
