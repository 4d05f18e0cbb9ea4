//! Handles key presses and pasted text.

use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::command_line::Typing;
use super::main_menu::main_menu;
use super::menu::{Deed, Menu};
use super::quick_input::Jotting;
use super::selection::{Selection, letters};
use super::{Focus, Mode, Screen};
use crate::play::format_names;
use crate::ui::interrupt;
use crate::ui::messages::say;
use crate::ui::terminal::{holds_control, on_the_same_key};
use crate::ui::text::{Tone, escape, spans};

const PAGE: usize = 5;
/// A longer pasted line is cut, so that it is quick to draw. The parser refuses it anyway.
const LONGEST_PASTED_LINE: usize = 5_000;

impl Screen<'_, '_> {
    /// Pasted text goes to the command line, and each line break in it acts as Enter.
    pub(super) fn paste(&mut self, text: &str) {
        // Terminals differ in how they send a line break.
        for piece in text.replace("\r\n", "\n").replace('\r', "\n").split_inclusive('\n') {
            let mut typing = match std::mem::replace(&mut self.mode, Mode::Choosing) {
                Mode::Typing(typing) => typing,
                _ => Typing::default(),
            };
            let line = typing.before + &escape(piece.trim_end_matches('\n'));
            typing.before =
                line.trim_start_matches([' ', ':']).chars().take(LONGEST_PASTED_LINE).collect();
            if !piece.ends_with('\n') {
                return self.mode = Mode::Typing(typing);
            }
            let line = typing.line();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            self.status = None;
            self.enter_line(line.trim());
            // Stop at an error, because later lines may depend on this one and would hide the
            // message.
            if self.shows_refusal() || self.quits || interrupt::requested() {
                return;
            }
        }
    }

    fn shows_refusal(&self) -> bool {
        self.status.iter().flat_map(|status| spans(status)).any(|(tone, _)| tone == Tone::Bad)
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        // In a terminal without bracketed paste, pasted line feeds arrive as Ctrl-J.
        let (code, control) = match (key.code, holds_control(key)) {
            (KeyCode::Char('j'), true) => (KeyCode::Enter, false),
            both => both,
        };
        let latin =
            if let KeyCode::Char(c) = code { KeyCode::Char(on_the_same_key(c)) } else { code };
        self.status = None;
        match std::mem::replace(&mut self.mode, Mode::Choosing) {
            Mode::Typing(typing) => self.type_key(typing, code, control),
            mode if control => self.mode = mode,
            Mode::Jotting(jotting) => self.jot(jotting, latin),
            Mode::Choosing => self.choose(latin),
            Mode::Help(scroll) => match code {
                KeyCode::Up => self.mode = Mode::Help(scroll.saturating_sub(1)),
                KeyCode::Down => self.mode = Mode::Help(scroll + 1),
                KeyCode::PageUp => self.mode = Mode::Help(scroll.saturating_sub(3 * PAGE)),
                KeyCode::PageDown | KeyCode::Char(' ') => self.mode = Mode::Help(scroll + 3 * PAGE),
                _ => {}
            },
        }
    }

    fn type_key(&mut self, mut typing: Typing, key: KeyCode, holds_control: bool) {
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

    fn enter_line(&mut self, line: &str) {
        if !line.is_empty() {
            self.typed.retain(|old| old != line);
            self.typed.push(line.into());
            self.obey(line);
        }
    }

    pub(super) fn jotted(&self, jotting: &Jotting) -> Option<String> {
        let (compiled, ids) = (&self.sitting.game.now().fight.compiled, self.selection.ids());
        let is_initiative =
            self.selection.entered.is_some() || self.sitting.game.now().state.open.is_none();
        jotting.command(&format_names(compiled, &ids), is_initiative, &compiled.words.types[1..])
    }

    fn jot(&mut self, mut jotting: Jotting, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Backspace if jotting.0.pop().is_some() && jotting.0.is_empty() => return,
            KeyCode::Char(c) if jotting.0.len() < 40 => jotting.0.extend(c.to_lowercase()),
            KeyCode::Enter if let Some(line) = self.jotted(&jotting) => {
                let marked = self.selection.marked.clone();
                self.enter_line(&line);
                if line.starts_with("init ") && !self.shows_refusal() {
                    self.selection.marked = marked;
                    self.selection.go_to_the_next(&self.sitting.game.now().state);
                    self.selection.marked.clear();
                }
                return;
            }
            _ => {}
        }
        self.mode = Mode::Jotting(jotting);
    }

