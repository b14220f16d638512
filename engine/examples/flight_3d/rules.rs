//! The Mars Rescue Mission in three dimensions.
//!
//! A voxel and the robot both measure 10 pixels each way. x runs to the right, y down and z to the
//! back. The robot starts at rest on its base, and must touch the target and then the base. One
//! shared pixel is a touch. In each step:
//!
//! 1. **Accelerate.** Gravity adds 1 to vy. Each jet that is on burns a unit of fuel, and changes the
//!    velocity by 2, away from its side. Then each component is clamped to the range −10 to 10.
//! 2. **Brake.** While the move would end in stone or outside the map, halve all three components,
//!    dropping any fraction. What lies along the way does not matter.
//! 3. **Move**, and touch.
//!
//! In a cave that is one voxel deep, the front and back jets stay off, since all they could do is
//! brake on the walls. The rules are then those of the mission in two dimensions.

use std::array::from_fn;

use engine::Cost;
use serde::{Deserialize, Serialize};

use super::map::Map;
use super::space::{Cuboid, Vector, add};

pub const PIXELS: i16 = 10;
pub const TOP_SPEED: i16 = 10;

/// The sum of the jets that are on: left 1, bottom 2, right 4, front 8 and back 16.
#[derive(Clone, Copy)]
pub struct Jets(pub u8);

impl Jets {
    pub fn fuel(self) -> Cost {
        self.0.count_ones().into()
    }

    #[inline]
    pub fn accelerate(self, velocity: Vector) -> Vector {
        let [left, bottom, right, front, back] = from_fn(|jet| 2 * i16::from(self.0 >> jet & 1));
        add(velocity, [left - right, 1 - bottom, front - back])
            .map(|v| v.clamp(-TOP_SPEED, TOP_SPEED))
    }
}

/// What a flight is to have least of.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Measure {
    Steps,
    Fuel,
}

impl Measure {
    pub fn of(self, jets: Jets) -> Cost {
        match self {
            Measure::Steps => 1,
            Measure::Fuel => jets.fuel(),
        }
    }
}

#[inline]
pub fn brake(velocity: Vector) -> Vector {
    velocity.map(|speed| speed / 2)
}

/// The positions at which the robot shares a pixel with `voxel`.
#[inline]
pub fn touching(voxel: Vector) -> Cuboid {
    let corner = voxel.map(|at| PIXELS * at);
    Cuboid { low: add(corner, [1 - PIXELS; 3]), high: add(corner, [PIXELS - 1; 3]) }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Robot {
    /// That of its top left front pixel.
    pub position: Vector,
    pub velocity: [i8; 3],
    pub has_rescued: bool,
}

pub struct Mission {
    pub map: Map,
    pub base: Vector,
    pub target: Vector,
}

impl Mission {
    pub fn start(&self) -> Robot {
        Robot { position: self.base.map(|at| PIXELS * at), velocity: [0; 3], has_rescued: false }
    }

    pub fn is_over(&self, robot: &Robot) -> bool {
        robot.has_rescued && touching(self.base).contains(robot.position)
    }

    /// The choices in a step. Opposite jets would only waste fuel.
    pub fn jets(&self) -> impl Iterator<Item = Jets> {
        const USEFUL: [u8; 18] = [0, 1, 4, 2, 3, 6, 8, 9, 12, 10, 11, 14, 16, 17, 20, 18, 19, 22];
        USEFUL[..if self.map.voxels.high[2] == 0 { 6 } else { 18 }].iter().copied().map(Jets)
    }

    #[inline]
    pub fn step(&self, robot: &Robot, jets: Jets) -> Robot {
        let mut velocity = jets.accelerate(robot.velocity.map(i16::from));
        while !self.has_room(add(robot.position, velocity)) {
            velocity = brake(velocity);
        }
        let position = add(robot.position, velocity);
        let has_rescued = robot.has_rescued || touching(self.target).contains(position);
        Robot { position, velocity: velocity.map(|v| v as i8), has_rescued }
    }

    #[inline]
    pub fn has_room(&self, position: Vector) -> bool {
        let ends = [0, PIXELS - 1].map(|end| position.map(|at| (at + end).div_euclid(PIXELS)));
        (0..8).all(|corner| self.map.is_open(from_fn(|axis| ends[corner >> axis & 1][axis])))
    }
}
