//! What checkpoints hold of a mission, in this version of the format and in the first.

use engine::Cost;
use engine::anytime::{Checkpoint, CheckpointError};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Plan;
use crate::methods::tour::Leg;
use crate::methods::{Method, NoFlight, Quantity, Store};
use crate::world::{Flight, Mission, Rules};

/// Everything that decides the answer, and nothing that decides only the speed.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    mission: String,
    safe: bool,
    weights: [u32; 3],
    method: Method,
    store: Store,
    window: Option<u32>,
    beam: Option<u32>,
    pub from: Option<Flight>,
    keep_going: bool,
    seed: u64,
    #[serde(default)]
    ties: Vec<Quantity>,
    #[serde(default)]
    in_order: bool,
    #[serde(default)]
    one_way: bool,
}

impl Fingerprint {
    pub fn of(mission: &Mission, plan: &Plan) -> Fingerprint {
        let (cave, weights, options) = (mission.cave(), plan.weights, &plan.schedule.options);
        let mut hasher = Xxh3::new();
        let places = [mission.base()].into_iter().chain(mission.targets().iter().copied());
        let numbers = [cave.width(), cave.height()]
            .into_iter()
            .chain(places.flat_map(|place| [place.x, place.y]));
        numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
        cave.words().iter().for_each(|word| hasher.update(&word.to_le_bytes()));
        Fingerprint {
            mission: format!("{:016x}", hasher.digest()),
            safe: mission.rules() == Rules::Safe,
            weights: [weights.step(), weights.fuel(), weights.wall()],
            method: options.method,
            store: options.store,
            window: options.window,
            beam: options.beam,
            from: options.from.clone(),
            keep_going: options.keep_going,
            seed: options.seed,
            ties: options.ties.clone(),
            in_order: mission.itinerary().in_order,
            one_way: mission.itinerary().one_way,
        }
    }

    /// Every version of the format has it under one key.
    pub fn read(checkpoint: &Checkpoint) -> Result<Fingerprint, CheckpointError> {
        #[derive(Deserialize)]
        struct Header {
            fingerprint: Fingerprint,
        }
        checkpoint.header().map(|header: Header| header.fingerprint)
    }

    pub fn check(&self, other: &Fingerprint) -> Result<(), CheckpointError> {
        let differences = [
            (self.in_order != other.in_order, "another choice of --in-order"),
            (self.one_way != other.one_way, "another choice of --one-way"),
            (self.mission != other.mission, "another map, base or targets"),
            (self.safe != other.safe, "another choice of --safe"),
            (self.weights != other.weights, "other weights"),
            (self.ties != other.ties, "another list in --minimize"),
            (self.method != other.method, "another --method"),
            (self.store != other.store, "another --store"),
            (self.window != other.window, "another --window"),
            (self.beam != other.beam, "another --beam"),
            (self.from != other.from, "another --from flight"),
            (self.keep_going != other.keep_going, "another choice of --keep-going"),
            (self.seed != other.seed, "another --seed"),
        ];
        let difference = differences.into_iter().find(|&(differs, _)| differs);
        difference.map_or(Ok(()), |(_, what)| Err(CheckpointError::Mismatch(what)))
    }
}

/// What the finished phases have left for the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Memo {
    /// The targets in the order to fly them, as indices.
    pub order: Vec<usize>,
    /// The flown part of the cost table.
    pub legs: Vec<Leg>,
    pub no_flight: Option<NoFlight>,
    pub method: Option<(Method, Store)>,
    pub are_ties_settled: bool,
}

impl Memo {
    /// Whether it can be that of a mission with so many targets.
    pub fn suits(&self, targets: usize) -> bool {
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        (sorted.is_empty() || sorted.into_iter().eq(0..targets))
            && self.legs.iter().all(|leg| leg.from.max(leg.to) as usize <= targets)
    }
}

#[derive(Deserialize)]
pub(super) struct HeaderV1 {
    pub fingerprint: Fingerprint,
    pub progress: ProgressV1,
    pub best: Option<Flight>,
    pub lower_bound: Cost,
    pub no_flight: Option<NoFlight>,
    pub method: Option<(Method, Store)>,
    pub has_search: bool,
}

#[derive(Deserialize)]
pub(super) struct ProgressV1 {
    pub is_finished: bool,
    pub order: Vec<usize>,
    pub legs: Vec<Leg>,
    pub flight: Option<Flight>,
}
