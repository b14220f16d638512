//! The memory budget, and the pages that let a search outgrow it.
//!
//! Everything large is one of two kinds:
//!
//! - A [`Reservation`] stands for memory that must stay in RAM, such as a hash table. It is made
//!   before the memory is allocated, and fails when the budget is used up.
//! - A [`Page`] is [`PAGE_BYTES`] that may leave RAM. Pages fill what reservations leave free.
//!   When that is not enough, the coldest go to the spill file, and come back when next pinned.
//!
//! Tables are arrays of pages. Queues, frontiers and logs are [`Block`]s appended to pages.

mod block;
mod budget;
mod compressed;
mod frames;
mod ledger;
mod page;
mod pool;
mod spares;
mod spill;
mod spill_file;
mod stream;
mod watch;

pub use block::{Block, BlockWriter};
pub use budget::{Budget, Reservation};
pub use compressed::CompressedPage;
pub use page::{PAGE_BYTES, Page, PinMut, PinRef};
pub(crate) use spares::Spares;
pub use spill::{Spill, SpillError};
pub use spill_file::SpillStats;
pub use stream::Stream;
pub(crate) use watch::Watch;

pub use crate::system::resident_bytes;

/// The most heap that a `HashMap<K, V>` uses on its way to `len` entries, while it grows too.
pub fn map_bytes<K, V>(len: usize) -> usize {
    let buckets = (len * 8 / 7 + 1).next_power_of_two();
    buckets * (size_of::<(K, V)>() + 1) * 3 / 2
}
