//! A*: one state at a time, with any costs.

use std::hash::Hash;

use crate::outcome::add_costs;
use crate::search::store::{HashStore, Store};
use crate::{Cost, Halt, Outcome, Path, Problem, Run, Search};

impl<P: Problem<State: Hash + Eq>> Search<'_, P> {
    /// Finds a cheapest path by A*, on one thread and in RAM. It asks the least of a state, and
    /// stops with [`Halt::Memory`] at the cap.
    ///
    /// ```
    /// use engine::{Run, Search, from_fn};
    ///
    /// let doubling = from_fn(1, |&n| [(n + 1, 1), (2 * n, 1)], |&n| n == 21);
    /// let outcome = Search::new(&doubling).starting_at([3, 5]).best_first(&Run::default());
    /// assert_eq!(outcome.into_result()?.unwrap().states, [5, 10, 20, 21]);
    /// # Ok::<(), engine::Halt>(())
    /// ```
    pub fn best_first(&self, run: &Run) -> Outcome<Path<P::State>> {
        best_first(self.problem, &mut self.hash_store(run), run)
    }

    /// A store with this search's starts and cost limit.
    pub(crate) fn hash_store(&self, run: &Run) -> HashStore<P::State> {
        let mut store = HashStore::new(run).cheaper_than(self.cost_limit);
        store.start_at(self.starts());
        store
    }
}

/// Finds a cheapest path by [`Search::best_first`].
pub fn solve<P: Problem<State: Hash + Eq>>(problem: &P, run: &Run) -> Outcome<Path<P::State>> {
    Search::new(problem).best_first(run)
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
    best_first_with(problem, store, run, |_| Ok(()))
}

/// The same, with a chance for the store to expand states by itself before each pop.
pub(crate) fn best_first_with<P: Problem, S: Store<P>>(
    problem: &P,
    store: &mut S,
    run: &Run,
    before_pop: impl FnMut(&mut S) -> Result<(), Halt>,
) -> Outcome<Path<P::State>> {
    let result =
        store.ending().clone().map_or_else(|| search(problem, store, run, before_pop), Err);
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
    mut before_pop: impl FnMut(&mut S) -> Result<(), Halt>,
) -> Result<Option<Path<P::State>>, Halt> {
    store.seed(problem);
    loop {
        before_pop(store)?;
        let Some((state, cost)) = store.pop(problem, run)? else { return Ok(None) };
        if problem.is_goal(&state) {
            return Ok(Some(Path { states: store.path_to(problem, state, run)?, cost }));
        }
        expand(
            problem,
            &state,
            cost,
            #[inline(always)]
            |next, cost| store.push(problem, &state, next, cost),
        )?;
    }
}

/// Calls `push` with each successor of `state` and its cost from the start, given that of `state`.
#[inline(always)]
pub(crate) fn expand<P: Problem>(
    problem: &P,
    state: &P::State,
    cost: Cost,
    mut push: impl FnMut(P::State, Cost),
) -> Result<(), Halt> {
    let mut dearest = 0;
    problem.successors(
        state,
        #[inline(always)]
        |next, move_cost| {
            dearest = move_cost.max(dearest);
            push(next, cost.saturating_add(move_cost));
        },
    );
    add_costs(cost, dearest).map(drop)
}
