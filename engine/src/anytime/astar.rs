//! A* as an anytime job: with falling weights, with a checkpoint, or with both.

use std::path::Path as FilePath;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::solve::checkpoints_in;
use super::{Anytime, Checkpoints, Context, Incumbent, Solution, solve};
use crate::search::astar::{Begun, Encoding, Serialized};
use crate::search::weighted_astar::Weighted;
use crate::system::process::release_freed_heap;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search, Storable};

/// In hundredths. Each search starts afresh, which also undoes an early wrong turn.
const FALLING_WEIGHTS: &[u32] = &[500, 300, 200, 150, 125, 110, 100];
const NO_WEIGHT: &[u32] = &[100];
const MAGIC: [u8; 8] = *b"ENGINEA*";

impl<'a, P: Problem<State: Storable + Sync + Send> + Sync> Search<'a, P> {
    /// Finds a path soon, then better ones, and at last a cheapest, by weighted A* with falling
    /// weights. `incumbent` has the best path and a true bound at every moment, also after a stop.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use engine::anytime::Incumbent;
    /// use engine::{Run, Search, from_fn};
    ///
    /// let strides = from_fn(0_u64, |&n| [(n + 1, 1), (n + 7, 10)], |&n| n == 70)
    ///     .guided_by(|&n| n.abs_diff(70));
    /// let (incumbent, run) = (Incumbent::default(), Run::default().with_time_limit(Duration::from_secs(9)));
    /// let _stopped_or_solved = Search::new(&strides).anytime_astar(&incumbent, &run);
    /// assert!(incumbent.best().is_some_and(|path| path.cost >= incumbent.lower_bound()));
    /// ```
    pub fn anytime_astar(
        &self,
        incumbent: &Incumbent<Path<P::State>>,
        run: &Run,
    ) -> Outcome<Path<P::State>> {
        let job = Job { search: self, weights: self.falling_weights(), fingerprint: 0, incumbent };
        job.outcome(|encoded| solve(&job, encoded, Checkpoints::default(), run))
    }

    /// With no heuristic, every weight would repeat one search.
    fn falling_weights(&self) -> &'static [u32] {
        let is_guided = self.starts().any(|start| self.problem.remaining_cost(&start) > 0);
        if is_guided { FALLING_WEIGHTS } else { NO_WEIGHT }
    }

    /// Keeps a checkpoint in `file`, from which the same search goes on after a stop or a kill,
    /// under any budget and threads. It ends with the path of an unbroken search.
    ///
    /// `identity` must be all that decides the moves, the goals and the remaining cost, such as
    /// the map and the version of the rules. A checkpoint with another is refused.
    pub fn saved_in<I: Serialize + ?Sized>(
        self,
        file: &'a FilePath,
        identity: &'a I,
    ) -> Saved<'a, P, I> {
        Saved { search: self, file, identity, interval: Duration::from_secs(600) }
    }
}

/// A [`Search`] that keeps a checkpoint.
#[must_use]
pub struct Saved<'a, P: Problem, I: ?Sized> {
    search: Search<'a, P>,
    file: &'a FilePath,
    identity: &'a I,
    interval: Duration,
}

impl<P: Problem<State: Storable + Sync + Send> + Sync, I: Serialize + ?Sized> Saved<'_, P, I> {
    /// Saves this often, in place of every ten minutes. It also saves on a stop and at the end.
    pub fn every(self, interval: Duration) -> Self {
        Saved { interval, ..self }
    }

    /// [`Search::astar`].
    pub fn astar(&self, run: &Run) -> Outcome<Path<P::State>> {
        self.solve(NO_WEIGHT, &Incumbent::default(), run)
    }

    /// [`Search::anytime_astar`].
    pub fn anytime_astar(
        &self,
        incumbent: &Incumbent<Path<P::State>>,
        run: &Run,
    ) -> Outcome<Path<P::State>> {
        self.solve(self.search.falling_weights(), incumbent, run)
    }

    fn solve(
        &self,
        weights: &[u32],
        incumbent: &Incumbent<Path<P::State>>,
        run: &Run,
    ) -> Outcome<Path<P::State>> {
        let (search, starts) = (&self.search, self.search.starts().collect::<Vec<_>>());
        let fingerprint =
            match Serialized::hash(&(self.identity, starts, search.cost_limit, weights)) {
                Ok(fingerprint) => fingerprint,
                Err(reason) => return Outcome::Stopped { reason, lower_bound: 0 },
            };
        let job = Job { search, weights, fingerprint, incumbent };
        job.outcome(|encoded| {
            // The header is little more than the path, which no budget counts.
            let checkpoints = checkpoints_in(&self.file, self.interval, MAGIC, u64::MAX)?;
            solve(&job, encoded, checkpoints, run)
        })
    }
}

