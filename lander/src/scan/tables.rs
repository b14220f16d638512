//! What the scan stores of a block.

use std::time::Duration;

use engine::memory::BlockWriter;
use engine::snapshot::{Decoder, Encoder};
use engine::{Cost, Halt};

use super::pages::Pages;
use super::rooms::Cell;

/// What has improved in a block, and still has to be swept with one heading.
#[derive(Clone, Copy, Default)]
pub struct Pending {
    /// A bit for each column whose inlets have.
    pub entered: u128,
    /// The same for its turning states.
    pub turned: u128,
    /// The most slack among those, or 0.
    pub slack: Cost,
}

impl Pending {
    pub fn entered(cell: Cell, slack: Cost) -> Pending {
        Pending { entered: 1 << cell.column(), turned: 0, slack }
    }

    pub fn turned(cell: Cell, slack: Cost) -> Pending {
        Pending { entered: 0, turned: 1 << cell.column(), slack }
    }

    pub fn add(&mut self, other: Pending) {
        self.entered |= other.entered;
        self.turned |= other.turned;
        self.slack = self.slack.max(other.slack);
    }
}

/// One block's stored states.
#[derive(Clone, Default)]
pub struct Table {
    /// The states that have come from other strips and stages. All else follows from them.
    pub inlets: Pages,
    /// The most slack among them.
    pub best_inlet: Cost,
    /// How often they have been written.
    pub revision: u32,
    /// The states that one step can turn round. They are kept only while their room is in work.
    pub turning: Pages,
    /// By heading.
    pub pending: [Pending; 2],
    /// By heading, the time of the longest chain of sweeps that ends in its room.
    pub chains: [Duration; 2],
}

impl Table {
    /// Only the inlets, all of them still to be swept.
    pub fn afresh(&self) -> Table {
        let pending = [Pending { entered: !0, turned: 0, slack: self.best_inlet }; 2];
        Table { inlets: self.inlets.clone(), turning: Pages::default(), pending, ..*self }
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.number(self.best_inlet)?;
        for Pending { entered, turned, slack } in self.pending {
            let halves = [entered, entered >> 64, turned, turned >> 64].map(|bits| bits as u64);
            halves.into_iter().chain([slack]).try_for_each(|number| out.number(number))?;
        }
        self.inlets.save(out).and_then(|()| self.turning.save(out))
    }

    pub fn restore(saved: &mut Decoder, writer: &mut BlockWriter) -> Result<Table, Halt> {
        let mut table = Table { best_inlet: saved.number()?, ..Table::default() };
        for Pending { entered, turned, slack } in &mut table.pending {
            for bits in [entered, turned] {
                *bits = u128::from(saved.number()?) | u128::from(saved.number()?) << 64;
            }
            *slack = saved.number()?;
        }
        Ok(Table {
            inlets: Pages::restore(saved, writer)?,
            turning: Pages::restore(saved, writer)?,
            ..table
        })
    }
}
