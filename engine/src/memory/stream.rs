//! A list of records that grows at its end and can spill.

use std::collections::VecDeque;

use super::{Block, BlockWriter, Budget, PAGE_BYTES, Reservation};
use crate::Halt;

/// Records gather on the heap until there are this many bytes, so a short stream needs no page.
const TAIL_BYTES: usize = 4 << 10;

/// Records in the order written, read back in *blocks* that each hold whole records.
pub struct Stream {
    blocks: VecDeque<Block>,
    tail: Vec<u8>,
    writer: BlockWriter,
    size: u64,
    heap: Reservation,
}

impl Stream {
    /// The longest record.
    pub const MAX_RECORD: usize = PAGE_BYTES;

    /// An empty stream.
    pub fn new(budget: &Budget) -> Stream {
        let (writer, heap) = (BlockWriter::default(), Reservation::empty(budget));
        Stream { blocks: VecDeque::new(), tail: Vec::new(), writer, size: 0, heap }
    }

    /// The bytes in all its records.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Appends the record that `parts` make up.
    #[inline]
    pub fn push(&mut self, parts: &[&[u8]]) -> Result<(), Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        if self.tail.len() + len > self.tail.capacity() {
            self.make_room(len)?;
        }
        if len > TAIL_BYTES {
            self.blocks.push_back(self.writer.write(parts, self.heap.budget())?);
        } else {
            parts.iter().for_each(|part| self.tail.extend_from_slice(part));
        }
        self.size += len as u64;
        Ok(())
    }

    fn make_room(&mut self, len: usize) -> Result<(), Halt> {
        if self.tail.len() + len > TAIL_BYTES && !self.tail.is_empty() {
            self.blocks.push_back(self.writer.write(&[&self.tail], self.heap.budget())?);
            self.tail.clear();
        }
        let capacity = (self.tail.len() + len).next_power_of_two().min(TAIL_BYTES);
        let capacity = capacity.max(self.tail.capacity());
        // Twice the fixed part, for the gaps in whatever collection holds the stream.
        let index = self.blocks.capacity() * size_of::<Block>();
        self.heap.resize(2 * size_of::<Stream>() + capacity + index)?;
        self.tail.reserve_exact(capacity - self.tail.len());
        Ok(())
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.blocks.len() + 1
    }

    /// Lends a block's bytes to `read`.
    #[inline]
    pub fn read<T>(&self, block: usize, read: impl FnOnce(&[u8]) -> T) -> Result<T, Halt> {
        Ok(match self.blocks.get(block) {
            Some(block) => read(&block.pin()?),
            None => read(&self.tail),
        })
    }

    /// Copies a block to the start of `buffer`, without bringing it into the budget's RAM.
    pub(crate) fn copy<'a>(&'a self, block: usize, buffer: &'a mut [u8]) -> Result<&'a [u8], Halt> {
        self.blocks.get(block).map_or(Ok(&self.tail), |block| block.copy(buffer))
    }

    /// Lends each block in turn to `read`, and frees it. A block that fails stays, as the first.
    pub fn drain_blocks(
        &mut self,
        mut read: impl FnMut(&[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        while let Some(block) = self.blocks.front() {
            read(&block.pin()?)?;
            self.size -= block.size() as u64;
            self.blocks.pop_front();
        }
        read(&self.tail)?;
        *self = Stream::new(self.heap.budget());
        Ok(())
    }
}
