//! One shard of the closed list: the cheapest record of each state that has been expanded.

mod filter;
mod recent;
mod run;
mod shelf;
mod shelved;

use std::ops::Range;

use self::recent::Recent;
use self::shelved::{Shelved, Suspect};
use super::record::{Digest, Record};
use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES, Reservation};

/// How many records have their loads under way at once.
const LOOKAHEAD: usize = 64;
/// The working memory that a record may need as a suspect, or while it is shelved.
const WORKING_BYTES: usize = 32;

pub struct Closed {
    recent: Recent,
    shelved: Shelved,
    /// The records from this offset on belong to the batch, and can still be improved.
    batch_start: usize,
    /// Records that wait to be looked up on the shelf together.
    suspects: Vec<Suspect>,
    suspect_bytes: Vec<u8>,
    /// The states in the batch that had been closed at a higher cost.
    reopened: u64,
    memory: Reservation,
}

impl Closed {
    pub fn new(budget: &Budget) -> Closed {
        let (recent, shelved, batch_start, suspects, suspect_bytes, reopened) = Default::default();
        let memory = Reservation::empty(budget);
        Closed { recent, shelved, batch_start, suspects, suspect_bytes, reopened, memory }
    }

    /// The most memory that a batch of this size adds for a while.
    pub fn batch_bytes(records: u64, bytes: u64) -> u64 {
        2 * bytes + records * WORKING_BYTES as u64
    }

    /// Makes room for a batch of about this size, so that it cannot run short half-way.
    #[inline]
    pub fn begin_batch(&mut self, records: usize, bytes: usize, quota: usize) -> Result<(), Halt> {
        let reserve = |this: &mut Closed| {
            let for_suspects =
                if this.shelved.log.len() == 0 { 0 } else { records * WORKING_BYTES + bytes };
            let needed =
                this.recent.bytes_with(records, bytes) + this.shelved.heap_bytes() + for_suspects;
            if needed > this.memory.bytes() { this.memory.resize(needed) } else { Ok(()) }
        };
        reserve(self).or_else(|_| self.shelve(quota).and_then(|()| reserve(self)))?;
        self.batch_start = self.recent.log.len();
        Ok(())
    }

    /// Adds to the batch those of `records` whose digests are in `range`. Their order does not
    /// matter: of two ways to a state, the cost and then the parent's digest choose.
    #[inline]
    pub fn offer(&mut self, records: &[u8], range: &Range<u32>) {
        let (mut next, mut ahead) = (0, [(0, Digest::default()); LOOKAHEAD]);
        while next < records.len() {
            let mut count = 0;
            while let (Some(record), Some(place)) =
                (Record::first(&records[next..]), ahead.get_mut(count))
            {
                *place = (next, record.digest());
                count += usize::from(range.contains(&place.1.within_shard()));
                next += record.bytes.len();
            }
            let ahead = &ahead[..count];
            ahead.iter().for_each(|&(_, digest)| self.recent.prefetch_line(digest));
            ahead.iter().for_each(|&(_, digest)| self.recent.prefetch_record(digest));
            for &(offset, digest) in ahead {
                if let Some(record) = Record::first(&records[offset..]) {
                    self.offer_one(digest, &record, None);
                }
            }
        }
    }

    /// `is_shelved` is known once a suspect has been judged.
    #[inline(always)]
    fn offer_one(&mut self, digest: Digest, record: &Record, is_shelved: Option<bool>) {
        match self.recent.find(digest, |held| held.state() == record.state()) {
            (_, Some((offset, held))) if offset >= self.batch_start => {
                if (record.cost(), record.parent()) < (held.cost(), held.parent()) {
                    let len = held.bytes.len();
                    record.overwrite(&mut self.recent.log[offset..][..len]);
                }
            }
            (_, Some((_, held))) if held.cost() <= record.cost() => {}
            (_, None) if is_shelved.is_none() && self.shelved.filter.may_have(digest) => {
                let offset = self.suspect_bytes.len() as u32;
                self.suspects.push(Suspect { digest, offset, is_beaten: None });
                self.suspect_bytes.extend_from_slice(record.bytes);
            }
            (slot, held) => {
                self.reopened += u64::from(held.is_some() || is_shelved == Some(true));
                self.recent.add(slot, record.bytes);
            }
        }
    }

