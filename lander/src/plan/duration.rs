//! How long a plan takes.
//!
//! The rates here were measured on generated caves, mazes and rooms, on a Zen 3.

use std::time::Duration;

use super::{Extent, Plan};
use crate::methods::corridor::{Effort, tube_radius};
use crate::methods::{Method, Phase, Store, tour};
use crate::world::Mission;

/// The steps of a flight for a square of its route, and for a target.
const STEPS: [f64; 2] = [1.25, 2.0];
/// The microseconds that a tile of a beam takes for a step, if steps count and if fuel does.
const TILE_MICROS: f64 = 9.0;
/// The speed grows as this power of the threads.
const SCALING: f64 = 0.8;

impl Extent {
    /// About the time of `plan` on so many `threads`, `--keep-going` aside, if nothing spills.
    pub fn time(self, mission: &Mission, plan: &Plan, threads: usize) -> Duration {
        let mut once = plan.clone();
        once.schedule.options.keep_going = false;
        let micros = self.phases(&once).into_iter().map(|phase| self.micros(phase, mission, plan));
        let is_serial = self.main_method(plan) == (Method::Exact, Store::Hash);
        let speed = if is_serial { 1.0 } else { (threads as f64).powf(SCALING) };
        Duration::try_from_secs_f64(micros.sum::<f64>() / 1e6 / speed).unwrap_or(Duration::MAX)
    }

    /// The time of `phase` on one core.
    fn micros(self, phase: Phase, mission: &Mission, Plan { schedule, weights }: &Plan) -> f64 {
        let (squares, targets) = (mission.cave().open_squares() as f64, mission.targets().len());
        let steps = STEPS[0] * self.route as f64 + STEPS[1] * targets as f64;
        let is_mixed = weights.step() > 0 && weights.fuel() > 0;
        let by_tile = steps * TILE_MICROS * if is_mixed { 2.0 } else { 1.0 };
        let beam = |width| by_tile * self.tiles_in_beam(width) as f64;
        let repair = |effort: Effort| {
            let is_whole = effort.legs as usize > targets && f64::from(effort.steps) >= steps;
            let passes = if is_whole { 1 } else { effort.passes };
            by_tile * self.tiles_in_repair(effort, mission.choices()) as f64 * f64::from(passes)
        };
        let tube = |width, store| steps * f64::from(tube_radius(width, store));
        let (gaps, trial) = match mission.choices() {
            1 => (0.0, 0.0),
            _ => {
                (squares / 4.0 + 1e4 * (targets as f64).sqrt(), beam(schedule.ladder.beam_like(4)))
            }
        };
        match phase {
            Phase::Survey => squares / 100.0,
            Phase::EstimateOrder => gaps,
            Phase::BoundTour if weights.fuel() > 0 => gaps + (25.0 * squares).min(1e7),
            Phase::BoundTour => 2.0 * gaps,
            // Narrow passages stall its greedy searches.
            Phase::Rough => 20.0 * steps / self.openness.max(0.1),
            Phase::MeasureLegs => 4.5 * trial,
            Phase::ChooseOrder { .. } => 2.0 * tour::tables_for(targets, *weights) as f64 * trial,
            Phase::Beam { width } | Phase::Tube { width } => beam(width),
            Phase::FlyOrder { width, effort } => beam(width) + repair(effort),
            Phase::Repair(effort) => repair(effort),
            Phase::ScanTube { width } => 600.0 * tube(width, Store::Scan),
            Phase::PackedTube { width } => 8_000.0 * tube(width, Store::Packed),
            Phase::Improve { window, .. } => steps * (f64::from(window).powi(3) / 25.0).min(5e3),
            Phase::ProveWithin { .. } => 0.0,
            Phase::Prove { .. } => self.proof.map_or(0.0, |proof| proof.time.as_micros() as f64),
        }
    }
}
