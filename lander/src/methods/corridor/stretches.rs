//! The scan or the packed store in a tube around the best flight, for weights that the wave cannot take.
//!
//! It searches one stretch of the flight at a time, so that each one's memory is freed.

use engine::store::PackedStore;
use engine::{DEAD_END, Halt};
use rustc_hash::FxHashSet;

use crate::methods::ranking::Ranking;
use crate::methods::task::Flown;
use crate::methods::{Store, Task};
use crate::model::{Course, FlightSpace, Stage, Stages, State, StepsToGo, UNREACHABLE};
use crate::scan::{Prices, Scan, Setting};
use crate::wave::Wave;
use crate::world::{Flight, Jets, Replay, Robot, Score, Square};

/// Steps of the old flight that are replaced at a time.
const STRETCH: usize = 120;
/// Steps that are searched beyond those, so that the speed at the cut suits what follows.
const LOOKAHEAD: usize = 30;

/// In squares. States cost far more here than on the wave, so the tube is narrower than its beam.
pub fn tube_radius(width: u32, store: Store) -> u32 {
    (width / if store == Store::Packed { 12 } else { 4 }).clamp(1, 64)
}

/// Whether the wave that forbids hits has searched a wider corridor by the same prices.
pub fn is_wave_enough(task: &Task, flight: &Flight) -> bool {
    task.options.store == Store::Auto
        && task.options.ties.is_empty()
        && (1..=Wave::MAX_WEIGHT).contains(&task.weights.step().max(task.weights.fuel()))
        && Replay::of(task.mission, flight).score.wall_hits == 0
}

pub fn narrow_tube(
    task: &Task,
    flight: &Flight,
    width: u32,
    store: Store,
) -> Result<Option<Vec<Jets>>, Halt> {
    let Flown { course, states, _memory } = task.flown(flight)?;
    let (last, radius) = (states.len() - 1, tube_radius(width, store) as i32);
    // Nothing is proven here, so the prices need not allow for a long way round a hit.
    let known = Score { wall_hits: 0, ..Replay::of(task.mission, flight).score };
    let mut robots = vec![course.start];
    for start in (0..last).step_by(STRETCH) {
        let (cut, end) = ((start + STRETCH).min(last), (start + STRETCH + LOOKAHEAD).min(last));
        let mut stops = stops_along(&course, &states[start..=cut]);
        let stops_to_cut = Stage(stops.len() as u16);
        stops.extend(stops_along(&course, &states[cut..=end]));
        let stages =
            Stages::in_order(stops).then_landing(end == last && course.stages.landing().is_some());
        let kept = if cut == last { stages.done() } else { stops_to_cut };
        let start_robot = robots[robots.len() - 1];
        let stretch = Course { start: start_robot, stages, ..course.clone() };
        let bound = Lining::new(&stretch, &states[start..=end], radius);
        let path = if store == Store::Packed {
            let space = FlightSpace { course: &stretch, bound: &bound };
            let outcome = PackedStore::new(&space, task.run).search(&space, task.run);
            outcome.into_result()?.map(|path| path.states)
        } else {
            let mut old = Score::default();
            for (state, &jets) in states[start..end].iter().zip(&flight.jets()[start..]) {
                old.count(jets, state.robot.step(jets, course.cave).hit_wall);
            }
            by_scan(task, &stretch, &bound, Ranking::new(task, known)?.prices, old)?
        };
        let Some(path) = path else { return Ok(None) };
        let steps = path.iter().take_while(|state| state.stage < kept).count();
        robots.extend(path[1..=steps].iter().map(|state| state.robot));
    }
    course.jets_through(&robots, course.stages.done()).map(Some)
}

/// The cheapest way through a stretch that the old flight took with the score `old`.
fn by_scan(
    task: &Task,
    course: &Course,
    lining: &Lining,
    prices: Prices,
    old: Score,
) -> Result<Option<Vec<State>>, Halt> {
    let remaining_cost = &|stage, square| match lining.steps_to_go(stage, square) {
        UNREACHABLE => DEAD_END,
        steps => prices.step.saturating_mul(steps.saturating_sub(Setting::BAND_SQUARES).into()),
    };
    let ys = || lining.squares.iter().map(|square| square.y);
    let rows = [ys().fold(i32::MAX, i32::min), ys().fold(0, i32::max) + 1];
    // The stretch starts at another speed than it did. A limit that rules hits out saves much time.
    for extra in [
        Score { steps: 12, fuel: 12, wall_hits: 0 },
        Score { steps: 200, fuel: 200, wall_hits: 20 },
    ] {
        let (limit, vectors) =
            (prices.of(old).saturating_add(prices.of(extra)), task.options.vectors);
        let mut scan =
            Scan::new(Setting { course, prices, limit, remaining_cost, rows, vectors }, task.run)?;
        if scan.search(task.run).into_result()?.is_some() {
            return Ok(Some(course.states_after(&scan.jets(task.run)?)));
        }
    }
    Ok(None)
}

/// The stops that `states` touch, and then the square where they end unless that ends the course.
fn stops_along(course: &Course, states: &[State]) -> Vec<Square> {
    let (first, last) = (states[0], states[states.len() - 1]);
    let touched = course.stages.stops_between(first.stage, last.stage);
    let waypoint = (last.stage != course.stages.done()).then(|| last.robot.position.square());
    touched.iter().copied().chain(waypoint).collect()
}

/// A bound by straight lines, which shuts out the squares beyond the tube.
struct Lining<'a> {
    stops: &'a [Square],
    /// By stage, the steps after its stop.
    later: Vec<u32>,
    squares: FxHashSet<Square>,
}

impl<'a> Lining<'a> {
    fn new(course: &'a Course, states: &[State], radius: i32) -> Lining<'a> {
        let stops = course.stages.stops();
        let mut later = vec![0; stops.len()];
        for stage in (1..stops.len()).rev() {
            later[stage - 1] =
                later[stage] + stops[stage - 1].moves_to(stops[stage]).saturating_sub(2);
        }
        let around = |state: &State| {
            let (centre, span) = (state.robot.position.square(), -radius..=radius + 1);
            span.clone()
                .flat_map(move |down| span.clone().map(move |right| centre.offset(right, down)))
        };
        let start = course.start.position.square();
        Lining { stops, later, squares: states.iter().flat_map(around).chain([start]).collect() }
    }

    fn steps_to_go(&self, Stage(stage): Stage, square: Square) -> u32 {
        match self.stops.get(usize::from(stage)) {
            _ if !self.squares.contains(&square) => UNREACHABLE,
            Some(&stop) => square.moves_to(stop).saturating_sub(1) + self.later[usize::from(stage)],
            None => 0,
        }
    }
}

impl StepsToGo for Lining<'_> {
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let steps = self.steps_to_go(stage, square);
        move |_| steps
    }
}
