//! A way to a state, as it is kept in RAM, on disk and in a checkpoint.
//!
//! A word holds the state's length, the parent's digest and the cost's low 16 bits. The state
//! follows, and then the whole cost if it has more bits.

use xxhash_rust::xxh3::xxh3_64;

use crate::Cost;
use crate::memory::PAGE_BYTES;

pub const SHARDS: usize = 64;
const WORD: usize = 8;
/// Above the length: the whole cost follows.
const DEAR: u64 = 1 << 15;

/// The hash of a state. It stands for the way back, since it is the same wherever the state is kept.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(pub u32);

impl Digest {
    /// How many bits tell the states of one shard apart.
    pub const BITS: u32 = 32 - SHARDS.ilog2();

    #[inline(always)]
    pub fn of(state: &[u8]) -> Digest {
        Digest(xxh3_64(state) as u32)
    }

    #[inline(always)]
    pub fn shard(self) -> usize {
        (self.0 >> Digest::BITS) as usize
    }

    #[inline(always)]
    pub fn within_shard(self) -> u32 {
        self.0 & ((1 << Digest::BITS) - 1)
    }

    /// One of `count` places. They rise with [`Digest::within_shard`].
    #[inline(always)]
    pub fn place(self, count: usize) -> usize {
        ((u64::from(self.within_shard()) * count as u64) >> Digest::BITS) as usize
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub bytes: &'a [u8],
    head: u64,
}

impl<'a> Record<'a> {
    /// The one that `bytes` begin with, if it is whole.
    #[inline(always)]
    pub fn first(bytes: &'a [u8]) -> Option<Record<'a>> {
        let head = u64::from_le_bytes(*bytes.first_chunk()?);
        let len = WORD + (head % DEAR) as usize + if head & DEAR == 0 { 0 } else { WORD };
        Some(Record { bytes: bytes.get(..len)?, head })
    }

    /// The whole ones in `bytes`.
    #[inline(always)]
    pub fn all(mut bytes: &'a [u8]) -> impl Iterator<Item = Record<'a>> {
        std::iter::from_fn(
            #[inline(always)]
            move || Record::first(bytes).inspect(|record| bytes = &bytes[record.bytes.len()..]),
        )
    }

    #[inline(always)]
    pub fn state(&self) -> &'a [u8] {
        &self.bytes[WORD..WORD + (self.head % DEAR) as usize]
    }

    #[inline(always)]
    pub fn parent(&self) -> Digest {
        Digest((self.head >> 32) as u32)
    }

    #[inline(always)]
    pub fn cost(&self) -> Cost {
        match self.bytes.last_chunk() {
            Some(&cost) if self.head & DEAR != 0 => Cost::from_le_bytes(cost),
            _ => self.head >> 16 & 0xffff,
        }
    }

    #[inline(always)]
    pub fn digest(&self) -> Digest {
        Digest::of(self.state())
    }

    /// The most bytes that a record of the same state can have.
    pub fn longest_twin(&self) -> usize {
        self.state().len() + 2 * WORD
    }

    /// Takes the place of `dearer`, a record of the same state, and keeps its length.
    #[inline(always)]
    pub fn overwrite(&self, dearer: &mut [u8]) {
        dearer[2..WORD].copy_from_slice(&self.head.to_le_bytes()[2..]);
        if let Some(cost) = dearer[WORD + self.state().len()..].first_chunk_mut() {
            *cost = self.cost().to_le_bytes();
        }
    }
}

/// Where a record is put together.
pub struct Draft(Box<[u8; PAGE_BYTES]>);

impl Draft {
    pub fn new() -> Draft {
        Draft(Box::new([0; PAGE_BYTES]))
    }

    /// The room for the state.
    #[inline(always)]
    pub fn state(&mut self) -> &mut [u8] {
        &mut self.0[WORD..PAGE_BYTES - WORD]
    }

    /// The record of the first `len` bytes of [`Draft::state`].
    #[inline(always)]
    pub fn finish(&mut self, len: usize, parent: Digest, cost: Cost) -> &[u8] {
        let mut head = u64::from(parent.0) << 32 | (cost & 0xffff) << 16 | len as u64;
        let mut end = WORD + len;
        if cost > 0xffff {
            self.0[end..][..WORD].copy_from_slice(&cost.to_le_bytes());
            (head, end) = (head | DEAR, end + WORD);
        }
        self.0[..WORD].copy_from_slice(&head.to_le_bytes());
        &self.0[..end]
    }
}
