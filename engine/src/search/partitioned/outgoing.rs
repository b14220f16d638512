//! Successors that a thread gathers, so that it takes a partition's lock once for many.

use bytemuck::Pod;

use super::post::Post;
use super::record::Record;
use crate::layered::Visit;
use crate::memory::PAGE_BYTES;
use crate::{Cost, Halt};

pub(super) struct Outgoing<S> {
    waiting: Vec<(Destination, Record<S>)>,
    capacity: usize,
    parcel: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Destination {
    delay: u32,
    partition: u32,
}

impl<S: Pod> Outgoing<S> {
    /// Takes at most `bytes` or one record, and a page.
    pub fn within(bytes: usize) -> Outgoing<S> {
        let capacity = (bytes / size_of::<(Destination, Record<S>)>()).max(1);
        let parcel = vec![0; PAGE_BYTES];
        Outgoing { waiting: Vec::with_capacity(capacity), capacity, parcel }
    }

    /// Has `record` read in the layer of `estimate`, or in this one if that has passed.
    #[inline]
    pub fn add(
        &mut self,
        record: Record<S>,
        estimate: u32,
        post: &Post,
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        let delay = Cost::from(estimate).saturating_sub(visit.cost()) as u32;
        let partition = record.hash().partition() as u32;
        self.waiting.push((Destination { delay, partition }, record));
        if self.waiting.len() == self.capacity { self.send(post, visit) } else { Ok(()) }
    }

    pub fn send(&mut self, post: &Post, visit: &mut Visit) -> Result<(), Halt> {
        self.waiting.sort_unstable_by_key(|&(destination, _)| destination);
        let groups = self.waiting.chunk_by(|a, b| a.0 == b.0);
        for group in groups.flat_map(|group| group.chunks(PAGE_BYTES / Record::<S>::BYTES)) {
            let parcel = &mut self.parcel[..group.len() * Record::<S>::BYTES];
            let places = parcel.chunks_exact_mut(Record::<S>::BYTES);
            places.zip(group).for_each(|(place, (_, record))| record.write(place));
            let Destination { delay, partition } = group[0].0;
            post.send(delay.into(), partition as usize, parcel, visit)?;
        }
        self.waiting.clear();
        Ok(())
    }
}
