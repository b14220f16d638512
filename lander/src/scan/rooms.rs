//! How the scan cuts up the map.
//!
//! A *strip* is [`STRIP`] columns of pixels, and a *band* is as many rows as a vector has lanes.
//! Where they cross is a [`Block`]. A [`Room`] is a run of a strip's blocks that no step leaves by
//! its top or its bottom.

use std::ops::Range;

use super::lanes::Width;
use crate::model::Stage;
use crate::world::{Cave, MAX_SPEED, Position, SQUARE_PIXELS, Square};

/// Wider strips have fewer edges to store, but are swept more often.
pub const STRIP: i32 = 128;

/// The way that a sweep goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    Right,
    Left,
}

impl Heading {
    pub const BOTH: [Heading; 2] = [Heading::Right, Heading::Left];

    /// That of a robot with this horizontal speed. One with none is swept with those going right.
    pub fn of(speed: i32) -> Heading {
        if speed < 0 { Heading::Left } else { Heading::Right }
    }

    #[inline(always)]
    pub fn sign(self) -> i32 {
        1 - 2 * self as i32
    }

    #[inline(always)]
    pub fn reversed(self) -> Heading {
        Heading::BOTH[1 - self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    pub stage: Stage,
    pub strip: i32,
    pub band: i32,
}

impl From<Block> for [u64; 3] {
    fn from(Block { stage, strip, band }: Block) -> [u64; 3] {
        [stage.0.into(), strip as u64, band as u64]
    }
}

impl From<[u64; 3]> for Block {
    fn from([stage, strip, band]: [u64; 3]) -> Block {
        Block { stage: Stage(stage as u16), strip: strip as i32, band: band as i32 }
    }
}

/// One column of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub stage: Stage,
    pub x: i32,
    pub band: i32,
}

impl Cell {
    /// The cell of `position`, and its lane there.
    pub fn holding(Position { x, y }: Position, stage: Stage, width: Width) -> (Cell, usize) {
        (Cell { stage, x, band: y / width.rows() }, (y % width.rows()) as usize)
    }

    #[inline(always)]
    pub fn block(self) -> Block {
        Block { stage: self.stage, strip: self.x / STRIP, band: self.band }
    }

    /// Its place in its block.
    #[inline(always)]
    pub fn column(self) -> i32 {
        self.x % STRIP
    }
}

/// Rooms sort by strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Room {
    pub strip: i32,
    pub stage: Stage,
    pub first_band: i32,
    pub end_band: i32,
}

impl Room {
    pub fn bands(self) -> Range<i32> {
        self.first_band..self.end_band
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        self.bands().map(move |band| Block { stage: self.stage, strip: self.strip, band })
    }

    /// Whether a sweep of this room with `heading` can send states to `other`.
    pub fn feeds(self, other: Room, heading: Heading) -> bool {
        (self.strip + heading.sign(), self.stage) == (other.strip, other.stage)
            && self.first_band < other.end_band
            && other.first_band < self.end_band
    }
}

/// The bands of the rooms of each strip, from the top.
pub struct Rooms(Vec<Vec<Range<i32>>>);

impl Rooms {
    /// Only what is near the `rows` of squares.
    pub fn new(cave: &Cave, rows: [i32; 2], width: Width) -> Rooms {
        let strips = 0..=(cave.width() - 1) * SQUARE_PIXELS / STRIP;
        Rooms(strips.map(|strip| rooms_in(strip, cave, rows, width.rows())).collect())
    }

    pub fn holding(&self, Block { stage, strip, band }: Block) -> Option<Room> {
        let rooms = self.0.get(usize::try_from(strip).ok()?)?;
        let bands = rooms.get(rooms.partition_point(|bands| bands.end <= band))?;
        let room = Room { strip, stage, first_band: bands.start, end_band: bands.end };
        bands.contains(&band).then_some(room)
    }

    /// The bands of each room.
    pub fn heights(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().map(ExactSizeIterator::len)
    }
}

/// The columns of squares that a step from `strip` can end in.
pub fn squares_across(strip: i32) -> Range<i32> {
    let square = |x: i32| x.div_euclid(SQUARE_PIXELS);
    square(strip * STRIP - MAX_SPEED)..square((strip + 1) * STRIP + MAX_SPEED) + 1
}

fn rooms_in(strip: i32, cave: &Cave, [first, last]: [i32; 2], rows: i32) -> Vec<Range<i32>> {
    let across = squares_across(strip);
    let (left, right) = (across.start.max(0), across.end);
    let is_open = |y| cave.open_from(Square { x: left, y }) << (32 - (right - left)) != 0;
    let has_room = |mut ys: Range<i32>| {
        let is_open = |y: i32| is_open(y / SQUARE_PIXELS);
        ys.any(|y| y >= 0 && is_open(y) && is_open(y + SQUARE_PIXELS - 1))
    };
    let mut rooms: Vec<Range<i32>> = Vec::new();
    let [first, last] = [first, last].map(|y| y.clamp(0, cave.height() - 1) * SQUARE_PIXELS / rows);
    for band in first..=last {
        let top = band * rows;
        let can_cross = has_room(top - MAX_SPEED..top) && has_room(top..top + MAX_SPEED);
        match rooms.last_mut() {
            Some(room) if can_cross => room.end = band + 1,
            _ if has_room(top..top + rows) => rooms.push(band..band + 1),
            _ => {}
        }
    }
    rooms
}