    fn choose(&mut self, key: KeyCode) {
        let is_of_the_sheet = self.scrolls_the_sheet();
        let scroll = if is_of_the_sheet { &mut self.sheet_scroll } else { &mut self.log_scroll };
        match (key, self.focus) {
            // The log scrolls up from its end, and a stat block scrolls down from its top.
            (KeyCode::PageUp | KeyCode::PageDown, _) => {
                let scrolls_away = (key == KeyCode::PageDown) == is_of_the_sheet;
                *scroll = if scrolls_away { *scroll + PAGE } else { scroll.saturating_sub(PAGE) };
            }
            (KeyCode::Tab | KeyCode::BackTab, Focus::Menu) => {
                self.close_the_menu();
                self.focus = Focus::Order;
            }
            (KeyCode::Tab | KeyCode::BackTab, Focus::Order) => self.open_the_menu(),
            (KeyCode::Char(c), _) if c != ' ' => self.take_letter(c),
            (_, Focus::Order) => self.choose_in_the_order(key),
            (_, Focus::Menu) => self.choose_in_the_menu(key),
        }
    }

    fn open_the_menu(&mut self) {
        self.focus = Focus::Menu;
        if !self.is_refereed() {
            self.selection = Selection::default();
        }
    }

    fn close_the_menu(&mut self) {
        self.menu = main_menu(self.sitting.localizer(), &self.sitting.game);
        self.focus = self.usual_focus();
    }

    fn choose_in_the_order(&mut self, key: KeyCode) {
        let state = &self.sitting.game.now().state;
        match key {
            KeyCode::Up => self.selection.move_by(-1, state),
            KeyCode::Down => self.selection.move_by(1, state),
            KeyCode::Char(' ') if self.is_refereed() => {
                self.selection.move_by(0, state);
                self.selection.cursor.into_iter().for_each(|id| self.selection.toggle(id));
                self.selection.move_by(1, state);
            }
            KeyCode::Enter if self.selection.entered.is_some() && state.turn > 0 => {
                self.selection.go_to_the_next(state)
            }
            KeyCode::Enter | KeyCode::Right => self.open_the_menu(),
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace => {
                self.selection = Selection::default();
                self.reads_the_sheet = false;
                self.focus = self.usual_focus();
            }
            _ => {}
        }
    }

    fn choose_in_the_menu(&mut self, key: KeyCode) {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let count = self.menu.items.len().max(1);
        match key {
            KeyCode::Up => self.menu.cursor = (self.menu.cursor + count - 1) % count,
            KeyCode::Down => self.menu.cursor = (self.menu.cursor + 1) % count,
            KeyCode::Esc if self.reads_the_sheet && self.menu.purpose.is_none() => {
                self.reads_the_sheet = false
            }
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace => self.close_the_menu(),
            KeyCode::Char(' ') => self.menu.mark(localizer, now),
            KeyCode::Enter | KeyCode::Right => {
                let deed = self.menu.enter(localizer, now, &self.selection.marked);
                if deed.is_some() {
                    self.close_the_menu();
                }
                match deed {
                    Some(Deed::Choose(choice)) => {
                        let result = self.sitting.game.choose(choice);
                        self.show_result(result);
                    }
                    Some(Deed::Command(line)) => self.obey(&line),
                    Some(Deed::Type(line)) => self.mode = Mode::Typing(Typing::of(line)),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn take_letter(&mut self, c: char) {
        match c {
            ':' | '/' => self.mode = Mode::Typing(Typing::default()),
            '[' => self.order_scroll -= PAGE as isize,
            ']' => self.order_scroll += PAGE as isize,
            's' => self.reads_the_sheet = !self.reads_the_sheet,
            '?' => self.obey("help"),
            'u' => self.obey("undo"),
            'r' => self.obey("redo"),
            'h' => self.obey("hint"),
            'n' => self.obey("next"),
            'q' => self.obey("quit"),
            _ if self.is_refereed() => self.take_referees_letter(c),
            'a' => self.obey("auto"),
            _ => {}
        }
    }

    fn take_referees_letter(&mut self, c: char) {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let ids = self.selection.ids();
        let mut begin = |verb: &str| {
            let names = format_names(&now.fight.compiled, &ids);
            self.mode = Mode::Typing(Typing::of(format!("{verb} {names} ").replace("  ", " ")));
        };
        match c {
            't' => begin("tag"),
            'x' => begin("untag"),
            'c' => begin("check"),
            'j' => self.mode = Mode::Typing(Typing::of("add ".into())),
            'i' => {
                self.selection.ask_for_initiatives(&now.state);
                self.focus = Focus::Order;
            }
            'a' => match Menu::of_actions(localizer, now, true) {
                Some(menu) => (self.menu, self.focus) = (menu, Focus::Menu),
                None => self.status = Some(say!(localizer, "nothing-to-roll")),
            },
            '0'..='9' | '+' | '-' if ids.is_empty() => {
                self.status = Some(say!(localizer, "pick-first"))
            }
            '0'..='9' | '+' | '-' => self.mode = Mode::Jotting(Jotting(c.into())),
            _ => match letters(&now.state).find(|it| it.0 == c && !now.state.one(it.1).is_absent())
            {
                Some((_, id)) if self.menu.purpose.is_some() => {
                    self.menu.mark_by_id(localizer, now, id)
                }
                Some((_, id)) => self.selection.toggle(id),
                None => {}
            },
        }
    }
}
