//! The count of bytes in use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
}

impl Ledger {
    pub fn new(limit: u64) -> Ledger {
        Ledger { limit, used: AtomicU64::new(0) }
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
        self.used.fetch_update(Relaxed, Relaxed, add).is_ok()
    }

    pub fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
