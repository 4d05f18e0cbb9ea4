//! Renders the tables and stat blocks of `turnorder bestiary`.

use serde::Serialize;

use super::localizer::Localizer;
use super::messages::{Messages, tr};
use super::report::terminal::table;
use super::sheet::{self, Sheet};
use super::text::{Style, column_widths, comma_list, escape, indent, pad, truncate, width};
use crate::battle::{Battle, View};
use crate::dice::{Dice, FixedDice};
use crate::event::EventLog;
use crate::scenario::Scenario;
use crate::scenario::creatures::search_by_words;
use crate::scenario::model::{CombatantDef, name_key};

#[derive(Serialize)]
pub struct BestiarySummary {
    name: String,
    pub creatures: usize,
    /// How many creatures have notes on what is not modelled.
    pub noted: usize,
}

impl BestiarySummary {
    pub fn new(name: &str, bestiary: &Scenario) -> Self {
        let noted = bestiary.combatants.iter().filter(|def| !def.notes.is_empty()).count();
        Self { name: name.into(), creatures: bestiary.combatants.len(), noted }
    }
}

#[derive(Serialize)]
pub struct CreatureSummary<'a> {
    name: &'a str,
    challenge: Option<&'a str>,
    kind: Option<&'a str>,
    source: Option<&'a str>,
    left_out: Vec<&'a str>,
}

impl<'a> CreatureSummary<'a> {
    pub fn new(def: &'a CombatantDef) -> Self {
        Self {
            name: &def.name,
            challenge: def.challenge.as_deref(),
            kind: def.kind.as_deref(),
            source: def.source.as_deref(),
            left_out: def.note_titles(),
        }
    }
}

fn header(messages: &Messages, columns: &[&str]) -> Vec<String> {
    columns.iter().map(|id| tr!(messages, &format!("column-{id}"))).collect()
}

pub fn bestiary_table<'a>(
    messages: &Messages,
    bestiaries: impl Iterator<Item = &'a BestiarySummary>,
    columns: usize,
) -> Vec<String> {
    let mut rows = vec![header(messages, &["bestiary", "creatures", "noted"])];
    for BestiarySummary { name, creatures, noted } in bestiaries {
        rows.push(vec![escape(name), creatures.to_string(), noted.to_string()]);
    }
    table(&rows, columns)
}

/// Finds creatures by name or type or, if none match, by their text. The weakest come first.
pub fn search<'a>(all: &'a [CombatantDef], words: &str) -> Vec<&'a CombatantDef> {
    let lower = name_key(words);
    let matches = |text: &String| name_key(text).contains(lower.trim_end_matches('s'));
    let mut found = search_by_words(all, words);
    for def in all.iter().filter(|def| def.kind.iter().any(matches)) {
        if !found.iter().any(|other| std::ptr::eq(*other, def)) {
            found.push(def);
        }
    }
    if found.is_empty() {
        found.extend(all.iter().filter(|def| def.text.iter().any(matches)));
    }
    found.sort_by(|a, b| {
        a.challenge_rating().total_cmp(&b.challenge_rating()).then(a.name.cmp(&b.name))
    });
    found
}

pub fn creature_table(messages: &Messages, found: &[&CombatantDef], columns: usize) -> Vec<String> {
    if found.is_empty() {
        return vec![tr!(messages, "found-none")];
    }
    let mut rows =
        vec![header(messages, &["creature", "challenge", "kind", "bestiary", "left-out"])];
    for def in found {
        let CreatureSummary { name, challenge, kind, source, left_out } = CreatureSummary::new(def);
        let cells = [Some(name), challenge, kind, source, Some(&left_out.join("; "))];
        rows.push(cells.map(|cell| escape(cell.unwrap_or("–"))).into());
    }
    let widths = column_widths(&rows);
    let line = |(index, row): (usize, &Vec<String>)| {
        // The name is what a user will type, so it is never cut.
        let others = row[1..4].iter().zip(&widths[1..]).map(|(cell, width)| {
            let width = (columns / 4).min(*width);
            pad(&truncate(cell, width), width + 2)
        });
        let name = pad(&row[0], widths[0].min(columns / 2)) + "  ";
        let rest = others.collect::<String>() + &row[4];
        let line = truncate((name.clone() + &rest).trim_end(), columns.max(width(&name)));
        if index == 0 { Style::Dim.paint(line) } else { line }
    };
    rows.iter().enumerate().map(line).collect()
}

/// A creature's size and type, and its challenge rating.
pub fn kind_and_challenge(localizer: Localizer, def: &CombatantDef) -> Vec<String> {
    let challenge =
        |rating: &String| tr!(localizer, "creature-challenge", challenge = escape(rating));
    def.kind.iter().map(|kind| escape(kind)).chain(def.challenge.iter().map(challenge)).collect()
}

/// The text of a creature's stat block, with section headings and feature names in bold.
pub fn paragraphs(def: &CombatantDef) -> impl Iterator<Item = String> {
    def.text.iter().map(|paragraph| match paragraph.split_once(". ") {
        _ if paragraph.ends_with(':') && paragraph.len() < 30 => {
            Style::Bold.paint(escape(paragraph))
        }
        Some((name, rest)) if !name.contains(':') => {
            format!("  {} {}", Style::Bold.paint(escape(&format!("{name}."))), escape(rest))
        }
        _ => escape(paragraph),
    })
}

/// Describes the fight's first combatant: its text, how it is modelled, and what is left out.
pub fn stat_block(localizer: Localizer) -> Vec<String> {
    let compiled = &localizer.fight.compiled;
    let def = &localizer.fight.scenario.combatants[0];
    let about = kind_and_challenge(localizer, def).into_iter().chain(sheet::source(localizer, def));
    let mut lines = vec![Style::Bold.paint(localizer.translate(&def.name)), comma_list(about)];
    lines.extend(paragraphs(def));
    let state = Battle::start(compiled, FixedDice(Dice::average), EventLog::off()).state;
    lines.extend([String::new(), Style::Bold.paint(tr!(localizer, "creature-modelled"))]);
    if let Some(id) = state.ids().next() {
        lines.extend(Sheet { localizer, view: View::new(compiled, &state), id }.lines());
    }
    let id = if def.notes.is_empty() { "creature-whole" } else { "creature-left-out" };
    lines.extend([String::new(), Style::Bold.paint(tr!(localizer, id))]);
    lines.extend(def.notes().into_iter().map(|note| indent(Style::Warning.paint(escape(note)))));
    lines
}
