//! The full-screen front end of `play`: its state and its event loop.

mod command_line;
mod draw;
mod footer;
mod keys;
mod main_menu;
mod menu;
mod move_log;
mod order;
mod quick_input;
mod selection;
mod workers;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::Event as Input;

use super::{PlayState, format, odds, save_message};
use crate::analysis::estimate::Estimate;
use crate::event::Event;
use crate::files::save::{Autosaver, Save};
use crate::play::{CommandError, Notice, Query, Reply};
use crate::record::Snapshot;
use crate::terms::CombatantId;
use crate::ui::messages::tr;
use crate::ui::terminal::FullScreen;
use crate::ui::text::{Style, escape};
use command_line::{CommandLine, MAX_RECALLED_LINES};
use main_menu::main_menu;
use menu::Menu;
use move_log::MoveLog;
use quick_input::QuickInput;
use selection::Selection;
use workers::{SaveRequest, WorkResult, Workers};

const TICK: Duration = Duration::from_millis(15);
const MAX_SWAP_TIME: Duration = Duration::from_millis(170);
/// All the swaps of one move are animated within this time.
const MAX_SORT_TIME: Duration = Duration::from_millis(1_500);
const MAX_FRAMES: usize = 60;

/// The pane that the arrow keys move in.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Order,
    Menu,
}

enum Mode {
    Normal,
    CommandLine(CommandLine),
    QuickInput(QuickInput),
    /// The help page, scrolled by this many lines.
    Help(usize),
}

/// One frame of the sort animation: the order after a swap, and who moved up and down in it.
struct SortFrame {
    order: Vec<CombatantId>,
    swapped: Option<[CombatantId; 2]>,
    until: Instant,
}

struct Screen<'a, 'b> {
    play: &'a mut PlayState<'b>,
    workers: Workers,
    mode: Mode,
    focus: Focus,
    menu: Menu,
    selection: Selection,
    /// The user asked for a stat block. It replaces the log, or if wide, takes its scroll keys.
    shows_sheet: bool,
    /// The combatant whose stat block was last drawn. The scroll is reset when that changes.
    sheet_owner: Option<CombatantId>,
    sheet_scroll: usize,
    /// A message in the footer, shown until the next key.
    status: Option<String>,
    /// A save failed. It stays set until one succeeds.
    unsaved: bool,
    chances: Option<Vec<Estimate>>,
    sort_frames: VecDeque<SortFrame>,
    log: MoveLog,
    /// Earlier moves are still being loaded, so the screen must be redrawn.
    is_loading_log: bool,
    /// How many lines of the log are below the pane.
    log_scroll: usize,
    /// How many rows the order is scrolled from where it would follow the actor.
    order_scroll: isize,
    /// Earlier command lines, oldest first.
    command_history: Vec<String>,
    should_quit: bool,
}

/// Returns the autosaver once the last move is saved, with any warning about that save.
pub fn run(play: &mut PlayState, autosaver: Autosaver) -> Result<(Autosaver, Option<String>)> {
    let messages = play.messages;
    let earlier = play.game.history().done().iter().rev().filter(|step| !step.is_flags());
    let earlier: indexmap::IndexSet<_> =
        earlier.take(MAX_RECALLED_LINES).map(|step| step.line.clone()).collect();
    let mut screen = Screen {
        menu: main_menu(play.localizer(), &play.game),
        focus: Focus::Menu,
        selection: Selection::default(),
        shows_sheet: false,
        sheet_owner: None,
        sheet_scroll: 0,
        log: MoveLog::new(play),
        is_loading_log: false,
        play,
        workers: Workers::start(autosaver),
        mode: Mode::Normal,
        status: None,
        unsaved: false,
        chances: None,
        sort_frames: VecDeque::new(),
        log_scroll: 0,
        order_scroll: 0,
        command_history: earlier.into_iter().rev().filter(|line| line != "next").collect(),
        should_quit: false,
    };
    screen.refresh(true);
    let shown = screen.event_loop();
    let (autosaver, last) = screen.workers.finish();
    let message = last.filter(Result::is_ok).map(|saved| save_message(messages, saved));
    let warning = message.and_then(|(text, is_warning)| is_warning.then_some(text));
    shown.map(|()| (autosaver, warning))
}

