//! Short runs of bytes that share pages.

use parking_lot::MappedRwLockReadGuard;

use super::{Budget, PAGE_BYTES, Page, Spares};
use crate::Halt;
use crate::system::prefetch;

/// Every block starts on a cache line, so that it can be read as vectors.
const ALIGNMENT: usize = 64;
/// How far ahead of its last block a writer has asked for the page's cache lines.
const LOOK_AHEAD: usize = 2048;

/// Bytes that were written once. A page is freed when the last of its blocks is dropped.
#[derive(Clone)]
pub struct Block {
    page: Page,
    start: u16,
    len: u16,
}

impl Block {
    /// The number of bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.len.into()
    }

    /// Holds the bytes in RAM.
    #[inline]
    pub fn pin(&self) -> Result<MappedRwLockReadGuard<'_, [u8]>, Halt> {
        let page = self.page.pin()?;
        Ok(MappedRwLockReadGuard::map(page, |page| &page[self.start.into()..][..self.size()]))
    }

    #[inline]
    pub(crate) fn into_page(self) -> Page {
        self.page
    }

    /// Copies the bytes to the start of `buffer`, without bringing them into the budget's RAM.
    pub(crate) fn copy<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Halt> {
        let bytes = &mut buffer[..self.size()];
        self.page.copy(self.start.into(), bytes)?;
        Ok(bytes)
    }
}

/// Packs blocks into pages. Blocks that will be dropped together should share a writer.
#[derive(Default)]
pub struct BlockWriter {
    open: Option<Page>,
    used: usize,
}

impl BlockWriter {
    /// Joins `parts`, at most [`PAGE_BYTES`] in all, into a block.
    #[inline]
    pub fn write(&mut self, parts: &[&[u8]], budget: &Budget) -> Result<Block, Halt> {
        self.write_reusing(parts, &mut Spares::default(), budget)
    }

    /// The page that it has begun.
    pub(crate) fn into_page(self) -> Option<Page> {
        self.open
    }

    /// The same as `write`, on one of the `spares` if it needs a new page.
    #[inline]
    pub(crate) fn write_reusing(
        &mut self,
        parts: &[&[u8]],
        spares: &mut Spares,
        budget: &Budget,
    ) -> Result<Block, Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        if len > PAGE_BYTES {
            return Err(Halt::Contract("a block is larger than a page"));
        }
        let (page, mut pin) = loop {
            // A reader of an earlier block may be this very thread, so there is no waiting for it.
            if let Some(page) = self.open.as_ref().filter(|_| self.used + len <= PAGE_BYTES)
                && let Some(pin) = page.try_pin_mut()
            {
                break (page, pin?);
            }
            (self.open, self.used) = (Some(spares.take(budget)?), 0);
        };
        let start = self.used;
        let pin = &mut pin[start..];
        let mut written = 0;
        for part in parts {
            pin[written..][..part.len()].copy_from_slice(part);
            written += part.len();
        }
        // A recycled page is cold, and releasing the pin waits for every write that missed the cache.
        let warm = if start == 0 { len } else { len.max(LOOK_AHEAD) };
        let ahead = pin.iter().take(len + LOOK_AHEAD);
        ahead.skip(warm).step_by(ALIGNMENT).for_each(prefetch);
        self.used = (start + len).next_multiple_of(ALIGNMENT);
        Ok(Block { page: page.clone(), start: start as u16, len: len as u16 })
    }
}
