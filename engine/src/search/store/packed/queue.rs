//! The packed store's queue: five bytes a state, served a region at a time in memory order.

use std::collections::BTreeMap;

use super::entry::{Entries, Entry};
use crate::memory::{Budget, Reservation, Stream};
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt, Run};

/// Marks the last number of a saved queue if the batch and the offers come after it.
const BATCH_FOLLOWS: u64 = 1 << 63;

/// States are served by estimated total cost, then by cost so far, then by region. The middle key
/// lets all of a region's states of one estimate gather before its turn comes.
pub(super) struct Queue {
    estimate: Cost,
    /// The states of higher estimates, by estimate, and any of this one that a stop has left.
    later: BTreeMap<Cost, Stream>,
    /// The records in the first block of those that are in `soon` already.
    promoted: usize,
    /// The states of this estimate, by cost.
    soon: BTreeMap<Cost, Stream>,
    cost: Cost,
    /// The states being served. Those of the same estimate and cost that come now wait in `soon`.
    open: Stream,
    /// The open records that are still to be served, the next one last.
    places: Vec<Place>,
    places_memory: Reservation,
    entries: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    region: u64,
    block: u32,
    start: u16,
}

impl Queue {
    pub fn new(budget: &Budget) -> Queue {
        Queue {
            estimate: 0,
            later: BTreeMap::new(),
            promoted: 0,
            soon: BTreeMap::new(),
            cost: 0,
            open: Stream::new(budget),
            places: Vec::new(),
            places_memory: Reservation::empty(budget),
            entries: 0,
        }
    }

    /// The estimate of the states being served.
    pub fn estimate(&self) -> Cost {
        self.estimate
    }

    /// Their cost.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    pub fn bytes(&self) -> u64 {
        self.entries.saturating_mul(size_of::<Entry>() as u64)
    }

    #[inline]
    pub fn push(&mut self, estimate: Cost, cost: Cost, record: Entries) -> Result<(), Halt> {
        self.entries = self.entries.saturating_add(record.entries.len() as u64);
        let is_soon = estimate == self.estimate;
        let (buckets, key) =
            if is_soon { (&mut self.soon, cost) } else { (&mut self.later, estimate) };
        record.write(buckets.entry(key).or_insert_with(|| Stream::new(self.places_memory.budget())))
    }

    /// The region to be served next. `remaining_cost` gives the one that a record's states share.
    pub fn next_region(
        &mut self,
        remaining_cost: impl Fn(Entries) -> Cost,
        run: &Run,
    ) -> Result<Option<u64>, Halt> {
        while self.places.is_empty() {
            if let Some(mut bucket) = self.later.remove(&self.estimate) {
                let promoted = self.promote(&mut bucket, &remaining_cost, run);
                promoted.inspect_err(|_| drop(self.later.insert(self.estimate, bucket)))?;
            } else if let Some((cost, bucket)) = self.soon.pop_first() {
                match self.list_places(&bucket) {
                    Ok(()) => (self.cost, self.open) = (cost, bucket),
                    Err(halt) => {
                        self.places.clear();
                        self.soon.insert(cost, bucket);
                        return Err(halt);
                    }
                }
            } else if let Some(&estimate) = self.later.keys().next() {
                self.estimate = estimate;
            } else {
                return Ok(None);
            }
        }
        Ok(self.places.last().map(|place| place.region))
    }

    /// Sorts a bucket of the present estimate by cost.
    fn promote(
        &mut self,
        bucket: &mut Stream,
        remaining_cost: impl Fn(Entries) -> Cost,
        run: &Run,
    ) -> Result<(), Halt> {
        bucket.drain_blocks(|block| {
            for (_, record) in Entries::all_in(block).skip(self.promoted) {
                run.check()?;
                let cost = self.estimate.saturating_sub(remaining_cost(record));
                self.push(self.estimate, cost, record)?;
                self.entries = self.entries.saturating_sub(record.entries.len() as u64);
                self.promoted += 1;
            }
            self.promoted = 0;
            Ok(())
        })
    }

    /// Hands out the entries of `region`, which must be the next.
    pub fn serve(&mut self, region: u64, mut take: impl FnMut(&[Entry])) -> Result<(), Halt> {
        while let Some(place) = self.places.last().filter(|place| place.region == region) {
            self.open.read(place.block as usize, |block| {
                if let Some(Entries { entries, .. }) = Entries::read(&block[place.start.into()..]) {
                    self.entries = self.entries.saturating_sub(entries.len() as u64);
                    take(entries);
                }
            })?;
            self.places.pop();
        }
        Ok(())
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        [self.estimate, self.cost, self.entries]
            .into_iter()
            .try_for_each(|number| out.number(number))?;
        for buckets in [&self.later, &self.soon] {
            out.list(buckets.iter(), |out, (&key, bucket)| {
                out.number(key).and_then(|()| out.stream(bucket))
            })?;
        }
        out.stream(&self.open)?;
        out.number(self.places.len() as u64 | BATCH_FOLLOWS)
    }

    /// Says whether a batch follows.
    pub fn restore(&mut self, saved: &mut Decoder, region_states: usize) -> Result<bool, Halt> {
        let stream = |saved: &mut Decoder| Entries::restore_all(saved, u64::MAX, region_states);
        (self.estimate, self.cost, self.entries) =
            (saved.number()?, saved.number()?, saved.number()?);
        for buckets in [&mut self.later, &mut self.soon] {
            saved.list(|saved| {
                buckets.insert(saved.number()?, stream(saved)?);
                Ok(())
            })?;
        }
        let open = stream(saved)?;
        self.list_places(&open)?;
        self.open = open;
        let count = saved.number()?;
        self.places.truncate((count & !BATCH_FOLLOWS) as usize);
        Ok(count & BATCH_FOLLOWS != 0)
    }

    fn list_places(&mut self, bucket: &Stream) -> Result<(), Halt> {
        let mut found = Vec::new();
        for block in 0..bucket.blocks() {
            bucket.read(block, |bytes| {
                found.extend(Entries::all_in(bytes).map(|(start, record)| Place {
                    region: record.region,
                    block: block as u32,
                    start: start as u16,
                }));
            })?;
            self.places_memory.cover(2 * (self.places.len() + found.len()) * size_of::<Place>())?;
            self.places.append(&mut found);
        }
        self.places.sort_unstable_by(|a, b| b.cmp(a));
        Ok(())
    }
}
