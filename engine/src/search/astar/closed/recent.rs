//! The part of a shard that is in RAM: a log of records, and a hash table of their offsets.

use wide::u8x16;

use crate::search::astar::record::{Digest, Record};
use crate::system::prefetch;

const SLOTS: usize = 12;
/// The table is rebuilt half as full once its lines have this many records each.
const MOST_LOAD: usize = 10;

/// A cache line of slots, which fills from the left.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Line {
    /// Eight bits of each slot's digest. The last byte is the number of slots in use.
    tags: [u8; 16],
    offsets: [u32; SLOTS],
}

impl Line {
    #[inline(always)]
    fn len(&self) -> usize {
        self.tags[15].into()
    }

    /// A bit for each slot that may have `digest`.
    #[inline(always)]
    fn matches(&self, digest: Digest) -> u32 {
        let equal = u8x16::from_array(self.tags).simd_eq(u8x16::splat(digest.0 as u8));
        equal.to_bitmask() & ((1 << self.len()) - 1)
    }
}

#[derive(Default)]
pub struct Recent {
    /// A state that is reopened comes twice. The table has its later record.
    pub log: Vec<u8>,
    lines: Vec<Line>,

    pub records: usize,
}

/// The slot that a state has, or would get.
pub struct Slot {
    line: usize,
    slot: usize,
    tag: u8,
}

impl Recent {
    pub fn of(log: Vec<u8>, records: usize) -> Recent {
        let mut recent = Recent { log, lines: Vec::new(), records };
        recent.rebuild();
        recent
    }

    pub fn bytes(&self) -> usize {
        self.log.capacity() + size_of_val(&self.lines[..])
    }

    /// The most that [`Recent::bytes`] can be after `records` more, of `bytes` in all.
    pub fn bytes_with(&self, records: usize, bytes: usize) -> usize {
        let (records, log) = (self.records + records, self.log.len() + bytes);
        let log =
            if log > self.log.capacity() { Recent::log_for(log) } else { self.log.capacity() };
        let lines = if self.holds(records) { self.lines.len() } else { Recent::lines_for(records) };
        log + lines * size_of::<Line>()
    }

    fn log_for(bytes: usize) -> usize {
        bytes + bytes / 4 + 256
    }

    fn lines_for(records: usize) -> usize {
        2 * records / MOST_LOAD + 2
    }

    #[inline(always)]
    fn holds(&self, records: usize) -> bool {
        records < self.lines.len() * MOST_LOAD
    }

    /// A batch may have only a narrow range of digests, which must not crowd into a few lines.
    #[inline(always)]
    fn home(&self, digest: Digest) -> usize {
        Digest(digest.0.wrapping_mul(0x9e37_79b1)).place(self.lines.len())
    }

    #[inline(always)]
    pub fn prefetch_line(&self, digest: Digest) {
        self.lines.get(self.home(digest)).map(prefetch);
    }

    #[inline(always)]
    pub fn prefetch_record(&self, digest: Digest) {
        let home = self.home(digest);
        if let Some(line) = self.lines.get(home) {
            self.lines.get(home + line.len() / SLOTS).map(prefetch);
            // With no match it is the last slot's, which is mostly 0 and cheaper than a branch.
            let slot = (line.matches(digest) | 1 << (SLOTS - 1)).trailing_zeros() as usize;
            self.log.get(line.offsets[slot.min(SLOTS - 1)] as usize).map(prefetch);
        }
    }

    /// The first record that `is_wanted` and its offset, among some that include all with `digest`.
    #[inline(always)]
    pub fn find(
        &self,
        digest: Digest,
        mut is_wanted: impl FnMut(&Record) -> bool,
    ) -> (Slot, Option<(usize, Record<'_>)>) {
        let (mut line, tag) = (self.home(digest), digest.0 as u8);
        while let Some(slots) = self.lines.get(line) {
            let mut matches = slots.matches(digest);
            while matches != 0 {
                let slot = matches.trailing_zeros() as usize;
                let offset = slots.offsets[slot] as usize;
                if let Some(record) = Record::first(&self.log[offset..])
                    && is_wanted(&record)
                {
                    return (Slot { line, slot, tag }, Some((offset, record)));
                }
                matches &= matches - 1;
            }
            if slots.len() < SLOTS {
                return (Slot { line, slot: slots.len(), tag }, None);
            }
            line = if line + 1 == self.lines.len() { 0 } else { line + 1 };
        }
        (Slot { line, slot: 0, tag }, None)
    }

    /// Logs `record`, for whose state [`Recent::find`] has just given `slot`.
    #[inline(always)]
    pub fn add(&mut self, slot: Slot, record: &[u8]) {
        let (offset, end) = (self.log.len(), self.log.len() + record.len());
        if end > self.log.capacity() {
            self.log.reserve_exact(Recent::log_for(end) - offset);
        }
        self.log.extend_from_slice(record);
        self.records += 1;
        if self.holds(self.records) { slot.fill(&mut self.lines, offset) } else { self.rebuild() }
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        self.lines = Vec::new();
        self.lines = vec![Line::default(); Recent::lines_for(self.records)];
        let mut offset = 0;
        for record in Record::all(&self.log) {
            let (slot, _) = self.find(record.digest(), |other| other.state() == record.state());
            slot.fill(&mut self.lines, offset);
            offset += record.bytes.len();
        }
    }
}

impl Slot {
    #[inline(always)]
    fn fill(self, lines: &mut [Line], offset: usize) {
        let line = &mut lines[self.line];
        (line.offsets[self.slot], line.tags[self.slot]) = (offset as u32, self.tag);
        line.tags[15] = line.tags[15].max(self.slot as u8 + 1);
    }
}
