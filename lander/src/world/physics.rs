//! One step of the robot. Every faster form of the physics is tested against this one.

use super::{Jets, Position, Terrain, Velocity};

/// The robot between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Robot {
    /// Its upper left pixel.
    pub position: Position,
    /// The move that brought it there.
    pub velocity: Velocity,
}

/// What one step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The robot after the step.
    pub robot: Robot,
    /// Whether stone halved its velocity at least once.
    pub hit_wall: bool,
}

impl Robot {
    /// Fires `jets` for one step.
    #[inline(always)]
    pub fn step(self, jets: Jets, terrain: &impl Terrain) -> Step {
        let mut velocity = jets.accelerate(self.velocity);
        let mut hit_wall = false;
        while !terrain.fits(self.position + velocity) && velocity != Velocity::ZERO {
            velocity = velocity.halved();
            hit_wall = true;
        }
        Step { robot: Robot { position: self.position + velocity, velocity }, hit_wall }
    }
}
