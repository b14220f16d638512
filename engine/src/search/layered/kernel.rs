//! What a layered search asks of its user.

use super::Visit;
use crate::{Cost, Halt};

/// A part of the state space that has one table and is worked on as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(pub u64);

/// Where mail goes, and when within a layer it is read.
///
/// The order affects only speed. A kernel with free moves does best to make their mail go to later
/// addresses, and may give one region several addresses to that end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// A layer's passes run one after another, the lowest that has mail first.
    pub pass: u8,
    /// The threads share a pass by ranges of ranks, and each goes through its range in order.
    pub rank: u64,
}

/// Expands all the states of one region and one cost at a time.
pub trait Kernel: Sync {
    /// A thread's working memory.
    type Scratch: Send;

    /// The heap that a scratch takes, for the budget.
    const SCRATCH_BYTES: usize;

    /// How many bytes at the start of a region's table outlive its retirement.
    const KEPT_BYTES: usize = 0;

    /// The pages that a visit may fill. The search stops while there is room for them, so that
    /// a want of memory or disk loses nothing. It can be 0 if the search is never resumed.
    const VISIT_PAGES: usize = 16;

    /// Working memory for one more thread.
    fn scratch(&self) -> Self::Scratch;

    /// The region that an address belongs to.
    fn region(&self, address: Address) -> Region {
        Region(address.rank)
    }

    /// Whether ranks must rise. If not, every other layer runs backward, so that it starts with the
    /// tables that are still in memory.
    fn needs_rising_ranks(&self) -> bool {
        false
    }

    /// How much work a parcel of this kind and size causes, in bytes of ordinary mail. The threads
    /// share a pass by it.
    fn work(_kind: u8, bytes: usize) -> usize {
        bytes
    }

    /// Reads an address's mail, updates its region's table, and mails the successors.
    ///
    /// If it fails before it has the table, the visit is made again when the search goes on. If it
    /// fails later, the search has lost states and only stops. So leave it to the loop to heed the
    /// run's stops, which it does before each visit, unless a visit can take long.
    fn visit(&self, scratch: &mut Self::Scratch, visit: &mut Visit) -> Result<(), Halt>;
}

/// What to do with a region's mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Read it.
    Keep,
    /// Throw it away.
    Drop,
    /// Throw it away, and free the region's table. Every later verdict must be the same.
    Retire,
}

/// Keeps a search to part of its space. Verdicts change only between layers, so the states found
/// do not depend on the threads.
pub trait Filter: Sync {
    /// The verdict on `region` in the layer of `cost`.
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt>;

    /// Learns which regions a finished layer reached for the first time, in no set order.
    fn layer_done(&mut self, _entered: &[Region]) -> Result<(), Halt> {
        Ok(())
    }
}

/// The filter of a complete search.
pub struct KeepAll;

impl Filter for KeepAll {
    fn verdict(&self, _: Region, _: Cost) -> Result<Verdict, Halt> {
        Ok(Verdict::Keep)
    }
}
