//! The buffer pool behind a budget: it shares RAM between reservations and pages, and evicts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock};

use super::Spill;
use super::frames::Frames;
use super::ledger::Ledger;
use super::spill_file::{Slot, SpillFile};
use crate::Halt;
use crate::system::slab::{FRAME_BYTES, FRAMES_IN_SLAB, Frame, SLAB_BYTES};

/// What a page costs in RAM even while it is spilled: its cell, and its owner's handle.
const BOOKKEEPING_BYTES: u64 = 160;

pub(super) struct Pool {
    pub ledger: Ledger,
    frames: Mutex<Frames<Cell>>,
    spill: Option<SpillFile>,
    /// Held while slabs are closed, so that no thread gives up on bytes that another is freeing.
    shrinking: Mutex<()>,
}

impl Pool {
    pub fn new(ledger: Ledger, spill: Option<Spill>) -> Arc<Pool> {
        let (frames, spill) = (Mutex::new(Frames::new()), spill.map(SpillFile::new));
        Arc::new(Pool { ledger, frames, spill, shrinking: Mutex::new(()) })
    }

    /// The bytes that are free, or that only pages have.
    pub fn unreserved(&self) -> u64 {
        self.ledger.room().saturating_add(self.frames.lock().open_bytes())
    }

    pub fn spill(&self) -> Result<&SpillFile, Halt> {
        self.spill.as_ref().ok_or(Halt::Memory)
    }

    /// Counts `bytes` that cannot spill. Pages give way, all but those that are pinned.
    pub fn take_bytes(&self, bytes: u64) -> Result<(), Halt> {
        if self.ledger.take(bytes) {
            return Ok(());
        }
        let _alone = self.shrinking.lock();
        while bytes <= self.ledger.limit() {
            let tenants = self.frames.lock().lingering_tenants();
            tenants.into_iter().try_for_each(|tenant| tenant.move_out())?;
            if self.ledger.take(bytes) {
                return Ok(());
            }
            if !self.frames.lock().close_slab(&self.ledger) {
                break;
            }
        }
        Err(Halt::Memory)
    }

    /// Fails now if `pages` more pages and `bytes` more bytes could fail later.
    #[inline]
    pub fn foresee(&self, pages: usize, bytes: usize) -> Result<(), Halt> {
        let room = self.ledger.room().min(i64::MAX as u64) as i64 - bytes as i64;
        let unopened = room.div_euclid(SLAB_BYTES as i64) * FRAMES_IN_SLAB as i64;
        if unopened >= pages as i64 {
            return Ok(());
        }
        let frames = self.frames.lock();
        let evictions = pages as i64 - unopened - frames.free_count() as i64;
        if room < 0 && !frames.can_close_slab() {
            return Err(Halt::Memory);
        }
        drop(frames);
        if evictions > 0 { self.spill()?.foresee(evictions as u64) } else { Ok(()) }
    }

    /// A frame for `tenant`, whose lock the caller holds.
    fn take_frame(&self, tenant: &Arc<Cell>) -> Result<Frame, Halt> {
        let mut fruitless_tries = 0;
        loop {
            let mut frames = self.frames.lock();
            if let Some(frame) = frames.take(tenant, &self.ledger) {
                return Ok(frame);
            }
            // Other threads may keep every page warm. A page that still will not go is pinned.
            let turns = fruitless_tries / frames.capacity().max(1);
            let candidate = frames.next_resident().filter(|_| turns < 4).ok_or(Halt::Memory)?;
            drop(frames);
            let is_cold = !candidate.warm.swap(false, Relaxed) || turns >= 2;
            let home = is_cold.then(|| candidate.home.try_write()).flatten();
            let evicted = home.map(|mut home| candidate.evict(&mut home)).transpose()?;
            fruitless_tries = if evicted.is_some() { 0 } else { fruitless_tries + 1 };
        }
    }

