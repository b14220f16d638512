//! What a picture shows.

use crate::formats::Map;
use crate::world::{Cave, Flight, Jets, Mission, Playback, Replay, Robot, Score, Square};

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
    replay: Option<Replay>,
    /// The start, every `stride`th step, and the last step.
    pub(super) frames: Vec<Frame>,
    pub(super) stride: u64,
}

/// The robot after a step, and its totals so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub robot: Robot,
    pub jets: Jets,
    pub score: Score,
    pub touched: usize,
}

impl<'a> Scene<'a> {
    /// Flies `flight`, which need not complete the mission.
    pub fn new(mission: &'a Mission, flight: Option<&Flight>) -> Scene<'a> {
        let replay = flight.map(|flight| Replay::of(mission, flight));
        let steps = replay.as_ref().map_or(0, |replay| replay.score.steps);
        let stride = steps.div_ceil(MAX_FRAMES).max(1);
        let frames = flight.map_or(Vec::new(), |flight| frames(mission, flight, steps, stride));
        let (cave, targets) = (mission.cave(), mission.targets());
        Scene { cave, base: Some(mission.base()), targets, replay, frames, stride }
    }

    /// A map that may still lack a base or targets. Those that it has must lie within the cave.
    pub fn of_map(Map { cave, base, targets }: &'a Map) -> Scene<'a> {
        Scene { cave, base: *base, targets, replay: None, frames: Vec::new(), stride: 1 }
    }

    /// What the flight achieves, if there is one.
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }
}

fn frames(mission: &Mission, flight: &Flight, steps: u64, stride: u64) -> Vec<Frame> {
    let mut frame =
        Frame { robot: mission.start(), jets: Jets::OFF, score: Score::default(), touched: 0 };
    let mut frames = vec![frame];
    for moment in Playback::new(mission, flight.jets()) {
        frame.robot = moment.step.robot;
        frame.jets = moment.jets;
        frame.score.count(moment.jets, moment.step.hit_wall);
        frame.touched += moment.touched.len();
        if frame.score.steps.is_multiple_of(stride) || frame.score.steps == steps {
            frames.push(frame);
        }
    }
    frames
}
