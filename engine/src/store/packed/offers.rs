//! Successors, gathered by region and cost so that each region's table is pinned once for many.

use super::record::Entry;
use crate::Cost;

const SLOTS: usize = 256;
const MAX_GROUPS: usize = SLOTS / 2;
/// Keeps all the groups together within half a mebibyte or so, which is not worth counting.
const MAX_ENTRIES: usize = 1 << 15;

#[derive(Clone, Default)]
pub(super) struct Group {
    pub region: u64,
    pub cost: Cost,
    pub entries: Vec<Entry>,
}

/// An open-addressed table of groups, in which an empty group is a free slot.
pub(super) struct Offers {
    groups: Box<[Group; SLOTS]>,
    used: Vec<u8>,
    entries: usize,
}

impl Offers {
    pub fn new() -> Offers {
        let groups = Box::new(std::array::from_fn(|_| Group::default()));
        Offers { groups, used: Vec::new(), entries: 0 }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.used.len() >= MAX_GROUPS || self.entries >= MAX_ENTRIES
    }

    #[inline(always)]
    pub fn add(&mut self, region: u64, cost: Cost, entry: Entry) {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut slot = ((region ^ cost.rotate_left(44)).wrapping_mul(SPREAD) >> 56) as u8;
        self.entries += 1;
        loop {
            let group = &mut self.groups[usize::from(slot)];
            if group.entries.is_empty() {
                (group.region, group.cost) = (region, cost);
                self.used.push(slot);
            }
            if (group.region, group.cost) == (region, cost) {
                return group.entries.push(entry);
            }
            slot = slot.wrapping_add(1);
        }
    }

    /// Hands out every group, and forgets it.
    pub fn drain<E>(&mut self, mut take: impl FnMut(&mut Group) -> Result<(), E>) -> Result<(), E> {
        self.entries = 0;
        self.used.drain(..).try_for_each(|slot| {
            let group = &mut self.groups[usize::from(slot)];
            let taken = take(group);
            group.entries.clear();
            group.entries.shrink_to(512);
            taken
        })
    }
}
