//! Bytes in pages, which are read where they lie.

use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES, Page};

const PAGE: u64 = PAGE_BYTES as u64;

#[derive(Default)]
pub struct Shelf {
    pages: Vec<Page>,
    len: u64,
}

impl Shelf {
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Adds all of `bytes`, or none.
    pub fn append(&mut self, mut bytes: &[u8], budget: &Budget) -> Result<(), Halt> {
        let mut end = self.len;
        while !bytes.is_empty() {
            let (page, used) = ((end / PAGE) as usize, (end % PAGE) as usize);
            if page == self.pages.len() {
                self.pages.push(Page::zeroed(budget)?);
            }
            let (now, later) = bytes.split_at(bytes.len().min(PAGE_BYTES - used));
            self.pages[page].pin_mut()?[used..][..now.len()].copy_from_slice(now);
            (end, bytes) = (end + now.len() as u64, later);
        }
        self.len = end;
        Ok(())
    }

    /// Replaces `bytes` by `len` from `start` on, or by as many as there are. It needs no page.
    pub fn read(&self, mut start: u64, len: usize, bytes: &mut Vec<u8>) -> Result<(), Halt> {
        bytes.resize((self.len - start).min(len as u64) as usize, 0);
        let mut rest = &mut bytes[..];
        while !rest.is_empty() {
            let (page, skipped) = ((start / PAGE) as usize, (start % PAGE) as usize);
            let (now, later) = rest.split_at_mut(rest.len().min(PAGE_BYTES - skipped));
            self.pages[page].copy(skipped, now)?;
            (start, rest) = (start + now.len() as u64, later);
        }
        Ok(())
    }
}
