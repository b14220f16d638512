//! A page as an array of two-bit values, and what they mean during a search.
//!
//! A state is unseen (0), waits in an even or an odd layer (1, 2), or is done (3). Depth modulo 3
//! would not do here: it cannot tell the frontier from the layers 3, 6 and 9 before it.

use crate::Cost;
use crate::memory::PAGE_BYTES;

pub(super) const STATES_IN_WORD: usize = 32;
pub(super) const WORDS: usize = PAGE_BYTES / size_of::<u64>();
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

pub(super) type Words = [u64; WORDS];

#[inline(always)]
pub(super) fn value_at(words: &Words, offset: usize) -> u64 {
    words[offset / STATES_IN_WORD] >> (offset % STATES_IN_WORD * 2) & 3
}

/// The mark of the states that wait in one layer.
#[derive(Clone, Copy)]
pub(super) struct Waiting(u64);

impl Waiting {
    pub fn at(depth: Cost) -> Waiting {
        Waiting(1 + depth % 2)
    }

    /// Marks a state if it is unseen, and says whether it was. A branch would be unpredictable.
    #[inline(always)]
    pub fn offer(self, words: &mut Words, offset: usize) -> bool {
        let is_new = value_at(words, offset) == 0;
        words[offset / STATES_IN_WORD] |=
            (self.0 * u64::from(is_new)) << (offset % STATES_IN_WORD * 2);
        is_new
    }

    /// Marks a word's waiting states as done, and returns the low bit of each.
    #[inline(always)]
    pub fn take(self, word: &mut u64) -> u64 {
        let differences = *word ^ (self.0 * LOW_BITS);
        let taken = !(differences | differences >> 1) & LOW_BITS;
        *word |= taken * 3;
        taken
    }
}
