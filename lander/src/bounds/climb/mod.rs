//! A lower bound on the steps that are left, which knows how slowly the robot climbs and dives.
//!
//! It is the exact count for an easier robot. That one keeps the true vertical physics, to the pixel,
//! but moves sideways by a square a step at will, and may halve its vertical speed wherever any
//! sideways motion could have hit stone. Every real step is also a step of that robot, so the bound
//! is admissible and consistent. It has 210 states in a square, where the real one has 44,100.
//!
//! The count is made backward from the goal, and only where a flight within a given number of steps
//! can be. Everywhere else it says [`UNREACHABLE`].

mod strip;

use engine::memory::{Reservation, map_bytes};
use engine::{Cost, Halt, Run};
use rustc_hash::FxHashMap;

use self::strip::{HEIGHT, Lanes, NO_LANES, Stone, Strip, lane, unmoved};
use super::StepBound;
use crate::model::{Course, Stage, StepsToGo, UNREACHABLE};
use crate::world::{Cave, Position, Robot, SQUARE_PIXELS, Square, Velocity};

const NEVER: u16 = u16::MAX;

/// The steps to go for each vertical speed, from the fastest rise.
pub type BySpeed = [u16; Velocity::SPAN];

/// The bound for bands of `ROWS` rows of pixels: the least over each band. It is consistent only
/// for single rows.
pub struct ClimbBound<const ROWS: i32> {
    strips: FxHashMap<Strip, Box<[BySpeed]>>,
    /// From this stage on there is no stop to touch, and the bound is 0.
    last_stage: Stage,
    _memory: Reservation,
}

/// What the count knows of a strip while it is being made.
struct Counting {
    seen: Lanes,
    stone: Stone,
    /// The most steps that a flight can have left here, given those that it needs to get here.
    most_left: i64,
    /// Empty until a state is counted, since many strips that are looked at are solid stone.
    steps: Box<[BySpeed]>,
}

impl<const ROWS: i32> ClimbBound<ROWS> {
    const BANDS: usize = (HEIGHT / ROWS) as usize;
    const TABLE_BYTES: usize = Self::BANDS * size_of::<BySpeed>() + 16;

    /// The most steps in a flight of `cost` through `course`, if so many can be counted.
    pub fn most_steps(course: &Course, cost: Cost) -> Option<u16> {
        let steps = cost.checked_div(course.weights.step().into())?;
        u16::try_from(steps).ok().filter(|&steps| steps < NEVER)
    }

    /// About the most that it takes for one stage in `cave`.
    pub fn stage_bytes(cave: &Cave) -> usize {
        let strips = cave.width() * (cave.height() * SQUARE_PIXELS / HEIGHT + 1);
        (strips as usize).min(2 * cave.open_squares())
            * (Self::TABLE_BYTES + 3 * size_of::<Counting>())
    }

    /// Counts for flights of up to `most_steps` through `course`, whose stops come in any order.
    /// It fails with [`Halt::Memory`] rather than take more than `most_bytes`.
    pub fn new(
        course: &Course,
        by_squares: &StepBound,
        most_steps: u16,
        most_bytes: u64,
        run: &Run,
    ) -> Result<ClimbBound<ROWS>, Halt> {
        let stages = &course.stages;
        if most_steps == NEVER || !stages.is_in_any_order() {
            return Err(Halt::Contract("the bound by climbs does not hold for this course"));
        }
        let last_stage = stages.landing().unwrap_or(stages.done());
        let mut memory = Reservation::empty(run.budget());
        let mut strips: FxHashMap<Strip, Box<Counting>> = FxHashMap::default();
        let begin = |strip: Strip| {
            let so_far =
                strip.squares().map(|square| by_squares.steps_so_far(strip.stage, square)).min();
            let most_left = i64::from(most_steps) - i64::from(so_far.unwrap_or(UNREACHABLE));
            let stone = Stone::around(strip, course.cave);
            Box::new(Counting { seen: NO_LANES, stone, most_left, steps: Box::default() })
        };

        let mut tables = 0;
        let mut states = ends(course, last_stage);
        let (mut unshifted, mut moves) = (FxHashMap::default(), FxHashMap::default());
        for steps in 0..=most_steps {
            run.check()?;
            while let Some((strip, lanes)) = states.pop() {
                let counting = strips.entry(strip).or_insert_with(|| begin(strip));
                let is_first = counting.steps.is_empty();
                let Some(fresh) = counting.settle::<ROWS>(&lanes, steps) else { continue };
                tables += usize::from(is_first);
                for (stop, stage) in stages.leading_to(strip.stage) {
                    let touching = strip.touching(stages.stops()[stop]);
                    if touching != 0 {
                        states.push((Strip { stage, ..strip }, fresh.map(|rows| rows & touching)));
                    }
                }
                for (down, part) in (-1..).zip(&unmoved(&fresh)) {
                    merge(&mut unshifted, strip.offset(0, down), part);
                }
            }
            for (strip, lanes) in unshifted.drain() {
                (-1..=1).for_each(|right| merge(&mut moves, strip.offset(right, 0), &lanes));
            }
            let front = 3 * map_bytes::<Strip, Lanes>(moves.len());
            let len = strips.len() + moves.len();
            let counts = len * (size_of::<Counting>() + 16) + 2 * map_bytes::<Strip, usize>(len);
            let bytes = (tables + moves.len()) * Self::TABLE_BYTES + counts + front;
            if bytes as u64 > most_bytes {
                return Err(Halt::Memory);
            }
            memory.cover(bytes)?;
            for (strip, lanes) in moves.drain() {
                let counting = strips.entry(strip).or_insert_with(|| begin(strip));
                if i64::from(steps) < counting.most_left {
                    states.push((strip, counting.stone.origins(&lanes)));
                }
            }
            if states.is_empty() {
                break;
            }
        }
        let reached = strips.into_iter().filter(|(_, counting)| !counting.steps.is_empty());
        let strips = reached.map(|(strip, counting)| (strip, counting.steps)).collect();
        let kept = tables * Self::TABLE_BYTES + map_bytes::<Strip, Box<[BySpeed]>>(tables);
        memory.resize(kept.min(memory.bytes()))?;
        Ok(ClimbBound { strips, last_stage, _memory: memory })
    }

