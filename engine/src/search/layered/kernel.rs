//! What a layered search asks of its user.

use super::{Address, Region, Visit};
use crate::Halt;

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

    /// How much work a batch of this kind and size causes, in bytes of an ordinary batch. The threads
    /// share a pass by it.
    fn work(_kind: u8, bytes: usize) -> usize {
        bytes
    }

    /// Reads an address's inbox, updates its region's table, and sends the successors.
    ///
    /// If it fails before it has the table, the visit is made again when the search goes on. If it
    /// fails later, the search has lost states and only stops. So leave it to the loop to heed the
    /// run's stops, which it does before each visit, unless a visit can take long.
    fn visit(&self, scratch: &mut Self::Scratch, visit: &mut Visit) -> Result<(), Halt>;
}
