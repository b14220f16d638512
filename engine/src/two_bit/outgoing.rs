//! Successors in other regions, gathered by destination until they are sent.

use rustc_hash::FxHashMap;

use super::place::Place;
use crate::Halt;
use crate::memory::PAGE_BYTES;

const MOST_STATES: usize = PAGE_BYTES / size_of::<u16>();
pub(super) const MOST_BATCHES: usize = 512;

/// A batch serves half a region, so that an offset in it takes 16 bits.
#[derive(Default)]
pub(super) struct Outgoing {
    by_half_region: FxHashMap<u64, Vec<u16>>,
    states: usize,
}

impl Outgoing {
    /// The most heap that they take, with the slack of growing lists.
    pub const BYTES: usize = 4 * PAGE_BYTES + 128 * MOST_BATCHES;

    #[inline]
    pub fn add(&mut self, place: Place) {
        self.by_half_region.entry(place.0 >> 16).or_default().push(place.0 as u16);
        self.states += 1;
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.states >= MOST_STATES || self.by_half_region.len() >= MOST_BATCHES
    }

    /// Hands `send` each batch's bytes, with the place that its offsets count from.
    pub fn empty(
        &mut self,
        mut send: impl FnMut(Place, &[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.states = 0;
        self.by_half_region.drain().try_for_each(|(half_region, offsets)| {
            let mut batches = offsets.chunks(MOST_STATES).map(bytemuck::cast_slice);
            batches.try_for_each(|bytes| send(Place(half_region << 16), bytes))
        })
    }
}
