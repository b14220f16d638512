//! The robot's three jets.

use super::{MAX_SPEED, Velocity};

const GRAVITY: i32 = 1;
const THRUST: i32 = 2;

/// The jets that are on in one step: the left (1), the bottom (2) and the right (4), added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Jets(u8);

impl Jets {
    /// No jet: the robot coasts.
    pub const OFF: Jets = Jets(0);

    /// The settings worth searching, by rising fuel. In 5 and 7 the side jets cancel out.
    pub const USEFUL: [Jets; 6] = [Jets(0), Jets(1), Jets(2), Jets(4), Jets(3), Jets(6)];

    /// The setting with this digit, if it is 7 or less.
    pub const fn from_digit(digit: u8) -> Option<Jets> {
        if digit < 8 { Some(Jets(digit)) } else { None }
    }

    /// The setting's digit, from 0 to 7.
    #[inline]
    pub const fn digit(self) -> u8 {
        self.0
    }

    /// Whether the left jet, which pushes to the right, is on.
    #[inline]
    pub const fn left(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether the bottom jet is on.
    #[inline]
    pub const fn bottom(self) -> bool {
        self.0 & 2 != 0
    }

    /// Whether the right jet, which pushes to the left, is on.
    #[inline]
    pub const fn right(self) -> bool {
        self.0 & 4 != 0
    }

    /// The fuel that one step burns: a unit for each jet.
    #[inline]
    pub const fn fuel(self) -> u32 {
        self.0.count_ones()
    }

    /// `velocity` after these jets, gravity and the speed limit.
    #[inline(always)]
    pub fn accelerate(self, velocity: Velocity) -> Velocity {
        let x = velocity.x + THRUST * (self.left() as i32 - self.right() as i32);
        let y = velocity.y + GRAVITY - THRUST * self.bottom() as i32;
        Velocity { x: x.clamp(-MAX_SPEED, MAX_SPEED), y: y.clamp(-MAX_SPEED, MAX_SPEED) }
    }
}
