//! Flies windows of a flight anew in a beam, which chooses the order of their targets as it goes.

use engine::layered::Bounded;
use engine::{Cost, Halt, Passes, Path, Shortcut, improve_by};

use super::filters::{self, fly};
use super::prices::{are_hits_prohibitive, wave_courses, width_like};
use crate::bounds::Corners;
use crate::methods::Task;
use crate::methods::task::Flown;
use crate::model::{Course, Stage, Stages};
use crate::world::{Flight, Jets, Mission, Robot, Square, Weights};

/// The width to which a crowded beam may narrow, as for fewest steps.
const LEAST_WIDTH: u32 = 2;

/// How hard a repair tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Effort {
    /// The most steps in a window.
    pub steps: u32,
    /// The legs in an average window, if that makes it shorter.
    pub legs: u32,
    /// The width of the beam, in squares.
    pub width: u32,
    /// The most tiles in it, which sets its time.
    pub tiles: u32,
    pub passes: u32,
}

impl Effort {
    /// What one window needs to run well: its legs, and the tiles of its beam.
    fn window_bytes(self) -> usize {
        (16 << 20) + self.tiles as usize * (64 << 10)
    }
}

/// The flight after a step.
struct Moment {
    jets: Jets,
    robot: Robot,
    /// The stops that the flight counts on touching here.
    touched: Vec<Square>,
    is_last: bool,
}

/// Hands each cheaper flight on the way to `on_gain`.
pub fn repair(
    task: &Task,
    flight: &Flight,
    effort: Effort,
    on_gain: impl Fn(Vec<Jets>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let Flown { course, _memory, .. } = task.flown(flight)?;
    let states = moments(&course, flight.jets());
    let mut path = Path { cost: cost_of(&course, &states), states };
    let (steps, legs) = (flight.jets().len(), task.mission.targets().len() + 1);
    let longest =
        (steps * effort.legs as usize).div_ceil(legs).clamp(1, effort.steps.max(1) as usize);
    // Windows of one length keep the threads equally busy.
    let moves = steps.div_ceil(steps.div_ceil(longest).max(1));
    let passes = Passes { moves, bytes: effort.window_bytes(), most: effort.passes as usize };
    improve_by(
        |window| shortcut(task, &course, window, effort),
        &mut path,
        passes,
        task.run,
        |path| on_gain(path.states[1..].iter().map(|moment| moment.jets).collect()),
    )
}

fn shortcut(
    task: &Task,
    whole: &Course,
    window: &[Moment],
    effort: Effort,
) -> Result<Option<Shortcut<Moment>>, Halt> {
    let course = course_of(window, whole, task.mission);
    let hits = cost_of(&Course { weights: Weights::WALLS, ..course.clone() }, window);
    let is_done_with_hits = hits == 0 && are_hits_prohibitive(course.weights);
    let mut best: Option<Vec<Moment>> = None;
    for rounded in wave_courses(&course).take(if is_done_with_hits { 1 } else { 2 }) {
        // A jump between corners can lure a beam to its death, so it gets one of its own.
        let mut shortest = u64::MAX;
        for corners in [Corners::Avoid, Corners::Leap] {
            let guide = filters::guide(&rounded, effort.width, corners, task.run)?;
            let length = guide.length()?;
            let known = best.as_deref().unwrap_or(window);
            let limit = cost_of(&rounded, known).checked_sub(1);
            let Some(limit) = limit.filter(|_| length < shortest) else { continue };
            shortest = length;
            let least_width = width_like(LEAST_WIDTH, rounded.weights, task.mission.rules());
            let beam = filters::beam_along(guide, &rounded, effort.width)
                .at_most(effort.tiles as usize, least_width.into());
            let gaining = Bounded { limit, remaining_cost: |_| Ok(0) };
            let found = fly(task, &rounded, (gaining, beam))?.map(|jets| moments(&course, &jets));
            let is_gain = |found: &Vec<Moment>| cost_of(&course, found) < cost_of(&course, known);
            best = found.filter(is_gain).or(best);
        }
    }
    Ok(best.map(|mut states| {
        let gain = cost_of(&course, window) - cost_of(&course, &states);
        states[0].jets = window[0].jets;
        states[0].touched.splice(..0, window[0].touched.iter().copied());
        Shortcut { states, replaced_moves: window.len() - 1, gain, is_optimal: true }
    }))
}

/// From the window's first robot, by its stops, to its last robot or to the end of the mission.
fn course_of<'a>(window: &[Moment], whole: &Course<'a>, mission: &Mission) -> Course<'a> {
    let (first, last) = (&window[0], &window[window.len() - 1]);
    let mut stops: Vec<Square> = window[1..].iter().flat_map(|at| &at.touched).copied().collect();
    let is_unordered = |&&stop: &&Square| stop != mission.base() && !mission.itinerary().in_order;
    let unordered = stops.iter().filter(is_unordered).count();
    let end = (!last.is_last).then_some(last.robot);
    // This one shows the beam the way.
    stops.extend(end.map(|end| end.position.square()));
    let lands = last.is_last && whole.stages.landing().is_some();
    let stages = Stages::partly_in_order(stops, unordered).then_landing(lands);
    Course { start: first.robot, stages, end, ..*whole }
}

fn moments(course: &Course, jets: &[Jets]) -> Vec<Moment> {
    let (stages, mut stage, mut robot) = (&course.stages, Stage::FIRST, course.start);
    let stops = &stages.stops()[..stages.stops().len() - usize::from(course.end.is_some())];
    let moment = |step: usize| {
        let fired = step.checked_sub(1).map(|step| jets[step]);
        robot = fired.map_or(robot, |jets| robot.step(jets, course.cave).robot);
        let touch = |(stop, next): (usize, Stage)| {
            stops.get(stop).filter(|&&stop| robot.position.touches(stop)).map(|&stop| (stop, next))
        };
        let mut touched = Vec::new();
        while let Some((stop, next)) = stages.awaited(stage).find_map(touch) {
            touched.push(stop);
            stage = next;
        }
        let is_last = step == jets.len() && course.end.is_none();
        Moment { jets: fired.unwrap_or(Jets::USEFUL[0]), robot, touched, is_last }
    };
    (0..=jets.len()).map(moment).collect()
}

fn cost_of(course: &Course, moments: &[Moment]) -> Cost {
    let step = |[from, to]: &[Moment; 2]| {
        course.weights.of_step(to.jets, from.robot.step(to.jets, course.cave).hit_wall)
    };
    moments.array_windows().map(step).sum()
}
