//! The packed store's queue: five bytes a state, served a region at a time in memory order.

use std::collections::BTreeMap;

use super::record::{Entry, Record};
use crate::memory::{Budget, Reservation, Stream};
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt};

/// States are served by estimated total cost, then by cost so far, then by region. The middle key
/// lets all of a region's states of one estimate gather before its turn comes.
pub(super) struct Queue {
    estimate: Cost,
    /// The states of higher estimates, by estimate.
    later: BTreeMap<Cost, Stream>,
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
        self.entries * size_of::<Entry>() as u64
    }

    #[inline]
    pub fn push(&mut self, estimate: Cost, cost: Cost, record: Record) -> Result<(), Halt> {
        self.entries += record.entries.len() as u64;
        let is_soon = estimate == self.estimate;
        let (buckets, key) =
            if is_soon { (&mut self.soon, cost) } else { (&mut self.later, estimate) };
        record.write(buckets.entry(key).or_insert_with(|| Stream::new(self.places_memory.budget())))
    }

    /// The region to be served next. `remaining_cost` gives the one that a record's states share.
    pub fn next_region(
        &mut self,
        remaining_cost: impl Fn(Record) -> Cost,
    ) -> Result<Option<u64>, Halt> {
        while self.places.is_empty() {
            if let Some((cost, bucket)) = self.soon.pop_first() {
                self.open_bucket(cost, bucket)?;
                continue;
            }
            let Some((estimate, bucket)) = self.later.pop_first() else { return Ok(None) };
            self.estimate = estimate;
            bucket.drain_blocks(|block| {
                Record::all_in(block).try_for_each(|(_, record)| {
                    self.entries -= record.entries.len() as u64;
                    self.push(estimate, estimate.saturating_sub(remaining_cost(record)), record)
                })
            })?;
        }
        Ok(self.places.last().map(|place| place.region))
    }

    /// Hands out the entries of `region`, which must be the next.
    pub fn serve(&mut self, region: u64, mut take: impl FnMut(&[Entry])) -> Result<(), Halt> {
        while let Some(place) = self.places.pop_if(|place| place.region == region) {
            self.open.read(place.block as usize, |block| {
                if let Some(Record { entries, .. }) = Record::read(&block[place.start.into()..]) {
                    self.entries -= entries.len() as u64;
                    take(entries);
                }
            })?;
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
        out.number(self.places.len() as u64)
    }

    pub fn restore(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        (self.estimate, self.cost, self.entries) =
            (saved.number()?, saved.number()?, saved.number()?);
        for buckets in [&mut self.later, &mut self.soon] {
            saved.list(|saved| {
                buckets.insert(saved.number()?, saved.stream()?);
                Ok(())
            })?;
        }
        self.open_bucket(self.cost, saved.stream()?)?;
        self.places.truncate(saved.number()? as usize);
        Ok(())
    }

    fn open_bucket(&mut self, cost: Cost, bucket: Stream) -> Result<(), Halt> {
        (self.cost, self.open) = (cost, bucket);
        let mut found = Vec::new();
        for block in 0..self.open.blocks() {
            self.open.read(block, |bytes| {
                found.extend(Record::all_in(bytes).map(|(start, record)| Place {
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
