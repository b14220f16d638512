//! How a search ends.

use std::path::PathBuf;

use crate::Cost;

/// The end of a search. A limit is never mistaken for a proof that there is no path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<T> {
    /// The answer.
    Solved(T),
    /// Every reachable state was searched, and none is a goal. This is a proof: a search that a
    /// cost limit or a filter has narrowed ends as `Stopped`.
    Impossible,
    /// The search ended before it knew.
    Stopped {
        /// Why.
        reason: Halt,
        /// No path costs less.
        lower_bound: Cost,
    },
}

impl<T> Outcome<T> {
    /// The answer, `None` if there is none within the caller's own cost limit or filter, or the
    /// reason why neither is known. Only the outcome itself tells a proof from those.
    pub fn into_result(self) -> Result<Option<T>, Halt> {
        match self {
            Outcome::Solved(answer) => Ok(Some(answer)),
            Outcome::Impossible => Ok(None),
            Outcome::Stopped { reason: Halt::CostLimit | Halt::Filtered, .. } => Ok(None),
            Outcome::Stopped { reason, .. } => Err(reason),
        }
    }

    /// The outcome of a search for which `None` is a proof, given the bound that holds after a stop.
    pub fn from_result(result: Result<Option<T>, Halt>, lower_bound: Cost) -> Outcome<T> {
        match result {
            Ok(Some(answer)) => Outcome::Solved(answer),
            Ok(None) => Outcome::Impossible,
            Err(reason) => Outcome::Stopped { reason, lower_bound },
        }
    }
}

/// A way from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Path<S> {
    /// Its states, the start and the goal included.
    pub states: Vec<S>,
    /// The sum of its moves' costs.
    pub cost: Cost,
}

/// Why a search stopped early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Halt {
    /// The run's cancellation flag was raised.
    #[error("the search was cancelled")]
    Cancelled,
    /// The run's time is up.
    #[error("the time limit was reached")]
    TimeLimit,
    /// Something that cannot spill outgrew the budget.
    #[error("the memory budget is used up")]
    Memory,
    /// A store reached the number of states that it may hold.
    #[error("the limit on the number of states was reached")]
    StateLimit,
    /// No path is within the cost limit. A dearer one may exist.
    #[error("no path is within the cost limit")]
    CostLimit,
    /// No path lies within what a filter kept. Another may exist.
    #[error("no path lies within what the filter kept")]
    Filtered,
    /// Every round trip through a table's stops takes a forbidden leg.
    #[error("no tour exists")]
    NoTour,
    /// The spill file reached the size that it may have.
    #[error("the spill file in {} needs more than its limit of {limit} bytes", directory.display())]
    SpillLimit {
        /// Where the file is.
        directory: PathBuf,
        /// The limit.
        limit: u64,
    },
    /// The system refused to create, extend, write or read the spill file.
    #[error("cannot spill to {}, where at least {needed} bytes are needed: {cause}", directory.display())]
    Disk {
        /// Where the file is.
        directory: PathBuf,
        /// The size that the file had to reach.
        needed: u64,
        /// The system's words.
        cause: String,
    },
    /// A search could not be saved or restored.
    #[error("{0}")]
    Io(String),
    /// A path's cost does not fit in a [`Cost`].
    #[error("a path's cost does not fit in 64 bits")]
    CostOverflow,
    /// The problem broke a rule that the result depends on.
    #[error("the problem breaks its contract: {0}")]
    Contract(#[serde(skip)] &'static str),
}

impl From<std::io::Error> for Halt {
    fn from(error: std::io::Error) -> Halt {
        Halt::Io(error.to_string())
    }
}

impl Halt {
    /// Whether the stop came from the run's flag or clock, so that the same search can simply go on.
    pub fn is_resumable(&self) -> bool {
        matches!(self, Halt::Cancelled | Halt::TimeLimit)
    }

    /// Whether memory or disk ran short, so that a saved search can go on where there is more.
    pub fn is_shortage(&self) -> bool {
        matches!(self, Halt::Memory | Halt::SpillLimit { .. } | Halt::Disk { .. })
    }

    /// The one to tell of, among those of several workers. A failure must not hide behind a stop by the clock.
    pub fn gravest(halts: impl IntoIterator<Item = Halt>) -> Option<Halt> {
        halts.into_iter().min_by_key(Halt::is_resumable)
    }

    /// Why a search ends whose every path costs more than `cost_limit`.
    pub(crate) fn beyond(cost_limit: Cost) -> Halt {
        if cost_limit == Cost::MAX { Halt::CostOverflow } else { Halt::CostLimit }
    }

    /// What a search answers from now on, if this has cost it some states.
    pub(crate) fn lasting(&self) -> Halt {
        if self.is_resumable() {
            Halt::Contract("the search has lost states")
        } else {
            self.clone()
        }
    }
}

/// `a + b`, short of the value that marks a dead end.
#[inline(always)]
pub(crate) fn add_costs(a: Cost, b: Cost) -> Result<Cost, Halt> {
    match a.saturating_add(b) {
        Cost::MAX => Err(Halt::CostOverflow),
        sum => Ok(sum),
    }
}