impl Screen<'_, '_> {
    fn event_loop(&mut self) -> Result<()> {
        let (mut screen, mut changed) = (FullScreen::enter()?, true);
        while !self.should_quit && screen.is_active() {
            changed |= self.poll_workers()
                | self.is_loading_log
                | self.sort_frames.pop_front_if(|frame| frame.until <= Instant::now()).is_some();
            if std::mem::take(&mut changed) {
                self.is_loading_log = false;
                screen.draw(|frame| self.draw(frame))?;
            }
            // Handle all waiting keys before drawing again.
            while !self.should_quit
                && let Some(input) =
                    screen.keyboard.poll(if changed { Duration::ZERO } else { TICK })?
            {
                changed = true;
                match input {
                    Input::Key(key) => self.handle_key(key),
                    Input::Paste(text) => self.handle_paste(&text),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn now(&self) -> &Snapshot {
        self.play.game.now()
    }

    fn is_refereed(&self) -> bool {
        self.now().fight.compiled.refereed
    }

    /// A referee mostly works in the order, and a player in the menu.
    fn default_focus(&self) -> Focus {
        let is_declaring = self.now().state.declarer().is_some();
        if self.is_refereed() && !is_declaring { Focus::Order } else { Focus::Menu }
    }

    /// A player focuses the order only to inspect someone.
    fn is_inspecting(&self) -> bool {
        self.focus == Focus::Order && !self.is_refereed()
    }

    fn scrolls_sheet(&self) -> bool {
        self.shows_sheet || self.is_inspecting()
    }

    /// Shows the results of finished background work. Returns whether there were any.
    fn poll_workers(&mut self) -> bool {
        let mut any = false;
        while let Some(finished) = self.workers.poll() {
            any = true;
            match finished {
                WorkResult::Chances(chances) => self.chances = chances,
                WorkResult::Hint(None) => self.status = Some(self.no_odds_message()),
                WorkResult::Hint(Some(advice)) => {
                    self.status =
                        Some(Style::Good.paint(format::hint(self.play.localizer(), &advice)))
                }
                WorkResult::Saved { result, is_manual } => {
                    self.unsaved = result.is_err();
                    match save_message(self.play.messages, result) {
                        (text, true) => self.status = Some(Style::Bad.paint(escape(&text))),
                        (text, false) if is_manual => self.status = Some(escape(&text)),
                        _ => {}
                    }
                }
            }
        }
        any
    }

    fn no_odds_message(&self) -> String {
        tr!(self.play.messages, odds::unavailable_reason(self.now()))
    }

    /// Brings the screen up to date after the game has changed.
    fn refresh(&mut self, is_first: bool) {
        let now = self.play.game.now();
        self.menu = main_menu(self.play.localizer(), &self.play.game);
        self.focus = self.default_focus();
        let events = &self.play.game.last_move().events;
        if events.iter().any(|event| matches!(event, Event::Turn { .. } | Event::Fight)) {
            self.selection = Selection::default();
        }
        self.selection.reset_after_move(&now.state);
        // Before a turn begins, typed numbers are initiatives.
        let has_joined = matches!(self.play.game.last_move().notice, Some(Notice::Joined { .. }));
        let is_new = has_joined || is_first || events.contains(&Event::Fight);
        let is_rerolled = events.iter().any(|event| matches!(event, Event::Reroll(_)));
        if self.is_refereed() && now.state.open.is_none() && (is_new || is_rerolled) {
            self.selection.start_initiative_entry(&now.state);
        }
        self.workers.start_odds(now);
        (self.log_scroll, self.order_scroll) = (0, 0);
        self.sort_frames.clear();
        self.queue_swaps();
    }

    fn queue_swaps(&mut self) {
        let sorts = self.play.game.last_move().events.iter().filter_map(|event| match event {
            Event::Sort { before, steps } => {
                Some((before, steps.iter().filter(|step| step.swapped)))
            }
            _ => None,
        });
        let swaps: usize = sorts.clone().map(|(_, swaps)| swaps.count()).sum();
        let (stride, mut swaps_done) = (swaps.div_ceil(MAX_FRAMES).max(1), 0);
        let frame_time = MAX_SWAP_TIME.min(MAX_SORT_TIME / (swaps / stride + 1) as u32);
        let mut until = Instant::now();
        for (before, swaps) in sorts {
            let mut order: Vec<_> = before.iter().map(|row| row.id).collect();
            let mut show = |order: &[CombatantId], swapped| {
                until += frame_time;
                self.sort_frames.push_back(SortFrame { order: order.into(), swapped, until });
            };
            for index in swaps.map(|step| step.at as usize) {
                if swaps_done == 0 {
                    show(&order, None);
                }
                order.swap(index - 1, index);
                swaps_done += 1;
                if swaps_done % stride == 0 {
                    show(&order, Some([order[index - 1], order[index]]));
                }
            }
        }
    }

    fn execute(&mut self, line: &str) {
        let result = self.play.game.execute(line);
        self.show_result(result);
    }

    fn show_result(&mut self, result: Result<Reply, CommandError>) {
        let reply = match result {
            Ok(Reply::Query(query)) => return self.handle_query(query),
            Ok(reply) => reply,
            Err(error) => {
                let message = format::error(self.play.localizer(), &error);
                self.status = Some(Style::Bad.paint(message));
                return;
            }
        };
        if self.play.autosave {
            self.workers.request(SaveRequest::Autosave(Save::from_game(&self.play.game).into()));
        }
        self.play.warnings.clear();
        match &reply {
            Reply::Undone(_) => self.log.undo(self.play.game.now()),
            _ => self.log.add(self.play),
        }
        self.refresh(false);
        self.status = format::undo_or_redo(self.play.messages, &reply);
    }

    fn handle_query(&mut self, query: Query) {
        let localizer = self.play.localizer();
        match query {
            Query::Quit => self.should_quit = true,
            Query::Help => self.mode = Mode::Help(0),
            Query::Show => (self.log_scroll, self.order_scroll) = (0, 0),
            Query::Inspect(ids) => {
                self.selection.cursor = ids.first().copied();
                self.shows_sheet = true;
            }
            Query::Preview(action, targets) => {
                self.menu = Menu::with_targets(localizer, self.play.game.now(), action, &targets);
                self.focus = Focus::Menu;
            }
            Query::Save(path) => {
                let save = Save::from_game(&self.play.game);
                self.workers.request(SaveRequest::Save(save.into(), path));
            }
            Query::Odds => {
                let chances = self
                    .chances
                    .as_ref()
                    .map(|chances| format::odds(localizer, &self.now().state, chances));
                self.status = Some(chances.unwrap_or_else(|| self.no_odds_message()));
            }
            Query::Hint => {
                self.status = Some(tr!(localizer, "working") + "…");
                self.workers.start_hint(self.play.game.now());
            }
            Query::Restart => {
                self.play.restart();
                self.workers.request(SaveRequest::NewFile);
                self.log = MoveLog::new(self.play);
                self.chances = None;
                self.refresh(true);
            }
        }
    }
}
