//! The positions in one cell and one band of rows, and the stone and the stops that they meet.

use std::ops::RangeInclusive;

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::lanes::HEIGHT;
use crate::world::{Cave, MAX_SPEED, Position, SQUARE_PIXELS, Square, room_along};

/// How far a robot can be from a stop's corner, on each axis, and touch it.
pub const REACH: i32 = SQUARE_PIXELS - 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Strip {
    pub cell: i32,
    pub band: i32,
}

impl Strip {
    pub fn holding(position: Position, cell_width: i32) -> Strip {
        Strip { cell: position.x.div_euclid(cell_width), band: position.y.div_euclid(HEIGHT) }
    }

    /// Its upper left pixel.
    #[inline]
    pub fn corner(self, cell_width: i32) -> Position {
        Position { x: self.cell * cell_width, y: self.band * HEIGHT }
    }

    /// The strips in which a robot may touch `stop`, each with the rows.
    pub fn touching(stop: Square, cell_width: i32) -> impl Iterator<Item = (Strip, u64)> {
        let Position { x, y } = stop.corner();
        let [first, last] =
            [-REACH, REACH].map(|by| Strip::holding(Position { x: x + by, y: y + by }, cell_width));
        let strips = iproduct!(first.cell..=last.cell, first.band..=last.band);
        let strips = strips.map(|(cell, band)| Strip { cell, band });
        strips.map(move |strip| (strip, strip.rows_touching(stop, cell_width)))
    }

    /// The rows in which a robot may touch `stop`.
    #[inline]
    pub fn rows_touching(self, stop: Square, cell_width: i32) -> u64 {
        let (own, Position { x, y }) = (self.corner(cell_width), stop.corner());
        let above = |y: i32| ((1_u128 << (y - own.y).clamp(0, HEIGHT)) - 1) as u64;
        let is_beside = own.x <= x + REACH && x - REACH < own.x + cell_width;
        if is_beside { above(y + REACH + 1) & !above(y - REACH) } else { 0 }
    }

    /// The squares along its left edge.
    pub fn squares(self, cell_width: i32) -> impl Iterator<Item = Square> {
        let Position { x, y } = self.corner(cell_width);
        let [first, last] = [y, y + HEIGHT - 1].map(|y| Position { x, y }.square());
        (first.y..=last.y).map(move |y| Square { y, ..first })
    }

    /// The row of a `position` that is in it.
    pub fn row(self, position: Position) -> u64 {
        1 << (position.y - self.band * HEIGHT)
    }
}

/// The stone within a move of a strip.
pub struct Stone {
    left: i32,
    cell_width: i32,
    /// For four columns of squares, and from [`MAX_SPEED`] rows above: where the robot fits.
    room: [u128; 4],
}

impl Stone {
    pub fn around(strip: Strip, cell_width: i32, cave: &Cave) -> Stone {
        let corner = strip.corner(cell_width);
        let first = Position { x: corner.x - SQUARE_PIXELS, y: corner.y - MAX_SPEED };
        let room = [0, 1, 2, 3].map(|right| {
            room_along(11, |down| cave.is_open(first.square().offset(right, down)))
                >> first.y.rem_euclid(SQUARE_PIXELS)
        });
        Stone { left: SQUARE_PIXELS + corner.x.rem_euclid(SQUARE_PIXELS), cell_width, room }
    }

    /// The rows in which the robot fits somewhere in the cell. It covers least on its first pixel.
    pub fn open(&self) -> u64 {
        (self.room_between(0, 0) >> MAX_SPEED) as u64
    }

    /// From [`MAX_SPEED`] rows above: where a move of so many `cells` could end in stone.
    pub fn blocking(&self, cells: &RangeInclusive<i32>) -> u128 {
        !self.room_between(cells.start() * self.cell_width, (cells.end() + 1) * self.cell_width - 1)
    }

    /// Where the robot fits at all the pixels from so far to so far right of the strip's corner.
    fn room_between(&self, first: i32, last: i32) -> u128 {
        let column = |right: i32| ((self.left + right) / SQUARE_PIXELS) as usize;
        self.room[column(first)..=column(last + REACH)]
            .iter()
            .fold(u128::MAX, |all, room| all & room)
    }
}

/// A stop, by its place in a list, and the rows of a strip in which a robot may touch it.
pub struct Touch {
    pub stop: usize,
    pub rows: u64,
}

/// Where a few stops can be touched.
pub struct Touches(FxHashMap<Strip, Vec<Touch>>);

impl Touches {
    pub fn of(stops: impl Iterator<Item = Square>, cell_width: i32) -> Touches {
        let mut by_strip = FxHashMap::<Strip, Vec<Touch>>::default();
        for (stop, square) in stops.enumerate() {
            for (strip, rows) in Strip::touching(square, cell_width) {
                by_strip.entry(strip).or_default().push(Touch { stop, rows });
            }
        }
        Touches(by_strip)
    }

    #[inline(always)]
    pub fn in_strip(&self, strip: Strip) -> &[Touch] {
        self.0.get(&strip).map_or(&[], Vec::as_slice)
    }
}
