//! An index of shelved records, sorted by digest, so that one lookup reads one sheet and many
//! lookups read each sheet once.

use super::shelf::Shelf;
use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES};
use crate::search::astar::record::Digest;

const OFFSET_BITS: u32 = u64::BITS - Digest::BITS;
pub const MOST_OFFSET: u64 = (1 << OFFSET_BITS) - 1;
const SHEET_ENTRIES: usize = 512;
const SHEET_BYTES: usize = SHEET_ENTRIES * size_of::<Entry>();

/// A record's digest within its shard, above its offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry(u64);

impl Entry {
    pub fn new(digest: Digest, offset: u64) -> Entry {
        Entry(u64::from(digest.within_shard()) << OFFSET_BITS | offset)
    }

    fn read(bytes: &[u8; 8]) -> Entry {
        Entry(u64::from_ne_bytes(*bytes))
    }

    pub fn digest(self) -> Digest {
        Digest((self.0 >> OFFSET_BITS) as u32)
    }

    pub fn offset(self) -> u64 {
        self.0 & MOST_OFFSET
    }
}

#[derive(Default)]
pub struct SortedRun {
    entries: Shelf,
    /// The digest that each sheet ends with.
    fences: Vec<Digest>,
}

impl SortedRun {
    pub fn len(&self) -> usize {
        self.entries.len() as usize / size_of::<Entry>()
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.fences[..])
    }

    /// A run of sorted `entries` and all those of `runs`.
    pub fn merged(
        mut entries: &[Entry],
        runs: &[SortedRun],
        budget: &Budget,
    ) -> Result<SortedRun, Halt> {
        let len = entries.len() + runs.iter().map(SortedRun::len).sum::<usize>();
        let fences = Vec::with_capacity(len.div_ceil(SHEET_ENTRIES));
        let mut merged = SortedRun { entries: Shelf::default(), fences };
        let mut cursors: Vec<Cursor> = runs.iter().map(|run| Cursor::new(run, len)).collect();
        let mut sorted = Vec::new();
        // Digests are spread evenly, so each range of them has a few sheets' worth.
        let ranges = len.div_ceil(4 * SHEET_ENTRIES) as u64;
        for range in 1..=ranges {
            let end = Digest(((range << Digest::BITS) / ranges) as u32);
            let (now, later) =
                entries.split_at(entries.partition_point(|entry| entry.digest() < end));
            sorted.extend_from_slice(now);
            entries = later;
            for cursor in &mut cursors {
                cursor.take_below(end, |entry| sorted.push(entry))?;
            }
            // The stable sort merges what is sorted already.
            sorted.sort();
            let whole =
                if range == ranges { sorted.len() } else { sorted.len() & !(SHEET_ENTRIES - 1) };
            let bytes: Vec<[u8; 8]> =
                sorted[..whole].iter().map(|entry| entry.0.to_ne_bytes()).collect();
            merged.entries.append(bytes.as_flattened(), budget)?;
            merged.fences.extend(
                sorted[..whole].chunks(SHEET_ENTRIES).map(|sheet| sheet[sheet.len() - 1].digest()),
            );
            sorted.drain(..whole);
        }
        Ok(merged)
    }
}

/// Goes through a run in order.
pub struct Cursor<'a> {
    run: &'a SortedRun,
    /// How many sheets it reads at once, and the entries that it has read.
    stride: usize,
    window: Vec<u8>,
    window_start: usize,
    /// The entries before this have been passed.
    place: usize,
}

impl<'a> Cursor<'a> {
    /// One for about so many `lookups`.
    pub fn new(run: &'a SortedRun, lookups: usize) -> Cursor<'a> {
        let stride = if 2 * lookups > run.fences.len() { PAGE_BYTES / SHEET_BYTES } else { 1 };
        Cursor { run, stride, window: Vec::new(), window_start: 0, place: 0 }
    }

    /// Shows `take` the entries with `digest`, which must be above the last one asked for.
    #[inline]
    pub fn find(&mut self, digest: Digest, take: impl FnMut(Entry)) -> Result<(), Halt> {
        let (digest, fences) = (Digest(digest.within_shard()), &self.run.fences);
        let passed = self.place / SHEET_ENTRIES;
        if fences.get(passed).is_some_and(|&last| last < digest) {
            self.place =
                SHEET_ENTRIES * (passed + fences[passed..].partition_point(|&last| last < digest));
        }
        self.place +=
            self.rest_of_sheet()?.partition_point(|entry| Entry::read(entry).digest() < digest);
        self.take_below(Digest(digest.0 + 1), take)
    }

    #[inline]
    fn take_below(&mut self, end: Digest, mut take: impl FnMut(Entry)) -> Result<(), Halt> {
        loop {
            let rest = self.rest_of_sheet()?;
            let below = rest.iter().map(Entry::read).take_while(|entry| entry.digest() < end);
            let (taken, len) = (below.map(&mut take).count(), rest.len());
            self.place += taken;
            if taken < len || len == 0 {
                return Ok(());
            }
        }
    }

    #[inline]
    fn rest_of_sheet(&mut self) -> Result<&[[u8; 8]], Halt> {
        if self.place >= self.run.len() {
            return Ok(&[]);
        }
        if self.place >= self.window_start + self.window.len() / size_of::<Entry>() {
            self.window_start = self.place - self.place % SHEET_ENTRIES;
            let sheets = self.stride - self.place / SHEET_ENTRIES % self.stride;
            let start = (self.window_start * size_of::<Entry>()) as u64;
            self.run.entries.read(start, sheets * SHEET_BYTES, &mut self.window)?;
        }
        let rest = &self.window.as_chunks().0[self.place - self.window_start..];
        Ok(&rest[..rest.len().min(SHEET_ENTRIES - self.place % SHEET_ENTRIES)])
    }
}
