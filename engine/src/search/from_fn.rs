//! A problem made of closures.

use crate::{Cost, Named, Problem};

/// The problem of getting from `start` to a state that `is_goal` accepts.
///
/// `successors` gives each state that is one move away as `(state, cost)`. If it gives
/// `(name, state, cost)`, then [`Path::moves`](crate::Path::moves) tells the names.
///
/// ```
/// use engine::{Run, from_fn, solve};
///
/// let moves = |&n: &u32| [("add 1", n + 1, 1), ("double", 2 * n, 1)];
/// let problem = from_fn(1, moves, |&n| n == 10).guided_by(|&n| u64::from(n != 10));
/// let path = solve(&problem, &Run::default()).into_result()?.unwrap();
/// assert_eq!(path.moves(&problem)?, ["add 1", "double", "add 1", "double"]);
/// # Ok::<(), engine::Halt>(())
/// ```
pub fn from_fn<S, F, I, G>(
    start: S,
    successors: F,
    is_goal: G,
) -> FromFn<S, F, G, impl Fn(&S) -> Cost>
where
    F: Fn(&S) -> I,
    I: IntoIterator<Item: Successor<S>>,
    G: Fn(&S) -> bool,
{
    FromFn { start, successors, is_goal, remaining_cost: |_: &S| 0 }
}

/// The [`Problem`] that [`from_fn`] makes.
#[derive(Clone)]
#[must_use]
pub struct FromFn<S, F, G, H> {
    start: S,
    successors: F,
    is_goal: G,
    remaining_cost: H,
}

impl<S, F, G, H> FromFn<S, F, G, H> {
    /// Adds a heuristic, which is to be as [`Problem::remaining_cost`] says.
    pub fn guided_by<R: Fn(&S) -> Cost>(self, remaining_cost: R) -> FromFn<S, F, G, R> {
        let FromFn { start, successors, is_goal, .. } = self;
        FromFn { start, successors, is_goal, remaining_cost }
    }
}

/// What a closure may give for a move: `(state, cost)` or `(name, state, cost)`.
pub trait Successor<S> {
    /// The move's name, or `()`.
    type Move;

    /// The name, the state that the move leads to, and its cost.
    fn into_parts(self) -> (Self::Move, S, Cost);
}

impl<S> Successor<S> for (S, Cost) {
    type Move = ();

    fn into_parts(self) -> ((), S, Cost) {
        ((), self.0, self.1)
    }
}

impl<M, S> Successor<S> for (M, S, Cost) {
    type Move = M;

    fn into_parts(self) -> (M, S, Cost) {
        self
    }
}

impl<S: Clone, F, I, G, H> Problem for FromFn<S, F, G, H>
where
    F: Fn(&S) -> I,
    I: IntoIterator<Item: Successor<S>>,
    G: Fn(&S) -> bool,
    H: Fn(&S) -> Cost,
{
    type State = S;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn successors(&self, state: &S, mut visit: impl FnMut(S, Cost)) {
        self.moves(state, |_, next, cost| visit(next, cost));
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    #[inline]
    fn remaining_cost(&self, state: &S) -> Cost {
        (self.remaining_cost)(state)
    }
}

impl<S, F, I, G, H> Named for FromFn<S, F, G, H>
where
    Self: Problem<State = S>,
    F: Fn(&S) -> I,
    I: IntoIterator<Item: Successor<S>>,
{
    type Move = <I::Item as Successor<S>>::Move;

    #[inline]
    fn moves(&self, state: &S, mut visit: impl FnMut(Self::Move, S, Cost)) {
        let moves = (self.successors)(state).into_iter().map(Successor::into_parts);
        moves.for_each(|(name, next, cost)| visit(name, next, cost));
    }
}
