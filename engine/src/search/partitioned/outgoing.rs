//! Successors that a thread gathers, so that it takes a partition's lock once for many.

use bytemuck::Pod;

use super::exchange::Exchange;
use super::node::Node;
use crate::layered::Visit;
use crate::memory::PAGE_BYTES;
use crate::{Cost, Halt};

pub(super) struct Outgoing<S> {
    waiting: Vec<(Destination, Node<S>)>,
    batch: Vec<u8>,
}

/// A delay and a partition.
type Destination = (u32, u32);

impl<S: Pod> Outgoing<S> {
    /// Takes at most `bytes` or one node, and a page.
    pub fn within(bytes: usize) -> Outgoing<S> {
        let capacity = (bytes / size_of::<(Destination, Node<S>)>()).max(1);
        Outgoing { waiting: Vec::with_capacity(capacity), batch: vec![0; PAGE_BYTES] }
    }

    /// Has `node` read in the layer of `estimate`, or in this one if that has passed.
    #[inline]
    pub fn add(
        &mut self,
        node: Node<S>,
        estimate: u32,
        exchange: &Exchange,
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        let delay = Cost::from(estimate).saturating_sub(visit.cost()) as u32;
        self.waiting.push(((delay, node.partition() as u32), node));
        let is_full = self.waiting.len() == self.waiting.capacity();
        if is_full { self.send(exchange, visit) } else { Ok(()) }
    }

    pub fn send(&mut self, exchange: &Exchange, visit: &mut Visit) -> Result<(), Halt> {
        self.waiting.sort_unstable_by_key(|&(destination, _)| destination);
        let groups = self.waiting.chunk_by(|a, b| a.0 == b.0);
        for group in groups.flat_map(|group| group.chunks(PAGE_BYTES / Node::<S>::BYTES)) {
            let batch = &mut self.batch[..group.len() * Node::<S>::BYTES];
            let places = batch.chunks_exact_mut(Node::<S>::BYTES);
            places.zip(group).for_each(|(place, (_, node))| node.write(place));
            let (delay, partition) = group[0].0;
            exchange.send(delay.into(), partition as usize, batch, visit)?;
        }
        self.waiting.clear();
        Ok(())
    }
}
