//! Makes any path cheaper, a window at a time.

mod passes;

use std::hash::Hash;

pub use self::passes::{Passes, Shortcut, improve_by};
use crate::outcome::add_costs;
use crate::search::store::HashStore;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, best_first};

/// A problem whose paths can be improved by [`improve`].
pub trait Improvable: Problem<State: Hash + Eq + Send + Sync> + Sync {
    /// Estimates of the cost from any state to the last state of `window`, or to any goal if that
    /// state is one. This is called once for each window, so it may prepare tables.
    fn remaining_cost_in(
        &self,
        _window: &[Self::State],
        _run: &Run,
    ) -> Result<impl Fn(&Self::State) -> Estimate, Halt> {
        Ok(|_: &Self::State| Estimate::at_least(0))
    }
}

/// What is known of the cost to a window's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// A lower bound, or [`DEAD_END`].
    pub bound: Cost,
    /// Something that rises and falls with the true cost, in any unit. Where the bound is too weak
    /// to finish a window, this steers further searches.
    pub guess: Cost,
}

impl Estimate {
    /// A bound that is also the best guess.
    pub fn at_least(bound: Cost) -> Estimate {
        Estimate { bound, guess: bound }
    }
}

/// The shares of a window's present cost that a guess is scaled to, the boldest first.
const GUESS_SHARES: [f64; 3] = [0.95, 0.75, 0.5];

/// How hard [`improve`] tries.
#[derive(Clone, Copy, Debug)]
pub struct Windows {
    /// The moves in a window.
    pub moves: usize,
    /// The most states that one window's search may reach. One that reaches them keeps the best
    /// shortcut that it has found to any of the window's states.
    pub states: usize,
}

/// Replaces stretches of `path` by cheaper ones, until no window gains. It is [`improve_by`] with A*
/// for each window, and the path does not depend on the threads or the budget.
pub fn improve<P: Improvable>(
    problem: &P,
    path: &mut Path<P::State>,
    windows: Windows,
    run: &Run,
    on_gain: impl FnMut(&Path<P::State>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let bytes = HashStore::<P::State>::bytes_for(windows.states);
    let search = |window: &[P::State]| search(problem, window, windows.states, run);
    improve_by(search, path, Passes { moves: windows.moves, bytes, most: usize::MAX }, run, on_gain)
}

/// The best shortcut found, and whether the search ended within its limit on states.
type Attempt<S> = (Option<Shortcut<S>>, bool);

fn search<P: Improvable>(
    problem: &P,
    window: &[P::State],
    state_limit: usize,
    run: &Run,
) -> Result<Option<Shortcut<P::State>>, Halt> {
    let costs = costs_along(problem, window, run)?;
    let estimate = problem.remaining_cost_in(window, run)?;
    let bound = |state: &P::State| estimate(state).bound;
    let (shortcut, is_complete) =
        Stretch::new(problem, window, bound).search(&costs, state_limit, run)?;
    if is_complete || shortcut.is_some() {
        return Ok(shortcut.map(|shortcut| Shortcut { is_optimal: is_complete, ..shortcut }));
    }
    for share in GUESS_SHARES {
        let scale =
            share * costs[costs.len() - 1] as f64 / estimate(&window[0]).guess.max(1) as f64;
        let guess = |state: &P::State| {
            let Estimate { bound, guess } = estimate(state);
            bound.max(((guess as f64 * scale) as Cost).min(DEAD_END / 2))
        };
        let stretch = Stretch::new(problem, window, guess);
        if let (Some(shortcut), _) = stretch.search(&costs, state_limit, run)? {
            return Ok(Some(shortcut));
        }
    }
    Ok(None)
}

/// The cost from the first of `states` to each.
fn costs_along<P: Improvable>(
    problem: &P,
    states: &[P::State],
    run: &Run,
) -> Result<Vec<Cost>, Halt> {
    let (mut costs, mut total) = (vec![0], 0);
    for [from, to] in states.array_windows() {
        run.check()?;
        let mut least = None;
        problem.successors(from, |next, cost| {
            if next == *to {
                least = Some(cost.min(least.unwrap_or(cost)));
            }
        });
        total = add_costs(total, least.ok_or(Halt::Contract("the path skips a move"))?)?;
        costs.push(total);
    }
    Ok(costs)
}

/// One window as a problem of its own.
struct Stretch<'a, P: Problem, H> {
    problem: &'a P,
    window: &'a [P::State],
    /// The last window may end at any goal.
    is_last: bool,
    remaining_cost: H,
}

impl<'a, P: Improvable, H: Fn(&P::State) -> Cost> Stretch<'a, P, H> {
    fn new(problem: &'a P, window: &'a [P::State], remaining_cost: H) -> Self {
        let is_last = window.last().is_some_and(|state| problem.is_goal(state));
        Stretch { problem, window, is_last, remaining_cost }
    }

    /// Looks for a shortcut to any of the window's states, whose `costs` are given.
    fn search(
        &self,
        costs: &[Cost],
        state_limit: usize,
        run: &Run,
    ) -> Result<Attempt<P::State>, Halt> {
        let moves = costs.len() - 1;
        let shortcut = |Path { states, cost }, replaced_moves: usize| {
            let gain = costs[replaced_moves].checked_sub(cost).filter(|&gain| gain > 0)?;
            Some(Shortcut { states, replaced_moves, gain, is_optimal: false })
        };
        let mut store = HashStore::new(run).cheaper_than(costs[moves]).at_most_states(state_limit);
        let is_complete = match best_first(self, &mut store, run) {
            Outcome::Solved(path) => return Ok((shortcut(path, moves), true)),
            Outcome::Impossible | Outcome::Stopped { reason: Halt::CostLimit, .. } => true,
            Outcome::Stopped { reason: Halt::StateLimit, .. } => false,
            Outcome::Stopped { reason, .. } => return Err(reason),
        };
        let to = |end: usize| shortcut(store.best_path_to(&self.window[end])?, end);
        Ok(((1..=moves).filter_map(to).max_by_key(|shortcut| shortcut.gain), is_complete))
    }
}

impl<P: Improvable, H: Fn(&P::State) -> Cost> Problem for Stretch<'_, P, H> {
    type State = P::State;

    fn start(&self) -> P::State {
        self.window[0].clone()
    }

    #[inline]
    fn successors(&self, state: &P::State, visit: impl FnMut(P::State, Cost)) {
        self.problem.successors(state, visit);
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        if self.is_last { self.problem.is_goal(state) } else { self.window.last() == Some(state) }
    }

    #[inline]
    fn remaining_cost(&self, state: &P::State) -> Cost {
        (self.remaining_cost)(state)
    }
}
