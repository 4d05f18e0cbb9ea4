//! The command line editor, with completion and recall of earlier lines.

use ratatui::crossterm::event::KeyCode;

use crate::play::completion::Completions;

/// When a game is resumed, this many of its last commands can be recalled.
pub const MAX_RECALLED_LINES: usize = 200;

#[derive(Default)]
pub struct CommandLine {
    /// The text on each side of the cursor.
    pub before: String,
    pub after: String,
    /// While Tab or ↑ cycles through suggestions: the text that was typed, and the index of the
    /// suggestion that replaces it.
    browsing: Option<(Browsing, String, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Browsing {
    Completions,
    History,
}

impl CommandLine {
    pub fn new(line: String) -> Self {
        Self { before: line, ..Self::default() }
    }

    pub fn line(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// The text being completed, and the index of the selected completion.
    pub fn completion_state(&self) -> (&str, Option<usize>) {
        match &self.browsing {
            Some((Browsing::Completions, typed, index)) => (typed, Some(*index)),
            _ => (&self.before, None),
        }
    }

    pub fn complete(&mut self, completions: &Completions, is_backwards: bool) {
        let (typed, index) = self.completion_state();
        let count = completions.candidates.len().max(1);
        let index = match (index, is_backwards) {
            (None, false) => 0,
            (Some(index), false) => (index + 1) % count,
            (index, true) => (index.unwrap_or(0) + count - 1) % count,
        };
        let typed = typed.to_owned();
        if let Some(line) = completions.apply(&typed, index) {
            self.before = line + " ";
            self.browsing = (count > 1).then_some((Browsing::Completions, typed, index));
        }
    }

    /// Steps through the earlier lines that start with what was typed.
    pub fn recall(&mut self, earlier: &[String], goes_back: bool) {
        let (typed, index) = match self.browsing.take() {
            Some((Browsing::History, typed, index)) => (typed, index),
            _ => (self.line(), earlier.len()),
        };
        let fits = |index: &usize| earlier[*index].starts_with(&typed);
        let next = if goes_back {
            (0..index).rev().find(fits).unwrap_or(index)
        } else {
            (index + 1..earlier.len()).find(fits).unwrap_or(earlier.len())
        };
        *self = Self::new(earlier.get(next).unwrap_or(&typed).clone());
        self.browsing = Some((Browsing::History, typed, next));
    }

    /// Returns `false` if Backspace was pressed on an empty line, which closes it.
    pub fn edit(&mut self, key: KeyCode, is_control_held: bool) -> bool {
        let Self { before, after, browsing } = self;
        let was_completed = browsing.take().is_some_and(|state| state.0 == Browsing::Completions);
        match (key, is_control_held) {
            (KeyCode::Char('u'), true) => before.clear(),
            (KeyCode::Char('w'), true) => {
                before.truncate(before.trim_end().rfind(' ').map_or(0, |index| index + 1))
            }
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                after.insert_str(0, &std::mem::take(before))
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => *before += &std::mem::take(after),
            (_, true) => {}
            // A completion already ends in a space.
            (KeyCode::Char(' '), _) if was_completed => {}
            (KeyCode::Char(c), _) => before.push(c),
            (KeyCode::Backspace, _) => return before.pop().is_some() || !after.is_empty(),
            (KeyCode::Left, _) => after.insert_str(0, &String::from_iter(before.pop())),
            (KeyCode::Right, _) if !after.is_empty() => before.push(after.remove(0)),
            (KeyCode::Delete, _) if !after.is_empty() => _ = after.remove(0),
            _ => {}
        }
        true
    }
}
