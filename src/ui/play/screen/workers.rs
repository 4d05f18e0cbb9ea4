//! Background threads for saving, odds and hints, so that keys never wait for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{JoinHandle, spawn};

use anyhow::Result;

use crate::analysis::Watcher;
use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::files::save::{Autosaver, Save, SaveOutcome};
use crate::record::Snapshot;
use crate::ui::play::odds;

pub enum WorkResult {
    Chances(Option<Vec<Estimate>>),
    Hint(Option<Advice>),
    Saved { result: Result<SaveOutcome>, is_manual: bool },
}

pub enum SaveRequest {
    Autosave(Box<Save>),
    /// The `save` command, with its path if it has one.
    Save(Box<Save>, Option<String>),
    NewFile,
}

/// Cancels a computation once the game has moved past the snapshot that it is for.
struct Job {
    current_generation: Arc<AtomicU64>,
    generation: u64,
}

impl Watcher for Job {
    fn is_cancelled(&self) -> bool {
        self.current_generation.load(Ordering::Relaxed) != self.generation
    }
}

pub struct Workers {
    save_requests: Sender<SaveRequest>,
    saver: JoinHandle<Autosaver>,
    /// Counts the changes of the game, so that stale results can be dropped.
    generation: Arc<AtomicU64>,
    /// The generation for which a hint is being computed, or 0.
    hint_generation: u64,
    /// Each result comes with its generation, or `None` if it never goes stale.
    result_sender: Sender<(Option<u64>, WorkResult)>,
    results: Receiver<(Option<u64>, WorkResult)>,
}

impl Workers {
    pub fn start(mut autosaver: Autosaver) -> Self {
        let ((save_requests, queue), (result_sender, results)) = (channel(), channel());
        let report = result_sender.clone();
        let saver = spawn(move || {
            let mut waiting = None;
            while let Some(request) = waiting.take().or_else(|| queue.recv().ok()) {
                waiting = queue.try_recv().ok();
                // On a slow disk, write only the latest of the autosaves that piled up.
                let is_superseded = matches!(waiting, Some(SaveRequest::Autosave(_)));
                let (result, is_manual) = match request {
                    SaveRequest::NewFile => {
                        autosaver = Autosaver::new(None);
                        continue;
                    }
                    SaveRequest::Autosave(_) if is_superseded => continue,
                    SaveRequest::Autosave(save) => (autosaver.save(&save), false),
                    SaveRequest::Save(save, None) => (autosaver.save(&save), true),
                    SaveRequest::Save(save, Some(path)) => {
                        (autosaver.save_as(path.into(), &save), true)
                    }
                };
                let _ = report.send((None, WorkResult::Saved { result, is_manual }));
            }
            autosaver
        });
        let generation = Arc::default();
        Self { save_requests, saver, generation, hint_generation: 0, result_sender, results }
    }

    pub fn request(&self, request: SaveRequest) {
        let _ = self.save_requests.send(request);
    }

    fn spawn_job(&self, now: &Snapshot, work: fn(&Snapshot, &dyn Watcher) -> WorkResult) {
        let generation = self.generation.load(Ordering::Relaxed);
        let job = Job { current_generation: self.generation.clone(), generation };
        let (now, result_sender) = (now.clone(), self.result_sender.clone());
        spawn(move || drop(result_sender.send((Some(job.generation), work(&now, &job)))));
    }

    /// Cancels the work on earlier snapshots, and starts computing the odds of this one.
    pub fn start_odds(&self, now: &Snapshot) {
        self.generation.fetch_add(1, Ordering::Relaxed);
        self.spawn_job(now, |now, job| WorkResult::Chances(odds::win_chances(now, job)));
    }

    pub fn start_hint(&mut self, now: &Snapshot) {
        // A held key must not start a search for each repeat.
        let generation = self.generation.load(Ordering::Relaxed);
        if std::mem::replace(&mut self.hint_generation, generation) != generation {
            self.spawn_job(now, |now, job| WorkResult::Hint(odds::hint(now, job)));
        }
    }

    pub fn poll(&mut self) -> Option<WorkResult> {
        let generation = self.generation.load(Ordering::Relaxed);
        let mut results = self.results.try_iter();
        let (_, result) = results.find(|(of, _)| of.is_none_or(|of| of == generation))?;
        if let WorkResult::Hint(_) = result {
            self.hint_generation = 0;
        }
        Some(result)
    }

    /// Waits for the last save, and returns its result if `poll` has not already.
    pub fn finish(self) -> (Autosaver, Option<Result<SaveOutcome>>) {
        drop(self.save_requests);
        let autosaver = self.saver.join().unwrap_or_else(|_| Autosaver::new(None));
        let saves = self.results.try_iter().filter_map(|(_, finished)| {
            if let WorkResult::Saved { result, .. } = finished { Some(result) } else { None }
        });
        (autosaver, saves.last())
    }
}
