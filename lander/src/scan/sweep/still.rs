//! The states with no horizontal speed. They stay in their column, so they are followed until none
//! improves.

use engine::{Cost, Halt};

use super::arrivals::Lifted;
use super::columns::MARGIN;
use super::state::{SPAN, Scratch, Sweep, TOP, place, vertical};
use crate::model::Walls;
use crate::scan::lanes::{Lanes, Line, UNREACHED, first_lanes};
use crate::scan::pages::Slot;
use crate::scan::rooms::{Cell, Heading};
use crate::scan::tables::Pending;
use crate::wave::Vectors;
use crate::world::{MAX_SPEED, Position};

/// The vertical speeds, in the order in which walls hand states on.
const FASTEST_FIRST: [i32; SPAN] =
    [10, -10, 9, -9, 8, -8, 7, -7, 6, -6, 5, -5, 4, -4, 3, -3, 2, -2, 1, -1, 0];

/// A cell from which still states are being moved.
struct Spot {
    band: usize,
    /// Its column of the clearance.
    column: usize,
    is_near_stone: bool,
    /// The most slack that is of no use anywhere near.
    useless: Line,
    /// For it and the bands around it, a bit for each vertical speed at which a state has risen.
    risen: [u32; 2 * MARGIN + 1],
}

impl<L: Lanes> Sweep<'_, '_, L> {
    /// Moves the states that have just lost their horizontal speed: from 2 by a jet, if `by_jet`, and
    /// those that the walls have left, if `by_wall`.
    #[inline(always)]
    pub fn stop_sideways(&mut self, band: usize, by_jet: bool, by_wall: bool) -> Result<(), Halt> {
        let (lanes, bits, prices) = (self.lanes, self.lanes.bits(), self.setting.prices);
        let (jet, wall) = (lanes.splat(prices.step + prices.fuel), lanes.splat(prices.wall));
        let (mut spot, brakes) = (self.spot(band)?, self.setting.course.walls == Walls::Brake);
        let mut braked = if by_wall { self.scratch.cell.braked[0] } else { [Line::EMPTY; _] };
        let mut gentle = Line::EMPTY;
        for down in FASTEST_FIRST {
            let index = (down + MAX_SPEED) as usize;
            let mut moving = if by_jet {
                lanes.pay(self.scratch.cell.lifted[place(2)][index], jet)
            } else {
                Line::EMPTY
            };
            if spot.is_near_stone || by_wall {
                let mut hitting = lanes.pay(moving, wall);
                if let Some(&paid) = braked.get(index.wrapping_sub(TOP / 2)) {
                    (moving, hitting) = (lanes.max(moving, paid), lanes.max(hitting, paid));
                }
                let clear = self.scratch.clearance.masks.shifted(L::WIDTH, spot.column, band, down);
                let halved = if brakes {
                    &mut braked[(down / 2 + MAX_SPEED / 2) as usize]
                } else {
                    &mut gentle
                };
                if brakes || (1..=2).contains(&down) {
                    *halved = lanes.max(*halved, bits.minus(hitting, clear));
                }
                moving = bits.and(moving, clear);
            }
            self.offer_still(&mut spot, down, down, moving);
        }
        self.leave(spot, gentle)
    }

    /// Moves `moving` by `down` rows, or by less at the price of `wall`. It returns those that have
    /// met stone gently, where it does not brake them.
    #[inline(always)]
    fn move_still(
        &mut self,
        spot: &mut Spot,
        mut down: i32,
        mut moving: Line,
        mut wall: Line,
    ) -> Line {
        let (lanes, bits) = (self.lanes, self.lanes.bits());
        while spot.is_near_stone {
            let clear =
                self.scratch.clearance.masks.shifted(L::WIDTH, spot.column, spot.band, down);
            self.offer_still(spot, down, down, bits.and(moving, clear));
            moving = lanes.pay(bits.minus(moving, clear), wall);
            if self.setting.course.walls != Walls::Brake && (1..=2).contains(&down) {
                return moving;
            }
            if self.setting.course.walls != Walls::Brake || down == 0 || !bits.any(moving) {
                return Line::EMPTY;
            }
            (down, wall) = (down / 2, Line::EMPTY);
        }
        self.offer_still(spot, down, down, moving);
        Line::EMPTY
    }

    /// Lands those of `gentle`, which have met stone gently, that are on the ground.
    #[inline(always)]
    pub fn land(&mut self, band: usize, gentle: Line) -> Result<(), Halt> {
        let spot = self.spot(band)?;
        self.leave(spot, gentle)
    }

    /// Brings the still states that a move from `band` can end among into the scratch.
    #[inline(always)]
    fn spot(&mut self, band: usize) -> Result<Spot, Halt> {
        let mut floor = Cost::MAX;
        for band in band - Self::REACH..band + Self::REACH + 1 {
            floor = floor.min(self.floor(band));
            if self.scratch.bands[band].still_x != Some(self.x) {
                self.load_still(band)?;
            }
        }
        let (lanes, clearance) = (self.lanes, &self.scratch.clearance);
        let column = clearance.column_at(self.x);
        let is_near_stone = clearance.is_near_stone(lanes.bits(), L::WIDTH, column, band);
        Ok(Spot { band, column, is_near_stone, useless: lanes.splat(floor - 1), risen: [0; _] })
    }

