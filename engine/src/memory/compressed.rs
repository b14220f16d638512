//! Pages that are kept for a long time and seldom read.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};

use super::{Block, BlockWriter, Budget, PAGE_BYTES, Page};
use crate::Halt;

/// A page's bytes in less room. It shares a page with others, and spills with that.
#[derive(Clone)]
pub struct CompressedPage(pub(crate) Block);

impl CompressedPage {
    /// `None` if that would save little.
    pub fn new(
        page: &Page,
        writer: &mut BlockWriter,
        budget: &Budget,
    ) -> Result<Option<CompressedPage>, Halt> {
        let mut buffer = [0; get_maximum_output_size(PAGE_BYTES)];
        let len =
            compress_into(&page.pin()?[..], &mut buffer).ok().filter(|&len| len <= PAGE_BYTES / 2);
        len.map(|len| writer.write(&[&buffer[..len]], budget).map(CompressedPage)).transpose()
    }

    /// A new page with its bytes.
    pub fn expand(&self, budget: &Budget) -> Result<Page, Halt> {
        let page = Page::zeroed(budget)?;
        let expanded = decompress_into(&self.0.pin()?, &mut page.pin_mut()?[..]);
        expanded
            .map(|_| page)
            .map_err(|error| Halt::Io(format!("a compressed page is damaged: {error}")))
    }
}
