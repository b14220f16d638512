//! The bucket that is being served, a region at a time in memory order.

use std::cmp::Reverse;
use std::ops::Range;

use super::buckets::{Buckets, bucket};
use super::entry::{Entries, Entry};
use crate::memory::{Budget, Reservation, Stream};
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt, Run};

/// Marks the last number of a saved round if shares come after it.
const SHARES_FOLLOW: u64 = 1 << 63;

/// States of one estimate and one cost. Those of the same that come now wait for the next round, so
/// no region of a round depends on another.
pub(super) struct Round {
    pub estimate: Cost,
    pub cost: Cost,
    records: Stream,
    /// Where the records are, the first to be served last.
    places: Vec<Place>,
    /// The places that no share has taken, and the entries in them.
    left: usize,
    pub entries_left: usize,
    /// The records in the first block of this estimate's later bucket that are promoted already.
    promoted: usize,
    memory: Reservation,
}

#[derive(Clone, Copy)]
struct Place {
    region: u64,
    block: u32,
    start: u16,
    entries: u16,
}

impl Round {
    pub fn new(budget: &Budget) -> Round {
        Round {
            estimate: 0,
            cost: 0,
            records: Stream::new(budget),
            places: Vec::new(),
            left: 0,
            entries_left: 0,
            promoted: 0,
            memory: Reservation::empty(budget),
        }
    }

    /// Queues states for a round to come.
    #[inline]
    pub fn push(
        &self,
        queue: &mut Buckets,
        estimate: Cost,
        cost: Cost,
        record: Entries,
    ) -> Result<(), Halt> {
        queue.entries = queue.entries.saturating_add(record.entries.len() as u64);
        let is_soon = estimate == self.estimate;
        let (buckets, key) =
            if is_soon { (&mut queue.soon, cost) } else { (&mut queue.later, estimate) };
        record.write(bucket(buckets, key, self.memory.budget()))
    }

    /// Begins the next round if this one is dealt out, and says whether there is one. No share may
    /// be unfinished. `remaining_cost` gives the one that a record's states have in common.
    pub fn refill(
        &mut self,
        queue: &mut Buckets,
        remaining_cost: impl Fn(Entries) -> Cost,
        run: &Run,
    ) -> Result<bool, Halt> {
        while self.left == 0 {
            if let Some(mut bucket) = queue.later.remove(&self.estimate) {
                let promoted = self.promote(&mut bucket, queue, &remaining_cost, run);
                promoted.inspect_err(|_| drop(queue.later.insert(self.estimate, bucket)))?;
            } else if let Some(bucket) = queue.soon.first_entry() {
                self.list_places(bucket.get())?;
                (self.cost, self.records) = bucket.remove_entry();
                self.leave(self.places.len());
                queue.entries = queue.entries.saturating_sub(self.entries_left as u64);
            } else if let Some(&estimate) = queue.later.keys().next() {
                self.estimate = estimate;
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Sorts a bucket of the present estimate by cost.
    fn promote(
        &mut self,
        bucket: &mut Stream,
        queue: &mut Buckets,
        remaining_cost: impl Fn(Entries) -> Cost,
        run: &Run,
    ) -> Result<(), Halt> {
        bucket.drain_blocks(|block| {
            for (_, record) in Entries::all_in(block).skip(self.promoted) {
                run.check()?;
                let cost = self.estimate.saturating_sub(remaining_cost(record));
                self.push(queue, self.estimate, cost, record)?;
                queue.entries = queue.entries.saturating_sub(record.entries.len() as u64);
                self.promoted += 1;
            }
            self.promoted = 0;
            Ok(())
        })
    }

    /// Takes the places of the next regions, until they hold `wanted` entries or `admit` fails.
    pub fn deal(
        &mut self,
        wanted: usize,
        mut admit: impl FnMut(u64) -> Result<(), Halt>,
    ) -> Result<Range<usize>, Halt> {
        let (mut start, mut entries) = (self.left, 0);
        let mut regions = self.places[..start].chunk_by(|a, b| a.region == b.region);
        while entries < wanted
            && let Some(places) = regions.next_back()
        {
            match admit(places[0].region) {
                Err(halt) if start == self.left => return Err(halt),
                Err(_) => break,
                Ok(()) => (start, entries) = (start - places.len(), entries + entries_in(places)),
            }
        }
        self.entries_left -= entries;
        Ok(start..std::mem::replace(&mut self.left, start))
    }

    pub fn entries_at(&self, places: &Range<usize>) -> usize {
        self.places.get(places.clone()).map_or(0, entries_in)
    }

    /// The region that is next among `places`.
    pub fn next_region(&self, places: &Range<usize>) -> Option<u64> {
        Some(self.places.get(places.clone())?.last()?.region)
    }

    /// Hands out the entries of `region`, if it is next among `places`.
    #[inline]
    pub fn serve(
        &self,
        region: u64,
        places: &mut Range<usize>,
        mut take: impl FnMut(&[Entry]),
    ) -> Result<(), Halt> {
        while self.next_region(places) == Some(region) {
            let place = self.places[places.end - 1];
            self.records.read(place.block as usize, |block| {
                Entries::read(&block[place.start.into()..]).map(|record| take(record.entries))
            })?;
            places.end -= 1;
        }
        Ok(())
    }

    pub fn save(&self, queue: &Buckets, out: &mut Encoder) -> Result<(), Halt> {
        out.number(self.estimate)?;
        out.number(self.cost)?;
        queue.save(out)?;
        out.stream(&self.records)?;
        out.number(self.left as u64 | SHARES_FOLLOW)
    }

    /// Returns the queue, and whether shares follow.
    pub fn restore(
        &mut self,
        saved: &mut Decoder,
        region_states: usize,
    ) -> Result<(Buckets, bool), Halt> {
        (self.estimate, self.cost) = (saved.number()?, saved.number()?);
        let queue = Buckets::restore(saved, region_states)?;
        let records = Entries::restore_all(saved, u64::MAX, region_states)?;
        self.list_places(&records)?;
        self.records = records;
        let left = saved.number()?;
        self.leave(self.places.len().min((left & !SHARES_FOLLOW) as usize));
        Ok((queue, left & SHARES_FOLLOW != 0))
    }

    fn leave(&mut self, places: usize) {
        (self.left, self.entries_left) = (places, entries_in(&self.places[..places]));
    }

    fn list_places(&mut self, bucket: &Stream) -> Result<(), Halt> {
        self.places.clear();
        let mut found = Vec::new();
        for block in 0..bucket.blocks() {
            bucket.read(block, |bytes| {
                found.extend(Entries::all_in(bytes).map(|(start, record)| Place {
                    region: record.region,
                    block: block as u32,
                    start: start as u16,
                    entries: record.entries.len() as u16,
                }));
            })?;
            self.memory.cover(2 * (self.places.len() + found.len()) * size_of::<Place>())?;
            self.places.append(&mut found);
        }
        self.places.sort_unstable_by_key(|&Place { region, block, start, .. }| {
            Reverse(u128::from(region) << 64 | u128::from(block) << 16 | u128::from(start))
        });
        Ok(())
    }
}

fn entries_in(places: &[Place]) -> usize {
    places.iter().map(|place| usize::from(place.entries)).sum()
}
