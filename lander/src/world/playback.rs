//! A flight, one step at a time.

use std::slice;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::{Jets, Mission, Robot, Rules, Square, Step};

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

/// Flies jets by the plain physics, until they run out, the mission is complete or the robot crashes.
///
/// A step takes constant time, however many targets there are.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    mission: &'a Mission,
    pub(super) unflown: slice::Iter<'a, Jets>,
    pub(super) robot: Robot,
    /// Each with its index into [`Mission::targets`].
    pub(super) untouched: FxHashMap<Square, usize>,
    pub(super) standing: Standing,
}

/// Where a flight stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has a target or the base still to touch.
    Flying,
    /// Under safe rules, it has only to land.
    Returned,
    /// The mission is complete.
    Complete,
    /// Under safe rules, its last step hit stone and was no landing.
    Crashed,
}

impl<'a> Playback<'a> {
    /// Puts the robot on the base, with `jets` ahead of it.
    pub fn new(mission: &'a Mission, jets: &'a [Jets]) -> Playback<'a> {
        let untouched = mission.targets().iter().copied().zip(0..).collect();
        let robot = mission.start();
        Playback { mission, unflown: jets.iter(), robot, untouched, standing: Standing::Flying }
    }
}

impl Iterator for Playback<'_> {
    type Item = Moment;

    fn next(&mut self) -> Option<Moment> {
        if matches!(self.standing, Standing::Complete | Standing::Crashed) {
            return None;
        }
        let jets = *self.unflown.next()?;
        let step = self.robot.step(jets, self.mission.cave());
        let lands = self.robot.lands(jets, step, self.mission.cave());
        self.robot = step.robot;
        let squares = step.robot.position.touched_squares();
        let touched = squares.filter_map(|square| self.untouched.remove(&square)).collect();
        let is_back = self.untouched.is_empty() && step.robot.position.touches(self.mission.base());
        self.standing = match (self.mission.rules(), is_back || self.standing == Standing::Returned)
        {
            (Rules::Safe, _) if step.hit_wall && !lands => Standing::Crashed,
            (Rules::Safe, true) if !lands => Standing::Returned,
            (_, true) => Standing::Complete,
            (_, false) => Standing::Flying,
        };
        Some(Moment { jets, step, touched })
    }
}
