//! Bytes that can leave RAM while no one has them pinned.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{
    MappedRwLockReadGuard, MappedRwLockWriteGuard, RwLockReadGuard, RwLockWriteGuard,
};

use super::Budget;
use super::pool::{Cell, Home};
use crate::Halt;
use crate::system::slab::{FRAME_BYTES, Frame};

/// The size of a [`Page`].
pub const PAGE_BYTES: usize = FRAME_BYTES;

/// A page held in RAM for reading.
pub type PinRef<'a> = MappedRwLockReadGuard<'a, [u8; PAGE_BYTES]>;
/// A page held in RAM for writing.
pub type PinMut<'a> = MappedRwLockWriteGuard<'a, [u8; PAGE_BYTES]>;

/// [`PAGE_BYTES`] bytes, aligned for any vector type. Clones share them.
///
/// A pin is also a lock: a thread that has a page pinned for writing must have no other pin on it.
#[derive(Clone)]
pub struct Page(Arc<Cell>);

impl Page {
    /// A page of zeros.
    pub fn zeroed(budget: &Budget) -> Result<Page, Halt> {
        Cell::new(&budget.0, Frame::clear).map(Page)
    }

    /// A page that holds whatever an earlier one left, for those who write before they read.
    pub(super) fn recycled(budget: &Budget) -> Result<Page, Halt> {
        Cell::new(&budget.0, |_| ()).map(Page)
    }

    /// Whether it has a clone.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Brings the page into RAM if need be, and holds it there for reading.
    #[inline]
    pub fn pin(&self) -> Result<PinRef<'_>, Halt> {
        self.0.warm.store(true, Relaxed);
        loop {
            let home = self.0.home.read_recursive();
            match RwLockReadGuard::try_map(home, |home| home.frame.as_ref().map(Frame::bytes)) {
                Ok(pin) => return Ok(pin),
                Err(home) => drop(home),
            }
            // Another reader may load the page first and keep it. Waiting for that could deadlock.
            if let Some(mut home) = self.0.home.try_write() {
                self.0.load(&mut home)?;
            }
        }
    }

    /// Brings the page into RAM if need be, and holds it there for writing.
    #[inline]
    pub fn pin_mut(&self) -> Result<PinMut<'_>, Halt> {
        self.pin_locked(self.0.home.write())
    }

    /// The same, unless anyone has it pinned.
    #[inline]
    pub(super) fn try_pin_mut(&self) -> Option<Result<PinMut<'_>, Halt>> {
        self.0.home.try_write().map(|home| self.pin_locked(home))
    }

    /// Copies the bytes from `start` on. It needs no memory, so it works when the budget is used up.
    pub(crate) fn copy(&self, start: usize, bytes: &mut [u8]) -> Result<(), Halt> {
        self.0.copy(start, bytes)
    }

    #[inline]
    fn pin_locked<'a>(&self, mut home: RwLockWriteGuard<'a, Home>) -> Result<PinMut<'a>, Halt> {
        self.0.warm.store(true, Relaxed);
        self.0.load(&mut home)?;
        home.changed = true;
        RwLockWriteGuard::try_map(home, |home| home.frame.as_mut().map(Frame::bytes_mut))
            .map_err(|_| Halt::Memory)
    }
}
