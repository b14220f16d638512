//! Where the robot fits in and beside a room.

use super::columns::{Columns, MARGIN};
use crate::scan::lanes::{Line, Width};
use crate::scan::rooms::{Room, squares_across};
use crate::wave::Vectors;
use crate::world::{Cave, SQUARE_PIXELS, Square};

/// Two columns of masks for each column of squares: one for its first pixel, where the robot covers
/// only that square, and one for the others.
#[derive(Default)]
pub struct Clearance {
    pub masks: Columns,
    first_square: i32,
}

impl Clearance {
    /// The most columns of masks.
    pub const COLUMNS: usize = 36;

    #[inline(always)]
    pub fn survey(&mut self, vectors: impl Vectors, room: Room, width: Width, cave: &Cave) {
        let (across, height) =
            (squares_across(room.strip), Columns::height_for(room.bands().len()));
        self.first_square = across.start;
        self.masks.reshape(Self::COLUMNS, height);
        for (index, x) in (across.start..=across.end).enumerate() {
            let top = (room.first_band - MARGIN as i32) * width.rows();
            mark_room(self.masks.bytes_mut(2 * index), x, top, width, cave);
        }
        for column in (0..2 * across.len()).step_by(2) {
            for band in 0..height {
                let (own, next) =
                    (self.masks.line(column, band), self.masks.line(column + 2, band));
                *self.masks.line_mut(column + 1, band) = vectors.and(own, next);
            }
        }
    }

    /// The column of masks for the pixels at `x`.
    #[inline(always)]
    pub fn column_at(&self, x: i32) -> usize {
        let right = (x - self.first_square * SQUARE_PIXELS) as usize;
        right / SQUARE_PIXELS as usize + right.div_ceil(SQUARE_PIXELS as usize)
    }

    /// Whether any move from `band` to `column` can end in stone.
    #[inline(always)]
    pub fn is_near_stone(
        &self,
        vectors: impl Vectors,
        width: Width,
        column: usize,
        band: usize,
    ) -> bool {
        let mut clear = Line::FULL;
        for down in [-10, -3, 3, 10] {
            clear = vectors.and(clear, self.masks.shifted(width, column, band, down));
        }
        vectors.any(vectors.minus(Line::FULL, clear))
    }
}

/// Sets the lanes of the rows, from `top` on, in which the squares of column `x` leave room.
fn mark_room(lanes: &mut [u8], x: i32, top: i32, width: Width, cave: &Cave) {
    let rows = (lanes.len() / width as usize) as i32;
    lanes.fill(0);
    for y in top.div_euclid(SQUARE_PIXELS)..=(top + rows) / SQUARE_PIXELS {
        if cave.is_open(Square { x, y }) {
            let count = if cave.is_open(Square { x, y: y + 1 }) { SQUARE_PIXELS } else { 1 };
            let byte = |down: i32| {
                (y * SQUARE_PIXELS + down - top).clamp(0, rows) as usize * width as usize
            };
            lanes[byte(0)..byte(count)].fill(u8::MAX);
        }
    }
}
