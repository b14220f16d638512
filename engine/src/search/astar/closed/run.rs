//! An index of shelved records, sorted by digest, so that one lookup reads one sheet and many
//! lookups read each sheet once.

use super::shelf::Shelf;
use crate::Halt;
use crate::memory::Budget;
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
        let mut cursors: Vec<Cursor> = runs.iter().map(Cursor::new).collect();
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
    next_sheet: usize,
    sheet: Vec<u8>,
    /// How many of the sheet's entries have been passed.
    passed: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(run: &'a SortedRun) -> Cursor<'a> {
        Cursor { run, next_sheet: 0, sheet: Vec::new(), passed: 0 }
    }

    /// Shows `take` the entries with `digest`, which must be above the last one asked for.
    #[inline]
    pub fn find(&mut self, digest: Digest, take: impl FnMut(Entry)) -> Result<(), Halt> {
        let (digest, fences) = (Digest(digest.within_shard()), &self.run.fences);
        if self.next_sheet == 0 || fences[self.next_sheet - 1] < digest {
            self.next_sheet += fences[self.next_sheet..].partition_point(|&last| last < digest);
            self.passed = SHEET_ENTRIES;
            self.turn_sheet()?;
        }
        self.passed += self.rest().partition_point(|entry| Entry::read(entry).digest() < digest);
        self.take_below(Digest(digest.0 + 1), take)
    }

    #[inline]
    fn take_below(&mut self, end: Digest, mut take: impl FnMut(Entry)) -> Result<(), Halt> {
        loop {
            let below =
                self.rest().iter().map(Entry::read).take_while(|entry| entry.digest() < end);
            self.passed += below.map(&mut take).count();
            if !self.rest().is_empty() || !self.turn_sheet()? {
                return Ok(());
            }
        }
    }

    fn rest(&self) -> &[[u8; 8]] {
        self.sheet.as_chunks().0.get(self.passed..).unwrap_or_default()
    }

    fn turn_sheet(&mut self) -> Result<bool, Halt> {
        let has_more = self.next_sheet < self.run.fences.len();
        if has_more {
            self.run.entries.read(
                (self.next_sheet * SHEET_BYTES) as u64,
                SHEET_BYTES,
                &mut self.sheet,
            )?;
            (self.next_sheet, self.passed) = (self.next_sheet + 1, 0);
        }
        Ok(has_more)
    }
}
