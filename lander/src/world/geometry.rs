//! Places and speeds. `x` grows to the right and `y` downward, from the map's top left.

use std::fmt;
use std::ops::Add;

/// The side of a square, and of the robot, in pixels.
pub const SQUARE_PIXELS: i32 = 10;

/// The limit on each component of a velocity, in pixels a step.
pub const MAX_SPEED: i32 = 10;

/// A square of the map, counted from 0.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Square {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Square {
    /// A key that sorts squares row by row, from the top left.
    pub(crate) fn reading_order(&self) -> (i32, i32) {
        (self.y, self.x)
    }

    /// The square's upper left pixel.
    #[inline]
    pub fn corner(self) -> Position {
        Position { x: self.x * SQUARE_PIXELS, y: self.y * SQUARE_PIXELS }
    }

    /// The moves of a chess king from here to `other`, on an empty board.
    #[inline]
    pub fn moves_to(self, other: Square) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The square `right` columns and `down` rows away.
    #[inline]
    pub fn offset(self, right: i32, down: i32) -> Square {
        Square { x: self.x + right, y: self.y + down }
    }

    /// The four squares that share an edge with this one.
    pub fn neighbours(self) -> [Square; 4] {
        [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(right, down)| self.offset(right, down))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A pixel. The robot's position is that of its upper left pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// Pixels from the left edge.
    pub x: i32,
    /// Pixels from the top edge.
    pub y: i32,
}

impl Position {
    /// The square that holds this pixel.
    #[inline]
    pub fn square(self) -> Square {
        Square { x: self.x.div_euclid(SQUARE_PIXELS), y: self.y.div_euclid(SQUARE_PIXELS) }
    }

    /// Whether a robot here overlaps `square` by at least one pixel.
    #[inline]
    pub fn touches(self, square: Square) -> bool {
        let corner = square.corner();
        (self.x - corner.x).abs() < SQUARE_PIXELS && (self.y - corner.y).abs() < SQUARE_PIXELS
    }

    /// The one, two or four squares that a robot here overlaps.
    pub fn touched_squares(self) -> impl Iterator<Item = Square> {
        let first = self.square();
        let last = Position { x: self.x + SQUARE_PIXELS - 1, y: self.y + SQUARE_PIXELS - 1 };
        let last = last.square();
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Square { x, y }))
    }
}

impl Add<Velocity> for Position {
    type Output = Position;

    #[inline]
    fn add(self, velocity: Velocity) -> Position {
        Position { x: self.x + velocity.x, y: self.y + velocity.y }
    }
}

/// Pixels a step, each component within ±[`MAX_SPEED`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Velocity {
    /// Positive to the right.
    pub x: i32,
    /// Positive downward.
    pub y: i32,
}

impl Velocity {
    /// At rest.
    pub const ZERO: Velocity = Velocity { x: 0, y: 0 };

    /// How many values each component can take.
    pub const SPAN: usize = 2 * MAX_SPEED as usize + 1;

    /// How many velocities there are.
    pub const COUNT: usize = Self::SPAN * Self::SPAN;

    /// What a wall leaves of this velocity: half, rounded toward zero.
    #[inline]
    pub const fn halved(self) -> Velocity {
        Velocity { x: self.x / 2, y: self.y / 2 }
    }

    /// The same speed in the opposite direction.
    #[inline]
    pub const fn reversed(self) -> Velocity {
        Velocity { x: -self.x, y: -self.y }
    }

    /// A number below [`Velocity::COUNT`].
    #[inline]
    pub const fn index(self) -> usize {
        ((self.y + MAX_SPEED) * Self::SPAN as i32 + self.x + MAX_SPEED) as usize
    }

    /// The inverse of [`Velocity::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Velocity {
        let (row, column) = (index / Self::SPAN, index % Self::SPAN);
        Velocity { x: column as i32 - MAX_SPEED, y: row as i32 - MAX_SPEED }
    }
}