    /// The size of the records that wait for [`Closed::judge_suspects`].
    pub fn suspect_bytes(&self) -> usize {
        self.suspect_bytes.len()
    }

    #[inline]
    pub fn judge_suspects(&mut self) -> Result<(), Halt> {
        if self.suspects.is_empty() {
            return Ok(());
        }
        let mut suspects = std::mem::take(&mut self.suspects);
        let bytes = std::mem::take(&mut self.suspect_bytes);
        self.shelved.judge(&mut suspects, &bytes)?;
        for suspect in suspects.iter().filter(|suspect| suspect.is_beaten != Some(true)) {
            if let Some(record) = Record::first(&bytes[suspect.offset as usize..]) {
                self.offer_one(suspect.digest, &record, Some(suspect.is_beaten.is_some()));
            }
        }
        Ok(())
    }

    /// The records of the batch that must be expanded, and how many are reopened.
    #[inline]
    pub fn end_batch(&mut self) -> (&[u8], u64) {
        (&self.recent.log[self.batch_start..], std::mem::take(&mut self.reopened))
    }

    /// Adds records that were closed in an earlier run, in their order: all, or none.
    pub fn restore(&mut self, records: &[u8], quota: usize) -> Result<(), Halt> {
        self.keep_within(quota)?;
        self.begin_batch(Record::all(records).count(), records.len(), quota)?;
        for record in Record::all(records) {
            let (slot, _) =
                self.recent.find(record.digest(), |held| held.state() == record.state());
            self.recent.add(slot, record.bytes);
        }
        Ok(())
    }

    /// Between batches, gives back all but about `quota` bytes of the heap.
    #[inline]
    pub fn keep_within(&mut self, quota: usize) -> Result<(), Halt> {
        // A narrow search has too many batches to give a few bytes back after each.
        if self.memory.bytes() > self.heap_bytes() + (4 << 10) {
            self.memory.resize(self.heap_bytes())?;
        }
        if self.heap_bytes() > quota { self.shelve(quota) } else { Ok(()) }
    }

    fn heap_bytes(&self) -> usize {
        self.recent.bytes() + self.shelved.heap_bytes()
    }

    #[cold]
    fn shelve(&mut self, quota: usize) -> Result<(), Halt> {
        if self.shelved.filter.bytes() > quota / 4 * 3 {
            self.shelved.filter.halve();
        }
        if self.recent.records > 0 {
            // The budget may be full. The entries take the table's room, and a first filter the log's.
            let Recent { log, records, .. } = std::mem::take(&mut self.recent);
            match self.shelved.add(&log, records, self.memory.budget()) {
                Ok(entries) => {
                    let filter_bytes = log.capacity().min(quota / 3 * 2);
                    drop(log);
                    self.shelved
                        .filter
                        .insert(entries.iter().map(|entry| entry.digest()), filter_bytes);
                }
                Err(halt) => {
                    self.recent = Recent::of(log, records);
                    return Err(halt);
                }
            }
        }
        self.memory.resize(self.heap_bytes())
    }

    /// Shows `read` the records with `digest`. A state's cheapest is among them.
    pub fn each_with(&self, digest: Digest, mut read: impl FnMut(Record)) -> Result<(), Halt> {
        self.recent.find(digest, |record| {
            if record.digest() == digest {
                read(*record);
            }
            false
        });
        self.shelved.each_with(digest, read)
    }

    /// Shows `read` the whole log in order, in pieces that may cut a record in two.
    pub fn read(&self, mut read: impl FnMut(&[u8]) -> Result<(), Halt>) -> Result<(), Halt> {
        let mut piece = Vec::new();
        for start in (0..self.shelved.log.len()).step_by(PAGE_BYTES) {
            self.shelved.log.read(start, PAGE_BYTES, &mut piece)?;
            read(&piece)?;
        }
        read(&self.recent.log)
    }
}
