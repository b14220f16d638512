//! How the budget is shared out. None of this can change a path.

use super::open::OUTBOX_BYTES;
use super::pile::BLOCK_BYTES;
use super::record::SHARDS;
use crate::Run;
use crate::memory::PAGE_BYTES;

/// The two slabs that pages need at least.
const LEAST_PAGE_BYTES: u64 = 4 << 20;
/// The heap that a thread, or the shards' inboxes together, may keep.
pub const WORKER_BYTES: usize = SHARDS * BLOCK_BYTES + OUTBOX_BYTES + 3 * PAGE_BYTES;
/// There is nothing to gain below this.
const LEAST_HEAP_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy)]
pub struct Allowance {
    heap: u64,
    pub workers: usize,
}

impl Allowance {
    pub fn of(run: &Run) -> Allowance {
        let heap = run.budget().unreserved().saturating_sub(LEAST_PAGE_BYTES);
        let workers = (heap / 4 / WORKER_BYTES as u64).clamp(1, run.threads().min(SHARDS) as u64);
        let heap = heap.saturating_sub((workers + 1) * WORKER_BYTES as u64);
        Allowance { heap, workers: workers as usize }
    }

    /// Less of it, for when other things have taken its room.
    pub fn reduced(self) -> Option<Allowance> {
        (self.heap > LEAST_HEAP_BYTES).then_some(Allowance { heap: self.heap / 3 * 2, ..self })
    }

    /// For one shard of the closed list. Its offsets have 31 bits.
    pub fn shard_bytes(self) -> usize {
        (self.heap / 2 / SHARDS as u64).clamp(1 << 10, 1 << 30) as usize
    }

    /// For one thread's batch. A larger one would be slow to stop.
    pub fn batch_bytes(self) -> u64 {
        (self.heap / 4 / self.workers as u64).clamp(64 << 10, 128 << 20)
    }

    /// For the records of the open list that are not yet in pages.
    pub fn loose_bytes(self) -> usize {
        (self.heap / 16).clamp(64 << 10, 64 << 20) as usize
    }
}
