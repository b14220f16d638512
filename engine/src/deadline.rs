//! A moment in time that can be checked for as cheaply as a flag.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use crossbeam::channel::{self, Sender};
use parking_lot::Mutex;

/// This many checks read the clock, so that a short search starts no thread.
const CLOCK_READS: u32 = 1 << 12;
/// In place of the count: a thread watches the clock, or has seen the time pass.
const WATCHED: u32 = u32::MAX - 1;
const PASSED: u32 = u32::MAX;

pub(crate) struct Deadline {
    pub at: Instant,
    checks: Arc<AtomicU32>,
    /// Dropping it ends the thread.
    watcher: Mutex<Option<Sender<()>>>,
}

impl Deadline {
    pub fn new(at: Instant) -> Deadline {
        Deadline { at, checks: Arc::default(), watcher: Mutex::default() }
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        self.checks.load(Relaxed) != WATCHED && self.read_clock()
    }

    #[cold]
    fn read_clock(&self) -> bool {
        let count = |checks| (checks < CLOCK_READS).then(|| checks + 1);
        if self.checks.fetch_update(Relaxed, Relaxed, count) == Ok(CLOCK_READS - 1) {
            let (sender, dropped) = channel::bounded(0);
            let (checks, at) = (self.checks.clone(), self.at);
            *self.watcher.lock() = Some(sender);
            // If no thread can be had, every check goes on reading the clock.
            let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
                checks.store(WATCHED, Relaxed);
                let _ = dropped.recv_deadline(at);
                checks.store(PASSED, Relaxed);
            });
        }
        Instant::now() >= self.at
    }
}
