//! The loop over a room's columns.

use engine::memory::Budget;
use engine::{Cost, Halt};

use super::columns::MARGIN;
use super::state::{Output, SPAN, Scratch, Sweep, TOP};
use crate::scan::Setting;
use crate::scan::agenda::Assignment;
use crate::scan::lanes::{Int, Lanes, Line, Long, Short, Width};
use crate::scan::rooms::{Heading, STRIP, squares_across};
use crate::scan::tables::{Pending, Table};
use crate::wave::{VectorWork, Vectors};

/// A sweep that is yet to be given its instructions.
pub struct SweepWork<'a> {
    pub setting: &'a Setting<'a>,
    pub work: &'a mut Assignment,
    pub scratch: &'a mut Scratch,
    pub output: Output<'a>,
    pub budget: &'a Budget,
}

impl SweepWork<'_> {
    /// Sweeps, and returns the states expanded. After a failure the scratch is of no more use.
    pub fn sweep(self) -> Result<u64, Halt> {
        let vectors = self.setting.vectors;
        self.scratch.reshape(self.work.room.bands().len())?;
        match self.setting.width()? {
            Width::Short => vectors.run(AtWidth::<2>(self)),
            Width::Int => vectors.run(AtWidth::<4>(self)),
            Width::Long => vectors.run(AtWidth::<8>(self)),
        }
    }

    #[inline(always)]
    fn with<L: Lanes>(self, lanes: L) -> Result<u64, Halt> {
        let SweepWork { setting, work, scratch, output, budget } = self;
        let (stages, across) = (&setting.course.stages, squares_across(work.room.strip));
        let stops =
            stages.awaited(work.room.stage).map(|(stop, next)| (stages.stops()[stop], next));
        let stops = stops.filter(|(stop, _)| across.contains(&stop.x)).collect();
        scratch.clearance.survey(lanes.bits(), work.room, L::WIDTH, setting.course.cave);
        let mut sweep =
            Sweep { lanes, setting, work, scratch, output, budget, stops, x: 0, turn: 0, lines: 0 };
        sweep.run()?;
        Ok(sweep.lines * L::WIDTH.rows() as u64)
    }
}

/// Each width gets a function of its own.
struct AtWidth<'a, const BYTES: usize>(SweepWork<'a>);

impl<const BYTES: usize> VectorWork for AtWidth<'_, BYTES> {
    type Output = Result<u64, Halt>;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> Result<u64, Halt> {
        if const { BYTES == 2 } {
            self.0.with(Short(vectors))
        } else if const { BYTES == 4 } {
            self.0.with(Int(vectors))
        } else {
            self.0.with(Long(vectors))
        }
    }
}

impl<L: Lanes> Sweep<'_, '_, L> {
    /// It goes on beyond the strip until every move has ended, which leaves the ring empty.
    #[inline(always)]
    fn run(&mut self) -> Result<(), Halt> {
        let (heading, left) = (self.work.heading, self.work.room.strip * STRIP);
        let first = if heading == Heading::Right { left } else { left + STRIP - 1 };
        let take = |table: &mut Table| std::mem::take(&mut table.pending[heading as usize]);
        let pending: Vec<Pending> = self.work.tables.iter_mut().map(take).collect();
        for turn in 0..=STRIP as usize + TOP {
            (self.turn, self.x) = (turn, first + turn as i32 * heading.sign());
            let mut bands = (MARGIN..).zip(&pending);
            loop {
                let (band, lifted) = if let Some((band, pending)) = bands.next() {
                    (band, self.begin_cell(band, pending)?)
                } else {
                    self.settle_still()?;
                    let Some(band) = self.scratch.unsaved.pop() else { break };
                    (band, self.save_still(band)?)
                };
                if lifted != 0 {
                    self.launch(band, lifted)?;
                }
            }
            self.clear_stale();
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_cell(&mut self, band: usize, pending: &Pending) -> Result<u16, Halt> {
        let near = self.scratch.bands[band - Self::REACH..=band + Self::REACH].iter();
        let arriving = near.fold(0, |speeds, near| speeds | near.arriving[self.turn % 16]);
        let column = if self.turn < STRIP as usize { 1 << self.cell(band).column() } else { 0 };
        if arriving == 0 && (pending.entered | pending.turned) & column == 0 {
            return Ok(0);
        }
        let (floor, clearance) = (self.floor(band), &self.scratch.clearance);
        if floor == Cost::MAX
            || !self.lanes.bits().any(clearance.masks.line(clearance.column_at(self.x), band))
        {
            return Ok(0);
        }
        if column == 0 {
            return self.hand_over(band, arriving).map(|()| 0);
        }
        if pending.entered & column != 0 {
            self.enter_still(band)?;
        }
        let still = if pending.turned & column != 0 { self.lift_still(band, floor)? } else { 0 };
        Ok(still | self.gather(band, arriving, pending)?)
    }

    /// This column's moves have taken the slots of those that ended in the last. Where it had none,
    /// the old ones are still there.
    #[inline(always)]
    fn clear_stale(&mut self) {
        for (band, own) in self.scratch.bands.iter_mut().enumerate() {
            let mut ended = std::mem::take(&mut own.arriving[(self.turn + 15) % 16]);
            while ended != 0 {
                let speed = ended.trailing_zeros() as usize;
                ended &= ended - 1;
                if own.arriving[(self.turn + speed) % 16] >> speed & 1 == 0 {
                    let slot = Self::slot(speed, self.turn + speed);
                    for column in slot..slot + SPAN {
                        *self.scratch.ring.line_mut(column, band) = Line::EMPTY;
                    }
                }
            }
        }
    }
}
