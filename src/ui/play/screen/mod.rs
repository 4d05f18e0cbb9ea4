//! The full screen: its state, and the loop that keeps it.

mod chronicle;
mod draw;
mod keys;
mod menu;
mod workers;

use std::collections::VecDeque;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::{self, Event as Input, KeyEventKind};

use super::{Sitting, outlook, saving_news, words};
use crate::analysis::estimate::Estimate;
use crate::event::Event;
use crate::files::save::{Keeper, Save};
use crate::play::{Query, Reply};
use crate::terms::CombatantId;
use crate::ui::interrupt;
use crate::ui::messages::say;
use crate::ui::text::{Tone, harmless};
use chronicle::Chronicle;
use menu::Menu;
use workers::{News, Workers};

const TICK: Duration = Duration::from_millis(15);
const SWAP: Duration = Duration::from_millis(170);
/// However many swaps a move made, they are over within this.
const LONGEST_SORT: Duration = Duration::from_millis(1_500);
const MOST_FRAMES: usize = 60;

#[derive(PartialEq)]
enum Mode {
    Choosing,
    Typing(String),
    /// Scrolled by so many lines.
    Help(usize),
}

/// The order after one swap, and who went up and down in it.
struct Frame {
    order: Vec<CombatantId>,
    swapped: Option<[CombatantId; 2]>,
    until: Instant,
}

struct Screen<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    workers: Workers,
    mode: Mode,
    menu: Menu,
    /// One line at the foot, until the next key.
    status: Option<String>,
    /// Stays until a save succeeds.
    unsaved: bool,
    chances: Option<Vec<Estimate>>,
    frames: VecDeque<Frame>,
    chronicle: Chronicle,
    /// Earlier moves are still being told, so it must be drawn again.
    log_is_growing: bool,
    /// Lines of the log below its window; rows by which the order is moved from following the actor.
    log_scroll: usize,
    order_scroll: isize,
    typed: Vec<String>,
    quits: bool,
}

/// Puts the terminal back however the screen is left, a panic included.
struct Restorer;

impl Restorer {
    fn new() -> Self {
        let tell = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            crate::ui::output::leave_full_screen();
            tell(panic);
        }));
        Self
    }
}

impl Drop for Restorer {
    fn drop(&mut self) {
        crate::ui::output::leave_full_screen();
    }
}

/// Gives the keeper back once the last move is saved, with any bad news of that.
pub fn run(sitting: &mut Sitting, keeper: Keeper) -> Result<(Keeper, Option<String>)> {
    interrupt::watch();
    let messages = sitting.messages;
    let mut screen = Screen {
        menu: Menu::of(sitting.voice(), sitting.game.now()),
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
        typed: Vec::new(),
        quits: false,
    };
    screen.arrive();
    let shown = screen.show();
    let (keeper, last) = screen.workers.finish();
    let news = last.filter(Result::is_ok).map(|kept| saving_news(messages, kept));
    let trouble = news.filter(|news| news.1).map(|news| news.0);
    shown.map(|()| (keeper, trouble))
}

impl Screen<'_, '_> {
    fn show(&mut self) -> Result<()> {
        let _restorer = Restorer::new();
        // Dropped, a terminal would print to one that may be gone, and panic.
        let mut terminal = std::mem::ManuallyDrop::new(ratatui::try_init()?);
        // An old Windows console refuses this, and can be played on all the same.
        let _ = ratatui::crossterm::execute!(std::io::stdout(), event::EnableBracketedPaste);
        // On a thread of its own, as crossterm never returns from a terminal that has hung up.
        let (sender, inputs) = std::sync::mpsc::channel();
        std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
        let mut changed = true;
        while !self.quits && !interrupt::requested() && std::io::stdin().is_terminal() {
            changed |= self.take_news()
                | self.log_is_growing
                | self.frames.pop_front_if(|frame| frame.until <= Instant::now()).is_some();
            if std::mem::take(&mut changed) {
                terminal.draw(|frame| self.draw(frame))?;
            }
            // Keys that are waiting are all taken before drawing again.
            while !self.quits
                && let Ok(input) = inputs.recv_timeout(if changed { Duration::ZERO } else { TICK })
            {
                changed = true;
                match input? {
                    Input::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
                    Input::Paste(text) => self.paste(&text),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn take_news(&mut self) -> bool {
        let mut any = false;
        while let Some(news) = self.workers.news() {
            any = true;
            match news {
                News::Chances(chances) => self.chances = chances,
                News::Hint(None) => {
                    self.status =
                        Some(say!(self.sitting.messages, outlook::why_not(self.sitting.game.now())))
                }
                News::Hint(Some(advice)) => {
                    self.status = Some(Tone::Good.on(words::hint(self.sitting.voice(), &advice)))
                }
                News::Saved { kept, asked } => {
                    self.unsaved = kept.is_err();
                    match saving_news(self.sitting.messages, kept) {
                        (news, true) => self.status = Some(Tone::Bad.on(harmless(&news))),
                        (news, false) if asked => self.status = Some(harmless(&news)),
                        _ => {}
                    }
                }
            }
        }
        any
    }

    /// The battle stands somewhere new.
    fn arrive(&mut self) {
        let now = self.sitting.game.now();
        self.menu = Menu::of(self.sitting.voice(), now);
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
        let messages = self.sitting.messages;
        let reply = match self.sitting.game.obey(line) {
            Ok(Reply::Asked(query)) => return self.reply(query),
            Ok(reply) => reply,
            Err(refusal) => {
                return self.status =
                    Some(Tone::Bad.on(words::refusal(self.sitting.voice(), &refusal)));
            }
        };
        if self.sitting.autosave {
            self.workers.save(Save::of_game(&self.sitting.game), None);
        }
        self.sitting.warnings.clear();
        match &reply {
            Reply::Undone(_) => self.chronicle.undo(self.sitting.game.now()),
            _ => self.chronicle.add(self.sitting),
        }
        self.arrive();
        self.status = match reply {
            Reply::Undone(line) => Some(say!(messages, "undone", line = harmless(&line))),
            Reply::Redone(line) => Some(say!(messages, "redone", line = harmless(&line))),
            Reply::Moved | Reply::Asked(_) => None,
        };
    }

    fn reply(&mut self, query: Query) {
        let voice = self.sitting.voice();
        match query {
            Query::Quit => self.quits = true,
            Query::Help => self.mode = Mode::Help(0),
            Query::Show => (self.log_scroll, self.order_scroll) = (0, 0),
            Query::Save(path) => self.workers.save(Save::of_game(&self.sitting.game), Some(path)),
            Query::Odds => {
                let chances = self.chances.as_ref().map(|chances| {
                    say!(voice, "odds-now", chances = words::chances(voice, chances))
                });
                self.status = Some(
                    chances
                        .unwrap_or_else(|| say!(voice, outlook::why_not(self.sitting.game.now()))),
                );
            }
            Query::Hint => {
                self.status = Some(say!(voice, "working") + "…");
                self.workers.ask_for_hint(self.sitting.game.now());
            }
            Query::Again => {
                self.sitting.start_again();
                self.workers.start_new_file();
                (self.chronicle, self.chances) = (Chronicle::new(self.sitting), None);
                self.arrive();
            }
        }
    }
}
