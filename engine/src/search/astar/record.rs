//! A way to a state, as it is kept in RAM, on disk and in a checkpoint.
//!
//! It is the state's length, its bytes, its parent's digest and its cost. Small numbers take a byte.

use xxhash_rust::xxh3::xxh3_64;

use crate::Cost;
use crate::memory::PAGE_BYTES;

pub const SHARDS: usize = 64;
/// The room that a [`Draft`] leaves before and after a state.
const BEFORE: usize = 3;
const AFTER: usize = 4 + 9;
/// The first bytes of numbers that go on for 2, 4 or 8 more.
const U16: u8 = 253;
const U32: u8 = 254;
const U64: u8 = 255;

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
    pub state: &'a [u8],
    pub parent: Digest,
    pub cost: Cost,
}

impl<'a> Record<'a> {
    /// The one that `bytes` begin with, if it is whole.
    #[inline(always)]
    pub fn first(bytes: &'a [u8]) -> Option<Record<'a>> {
        let (len, rest) = read_number(bytes)?;
        let (state, rest) = rest.split_at_checked(len as usize)?;
        let (parent, rest) = rest.split_first_chunk()?;
        let (cost, rest) = read_number(rest)?;
        let (bytes, parent) = (&bytes[..bytes.len() - rest.len()], u32::from_le_bytes(*parent));
        Some(Record { bytes, state, parent: Digest(parent), cost })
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
    pub fn digest(&self) -> Digest {
        Digest::of(self.state)
    }

    /// The most bytes that a record of the same state can have.
    pub fn longest_twin(&self) -> usize {
        BEFORE + self.state.len() + AFTER
    }

    /// Takes the place of `dearer`, a record of the same state, and keeps its length.
    pub fn overwrite(&self, dearer: &mut [u8]) {
        let before = if dearer[0] < U16 { 1 } else { BEFORE };
        let (parent, cost) = dearer[before + self.state.len()..].split_at_mut(4);
        parent.copy_from_slice(&self.parent.0.to_le_bytes());
        let digits = if cost.len() == 1 { cost } else { &mut cost[1..] };
        digits.copy_from_slice(&self.cost.to_le_bytes()[..digits.len()]);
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
        &mut self.0[BEFORE..PAGE_BYTES - AFTER]
    }

    /// The record of the first `len` bytes of [`Draft::state`].
    #[inline(always)]
    pub fn finish(&mut self, len: usize, parent: Digest, cost: Cost) -> &[u8] {
        let start = if len < U16.into() { BEFORE - 1 } else { 0 };
        write_number(len as u64, &mut self.0[start..]);
        let after = &mut self.0[BEFORE + len..][..AFTER];
        after[..4].copy_from_slice(&parent.0.to_le_bytes());
        let end = BEFORE + len + 4 + write_number(cost, &mut after[4..]);
        &self.0[start..end]
    }
}

#[inline(always)]
fn write_number(number: u64, bytes: &mut [u8]) -> usize {
    let (first, more) = match number {
        ..253 => (number as u8, 0),
        253..=0xffff => (U16, 2),
        0x1_0000..=0xffff_ffff => (U32, 4),
        _ => (U64, 8),
    };
    bytes[0] = first;
    bytes[1..][..more].iter_mut().zip(number.to_le_bytes()).for_each(|(to, byte)| *to = byte);
    1 + more
}

#[inline(always)]
fn read_number(bytes: &[u8]) -> Option<(u64, &[u8])> {
    match bytes.split_first()? {
        (&small @ ..U16, rest) => Some((small.into(), rest)),
        (&U16, rest) => rest.split_first_chunk().map(|(n, r)| (u16::from_le_bytes(*n).into(), r)),
        (&U32, rest) => rest.split_first_chunk().map(|(n, r)| (u32::from_le_bytes(*n).into(), r)),
        (&U64, rest) => rest.split_first_chunk().map(|(n, r)| (u64::from_le_bytes(*n), r)),
    }
}
