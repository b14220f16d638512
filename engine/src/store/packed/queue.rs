//! The packed store's queue: five bytes a state, served a region at a time in memory order.

use std::collections::BTreeMap;

use super::record::{Entry, Record};
use crate::memory::{Budget, Reservation, Stream};
use crate::{Cost, Halt};

pub(super) struct Queue {
    /// By estimated total cost.
    buckets: BTreeMap<Cost, Stream>,
    /// The bucket being served. Records of the same estimate that come later wait in a new one.
    open: Stream,
    estimate: Cost,
    /// The open bucket's records that are still to be served, the next one last.
    places: Vec<Place>,
    places_memory: Reservation,
    waiting_bytes: u64,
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
            buckets: BTreeMap::new(),
            open: Stream::new(budget),
            estimate: 0,
            places: Vec::new(),
            places_memory: Reservation::empty(budget),
            waiting_bytes: 0,
        }
    }

    /// The estimate of the states being served.
    pub fn estimate(&self) -> Cost {
        self.estimate
    }

    pub fn bytes(&self) -> u64 {
        self.waiting_bytes + self.open.size()
    }

    #[inline]
    pub fn push(&mut self, estimate: Cost, record: Record) -> Result<(), Halt> {
        let budget = self.places_memory.budget();
        let bucket = self.buckets.entry(estimate).or_insert_with(|| Stream::new(budget));
        let before = bucket.size();
        record.write(bucket)?;
        self.waiting_bytes += bucket.size() - before;
        Ok(())
    }

    /// The region to be served next.
    pub fn next_region(&mut self) -> Result<Option<u64>, Halt> {
        while self.places.is_empty() {
            let Some((estimate, bucket)) = self.buckets.pop_first() else { return Ok(None) };
            self.waiting_bytes -= bucket.size();
            self.open_bucket(estimate, bucket)?;
        }
        Ok(self.places.last().map(|place| place.region))
    }

    /// Hands out the entries of `region`, which must be the next.
    pub fn serve(&mut self, region: u64, mut take: impl FnMut(&[Entry])) -> Result<(), Halt> {
        while let Some(place) = self.places.pop_if(|place| place.region == region) {
            self.open.read(place.block as usize, |block| {
                Record::read(&block[place.start.into()..]).map(|record| take(record.entries))
            })?;
        }
        Ok(())
    }

    fn open_bucket(&mut self, estimate: Cost, bucket: Stream) -> Result<(), Halt> {
        (self.estimate, self.open) = (estimate, bucket);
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
