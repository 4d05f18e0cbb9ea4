//! What each key does, and a paste.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::menu::{Deed, Menu};
use super::{Mode, Screen};
use crate::ui::interrupt;
use crate::ui::text::{Tone, harmless, spans};

const PAGE: usize = 5;
/// A pasted line is cut here, so that it is quick to draw. What is so long is refused anyway.
const LONGEST_PASTED_LINE: usize = 5_000;

/// Windows reports AltGr as Ctrl with Alt, but AltGr never makes a plain Latin letter.
fn holds_control(key: KeyEvent) -> bool {
    let is_alt_gr = key.modifiers.contains(KeyModifiers::ALT)
        && matches!(key.code, KeyCode::Char(c) if !c.is_ascii_alphabetic());
    key.modifiers.contains(KeyModifiers::CONTROL) && !is_alt_gr
}

impl Screen<'_, '_> {
    /// Pasted text goes to the command line, and each line break in it is Enter.
    pub(super) fn paste(&mut self, text: &str) {
        // Terminals differ in how they send a line break.
        for piece in text.replace("\r\n", "\n").replace('\r', "\n").split_inclusive('\n') {
            let typed = match std::mem::replace(&mut self.mode, Mode::Choosing) {
                Mode::Typing(typed) => typed,
                _ => String::new(),
            };
            let line = typed + &harmless(piece.trim_end_matches('\n'));
            let line: String =
                line.trim_start_matches([' ', ':']).chars().take(LONGEST_PASTED_LINE).collect();
            if !piece.ends_with('\n') {
                return self.mode = Mode::Typing(line);
            }
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            self.status = None;
            self.type_key(line, KeyCode::Enter);
            // Later lines may count on a refused one, and would hide the refusal.
            if self.shows_refusal() || self.quits || interrupt::requested() {
                return;
            }
        }
    }

    fn shows_refusal(&self) -> bool {
        self.status.iter().flat_map(|status| spans(status)).any(|(tone, _)| tone == Tone::Bad)
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        let control = holds_control(key);
        if control && key.code == KeyCode::Char('c') {
            // In raw mode it comes as a key.
            self.quits = true;
            return interrupt::request();
        }
        self.status = None;
        match std::mem::replace(&mut self.mode, Mode::Choosing) {
            Mode::Typing(_) if control && key.code == KeyCode::Char('u') => {
                self.mode = Mode::Typing(String::new())
            }
            mode if control && key.code != KeyCode::Char('j') => self.mode = mode,
            // Where a terminal does not mark a paste, its line feeds come as Ctrl-J.
            Mode::Typing(line) => {
                self.type_key(line, if control { KeyCode::Enter } else { key.code })
            }
            Mode::Choosing => self.choose(if control { KeyCode::Enter } else { key.code }),
            Mode::Help(scroll) => match key.code {
                KeyCode::Up => self.mode = Mode::Help(scroll.saturating_sub(1)),
                KeyCode::Down => self.mode = Mode::Help(scroll + 1),
                KeyCode::PageUp => self.mode = Mode::Help(scroll.saturating_sub(3 * PAGE)),
                KeyCode::PageDown | KeyCode::Char(' ') => self.mode = Mode::Help(scroll + 3 * PAGE),
                _ => {}
            },
        }
    }

    fn type_key(&mut self, mut line: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter if line.trim().is_empty() => return,
            KeyCode::Enter => {
                self.typed.retain(|old| *old != line);
                self.typed.push(line.clone());
                return self.obey(&line);
            }
            KeyCode::Backspace if line.pop().is_none() => return,
            KeyCode::Char(c) => line.push(c),
            KeyCode::Up => {
                let shown =
                    self.typed.iter().position(|old| *old == line).unwrap_or(self.typed.len());
                line = self.typed.get(shown.saturating_sub(1)).cloned().unwrap_or(line);
            }
            KeyCode::Down => {
                let shown = self.typed.iter().position(|old| *old == line);
                line = shown.and_then(|at| self.typed.get(at + 1)).cloned().unwrap_or_default();
            }
            _ => {}
        }
        self.mode = Mode::Typing(line);
    }

    fn choose(&mut self, key: KeyCode) {
        let (voice, now) = (self.sitting.voice(), self.sitting.game.now());
        let count = self.menu.items.len().max(1);
        match key {
            KeyCode::Up | KeyCode::BackTab => {
                self.menu.cursor = (self.menu.cursor + count - 1) % count
            }
            KeyCode::Down | KeyCode::Tab => self.menu.cursor = (self.menu.cursor + 1) % count,
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace => self.menu = Menu::of(voice, now),
            KeyCode::PageUp => self.log_scroll += PAGE,
            KeyCode::PageDown => self.log_scroll = self.log_scroll.saturating_sub(PAGE),
            KeyCode::Enter | KeyCode::Right => {
                let deed = self.menu.enter(voice, now);
                if deed.is_some() {
                    self.menu = Menu::of(voice, now);
                }
                match deed {
                    Some(Deed::Command(line)) => self.obey(&line),
                    Some(Deed::Type(line)) => self.mode = Mode::Typing(line),
                    _ => {}
                }
            }
            // The second letter is the same key on a Russian keyboard.
            KeyCode::Char(c) => match c {
                ' ' => self.menu.mark(voice, now),
                ':' | 'Ж' | '/' => self.mode = Mode::Typing(String::new()),
                '[' | 'х' => self.order_scroll -= PAGE as isize,
                ']' | 'ъ' => self.order_scroll += PAGE as isize,
                '?' => self.obey("help"),
                'u' | 'г' => self.obey("undo"),
                'r' | 'к' => self.obey("redo"),
                'h' | 'р' => self.obey("hint"),
                'a' | 'ф' if !now.fight.tables.refereed => self.obey("auto"),
                'n' | 'т' => self.obey("next"),
                'q' | 'й' => self.obey("quit"),
                _ => {}
            },
            _ => {}
        }
    }
}
