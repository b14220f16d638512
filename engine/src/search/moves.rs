//! Paths as the moves that make them.

use crate::{Cost, Halt, Path, Problem};

/// A problem whose moves have names, such as "push left".
///
/// Write the moves once, here. [`Problem::successors`] is then
/// `self.moves(state, |_, next, cost| visit(next, cost))`.
pub trait Named: Problem {
    /// The name of a move.
    type Move;

    /// Calls `visit` with each move from `state`, the state that it leads to, and its cost.
    fn moves(&self, state: &Self::State, visit: impl FnMut(Self::Move, Self::State, Cost));
}

impl<S: PartialEq> Path<S> {
    /// The moves from each state to the next. Where several would do, it is the first of the
    /// cheapest. It fails if the path is not one of `problem`'s.
    pub fn moves<P: Named<State = S>>(&self, problem: &P) -> Result<Vec<P::Move>, Halt> {
        let move_between = |[from, to]: &[S; 2]| {
            let mut best = None;
            problem.moves(from, |name, next, cost| {
                if next == *to && best.as_ref().is_none_or(|&(_, least)| cost < least) {
                    best = Some((name, cost));
                }
            });
            best.map(|(name, _)| name).ok_or(Halt::Contract("no move makes a step of the path"))
        };
        self.states.array_windows().map(move_between).collect()
    }
}
