//! The first half of a step's work: the states that come to a cell, and where they are sent.

use engine::{Cost, Halt};

use super::columns::MARGIN;
use super::state::{Output, Sweep, TOP, place, vertical};
use crate::scan::agenda::inlet_page;
use crate::scan::lanes::{Lanes, Speeds, UNREACHED};
use crate::scan::pages::Slot;
use crate::scan::post::Inflow;
use crate::scan::rooms::{Cell, Heading};
use crate::scan::tables::Pending;
use crate::wave::Vectors;
use crate::world::{Position, SQUARE_PIXELS};

/// A bit for the place of each lifted speed that has any state worth expanding.
pub type Lifted = u16;

impl<L: Lanes> Sweep<'_, '_, L> {
    /// Gathers and lifts the moving states of a cell. `arriving` has a bit for each speed that the
    /// ring may have, and `pending` says what else is new.
    #[inline(always)]
    pub fn gather(
        &mut self,
        band: usize,
        arriving: u16,
        pending: &Pending,
    ) -> Result<Lifted, Halt> {
        let (lanes, cell, floor) = (self.lanes, self.cell(band), self.floor(band));
        let (fuel, heading) = (lanes.splat(self.setting.prices.fuel), self.work.heading);
        let is_entered = pending.entered >> cell.column() & 1 != 0;
        let is_plain =
            !is_entered && !self.is_near_stop(band) && matches!(self.output, Output::Agenda(..));
        let mut lifted = 0;
        for speed in (1..=TOP).filter(|speed| is_entered || arriving >> speed & 1 != 0) {
            let top = if is_plain && speed > 1 {
                let (ring, slot) = (&self.scratch.ring, Self::slot(speed, self.turn));
                Self::lift(
                    lanes,
                    fuel,
                    #[inline(always)]
                    |index| ring.shifted(L::WIDTH, slot + index, band, -vertical(index)),
                    &mut self.scratch.cell.lifted[place(speed as i32)],
                )
            } else {
                self.read_ring(band, speed);
                self.receive(band, speed as i32 * heading.sign(), is_entered, floor)?
            };
            lifted |= Lifted::from(top >= floor) << place(speed as i32);
        }
        if pending.turned >> cell.column() & 1 != 0 {
            let table = &self.work.tables[band - MARGIN];
            if let Some(back) = table.turning.pin(Slot::turning(cell, -heading.sign()))? {
                let top = Self::lift(
                    lanes,
                    fuel,
                    #[inline(always)]
                    |index| back[index],
                    &mut self.scratch.cell.lifted[place(-1)],
                );
                lifted |= Lifted::from(top >= floor) << place(-1);
            }
        }
        Ok(lifted)
    }

    #[inline(always)]
    fn read_ring(&mut self, band: usize, speed: usize) {
        let (ring, slot) = (&self.scratch.ring, Self::slot(speed, self.turn));
        for (index, line) in self.scratch.cell.arrived.iter_mut().enumerate() {
            *line = ring.shifted(L::WIDTH, slot + index, band, -vertical(index));
        }
    }

