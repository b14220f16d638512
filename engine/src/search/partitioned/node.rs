//! A state on its way through the frontier or at rest in a log, and where it belongs.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use crate::Halt;
use crate::hashing::mixed_hash;

/// Each has a page open for each cost to come, so more of them would crowd a small budget.
pub(super) const PARTITIONS: usize = 64;
/// The number of slices that a partition can be cut into.
pub(super) const SLICES: u32 = 1 << 25;

#[derive(Clone, Copy)]
pub(super) struct Node<S> {
    pub state: S,
    pub cost: u32,
    pub parent: NodeId,
}

impl<S: Pod> Node<S> {
    /// Its size when written, which has no padding.
    pub const BYTES: usize = size_of::<S>() + 8;

    #[inline]
    pub fn read(bytes: &[u8]) -> Node<S> {
        let (state, rest) = bytes.split_at(size_of::<S>());
        let [cost, parent] = pod_read_unaligned(&rest[..8]);
        Node { state: pod_read_unaligned(state), cost, parent: NodeId(parent) }
    }

    #[inline]
    pub fn write(&self, bytes: &mut [u8]) {
        let (state, rest) = bytes.split_at_mut(size_of::<S>());
        state.copy_from_slice(bytes_of(&self.state));
        rest[..8].copy_from_slice(bytes_of(&[self.cost, self.parent.0]));
    }

    #[inline]
    pub fn read_all(bytes: &[u8]) -> impl Iterator<Item = Node<S>> {
        bytes.chunks_exact(Self::BYTES).map(Node::read)
    }

    #[inline]
    pub fn state_bytes(&self) -> &[u8] {
        bytes_of(&self.state)
    }

    /// The candidates' table uses the lowest and the highest bits, so partitions and slices use others.
    #[inline]
    pub fn hash(&self) -> u64 {
        mixed_hash(self.state_bytes())
    }

    #[inline]
    pub fn partition(&self) -> usize {
        (self.hash() >> 26) as usize % PARTITIONS
    }

    #[inline]
    pub fn slice(&self) -> u32 {
        (self.hash() >> 32) as u32 % SLICES
    }
}

/// A partition, and a position in its log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(u32);

impl NodeId {
    /// The parent of the start.
    pub const NONE: NodeId = NodeId(u32::MAX);

    pub fn new(partition: usize, position: usize) -> Result<NodeId, Halt> {
        let id = u32::try_from(position * PARTITIONS + partition).ok().map(NodeId);
        id.filter(|&id| id != NodeId::NONE).ok_or(Halt::StateLimit)
    }

    pub fn partition(self) -> usize {
        self.0 as usize % PARTITIONS
    }

    pub fn position(self) -> usize {
        self.0 as usize / PARTITIONS
    }
}
