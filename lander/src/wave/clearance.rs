//! Where in a tile each move is clear of stone.

use bytemuck::{Pod, Zeroable};
use engine::system::prefetch;

use super::motion::Motion;
use super::plane::{COLUMNS, Plane, ROWS};
use super::tile::Tile;
use crate::world::{Cave, MAX_SPEED, Position, SQUARE_PIXELS, Square, Velocity, room_along};

const WIDTH: i32 = COLUMNS + 2 * MAX_SPEED;
const HEIGHT: usize = (ROWS + 2 * MAX_SPEED) as usize;

/// The positions where the robot fits, in and around a tile. There is a copy for each horizontal
/// move, so that the plane for any velocity is one load.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Clearance {
    by_move: [[u32; HEIGHT]; Velocity::SPAN],
    near_stone: u32,
}

impl Clearance {
    #[inline(always)]
    pub fn survey(&mut self, tile: Tile, cave: &Cave) {
        let origin = tile.corner() + Velocity { x: -MAX_SPEED, y: -MAX_SPEED };
        let first = origin.square();
        let lines: [u64; 6] =
            std::array::from_fn(|down| fits_along(origin.x, first.y + down as i32, cave));
        let rows: [u64; HEIGHT] = std::array::from_fn(|row| {
            let (y, side) = ((origin.y - first.corner().y) as usize + row, SQUARE_PIXELS as usize);
            lines[y / side] & lines[y.div_ceil(side)]
        });
        self.near_stone = rows.iter().any(|&row| row != (1 << WIDTH) - 1).into();
        for (shift, copy) in self.by_move.iter_mut().enumerate() {
            *copy = rows.map(|row| (row >> shift) as u32);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        if self.is_near_stone() {
            self.by_move.as_flattened().iter().step_by(ROWS as usize).for_each(prefetch);
        }
    }

    /// Whether any move from the tile can end in stone.
    #[inline(always)]
    pub fn is_near_stone(&self) -> bool {
        self.near_stone != 0
    }

    /// The positions from which a move at `velocity` ends clear of stone.
    #[inline(always)]
    pub fn clear_at(&self, motion: Motion) -> Plane {
        let Velocity { x, y } = motion.velocity();
        let rows = &self.by_move[(x + MAX_SPEED) as usize][(y + MAX_SPEED) as usize..];
        let mut plane = Plane::EMPTY;
        plane.0.copy_from_slice(&rows[..ROWS as usize]);
        plane
    }
}

/// A bit for each of [`WIDTH`] pixels from `left`: whether the robot fits there on a row of squares.
fn fits_along(left: i32, row: i32, cave: &Cave) -> u64 {
    let first = Square { x: Position { x: left, y: 0 }.square().x, y: row };
    let fits = room_along(7, |right| cave.is_open(first.offset(right, 0)));
    (fits >> (left - first.corner().x)) as u64 & ((1 << WIDTH) - 1)
}
