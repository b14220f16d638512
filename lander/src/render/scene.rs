//! What a picture shows.

use super::frame::{Frame, frames};
use crate::formats::Map;
use crate::world::{Cave, Flight, Itinerary, Mission, Replay, Square};

/// A flight with more steps than this is sampled.
const MAX_FRAMES: u64 = 200_000;

/// A mission, and perhaps a flight, ready to draw.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The stone and the open squares.
    pub cave: &'a Cave,
    pub(super) base: Option<Square>,
    /// The targets.
    pub targets: &'a [Square],
    pub(super) itinerary: Itinerary,
    replay: Option<Replay>,
    /// The start, every `stride`th step, and the last step.
    pub(super) frames: Vec<Frame>,
    pub(super) stride: u64,
}

impl<'a> Scene<'a> {
    /// Flies `flight`, which need not complete the mission.
    pub fn new(mission: &'a Mission, flight: Option<&Flight>) -> Scene<'a> {
        let replay = flight.map(|flight| Replay::of(mission, flight));
        let steps = replay.as_ref().map_or(0, |replay| replay.score.steps);
        let stride = steps.div_ceil(MAX_FRAMES).max(1);
        let frames = flight.map_or(Vec::new(), |flight| sample(mission, flight, steps, stride));
        let (cave, targets, itinerary) = (mission.cave(), mission.targets(), mission.itinerary());
        Scene { cave, base: Some(mission.base()), targets, itinerary, replay, frames, stride }
    }

    /// A map that may still lack a base or targets. Those that it has must lie within the cave.
    pub fn of_map(Map { cave, base, targets }: &'a Map) -> Scene<'a> {
        let (itinerary, frames) = (Itinerary::default(), Vec::new());
        Scene { cave, base: *base, targets, itinerary, replay: None, frames, stride: 1 }
    }

    /// What the flight achieves, if there is one.
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    /// The targets to number, as indices, first to last.
    pub(super) fn order(&self) -> Vec<usize> {
        if self.itinerary.in_order {
            return (0..self.targets.len()).collect();
        }
        self.replay().map_or(Vec::new(), |replay| replay.touched.clone())
    }
}

fn sample(mission: &Mission, flight: &Flight, steps: u64, stride: u64) -> Vec<Frame> {
    (frames(mission, flight).map(|(frame, _)| frame))
        .filter(|frame| frame.score.steps.is_multiple_of(stride) || frame.score.steps == steps)
        .collect()
}