    /// Raises the states at the vertical `speed`, from `down` rows below the top of the band. Whether
    /// any rises is close to a coin toss, so it does not branch on that.
    #[inline(always)]
    fn offer_still(&mut self, spot: &mut Spot, speed: i32, down: i32, new: Line) {
        let (lanes, bits, rows) = (self.lanes, self.lanes.bits(), L::WIDTH.rows());
        let index = (speed + MAX_SPEED) as usize;
        let known = self.scratch.still.shifted(L::WIDTH, index, spot.band, down);
        self.scratch.still.set_shifted(L::WIDTH, index, spot.band, down, lanes.max(known, new));
        let gain = lanes.pay(new, lanes.max(known, spot.useless));
        let (above, below) =
            bits.split(gain, first_lanes(L::WIDTH, (rows - down.rem_euclid(rows)) as usize));
        let upper = MARGIN.wrapping_add_signed(down.div_euclid(rows) as isize);
        spot.risen[upper] |= u32::from(bits.any(above)) << index;
        spot.risen[upper + 1] |= u32::from(bits.any(below)) << index;
    }

    /// Lands those of `gentle` that can, and lists the bands in which states have risen.
    #[inline(always)]
    fn leave(&mut self, mut spot: Spot, gentle: Line) -> Result<(), Halt> {
        let (bits, course, cell) = (self.lanes.bits(), self.setting.course, self.cell(spot.band));
        if course.walls == Walls::Land && bits.any(gentle) {
            let position = |down| Position { x: cell.x, y: cell.band * L::WIDTH.rows() + down };
            let mut landed = UNREACHED;
            landed[TOP] =
                bits.and(gentle, L::WIDTH.mask(|down| course.cave.supports(position(down))));
            if course.stages.landing() == Some(cell.stage) {
                let done = Cell { stage: course.stages.done(), ..cell };
                self.send(done, 0, Slot::entry(done, 0), &landed, self.work.floor)?;
            } else {
                self.offer_still(&mut spot, 0, 0, landed[TOP]);
            }
        }
        for (band, speeds) in (spot.band - MARGIN..).zip(spot.risen) {
            if speeds != 0 && self.floor(band) < Cost::MAX {
                let Scratch { bands, unsettled, unsaved, .. } = &mut *self.scratch;
                unsettled.extend((bands[band].unsettled == 0).then_some(band));
                unsaved.extend((!bands[band].is_unsaved).then_some(band));
                (bands[band].unsettled, bands[band].is_unsaved) =
                    (bands[band].unsettled | speeds, true);
            }
        }
        Ok(())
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
        let mut spot = self.spot(band)?;
        for (index, line) in entering.into_iter().enumerate() {
            self.offer_still(&mut spot, vertical(index), 0, line);
        }
        self.leave(spot, Line::EMPTY)
    }

    /// Follows the still states until none improves. Going up and down the vertical speeds in turn,
    /// a fall or a climb takes one round.
    #[inline(always)]
    pub fn settle_still(&mut self) -> Result<(), Halt> {
        let (lanes, prices) = (self.lanes, self.setting.prices);
        let (step, fuel, wall) =
            (lanes.splat(prices.step), lanes.splat(prices.fuel), lanes.splat(prices.wall));
        while let Some(band) = self.scratch.unsettled.pop_front() {
            let (mut spot, mut gentle) = (self.spot(band)?, Line::EMPTY);
            let (mut index, mut is_falling) = (0, true);
            spot.risen[MARGIN] = std::mem::take(&mut self.scratch.bands[band].unsettled);
            while let unsettled @ 1.. = spot.risen[MARGIN] {
                let (slower, faster) = (unsettled % (2 << index), unsettled >> index << index);
                is_falling = faster != 0 && (is_falling || slower == 0);
                index = if is_falling { faster.trailing_zeros() } else { slower.ilog2() } as usize;
                spot.risen[MARGIN] &= !(1 << index);
                let coasting = lanes.pay(self.scratch.still.line(index, band), step);
                let (fall, rise) =
                    (vertical((index + 1).min(SPAN - 1)), vertical(index.saturating_sub(1)));
                gentle = lanes.max(gentle, self.move_still(&mut spot, fall, coasting, wall));
                gentle = lanes
                    .max(gentle, self.move_still(&mut spot, rise, lanes.pay(coasting, fuel), wall));
            }
            self.leave(spot, gentle)?;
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
            (lanes.splat(self.setting.prices.fuel), &mut self.scratch.cell.lifted[place(0)]);
        let top = Self::lift(
            lanes,
            fuel,
            #[inline(always)]
            |index| still[index],
            lifted,
        );
        Ok(Lifted::from(top >= floor) << place(0))
    }
}
