//! How large a cave is drawn.

use std::f64::consts::SQRT_2;
use std::iter;

use crate::world::{Cave, Position, SQUARE_PIXELS};

/// The longer side of a cave on a screen, in dots.
const SCREEN_SIDE: i32 = 1100;
/// The longer side of the largest still, in dots.
const MAX_SIDE: i32 = 2048;
/// A still outgrows the screen before a square gets fewer dots than this.
const LEGIBLE_SQUARE: i32 = 4;
/// The most dots to a square.
const MAX_SQUARE: i32 = 48;
/// The pixels to a dot when the page is zoomed all the way in.
pub const SMALLEST_DOT: f64 = 0.05;
/// How much closer each of [`Scale::zoom_levels`] is than the one before.
pub const ZOOM_STEP: f64 = SQRT_2;
/// A cave of fewer dots than this on its longer side is too small to letter.
const THUMBNAIL_SIDE: i32 = 100;

/// Relates the mission's pixels to the picture's, which are called dots here.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    dots_per_square: f64,
    /// The side, in squares, of the smallest detail worth drawing.
    pub finest_block: i32,
}

impl Scale {
    /// Whole dots to a square, or whole squares to a dot, so that all squares look alike.
    pub fn of_still(cave: &Cave) -> Scale {
        let side = cave.width().max(cave.height());
        let dots = (SCREEN_SIDE / side).clamp(LEGIBLE_SQUARE, MAX_SQUARE).min(MAX_SIDE / side);
        let finest_block = (side + MAX_SIDE - 1) / MAX_SIDE;
        Scale { dots_per_square: f64::from(dots.max(1)) / f64::from(finest_block), finest_block }
    }

    /// About what a browser shows at first. It can zoom, so every square counts.
    pub fn of_page(cave: &Cave) -> Scale {
        let side = cave.width().max(2 * cave.height());
        Scale { dots_per_square: f64::from(SCREEN_SIDE) / f64::from(side), finest_block: 1 }
    }

    /// The scales at which the page lays out its numbers, the widest first.
    pub fn zoom_levels(cave: &Cave) -> Vec<Scale> {
        let closest = f64::from(SQUARE_PIXELS) / SMALLEST_DOT;
        let mut levels: Vec<Scale> = iter::successors(Some(closest), |dots| Some(dots / ZOOM_STEP))
            .skip(1)
            .map(|dots_per_square| Scale { dots_per_square, finest_block: 1 })
            .take_while(|level| level.dots(cave.width().max(cave.height())) >= THUMBNAIL_SIDE)
            .collect();
        levels.reverse();
        levels
    }

    pub fn pixels_per_dot(self) -> f64 {
        f64::from(SQUARE_PIXELS) / self.dots_per_square
    }

    /// The whole dots that so many `squares` cover.
    pub fn dots(self, squares: i32) -> i32 {
        (f64::from(squares) * self.dots_per_square).ceil() as i32
    }

    /// The column and row of the dot that shows `position`.
    pub fn dot_at(self, position: Position) -> [i32; 2] {
        [position.x, position.y].map(|pixels| (f64::from(pixels) / self.pixels_per_dot()) as i32)
    }
}

/// The middle of a robot or a square with this upper left `corner`.
pub fn middle(corner: Position) -> Position {
    Position { x: corner.x + SQUARE_PIXELS / 2, y: corner.y + SQUARE_PIXELS / 2 }
}
