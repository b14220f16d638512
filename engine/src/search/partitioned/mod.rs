//! Delayed duplicate detection in hash partitions, as a kernel of [`layered`](crate::layered).
//!
//! A layer holds the states of one estimated total cost. A successor is not looked up when it is
//! made, but sent to its partition. There a whole batch is checked in one pass over the states
//! expanded before, so the disk is never searched for a single state.

mod candidates;
mod exchange;
mod kernel;
mod log;
mod node;
mod outgoing;

use bytemuck::Pod;

use self::kernel::Partitions;
use crate::layered::{KeepAll, Layers};
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run};

/// Finds a cheapest path on all of `run`'s threads, and spills the states that outgrow its budget.
///
/// - States are equal if their bytes are. Each takes its size and 8 bytes, in RAM or on disk. The
///   index of spilled states takes about a hundredth of that in RAM.
/// - Moves should have few distinct costs, which may include 0. The search stops with
///   [`Halt::Contract`] if it meets any state that costs more than `u32::MAX`, so leave out a
///   forbidden move rather than give it a huge cost.
/// - The remaining cost must be admissible, and need not be consistent.
/// - The path is the same at any number of threads and any budget.
///
/// Each step away from the start reads all the expanded states again, and several times if its new
/// states are more than a few times the budget. So this suits spaces that are wide rather than
/// deep, and [`HashStore`](crate::search::store::HashStore) is quicker for those that fit in RAM.
///
/// ```
/// use engine::memory::{Budget, Spill};
/// use engine::{Cost, Problem, Run, partitioned_search};
///
/// struct DoubleOrAdd;
///
/// impl Problem for DoubleOrAdd {
///     type State = u64;
///
///     fn start(&self) -> u64 {
///         1
///     }
///
///     fn successors(&self, &number: &u64, mut visit: impl FnMut(u64, Cost)) {
///         visit(number + 1, 1);
///         visit(number * 2, 1);
///     }
///
///     fn is_goal(&self, &number: &u64) -> bool {
///         number == 100
///     }
/// }
///
/// let run = Run::new(Budget::new(16 << 20, Some(Spill::to_default_directory()?)));
/// let path = partitioned_search(&DoubleOrAdd, &run).into_result()?;
/// assert_eq!(path.map(|path| path.cost), Some(8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn partitioned_search<P: Problem<State: Pod + Send> + Sync>(
    problem: &P,
    run: &Run,
) -> Outcome<Path<P::State>> {
    partitioned_search_cheaper_than(problem, DEAD_END, run)
}

/// Like [`partitioned_search`], but looks only for paths that cost less than `limit`, or stops
/// with [`Halt::CostLimit`].
pub fn partitioned_search_cheaper_than<P: Problem<State: Pod + Send> + Sync>(
    problem: &P,
    limit: Cost,
    run: &Run,
) -> Outcome<Path<P::State>> {
    let mut layers = Layers::new(run);
    let kernel = match Partitions::new(problem, limit, run).and_then(|new| new.seed(&mut layers)) {
        Ok(kernel) => kernel,
        Err(reason) => return Outcome::Stopped { reason, lower_bound: 0 },
    };
    match layers.search(&kernel, &mut KeepAll, run) {
        Outcome::Solved(goal) => Outcome::from_result(kernel.path(), goal.cost),
        Outcome::Impossible => match kernel.least_beyond_limit.into_inner() {
            DEAD_END => Outcome::Impossible,
            lower_bound => Outcome::Stopped { reason: Halt::CostLimit, lower_bound },
        },
        Outcome::Stopped { reason, lower_bound } => Outcome::Stopped { reason, lower_bound },
    }
}
