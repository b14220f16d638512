//! The inlets that a scan hands to the rooms of other ranks.

use std::sync::Arc;

use engine::memory::{BlockWriter, Budget, Reservation};
use engine::team::{Letter, Team};
use engine::{Cost, Halt};
use parking_lot::Mutex;

use super::lanes::{Int, Lanes, Long, Short, Speeds, Width};
use super::pages::Slot;
use super::rooms::{Block, Cell};
use crate::model::Stage;
use crate::wave::{VectorForm, VectorWork, Vectors};

/// Strips that lie side by side on one rank. With more, fewer states cross, but ranks idle more.
const STRIPS_TOGETHER: i32 = 2;

pub struct Post {
    pub team: Arc<Team>,
    done: Stage,
    outgoing: Mutex<(Vec<Letter>, BlockWriter, Reservation)>,
}

/// New slacks for one inlet.
pub struct Inflow {
    pub cell: Cell,
    pub speed: i32,
    pub slot: Slot,
    pub states: Speeds,
}

impl Post {
    pub fn new(team: &Arc<Team>, done: Stage, budget: &Budget) -> Result<Post, Halt> {
        let outgoing = (Vec::new(), BlockWriter::default(), budget.reserve(team.delivery_bytes())?);
        Ok(Post { team: team.clone(), done, outgoing: outgoing.into() })
    }

    /// The rank that has `block`, unless it is this one. The leader has the goals, for the way back.
    #[inline]
    pub fn elsewhere(&self, Block { stage, strip, .. }: Block) -> Option<usize> {
        let place = (strip / STRIPS_TOGETHER) as usize + usize::from(stage.0);
        let rank = if stage == self.done { 0 } else { place % self.team.ranks() };
        (rank != self.team.rank()).then_some(rank)
    }

    pub fn send(
        &self,
        to: usize,
        Inflow { cell, speed, slot, states }: &Inflow,
    ) -> Result<(), Halt> {
        let (letters, writer, memory) = &mut *self.outgoing.lock();
        memory.cover(self.team.delivery_bytes() + 3 * size_of_val(&letters[..]))?;
        let block = writer.write(&[bytemuck::bytes_of(states)], memory.budget())?;
        let label = [cell.stage.0.into(), cell.x, cell.band, *speed, slot.0 as i32, 0];
        letters.push(Letter { to, label: bytemuck::cast(label), block });
        Ok(())
    }

    /// Exchanges all that has been sent. Every rank must call it.
    pub fn deliver(&self, mut receive: impl FnMut(Inflow) -> Result<(), Halt>) -> Result<(), Halt> {
        self.team.deliver(std::mem::take(&mut self.outgoing.lock().0), |label, bytes| {
            let [stage, x, band, speed, slot, _]: [i32; 6] = bytemuck::cast(label);
            let (cell, slot) = (Cell { stage: Stage(stage as u16), x, band }, Slot(slot as usize));
            receive(Inflow { cell, speed, slot, states: bytemuck::pod_read_unaligned(bytes) })
        })
    }
}

impl Inflow {
    /// Raises `known` to its states, and returns the most slack that is new.
    pub fn raise(&self, known: &mut Speeds, width: Width, vectors: VectorForm) -> Cost {
        vectors.run(Raise { known, new: &self.states, width })
    }
}

struct Raise<'a> {
    known: &'a mut Speeds,
    new: &'a Speeds,
    width: Width,
}

impl VectorWork for Raise<'_> {
    type Output = Cost;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> Cost {
        match self.width {
            Width::Short => Short(vectors).raise_all(self.known, self.new),
            Width::Int => Int(vectors).raise_all(self.known, self.new),
            Width::Long => Long(vectors).raise_all(self.known, self.new),
        }
    }
}
