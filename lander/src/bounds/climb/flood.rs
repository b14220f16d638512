//! Spreads the easier robot through one stage, a step at a time.

use engine::memory::map_bytes;
use engine::{Halt, Run};
use rustc_hash::FxHashMap;

use super::allowance::{Allowance, Loan};
use super::jumps::{Barred, Jumps};
use super::walls::Walls;
use crate::bounds::lanes::{Lanes, Time, lane};
use crate::bounds::strip::Strip;
use crate::bounds::{Exit, StepBound};
use crate::model::UNREACHABLE;
use crate::world::{Cave, MAX_SPEED, SQUARE_PIXELS, Square, Velocity};

const NO_CELL: u32 = u32::MAX;

/// States of one strip that a flood reached after so many steps.
#[derive(Clone, Copy)]
pub struct Seed {
    pub steps: u16,
    pub strip: Strip,
    /// The few rows that touch a stop fit in half the bits, counted from this one.
    first_row: u8,
    rows: [u32; Velocity::SPAN],
}

impl Seed {
    /// The part of `lanes` that is in `rows`, of which there must be some.
    #[inline]
    pub fn new(steps: u16, strip: Strip, lanes: &Lanes, rows: u64) -> Seed {
        let first_row = rows.trailing_zeros() as u8;
        let rows = lanes.each_speed().map(|own| ((own & rows) >> first_row) as u32);
        Seed { steps, strip, first_row, rows }
    }

    fn lanes(&self) -> Lanes {
        Lanes::by_speed(|speed| u64::from(self.rows[lane(speed)]) << self.first_row)
    }
}

/// What one flood is asked.
pub struct Crossing<'a> {
    pub time: Time,
    /// By rising steps.
    pub seeds: &'a [&'a Seed],
    /// At most 32.
    pub exits: &'a [Exit],
    /// It goes only where a flight of so many steps can be, on its way to an exit.
    pub most_steps: u16,
}

/// States that are new to a flood.
pub struct Reached<'a> {
    pub steps: u16,
    pub strip: Strip,
    pub lanes: &'a Lanes,
    /// A bit for each exit that the strip touches.
    near: u32,
}

impl Reached<'_> {
    /// The states that touch each of the crossing's `exits`, with its index among those.
    #[inline]
    pub fn touches(&self, exits: &[Exit], stops: &[Square]) -> impl Iterator<Item = (usize, Seed)> {
        let &Reached { steps, strip, lanes, near } = self;
        let near = (0..(u32::BITS - near.leading_zeros()) as usize)
            .filter(move |exit| near >> exit & 1 != 0);
        near.filter_map(move |exit| {
            let rows = strip.rows_touching(stops[exits[exit].stop], SQUARE_PIXELS);
            let is_touched = lanes.rows() & rows != 0;
            is_touched.then(|| (exit, Seed::new(steps, strip, lanes, rows)))
        })
    }
}

/// What is known of a strip.
struct Cell {
    strip: Strip,
    /// Above, below, left and right, once they have been looked up.
    neighbours: [u32; 4],
    /// Its place in each [`Front`] that has it.
    places: [u32; 2],
    /// The flood that the next three are about.
    flood: u32,
    /// States that come after so many steps, or more, are too late.
    closing: u32,
    exits: u32,
    seen: Lanes,
    walls: Walls,
    barred: Barred,
}

/// States by their cells.
struct Front<const ID: usize>(Vec<(u32, Lanes)>);

impl<const ID: usize> Front<ID> {
    #[inline(always)]
    fn merge(&mut self, cells: &mut [Cell], cell: u32, lanes: &Lanes) {
        let place = &mut cells[cell as usize].places[ID];
        match self.0.get_mut(*place as usize) {
            Some((owner, known)) if *owner == cell => known.add(lanes),
            _ => {
                *place = self.0.len() as u32;
                self.0.push((cell, *lanes));
            }
        }
    }
}

/// One thread's means to flood. It keeps what it has learnt of the cave for the next stage.
pub struct Flood<'a> {
    cave: &'a Cave,
    by_squares: &'a StepBound,
    jumps: Jumps,
    index: FxHashMap<Strip, u32>,
    cells: Vec<Cell>,
    /// By cell and place, for the first `kept` places.
    distances: Vec<u32>,
    kept: usize,
    floods: u32,
    /// The states that have made the vertical part of a move, and those that have made all of it.
    lifted: Front<0>,
    moved: Front<1>,
    memory: Loan<'a>,
}

