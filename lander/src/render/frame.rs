//! A flight as the robot's state and totals after each step.

use std::iter;

use crate::world::{Flight, Jets, Mission, Playback, Robot, Score};

/// The robot after a step, and its totals so far.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub robot: Robot,
    pub jets: Jets,
    pub score: Score,
    pub touched: usize,
}

/// What happened in one step alone.
#[derive(Default)]
pub struct Events {
    pub hit_wall: bool,
    /// As indices into [`Mission::targets`].
    pub touched: Vec<usize>,
}

/// The start, and then each step that is scored.
pub fn frames<'a>(
    mission: &'a Mission,
    flight: &'a Flight,
) -> impl Iterator<Item = (Frame, Events)> {
    let start =
        Frame { robot: mission.start(), jets: Jets::OFF, score: Score::default(), touched: 0 };
    let steps = Playback::new(mission, flight.jets()).scan(start, |frame, moment| {
        frame.robot = moment.step.robot;
        frame.jets = moment.jets;
        frame.score.count(moment.jets, moment.step.hit_wall);
        frame.touched += moment.touched.len();
        Some((*frame, Events { hit_wall: moment.step.hit_wall, touched: moment.touched }))
    });
    iter::once((start, Events::default())).chain(steps)
}
