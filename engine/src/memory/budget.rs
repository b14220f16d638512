//! The budget: it shares RAM between reservations and pages.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Spill;
use super::frames::Frames;
use super::ledger::Ledger;
use super::mapping::{Frame, limit_allocator_slack};
use super::page::Cell;
use super::spill_file::{SpillFile, SpillStats};
use crate::Halt;

/// Reservations never take the last slabs, which pinned pages need.
const SLABS_KEPT: usize = 2;
const MOST_WAITS: u32 = 50;
/// What a process may grow by between two measurements: a share of its cap, and some bytes.
const MARGIN_SHARE: u64 = 100;
const MARGIN_BYTES: u64 = 2 << 20;

/// A cap on the bytes that searches hold in RAM. Clones share it.
#[derive(Clone)]
pub struct Budget(Arc<Shared>);

struct Shared {
    ledger: Arc<Ledger>,
    frames: Mutex<Frames>,
    spill: Option<SpillFile>,
}

impl Budget {
    /// A cap of `bytes` on what searches hold. Without a place to spill, one that reaches it stops.
    pub fn new(bytes: u64, spill: Option<Spill>) -> Budget {
        Budget::with(Ledger::new(bytes, None), spill)
    }

    /// A cap of `bytes` on the resident memory of the whole process.
    ///
    /// `rest` is kept free for all else that the process holds: its code, stacks and own data. The
    /// process is also measured as the search grows, and pages give way if there is more.
    ///
    /// This stops glibc's allocator from keeping large freed blocks, in all of the process.
    pub fn for_process(bytes: u64, rest: u64, spill: Option<Spill>) -> Budget {
        limit_allocator_slack();
        let ceiling = (bytes - bytes / MARGIN_SHARE).saturating_sub(MARGIN_BYTES);
        Budget::with(Ledger::new(ceiling.saturating_sub(rest), Some(ceiling)), spill)
    }

    /// The cap for [`Budget::for_process`] that leaves `bytes` for searches.
    pub fn process_cap_for(bytes: u64, rest: u64) -> u64 {
        bytes
            .saturating_add(rest)
            .saturating_add(MARGIN_BYTES)
            .div_ceil(MARGIN_SHARE - 1)
            .saturating_mul(MARGIN_SHARE)
    }

    fn with(ledger: Ledger, spill: Option<Spill>) -> Budget {
        let (ledger, spill) = (Arc::new(ledger), spill.map(SpillFile::new));
        Budget(Arc::new(Shared { ledger, frames: Mutex::default(), spill }))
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

    /// What has been spilled so far.
    pub fn spill_stats(&self) -> SpillStats {
        self.0.spill.as_ref().map(SpillFile::stats).unwrap_or_default()
    }

    /// Sets `bytes` aside for memory that cannot spill, evicting pages if it must.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Halt> {
        let mut reservation = Reservation::empty(self);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub(super) fn spill(&self) -> Result<&SpillFile, Halt> {
        self.0.spill.as_ref().ok_or(Halt::Memory)
    }

    /// A frame for `owner`, whose lock the caller holds.
    pub(super) fn take_frame(&self, owner: &Arc<Cell>) -> Result<Frame, Halt> {
        let mut fruitless_tries = 0;
        loop {
            let mut frames = self.0.frames.lock();
            if let Some(frame) = frames.take(owner, &self.0.ledger) {
                return Ok(frame);
            }
            // One turn of the clock cools every page. After a few, they must all be pinned.
            if fruitless_tries > 4 * frames.capacity() {
                return Err(Halt::Memory);
            }
            let candidate = frames.next_resident().ok_or(Halt::Memory)?;
            drop(frames);
            fruitless_tries = if candidate.evict_if_cold()? { 0 } else { fruitless_tries + 1 };
        }
    }

    pub(super) fn take_free_frame(&self, owner: &Arc<Cell>) -> Option<Frame> {
        self.0.frames.lock().take_free(owner)
    }

    pub(super) fn give_back_frame(&self, frame: Frame) {
        self.0.frames.lock().give_back(frame);
    }

    fn take_bytes(&self, bytes: u64) -> Result<(), Halt> {
        if bytes > self.limit() {
            return Err(Halt::Memory);
        }
        let mut waits = 0;
        while !self.0.ledger.take(bytes) {
            let tenants = self.0.frames.lock().lingering_tenants();
            tenants.iter().try_for_each(Cell::move_out)?;
            drop(tenants);
            if self.0.ledger.take(bytes) {
                break;
            }
            if !self.0.frames.lock().close_slab(SLABS_KEPT) {
                // A slab may be held up by a page that another thread is about to let go of.
                if waits == MOST_WAITS {
                    return Err(Halt::Memory);
                }
                waits += 1;
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        Ok(())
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
            Some(more) => self.budget.take_bytes(more as u64)?,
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
