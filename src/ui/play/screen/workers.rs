//! Saving and computing, on threads of their own, so that no key waits for either.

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
use crate::ui::play::outlook;

pub enum News {
    Chances(Option<Vec<Estimate>>),
    Hint(Option<Advice>),
    Saved { kept: Result<Kept>, asked: bool },
}

enum Order {
    /// The second part is what `save` was given, if a person asked for it.
    Save(Box<Save>, Option<Option<String>>),
    NewFile,
}

/// Work on one moment, which is called off when the battle moves on.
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
    latest: Arc<AtomicU64>,
    hinted: u64,
    /// With the number of the moment that it is about, if it is about one.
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
                    // A slow disk writes only the latest of the moves that piled up.
                    Order::Save(_, None) if matches!(waiting, Some(Order::Save(_, None))) => {
                        continue;
                    }
                    Order::Save(save, Some(Some(path))) => {
                        (keeper.keep_at(path.into(), &save), true)
                    }
                    Order::Save(save, asked) => (keeper.keep(&save), asked.is_some()),
                };
                let _ = report.send((None, News::Saved { kept, asked }));
            }
            keeper
        });
        Self { orders, saver, latest: Arc::default(), hinted: 0, post, inbox }
    }

    pub fn save(&self, save: Save, asked: Option<Option<String>>) {
        let _ = self.orders.send(Order::Save(save.into(), asked));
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

    pub fn look_at(&self, moment: &Moment) {
        self.latest.fetch_add(1, Ordering::Relaxed);
        self.send_on_errand(moment, |moment, errand| {
            News::Chances(outlook::chances(moment, errand))
        });
    }

    pub fn ask_for_hint(&mut self, moment: &Moment) {
        // A held key must not start a search for each repeat.
        let latest = self.latest.load(Ordering::Relaxed);
        if std::mem::replace(&mut self.hinted, latest) != latest {
            self.send_on_errand(moment, |moment, errand| News::Hint(outlook::hint(moment, errand)));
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

    /// Waits for the last save, and tells how it went if that is not told yet.
    pub fn finish(self) -> (Keeper, Option<Result<Kept>>) {
        drop(self.orders);
        let keeper = self.saver.join().unwrap_or_else(|_| Keeper::new(None));
        let saves = self.inbox.try_iter().filter_map(|(_, news)| {
            if let News::Saved { kept, .. } = news { Some(kept) } else { None }
        });
        (keeper, saves.last())
    }
}
