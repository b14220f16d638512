//! The part of a shard that can spill: a log of records, and a log-structured index of it.

use super::filter::Filter;
use super::run::{Cursor, Entry, MOST_OFFSET, SortedRun};
use super::shelf::Shelf;
use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES};
use crate::search::astar::record::{Digest, Record};

/// Each run is at least this many times as long as the next.
const RUN_RATIO: usize = 3;
/// Reading this many more bytes takes as long as a second read.
const GAP_BYTES: u64 = 8 << 10;

#[derive(Default)]
pub struct Shelved {
    pub log: Shelf,
    /// The oldest first.
    runs: Vec<SortedRun>,
    pub filter: Filter,
}

/// A record whose state may be shelved.
pub struct Suspect {
    pub digest: Digest,
    /// Where it is among the suspects' bytes.
    pub offset: u32,
    /// Whether its state is shelved, and if so, whether at no higher cost.
    pub is_beaten: Option<bool>,
}

impl Shelved {
    pub fn heap_bytes(&self) -> usize {
        self.filter.bytes() + self.runs.iter().map(SortedRun::heap_bytes).sum::<usize>()
    }

    /// Takes all the `records` in `log`, or none. The filter must be given the entries that it returns.
    pub fn add(&mut self, log: &[u8], records: usize, budget: &Budget) -> Result<Vec<Entry>, Halt> {
        let (mut entries, mut offset) = (Vec::with_capacity(records), self.log.len());
        for record in Record::all(log) {
            entries.push(Entry::new(record.digest(), offset));
            offset += record.bytes.len() as u64;
        }
        if offset > MOST_OFFSET {
            return Err(Halt::StateLimit);
        }
        entries.sort_unstable();

        let (mut kept, mut len) = (self.runs.len(), records);
        while kept > 0 && self.runs[kept - 1].len() < RUN_RATIO * len {
            kept -= 1;
            len += self.runs[kept].len();
        }
        let run = SortedRun::merged(&entries, &self.runs[kept..], budget)?;
        self.log.append(log, budget)?;
        self.runs.splice(kept.., [run]);
        Ok(entries)
    }

    /// Gives each of `suspects` its verdict. Their records are in `bytes`.
    pub fn judge(&self, suspects: &mut [Suspect], bytes: &[u8]) -> Result<(), Halt> {
        suspects.sort_unstable_by_key(|suspect| suspect.digest);
        let (mut leads, mut window) = (Vec::new(), Vec::new());
        // A state's newest record is its cheapest, and most duplicates are of new ones.
        for run in self.runs.iter().rev() {
            let lookups = suspects.iter().filter(|suspect| suspect.is_beaten.is_none()).count();
            let (mut cursor, mut first) = (Cursor::new(run, lookups), 0);
            for twins in suspects.chunk_by(|a, b| a.digest == b.digest) {
                let group = first..first + twins.len() as u32;
                first = group.end;
                if twins.iter().any(|suspect| suspect.is_beaten.is_none()) {
                    cursor.find(twins[0].digest, |entry| {
                        leads.push((entry.offset(), group.clone()))
                    })?;
                }
            }
            leads.sort_unstable_by_key(|lead| lead.0);
            let is_near = |a: &(u64, _), b: &(u64, _)| {
                b.0 - a.0 < GAP_BYTES && a.0 / PAGE_BYTES as u64 == b.0 / PAGE_BYTES as u64
            };
            for near in leads.chunk_by(is_near) {
                let (start, (last, group)) = (near[0].0, &near[near.len() - 1]);
                let record = |suspect: &Suspect| Record::first(&bytes[suspect.offset as usize..]);
                // If the last one is any longer, it is of another state.
                let of_last =
                    suspects[group.start as usize..group.end as usize].iter().filter_map(record);
                let longest = of_last.map(|record| record.longest_twin()).max().unwrap_or(0);
                self.log.read(start, (last - start) as usize + longest, &mut window)?;
                for (offset, group) in near {
                    let Some(shelved) = Record::first(&window[(offset - start) as usize..]) else {
                        continue;
                    };
                    for suspect in &mut suspects[group.start as usize..group.end as usize] {
                        let twin = record(suspect).filter(|twin| twin.state() == shelved.state());
                        suspect.is_beaten =
                            suspect.is_beaten.max(twin.map(|twin| shelved.cost() <= twin.cost()));
                    }
                }
            }
            leads.clear();
        }
        Ok(())
    }

    /// Shows `read` every record with `digest`.
    pub fn each_with(&self, digest: Digest, mut read: impl FnMut(Record)) -> Result<(), Halt> {
        let (mut offsets, mut window) = (Vec::new(), Vec::new());
        for run in self.runs.iter().filter(|_| self.filter.may_have(digest)) {
            Cursor::new(run, 0).find(digest, |entry| offsets.push(entry.offset()))?;
        }
        for offset in offsets {
            for len in [256, PAGE_BYTES] {
                self.log.read(offset, len, &mut window)?;
                if Record::first(&window).map(&mut read).is_some() {
                    break;
                }
            }
        }
        Ok(())
    }
}
