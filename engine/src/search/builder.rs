//! What is asked of a search, whichever one answers.

use crate::{Cost, DEAD_END, Problem};

/// A question about a problem. It ends in the choice of search, such as [`Search::astar`].
#[must_use]
pub struct Search<'a, P: Problem> {
    pub(crate) problem: &'a P,
    starts: Option<Vec<P::State>>,
    /// [`DEAD_END`] if there is none.
    pub(crate) cost_limit: Cost,
}

impl<'a, P: Problem> Search<'a, P> {
    /// Asks for a path from `problem`'s start to a goal.
    pub fn new(problem: &'a P) -> Search<'a, P> {
        Search { problem, starts: None, cost_limit: DEAD_END }
    }

    /// Lets the path begin at any of `starts`, in place of the problem's own.
    pub fn starting_at(self, starts: impl IntoIterator<Item = P::State>) -> Search<'a, P> {
        Search { starts: Some(starts.into_iter().collect()), ..self }
    }

    /// Looks only for paths that cost less than `limit`. If there is none, the search stops with
    /// [`Halt::CostLimit`](crate::Halt::CostLimit), unless it can prove that there is no path at all.
    pub fn cheaper_than(self, limit: Cost) -> Search<'a, P> {
        Search { cost_limit: limit, ..self }
    }

    pub(crate) fn starts(&self) -> impl Iterator<Item = P::State> {
        let own = self.starts.is_none().then(|| self.problem.start());
        self.starts.iter().flatten().cloned().chain(own)
    }
}
