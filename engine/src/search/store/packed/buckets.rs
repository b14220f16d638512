//! The packed store's queue: a bucket queue of five bytes a state.

use std::collections::BTreeMap;

use super::entry::Entries;
use crate::memory::{Budget, Stream};
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt, Run};

/// States are served by estimated total cost, then by cost so far, then by region. The middle key
/// lets all of a region's states of one estimate gather before its turn comes.
#[derive(Default)]
pub(super) struct Buckets {
    /// The states of higher estimates, by estimate, and any of the present one that a stop has left.
    pub later: BTreeMap<Cost, Stream>,
    /// The states of the present estimate, by cost.
    pub soon: BTreeMap<Cost, Stream>,
    /// Only for reports.
    pub entries: u64,
}

impl Buckets {
    /// Moves `other`'s records behind those that are here. A stop leaves each in one or the other.
    pub fn append(&mut self, other: &mut Buckets, budget: &Budget, run: &Run) -> Result<(), Halt> {
        self.entries = self.entries.saturating_add(std::mem::take(&mut other.entries));
        for (to, from) in [(&mut self.later, &mut other.later), (&mut self.soon, &mut other.soon)] {
            while let Some(mut from) = from.first_entry() {
                let to = bucket(to, *from.key(), budget);
                from.get_mut()
                    .drain_blocks(|block| run.check().and_then(|()| to.push(&[block])))?;
                from.remove();
            }
        }
        Ok(())
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.number(self.entries)?;
        [&self.later, &self.soon].into_iter().try_for_each(|buckets| {
            out.list(buckets.iter(), |out, (&key, bucket)| {
                out.number(key).and_then(|()| out.stream(bucket))
            })
        })
    }

    pub fn restore(saved: &mut Decoder, region_states: usize) -> Result<Buckets, Halt> {
        let mut this = Buckets { entries: saved.number()?, ..Buckets::default() };
        for buckets in [&mut this.later, &mut this.soon] {
            saved.list(|saved| {
                let key = saved.number()?;
                buckets.insert(key, Entries::restore_all(saved, u64::MAX, region_states)?);
                Ok(())
            })?;
        }
        Ok(this)
    }
}

/// The bucket for `key`, which is made on first touch.
#[inline]
pub(super) fn bucket<'a>(
    buckets: &'a mut BTreeMap<Cost, Stream>,
    key: Cost,
    budget: &Budget,
) -> &'a mut Stream {
    buckets.entry(key).or_insert_with(|| Stream::new(budget))
}
