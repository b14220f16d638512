//! The states with no horizontal speed. They stay in their column, so they are followed until none
//! improves.

use engine::{Cost, Halt};

use super::arrivals::Lifted;
use super::columns::MARGIN;
use super::state::{SPAN, Sweep, TOP, vertical};
use crate::model::Walls;
use crate::scan::lanes::{Lanes, Line, UNREACHED, first_lanes};
use crate::scan::rooms::{Cell, Heading};
use crate::scan::tables::{Pending, Slot};
use crate::wave::Vectors;
use crate::world::{MAX_SPEED, Position};

impl<L: Lanes> Sweep<'_, '_, L> {
    /// Moves `moving` by `down` rows, or by less at the price of `wall`.
    #[inline(always)]
    pub fn move_still(
        &mut self,
        band: usize,
        mut down: i32,
        mut moving: Line,
        mut wall: Line,
    ) -> Result<(), Halt> {
        let (lanes, bits, column) =
            (self.lanes, self.lanes.bits(), self.scratch.clearance.column_at(self.x));
        while bits.any(moving) {
            let clear = self.scratch.clearance.masks.shifted(L::WIDTH, column, band, down);
            self.offer_still(band, down, down, bits.and(moving, clear))?;
            moving = lanes.pay(bits.minus(moving, clear), wall);
            match self.setting.course.walls {
                // A robot at rest is never blocked, unless it comes from a damaged checkpoint.
                Walls::Brake if down != 0 => (down, wall) = (down / 2, Line::EMPTY),
                Walls::Land if (1..=2).contains(&down) => return self.land(band, moving),
                _ => break,
            }
        }
        Ok(())
    }

    /// Brings those of `blocked`, which have come down gently, to rest that are on the ground.
    #[inline(always)]
    pub fn land(&mut self, band: usize, blocked: Line) -> Result<(), Halt> {
        let (bits, course, cell) = (self.lanes.bits(), self.setting.course, self.cell(band));
        if !bits.any(blocked) {
            return Ok(());
        }
        let position = |down| Position { x: cell.x, y: cell.band * L::WIDTH.rows() + down };
        let mut landed = UNREACHED;
        landed[TOP] = bits.and(blocked, L::WIDTH.mask(|down| course.cave.supports(position(down))));
        if course.stages.landing() == Some(cell.stage) {
            let done = Cell { stage: course.stages.done(), ..cell };
            self.send(done, 0, Slot::entry(done, 0), &landed, self.work.floor)
        } else {
            self.offer_still(band, 0, 0, landed[TOP])
        }
    }

