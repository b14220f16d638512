//! The budget, and reservations from it.

use std::sync::Arc;

use super::Spill;
use super::ledger::Ledger;
use super::pool::Pool;
use super::spill_file::{SpillFile, SpillStats};
use crate::Halt;
use crate::system::process::limit_allocator_slack;

/// What a process may grow by between two measurements: a share of its cap, and some bytes.
const MARGIN_SHARE: u64 = 100;
const MARGIN_BYTES: u64 = 2 << 20;

/// A cap on the bytes that searches hold in RAM. Clones share it.
#[derive(Clone)]
pub struct Budget(pub(super) Arc<Pool>);

impl Budget {
    /// A cap of `bytes` on what searches hold. Without a place to spill, one that reaches it stops.
    pub fn new(bytes: u64, spill: Option<Spill>) -> Budget {
        Budget(Pool::new(Ledger::new(bytes, None), spill))
    }

    /// A cap of `bytes` on the resident memory of the whole process.
    ///
    /// `rest` is kept free for all else that the process holds: its code, stacks and own data. The
    /// process is also measured as the search grows, so the heap that states own counts too.
    ///
    /// This stops glibc's allocator from keeping large freed blocks, in all of the process.
    pub fn for_process(bytes: u64, rest: u64, spill: Option<Spill>) -> Budget {
        limit_allocator_slack();
        let ceiling = (bytes - bytes / MARGIN_SHARE).saturating_sub(MARGIN_BYTES);
        Budget(Pool::new(Ledger::new(ceiling.saturating_sub(rest), Some(ceiling)), spill))
    }

    /// The cap for [`Budget::for_process`] that leaves `bytes` for searches.
    pub fn process_cap_for(bytes: u64, rest: u64) -> u64 {
        let ceiling = bytes.saturating_add(rest).saturating_add(MARGIN_BYTES);
        ceiling.div_ceil(MARGIN_SHARE - 1).saturating_mul(MARGIN_SHARE)
    }

    /// No cap.
    pub fn unlimited() -> Budget {
        Budget::new(u64::MAX, None)
    }

    /// The cap, in bytes.
    pub fn limit(&self) -> u64 {
        self.0.ledger.limit()
    }

    /// The bytes in use now.
    pub fn used(&self) -> u64 {
        self.0.ledger.used()
    }

    /// The bytes that are free, or that pages would give up.
    pub(crate) fn unreserved(&self) -> u64 {
        self.0.unreserved()
    }

    /// What has been spilled so far.
    pub fn spill_stats(&self) -> SpillStats {
        self.0.spill().map(SpillFile::stats).unwrap_or_default()
    }

    /// Sets `bytes` aside for memory that cannot spill, evicting pages if it must.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Halt> {
        let mut reservation = Reservation::empty(self);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Fails now if `pages` more pages and `bytes` more bytes could fail later, for work that
    /// cannot stop half-way.
    #[inline]
    pub(crate) fn foresee(&self, pages: usize, bytes: usize) -> Result<(), Halt> {
        self.0.foresee(pages, bytes)
    }
}

/// Bytes of a [`Budget`] that are set aside until this is dropped.
pub struct Reservation {
    budget: Budget,
    bytes: usize,
}

impl Reservation {
    /// No bytes yet.
    pub fn empty(budget: &Budget) -> Reservation {
        Reservation { budget: budget.clone(), bytes: 0 }
    }

    /// The budget that it draws on.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The bytes set aside.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Sets aside `bytes` in all. Call it before the memory grows, and after it shrinks.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        match bytes.checked_sub(self.bytes) {
            Some(0) => {}
            Some(more) => self.budget.0.take_bytes(more as u64)?,
            None => self.budget.0.ledger.give_back_heap((self.bytes - bytes) as u64),
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Sets aside at least `bytes`, in steps, for memory that grows a little at a time.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes <= self.bytes { Ok(()) } else { self.resize(bytes.next_multiple_of(64 << 10)) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.0.ledger.give_back_heap(self.bytes as u64);
    }
}