/// A checkpoint's header is JSON, which cannot hold every state. So its path is the bytes of
/// the whole list of states.
#[derive(Clone, Serialize, Deserialize)]
struct Encoded {
    /// Shared, since the seed and each header have the path too.
    #[serde(serialize_with = "<[u8]>::serialize", deserialize_with = "shared")]
    states: Arc<Vec<u8>>,
    cost: Cost,
}

fn shared<'de, D: Deserializer<'de>>(bytes: D) -> Result<Arc<Vec<u8>>, D::Error> {
    Vec::deserialize(bytes).map(Arc::new)
}

impl Solution for Encoded {
    fn cost(&self) -> Cost {
        self.cost
    }
}

struct Job<'a, P: Problem> {
    search: &'a Search<'a, P>,
    weights: &'a [u32],
    fingerprint: u128,
    incumbent: &'a Incumbent<Path<P::State>>,
}

impl<P: Problem<State: Storable>> Job<'_, P> {
    fn outcome(
        &self,
        solve: impl FnOnce(&Incumbent<Encoded>) -> Result<(), Halt>,
    ) -> Outcome<Path<P::State>> {
        let encoded = Incumbent::default();
        let result = solve(&encoded).and(self.publish(&encoded)).and_then(|()| {
            match (encoded.read(|_| ()), encoded.lower_bound()) {
                (Some(()), _) => Ok(self.incumbent.best()),
                (None, DEAD_END) => Ok(None),
                (None, _) => Err(Halt::CostLimit),
            }
        });
        Outcome::from_result(result, encoded.lower_bound())
    }

    fn publish(&self, encoded: &Incumbent<Encoded>) -> Result<(), Halt> {
        let known = self.incumbent.read(|path| path.cost);
        let news = encoded.read(|Encoded { states, cost }| {
            (known != Some(*cost))
                .then(|| Serialized::read(states).map(|states| Path { states, cost: *cost }))
        });
        news.flatten().map_or(Ok(()), |path| self.incumbent.offer(path?))?;
        self.incumbent.raise_bound(encoded.lower_bound())
    }
}

impl<P: Problem<State: Storable + Sync + Send> + Sync> Anytime for Job<'_, P> {
    type Solution = Encoded;
    type Phase = u32;
    type Memo = ();
    type Fingerprint = u128;

    const MAGIC: [u8; 8] = MAGIC;

    fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    fn phases(&self, round: u32) -> Vec<u32> {
        if round == 0 { self.weights.to_vec() } else { Vec::new() }
    }

    fn run(&self, &weight: &u32, (): &mut (), context: &Context<Encoded>) -> Result<(), Halt> {
        let weighted = Weighted::new(self.search.problem, f64::from(weight) / 100.0);
        let limit: Cost = context.seed.as_ref().map_or(self.search.cost_limit, |path| path.cost);
        let (search, encoded) =
            (weighted.search(self.search).cheaper_than(limit), context.incumbent);
        // The search's own bounds hold only for paths that beat the best one.
        let bounded = |outcome| match weighted.outcome(outcome) {
            Outcome::Stopped { reason, lower_bound } if context.seed.is_some() => {
                Outcome::Stopped { reason, lower_bound: lower_bound.min(limit) }
            }
            outcome => outcome,
        };
        let outcome = match search.begin(context.run) {
            Begun::Ended(outcome) => bounded(outcome),
            Begun::Large(mut rounds) => {
                let outcome =
                    context.search(&mut *rounds, |rounds, turn| match self.publish(encoded) {
                        Ok(()) => bounded(search.go_on::<Serialized>(rounds, turn, context.run)),
                        Err(reason) => Outcome::Stopped { reason, lower_bound: 0 },
                    });
                drop(rounds);
                // The path's copies and the next search need that room under a process's cap.
                release_freed_heap();
                outcome?
            }
        };
        match outcome {
            Outcome::Solved(Path { states, cost }) => {
                encoded.offer(Encoded { states: Serialized::bytes(&states)?.into(), cost })?;
                encoded.raise_bound(weighted.bound(cost))?;
            }
            Outcome::Impossible => {
                encoded.raise_bound(encoded.read(|path| path.cost).unwrap_or(DEAD_END))?
            }
            Outcome::Stopped { reason, lower_bound } => {
                encoded.raise_bound(lower_bound)?;
                let is_finished =
                    reason == Halt::CostLimit || reason == Halt::CostOverflow && weight > 100;
                if !is_finished {
                    return Err(reason);
                }
            }
        }
        self.publish(encoded)
    }
}
