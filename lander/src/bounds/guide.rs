//! How far a square is from the end of a course, along ways that are easy to fly.

use std::sync::OnceLock;

use engine::{Halt, Run};

use super::{Corners, Distances};
use crate::model::{Course, Stage};
use crate::world::{Cave, Square};

/// The legs that are kept from the first measuring. The others are measured again when needed.
const LEGS_KEPT: usize = 4;

/// Distances for a course whose stops come in order. They steer searches, and bound nothing.
///
/// Each leg covers only the squares near it, and is held only while it is in use.
pub struct Guide<'a> {
    course: &'a Course<'a>,
    run: &'a Run,
    /// How much farther from its stop than its start a leg reaches.
    margin: u32,
    legs: Vec<OnceLock<Result<Distances, Halt>>>,
    /// By stage, the length of the legs that follow.
    later: Vec<u64>,
    first_held: usize,
}

impl<'a> Guide<'a> {
    /// Measures `course`'s legs.
    pub fn new(course: &'a Course<'a>, margin: u32, run: &'a Run) -> Result<Guide<'a>, Halt> {
        let count = course.stages.stops().len();
        let legs = std::iter::repeat_with(OnceLock::new).take(count).collect();
        let mut guide =
            Guide { course, run, margin, legs, later: vec![0; count + 2], first_held: 0 };
        let length = |&leg: &usize| {
            let distances = guide.measure(leg)?;
            let length = distances.from(guide.start_of(leg));
            if leg < LEGS_KEPT {
                guide.legs[leg].get_or_init(|| Ok(distances));
            }
            Ok(u64::from(length))
        };
        let lengths =
            run.try_map(&Vec::from_iter(0..count), Distances::bytes_in(course.cave), length)?;
        for leg in (1..count).rev() {
            guide.later[leg - 1] = guide.later[leg] + lengths[leg];
        }
        Ok(guide)
    }

    /// The distances to the stop that `stage` awaits, or `None` if it awaits none.
    #[inline]
    pub fn leg(&self, stage: Stage) -> Result<Option<&Distances>, Halt> {
        let Some(leg) = self.legs.get(usize::from(stage.0)) else { return Ok(None) };
        leg.get_or_init(|| self.measure(stage.0.into())).as_ref().map(Some).map_err(Halt::clone)
    }

    /// The length of the legs after `stage`'s.
    #[inline]
    pub fn after(&self, stage: Stage) -> u64 {
        self.later[usize::from(stage.0)]
    }

    /// Frees the legs whose stops are farther than `distance` from the end.
    pub fn forget_beyond(&mut self, distance: u64) {
        while self.later[self.first_held] > distance {
            self.legs[self.first_held].take();
            self.first_held += 1;
        }
    }

    fn start_of(&self, leg: usize) -> Square {
        let previous = leg.checked_sub(1).map(|leg| self.course.stages.stops()[leg]);
        previous.unwrap_or(self.course.start.position.square())
    }

    fn measure(&self, leg: usize) -> Result<Distances, Halt> {
        let (start, stop) = (self.start_of(leg), self.course.stages.stops()[leg]);
        Guide::measure_leg(start, stop, self.margin, self.course.cave, self.run)
    }

    /// The distances of a leg by itself. It jumps between corners only where there is no other way.
    pub fn measure_leg(
        start: Square,
        stop: Square,
        margin: u32,
        cave: &Cave,
        run: &Run,
    ) -> Result<Distances, Halt> {
        let spread = |corners| Distances::around(stop, &[start], margin, cave, corners, run);
        let easy = Some(spread(Corners::Avoid)?).filter(|easy| easy.known(start).is_some());
        easy.map_or_else(|| spread(Corners::Cut), Ok)
    }
}
