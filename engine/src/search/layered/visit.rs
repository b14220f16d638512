//! A kernel's view of the search while it works on one address.

use std::borrow::Cow;
use std::cell::Cell;

use super::frontier::Batch;
use super::outbox::{Outbox, Sweep};
use super::tables::Tables;
use super::{Address, Region};
use crate::memory::{Block, Page};
use crate::outcome::add_costs;
use crate::{Cost, Halt};

/// One address's inbox in one layer, with its region's table and the means to send successors.
pub struct Visit<'a> {
    pub(super) sweep: Sweep,
    pub(super) address: Address,
    pub(super) region: Region,
    pub(super) inbox: &'a [Batch],
    pub(super) tables: &'a Tables,
    pub(super) outbox: &'a mut Outbox,
    pub(super) has_table: Cell<bool>,
}

impl<'a> Visit<'a> {
    /// The cost of the layer.
    pub fn cost(&self) -> Cost {
        self.sweep.turn.cost
    }

    /// The address visited.
    pub fn address(&self) -> Address {
        self.address
    }

    /// Its region.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The batches that have come, each with the kind that its sender gave it, in no set order.
    #[inline]
    pub fn inbox(&self) -> impl Iterator<Item = (u8, &'a Block)> + use<'a> {
        self.inbox.iter().map(|batch| (batch.kind, &batch.block))
    }

    /// The region's table, which is all zeros at first.
    #[inline]
    pub fn table(&self) -> Result<Cow<'a, Page>, Halt> {
        self.tables.get_or_make(self.region).inspect(|_| self.has_table.set(true))
    }

    /// Sends `parts` as one batch, to be read in the layer that costs `delay` more than this.
    #[inline]
    pub fn send(
        &mut self,
        delay: Cost,
        to: Address,
        kind: u8,
        parts: &[&[u8]],
    ) -> Result<(), Halt> {
        self.outbox.send(self.sweep, (add_costs(self.cost(), delay)?, to), kind, parts)
    }

    /// Keeps `parts`, at most [`MAX_LOG_BYTES`](super::MAX_LOG_BYTES), in the log of this region
    /// and cost. [`Layers::any_logged`](super::Layers::any_logged) finds it after the search.
    pub fn log(&mut self, parts: &[&[u8]]) -> Result<(), Halt> {
        self.outbox.log.add(self.sweep.turn.cost, self.region, parts)
    }

    /// Counts states that were reached for the first time.
    #[inline]
    pub fn count_states(&mut self, states: u64) {
        self.outbox.tally.states += states;
    }

    /// Says that this region has a goal at this cost. The search ends when the layer is complete.
    pub fn found_goal(&mut self) {
        self.outbox.tally.goals.push(self.region);
    }
}
