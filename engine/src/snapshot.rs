//! The encoding of a saved search: little-endian numbers, and bytes with their length before them.

use std::io::{Read, Write};

use byteorder::{LE, ReadBytesExt, WriteBytesExt};

use crate::Halt;
use crate::memory::{Block, BlockWriter, Budget, CompressedPage, PAGE_BYTES, Page, Stream};

/// The answer to saved bytes that no search could have written.
pub(crate) fn damaged() -> Halt {
    Halt::Io("the saved search is damaged".into())
}

/// Refuses saved bytes that are not sound.
pub fn ensure(is_sound: bool) -> Result<(), Halt> {
    if is_sound { Ok(()) } else { Err(damaged()) }
}

/// Writes a search. It leaves spilled pages where they are, so it works when memory and disk are used up.
pub struct Encoder<'a> {
    writer: &'a mut dyn Write,
    buffer: Vec<u8>,
}

impl<'a> Encoder<'a> {
    /// One that writes to `writer`.
    pub fn new(writer: &'a mut dyn Write) -> Encoder<'a> {
        Encoder { writer, buffer: vec![0; PAGE_BYTES] }
    }

    /// A number, in 8 bytes.
    pub fn number(&mut self, number: u64) -> Result<(), Halt> {
        Ok(self.writer.write_u64::<LE>(number)?)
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

    /// At most a page of them.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<(), Halt> {
        write_block(self.writer, bytes)
    }

    pub(crate) fn block(&mut self, block: &Block) -> Result<(), Halt> {
        write_block(self.writer, block.copy(&mut self.buffer)?)
    }

    /// A page's bytes, less the zeros at its end.
    pub fn page(&mut self, page: &Page) -> Result<(), Halt> {
        page.copy(0, &mut self.buffer)?;
        let len = self.buffer.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        write_block(self.writer, &self.buffer[..len])
    }

    /// A page as it is compressed.
    pub fn compressed(&mut self, page: &CompressedPage) -> Result<(), Halt> {
        self.block(&page.0)
    }

    pub(crate) fn stream(&mut self, stream: &Stream) -> Result<(), Halt> {
        self.list(0..stream.blocks(), |this, block| {
            write_block(this.writer, stream.copy(block, &mut this.buffer)?)
        })
    }
}

fn write_block(writer: &mut dyn Write, bytes: &[u8]) -> Result<(), Halt> {
    writer.write_u64::<LE>(bytes.len() as u64)?;
    Ok(writer.write_all(bytes)?)
}

/// Reads what an [`Encoder`] wrote.
pub struct Decoder<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    pub(crate) budget: &'a Budget,
}

impl<'a> Decoder<'a> {
    /// One whose pages draw on `budget`.
    pub fn new(reader: &'a mut dyn Read, budget: &'a Budget) -> Decoder<'a> {
        Decoder { reader, buffer: vec![0; PAGE_BYTES], budget }
    }

    /// The next number.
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

    pub(crate) fn bytes(&mut self) -> Result<&[u8], Halt> {
        let len = usize::try_from(self.number()?).unwrap_or(usize::MAX);
        let bytes = self.buffer.get_mut(..len).ok_or_else(damaged)?;
        self.reader.read_exact(bytes)?;
        Ok(bytes)
    }

    /// The next compressed page, which is given to `writer`.
    pub fn compressed(&mut self, writer: &mut BlockWriter) -> Result<CompressedPage, Halt> {
        let budget = self.budget;
        writer.write(&[self.bytes()?], budget).map(CompressedPage)
    }

    /// The next page.
    pub fn page(&mut self) -> Result<Page, Halt> {
        let page = Page::zeroed(self.budget)?;
        let bytes = self.bytes()?;
        page.pin_mut()?[..bytes.len()].copy_from_slice(bytes);
        Ok(page)
    }
}

/// A search that can be written out after a stop, also for want of memory or disk, and read back
/// under any budget and threads. It then ends as it would have without the stop.
///
/// The bytes carry no checksum and do not say which problem they are for. That is for the caller.
pub trait Resumable {
    /// Writes the search, a page at a time. It fails if the search has lost states.
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt>;

    /// Replaces the search by a saved one. If that fails, the search only stops from then on.
    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt>;
}
