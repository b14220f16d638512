//! Short runs of bytes that share pages.

use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};

use super::{Budget, PAGE_BYTES, Page, prefetch};
use crate::Halt;

/// Every parcel starts on a cache line, so that it can be read as vectors.
const ALIGNMENT: usize = 64;
/// How far ahead of its last parcel a writer has asked for the page's cache lines.
const LOOK_AHEAD: usize = 2048;

/// Bytes that were written once. A page is freed when the last of its parcels is dropped.
#[derive(Clone)]
pub struct Parcel {
    page: Page,
    start: u16,
    len: u16,
}

impl Parcel {
    /// The number of bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.len.into()
    }

    /// Holds the bytes in RAM. Drop the pin before writing another parcel, which may share a page.
    #[inline]
    pub fn pin(&self) -> Result<MappedRwLockReadGuard<'_, [u8]>, Halt> {
        let page = self.page.pin()?;
        Ok(MappedRwLockReadGuard::map(page, |page| &page[self.start.into()..][..self.size()]))
    }
}

/// Packs parcels into pages. Parcels that will be dropped together should share a writer.
#[derive(Default)]
pub struct ParcelWriter {
    open: Option<Page>,
    used: usize,
}

impl ParcelWriter {
    /// Joins `parts`, at most [`PAGE_BYTES`] in all, into a parcel.
    #[inline]
    pub fn write(&mut self, parts: &[&[u8]], budget: &Budget) -> Result<Parcel, Halt> {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        if len > PAGE_BYTES {
            return Err(Halt::Contract("a parcel is larger than a page"));
        }
        let page = match &self.open {
            Some(page) if self.used + len <= PAGE_BYTES => page,
            _ => {
                let page = Page::recycled(budget)?;
                self.used = 0;
                &*self.open.insert(page)
            }
        };
        let start = self.used;
        let mut pin = MappedRwLockWriteGuard::map(page.pin_mut()?, |page| &mut page[start..]);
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
        Ok(Parcel { page: page.clone(), start: start as u16, len: len as u16 })
    }
}
