//! What a proof's outcome tells the incumbent.

use engine::anytime::{Context, Solution};
use engine::{Cost, Halt, Outcome};

/// `outcome` with another lower bound, if it has one.
pub fn rebounded<T>(outcome: Outcome<T>, bound: impl Fn(Cost) -> Cost) -> Outcome<T> {
    match outcome {
        Outcome::Stopped { reason, lower_bound } => {
            Outcome::Stopped { reason, lower_bound: bound(lower_bound) }
        }
        outcome => outcome,
    }
}

/// Raises the bound to where a complete search has ended.
pub fn conclude<T>(
    outcome: Outcome<T>,
    cost: impl Fn(&T) -> Cost,
    context: &Context<impl Solution>,
) -> Result<Option<T>, Halt> {
    match &outcome {
        Outcome::Solved(found) => context.incumbent.raise_bound(cost(found))?,
        Outcome::Stopped { lower_bound, .. } => context.incumbent.raise_bound(*lower_bound)?,
        Outcome::Impossible => {}
    }
    outcome.into_result()
}
