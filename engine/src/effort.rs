//! Work and span: how far a computation can use more cores.
//!
//! Each thread times what it does by its own processor clock, so the figures hold even where the
//! threads share few cores. Work that is forked is measured apart, and then counted as a whole.

use std::cell::Cell;
use std::ops::Add;
use std::time::Duration;

use crate::system::process::thread_time;

thread_local! {
    /// The innermost measurement on this thread: its effort up to a reading of the clock.
    static OPEN: Cell<Option<(Effort, Duration)>> = const { Cell::new(None) };
}

/// The processor time of a computation. No number of cores speeds it up by more than `work / span`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The time of all threads together, without their waits.
    pub work: Duration,
    /// The longest chain of pieces that must follow each other, on any number of threads.
    pub span: Duration,
    /// What it takes as it was shared out, if each thread has a core.
    pub makespan: Duration,
}

impl Effort {
    /// Does `work` and measures it. It counts for nothing until it is given to
    /// [`Run::count`](crate::Run::count).
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Effort) {
        let start = thread_time();
        let outer = OPEN.replace(Some((Effort::default(), start)));
        let result = work();
        let end = thread_time();
        let own = OPEN.replace(outer.map(|outer| (Effort::until(outer, start), end)));
        (result, own.map(|own| Effort::until(own, end)).unwrap_or_default())
    }

    /// The effort of `work` with this `span`, if `threads` each take more of it as they come free.
    pub fn spread(work: Duration, span: Duration, threads: usize) -> Effort {
        Effort::shared([Effort { work, span, makespan: span }], threads)
    }

    /// The effort of `pieces` that `threads` take on at once.
    pub(crate) fn shared(pieces: impl IntoIterator<Item = Effort>, threads: usize) -> Effort {
        let all = pieces.into_iter().fold(Effort::default(), |all, piece| Effort {
            work: all.work + piece.work,
            span: all.span.max(piece.span),
            makespan: all.makespan.max(piece.makespan),
        });
        Effort { makespan: all.makespan.max(all.work / threads.max(1) as u32), ..all }
    }

    /// How long `threads` wait in all, for a serial part or for the slowest among them.
    pub fn waiting(self, threads: usize) -> Duration {
        (self.makespan * threads as u32).saturating_sub(self.work)
    }

    /// Adds it to this thread's measurement, and says whether there is one.
    pub(crate) fn join_open(self) -> bool {
        OPEN.replace(OPEN.get().map(|(effort, since)| (effort + self, since))).is_some()
    }

    fn until((effort, since): (Effort, Duration), now: Duration) -> Effort {
        let time = now.saturating_sub(since);
        effort + Effort { work: time, span: time, makespan: time }
    }
}

/// One after the other.
impl Add for Effort {
    type Output = Effort;

    fn add(self, next: Effort) -> Effort {
        Effort {
            work: self.work + next.work,
            span: self.span + next.span,
            makespan: self.makespan + next.makespan,
        }
    }
}

/// The part of `time` that a `piece` takes, of even work of `size`.
pub(crate) fn part_of(time: Duration, piece: usize, size: usize) -> Duration {
    time.mul_f64(piece.min(size) as f64 / size.max(1) as f64)
}
