//! A flight as a bounded list of frames.

use crate::world::{Flight, Jets, Mission, Playback, Replay, Robot, Score};

/// A flight with more steps than this is sampled.
const MAX_FRAMES: u64 = 200_000;

/// The robot after a step, and its totals so far.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub robot: Robot,
    pub jets: Jets,
    pub score: Score,
    pub touched: usize,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub replay: Replay,
    /// The start, every `stride`th step, and the last step.
    pub frames: Vec<Frame>,
    pub stride: u64,
}

impl Track {
    pub fn new(mission: &Mission, flight: &Flight) -> Track {
        let replay = Replay::of(mission, flight);
        let stride = replay.score.steps.div_ceil(MAX_FRAMES).max(1);
        let mut frame =
            Frame { robot: mission.start(), jets: Jets::OFF, score: Score::default(), touched: 0 };
        let mut frames = vec![frame];
        for moment in Playback::new(mission, flight.jets()) {
            frame.robot = moment.step.robot;
            frame.jets = moment.jets;
            frame.score.count(moment.jets, moment.step.hit_wall);
            frame.touched += moment.touched.len();
            if frame.score.steps.is_multiple_of(stride) || frame.score == replay.score {
                frames.push(frame);
            }
        }
        Track { replay, frames, stride }
    }
}