impl<'a> Flood<'a> {
    pub fn new(
        cave: &'a Cave,
        by_squares: &'a StepBound,
        jumps: Jumps,
        allowance: &'a Allowance,
    ) -> Result<Flood<'a>, Halt> {
        let (index, cells, distances) = Default::default();
        let (lifted, moved, memory) = (Front(Vec::new()), Front(Vec::new()), allowance.lend(0)?);
        // A stop in order is the exit of one flood alone.
        let stops = by_squares.stops();
        let kept = if stops.unordered() > 0 { stops.places().len() } else { 0 };
        Ok(Flood {
            cave,
            by_squares,
            jumps,
            index,
            cells,
            distances,
            kept,
            floods: 0,
            lifted,
            moved,
            memory,
        })
    }

    /// Tells `visit` of each state once, at the least steps.
    pub fn cross(
        &mut self,
        crossing: &Crossing,
        run: &Run,
        mut visit: impl FnMut(Reached) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.floods += 1;
        let (mut seeds, mut steps) = (crossing.seeds, 0);
        loop {
            run.check()?;
            match seeds.first() {
                _ if !self.moved.0.is_empty() => steps += 1,
                Some(seed) => steps = seed.steps,
                None => return Ok(()),
            }
            if crossing.time == Time::Backward {
                for (cell, lanes) in &mut self.moved.0 {
                    *lanes = self.cells[*cell as usize].walls.origins(lanes);
                }
            }
            while let [seed, rest @ ..] = seeds
                && seed.steps == steps
            {
                let cell = self.cell(seed.strip)?;
                if self.is_in_time(cell, steps, crossing) {
                    self.moved.merge(&mut self.cells, cell, &seed.lanes());
                }
                seeds = rest;
            }
            self.settle(steps, crossing.time, &mut visit)?;
            self.spread(steps + 1, crossing)?;
            self.account(self.cells.capacity())?;
        }
    }

    /// Keeps the new states among those that have moved, and begins their next move.
    #[inline(always)]
    fn settle(
        &mut self,
        steps: u16,
        time: Time,
        visit: &mut impl FnMut(Reached) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for place in 0..self.moved.0.len() {
            let (cell, ref lanes) = self.moved.0[place];
            let Cell { strip, seen, walls, exits, .. } = &mut self.cells[cell as usize];
            let fresh = lanes.within(walls.open).without(seen);
            if fresh.is_empty() {
                continue;
            }
            seen.add(&fresh);
            visit(Reached { steps, strip: *strip, lanes: &fresh, near: *exits })?;
            let [above, here, below] = &match time {
                Time::Forward => walls.moves(&fresh).moved(Time::Forward),
                Time::Backward => fresh.moved(Time::Backward),
            };
            self.lifted.merge(&mut self.cells, cell, here);
            for (side, lanes) in [above, below].into_iter().enumerate() {
                if !lanes.is_empty() {
                    let cell = self.neighbour(cell, side)?;
                    self.lifted.merge(&mut self.cells, cell, lanes);
                }
            }
        }
        self.moved.0.clear();
        Ok(())
    }

    /// Makes the sideways part of the moves that end after `steps`.
    #[inline(always)]
    fn spread(&mut self, steps: u16, crossing: &Crossing) -> Result<(), Halt> {
        for place in 0..self.lifted.0.len() {
            let cell = self.lifted.0[place].0;
            if self.is_in_time(cell, steps, crossing) {
                self.moved.merge(&mut self.cells, cell, &self.lifted.0[place].1);
            }
            for is_rightward in [false, true] {
                let next = self.neighbour(cell, 2 + usize::from(is_rightward))?;
                if self.is_in_time(next, steps, crossing) {
                    let barred = self.cells[cell as usize].barred.rows(crossing.time, is_rightward);
                    let lanes = &self.lifted.0[place].1;
                    if barred == [0; 2] {
                        self.moved.merge(&mut self.cells, next, lanes);
                    } else {
                        let mut lanes = *lanes;
                        *lanes.at_mut(-MAX_SPEED) &= !barred[0];
                        *lanes.at_mut(MAX_SPEED) &= !barred[1];
                        self.moved.merge(&mut self.cells, next, &lanes);
                    }
                }
            }
        }
        self.lifted.0.clear();
        Ok(())
    }

    #[inline(always)]
    fn is_in_time(&mut self, cell: u32, steps: u16, crossing: &Crossing) -> bool {
        if self.cells[cell as usize].flood != self.floods {
            self.open(cell as usize, crossing);
        }
        u32::from(steps) < self.cells[cell as usize].closing
    }

    /// Readies a cell for this flood.
    fn open(&mut self, cell: usize, crossing: &Crossing) {
        let (by_squares, stops) = (self.by_squares, self.by_squares.stops().places());
        let (kept, cell) =
            (&self.distances[cell * self.kept..][..self.kept], &mut self.cells[cell]);
        let by = |&Exit { stop, beyond }: &Exit| {
            let steps =
                kept.get(stop).copied().unwrap_or_else(|| distance(cell.strip, stop, by_squares));
            steps.saturating_add(beyond)
        };
        let rest = crossing.exits.iter().map(by).fold(UNREACHABLE, u32::min);
        let closing = (u32::from(crossing.most_steps) + 1).saturating_sub(rest);
        (cell.flood, cell.closing) = (self.floods, if cell.walls.open == 0 { 0 } else { closing });
        if cell.closing > 0 {
            let is_touched =
                |exit: &Exit| cell.strip.rows_touching(stops[exit.stop], SQUARE_PIXELS) != 0;
            let exits = crossing.exits.iter().rev();
            cell.exits = exits.fold(0, |exits, exit| exits << 1 | u32::from(is_touched(exit)));
            cell.seen = Lanes::EMPTY;
        }
    }

    #[inline(always)]
    fn neighbour(&mut self, cell: u32, side: usize) -> Result<u32, Halt> {
        let Cell { strip, neighbours, .. } = self.cells[cell as usize];
        if neighbours[side] != NO_CELL {
            return Ok(neighbours[side]);
        }
        let (right, down) = [(0, -1), (0, 1), (-1, 0), (1, 0)][side];
        let neighbour = self.cell(Strip { cell: strip.cell + right, band: strip.band + down })?;
        self.cells[cell as usize].neighbours[side] = neighbour;
        Ok(neighbour)
    }

    #[inline(never)]
    fn cell(&mut self, strip: Strip) -> Result<u32, Halt> {
        if let Some(&cell) = self.index.get(&strip) {
            return Ok(cell);
        }
        let cell = self.cells.len();
        if cell == self.cells.capacity() {
            let more = cell / 4 + 256;
            self.account(cell + more)?;
            self.cells.reserve_exact(more);
            self.distances.reserve_exact(more * self.kept);
        }
        self.distances.extend((0..self.kept).map(|place| distance(strip, place, self.by_squares)));
        self.cells.push(Cell {
            strip,
            neighbours: [NO_CELL; _],
            places: [0; _],
            flood: 0,
            closing: 0,
            exits: 0,
            seen: Lanes::EMPTY,
            walls: Walls::around(strip, self.cave),
            barred: Barred::in_strip(strip, self.cave, self.jumps),
        });
        self.index.insert(strip, cell as u32);
        Ok(cell as u32)
    }

    fn account(&mut self, cells: usize) -> Result<(), Halt> {
        let cell = size_of::<Cell>() + self.kept * size_of::<u32>();
        // A front may double within a step.
        let fronts = 2 * (self.lifted.0.capacity() + self.moved.0.capacity());
        let fronts = fronts * size_of::<(u32, Lanes)>();
        self.memory.cover(cells * cell + map_bytes::<Strip, u32>(cells) + fronts)
    }
}

/// The least steps between `strip` and a touch of `place`.
fn distance(strip: Strip, place: usize, by_squares: &StepBound) -> u32 {
    let distances = strip.squares(SQUARE_PIXELS).map(|square| by_squares.distance(place, square));
    distances.fold(UNREACHABLE, u32::min)
}
