//! The command line: editing it, completing its words, and calling back earlier lines.

use ratatui::crossterm::event::KeyCode;

use super::{Mode, Screen};
use crate::play::completion::Completions;

/// Of a game that is taken up, so many of the last lines can be called back.
pub const REMEMBERED: usize = 200;

#[derive(Default)]
pub struct Typing {
    /// On each side of the cursor.
    pub before: String,
    pub after: String,
    /// What was typed by hand before Tab or ↑, and the place of what stands in for it now.
    browsing: Option<(Browsing, String, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Browsing {
    Completions,
    History,
}

impl Typing {
    pub fn of(line: String) -> Self {
        Self { before: line, ..Self::default() }
    }

    pub fn line(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// What the completions are for, and which of them is taken.
    pub fn completing(&self) -> (&str, Option<usize>) {
        match &self.browsing {
            Some((Browsing::Completions, typed, at)) => (typed, Some(*at)),
            _ => (&self.before, None),
        }
    }

    fn complete(&mut self, completions: &Completions, is_backwards: bool) {
        let ((typed, at), count) = (self.completing(), completions.words.len().max(1));
        let last = count - 1;
        let at = at.map_or(if is_backwards { last } else { 0 }, |at| {
            at + if is_backwards { last } else { 1 }
        });
        let (typed, at) = (typed.to_owned(), at % count);
        if let Some(line) = completions.line_with(&typed, at) {
            self.before = line + " ";
            self.browsing = (count > 1).then_some((Browsing::Completions, typed, at));
        }
    }

    /// Among the lines that begin as the one that was typed does.
    fn call_back(&mut self, earlier: &[String], goes_back: bool) {
        let (typed, at) = match self.browsing.take() {
            Some((Browsing::History, typed, at)) => (typed, at),
            _ => (self.line(), earlier.len()),
        };
        let fits = |at: &usize| earlier[*at].starts_with(&typed);
        let next = match goes_back {
            true => (0..at).rev().find(fits).unwrap_or(at),
            false => (at + 1..earlier.len()).find(fits).unwrap_or(earlier.len()),
        };
        *self = Self::of(earlier.get(next).unwrap_or(&typed).clone());
        self.browsing = Some((Browsing::History, typed, next));
    }

    /// Returns `false` if Backspace has left the line.
    fn edit(&mut self, key: KeyCode, holds_control: bool) -> bool {
        let Self { before, after, browsing } = self;
        let was_completed = browsing.take().is_some_and(|it| it.0 == Browsing::Completions);
        match (key, holds_control) {
            (KeyCode::Char('u'), true) => before.clear(),
            (KeyCode::Char('w'), true) => {
                before.truncate(before.trim_end().rfind(' ').map_or(0, |at| at + 1))
            }
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                after.insert_str(0, &std::mem::take(before))
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => *before += &std::mem::take(after),
            (_, true) => {}
            // A completion has its space already.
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

impl Screen<'_, '_> {
    pub(super) fn type_key(&mut self, mut typing: Typing, key: KeyCode, holds_control: bool) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter => return self.enter_line(typing.line().trim()),
            KeyCode::Tab | KeyCode::BackTab => {
                let completions = self.sitting.game.completions(typing.completing().0);
                typing.complete(&completions, key == KeyCode::BackTab);
            }
            KeyCode::Up | KeyCode::Down => typing.call_back(&self.typed, key == KeyCode::Up),
            _ if !typing.edit(key, holds_control) => return,
            _ => {}
        }
        self.mode = Mode::Typing(typing);
    }

    pub(super) fn enter_line(&mut self, line: &str) {
        if !line.is_empty() {
            self.typed.retain(|old| old != line);
            self.typed.push(line.into());
            self.obey(line);
        }
    }
}
