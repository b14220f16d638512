//! The traits that a state space implements.

/// The cost of a move or of a path. Sums are checked, and never wrap.
pub type Cost = u64;

/// The [`Problem::remaining_cost`] of a state from which no goal can be reached.
pub const DEAD_END: Cost = Cost::MAX;

/// A state space with a start and goals.
pub trait Problem {
    /// One state.
    type State: Clone;

    /// Where the search begins.
    fn start(&self) -> Self::State;

    /// Calls `visit` with each state that is one move from `state`, and the cost of that move.
    fn successors(&self, state: &Self::State, visit: impl FnMut(Self::State, Cost));

    /// Whether the search may end at `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// A lower bound on the cost from `state` to a goal, or [`DEAD_END`].
    ///
    /// The path found is optimal as long as this never overestimates.
    fn remaining_cost(&self, _state: &Self::State) -> Cost {
        0
    }
}

/// The way back from a state to the one before it, in the 3 bytes that a packed store keeps.
pub type Link = [u8; 3];

/// A problem that can number its states, so that they need no keys in memory.
///
/// All but the low 16 bits of a number name its *region*, which is stored as one array. Regions
/// that are never reached cost nothing, but one that is reached costs memory for all its numbers.
/// So regions may be as sparse as is convenient, and should be dense inside.
pub trait Numbered: Problem {
    /// The length of a region's array. The low 16 bits of every number are below this.
    const REGION_STATES: usize = 1 << 16;

    /// The state's own number.
    fn number(&self, state: &Self::State) -> u64;

    /// The inverse of [`Numbered::number`].
    fn state(&self, number: u64) -> Self::State;
}

/// A numbered problem that can retrace a move from a [`Link`], as a packed store needs.
pub trait Linked: Numbered {
    /// What it takes to get `from` back, given its successor `to`.
    fn link(&self, from: &Self::State, to: &Self::State) -> Link;

    /// The inverse of [`Linked::link`].
    fn unlink(&self, to: &Self::State, link: Link) -> Self::State;

    /// [`Problem::remaining_cost`] for the states of `region`, by the low 16 bits of their numbers.
    /// Override it if they can share some of the work.
    fn remaining_costs_in(&self, region: u64) -> impl Fn(u16) -> Cost {
        move |offset| self.remaining_cost(&self.state(region << 16 | u64::from(offset)))
    }
}
