//! A flight, one step at a time.

use std::ops::Range;
use std::slice;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Jets, Mission, Position, Robot, Rules, Square, Step};

/// One step of a [`Playback`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The jets that were on.
    pub jets: Jets,
    /// What they did.
    pub step: Step,
    /// The targets whose touch counts in this step, as rising indices into [`Mission::targets`].
    pub touched: Vec<usize>,
}

/// Flies jets by the plain physics, until they run out, the mission is complete or the robot crashes.
///
/// A step takes constant time, however many targets there are.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    mission: &'a Mission,
    pub(super) unflown: slice::Iter<'a, Jets>,
    pub(super) robot: Robot,
    pub(super) untouched: Untouched,
    pub(super) standing: Standing,
}

/// The targets that are left, as indices into [`Mission::targets`].
#[derive(Clone, Debug)]
pub(super) enum Untouched {
    InAnyOrder(FxHashMap<Square, usize>),
    InOrder(Range<usize>),
}

impl Untouched {
    fn of(mission: &Mission) -> Untouched {
        if mission.itinerary().in_order {
            Untouched::InOrder(0..mission.targets().len())
        } else {
            Untouched::InAnyOrder(mission.targets().iter().copied().zip(0..).collect())
        }
    }

    /// Takes out those of `targets` that a robot at `position` touches in their turn.
    fn touch(&mut self, position: Position, targets: &[Square]) -> Vec<usize> {
        match self {
            Untouched::InAnyOrder(left) => {
                position.touched_squares().filter_map(|square| left.remove(&square)).collect()
            }
            Untouched::InOrder(left) => {
                left.take_while_ref(|&next| position.touches(targets[next])).collect()
            }
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Untouched::InAnyOrder(left) => left.is_empty(),
            Untouched::InOrder(left) => left.is_empty(),
        }
    }

    pub(super) fn into_sorted(self) -> Vec<usize> {
        match self {
            Untouched::InAnyOrder(left) => left.into_values().sorted_unstable().collect(),
            Untouched::InOrder(left) => left.collect(),
        }
    }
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
        let (robot, untouched) = (mission.start(), Untouched::of(mission));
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
        let position = step.robot.position;
        let touched = self.untouched.touch(position, self.mission.targets());
        let has_arrived = self.untouched.is_empty()
            && self.mission.home().is_none_or(|home| position.touches(home));
        self.standing =
            match (self.mission.rules(), has_arrived || self.standing == Standing::Returned) {
                (Rules::Safe, _) if step.hit_wall && !lands => Standing::Crashed,
                (Rules::Safe, true) if !lands => Standing::Returned,
                (_, true) => Standing::Complete,
                (_, false) => Standing::Flying,
            };
        Some(Moment { jets, step, touched })
    }
}
