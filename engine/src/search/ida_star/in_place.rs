//! Moves that are made and undone in one state.

use crate::{Cost, FromFn, Problem};

/// What a depth-first search knows of a move that has been made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The cost of the move.
    pub cost: Cost,
    /// A lower bound on the cost from its end to a goal, or [`DEAD_END`](crate::DEAD_END).
    pub remaining_cost: Cost,
    /// Your own number for the move that would take it back, so that you can leave that one out.
    pub back: Option<u32>,
}

/// A problem for [`Search::ida_star`](crate::Search::ida_star).
///
/// `impl InPlace for YourProblem {}` is enough, and a problem from [`from_fn`](crate::from_fn) needs
/// not even that. For speed, override both items:
///
/// ```
/// use engine::{Cost, InPlace, Problem, Run, Search, Step};
///
/// /// Switches that must all be turned on.
/// struct Switches;
///
/// impl InPlace for Switches {
///     const STRIDE: u32 = 100;
///
///     fn each_move(&self, on: &mut [bool; 9], last: Step, mut visit: impl FnMut(&mut [bool; 9], Step)) {
///         for switch in (0..9).filter(|&switch| Some(switch) != last.back) {
///             on[switch as usize] ^= true;
///             let remaining_cost = last.remaining_cost + 1 - 2 * Cost::from(on[switch as usize]);
///             visit(on, Step { cost: 1, remaining_cost, back: Some(switch) });
///             on[switch as usize] ^= true;
///         }
///     }
/// }
/// # impl Problem for Switches {
/// #     type State = [bool; 9];
/// #     fn start(&self) -> [bool; 9] { [false; 9] }
/// #     fn is_goal(&self, on: &[bool; 9]) -> bool { *on == [true; 9] }
/// #     fn remaining_cost(&self, on: &[bool; 9]) -> Cost { on.iter().map(|on| Cost::from(!on)).sum() }
/// #     fn successors(&self, on: &[bool; 9], mut visit: impl FnMut([bool; 9], Cost)) {
/// #         (0..9).for_each(|switch| visit(std::array::from_fn(|at| on[at] ^ (at == switch)), 1));
/// #     }
/// # }
///
/// let path = Search::new(&Switches).ida_star(&Run::default()).into_result()?;
/// assert_eq!(path.unwrap().cost, 9);
/// # Ok::<(), engine::Halt>(())
/// ```
pub trait InPlace: Problem {
    /// How many states may be expanded between two looks at the transposition table and the clock.
    ///
    /// It never changes the path. Some hundreds are best where a move takes nanoseconds and there
    /// are few short cycles; where many paths meet, as on a grid, leave it at 1.
    const STRIDE: u32 = 1;

    /// For each move from `state`: makes it, calls `visit`, and undoes it. `visit` leaves the state
    /// as it found it.
    ///
    /// `last` is the step that led to `state`. At a start it has [`Problem::remaining_cost`], and no
    /// way back. The moves must be those of [`Problem::successors`], in an order that depends only
    /// on the state. One that returns to the state before may be left out.
    #[inline]
    fn each_move(
        &self,
        state: &mut Self::State,
        last: Step,
        mut visit: impl FnMut(&mut Self::State, Step),
    ) {
        let _ = last;
        self.successors(state, |mut next, cost| {
            let remaining_cost = self.remaining_cost(&next);
            visit(&mut next, Step { cost, remaining_cost, back: None });
        });
    }
}

impl<S, F, G, H> InPlace for FromFn<S, F, G, H> where Self: Problem {}