    /// The bound in the column of squares and the band of rows that `position` is in.
    #[inline]
    pub fn at(&self, position: Position, stage: Stage) -> &BySpeed {
        if stage >= self.last_stage {
            return &[0; _];
        }
        let band = (position.y.rem_euclid(HEIGHT) / ROWS) as usize;
        self.strips.get(&Strip::holding(position, stage)).map_or(&[NEVER; _], |bands| &bands[band])
    }

    /// An entry of the table as a number of steps, or [`UNREACHABLE`].
    #[inline]
    pub fn widen(steps: u16) -> u32 {
        if steps == NEVER { UNREACHABLE } else { steps.into() }
    }
}

impl StepsToGo for ClimbBound<1> {
    #[inline]
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let Position { x, y: top } = square.corner();
        let rows: [&BySpeed; SQUARE_PIXELS as usize] =
            std::array::from_fn(|down| self.at(Position { x, y: top + down as i32 }, stage));
        move |robot| Self::widen(rows[(robot.position.y - top) as usize][lane(robot.velocity.y)])
    }
}

impl Counting {
    /// Counts the states in `lanes` that are new and in time, and returns them if there are any.
    #[inline]
    fn settle<const ROWS: i32>(&mut self, lanes: &Lanes, steps: u16) -> Option<Lanes> {
        let fresh: Lanes =
            std::array::from_fn(|speed| lanes[speed] & self.stone.open & !self.seen[speed]);
        if i64::from(steps) > self.most_left || is_empty(&fresh) {
            return None;
        }
        if self.steps.is_empty() {
            self.steps = vec![[NEVER; _]; ClimbBound::<ROWS>::BANDS].into();
        }
        for (speed, mut rows) in fresh.into_iter().enumerate() {
            self.seen[speed] |= rows;
            while rows != 0 {
                let band = rows.trailing_zeros() as i32 / ROWS;
                let known = &mut self.steps[band as usize][speed];
                *known = steps.min(*known);
                rows &= !(((1 << ROWS) - 1) << (band * ROWS));
            }
        }
        Some(fresh)
    }
}

/// The states whose touch leads to `last_stage`.
fn ends(course: &Course, last_stage: Stage) -> Vec<(Strip, Lanes)> {
    let mut states = Vec::new();
    for (stop, stage) in course.stages.leading_to(last_stage) {
        let stop = course.stages.stops()[stop];
        let centre = Strip::holding(stop.corner(), stage);
        let strips =
            (-1..=0).flat_map(|right| (-1..=1).map(move |down| centre.offset(right, down)));
        states.extend(strips.map(|strip| (strip, [strip.touching(stop); _])));
    }
    states
}

#[inline(always)]
fn is_empty(lanes: &Lanes) -> bool {
    lanes.iter().fold(0, |any, rows| any | rows) == 0
}

#[inline(always)]
fn merge(strips: &mut FxHashMap<Strip, Lanes>, strip: Strip, lanes: &Lanes) {
    if !is_empty(lanes) {
        let known = strips.entry(strip).or_insert(NO_LANES);
        known.iter_mut().zip(lanes).for_each(|(known, rows)| *known |= rows);
    }
}