    /// Raises the states at the vertical `speed`, from `down` rows below the top of `band`.
    #[inline(always)]
    fn offer_still(&mut self, band: usize, speed: i32, down: i32, new: Line) -> Result<(), Halt> {
        let (lanes, bits, rows) = (self.lanes, self.lanes.bits(), L::WIDTH.rows());
        let (upper, index) = (
            band.wrapping_add_signed(down.div_euclid(rows) as isize),
            (speed + MAX_SPEED) as usize,
        );
        let lower = upper + usize::from(down % rows != 0);
        for band in [upper, lower] {
            if self.scratch.bands[band].still_x != Some(self.x) {
                self.load_still(band)?;
            }
        }
        let mut known = self.scratch.still.shifted(L::WIDTH, index, band, down);
        let gain = lanes.raise(&mut known, new);
        if bits.any(gain) {
            self.scratch.still.set_shifted(L::WIDTH, index, band, down, known);
            let (above, below) =
                bits.split(gain, first_lanes(L::WIDTH, (rows - down.rem_euclid(rows)) as usize));
            for (band, gain) in [(upper, above), (lower, below)] {
                let useless = lanes.splat(self.floor(band) - 1);
                if bits.any(lanes.pay(gain, useless)) {
                    self.unsettle(band, 1 << index);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn unsettle(&mut self, band: usize, speeds: u32) {
        let scratch = &mut *self.scratch;
        let own = &mut scratch.bands[band];
        if own.unsettled == 0 {
            scratch.unsettled.push_back(band);
        }
        own.unsettled |= speeds;
        if !std::mem::replace(&mut own.is_unsaved, true) {
            scratch.unsaved.push(band);
        }
    }

    #[inline(always)]
    fn load_still(&mut self, band: usize) -> Result<(), Halt> {
        let (slot, table) =
            (Slot::turning(self.cell(band), 0), self.work.tables.get(band.wrapping_sub(MARGIN)));
        let stored = table.map_or(Ok(None), |table| table.turning.pin(slot))?;
        for (index, &line) in stored.as_deref().unwrap_or(&UNREACHED).iter().enumerate() {
            *self.scratch.still.line_mut(index, band) = line;
        }
        self.scratch.bands[band].still_x = Some(self.x);
        Ok(())
    }

    /// Takes in the still states that start in `band`, or have come from another stage.
    #[inline(always)]
    pub fn enter_still(&mut self, band: usize) -> Result<(), Halt> {
        let slot = Slot::entry(self.cell(band), 0);
        let Some(entering) = self.table(band).inlets.pin(slot)?.map(|lines| *lines) else {
            return Ok(());
        };
        for (index, line) in entering.into_iter().enumerate() {
            self.offer_still(band, vertical(index), 0, line)?;
        }
        Ok(())
    }

    /// Follows the still states until none improves. Going up and down the vertical speeds in turn,
    /// a fall or a climb takes one round.
    #[inline(always)]
    pub fn settle_still(&mut self) -> Result<(), Halt> {
        let (lanes, prices) = (self.lanes, self.setting.prices);
        let (step, fuel, wall) =
            (lanes.splat(prices.step), lanes.splat(prices.fuel), lanes.splat(prices.wall));
        while let Some(band) = self.scratch.unsettled.pop_front() {
            let (mut index, mut is_falling) = (0, true);
            while let unsettled @ 1.. = self.scratch.bands[band].unsettled {
                let ahead =
                    if is_falling { unsettled >> index << index } else { unsettled % (2 << index) };
                if ahead == 0 {
                    is_falling = !is_falling;
                    continue;
                }
                index = if is_falling { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
                self.scratch.bands[band].unsettled &= !(1 << index);
                let coasting = lanes.pay(self.scratch.still.line(index, band), step);
                for (thrust, moving) in [
                    ((index + 1).min(SPAN - 1), coasting),
                    (index.saturating_sub(1), lanes.pay(coasting, fuel)),
                ] {
                    self.move_still(band, vertical(thrust), moving, wall)?;
                }
            }
        }
        Ok(())
    }

    /// Puts the still states of `band` in its table, and lifts them if they should move on now.
    #[inline(always)]
    pub fn save_still(&mut self, band: usize) -> Result<Lifted, Halt> {
        let (lanes, cell, floor, budget) =
            (self.lanes, self.cell(band), self.floor(band), self.budget);
        let scratch = &mut *self.scratch;
        scratch.bands[band].is_unsaved = false;
        for (index, line) in scratch.cell.arrived.iter_mut().enumerate() {
            *line = scratch.still.line(index, band);
        }
        let (table, heading) = (&mut self.work.tables[band - MARGIN], self.work.heading);
        let gain = lanes.raise_all(
            &mut *table.turning.pin_mut(Slot::turning(cell, 0), budget)?,
            &scratch.cell.arrived,
        );
        let is_urgent = gain >= self.work.urgent;
        for way in
            Heading::BOTH.into_iter().filter(|&way| gain >= floor && (way != heading || !is_urgent))
        {
            table.pending[way as usize].add(Pending::turned(cell, gain));
        }
        self.touch_stops(band, 0)?;
        if is_urgent { self.lift_still(band, floor) } else { Ok(0) }
    }

    /// Lifts the stored still states of `band`.
    #[inline(always)]
    pub fn lift_still(&mut self, band: usize, floor: Cost) -> Result<Lifted, Halt> {
        let (lanes, slot) = (self.lanes, Slot::turning(self.cell(band), 0));
        let Some(still) = self.work.tables[band - MARGIN].turning.pin(slot)? else { return Ok(0) };
        let (fuel, lifted) =
            (lanes.splat(self.setting.prices.fuel), &mut self.scratch.cell.lifted[1]);
        let top = Self::lift(
            lanes,
            fuel,
            #[inline(always)]
            |index| still[index],
            lifted,
        );
        Ok(Lifted::from(top >= floor) << 1)
    }
}
