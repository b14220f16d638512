//! What the jets and the stone do to the easier robot in a strip one square wide.

use crate::bounds::lanes::{Lanes, lane};
use crate::bounds::strip::{Stone, Strip};
use crate::world::{Cave, MAX_SPEED, SQUARE_PIXELS};

/// The stone around a strip.
pub struct Walls {
    /// The rows in which the strip's own column leaves room for the robot.
    pub open: u64,
    /// From [`MAX_SPEED`] rows above the strip: where a move could end in stone, whatever its
    /// sideways part.
    blocking: u128,
}

impl Walls {
    pub fn around(strip: Strip, cave: &Cave) -> Walls {
        let stone = Stone::around(strip, SQUARE_PIXELS, cave);
        Walls { open: stone.open(), blocking: stone.blocking(&(-1..=1)) }
    }

    /// The states from which some jets, and perhaps a wall, give the moves in `moves`.
    #[inline]
    pub fn origins(&self, moves: &Lanes) -> Lanes {
        let mut thrust = moves.within(self.open);
        // Slow speeds first, since a speed may have been halved several times.
        for speed in (1..=MAX_SPEED).flat_map(|speed| [speed, -speed]) {
            *thrust.at_mut(speed) |= thrust.at(speed / 2) & self.blocked(speed);
        }
        // Like gravity, the jet changes the speed by one.
        let after = |speed: i32| thrust.at(speed.clamp(-MAX_SPEED, MAX_SPEED));
        Lanes::by_speed(|speed| after(speed - 1) | after(speed + 1))
    }

    /// The moves that some jets, and perhaps a wall, give to `states`.
    #[inline]
    pub fn moves(&self, states: &Lanes) -> Lanes {
        let mut moves = states.coasting();
        moves.add(&states.lifted());
        for speed in (1..=MAX_SPEED).rev().flat_map(|speed| [speed, -speed]) {
            *moves.at_mut(speed / 2) |= moves.at(speed) & self.blocked(speed);
        }
        moves
    }

    #[inline(always)]
    fn blocked(&self, speed: i32) -> u64 {
        (self.blocking >> lane(speed)) as u64
    }
}
