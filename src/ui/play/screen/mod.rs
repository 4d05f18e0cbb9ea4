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

use super::{Sitting, odds, saving_news, words};
use crate::analysis::estimate::Estimate;
use crate::event::Event;
use crate::files::save::{Keeper, Save};
use crate::play::{Query, Refusal, Remark, Reply};
use crate::record::Moment;
use crate::terms::CombatantId;
use crate::ui::messages::say;
use crate::ui::terminal::FullScreen;
use crate::ui::text::{Tone, escape};
use command_line::{REMEMBERED, Typing};
use main_menu::main_menu;
use menu::Menu;
use move_log::Chronicle;
use quick_input::Jotting;
use selection::Selection;
use workers::{News, Workers};

const TICK: Duration = Duration::from_millis(15);
const SWAP: Duration = Duration::from_millis(170);
/// All the swaps of one move are animated within this time.
const LONGEST_SORT: Duration = Duration::from_millis(1_500);
const MOST_FRAMES: usize = 60;

/// The pane that the arrow keys move in.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Order,
    Menu,
}

enum Mode {
    Choosing,
    Typing(Typing),
    Jotting(Jotting),
    /// The help page, scrolled by this many lines.
    Help(usize),
}

/// One frame of the sort animation: the order after a swap, and who moved up and down in it.
struct Frame {
    order: Vec<CombatantId>,
    swapped: Option<[CombatantId; 2]>,
    until: Instant,
}

struct Screen<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    workers: Workers,
    mode: Mode,
    focus: Focus,
    menu: Menu,
    selection: Selection,
    /// The user asked for a stat block. It replaces the log, or in a wide window takes its scroll
    /// keys.
    reads_the_sheet: bool,
    /// The combatant whose stat block was last drawn. The scroll is reset when that changes.
    sheet_of: Option<CombatantId>,
    sheet_scroll: usize,
    /// A message in the footer, shown until the next key.
    status: Option<String>,
    /// A save failed. It stays set until one succeeds.
    unsaved: bool,
    chances: Option<Vec<Estimate>>,
    frames: VecDeque<Frame>,
    chronicle: Chronicle,
    /// Earlier moves are still being loaded, so the screen must be redrawn.
    log_is_growing: bool,
    /// How many lines of the log are below the pane.
    log_scroll: usize,
    /// How many rows the order is scrolled from where it would follow the actor.
    order_scroll: isize,
    /// Earlier command lines, oldest first.
    typed: Vec<String>,
    quits: bool,
}

/// Returns the autosaver once the last move is saved, with any warning about that save.
pub fn run(sitting: &mut Sitting, keeper: Keeper) -> Result<(Keeper, Option<String>)> {
    let messages = sitting.messages;
    let earlier = sitting.game.history().done().iter().rev().filter(|step| !step.is_of_flags());
    let earlier: indexmap::IndexSet<_> =
        earlier.take(REMEMBERED).map(|step| step.line.clone()).collect();
    let mut screen = Screen {
        menu: main_menu(sitting.localizer(), &sitting.game),
        focus: Focus::Menu,
        selection: Selection::default(),
        reads_the_sheet: false,
        sheet_of: None,
        sheet_scroll: 0,
        chronicle: Chronicle::new(sitting),
        log_is_growing: false,
        sitting,
        workers: Workers::start(keeper),
        mode: Mode::Choosing,
        status: None,
        unsaved: false,
        chances: None,
        frames: VecDeque::new(),
        log_scroll: 0,
        order_scroll: 0,
        typed: earlier.into_iter().rev().filter(|line| line != "next").collect(),
        quits: false,
    };
    screen.arrive(true);
    let shown = screen.show();
    let (keeper, last) = screen.workers.finish();
    let news = last.filter(Result::is_ok).map(|kept| saving_news(messages, kept));
    let trouble = news.filter(|news| news.1).map(|news| news.0);
    shown.map(|()| (keeper, trouble))
}

