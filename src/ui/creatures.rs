//! Creatures as `bestiary` shows them.

use serde_json::{Value, json};

use super::localizer::Localizer;
use super::messages::{Messages, say};
use super::report::terminal::table;
use super::report::{Cell, row};
use super::sheet::Sheet;
use super::text::{Tone, clip, escape, pad, widest};
use crate::battle::{Battle, View};
use crate::dice::{Dice, Steady};
use crate::event::Nobody;
use crate::scenario::Scenario;
use crate::scenario::creatures::with_words;
use crate::scenario::model::CombatantDef;

#[derive(serde::Serialize)]
pub struct Book {
    name: String,
    pub creatures: usize,
    /// Those with notes on what is not modelled.
    pub noted: usize,
}

impl Book {
    pub fn of(name: &str, bestiary: &Scenario) -> Self {
        let noted = bestiary.combatants.iter().filter(|it| !it.notes.is_empty()).count();
        Self { name: name.into(), creatures: bestiary.combatants.len(), noted }
    }
}

pub fn books<'a>(
    messages: &Messages,
    books: impl Iterator<Item = &'a Book>,
    columns: usize,
) -> Vec<String> {
    let heads = ["bestiary", "creatures", "noted"]
        .map(|it| Cell::from(say!(messages, &format!("column-{it}"))));
    let rows =
        books.map(|it| row![escape(&it.name), it.creatures.to_string(), it.noted.to_string()]);
    table(&Vec::from_iter([heads.into()].into_iter().chain(rows)), columns)
}

/// By name or type, or else by any word of their text; the weakest first.
pub fn found<'a>(all: &'a [CombatantDef], words: &str) -> Vec<&'a CombatantDef> {
    let lower = words.trim().to_lowercase();
    let says = |text: &String| text.to_lowercase().contains(lower.trim_end_matches('s'));
    let mut found = with_words(all, words);
    let is_new = |it: &&CombatantDef| !found.iter().any(|other| std::ptr::eq(*other, *it));
    found.extend(Vec::from_iter(all.iter().filter(|it| it.kind.iter().any(says)).filter(is_new)));
    if found.is_empty() {
        found.extend(all.iter().filter(|it| it.text.iter().any(says)));
    }
    found.sort_by(|a, b| a.rating().total_cmp(&b.rating()).then(a.name.cmp(&b.name)));
    found
}

pub fn summary(entry: &CombatantDef) -> Value {
    json!({"name": entry.name, "challenge": entry.challenge, "kind": entry.kind, "source": entry.source, "left_out": entry.left_out()})
}

pub fn list(messages: &Messages, found: &[&CombatantDef], columns: usize) -> Vec<String> {
    if found.is_empty() {
        return vec![say!(messages, "found-none")];
    }
    let heads = ["creature", "challenge", "kind", "bestiary", "left-out"]
        .map(|it| say!(messages, &format!("column-{it}")));
    let cells = |it: &&CombatantDef| {
        let said = |text: &Option<String>| text.clone().unwrap_or("–".into());
        [
            it.name.clone(),
            said(&it.challenge),
            said(&it.kind),
            said(&it.source),
            it.left_out().join("; "),
        ]
        .map(|it| escape(&it))
    };
    let rows: Vec<_> = [heads].into_iter().chain(found.iter().map(cells)).collect();
    let widths: [_; 5] =
        std::array::from_fn(|at| widest(rows.iter().map(|row| &row[at])).min(columns / 3));
    let line = |(at, row): (usize, &[String; 5])| {
        let first =
            row.iter().zip(widths).take(4).map(|(cell, wide)| pad(&clip(cell, wide), wide + 2));
        let line = clip((first.collect::<String>() + &row[4]).trim_end(), columns);
        if at == 0 { Tone::Faint.on(line) } else { line }
    };
    rows.iter().enumerate().map(line).collect()
}

/// Its size and type, and its challenge rating.
pub fn about(messages: Localizer, entry: &CombatantDef) -> Vec<String> {
    let challenge = |it: &String| say!(messages, "creature-challenge", challenge = escape(it));
    entry.kind.iter().map(|it| escape(it)).chain(entry.challenge.iter().map(challenge)).collect()
}

pub fn paragraphs(entry: &CombatantDef) -> impl Iterator<Item = String> {
    entry.text.iter().map(|paragraph| match paragraph.split_once(". ") {
        _ if paragraph.ends_with(':') && paragraph.len() < 30 => Tone::Strong.on(escape(paragraph)),
        Some((name, rest)) if !name.contains(':') => {
            format!("  {} {}", Tone::Strong.on(escape(&format!("{name}."))), escape(rest))
        }
        _ => escape(paragraph),
    })
}

/// Of the first combatant of the fight: its text, then how it fights here, then what is left out.
pub fn stat_block(localizer: Localizer) -> Vec<String> {
    let (compiled, entry) = (&localizer.fight.compiled, &localizer.fight.scenario.combatants[0]);
    let source =
        entry.source.iter().map(|it| say!(localizer, "creature-source", source = escape(it)));
    let about: Vec<_> = about(localizer, entry).into_iter().chain(source).collect();
    let mut lines = vec![Tone::Strong.on(localizer.word(&entry.name)), about.join(", ")];
    lines.extend(paragraphs(entry));
    let state = Battle::start(compiled, Steady(Dice::middle), Nobody).state;
    lines.extend([String::new(), Tone::Strong.on(say!(localizer, "creature-modelled"))]);
    lines.extend(
        compiled
            .blank
            .ids()
            .take(1)
            .flat_map(|id| Sheet { localizer, view: View::of(compiled, &state), id }.lines()),
    );
    let id = if entry.notes.is_empty() { "creature-whole" } else { "creature-left-out" };
    lines.extend([String::new(), Tone::Strong.on(say!(localizer, id))]);
    lines.extend(
        entry.notes().into_iter().map(|note| format!("  {}", Tone::Warning.on(escape(note)))),
    );
    lines
}
