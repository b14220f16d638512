//! The count of bytes in use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LINGERING_ALLOWED: u64 = 1 << 20;

pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
    /// Heap that has been freed, but that the allocator may still hold.
    lingering: AtomicU64,
}

impl Ledger {
    pub fn new(limit: u64) -> Ledger {
        Ledger { limit, used: AtomicU64::new(0), lingering: AtomicU64::new(0) }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// Counts `bytes` more, if they fit.
    pub fn take(&self, bytes: u64) -> bool {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        let Ok(used) = self.used.fetch_update(Relaxed, Relaxed, add) else { return false };
        let room = self.limit - used - bytes;
        if self.lingering.load(Relaxed) > room.max(LINGERING_ALLOWED) {
            self.lingering.store(0, Relaxed);
            super::mapping::release_freed_heap();
        }
        true
    }

    pub fn give_back_heap(&self, bytes: u64) {
        self.lingering.fetch_add(bytes, Relaxed);
        self.give_back(bytes);
    }

    pub fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
