//! How the budget is shared out. None of this can change a path.

use super::open::OUTBOX_BYTES;
use super::pile::BLOCK_BYTES;
use super::record::SHARDS;
use crate::Run;
use crate::memory::{Budget, PAGE_BYTES};

/// The two slabs that pages need at least.
const LEAST_PAGE_BYTES: u64 = 4 << 20;
/// The heap that a thread, or the shards' inboxes together, may keep.
pub const WORKER_BYTES: usize = SHARDS * BLOCK_BYTES + OUTBOX_BYTES + 3 * PAGE_BYTES;
/// What is spilled takes about this share of its size in RAM.
const BOOKKEEPING_SHARE: u64 = 100;

#[derive(Clone, Copy)]
pub struct Allowance {
    heap: u64,
    pub workers: usize,
}

impl Allowance {
    pub fn of(run: &Run) -> Allowance {
        let room = run.budget().limit().saturating_sub(run.budget().used());
        let heap = room.saturating_sub(LEAST_PAGE_BYTES);
        let workers = (heap / 4 / WORKER_BYTES as u64).clamp(1, run.threads().min(SHARDS) as u64);
        Allowance { heap, workers: workers as usize }
    }

    /// What is left of it beside the bookkeeping for all that has spilled.
    pub fn now(self, budget: &Budget) -> Allowance {
        let fixed = ((self.workers + 1) * WORKER_BYTES) as u64;
        let bookkeeping = budget.spill_stats().peak_bytes / BOOKKEEPING_SHARE;
        Allowance { heap: self.heap.saturating_sub(fixed + bookkeeping), ..self }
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
