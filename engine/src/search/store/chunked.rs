//! A vector that grows without moving, so that growth never needs twice its memory.

use std::ops::{Index, IndexMut};

pub(super) const CHUNK_LEN: usize = 1 << 12;

pub(super) struct Chunked<T> {
    /// The first chunk. It starts small and is reached in one step, for the sake of small searches.
    head: Vec<T>,
    tail: Vec<Vec<T>>,
    len: usize,
}

impl<T> Chunked<T> {
    pub fn new() -> Chunked<T> {
        Chunked { head: Vec::new(), tail: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The heap that `len` items take.
    pub fn bytes_for(len: usize) -> usize {
        len.div_ceil(CHUNK_LEN) * (CHUNK_LEN * size_of::<T>() + 2 * size_of::<Vec<T>>())
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len < self.head.capacity() {
            self.head.push(item);
        } else if let Some(last) = self.tail.last_mut().filter(|last| last.len() < CHUNK_LEN) {
            last.push(item);
        } else {
            self.grow().push(item);
        }
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) -> &mut Vec<T> {
        if self.len >= CHUNK_LEN {
            return self.tail.push_mut(Vec::with_capacity(CHUNK_LEN));
        }
        match self.len {
            0 => self.head = Vec::with_capacity(CHUNK_LEN / 64),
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
            &self.tail[index / CHUNK_LEN - 1][index % CHUNK_LEN]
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
            &mut self.tail[index / CHUNK_LEN - 1][index % CHUNK_LEN]
        }
    }
}
