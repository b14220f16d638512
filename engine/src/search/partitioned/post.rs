//! Gathers the successors for each partition, layer and pass in one stream.
//!
//! Each parcel of the loop's own mail has a letter that stays in RAM. If every visit sent its few
//! records that way, the letters alone would soon use up a small budget. So only the first records
//! go by letter, which brings about the visit that collects the rest.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use parking_lot::Mutex;

use super::record::PARTITIONS;
use crate::layered::{Address, Visit};
use crate::memory::{Budget, Stream};
use crate::{Cost, Halt};

/// The layer and the pass in which records are read.
type Due = (Cost, u8);

pub(super) struct Post {
    /// By partition.
    streams: Vec<Mutex<BTreeMap<Due, Stream>>>,
    budget: Budget,
}

impl Post {
    pub fn new(budget: &Budget) -> Post {
        Post {
            streams: (0..PARTITIONS).map(|_| Mutex::default()).collect(),
            budget: budget.clone(),
        }
    }

    /// Has `records`, at most a page of them, read in the layer that costs `delay` more than this.
    pub fn send(
        &self,
        delay: Cost,
        partition: usize,
        records: &[u8],
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        // Mail within a pass would be read early or late, depending on the threads. Only one pass
        // of a layer has mail at a time, so the number can wrap.
        let pass = if delay == 0 { visit.address().pass.wrapping_add(1) } else { 0 };
        match self.streams[partition].lock().entry((visit.cost() + delay, pass)) {
            Entry::Occupied(mut stream) => stream.get_mut().push(&[records]),
            Entry::Vacant(place) => {
                place.insert(Stream::new(&self.budget));
                visit.send(delay, Address { pass, rank: partition as u64 }, 0, &[records])
            }
        }
    }

    /// Takes the records for `visit` that did not come by letter.
    pub fn collect(&self, visit: &Visit) -> Stream {
        let Address { pass, rank } = visit.address();
        let stream = self.streams[rank as usize].lock().remove(&(visit.cost(), pass));
        stream.unwrap_or_else(|| Stream::new(&self.budget))
    }
}
