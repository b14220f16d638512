//! The best that is known so far.

use parking_lot::Mutex;

use crate::tour::Tour;
use crate::{Cost, DEAD_END, Halt, Path};

/// An answer that has a cost.
pub trait Solution: Clone {
    /// The lower the better.
    fn cost(&self) -> Cost;

    /// Of two that cost the same, the one for which this is lower is kept, or else the first.
    fn tie_break(&self) -> u64 {
        0
    }
}

impl<S: Clone> Solution for Path<S> {
    fn cost(&self) -> Cost {
        self.cost
    }
}

impl Solution for Tour {
    fn cost(&self) -> Cost {
        self.cost
    }
}

/// The best solution and the best lower bound so far. Other threads may read it during a search.
pub struct Incumbent<S>(Mutex<(Option<S>, Cost)>);

impl<S> Default for Incumbent<S> {
    fn default() -> Incumbent<S> {
        Incumbent(Mutex::new((None, 0)))
    }
}

impl<S: Solution> Incumbent<S> {
    /// Keeps `solution` if it is the best so far. It fails if that is below the bound.
    pub fn offer(&self, solution: S) -> Result<(), Halt> {
        let (best, lower_bound) = &mut *self.0.lock();
        if solution.cost() < *lower_bound {
            return Err(Halt::Contract("a solution costs less than the lower bound"));
        }
        let rank = |solution: &S| (solution.cost(), solution.tie_break());
        if best.as_ref().is_none_or(|best| rank(&solution) < rank(best)) {
            *best = Some(solution);
        }
        Ok(())
    }

    /// Learns that no solution costs less than `bound`; [`DEAD_END`] says that there is none. It
    /// fails if the best one does.
    pub fn raise_bound(&self, bound: Cost) -> Result<(), Halt> {
        let (best, lower_bound) = &mut *self.0.lock();
        if best.as_ref().is_some_and(|best| best.cost() < bound) {
            return Err(Halt::Contract("a lower bound is above the cost of a solution"));
        }
        *lower_bound = bound.max(*lower_bound);
        Ok(())
    }

    /// The best solution.
    pub fn best(&self) -> Option<S> {
        self.read(S::clone)
    }

    /// What `look` sees in it, without a copy.
    pub fn read<T>(&self, look: impl FnOnce(&S) -> T) -> Option<T> {
        self.0.lock().0.as_ref().map(look)
    }

    /// No solution costs less.
    pub fn lower_bound(&self) -> Cost {
        self.0.lock().1
    }

    /// How far above the optimum the best solution can be, as a share of the bound.
    pub fn gap(&self) -> Option<f64> {
        let (bound, cost) = (self.lower_bound(), self.read(S::cost)?);
        Some(if cost == bound { 0.0 } else { (cost - bound) as f64 / bound as f64 })
    }

    /// Whether the best solution is proven optimal, or it is proven that there is none.
    pub fn is_proven(&self) -> bool {
        self.lower_bound() == self.read(S::cost).unwrap_or(DEAD_END)
    }
}
