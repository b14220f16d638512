//! What a sweep works with.

use std::collections::VecDeque;

use engine::memory::{Budget, Reservation};
use engine::{Cost, Halt};
use parking_lot::Mutex;

use super::clearance::Clearance;
use super::columns::{Columns, MARGIN};
use crate::model::Stage;
use crate::scan::Setting;
use crate::scan::agenda::{Agenda, Assignment};
use crate::scan::lanes::{Lanes, Line, Speeds};
use crate::scan::pages::Pages;
use crate::scan::post::Post;
use crate::scan::rooms::Cell;
use crate::scan::tables::Table;
use crate::world::{MAX_SPEED, SQUARE_PIXELS, Square, Velocity};

/// The top speed. Within a sweep, horizontal speeds count in its heading.
pub const TOP: usize = MAX_SPEED as usize;
pub const SPAN: usize = Velocity::SPAN;
/// A robot is on its way for as many columns as its speed, and one more slot is being written.
const RING_SLOTS: usize = TOP * (TOP + 3) / 2;

/// Where a sweep's findings go.
pub enum Output<'a> {
    /// The states that leave its room go to their tables.
    Agenda(&'a Mutex<Agenda>, Option<&'a Post>),
    /// The states that it meets on the move are kept by band, for the way back.
    Log(&'a mut [Pages]),
}

/// A thread's working memory.
pub struct Scratch {
    /// The robots that are in mid-move, in the rows that they left. It is empty between sweeps.
    pub ring: Columns,
    /// One column's states with no horizontal speed.
    pub still: Columns,
    pub clearance: Clearance,
    pub bands: Vec<Band>,
    /// The bands whose still states have improved and have not moved on.
    pub unsettled: VecDeque<usize>,
    /// The bands whose still states have improved and are not in their table.
    pub unsaved: Vec<usize>,
    pub cell: Box<CellScratch>,
    memory: Reservation,
}

/// The states of the cell in work.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct CellScratch {
    /// Those of one speed that have just arrived.
    pub arrived: Speeds,
    /// After gravity and the bottom jet, by the [`place`] of their speed.
    pub lifted: [Speeds; TOP + 2],
    /// After a wall hit, by halved speed.
    pub braked: [[Line; TOP + 1]; TOP / 2 + 1],
}

/// What a sweep knows of a band.
#[derive(Clone, Copy, Default)]
pub struct Band {
    /// By column, in a circle: a bit for each speed that has left the band to arrive there.
    pub arriving: [u16; 16],
    /// The least slack that is of any use, and the column of squares that this is for.
    pub floor: Option<(i32, Cost)>,
    /// The column whose still states are in the scratch.
    pub still_x: Option<i32>,
    /// A bit for each vertical speed at which they have improved and have not moved on.
    pub unsettled: u32,
    pub is_unsaved: bool,
}

impl Scratch {
    pub fn new(budget: &Budget) -> Scratch {
        let (ring, still, clearance, bands, unsettled, unsaved) = Default::default();
        let (cell, memory) = (bytemuck::zeroed_box(), Reservation::empty(budget));
        Scratch { ring, still, clearance, bands, unsettled, unsaved, cell, memory }
    }

    /// What it takes for a room of so many bands.
    pub fn bytes_for(bands: usize) -> usize {
        let lines = (RING_SLOTS + 1) * SPAN + Clearance::COLUMNS;
        let band = lines * size_of::<Line>() + 2 * (size_of::<Band>() + size_of::<Table>());
        Columns::height_for(bands) * band + size_of::<CellScratch>()
    }

    pub fn reshape(&mut self, bands: usize) -> Result<(), Halt> {
        self.memory.cover(Scratch::bytes_for(bands))?;
        let height = Columns::height_for(bands);
        self.ring.reshape(RING_SLOTS * SPAN, height);
        self.still.reshape(SPAN, height);
        self.bands.clear();
        self.bands.resize(height, Band::default());
        Ok(())
    }
}

