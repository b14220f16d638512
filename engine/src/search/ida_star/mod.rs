//! IDA*: depth-first searches under a rising ceiling, on all threads.
//!
//! In each [`Iteration`] one [`Walker`] goes through the top of the tree, and hands subtrees to a
//! walker on each thread. A walker keeps its path on the heap and consults the [`Table`]. Between
//! two look-ups it makes a *dive*, where moves are made and undone in place.

mod dive;
pub mod in_place;
mod iteration;
mod table;
mod walker;

use std::hash::Hash;

use parking_lot::Mutex;
use rayon::prelude::*;

use self::in_place::InPlace;
use self::iteration::{Iteration, Tally};
use self::table::Table;
use self::walker::Walker;
use super::builder::Search;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Run};

/// The first iteration to expand this many states for each thread becomes the top of the tree.
const TOP_STATES: u64 = 1024;

impl<P: InPlace<State: Hash + Eq + Send> + Sync> Search<'_, P> {
    /// Finds a cheapest path by IDA*, which needs memory only for the path that it is on.
    ///
    /// It suits spaces that are too large to store, where few paths meet. A transposition table grows
    /// into what the budget leaves, or to at most 512 MiB if there is no cap. Where many paths meet
    /// and the table cannot hold their states, the time is exponential.
    ///
    /// Of the cheapest paths that repeat no state, it returns the first in the order of the starts
    /// and the moves, whatever the threads, the budget and the heuristic.
    ///
    /// ```
    /// use engine::{Run, Search, from_fn};
    ///
    /// let problem = from_fn(1, |&n: &u64| [(2 * n, 1), (n + 1, 1)], |&n| n == 100);
    /// let path = Search::new(&problem).ida_star(&Run::default()).into_result()?;
    /// assert_eq!(path.unwrap().states, [1, 2, 3, 6, 12, 24, 25, 50, 100]);
    /// # Ok::<(), engine::Halt>(())
    /// ```
    pub fn ida_star(&self, run: &Run) -> Outcome<Path<P::State>> {
        let table = Table::new(run.budget());
        let (mut lower_bound, mut pace, mut first_turn, mut split) = (0, Pace::default(), 0, None);
        while lower_bound < self.cost_limit {
            let ceiling = (lower_bound + 1).saturating_add(pace.leap).min(self.cost_limit);
            let iteration = Iteration {
                problem: self.problem,
                run,
                table: &table,
                lower_bound,
                ceiling,
                allowance: pace.allowance(),
                first_turn,
                tally: Mutex::new(Tally::new()),
            };
            self.iterate(&iteration, split);
            let tally = iteration.tally.into_inner();
            first_turn = first_turn.max(tally.last_turn) + 1;
            match (tally.halt, tally.incumbent) {
                (Some(Halt::StateLimit), _) => pace.leap /= 4,
                (Some(reason), _) => return Outcome::Stopped { reason, lower_bound },
                (None, Some((path, _))) => return Outcome::Solved(path),
                (None, None) if tally.least_excess == DEAD_END => return Outcome::Impossible,
                (None, None) => {
                    let next = ceiling.saturating_add(tally.least_excess);
                    pace.learn(tally.expanded, next - lower_bound);
                    lower_bound = next;
                    if tally.expanded >= TOP_STATES * run.threads() as u64 {
                        split.get_or_insert(ceiling);
                    }
                }
            }
        }
        let reason = Halt::beyond(self.cost_limit);
        Outcome::Stopped { reason, lower_bound: lower_bound.min(DEAD_END - 1) }
    }

    /// Without a bound at which to split the tree, it stays on the caller's thread.
    fn iterate(&self, iteration: &Iteration<P>, split: Option<Cost>) {
        let top = Mutex::new(Walker::new(iteration, self.starts()));
        let work = |_| {
            let mut walker = Walker::new(iteration, std::iter::empty());
            if let Err(halt) = walker.search(&top, split.unwrap_or(0)) {
                iteration.tally.lock().halt.get_or_insert(halt);
            }
        };
        let run = iteration.run;
        match split {
            Some(_) => run.install(|| (0..run.threads()).into_par_iter().for_each(work)),
            None => work(0),
        }
    }
}

/// Raises the ceiling so that the work about doubles, however many different costs there are.
///
/// A leap may land far into exponential growth, so an iteration that leaps is given up if it takes
/// too long, as in budgeted tree search.
#[derive(Default)]
struct Pace {
    /// How far the next iteration looks beyond the lower bound.
    leap: Cost,
    /// The states of the last iteration that doubled the work.
    work: u64,
}

impl Pace {
    fn allowance(&self) -> u64 {
        if self.leap == 0 { u64::MAX } else { 8 * self.work.max(TOP_STATES) }
    }

    /// Takes in an iteration that `expanded` states to raise the lower bound by `gain`.
    fn learn(&mut self, expanded: u64, gain: Cost) {
        if expanded >= 2 * self.work {
            (self.work, self.leap) = (expanded, self.leap / 2);
        } else {
            self.leap = self.leap.saturating_mul(2).max(gain);
        }
    }
}
