//! Runs a proof's search so that its bound can be seen to rise.

use std::time::Duration;

use engine::anytime::{Context, Solution};
use engine::{Cost, Halt, Outcome, Resumable, Run};

const SHORTEST_TURN: Duration = Duration::from_millis(500);

/// [`Context::search`], with pauses in which the incumbent learns how far the bound has risen.
pub fn search_in_turns<R: Resumable, T>(
    search: &mut R,
    context: &Context<impl Solution>,
    mut advance: impl FnMut(&mut R, &Run) -> Outcome<T>,
) -> Result<Outcome<T>, Halt> {
    context.search(search, |search, run| {
        loop {
            // A pause leaves threads idle, so they get rarer.
            let turn = SHORTEST_TURN.max(run.progress().elapsed / 16);
            match advance(search, &run.clone().with_time_limit(turn)) {
                Outcome::Stopped { reason: Halt::TimeLimit, lower_bound }
                    if run.check().is_ok() =>
                {
                    if let Err(reason) = context.incumbent.raise_bound(lower_bound) {
                        return Outcome::Stopped { reason, lower_bound: 0 };
                    }
                }
                outcome => return outcome,
            }
        }
    })
}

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
