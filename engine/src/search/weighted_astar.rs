//! Weighted A*: a path sooner, at a bounded loss.

use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search, Storable};

/// A weight is kept in these units.
const WHOLE: u128 = 1 << 10;

impl<P: Problem<State: Storable> + Sync> Search<'_, P> {
    /// Finds a path that costs at most `weight` times the least, by [`Search::astar`] with the
    /// remaining cost multiplied by `weight`. A weight below 1 counts as 1.
    ///
    /// ```
    /// use engine::{Run, Search, from_fn};
    ///
    /// let strides = from_fn(0_u64, |&n| [(n + 1, 1), (n + 7, 10)], |&n| n == 70)
    ///     .guided_by(|&n| n.abs_diff(70));
    /// let path = Search::new(&strides).weighted_astar(2.0, &Run::default()).into_result()?;
    /// assert!(path.is_some_and(|path| (70..=140).contains(&path.cost)));
    /// # Ok::<(), engine::Halt>(())
    /// ```
    pub fn weighted_astar(&self, weight: f64, run: &Run) -> Outcome<Path<P::State>> {
        let weighted = Weighted::new(self.problem, weight);
        match weighted.outcome(weighted.search(self).astar(run)) {
            // It was the weighted estimates that did not fit.
            Outcome::Stopped { reason: Halt::CostLimit | Halt::CostOverflow, .. }
                if weighted.weight > WHOLE =>
            {
                self.astar(run)
            }
            outcome => outcome,
        }
    }
}

/// A problem whose remaining cost is inflated.
pub(crate) struct Weighted<'a, P> {
    problem: &'a P,
    weight: u128,
}

impl<'a, P: Problem<State: PartialEq>> Weighted<'a, P> {
    pub fn new(problem: &'a P, weight: f64) -> Weighted<'a, P> {
        Weighted { problem, weight: ((weight * WHOLE as f64) as u128).clamp(WHOLE, WHOLE << 20) }
    }

    /// What `search` asks, of this problem.
    pub fn search(&self, search: &Search<P>) -> Search<'_, Self> {
        Search::new(self).starting_at(search.starts()).cheaper_than(search.cost_limit)
    }

    /// A true bound, given one on the weighted estimates.
    pub fn bound(&self, weighted: Cost) -> Cost {
        (u128::from(weighted) * WHOLE).div_ceil(self.weight) as Cost
    }

    /// What a search's outcome says of the problem itself.
    pub fn outcome(&self, outcome: Outcome<Path<P::State>>) -> Outcome<Path<P::State>> {
        match outcome {
            // A part of the path may have got cheaper since the goal was reached.
            Outcome::Solved(Path { states, .. }) if self.weight > WHOLE => {
                let cost = states
                    .array_windows()
                    .try_fold(0, |sum, step| add_costs(sum, self.cost_of(step)));
                Outcome::from_result(cost.map(|cost| Some(Path { states, cost })), 0)
            }
            Outcome::Stopped { reason, lower_bound } => {
                Outcome::Stopped { reason, lower_bound: self.bound(lower_bound) }
            }
            outcome => outcome,
        }
    }

    fn cost_of(&self, [from, to]: &[P::State; 2]) -> Cost {
        let mut least = DEAD_END;
        self.problem.successors(from, |next, cost| {
            least = if next == *to { least.min(cost) } else { least }
        });
        least
    }
}

impl<P: Problem> Problem for Weighted<'_, P> {
    type State = P::State;

    fn start(&self) -> P::State {
        self.problem.start()
    }

    #[inline(always)]
    fn successors(&self, state: &P::State, visit: impl FnMut(P::State, Cost)) {
        self.problem.successors(state, visit);
    }

    #[inline(always)]
    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn remaining_cost(&self, state: &P::State) -> Cost {
        match self.problem.remaining_cost(state) {
            DEAD_END => DEAD_END,
            remaining => {
                (u128::from(remaining) * self.weight / WHOLE).min((DEAD_END - 1).into()) as Cost
            }
        }
    }
}
