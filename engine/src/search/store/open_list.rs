//! What `best_first` asks of a store.

use crate::{Cost, Halt, Problem, Run};

/// The reached states of one search, the way back from each, and the queue of those to expand.
pub trait Store<P: Problem> {
    /// Queues the start, unless the search has begun already.
    fn seed(&mut self, problem: &P);

    /// The queued state with the least cost plus remaining cost, and its cost.
    ///
    /// This is also where a store heeds the run's stops, at moments when it can be resumed.
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt>;

    /// Offers `state` at `cost`, as a successor of `parent`, the state last popped. Offers take
    /// effect by the next pop, so that a store can work on several at once.
    fn push(&mut self, problem: &P, parent: &P::State, state: P::State, cost: Cost);

    /// The states from the start to `goal`, the state last popped.
    fn path_to(&mut self, problem: &P, goal: P::State, run: &Run) -> Result<Vec<P::State>, Halt>;

    /// A cost that no path to a goal is below.
    fn lower_bound(&self) -> Cost;

    /// Whether the store has lost nothing by a stop for this reason.
    fn survives(&self, halt: &Halt) -> bool {
        halt.is_resumable()
    }

    /// Why the search cannot go on, if it cannot. [`best_first`](crate::best_first) keeps this.
    fn ending(&mut self) -> &mut Option<Halt>;

    /// Publishes the store's progress.
    fn report(&mut self, run: &Run);
}
