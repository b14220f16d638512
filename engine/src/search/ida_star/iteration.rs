//! What the threads of one iteration share.

use parking_lot::Mutex;

use super::table::Table;
use crate::{Cost, DEAD_END, Halt, Path, Problem, Run};

/// One depth-first search for the first of the cheapest paths below a ceiling.
///
/// Its subtrees are numbered in depth-first order by their *turns*. Ties go to the earlier turn,
/// whichever thread gets there first, so the path is the one that a single thread would find.
pub(super) struct Iteration<'a, P: Problem> {
    pub problem: &'a P,
    pub run: &'a Run,
    pub table: &'a Table<P::State>,
    /// No path costs less.
    pub lower_bound: Cost,
    pub ceiling: Cost,
    /// It ends with [`Halt::StateLimit`] once it has expanded more states.
    pub allowance: u64,
    /// Above those of all earlier iterations.
    pub first_turn: u64,
    pub tally: Mutex<Tally<P::State>>,
}

/// What an iteration has found.
pub(super) struct Tally<S> {
    /// The best path, and its turn.
    pub incumbent: Option<(Path<S>, u64)>,
    pub expanded: u64,
    /// The least by which a path was above the ceiling, or [`DEAD_END`] if none reached it.
    pub least_excess: Cost,
    pub last_turn: u64,
    pub halt: Option<Halt>,
}

impl<S> Tally<S> {
    pub fn new() -> Self {
        Tally { incumbent: None, expanded: 0, least_excess: DEAD_END, last_turn: 0, halt: None }
    }

    /// What a path of `turn` must cost less than, to replace the incumbent.
    pub fn cost_to_beat(&self, turn: u64) -> Cost {
        let incumbent = self.incumbent.as_ref();
        incumbent.map_or(DEAD_END, |(path, its_turn)| path.cost + Cost::from(turn < *its_turn))
    }
}
