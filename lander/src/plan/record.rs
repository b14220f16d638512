//! The best that is known of a mission so far.

use std::time::Duration;

use engine::anytime::{Incumbent, Solution};
use engine::{Cost, DEAD_END, Halt, Progress};
use parking_lot::Mutex;

use super::countdown::Countdown;
use crate::methods::{Method, NoFlight, Quantity, Store};
use crate::world::{Flight, Mission, Replay, Score, Weights};

/// The best flight and the best bound so far. Other threads may read it during a search.
pub struct Record<'a> {
    pub(super) mission: &'a Mission,
    pub(super) weights: Weights,
    /// By the weights in lowest terms, as are all costs inside the methods.
    pub(super) incumbent: Incumbent<Best>,
    pub(super) no_flight: Mutex<Option<NoFlight>>,
    pub(super) method: Mutex<Option<(Method, Store)>>,
    pub(super) countdown: Mutex<Option<Countdown>>,
    /// The plan's ties, and whether a proof has settled them.
    pub(super) ties: Mutex<Vec<Quantity>>,
    pub(super) are_ties_settled: Mutex<bool>,
}

/// A flight that has been replayed, and completes the mission with its last digit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Best {
    /// The jets.
    pub flight: Flight,
    /// What they use.
    pub score: Score,
    pub(super) cost: Cost,
    tie_break: u64,
}

impl Solution for Best {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn tie_break(&self) -> u64 {
        self.tie_break
    }
}

impl<'a> Record<'a> {
    /// Nothing known yet.
    pub fn new(mission: &'a Mission, weights: Weights) -> Record<'a> {
        let (incumbent, no_flight, method, countdown, ties, are_ties_settled) = Default::default();
        Record { mission, weights, incumbent, no_flight, method, countdown, ties, are_ties_settled }
    }

    /// The cheapest flight found.
    pub fn best(&self) -> Option<Best> {
        self.incumbent.best()
    }

    /// What it uses.
    pub fn score(&self) -> Option<Score> {
        self.incumbent.read(|best| best.score)
    }

    /// Its cost.
    pub fn cost(&self) -> Option<Cost> {
        self.score().map(|score| self.weights.of(score))
    }

    /// No flight costs less.
    pub fn lower_bound(&self) -> Cost {
        let bound = Some(self.incumbent.lower_bound()).filter(|&bound| bound != DEAD_END);
        bound.unwrap_or(0).saturating_mul(self.weights.in_lowest_terms().1.into())
    }

    /// How far above the optimum that flight can be, as a share of a bound above 0.
    pub fn gap(&self) -> Option<f64> {
        self.incumbent.gap().filter(|gap| gap.is_finite())
    }

    /// About how long the proof that is running will still take, given the run's progress.
    pub fn time_left(&self, now: Progress) -> Option<Duration> {
        self.countdown.lock().as_mut()?.time_left(now)
    }

    /// Whether the best flight is proven to be a cheapest one, and the first by the plan's ties.
    pub fn is_optimal(&self) -> bool {
        self.cost() == Some(self.lower_bound())
            && (self.ties.lock().is_empty() || *self.are_ties_settled.lock())
    }

    /// Why there is no flight, once that is proven.
    pub fn no_flight(&self) -> Option<NoFlight> {
        *self.no_flight.lock()
    }

    /// The method that is running or that ran last, and its store.
    pub fn method(&self) -> Option<(Method, Store)> {
        *self.method.lock()
    }

    /// `flight` as the plain physics scores it, if it completes the mission.
    pub(super) fn replayed(&self, flight: &Flight) -> Option<Best> {
        let Replay { complete, score, .. } = Replay::of(self.mission, flight);
        let flight = flight.jets()[..score.steps as usize].to_vec().into();
        let tie_break = match self.ties.lock()[..] {
            [] => score.steps + score.fuel,
            ref ties => ties.iter().fold(0, |rank, tie| rank << 32 | tie.of(score)),
        };
        let cost = self.weights.in_lowest_terms().0.of(score);
        complete.then_some(Best { flight, score, cost, tie_break })
    }

    pub(super) fn offer(&self, flight: impl Into<Flight>) -> Result<(), Halt> {
        let best = self.replayed(&flight.into());
        self.incumbent
            .offer(best.ok_or(Halt::Contract("a flight does not replay as it was planned"))?)
    }

    pub(super) fn prove_no_flight(&self, proof: NoFlight) -> Result<(), Halt> {
        self.incumbent.raise_bound(DEAD_END).map(|()| *self.no_flight.lock() = Some(proof))
    }
}
