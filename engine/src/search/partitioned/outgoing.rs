//! Successors that a thread gathers, so that it takes a partition's lock once for many.

use bytemuck::Pod;

use super::exchange::Exchange;
use super::node::Node;
use crate::layered::Visit;
use crate::memory::PAGE_BYTES;
use crate::{Cost, Halt};

pub(super) struct Outgoing<S> {
    waiting: Vec<(Destination, Node<S>)>,
    capacity: usize,
    batch: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Destination {
    delay: u32,
    partition: u32,
}

impl<S: Pod> Outgoing<S> {
    /// Takes at most `bytes` or one node, and a page.
    pub fn within(bytes: usize) -> Outgoing<S> {
        let capacity = (bytes / size_of::<(Destination, Node<S>)>()).max(1);
        let batch = vec![0; PAGE_BYTES];
        Outgoing { waiting: Vec::with_capacity(capacity), capacity, batch }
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
        let partition = node.hash().partition() as u32;
        self.waiting.push((Destination { delay, partition }, node));
        if self.waiting.len() == self.capacity { self.send(exchange, visit) } else { Ok(()) }
    }

    pub fn send(&mut self, exchange: &Exchange, visit: &mut Visit) -> Result<(), Halt> {
        self.waiting.sort_unstable_by_key(|&(destination, _)| destination);
        let groups = self.waiting.chunk_by(|a, b| a.0 == b.0);
        for group in groups.flat_map(|group| group.chunks(PAGE_BYTES / Node::<S>::BYTES)) {
            let batch = &mut self.batch[..group.len() * Node::<S>::BYTES];
            let places = batch.chunks_exact_mut(Node::<S>::BYTES);
            places.zip(group).for_each(|(place, (_, node))| node.write(place));
            let Destination { delay, partition } = group[0].0;
            exchange.send(delay.into(), partition as usize, batch, visit)?;
        }
        self.waiting.clear();
        Ok(())
    }
}
