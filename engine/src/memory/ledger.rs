//! The count of bytes in use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::system::process::{release_freed_heap, resident_bytes};

const LINGERING_ALLOWED: u64 = 1 << 20;
/// The process is measured after this many bytes have been taken, each take counting as at least a
/// 64th of it.
const AUDIT_BYTES: u64 = 256 << 10;

pub(super) struct Ledger {
    limit: u64,
    used: AtomicU64,
    /// Heap that has been freed, but that the allocator may still hold.
    lingering: AtomicU64,
    audit: Option<Audit>,
}

/// Checks the count against the process's real size, since gaps in the heap cannot be counted.
struct Audit {
    /// The size that the process may have.
    ceiling: u64,
    /// How far below its limit the count must stay for that.
    excess: AtomicU64,
    taken: AtomicU64,
}

impl Ledger {
    pub fn new(limit: u64, process_ceiling: Option<u64>) -> Ledger {
        let audit =
            process_ceiling.map(|ceiling| Audit { ceiling, excess: 0.into(), taken: 0.into() });
        Ledger { limit, used: 0.into(), lingering: 0.into(), audit }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// The bytes that are still to be had.
    #[inline]
    pub fn room(&self) -> u64 {
        let excess = self.audit.as_ref().map_or(0, |audit| audit.excess.load(Relaxed));
        self.limit.saturating_sub(excess).saturating_sub(self.used())
    }

    /// Counts `bytes` more, if they fit.
    pub fn take(&self, bytes: u64) -> bool {
        let room = self.limit.saturating_sub(self.used()).saturating_sub(bytes);
        if self.lingering.load(Relaxed) > room.max(LINGERING_ALLOWED) {
            self.lingering.store(0, Relaxed);
            release_freed_heap();
        }
        let limit = self.limit.saturating_sub(self.audit(bytes));
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= limit);
        self.used.fetch_update(Relaxed, Relaxed, add).is_ok()
    }

    pub fn give_back_heap(&self, bytes: u64) {
        self.lingering.fetch_add(bytes, Relaxed);
        self.give_back(bytes);
    }

    pub fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Measures the process if it is time, and returns how far below its limit the count must stay.
    fn audit(&self, bytes: u64) -> u64 {
        let Some(audit) = &self.audit else { return 0 };
        let used = self.used();
        // Requests count for little while the budget is far from full, and if they will be refused,
        // as that for a slab is over and over while pages spill.
        let matters = (self.limit / 4..=self.limit.saturating_sub(audit.excess.load(Relaxed)))
            .contains(&used.saturating_add(bytes));
        let weight = if matters { bytes.max(AUDIT_BYTES / 64) } else { AUDIT_BYTES / 256 };
        if audit.taken.fetch_add(weight, Relaxed) + weight >= AUDIT_BYTES {
            self.measure();
        }
        audit.excess.load(Relaxed)
    }

    /// The process's size and its ceiling, if it has one.
    pub fn measure(&self) -> Option<(u64, u64)> {
        let audit = self.audit.as_ref()?;
        audit.taken.store(0, Relaxed);
        let (used, resident) = (self.used(), resident_bytes());
        let uncounted = resident.saturating_sub(used.max(self.used()));
        let excess = self.limit.saturating_add(uncounted).saturating_sub(audit.ceiling);
        audit.excess.store(excess, Relaxed);
        Some((resident, audit.ceiling))
    }
}
