//! What all the searches of one job share.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, RecvTimeoutError};
use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::deadline::Deadline;
use crate::effort::Effort;
use crate::memory::Budget;
use crate::team::Team;
use crate::{Cost, Halt};

/// The budget, the threads, the means to stop and the counters of a job. Clones share them.
///
/// The default has no limits, and uses rayon's global threads.
#[derive(Clone)]
pub struct Run {
    budget: Budget,
    threads: Option<Arc<ThreadPool>>,
    team: Option<Arc<Team>>,
    cancelled: Arc<AtomicBool>,
    began: Instant,
    deadline: Option<Arc<Deadline>>,
    counters: Arc<CachePadded<Counters>>,
}

#[derive(Default)]
struct Counters {
    states: AtomicU64,
    frontier: AtomicU64,
    cost: AtomicU64,
    effort: Mutex<Effort>,
}

/// A run's counters at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The time since the run was made.
    pub elapsed: Duration,
    /// The states expanded, over all its searches.
    pub states: u64,
    /// The bytes that wait in the current search's queue.
    pub frontier_bytes: u64,
    /// The cost that the current search has reached.
    pub cost: Cost,
    /// The bytes of the budget in use.
    pub memory_bytes: u64,
    /// The most bytes that the spill file has held.
    pub spilled_bytes: u64,
}

impl Default for Run {
    fn default() -> Run {
        Run::new(Budget::unlimited())
    }
}

impl Run {
    /// A run whose searches keep to `budget`.
    pub fn new(budget: Budget) -> Run {
        Run {
            budget,
            threads: None,
            team: None,
            cancelled: Arc::default(),
            began: Instant::now(),
            deadline: None,
            counters: Arc::default(),
        }
    }

    /// Replaces the budget.
    pub fn with_budget(self, budget: Budget) -> Run {
        Run { budget, ..self }
    }

    /// Gives the run `count` threads of its own.
    pub fn with_threads(mut self, count: NonZeroUsize) -> Result<Run, ThreadPoolBuildError> {
        self.threads = Some(Arc::new(ThreadPoolBuilder::new().num_threads(count.get()).build()?));
        Ok(self)
    }

    /// Makes the run one rank of `team`, for the searches that can be shared.
    pub fn with_team(self, team: Arc<Team>) -> Run {
        Run { team: Some(team), ..self }
    }

    /// Its team, if it has one.
    pub fn team(&self) -> Option<&Arc<Team>> {
        self.team.as_ref()
    }

    /// Stops searches once `limit` has passed from now, unless they must stop sooner already.
    pub fn with_time_limit(mut self, limit: Duration) -> Run {
        if let Some(at) = Instant::now().checked_add(limit)
            && self.deadline.as_ref().is_none_or(|deadline| at < deadline.at)
        {
            self.deadline = Some(Arc::new(Deadline::new(at)));
        }
        self
    }

    /// What is left of its time limit, or else [`Duration::MAX`].
    pub fn time_left(&self) -> Duration {
        self.deadline
            .as_ref()
            .map_or(Duration::MAX, |deadline| deadline.at.saturating_duration_since(Instant::now()))
    }

    /// A flag that stops every search when it is raised, from any thread or a signal handler.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancelled)
    }

    /// The memory budget.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The number of threads that parallel work gets.
    pub fn threads(&self) -> usize {
        self.threads.as_deref().map_or_else(rayon::current_num_threads, |t| t.current_num_threads())
    }

    /// Does `work` so that rayon's iterators inside it use the run's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (result, effort) = match &self.threads {
            Some(threads) => threads.install(|| Effort::of(work)),
            None => Effort::of(work),
        };
        self.count(effort);
        result
    }

    /// The effort of all that [`Run::install`] and [`Run::map`] have finished. Of other parallel
    /// work inside them, it has only the calling thread's part, unless that is counted: the layered
    /// search and the packed store count theirs.
    pub fn effort(&self) -> Effort {
        *self.counters.effort.lock()
    }

    /// Counts `effort` as coming after what this thread has done so far.
    pub fn count(&self, effort: Effort) {
        if !effort.join_open() {
            let mut total = self.counters.effort.lock();
            *total = *total + effort;
        }
    }

    /// Does `work` on rayon's `items`, and counts it as shared by `threads`.
    pub(crate) fn fork<I: ParallelIterator, T: Send>(
        &self,
        items: I,
        threads: usize,
        work: impl Fn(I::Item) -> (T, Effort) + Send + Sync,
    ) -> Vec<T> {
        let ((results, pieces), _waiting): ((_, Vec<_>), _) =
            Effort::of(|| items.map(work).unzip());
        self.count(Effort::shared(pieces, threads));
        results
    }

    /// Maps `items` in parallel and in order, no more at once than half the budget has room for.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        bytes_each: usize,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let room = self.budget.limit() / 2 / bytes_each.max(1) as u64;
        let lanes = room.clamp(1, self.threads() as u64) as usize;
        let (waiting, done) = (SegQueue::new(), SegQueue::new());
        (0..items.len()).for_each(|index| waiting.push(index));
        let lane = |_| {
            let pieces = std::iter::from_fn(|| waiting.pop()).map(|index| {
                let (result, effort) = Effort::of(|| work(&items[index]));
                done.push((index, result));
                effort
            });
            ((), Effort::shared(pieces, lanes))
        };
        self.install(|| self.fork((0..lanes).into_par_iter(), lanes, lane));
        let mut results: Vec<(usize, R)> = done.into_iter().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Like [`Run::map`], for work that can be stopped.
    pub fn try_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        bytes_each: usize,
        work: impl Fn(&T) -> Result<R, Halt> + Sync,
    ) -> Result<Vec<R>, Halt> {
        self.map(items, bytes_each, |item| self.check().and_then(|()| work(item)))
            .into_iter()
            .collect()
    }

    /// Fails if it is time to stop. It is cheap enough to call for every state.
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        if self.cancelled.load(Relaxed) {
            Err(Halt::Cancelled)
        } else if self.deadline.as_ref().is_some_and(|deadline| deadline.has_passed()) {
            Err(Halt::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// The counters now.
    pub fn progress(&self) -> Progress {
        Progress {
            elapsed: self.began.elapsed(),
            states: self.counters.states.load(Relaxed),
            frontier_bytes: self.counters.frontier.load(Relaxed),
            cost: self.counters.cost.load(Relaxed),
            memory_bytes: self.budget.used(),
            spilled_bytes: self.budget.spill_stats().peak_bytes,
        }
    }

    /// Does `work`, while another thread calls `observer` at every `interval` and once at the end.
    pub fn observe<T>(
        &self,
        interval: Duration,
        mut observer: impl FnMut(Progress) + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        std::thread::scope(|scope| {
            // Dropping the sender ends the observer, even if `work` panics.
            let (_working, finished) = channel::bounded::<()>(0);
            scope.spawn(move || {
                while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    observer(self.progress());
                }
                observer(self.progress());
            });
            work()
        })
    }

    /// Publishes a search's newly expanded states, and where it stands.
    pub fn report(&self, new_states: u64, frontier_bytes: u64, cost: Cost) {
        self.counters.states.fetch_add(new_states, Relaxed);
        self.counters.frontier.store(frontier_bytes, Relaxed);
        self.counters.cost.store(cost, Relaxed);
    }
}