impl Screen<'_, '_> {
    fn show(&mut self) -> Result<()> {
        let (mut screen, mut changed) = (FullScreen::enter()?, true);
        while !self.quits && screen.is_there() {
            changed |= self.take_news()
                | self.log_is_growing
                | self.frames.pop_front_if(|frame| frame.until <= Instant::now()).is_some();
            if std::mem::take(&mut changed) {
                self.log_is_growing = false;
                screen.draw(|frame| self.draw(frame))?;
            }
            // Handle all waiting keys before drawing again.
            while !self.quits
                && let Some(input) =
                    screen.keyboard.next(if changed { Duration::ZERO } else { TICK })?
            {
                changed = true;
                match input {
                    Input::Key(key) => self.press(key),
                    Input::Paste(text) => self.paste(&text),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn now(&self) -> &Moment {
        self.sitting.game.now()
    }

    fn is_refereed(&self) -> bool {
        self.now().fight.compiled.refereed
    }

    /// A referee mostly works in the order, and a player in the menu.
    fn usual_focus(&self) -> Focus {
        let is_declaring = self.now().state.declarer().is_some();
        if self.is_refereed() && !is_declaring { Focus::Order } else { Focus::Menu }
    }

    /// A player focuses the order only to inspect someone.
    fn is_looking(&self) -> bool {
        self.focus == Focus::Order && !self.is_refereed()
    }

    fn scrolls_the_sheet(&self) -> bool {
        self.reads_the_sheet || self.is_looking()
    }

    /// Returns whether there were any.
    fn take_news(&mut self) -> bool {
        let mut any = false;
        while let Some(news) = self.workers.news() {
            any = true;
            match news {
                News::Chances(chances) => self.chances = chances,
                News::Hint(None) => self.status = Some(self.no_odds_message()),
                News::Hint(Some(advice)) => {
                    self.status =
                        Some(Tone::Good.on(words::hint(self.sitting.localizer(), &advice)))
                }
                News::Saved { kept, asked } => {
                    self.unsaved = kept.is_err();
                    match saving_news(self.sitting.messages, kept) {
                        (news, true) => self.status = Some(Tone::Bad.on(escape(&news))),
                        (news, false) if asked => self.status = Some(escape(&news)),
                        _ => {}
                    }
                }
            }
        }
        any
    }

    fn no_odds_message(&self) -> String {
        say!(self.sitting.messages, odds::why_not(self.now()))
    }

    /// Brings the screen up to date after the game has changed.
    fn arrive(&mut self, is_first: bool) {
        let now = self.sitting.game.now();
        self.menu = main_menu(self.sitting.localizer(), &self.sitting.game);
        self.focus = self.usual_focus();
        let events = &self.sitting.game.last_move().events;
        if events.iter().any(|it| matches!(it, Event::Turn { .. } | Event::Fight)) {
            self.selection = Selection::default();
        }
        self.selection.settle(&now.state);
        // Before a turn begins, typed numbers are initiatives.
        let has_joined =
            matches!(self.sitting.game.last_move().remark, Some(Remark::Joined { .. }));
        let is_new = has_joined || is_first || events.contains(&Event::Fight);
        let is_rerolled = events.iter().any(|it| matches!(it, Event::Reroll(_)));
        if self.is_refereed() && now.state.open.is_none() && (is_new || is_rerolled) {
            self.selection.ask_for_initiatives(&now.state);
        }
        self.workers.look_at(now);
        (self.log_scroll, self.order_scroll) = (0, 0);
        self.frames.clear();
        self.queue_swaps();
    }

    fn queue_swaps(&mut self) {
        let sorts = self.sitting.game.last_move().events.iter().filter_map(|event| match event {
            Event::Sort { before, steps } => {
                Some((before, steps.iter().filter(|step| step.swapped)))
            }
            _ => None,
        });
        let swaps: usize = sorts.clone().map(|(_, swaps)| swaps.count()).sum();
        let (stride, mut made) = (swaps.div_ceil(MOST_FRAMES).max(1), 0);
        let (pace, mut until) =
            (SWAP.min(LONGEST_SORT / (swaps / stride + 1) as u32), Instant::now());
        for (before, swaps) in sorts {
            let mut order: Vec<_> = before.iter().map(|place| place.id).collect();
            let mut show = |order: &[CombatantId], swapped| {
                until += pace;
                self.frames.push_back(Frame { order: order.into(), swapped, until });
            };
            for at in swaps.map(|step| step.at as usize) {
                if made == 0 {
                    show(&order, None);
                }
                order.swap(at - 1, at);
                made += 1;
                if made % stride == 0 {
                    show(&order, Some([order[at - 1], order[at]]));
                }
            }
        }
    }

    fn obey(&mut self, line: &str) {
        let result = self.sitting.game.obey(line);
        self.show_result(result);
    }

    fn show_result(&mut self, result: Result<Reply, Refusal>) {
        let reply = match result {
            Ok(Reply::Asked(query)) => return self.reply(query),
            Ok(reply) => reply,
            Err(refusal) => {
                let message = words::refusal(self.sitting.localizer(), &refusal);
                self.status = Some(Tone::Bad.on(message));
                return;
            }
        };
        if self.sitting.autosave {
            self.workers.autosave(Save::of_game(&self.sitting.game));
        }
        self.sitting.warnings.clear();
        match &reply {
            Reply::Undone(_) => self.chronicle.undo(self.sitting.game.now()),
            _ => self.chronicle.add(self.sitting),
        }
        self.arrive(false);
        self.status = words::undo_or_redo(self.sitting.messages, &reply);
    }

    fn reply(&mut self, query: Query) {
        let localizer = self.sitting.localizer();
        match query {
            Query::Quit => self.quits = true,
            Query::Help => self.mode = Mode::Help(0),
            Query::Show => (self.log_scroll, self.order_scroll) = (0, 0),
            Query::Inspect(ids) => {
                self.selection.cursor = ids.first().copied();
                self.reads_the_sheet = true;
            }
            Query::Preview(action, targets) => {
                self.menu = Menu::aimed(localizer, self.sitting.game.now(), action, &targets);
                self.focus = Focus::Menu;
            }
            Query::Save(path) => self.workers.save(Save::of_game(&self.sitting.game), path),
            Query::Odds => {
                let chances = self.chances.as_ref().map(|chances| {
                    say!(localizer, "odds-now", chances = words::chances(localizer, chances))
                });
                self.status = Some(chances.unwrap_or_else(|| self.no_odds_message()));
            }
            Query::Hint => {
                self.status = Some(say!(localizer, "working") + "…");
                self.workers.ask_for_hint(self.sitting.game.now());
            }
            Query::Again => {
                self.sitting.start_again();
                self.workers.start_new_file();
                self.chronicle = Chronicle::new(self.sitting);
                self.chances = None;
                self.arrive(true);
            }
        }
    }
}
