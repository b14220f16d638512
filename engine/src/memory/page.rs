//! Bytes that can leave RAM while no one has them pinned.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{
    MappedRwLockReadGuard, MappedRwLockWriteGuard, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use super::mapping::Frame;
use super::spill_file::Slot;
use super::{Budget, PAGE_BYTES, Reservation};
use crate::Halt;

/// What a page costs in RAM even while it is spilled: its cell, and its owner's handle.
const BOOKKEEPING_BYTES: usize = 160;

/// A page held in RAM for reading.
pub type PinRef<'a> = MappedRwLockReadGuard<'a, [u8; PAGE_BYTES]>;
/// A page held in RAM for writing.
pub type PinMut<'a> = MappedRwLockWriteGuard<'a, [u8; PAGE_BYTES]>;

/// [`PAGE_BYTES`] bytes, aligned for any vector type. Clones share them.
///
/// A pin is also a lock: a thread must not pin a page that it has pinned already.
#[derive(Clone)]
pub struct Page(Arc<Cell>);

pub(super) struct Cell {
    home: RwLock<Home>,
    /// Set by each pin and cleared by the eviction clock.
    warm: AtomicBool,
    bookkeeping: Reservation,
}

#[derive(Default)]
struct Home {
    frame: Option<Frame>,
    /// A copy on disk. If there is a frame too, they are equal unless `changed`.
    slot: Option<Slot>,
    changed: bool,
}

impl Page {
    /// A page of zeros.
    pub fn zeroed(budget: &Budget) -> Result<Page, Halt> {
        Page::new(budget, Frame::clear)
    }

    /// A page that holds whatever an earlier one left, for those who write before they read.
    pub(super) fn recycled(budget: &Budget) -> Result<Page, Halt> {
        Page::new(budget, |_| ())
    }

    fn new(budget: &Budget, prepare: impl FnOnce(&mut Frame)) -> Result<Page, Halt> {
        let bookkeeping = budget.reserve(BOOKKEEPING_BYTES)?;
        let cell = Arc::new(Cell { home: RwLock::default(), warm: true.into(), bookkeeping });
        {
            let mut home = cell.home.write();
            prepare(home.frame.insert(budget.take_frame(&cell)?));
            home.changed = true;
        }
        Ok(Page(cell))
    }

    /// Brings the page into RAM if need be, and holds it there for reading.
    #[inline]
    pub fn pin(&self) -> Result<PinRef<'_>, Halt> {
        self.0.warm.store(true, Relaxed);
        let mut home = self.0.home.read();
        if home.frame.is_none() {
            drop(home);
            home = RwLockWriteGuard::downgrade(self.load()?);
        }
        RwLockReadGuard::try_map(home, |home| home.frame.as_ref().map(Frame::bytes))
            .map_err(|_| Halt::Memory)
    }

    /// Brings the page into RAM if need be, and holds it there for writing.
    #[inline]
    pub fn pin_mut(&self) -> Result<PinMut<'_>, Halt> {
        self.0.warm.store(true, Relaxed);
        let mut home = self.load()?;
        home.changed = true;
        RwLockWriteGuard::try_map(home, |home| home.frame.as_mut().map(Frame::bytes_mut))
            .map_err(|_| Halt::Memory)
    }

    #[inline]
    fn load(&self) -> Result<RwLockWriteGuard<'_, Home>, Halt> {
        let mut home = self.0.home.write();
        if let (None, Some(slot)) = (&home.frame, home.slot) {
            home.frame = Some(self.read_back(slot)?);
        }
        Ok(home)
    }

    #[cold]
    fn read_back(&self, slot: Slot) -> Result<Frame, Halt> {
        let budget = self.0.budget();
        let spill = budget.spill()?;
        let mut frame = budget.take_frame(&self.0)?;
        match spill.read(slot, frame.bytes_mut()) {
            Ok(()) => Ok(frame),
            Err(halt) => {
                budget.give_back_frame(frame);
                Err(halt)
            }
        }
    }
}

impl Cell {
    fn budget(&self) -> &Budget {
        self.bookkeeping.budget()
    }

    /// Evicts the page unless it has been pinned since the last call. Says whether it did.
    pub fn evict_if_cold(&self) -> Result<bool, Halt> {
        if self.warm.swap(false, Relaxed) {
            return Ok(false);
        }
        self.home.try_write().map_or(Ok(false), |mut home| self.evict(&mut home).map(|()| true))
    }

    /// Leaves a slab that is closing, for a free frame or else for the disk. A pinned page stays.
    pub fn move_out(self: &Arc<Cell>) -> Result<(), Halt> {
        let Some(mut home) = self.home.try_write() else { return Ok(()) };
        let Some(old) = &mut home.frame else { return Ok(()) };
        let Some(mut new) = self.budget().take_free_frame(self) else {
            return self.evict(&mut home);
        };
        new.bytes_mut().copy_from_slice(old.bytes());
        self.budget().give_back_frame(std::mem::replace(old, new));
        Ok(())
    }

    fn evict(&self, home: &mut Home) -> Result<(), Halt> {
        if let (Some(frame), true) = (&home.frame, home.changed) {
            let spill = self.budget().spill()?;
            let slot = home.slot.map_or_else(|| spill.take_slot(), Ok)?;
            home.slot = Some(slot);
            spill.write(slot, frame.bytes())?;
            home.changed = false;
        }
        if let Some(frame) = home.frame.take() {
            self.budget().give_back_frame(frame);
        }
        Ok(())
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        let home = std::mem::take(self.home.get_mut());
        if let Some(frame) = home.frame {
            self.budget().give_back_frame(frame);
        }
        if let (Some(slot), Ok(spill)) = (home.slot, self.budget().spill()) {
            spill.give_back(slot);
        }
    }
}
