//! What a pattern database is built from.

use std::hash::Hash;

use crate::Cost;

/// A simpler form of a problem, whose states are numbered from 0.
///
/// Each real state has an abstract one, each real goal an abstract goal, and each real move that
/// changes the abstract state has an abstract move that costs no more. Abstractions are *additive*
/// if what they charge for a real move adds up to no more than its cost: for instance if each charges
/// only for its own pieces, and lets the others move for nothing.
///
/// The hash ties a saved database to its abstraction, so it must cover all that decides the moves.
pub trait Abstraction: Hash + Sync {
    /// All numbers are below this. Each takes a byte, whether or not it is a state.
    fn size(&self) -> usize;

    /// The numbers of the goals.
    fn goals(&self) -> impl IntoIterator<Item = usize>;

    /// Calls `visit` with each state that has a move to `state`, and the cost of that move. Where
    /// every move can be undone at the same cost, these are its successors.
    fn predecessors(&self, state: usize, visit: impl FnMut(usize, Cost));
}
