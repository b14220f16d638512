//! Successors, gathered by region and cost so that each region's table is pinned once for many.

use std::time::{Duration, Instant};

use super::entry::{Entry, region_of};
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt, Link};

const SLOTS: usize = 256;
const MAX_GROUPS: usize = SLOTS / 2;
/// Keeps everything here in cache, and too small to be worth counting.
const MAX_OFFERS: usize = 1 << 12;
/// The room for offers that the groups may keep between drains.
const MAX_KEPT: usize = 16 * MAX_OFFERS;
/// No stop is heeded while offers are drained, so where bounds are slow to compute, fewer gather.
/// How many do has no effect on the order of the search.
const LONGEST_DRAIN: Duration = Duration::from_millis(10);

/// An [`Entry`] in one word, which is quicker to move.
#[derive(Clone, Copy)]
pub(super) struct Offer(u64);

impl Offer {
    #[inline(always)]
    pub fn offset(self) -> usize {
        (self.0 as u16).into()
    }

    #[inline(always)]
    pub fn entry(self) -> Entry {
        Entry::from_number(self.0)
    }
}

#[derive(Clone, Copy)]
struct Unsorted {
    number: u64,
    cost: Cost,
    link: u64,
}

#[derive(Default)]
pub(super) struct Group {
    pub region: u64,
    pub cost: Cost,
    pub offers: Vec<Offer>,
}

#[derive(Default)]
pub(super) struct Offers {
    /// Sorting waits for a loop of its own, where the processor can overlap many offers.
    unsorted: Vec<Unsorted>,
    /// The first ones are used again and again, so that they stay in cache.
    groups: Vec<Group>,
    capacity: usize,
}

impl Offers {
    pub fn is_empty(&self) -> bool {
        self.unsorted.is_empty()
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.unsorted.len() > self.capacity
    }

    #[inline(always)]
    pub fn add(&mut self, number: u64, [low, middle, high]: Link, cost: Cost) {
        let link = u64::from(u32::from_le_bytes([low, middle, high, 0]));
        self.unsorted.push(Unsorted { number, cost, link });
    }

    /// Hands out all the offers in groups, and forgets them. After a failure they are all kept,
    /// since it does no harm to queue one twice.
    pub fn drain<E>(&mut self, mut take: impl FnMut(&mut Group) -> Result<(), E>) -> Result<(), E> {
        let (began, mut sorted) = (self.is_full().then(Instant::now), 0);
        while sorted < self.unsorted.len() {
            let (offers, used) = self.sort_from(sorted);
            self.groups[..used].iter_mut().try_for_each(&mut take)?;
            if self.groups.iter().map(|group| group.offers.capacity()).sum::<usize>() > MAX_KEPT {
                self.groups.clear();
            }
            sorted += offers;
        }
        self.unsorted.clear();
        if let Some(began) = began {
            let is_quick = began.elapsed() < LONGEST_DRAIN;
            self.capacity = if is_quick { MAX_OFFERS.min(2 * self.capacity + 1) } else { 0 };
        }
        Ok(())
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.unsorted.iter(), |out, &Unsorted { number, cost, link }| {
            [number, cost, link].into_iter().try_for_each(|field| out.number(field))
        })
    }

    pub fn restore(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        saved.list(|saved| {
            let (number, cost, link) = (saved.number()?, saved.number()?, saved.number()?);
            self.unsorted.push(Unsorted { number, cost, link });
            saved.budget.reserve(2 * size_of_val(&self.unsorted[..])).map(drop)
        })
    }

    /// Sorts offers into groups until there are too many, and returns how many of each.
    #[inline(never)]
    fn sort_from(&mut self, start: usize) -> (usize, usize) {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        // An open-addressed table of the groups' indices.
        let (mut table, mut used) = ([u8::MAX; SLOTS], 0);
        for (count, &Unsorted { number, cost, link }) in self.unsorted[start..].iter().enumerate() {
            let (region, offer) = (region_of(number), Offer(link << 16 | number & 0xffff));
            let mut slot = ((region ^ cost.rotate_left(44)).wrapping_mul(SPREAD) >> 56) as u8;
            loop {
                match self.groups.get_mut(usize::from(table[usize::from(slot)])) {
                    Some(group) if (group.region, group.cost) == (region, cost) => {
                        break group.offers.push(offer);
                    }
                    Some(_) => slot = slot.wrapping_add(1),
                    None if used == MAX_GROUPS => return (count, used),
                    None => {
                        if used == self.groups.len() {
                            self.groups.push(Group::default());
                        }
                        let group = &mut self.groups[used];
                        (group.region, group.cost) = (region, cost);
                        group.offers.clear();
                        (table[usize::from(slot)], used) = (used as u8, used + 1);
                    }
                }
            }
        }
        (self.unsorted.len() - start, used)
    }
}
