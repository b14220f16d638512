//! States on their way through the queue or to the link arrays.

use bytemuck::{Pod, Zeroable};

use crate::memory::Stream;
use crate::snapshot::{Decoder, ensure};
use crate::{Halt, Link};

/// A state within a known region, and the way back from it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    offset: [u8; 2],
    pub link: Link,
}

impl Entry {
    #[inline(always)]
    pub fn new(number: u64, link: Link) -> Entry {
        Entry { offset: (number as u16).to_le_bytes(), link }
    }

    /// The entry whose bytes are the low ones of `bits`.
    #[inline(always)]
    pub fn from_number(bits: u64) -> Entry {
        let [_, _, link @ .., _, _, _] = bits.to_le_bytes();
        Entry::new(bits, link)
    }

    pub fn to_number(self) -> u64 {
        let ([a, b], [c, d, e]) = (self.offset, self.link);
        u64::from_le_bytes([a, b, c, d, e, 0, 0, 0])
    }

    /// Its place in its region.
    #[inline(always)]
    pub fn offset(self) -> usize {
        u16::from_le_bytes(self.offset).into()
    }

    #[inline(always)]
    pub fn number(self, region: u64) -> u64 {
        region << 16 | self.offset() as u64
    }
}

#[inline(always)]
pub(super) fn region_of(number: u64) -> u64 {
    number >> 16
}

const HEADER_BYTES: usize = 8;
const MAX_ENTRIES: usize = (Stream::MAX_RECORD - HEADER_BYTES) / size_of::<Entry>();

/// Entries of one region. In a stream, a header of the region and their count comes before them.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub region: u64,
    pub entries: &'a [Entry],
}

impl<'a> Entries<'a> {
    #[inline]
    pub fn write(self, stream: &mut Stream) -> Result<(), Halt> {
        self.entries.chunks(MAX_ENTRIES).try_for_each(|entries| {
            let header = self.region << 16 | entries.len() as u64;
            stream.push(&[&header.to_le_bytes(), bytemuck::cast_slice(entries)])
        })
    }

    /// The record that `bytes` begin with.
    #[inline]
    pub fn read(bytes: &'a [u8]) -> Option<Entries<'a>> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>()?;
        let header = u64::from_le_bytes(*header);
        let entries = rest.get(..usize::from(header as u16) * size_of::<Entry>())?;
        Some(Entries { region: header >> 16, entries: bytemuck::cast_slice(entries) })
    }

    /// A saved stream of records, whose regions and offsets must be below these limits.
    pub fn restore_all(saved: &mut Decoder, regions: u64, offsets: usize) -> Result<Stream, Halt> {
        let mut stream = Stream::new(saved.budget);
        saved.list(|saved| {
            let (block, mut end) = (saved.bytes()?, 0);
            for (start, Entries { region, entries }) in Entries::all_in(block) {
                let is_in_range = entries.iter().all(|entry| entry.offset() < offsets);
                ensure(region < regions && !entries.is_empty() && is_in_range)?;
                end = start + HEADER_BYTES + size_of_val(entries);
            }
            ensure(end == block.len())?;
            stream.push(&[block])
        })?;
        Ok(stream)
    }

    /// The records in a stream's block, each with the place where it starts.
    pub fn all_in(block: &'a [u8]) -> impl Iterator<Item = (usize, Entries<'a>)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (start, record) = (next, Entries::read(&block[next..])?);
            next += HEADER_BYTES + size_of_val(record.entries);
            Some((start, record))
        })
    }
}
