//! The encoding of a saved search: little-endian numbers, and bytes with their length before them.

use std::io::{Read, Write};

use byteorder::{LE, ReadBytesExt, WriteBytesExt};

use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES, Page, Stream};

pub(crate) struct Encoder<'a>(pub &'a mut dyn Write);

impl Encoder<'_> {
    pub fn number(&mut self, number: u64) -> Result<(), Halt> {
        Ok(self.0.write_u64::<LE>(number)?)
    }

    /// The count of `items`, and then each as `write` puts it.
    pub fn list<T>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.number(items.len() as u64)?;
        items.try_for_each(|item| write(self, item))
    }

    /// At most a page of bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), Halt> {
        self.number(bytes.len() as u64)?;
        Ok(self.0.write_all(bytes)?)
    }

    /// A page's bytes, less the zeros at its end.
    pub fn page(&mut self, page: &Page) -> Result<(), Halt> {
        let page = page.pin()?;
        self.bytes(&page[..page.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)])
    }

    pub fn stream(&mut self, stream: &Stream) -> Result<(), Halt> {
        self.list(0..stream.blocks(), |this, block| {
            stream.read(block, |bytes| this.bytes(bytes))?
        })
    }
}

pub(crate) struct Decoder<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    pub budget: &'a Budget,
}

impl<'a> Decoder<'a> {
    pub fn new(reader: &'a mut dyn Read, budget: &'a Budget) -> Decoder<'a> {
        Decoder { reader, buffer: vec![0; PAGE_BYTES], budget }
    }

    pub fn number(&mut self) -> Result<u64, Halt> {
        Ok(self.reader.read_u64::<LE>()?)
    }

    /// Calls `read` for each item of a list.
    pub fn list(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        (0..self.number()?).try_for_each(|_| read(self))
    }

    pub fn bytes(&mut self) -> Result<&[u8], Halt> {
        let len = usize::try_from(self.number()?).unwrap_or(usize::MAX);
        let bytes =
            self.buffer.get_mut(..len).ok_or(Halt::Io("the saved search is damaged".into()))?;
        self.reader.read_exact(bytes)?;
        Ok(bytes)
    }

    pub fn page(&mut self) -> Result<Page, Halt> {
        let page = Page::zeroed(self.budget)?;
        let bytes = self.bytes()?;
        page.pin_mut()?[..bytes.len()].copy_from_slice(bytes);
        Ok(page)
    }

    pub fn stream(&mut self) -> Result<Stream, Halt> {
        let mut stream = Stream::new(self.budget);
        self.list(|this| stream.push(&[this.bytes()?]))?;
        Ok(stream)
    }
}

/// A search that can be written out after a stop for which [`Halt::is_resumable`] holds, and read
/// back under any budget and threads. It then ends as it would have without the stop.
///
/// The bytes carry no checksum and do not say which problem they are for. That is for the caller.
pub trait Resumable {
    /// Writes the search, a page at a time.
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt>;

    /// Replaces a search that has not begun by a saved one.
    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt>;
}
