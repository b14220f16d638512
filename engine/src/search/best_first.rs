//! A*: one state at a time, with any costs.

use std::hash::Hash;

use crate::outcome::add_costs;
use crate::search::store::{HashStore, Store};
use crate::{Halt, Outcome, Path, Problem, Run};

/// Finds a cheapest path by [`best_first`] on a new [`HashStore`].
pub fn solve<P: Problem<State: Hash + Eq>>(problem: &P, run: &Run) -> Outcome<Path<P::State>> {
    best_first(problem, &mut HashStore::new(run), run)
}

/// Finds a cheapest path from `problem`'s start to a goal, keeping the states in `store`.
///
/// After a stop that the store [survives](Store::survives), a second call goes on from there.
/// After any other, or after a path was found, it only stops.
pub fn best_first<P: Problem, S: Store<P>>(
    problem: &P,
    store: &mut S,
    run: &Run,
) -> Outcome<Path<P::State>> {
    let result = store.ending().clone().map_or_else(|| search(problem, store, run), Err);
    *store.ending() = match &result {
        Ok(Some(_)) => Some(Halt::Contract("the store's search has ended already")),
        Ok(None) => None,
        Err(halt) => (store.ending().is_some() || !store.survives(halt)).then(|| halt.lasting()),
    };
    store.report(run);
    Outcome::from_result(result, store.lower_bound())
}

#[inline(never)]
fn search<P: Problem, S: Store<P>>(
    problem: &P,
    store: &mut S,
    run: &Run,
) -> Result<Option<Path<P::State>>, Halt> {
    store.seed(problem);
    while let Some((state, cost)) = store.pop(problem, run)? {
        if problem.is_goal(&state) {
            return Ok(Some(Path { states: store.path_to(problem, state, run)?, cost }));
        }
        let mut dearest = 0;
        problem.successors(
            &state,
            #[inline(always)]
            |next, move_cost| {
                dearest = move_cost.max(dearest);
                store.push(problem, &state, next, cost.saturating_add(move_cost));
            },
        );
        add_costs(cost, dearest)?;
    }
    Ok(None)
}
