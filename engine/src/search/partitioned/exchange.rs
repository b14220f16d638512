//! Gathers the successors for each partition, layer and pass in one stream.
//!
//! Each batch in the frontier has an index entry that stays in RAM. If every visit sent its few nodes
//! as a batch, those entries would soon use up a small budget. So only the first nodes go that way,
//! which brings about the visit that collects the rest.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use parking_lot::Mutex;

use super::node::PARTITIONS;
use crate::layered::{Address, Visit};
use crate::memory::{Budget, Stream};
use crate::{Cost, Halt};

/// The layer and the pass in which nodes are read.
type Due = (Cost, u8);

pub(super) struct Exchange {
    /// By partition.
    streams: Vec<Mutex<BTreeMap<Due, Stream>>>,
    budget: Budget,
}

impl Exchange {
    pub fn new(budget: &Budget) -> Exchange {
        let streams = (0..PARTITIONS).map(|_| Mutex::default()).collect();
        Exchange { streams, budget: budget.clone() }
    }

    /// Has `nodes`, at most a page of them, read in the layer that costs `delay` more than this.
    pub fn send(
        &self,
        delay: Cost,
        partition: usize,
        nodes: &[u8],
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        // Nodes sent within a pass would be read early or late, depending on the threads. Only one pass
        // of a layer has work at a time, so the number can wrap.
        let pass = if delay == 0 { visit.address().pass.wrapping_add(1) } else { 0 };
        match self.streams[partition].lock().entry((visit.cost() + delay, pass)) {
            Entry::Occupied(mut stream) => stream.get_mut().push(&[nodes]),
            Entry::Vacant(place) => {
                place.insert(Stream::new(&self.budget));
                visit.send(delay, Address { pass, rank: partition as u64 }, 0, &[nodes])
            }
        }
    }

    /// Takes the nodes for `visit` that did not come as a batch.
    pub fn collect(&self, visit: &Visit) -> Stream {
        let Address { pass, rank } = visit.address();
        let stream = self.streams[rank as usize].lock().remove(&(visit.cost(), pass));
        stream.unwrap_or_else(|| Stream::new(&self.budget))
    }
}
