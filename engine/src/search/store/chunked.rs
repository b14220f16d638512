//! A vector that grows without moving, so that growth never needs twice its memory.

use std::ops::{Index, IndexMut};

/// Large items come in shorter chunks, or the first would take all of a small budget.
const CHUNK_BYTES: usize = 256 << 10;

pub(super) struct Chunked<T> {
    /// The first chunk. It starts small and is reached in one step, for the sake of small searches.
    head: Vec<T>,
    tail: Vec<Vec<T>>,
    len: usize,
}

impl<T> Chunked<T> {
    /// A power of two.
    pub const CHUNK_LEN: usize = match CHUNK_BYTES.checked_div(size_of::<T>()) {
        Some(..64) => 64,
        Some(len @ ..4096) => 1 << len.ilog2(),
        _ => 4096,
    };

    pub fn new() -> Chunked<T> {
        Chunked { head: Vec::new(), tail: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The heap that `len` items take.
    pub fn bytes_for(len: usize) -> usize {
        len.div_ceil(Self::CHUNK_LEN) * (Self::CHUNK_LEN * size_of::<T>() + 2 * size_of::<Vec<T>>())
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len < self.head.capacity() {
            self.head.push(item);
        } else if let Some(last) = self.tail.last_mut().filter(|last| last.len() < Self::CHUNK_LEN)
        {
            last.push(item);
        } else {
            self.grow().push(item);
        }
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) -> &mut Vec<T> {
        if self.len >= Self::CHUNK_LEN {
            return self.tail.push_mut(Vec::with_capacity(Self::CHUNK_LEN));
        }
        match self.len {
            0 => self.head = Vec::with_capacity(Self::CHUNK_LEN / 64),
            len => self.head.reserve_exact(7 * len),
        }
        &mut self.head
    }
}

impl<T> Index<u32> for Chunked<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        let index = index as usize;
        if index < self.head.len() {
            &self.head[index]
        } else {
            &self.tail[index / Self::CHUNK_LEN - 1][index % Self::CHUNK_LEN]
        }
    }
}

impl<T> IndexMut<u32> for Chunked<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        let index = index as usize;
        if index < self.head.len() {
            &mut self.head[index]
        } else {
            &mut self.tail[index / Self::CHUNK_LEN - 1][index % Self::CHUNK_LEN]
        }
    }
}
