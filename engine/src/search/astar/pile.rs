//! Records that wait, in no order.

use super::record::Record;
use crate::Halt;
use crate::memory::{Block, BlockWriter, Budget};

pub const BLOCK_BYTES: usize = 4 << 10;

/// Moves records from the heap to pages. A failure loses none: they stay, and the search stops at
/// its next chance.
pub struct Packer {
    writer: BlockWriter,
    budget: Budget,
    failure: Option<Halt>,
}

impl Packer {
    pub fn new(budget: &Budget) -> Packer {
        Packer { writer: BlockWriter::default(), budget: budget.clone(), failure: None }
    }

    /// Fails if it has since the last call.
    #[inline]
    pub fn check(&mut self) -> Result<(), Halt> {
        if self.failure.is_none() { Ok(()) } else { self.failure.take().map_or(Ok(()), Err) }
    }
}

/// Unlike a stream, it shares its pages with other piles, so there can be thousands.
#[derive(Default)]
pub struct Pile {
    blocks: Vec<Block>,
    loose: Vec<u8>,
    /// The records and the bytes that have been put on it.
    pub records: u64,
    pub bytes: u64,
}

impl Pile {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.loose.is_empty()
    }

    pub fn loose_bytes(&self) -> usize {
        self.loose.capacity()
    }

    pub fn index_bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    #[inline(always)]
    pub fn push(&mut self, record: &[u8], packer: &mut Packer) {
        while !self.try_push(record) {
            self.make_room(record.len(), packer);
        }
        // No more than a block of a pile is counted as heap.
        if record.len() > BLOCK_BYTES {
            self.pack_all(packer);
        }
    }

    /// Says whether there was room without more memory.
    #[inline(always)]
    pub fn try_push(&mut self, record: &[u8]) -> bool {
        let has_room = record.len() <= self.loose.capacity() - self.loose.len();
        if has_room {
            self.loose.extend_from_slice(record);
            self.records += 1;
            self.bytes += record.len() as u64;
        }
        has_room
    }

    #[inline(never)]
    fn make_room(&mut self, bytes: usize, packer: &mut Packer) {
        if self.loose.len() + bytes > BLOCK_BYTES {
            self.pack(packer);
        }
        let needed = self.loose.len() + bytes;
        self.loose.reserve_exact((4 * needed).min(BLOCK_BYTES).max(needed) - self.loose.len());
    }

    fn pack(&mut self, packer: &mut Packer) {
        while !self.loose.is_empty() && packer.failure.is_none() {
            let len = match self.loose.len() {
                len @ ..=BLOCK_BYTES => len,
                _ => Record::first(&self.loose).map_or(0, |record| record.bytes.len()),
            };
            match packer.writer.write(&[&self.loose[..len]], &packer.budget) {
                Ok(block) => self.keep([block].into_iter()),
                Err(halt) => return packer.failure = Some(halt),
            }
            self.loose.drain(..len);
        }
    }

    /// The list stays in RAM whatever spills, so it grows sparingly.
    fn keep(&mut self, blocks: impl ExactSizeIterator<Item = Block>) {
        if self.blocks.len() + blocks.len() > self.blocks.capacity() {
            self.blocks.reserve_exact(blocks.len() + self.blocks.len() / 8);
        }
        self.blocks.extend(blocks);
    }

    /// Frees its part of the heap.
    pub fn pack_all(&mut self, packer: &mut Packer) {
        self.pack(packer);
        self.loose.shrink_to_fit();
    }

    /// Takes all of `other`'s records.
    #[inline]
    pub fn append(&mut self, other: &mut Pile, packer: &mut Packer) {
        if self.is_empty() {
            self.clear();
            return std::mem::swap(self, other);
        }
        let (records, bytes) = (self.records + other.records, self.bytes + other.bytes);
        self.keep(other.blocks.drain(..));
        Record::all(&other.loose).for_each(|record| self.push(record.bytes, packer));
        (self.records, self.bytes) = (records, bytes);
        other.clear();
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.blocks, self.records, self.bytes) = (Vec::new(), 0, 0);
        self.loose.clear();
    }

    /// Takes out as many records as a thread should have at a time.
    pub fn take_some(&mut self) -> Option<Pile> {
        let blocks = self.blocks.split_off(self.blocks.len().saturating_sub(4));
        let some = Pile { blocks, loose: std::mem::take(&mut self.loose), ..Pile::default() };
        (!some.is_empty()).then_some(some)
    }

    /// Shows `read` all the records, many at a time. `buffer` has a page's size.
    #[inline]
    pub fn read(
        &self,
        buffer: &mut [u8],
        mut read: impl FnMut(&[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.blocks.iter().try_for_each(|block| read(block.copy(buffer)?))?;
        read(&self.loose)
    }
}
