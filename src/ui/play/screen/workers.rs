//! Background threads for saving, odds and hints, so that keys never wait for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{JoinHandle, spawn};

use anyhow::Result;

use crate::analysis::Watcher;
use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::files::save::{Keeper, Kept, Save};
use crate::record::Moment;
use crate::ui::play::odds;

pub enum News {
    Chances(Option<Vec<Estimate>>),
    Hint(Option<Advice>),
    Saved { kept: Result<Kept>, asked: bool },
}

enum Order {
    Autosave(Box<Save>),
    /// The `save` command, with its path if it has one.
    Save(Box<Save>, Option<String>),
    NewFile,
}

/// Cancels a computation once the game has moved past the moment that it is for.
struct Errand {
    latest: Arc<AtomicU64>,
    number: u64,
}

impl Watcher for Errand {
    fn has_had_enough(&self) -> bool {
        self.latest.load(Ordering::Relaxed) != self.number
    }
}

pub struct Workers {
    orders: Sender<Order>,
    saver: JoinHandle<Keeper>,
    /// Counts the changes of the game, so that stale results can be dropped.
    latest: Arc<AtomicU64>,
    /// The generation for which a hint is being computed, or 0.
    hinted: u64,
    /// Each result comes with its generation, or `None` if it never goes stale.
    post: Sender<(Option<u64>, News)>,
    inbox: Receiver<(Option<u64>, News)>,
}

impl Workers {
    pub fn start(mut keeper: Keeper) -> Self {
        let ((orders, queue), (post, inbox)) = (channel(), channel());
        let report = post.clone();
        let saver = spawn(move || {
            let mut waiting = None;
            while let Some(order) = waiting.take().or_else(|| queue.recv().ok()) {
                waiting = queue.try_recv().ok();
                let (kept, asked) = match order {
                    Order::NewFile => {
                        keeper = Keeper::new(None);
                        continue;
                    }
                    // On a slow disk, write only the latest of the autosaves that piled up.
                    Order::Autosave(_) if matches!(waiting, Some(Order::Autosave(_))) => continue,
                    Order::Autosave(save) => (keeper.keep(&save), false),
                    Order::Save(save, None) => (keeper.keep(&save), true),
                    Order::Save(save, Some(path)) => (keeper.keep_at(path.into(), &save), true),
                };
                let _ = report.send((None, News::Saved { kept, asked }));
            }
            keeper
        });
        Self { orders, saver, latest: Arc::default(), hinted: 0, post, inbox }
    }

    pub fn autosave(&self, save: Save) {
        let _ = self.orders.send(Order::Autosave(save.into()));
    }

    pub fn save(&self, save: Save, path: Option<String>) {
        let _ = self.orders.send(Order::Save(save.into(), path));
    }

    pub fn start_new_file(&self) {
        let _ = self.orders.send(Order::NewFile);
    }

    fn send_on_errand(&self, moment: &Moment, work: fn(&Moment, &dyn Watcher) -> News) {
        let errand =
            Errand { latest: self.latest.clone(), number: self.latest.load(Ordering::Relaxed) };
        let (moment, post) = (moment.clone(), self.post.clone());
        spawn(move || drop(post.send((Some(errand.number), work(&moment, &errand)))));
    }

    /// Cancels the work on earlier moments, and starts computing the odds of this one.
    pub fn look_at(&self, moment: &Moment) {
        self.latest.fetch_add(1, Ordering::Relaxed);
        self.send_on_errand(moment, |moment, job| News::Chances(odds::chances(moment, job)));
    }

    pub fn ask_for_hint(&mut self, moment: &Moment) {
        // A held key must not start a search for each repeat.
        let latest = self.latest.load(Ordering::Relaxed);
        if std::mem::replace(&mut self.hinted, latest) != latest {
            self.send_on_errand(moment, |moment, job| News::Hint(odds::hint(moment, job)));
        }
    }

    pub fn news(&mut self) -> Option<News> {
        let latest = self.latest.load(Ordering::Relaxed);
        let (_, news) =
            self.inbox.try_iter().find(|(about, _)| about.is_none_or(|number| number == latest))?;
        if let News::Hint(_) = news {
            self.hinted = 0;
        }
        Some(news)
    }

    /// Waits for the last save, and returns its result if `poll` has not already.
    pub fn finish(self) -> (Keeper, Option<Result<Kept>>) {
        drop(self.orders);
        let keeper = self.saver.join().unwrap_or_else(|_| Keeper::new(None));
        let saves = self.inbox.try_iter().filter_map(|(_, news)| {
            if let News::Saved { kept, .. } = news { Some(kept) } else { None }
        });
        (keeper, saves.last())
    }
}
