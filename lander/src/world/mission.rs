//! A cave with a base and targets.

use super::{Cave, Robot, Square, Velocity};

/// What the robot must do: leave the base, touch every target and touch the base again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mission {
    cave: Cave,
    base: Square,
    targets: Vec<Square>,
}

impl Mission {
    /// The most targets in a mission.
    pub const MAX_TARGETS: usize = 10_000;

    /// The cave.
    pub fn cave(&self) -> &Cave {
        &self.cave
    }

    /// Where the flight starts and ends.
    pub fn base(&self) -> Square {
        self.base
    }

    /// The targets, in reading order. There is at least one, and all differ from the base.
    pub fn targets(&self) -> &[Square] {
        &self.targets
    }

    /// The robot before its first step.
    pub fn start(&self) -> Robot {
        Robot { position: self.base.corner(), velocity: Velocity::ZERO }
    }
}
