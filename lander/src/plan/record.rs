//! The best that is known of a mission so far.

use engine::{Cost, Halt};
use parking_lot::Mutex;

use super::{Method, Store};
use crate::world::{Flight, Jets, Mission, Replay, Score, Square, Weights};

/// The best flight and the best bound so far. Other threads may read it during a search.
pub struct Record<'a> {
    mission: &'a Mission,
    /// In lowest terms, as inside the planner. Costs go out multiplied by `factor`.
    weights: Weights,
    factor: Cost,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    best: Option<Best>,
    lower_bound: Cost,
    no_flight: Option<NoFlight>,
    method: Option<(Method, Store)>,
}

/// A flight that has been replayed, and completes the mission with its last digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    /// The jets.
    pub flight: Flight,
    /// What they use.
    pub score: Score,
}

/// The proof that no flight exists.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum NoFlight {
    /// One target is enough to show it.
    #[error("the robot cannot fly to the target at {0} and back")]
    Target(Square),
    /// Every state was searched.
    #[error("the robot cannot touch all the targets and come back")]
    Exhausted,
}

impl<'a> Record<'a> {
    /// Nothing known yet.
    pub fn new(mission: &'a Mission, weights: Weights) -> Record<'a> {
        let (weights, factor) = weights.in_lowest_terms();
        Record { mission, weights, factor: factor.into(), known: Mutex::default() }
    }

    /// The cheapest flight found.
    pub fn best(&self) -> Option<Best> {
        self.known.lock().best.clone()
    }

    /// What it uses.
    pub fn score(&self) -> Option<Score> {
        self.known.lock().best.as_ref().map(|best| best.score)
    }

    /// Its cost.
    pub fn cost(&self) -> Option<Cost> {
        self.reduced_cost().map(|cost| cost * self.factor)
    }

    /// No flight costs less.
    pub fn lower_bound(&self) -> Cost {
        self.known.lock().lower_bound.saturating_mul(self.factor)
    }

    /// Whether the best flight is proven to be a cheapest one.
    pub fn is_optimal(&self) -> bool {
        self.cost() == Some(self.lower_bound())
    }

    /// Why there is no flight, once that is proven.
    pub fn no_flight(&self) -> Option<NoFlight> {
        self.known.lock().no_flight
    }

    /// The method that is running or that ran last, and its store.
    pub fn method(&self) -> Option<(Method, Store)> {
        self.known.lock().method
    }

    pub(super) fn is_for(&self, mission: &Mission, weights: Weights) -> bool {
        let (reduced, factor) = weights.in_lowest_terms();
        (self.weights, self.factor) == (reduced, factor.into())
            && (std::ptr::eq(self.mission, mission) || self.mission == mission)
    }

    pub(super) fn set_method(&self, method: (Method, Store)) {
        self.known.lock().method = Some(method);
    }

    fn reduced_cost(&self) -> Option<Cost> {
        self.known.lock().best.as_ref().map(|best| self.weights.of(best.score))
    }

    /// Replays `jets` by the plain physics, and keeps them if they are the best so far.
    pub(super) fn offer(&self, jets: Vec<Jets>) -> Result<(), Halt> {
        let flight = Flight::from(jets);
        let Replay { complete, score, .. } = Replay::of(self.mission, &flight);
        let mut known = self.known.lock();
        if !complete || self.weights.of(score) < known.lower_bound {
            return Err(Halt::Contract("a flight does not replay as it was planned"));
        }
        let rank = |score: Score| (self.weights.of(score), score.steps + score.fuel);
        if known.best.as_ref().is_none_or(|best| rank(score) < rank(best.score)) {
            let flight = flight.jets()[..score.steps as usize].to_vec().into();
            known.best = Some(Best { flight, score });
        }
        Ok(())
    }

    pub(super) fn reduced_lower_bound(&self) -> Cost {
        self.known.lock().lower_bound
    }

    pub(super) fn raise_bound(&self, lower_bound: Cost) {
        let mut known = self.known.lock();
        known.lower_bound = known.lower_bound.max(lower_bound);
    }

    pub(super) fn prove_no_flight(&self, proof: NoFlight) {
        self.known.lock().no_flight = Some(proof);
    }
}