    /// Does all that can be due to the states that have arrived at `speed`, and lifts them. It
    /// returns the most slack that is not known to have been here before.
    #[inline(always)]
    fn receive(
        &mut self,
        band: usize,
        speed: i32,
        is_entered: bool,
        floor: Cost,
    ) -> Result<Cost, Halt> {
        let (lanes, cell, budget) = (self.lanes, self.cell(band), self.budget);
        let table = &self.work.tables[band - MARGIN];
        let inlets = [Slot::crossing(cell, speed), Some(Slot::entry(cell, speed))];
        for slot in inlets.into_iter().flatten().filter(|_| is_entered) {
            if let Some(inlet) = table.inlets.pin(slot)? {
                for (line, &entering) in self.scratch.cell.arrived.iter_mut().zip(&*inlet) {
                    *line = lanes.max(*line, entering);
                }
            }
        }
        let scratch = &mut *self.scratch.cell;
        let (arrived, lifted) = (&scratch.arrived, &mut scratch.lifted[place(speed.abs())]);
        let mut top = lanes.top_of(arrived);
        if top >= floor && speed.abs() == 1 {
            let table = &mut self.work.tables[band - MARGIN];
            top = lanes.raise_all(
                &mut *table.turning.pin_mut(Slot::turning(cell, speed), budget)?,
                arrived,
            );
            if top >= floor {
                table.pending[Heading::of(-speed) as usize].add(Pending::turned(cell, top));
            }
        } else if let (true, Output::Log(log)) = (top >= floor, &mut self.output) {
            lanes.raise_all(
                &mut *log[band - MARGIN].pin_mut(Slot::passing(cell, speed), budget)?,
                arrived,
            );
        }
        if top >= floor {
            Self::lift(
                lanes,
                lanes.splat(self.setting.prices.fuel),
                #[inline(always)]
                |index| arrived[index],
                lifted,
            );
            self.touch_stops(band, speed)?;
        }
        Ok(top)
    }

    #[inline(always)]
    fn is_near_stop(&self, band: usize) -> bool {
        let top = self.cell(band).band * L::WIDTH.rows();
        self.stops.iter().any(|(stop, _)| {
            let Position { x, y } = stop.corner();
            (self.x - x).abs() < SQUARE_PIXELS
                && (1 - SQUARE_PIXELS..L::WIDTH.rows() + SQUARE_PIXELS - 1).contains(&(y - top))
        })
    }

    /// Hands the arrived states that touch a stop to the stage that follows. They also fly on in
    /// this one, which is harmless: the real robot has made the touch, and can only finish sooner.
    #[inline(always)]
    pub fn touch_stops(&mut self, band: usize, speed: i32) -> Result<(), Halt> {
        for index in 0..if self.is_near_stop(band) { self.stops.len() } else { 0 } {
            let ((stop, stage), cell) = (self.stops[index], self.cell(band));
            let top = cell.band * L::WIDTH.rows();
            let touching =
                L::WIDTH.mask(|down| Position { x: cell.x, y: top + down }.touches(stop));
            let mut touched = UNREACHED;
            for (touched, &line) in touched.iter_mut().zip(&self.scratch.cell.arrived) {
                *touched = self.lanes.bits().and(line, touching);
            }
            self.send(
                Cell { stage, ..cell },
                speed,
                Slot::entry(cell, speed),
                &touched,
                self.work.floor,
            )?;
        }
        Ok(())
    }

    /// Hands the states that have left the strip to the next.
    #[inline(always)]
    pub fn hand_over(&mut self, band: usize, arriving: u16) -> Result<(), Halt> {
        let (cell, floor) = (self.cell(band), self.floor(band));
        for size in (1..=TOP).filter(|size| arriving >> size & 1 != 0) {
            let speed = size as i32 * self.work.heading.sign();
            if let Some(slot) = Slot::crossing(cell, speed) {
                self.read_ring(band, size);
                self.send(cell, speed, slot, &self.scratch.cell.arrived, floor)?;
            }
        }
        Ok(())
    }

    /// Raises an inlet of `cell` to `states`, if any of them has the slack of `floor`.
    #[inline(always)]
    pub fn send(
        &self,
        cell: Cell,
        speed: i32,
        slot: Slot,
        states: &Speeds,
        floor: Cost,
    ) -> Result<(), Halt> {
        let lanes = self.lanes;
        let (Output::Agenda(agenda, post), true) = (&self.output, lanes.top_of(states) >= floor)
        else {
            return Ok(());
        };
        if let Some(post) = post
            && let Some(rank) = post.elsewhere(cell.block())
        {
            return post.send(rank, &Inflow { cell, speed, slot, states: *states });
        }
        let page = inlet_page(agenda, cell, slot, self.budget)?;
        let gain = lanes.raise_all(&mut *slot.pin_mut(&page)?, states);
        if gain >= floor {
            agenda.lock().enter(cell, Heading::of(speed), gain);
        }
        Ok(())
    }
}