/// One sweep of one room. Its bands count from the top of the room's margin.
pub struct Sweep<'a, 'b, L> {
    pub lanes: L,
    pub setting: &'a Setting<'a>,
    pub work: &'a mut Assignment,
    pub scratch: &'a mut Scratch,
    pub output: Output<'b>,
    pub budget: &'a Budget,
    /// The stops near the room that end its stage, each with the stage that follows.
    pub stops: Vec<(Square, Stage)>,
    /// The column in work, and how many have come before it.
    pub x: i32,
    pub turn: usize,
    /// The lines that have been expanded.
    pub lines: u64,
}

impl<L: Lanes> Sweep<'_, '_, L> {
    /// The most bands that a step can go up or down.
    pub const REACH: usize = TOP.div_ceil(L::WIDTH.rows() as usize);

    #[inline(always)]
    pub fn cell(&self, band: usize) -> Cell {
        let room = self.work.room;
        Cell { stage: room.stage, x: self.x, band: room.first_band + band as i32 - MARGIN as i32 }
    }

    #[inline(always)]
    pub fn table(&mut self, band: usize) -> &mut Table {
        &mut self.work.tables[band - MARGIN]
    }

    /// The first of the ring's columns for the robots that arrive at `speed` in `turn`.
    #[inline(always)]
    pub fn slot(speed: usize, turn: usize) -> usize {
        (speed * (speed + 1) / 2 - 1 + usize::from(turn as u8 % (speed as u8 + 1))) * SPAN
    }

    /// The least slack that is of any use in `band` of this column.
    #[inline(always)]
    pub fn floor(&mut self, band: usize) -> Cost {
        let square = self.x.div_euclid(SQUARE_PIXELS);
        match self.scratch.bands[band].floor {
            Some((known_square, floor)) if known_square == square => floor,
            _ => self.find_floor(band, square),
        }
    }

    #[inline(never)]
    fn find_floor(&mut self, band: usize, x: i32) -> Cost {
        let (cell, rows) = (self.cell(band), L::WIDTH.rows());
        let ys = cell.band * rows / SQUARE_PIXELS..=((cell.band + 1) * rows - 1) / SQUARE_PIXELS;
        let squares = ys.map(|y| Square { x, y }).filter(|&square| {
            self.work.room.bands().contains(&cell.band) && self.setting.course.cave.is_open(square)
        });
        let remaining = squares.map(|square| (self.setting.remaining_cost)(cell.stage, square));
        let floor = remaining
            .fold(Cost::MAX, Cost::min)
            .saturating_add(self.work.floor)
            .max(self.work.least);
        self.scratch.bands[band].floor = Some((x, floor));
        floor
    }

    /// Applies gravity, with the bottom jet or without, to the states that `line` gives by their
    /// vertical speed. It returns the most slack among them.
    #[inline(always)]
    pub fn lift(lanes: L, fuel: Line, line: impl Fn(usize) -> Line, lifted: &mut Speeds) -> Cost {
        let (mut below, mut same) = (line(0), line(1));
        let mut top = lanes.max(below, same);
        lifted[0] = lanes.sub(top, fuel);
        for (lifted, index) in lifted[1..].iter_mut().zip(2..SPAN) {
            let above = line(index);
            *lifted = lanes.max(below, lanes.sub(above, fuel));
            (below, same, top) = (same, above, lanes.max(top, above));
        }
        lifted[SPAN - 1] = lanes.max(below, same);
        lanes.top(top)
    }
}

/// Where the lifted states of a horizontal speed are. They start at -1, which a jet turns round.
#[inline(always)]
pub const fn place(speed: i32) -> usize {
    (speed + 1) as usize
}

/// The vertical speed of an index into [`Speeds`].
#[inline(always)]
pub fn vertical(index: usize) -> i32 {
    index as i32 - MAX_SPEED
}
