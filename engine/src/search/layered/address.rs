//! Where a batch of successors goes.

/// A part of the state space that has one table and is worked on as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(pub u64);

/// Where a batch goes, and when within a layer it is read.
///
/// The order affects only speed. A kernel with free moves does best to send their successors to later
/// addresses, and may give one region several addresses to that end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// A layer's passes run one after another, the lowest that has work first.
    pub pass: u8,
    /// The threads share a pass by ranges of ranks, and each goes through its range in order.
    pub rank: u64,
}
