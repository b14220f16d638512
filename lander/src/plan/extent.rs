//! What is measured of a mission, to tell how large its searches will be.

use std::time::Duration;

use engine::{Halt, Run};
use itertools::Itertools;

use super::solver::Solver;
use super::{Plan, Record};
use crate::bounds::{Corners, Distances, Gaps};
use crate::methods::auto::{FIRST_BEAM, Schedule};
use crate::methods::corridor::Effort;
use crate::methods::tour::Orders;
use crate::methods::{Method, Phase, Store, Task, exact};
use crate::world::{Cave, Mission};

/// What decides the size of a search, beside the size of its map.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The length of a flight, in squares.
    pub(super) route: u64,
    /// In a passage one square high, the robot may crawl a pixel a step.
    pub(super) steps_a_square: u64,
    /// The share of the squares around a stop that a robot can soon reach.
    pub(super) openness: f64,
    /// `None` if nothing is known of what a proof prunes.
    pub(super) proof: Option<exact::Size>,
    /// Whether proofs that `auto` may leave out are taken into account.
    is_thorough: bool,
}

impl Extent {
    /// The most that the map allows: a route goes straight, or along the stone.
    pub fn most(mission: &Mission) -> Extent {
        let (cave, stops) = (mission.cave(), mission.targets().len() as u64 + 1);
        // Each leg in order may cross the map, where a good tour crosses it in a few bands.
        let (ways, bands) =
            if mission.itinerary().in_order { (stops, 1) } else { (2, stops.isqrt()) };
        let straight = (cave.width() + cave.height()) as u64 * bands;
        Extent {
            route: ways * (straight + shore(cave)).min(cave.open_squares() as u64),
            steps_a_square: 10,
            openness: 1.0,
            proof: None,
            is_thorough: false,
        }
    }

    /// Measures the route, as far as `run`'s budget allows.
    pub fn with_route(self, mission: &Mission, run: &Run) -> Result<Extent, Halt> {
        self.or_if_short(self.routed(mission, run))
    }

    /// The same as if pruning left nothing of `plan`'s proof, if a first flight decides its size.
    pub fn hoping(self, plan: &Plan) -> Extent {
        let hopes =
            is_sized_by_flight(plan) && plan.schedule.sure_phases().any(|phase| phase.is_proof());
        if hopes { Extent { proof: Some(exact::Size::default()), ..self } } else { self }
    }

    /// Counts what the flight in `record` leaves of `plan`'s proof. An empty record first gets the
    /// flight that the plan would prune by. That takes a small part of the time of the proof.
    pub fn with_proof(self, plan: &Plan, record: &Record, run: &Run) -> Result<Extent, Halt> {
        let thorough = Extent { is_thorough: true, ..self };
        thorough.or_if_short(thorough.pruned(plan, record, run))
    }

    /// Replaces the most that a route and a beam can be by what they are likely to be. A footprint
    /// by this says what is ample, but not what is enough.
    pub fn likely(self, mission: &Mission, plan: &Plan, run: &Run) -> Result<Extent, Halt> {
        self.or_if_short(self.sampled(mission, plan, run))
    }

    /// The tiles that a beam of `width` squares holds at a time.
    pub(super) fn tiles_in_beam(self, width: u32) -> u64 {
        ((f64::from(width) + 2.0).powi(2) * self.openness / 2.5) as u64 + 4
    }

    /// The same for a repair, whose beam also holds the orders that are within its width.
    pub(super) fn tiles_in_repair(self, effort: Effort, targets: usize) -> u64 {
        let leg = self.route as f64 / (targets + 1) as f64;
        let orders = 1.0 + (f64::from(effort.width) / leg.max(1.0)).powi(2);
        let tiles =
            self.tiles_in_beam(effort.width) as f64 * orders.min(2_f64.powi(targets as i32));
        (tiles as u64).min(effort.tiles.into())
    }

    /// The method and the store that `plan` is expected to end with.
    pub fn main_method(self, plan: &Plan) -> (Method, Store) {
        let proof = self.phases(plan).pop().filter(Phase::is_proof).and_then(Phase::method);
        proof.unwrap_or(plan.main_method())
    }

    /// The phases of `plan` that must fit in the memory, as far as is known which will run.
    pub(super) fn phases(self, plan: &Plan) -> Vec<Phase> {
        let mut phases = Vec::new();
        for phase in plan.schedule.sure_phases() {
            let is_tentative = matches!(phase, Phase::ProveWithin { .. });
            phases.extend((self.is_thorough || !is_tentative).then_some(phase));
            if let (Phase::ProveWithin { store, seconds }, Some(proof)) = (phase, self.proof)
                && proof.time <= Duration::from_secs(seconds)
            {
                phases.push(Phase::Prove { store });
                break;
            }
        }
        phases
    }

