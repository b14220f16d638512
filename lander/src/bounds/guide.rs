//! How far a square is from the end of a course, along ways that are easy to fly.

use std::ops::Range;
use std::sync::OnceLock;

use engine::memory::Reservation;
use engine::{Halt, Run};

use super::{Corners, Distances};
use crate::model::{Course, Stage, Touched};
use crate::world::{Cave, Square};

/// The legs that are kept from the first measuring. The others are measured again when needed.
const LEGS_KEPT: usize = 4;
/// How much longer than the given leg to a stop another order's may be, in squares.
const MOST_DETOUR: u32 = 100;
/// The length of a leg that is longer still.
const TOO_FAR: u64 = 1 << 32;

/// Distances by the best order that a course allows. They steer searches, and bound nothing.
///
/// Each leg covers only the squares near it, and is held only while it is in use.
pub struct Guide<'a> {
    course: &'a Course<'a>,
    run: &'a Run,
    corners: Corners,
    /// How many stops may come first.
    choices: usize,
    /// How much farther from its stop than its start a leg reaches.
    margin: u32,
    legs: Vec<OnceLock<Result<Distances, Halt>>>,
    /// By [`Guide::place`], the length of the legs that follow a touch.
    later: Vec<u64>,
    first_held: usize,
    _memory: Reservation,
}

/// One way on from a stage.
pub struct Way {
    stop: usize,
    /// The length of the legs after that stop.
    pub later: u64,
}

impl<'a> Guide<'a> {
    /// Measures `course`'s legs.
    pub fn new(
        course: &'a Course<'a>,
        margin: u32,
        corners: Corners,
        run: &'a Run,
    ) -> Result<Guide<'a>, Halt> {
        let (stages, stops) = (&course.stages, course.stages.stops());
        let choices = stages.awaited(Stage::FIRST).count();
        let pairs = stops[..choices].iter().flat_map(|a| stops.iter().map(|&b| a.moves_to(b)));
        let detour = if choices > 1 { pairs.fold(0, u32::max).min(MOST_DETOUR) } else { 0 };
        let places = stages.rule().touches();
        let mut guide = Guide {
            _memory: run.budget().reserve(places * size_of::<u64>())?,
            course,
            run,
            corners,
            choices,
            margin: margin.saturating_add(detour),
            legs: stops.iter().map(|_| OnceLock::new()).collect(),
            later: vec![0; places],
            first_held: 0,
        };
        let lengths_to = |&stop: &usize| {
            let leg = guide.measure(stop)?;
            let length = |from: usize| leg.known(stops[from]).map_or(TOO_FAR, u64::from);
            let lengths: Vec<u64> = guide.before(stop).map(length).collect();
            if stop < LEGS_KEPT.max(choices) {
                guide.legs[stop].get_or_init(|| Ok(leg));
            }
            Ok(lengths)
        };
        let all = Vec::from_iter(0..stops.len());
        let lengths = run.try_map(&all, Distances::bytes_in(course.cave), lengths_to)?;
        // A touch always leads to a higher stage.
        for stage in (0..stages.done().0).rev().map(Stage) {
            for (from, next) in stages.awaited(stage) {
                let by = |(stop, _): (usize, Stage)| {
                    lengths[stop][from - guide.before(stop).start]
                        + guide.later[guide.place(next, stop)]
                };
                let (place, later) = (guide.place(stage, from), stages.awaited(next).map(by).min());
                guide.later[place] = later.unwrap_or(0);
            }
        }
        Ok(guide)
    }

    /// The ways on from `stage`. After the last stop there is none, but to the course's own end.
    #[inline]
    pub fn ways(&self, stage: Stage) -> impl Iterator<Item = Way> {
        let Course { stages, end, .. } = self.course;
        let to_end = end.filter(|_| stage == stages.done()).map(|_| self.legs.len() - 1);
        let stops = stages.awaited(stage).map(|(stop, _)| stop).chain(to_end);
        stops.map(move |stop| Way { stop, later: self.later[self.place(stage, stop)] })
    }

    /// The length of the whole course.
    pub fn length(&self) -> Result<u64, Halt> {
        let start = self.course.start.position.square();
        let by = |way: Way| Ok(way.later + u64::from(self.leg(&way)?.from(start)));
        self.ways(Stage::FIRST).try_fold(u64::MAX, |least, way| by(way).map(|own| least.min(own)))
    }

    /// The distances to `way`'s stop.
    #[inline]
    pub fn leg(&self, way: &Way) -> Result<&Distances, Halt> {
        self.legs[way.stop].get_or_init(|| self.measure(way.stop)).as_ref().map_err(Halt::clone)
    }

    /// Frees the legs whose stops are farther than `distance` from the end, by any order.
    pub fn forget_beyond(&mut self, distance: u64) {
        loop {
            // No stop in any order is nearer to the end than the first that must follow them.
            let stop = self.first_held.max(if self.choices > 1 { self.choices } else { 0 });
            if self.later.get(self.place(Stage::FIRST, stop)).is_none_or(|&own| own <= distance) {
                return;
            }
            self.legs[self.first_held].take();
            self.first_held += 1;
        }
    }

    /// Where the touch of `stop` at `stage` is listed.
    #[inline]
    fn place(&self, Stage(stage): Stage, stop: usize) -> usize {
        self.course.stages.rule().touch(Touched(stage.into()), stop)
    }

    /// The stops that may come just before `stop`.
    fn before(&self, stop: usize) -> Range<usize> {
        if stop <= self.choices { 0..self.choices } else { stop - 1..stop }
    }

    fn measure(&self, stop: usize) -> Result<Distances, Halt> {
        let (stops, start) = (self.course.stages.stops(), self.course.start.position.square());
        let from = stop.checked_sub(1).map_or(start, |previous| stops[previous]);
        Guide::measure_leg(from, stops[stop], self.margin, self.corners, self.course.cave, self.run)
    }

    /// The distances of a leg by itself. It cuts corners only where `corners` leaves no way.
    pub fn measure_leg(
        start: Square,
        stop: Square,
        margin: u32,
        corners: Corners,
        cave: &Cave,
        run: &Run,
    ) -> Result<Distances, Halt> {
        let spread = |corners| Distances::around(stop, &[start], margin, cave, corners, run);
        let easy = Some(spread(corners)?).filter(|easy| easy.known(start).is_some());
        easy.map_or_else(|| spread(Corners::Cut), Ok)
    }
}
