//! The addresses of tiles, which set the order of their visits within a layer.
//!
//! When steps are free, a layer must follow every coasting robot to its end. Such a robot never
//! turns round sideways, and it rises before it falls. So one pass from the bottom up and one from
//! the top down, each made once leftward and once rightward, meet each tile after all those that
//! can feed it. The two sides do not feed each other, which suits two threads.

use engine::layered::{Address, Region};

use super::tile::Tile;
use crate::model::{Course, Stage};
use crate::world::Velocity;

/// One of the four sweeps of a layer.
#[derive(Clone, Copy, Default)]
pub struct Heading {
    falling: bool,
    rightward: bool,
}

impl Heading {
    pub const COUNT: usize = 4;

    #[inline(always)]
    pub fn of(velocity: Velocity) -> Heading {
        Heading { falling: velocity.y >= 0, rightward: velocity.x >= 0 }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        2 * usize::from(self.falling) + usize::from(self.rightward)
    }

    pub fn from_index(index: usize) -> Heading {
        Heading { falling: index & 2 != 0, rightward: index & 1 != 0 }
    }

    /// The heading of robots that cross to the tile `right` columns and `down` rows away.
    #[inline]
    pub fn crossing(self, right: i16, down: i16) -> Heading {
        let turn = |by: i16, otherwise| if by == 0 { otherwise } else { by > 0 };
        Heading { falling: turn(down, self.falling), rightward: turn(right, self.rightward) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Routes {
    /// Steps cost something, so a tile has one visit a layer, in any order.
    Plain,
    /// Steps are free, so a tile has an address for each heading.
    Swept,
}

impl Routes {
    #[inline]
    pub fn of(course: &Course) -> Routes {
        if course.weights.step() == 0 { Routes::Swept } else { Routes::Plain }
    }

    #[inline]
    pub fn address(self, tile: Tile, heading: Heading) -> Address {
        if self == Routes::Plain {
            return Address { pass: 0, rank: Region::from(tile).0 };
        }
        let row = u64::from(mirror(tile.row, heading.falling));
        let column = u64::from(mirror(tile.column, heading.rightward));
        let side = u64::from(heading.rightward);
        let rank = side << 48 | u64::from(tile.stage.0) << 32 | row << 16 | column;
        Address { pass: heading.falling.into(), rank }
    }

    /// The inverse of [`Routes::address`].
    #[inline]
    pub fn locate(self, Address { pass, rank }: Address) -> (Tile, Heading) {
        if self == Routes::Plain {
            return (Region(rank).into(), Heading::default());
        }
        let heading = Heading { falling: pass != 0, rightward: rank >> 48 != 0 };
        let row = mirror((rank >> 16) as u16, heading.falling);
        let column = mirror(rank as u16, heading.rightward);
        (Tile { stage: Stage((rank >> 32) as u16), row, column }, heading)
    }
}

#[inline]
fn mirror(coordinate: u16, ascending: bool) -> u16 {
    if ascending { coordinate } else { !coordinate }
}
