//! Where the threads of a turn wait for each other.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Longer waits are worth sleeping through.
const LONGEST_WAIT: Duration = Duration::from_millis(1);

/// A turn often takes well under a millisecond. A thread that fell asleep at its end would take a
/// good part of the next one to wake, so it stays awake until the others are done.
pub(super) struct Barrier {
    unstarted: AtomicUsize,
    unfinished: AtomicUsize,
}

impl Barrier {
    pub fn of(shares: usize) -> Barrier {
        Barrier { unstarted: shares.into(), unfinished: shares.into() }
    }

    /// Does one share's `work`, and then waits, unless there is a share that no thread has taken.
    pub fn after<T>(&self, work: impl FnOnce() -> T) -> T {
        self.unstarted.fetch_sub(1, Relaxed);
        let result = work();
        if self.unfinished.fetch_sub(1, Relaxed) > 1 && self.unstarted.load(Relaxed) == 0 {
            let since = Instant::now();
            while self.unfinished.load(Relaxed) > 0 && since.elapsed() < LONGEST_WAIT {
                std::thread::yield_now();
            }
        }
        result
    }
}
