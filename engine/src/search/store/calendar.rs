//! Brown's calendar queue, for a few thousand entries whose estimates lie near each other.
//!
//! A *day* is a range of estimates. An entry for a later day is put on that day's list, and a list
//! is sorted only when its day comes. Days get longer until all the entries fit in one year.

use std::cmp::Reverse;

use crate::Cost;

const DAYS: u64 = 256;
/// How many of today's entries a new one may be moved past.
const DEEPEST_INSERTION: usize = 32;
const END: u16 = u16::MAX;

/// A queued node. The least goes first: by [`Entry::key`], and then the newest.
#[derive(Clone, Copy)]
pub(super) struct Entry(u128);

impl Entry {
    /// After every real entry.
    pub const NONE: Entry = Entry(u128::MAX);

    #[inline(always)]
    pub fn new(estimate: Cost, rank: u32, node: u32) -> Entry {
        Entry(u128::from(estimate) << 64 | u128::from(rank) << 32 | u128::from(node))
    }

    /// Its estimate, above its rank.
    #[inline(always)]
    pub fn key(self) -> u128 {
        self.0 >> 32
    }

    #[inline(always)]
    pub fn estimate(self) -> Cost {
        (self.0 >> 64) as Cost
    }

    #[inline(always)]
    pub fn rank(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Link {
    entry: Entry,
    next: u16,
}

pub(super) struct Calendar {
    /// The entries of today and before, the least last.
    due: Vec<Entry>,
    today: u64,
    /// An estimate's day is what is left of it without this many low bits.
    day_bits: u32,
    /// The first link of each day of the coming year, and a bit for each day that has any.
    firsts: [u16; DAYS as usize],
    busy: [u64; DAYS as usize / 64],
    links: Vec<Link>,
    first_free: u16,
    /// How many more entries it can take without allocating.
    room: usize,
}

impl Calendar {
    pub const MOST_ENTRIES: usize = 1 << 13;
    pub const BYTES_EACH: usize = size_of::<Entry>() + size_of::<Link>();

    #[inline]
    pub fn new() -> Calendar {
        Calendar {
            due: Vec::new(),
            today: 0,
            day_bits: 0,
            firsts: [END; _],
            busy: [0; _],
            links: Vec::new(),
            first_free: END,
            room: 0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.due.capacity()
    }

    /// Whether what room is left is kept for entries that are due.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.room <= self.capacity() / 8
    }

    pub fn grow_to(&mut self, capacity: usize) {
        self.room += capacity - self.capacity();
        self.due.reserve_exact(capacity - self.due.len());
        self.links.reserve_exact(capacity - self.links.len());
    }

    /// Takes `entry` if that is quick, and says whether it did.
    #[inline(always)]
    pub fn try_push(&mut self, entry: Entry) -> bool {
        let day = entry.estimate() >> self.day_bits;
        if day <= self.today {
            return self.room > 0 && self.try_insert(entry);
        }
        if self.is_full() {
            return false;
        }
        if day - self.today >= DAYS {
            return self.try_push_far(entry);
        }
        self.link(entry, day);
        self.room -= 1;
        true
    }

    #[inline(always)]
    fn link(&mut self, entry: Entry, day: u64) {
        let day = (day % DAYS) as usize;
        let link = Link { entry, next: self.firsts[day] };
        if let Some(free) = self.links.get_mut(usize::from(self.first_free)) {
            self.firsts[day] = self.first_free;
            self.first_free = std::mem::replace(free, link).next;
        } else {
            self.firsts[day] = self.links.len() as u16;
            self.links.push(link);
        }
        self.busy[day / 64] |= 1 << (day % 64);
    }

    #[inline]
    fn try_insert(&mut self, entry: Entry) -> bool {
        let mut place = self.due.len();
        if place > DEEPEST_INSERTION && self.due[place - DEEPEST_INSERTION].key() < entry.key() {
            return false;
        }
        self.due.push(entry);
        while place > 0 && self.due[place - 1].key() < entry.key() {
            self.due[place] = self.due[place - 1];
            place -= 1;
        }
        self.due[place] = entry;
        self.room -= 1;
        true
    }

    /// Begins the year at `entry` if none has been put off yet, and otherwise makes the days longer.
    #[cold]
    fn try_push_far(&mut self, entry: Entry) -> bool {
        if self.due.is_empty() && self.links.is_empty() {
            self.today = entry.estimate() >> self.day_bits;
            return self.try_insert(entry);
        }
        let mut later = Vec::new();
        (0..DAYS as usize).for_each(|day| self.take_day(day, &mut later));
        while (entry.estimate() >> self.day_bits) - self.today >= DAYS {
            (self.day_bits, self.today) = (self.day_bits + 1, self.today / 2);
        }
        for entry in later.into_iter().rev() {
            match entry.estimate() >> self.day_bits {
                day if day == self.today => self.due.push(entry),
                day => self.link(entry, day),
            }
        }
        self.due.sort_by_key(|entry| Reverse(entry.key()));
        self.try_push(entry)
    }

    /// The least entry if it is due, or else [`Entry::NONE`].
    #[inline(always)]
    pub fn least_due(&self) -> Entry {
        self.due.last().copied().unwrap_or(Entry::NONE)
    }

    /// Takes out the least entry, if it is less than `rival`.
    #[inline(always)]
    pub fn pop_before(&mut self, rival: Entry) -> Option<Entry> {
        if self.due.is_empty() {
            self.turn_page(rival.estimate() >> self.day_bits);
        }
        let entry = self.due.pop_if(|entry| entry.key() < rival.key())?;
        self.room += 1;
        Some(entry)
    }

    /// Goes on to the next day that has entries, unless that is after `last_day`.
    #[inline]
    fn turn_page(&mut self, last_day: u64) {
        if self.room == self.capacity() {
            if last_day != Cost::MAX >> self.day_bits {
                self.today = self.today.max(last_day);
            }
            return;
        }
        let mut day = self.today + 1;
        loop {
            match self.busy[(day % DAYS / 64) as usize] >> (day % 64) {
                0 => day = (day | 63) + 1,
                bits => break day += u64::from(bits.trailing_zeros()),
            }
        }
        if day > last_day {
            self.today = self.today.max(last_day);
            return;
        }
        self.today = day;
        let mut due = std::mem::take(&mut self.due);
        self.take_day((day % DAYS) as usize, &mut due);
        due.sort_by_key(|entry| entry.key());
        due.reverse();
        self.due = due;
    }

    /// The newest come first.
    #[inline(always)]
    fn take_day(&mut self, day: usize, entries: &mut Vec<Entry>) {
        self.busy[day / 64] &= !(1 << (day % 64));
        let mut next = std::mem::replace(&mut self.firsts[day], END);
        while let Some(link) = self.links.get_mut(usize::from(next)) {
            entries.push(link.entry);
            (link.next, self.first_free, next) = (self.first_free, next, link.next);
        }
    }
}
