//! Randy Sargent's optional rules, which forbid braking on walls.

use super::{Cave, Jets, Position, Robot, SQUARE_PIXELS, Step, Velocity};

/// Which wall hits a mission allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rules {
    /// All.
    #[default]
    Contest,
    /// Only landings, and the mission ends with one.
    Safe,
}

impl Velocity {
    /// Whether a robot that meets the ground at this velocity, after its jets, lands.
    #[inline]
    pub fn is_gentle(self) -> bool {
        (-1..=1).contains(&self.x) && (0..=2).contains(&self.y)
    }
}

impl Cave {
    /// Whether there is stone under both lower corners of a robot at `position`.
    #[inline]
    pub fn supports(&self, Position { x, y }: Position) -> bool {
        let is_stone_at = |x| !self.is_open(Position { x, y: y + SQUARE_PIXELS }.square());
        is_stone_at(x) && is_stone_at(x + SQUARE_PIXELS - 1)
    }
}

impl Robot {
    /// Whether `step`, which `jets` give from here, is a landing.
    #[inline]
    pub fn lands(self, jets: Jets, step: Step, cave: &Cave) -> bool {
        let stops_dead = step.hit_wall && step.robot.velocity == Velocity::ZERO;
        stops_dead && jets.accelerate(self.velocity).is_gentle() && cave.supports(self.position)
    }
}
