//! The calls that start the search.

use std::hash::Hash;

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::encoding::{Encoding, Plain, Serialized};
use super::record::Record;
use super::rounds::Rounds;
use super::way_back::states_to;
use crate::search::best_first::best_first_with;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search};

/// A search that fits in about this many bytes is over before threads and pages would pay.
const SMALL_BYTES: usize = 512 << 10;

/// A state that can be kept as bytes: `#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]`.
///
/// All of it must be serialized, in at most 32,752 bytes. States with different bytes count as different.
pub trait Storable: Clone + Hash + Eq + Serialize + DeserializeOwned {}

impl<S: Clone + Hash + Eq + Serialize + DeserializeOwned> Storable for S {}

/// Where a search goes on from once it is no longer small.
pub(crate) enum Begun<S> {
    Ended(Outcome<Path<S>>),
    Large(Box<Rounds>),
}

impl<P: Problem<State: Storable> + Sync> Search<'_, P> {
    /// Finds a cheapest path by A*, on all of `run`'s threads. What outgrows the budget spills.
    ///
    /// - The remaining cost must never overestimate. It need not be consistent.
    /// - The path is the same at any number of threads and any budget of 8 MiB or more.
    /// - A state takes its bytes and about 16 more. What is spilled leaves a hundredth of that in RAM.
    ///
    /// ```
    /// use engine::memory::{Budget, Spill};
    /// use engine::{Run, Search, from_fn};
    ///
    /// let doubling = from_fn(1_u64, |&n| [(n + 1, 1), (2 * n, 1)], |&n| n == 1_000_000);
    /// let run = Run::new(Budget::new(16 << 20, Some(Spill::to_default_directory()?)));
    /// let path = Search::new(&doubling).astar(&run).into_result()?;
    /// assert_eq!(path.map(|path| path.cost), Some(25));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn astar(&self, run: &Run) -> Outcome<Path<P::State>> {
        match self.begin(run) {
            Begun::Ended(outcome) => outcome,
            Begun::Large(mut rounds) => self.go_on::<Serialized>(&mut rounds, run, run),
        }
    }

    /// Searches while few states have been reached. How few depends on the problem alone.
    pub(crate) fn begin(&self, run: &Run) -> Begun<P::State> {
        let bytes_each = size_of::<P::State>() + 24;
        let most_states = SMALL_BYTES / bytes_each;
        if self.starts().nth(most_states).is_some() {
            return self.begin_large(0, 0, run);
        }
        let mut store = self.hash_store(run).at_most_states(most_states);
        let (mut pops, mut weighed, mut bytes) = (0, 0, 0);
        let outcome = best_first_with(self.problem, &mut store, run, |store| {
            pops += 1;
            // The heap that a state owns is judged by its bytes. A start may own far less than the rest.
            while std::mem::needs_drop::<P::State>() && weighed < store.states() {
                bytes += bytes_each + 4 * Serialized::size(store.nodes().state(weighed as u32));
                weighed += 1;
            }
            // Each cheaper way to a state queues it again, so few states can make a long queue.
            let is_small = bytes <= SMALL_BYTES && store.queue_bytes() <= 2 * SMALL_BYTES;
            if is_small { Ok(()) } else { Err(Halt::StateLimit) }
        });
        let Outcome::Stopped { reason: Halt::StateLimit | Halt::CostOverflow, lower_bound } =
            outcome
        else {
            return Begun::Ended(outcome);
        };
        drop(store);
        self.begin_large(pops - 1, lower_bound, run)
    }

    fn begin_large(&self, expansions: u64, lower_bound: Cost, run: &Run) -> Begun<P::State> {
        match Rounds::new::<P, Serialized>(self.problem, self.starts(), self.cost_limit, run) {
            Ok(rounds) => Begun::Large(Box::new(rounds.after(expansions, lower_bound))),
            Err(reason) => Begun::Ended(Outcome::Stopped { reason, lower_bound }),
        }
    }
}

impl<P: Problem + Sync> Search<'_, P> {
    /// Searches until `turn` stops. The way back cannot be resumed, so only `run` stops that.
    pub(crate) fn go_on<E: Encoding<P::State>>(
        &self,
        rounds: &mut Rounds,
        turn: &Run,
        run: &Run,
    ) -> Outcome<Path<P::State>> {
        if let Err(reason) = rounds.advance::<P, E>(self.problem, turn) {
            return Outcome::Stopped { reason, lower_bound: rounds.lower_bound() };
        }
        let total = &rounds.schedule.total;
        match (total.goal.as_ref().and_then(|(_, goal)| Record::first(goal)), total.shut_out) {
            (Some(goal), _) => {
                let states = states_to::<P, E>(goal, self, &rounds.shards, run);
                Outcome::from_result(
                    states.map(|states| Some(Path { states, cost: goal.cost() })),
                    goal.cost(),
                )
            }
            (None, None) => Outcome::Impossible,
            (None, Some(least)) => {
                let reason = Halt::beyond(self.cost_limit);
                Outcome::Stopped { reason, lower_bound: least.min(DEAD_END - 1) }
            }
        }
    }
}

/// [`Search::astar`] for states that are plain bytes, and need no serde.
pub fn partitioned_search<P: Problem<State: Pod> + Sync>(
    problem: &P,
    run: &Run,
) -> Outcome<Path<P::State>> {
    partitioned_search_cheaper_than(problem, DEAD_END, run)
}

/// Like [`partitioned_search`], with [`Search::cheaper_than`].
pub fn partitioned_search_cheaper_than<P: Problem<State: Pod> + Sync>(
    problem: &P,
    limit: Cost,
    run: &Run,
) -> Outcome<Path<P::State>> {
    let search = Search::new(problem).cheaper_than(limit);
    match Rounds::new::<P, Plain>(problem, search.starts(), limit, run) {
        Ok(mut rounds) => search.go_on::<Plain>(&mut rounds, run, run),
        Err(reason) => Outcome::Stopped { reason, lower_bound: 0 },
    }
}
