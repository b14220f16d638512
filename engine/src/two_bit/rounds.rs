//! Cuts a layer into rounds, since all its successors at once could outweigh the tables.
//!
//! A round is two passes. In the first, regions expand until they have sent as many successors as the
//! budget allows, and the others wait for the next round. In the second, those are marked.

use parking_lot::Mutex;

use crate::Cost;
use crate::layered::{Address, Region};
use crate::memory::Budget;

/// What a batch takes beyond its bytes: its padding, and its entry in the frontier's index.
const OVERHEAD_BYTES: u64 = 128;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Round(u8);

impl Round {
    pub const FIRST: Round = Round(0);
    const LAST: Round = Round(u8::MAX / 2);

    pub fn of(address: Address) -> Round {
        Round(address.pass / 2)
    }

    pub fn expansion(self, region: Region) -> Address {
        Address { pass: 2 * self.0, rank: region.0 }
    }

    /// Deliveries run backward, so that each pass starts with the pages that are still in memory.
    pub fn delivery(self, region: Region) -> Address {
        Address { pass: 2 * self.0 + 1, rank: !region.0 }
    }
}

pub(super) fn is_delivery(address: Address) -> bool {
    address.pass % 2 == 1
}

pub(super) fn region_of(address: Address) -> Region {
    Region(if is_delivery(address) { !address.rank } else { address.rank })
}

/// The successors that the present round has sent.
#[derive(Default)]
pub(super) struct Allowance(Mutex<Spent>);

#[derive(Default)]
struct Spent {
    when: (Cost, Round),
    bytes: u64,
}

/// The part of the budget that pages always keep.
const TABLE_ROOM: u64 = 4 << 20;

impl Allowance {
    /// The round to wait for, if this one may send no more.
    pub fn postponement(&self, layer: Cost, round: Round, budget: &Budget) -> Option<Round> {
        // Once pages spill, every round sends tables to the disk and back, so few are best.
        let share = if budget.spill_stats().peak_bytes > 0 { 2 } else { 8 };
        let room = budget.limit().saturating_sub(TABLE_ROOM);
        let mut spent = self.0.lock();
        if spent.when != (layer, round) {
            *spent = Spent { when: (layer, round), bytes: 0 };
        }
        (spent.bytes > room / share && round != Round::LAST).then(|| Round(round.0 + 1))
    }

    pub fn spend(&self, batch_bytes: usize) {
        self.0.lock().bytes += batch_bytes as u64 + OVERHEAD_BYTES;
    }
}
