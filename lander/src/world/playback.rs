//! A flight, one step at a time.

use std::slice;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::{Jets, Mission, Robot, Square, Step};

/// One step of a [`Playback`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The jets that were on.
    pub jets: Jets,
    /// What they did.
    pub step: Step,
    /// The targets touched for the first time, as rising indices into [`Mission::targets`].
    pub touched: ArrayVec<usize, 4>,
}

/// Flies jets by the plain physics, until they run out or the mission is complete.
///
/// A step takes constant time, however many targets there are.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    mission: &'a Mission,
    jets: slice::Iter<'a, Jets>,
    robot: Robot,
    untouched: FxHashMap<Square, usize>,
}

impl<'a> Playback<'a> {
    /// Puts the robot on the base, with `jets` ahead of it.
    pub fn new(mission: &'a Mission, jets: &'a [Jets]) -> Playback<'a> {
        let untouched = mission.targets().iter().copied().zip(0..).collect();
        Playback { mission, jets: jets.iter(), robot: mission.start(), untouched }
    }

    /// The robot after the steps so far.
    pub fn robot(&self) -> Robot {
        self.robot
    }

    /// Whether the steps so far complete the mission.
    pub fn is_complete(&self) -> bool {
        self.untouched.is_empty() && self.robot.position.touches(self.mission.base())
    }

    /// The targets not touched so far, as rising indices into [`Mission::targets`].
    pub fn untouched(&self) -> Vec<usize> {
        let mut targets: Vec<usize> = self.untouched.values().copied().collect();
        targets.sort_unstable();
        targets
    }

    /// The jets not flown so far.
    pub fn unflown(&self) -> &'a [Jets] {
        self.jets.as_slice()
    }
}

impl Iterator for Playback<'_> {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        if self.is_complete() {
            return None;
        }
        let jets = *self.jets.next()?;
        let step = self.robot.step(jets, self.mission.cave());
        self.robot = step.robot;
        let squares = step.robot.position.touched_squares();
        let touched = squares.filter_map(|square| self.untouched.remove(&square)).collect();
        Some(Moment { jets, step, touched })
    }
}