    fn or_if_short(self, measured: Result<Extent, Halt>) -> Result<Extent, Halt> {
        measured.or_else(|halt| if halt.is_shortage() { Ok(self) } else { Err(halt) })
    }

    fn routed(self, mission: &Mission, run: &Run) -> Result<Extent, Halt> {
        if mission.itinerary().in_order {
            let gaps = Gaps::measure(mission, Corners::Cut, run)?;
            return Ok(Extent { route: gaps.least_steps(run)?.min(self.route), ..self });
        }
        let (cave, targets) = (mission.cave(), mission.targets());
        let to_base = Distances::from_places(mission.base(), targets, cave, Corners::Cut, run)?;
        let distances =
            || targets.iter().filter_map(|&target| to_base.known(target)).map(u64::from);
        // A tour grows as the root of its stops.
        let tour = distances().max().unwrap_or(0) as f64 * (targets.len() as f64).sqrt();
        let route = 2 * distances().sum::<u64>().min(tour as u64);
        Ok(Extent { route: route.min(self.route), ..self })
    }

    fn sampled(self, mission: &Mission, plan: &Plan, run: &Run) -> Result<Extent, Halt> {
        const RADIUS: u32 = 24;
        let Schedule { weights, ref options, .. } = plan.schedule;
        let (targets, task) = (mission.targets(), &Task { mission, weights, options, run });
        let route =
            if mission.choices() > 1 { Orders::default().length(task)? } else { self.route };
        let stops = targets.iter().step_by(targets.len() / 16 + 1).copied().chain([mission.base()]);
        let (mut reached, mut all) = (0, 0);
        for stop in stops {
            all += (2 * RADIUS + 1).pow(2);
            Distances::until(stop, mission.cave(), Corners::Avoid, run, |_, distance, ring| {
                reached += ring.len() as u32;
                distance == RADIUS
            })?;
        }
        Ok(Extent {
            route,
            steps_a_square: 2,
            openness: f64::from(reached) / f64::from(all),
            ..self
        })
    }

    fn pruned(self, plan: &Plan, record: &Record, run: &Run) -> Result<Extent, Halt> {
        let Schedule { weights, store, ref options, .. } = plan.schedule;
        let phases = plan.schedule.round(0);
        let may_prove =
            |phase: &Phase| matches!(phase, Phase::ProveWithin { .. } | Phase::Prove { .. });
        let Some(proof) = phases.iter().position(may_prove) else { return Ok(self) };
        if is_sized_by_flight(plan) && record.method().is_none() {
            // Later rungs gain little, and take most of the time. So does a rough flight in a maze.
            let rung = phases.iter().position(|phase| matches!(phase, Phase::Repair(_)));
            let end = rung.map_or(proof, |rung| proof.min(rung + 1));
            let beam = Phase::Beam { width: plan.schedule.ladder.beam_like(FIRST_BEAM) };
            let quick =
                phases[..end].iter().map(|&own| if own == Phase::Rough { beam } else { own });
            Solver::new(plan, record).fly_through(&quick.unique().collect_vec(), run)?;
        }
        let task = &Task { mission: record.mission, weights, options, run };
        let size = || exact::Size::of(task, store, record.score());
        let is_over = record.no_flight().is_some() || record.is_optimal();
        match if is_over { Ok(exact::Size::default()) } else { size() } {
            Err(Halt::StateLimit) => Ok(self),
            proof => Ok(Extent { proof: Some(proof?), ..self }),
        }
    }
}

/// Whether a known flight decides the size of a proof.
fn is_sized_by_flight(Plan { schedule, weights }: &Plan) -> bool {
    schedule.store == Store::Scan || weights.step() > 0 && schedule.store != Store::Hash
}

/// About the number of edges between open squares and stone.
fn shore(cave: &Cave) -> u64 {
    let words = cave.words();
    let edges_at = |distance: usize| {
        let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
        let beyond = |index| (word(index + 1) << 64 | word(index)) >> (distance % 64);
        let differences =
            (0..words.len()).map(|index| words[index] ^ beyond(index + distance / 64) as u64);
        differences.map(|bits| u64::from(bits.count_ones())).sum::<u64>()
    };
    edges_at(1) + edges_at(cave.width() as usize)
}