    fn give_back_frame(&self, frame: Frame) {
        self.frames.lock().give_back(frame, &self.ledger);
    }
}

/// A page as the pool knows it.
pub(super) struct Cell {
    pub home: RwLock<Home>,
    /// Set by each pin and cleared by the eviction clock.
    pub warm: AtomicBool,
    pool: Arc<Pool>,
}

#[derive(Default)]
pub(super) struct Home {
    pub frame: Option<Frame>,
    /// A copy on disk. If there is a frame too, they are equal unless `changed`.
    slot: Option<Slot>,
    pub changed: bool,
}

impl Cell {
    pub fn new(pool: &Arc<Pool>, prepare: impl FnOnce(&mut Frame)) -> Result<Arc<Cell>, Halt> {
        pool.take_bytes(BOOKKEEPING_BYTES)?;
        let cell =
            Arc::new(Cell { home: RwLock::default(), warm: true.into(), pool: pool.clone() });
        let mut home = cell.home.write();
        prepare(home.frame.insert(pool.take_frame(&cell)?));
        home.changed = true;
        drop(home);
        Ok(cell)
    }

    /// Gives the page a frame, if it has none.
    #[inline]
    pub fn load(self: &Arc<Cell>, home: &mut Home) -> Result<(), Halt> {
        if let (None, Some(slot)) = (&home.frame, home.slot) {
            home.frame = Some(self.read_back(slot)?);
        }
        Ok(())
    }

    #[cold]
    fn read_back(self: &Arc<Cell>, slot: Slot) -> Result<Frame, Halt> {
        let spill = self.pool.spill()?;
        let mut frame = self.pool.take_frame(self)?;
        if let Err(halt) = spill.read(slot, frame.bytes_mut()) {
            self.pool.give_back_frame(frame);
            return Err(halt);
        }
        Ok(frame)
    }

    /// Copies bytes out from wherever the page is. That takes no memory and no room on the disk.
    pub fn copy(&self, start: usize, bytes: &mut [u8]) -> Result<(), Halt> {
        let home = self.home.read_recursive();
        debug_assert!(start + bytes.len() <= FRAME_BYTES);
        match (&home.frame, home.slot) {
            (Some(frame), _) => bytes.copy_from_slice(&frame.bytes()[start..][..bytes.len()]),
            (None, slot) => self.pool.spill()?.copy(slot.ok_or(Halt::Memory)?, start, bytes)?,
        }
        Ok(())
    }

    /// Leaves a slab that is closing, for a free frame or else for the disk. A pinned page stays.
    fn move_out(self: &Arc<Cell>) -> Result<(), Halt> {
        let Some(mut home) = self.home.try_write() else { return Ok(()) };
        let Some(old) = &mut home.frame else { return Ok(()) };
        let new = self.pool.frames.lock().take_free(self);
        let Some(mut new) = new else { return self.evict(&mut home) };
        new.bytes_mut().copy_from_slice(old.bytes());
        self.pool.give_back_frame(std::mem::replace(old, new));
        Ok(())
    }

    fn evict(&self, home: &mut Home) -> Result<(), Halt> {
        if let (Some(frame), true) = (&home.frame, home.changed) {
            let spill = self.pool.spill()?;
            let slot = home.slot.map_or_else(|| spill.take_slot(), Ok)?;
            home.slot = Some(slot);
            spill.write(slot, frame.bytes())?;
            home.changed = false;
        }
        if let Some(frame) = home.frame.take() {
            self.pool.give_back_frame(frame);
        }
        Ok(())
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        let home = std::mem::take(self.home.get_mut());
        if let Some(frame) = home.frame {
            self.pool.give_back_frame(frame);
        }
        if let (Some(slot), Ok(spill)) = (home.slot, self.pool.spill()) {
            spill.give_back(slot);
        }
        self.pool.ledger.give_back_heap(BOOKKEEPING_BYTES);
    }
}
