//! Where a state's two bits are.

use crate::layered::Region;
use crate::memory::PAGE_BYTES;
use crate::{Halt, Numbered};

const STATES_IN_PAGE: u64 = 4 * PAGE_BYTES as u64;

pub(super) const OUT_OF_RANGE: Halt =
    Halt::Contract("the low 16 bits of a state's number are not below REGION_STATES");

/// A state's number, with the gaps between the problem's regions closed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub u64);

impl Place {
    pub fn new(region: Region, offset: usize) -> Place {
        Place(region.0 * STATES_IN_PAGE + offset as u64)
    }

    /// The place of `state`, if its number is in range.
    #[inline(always)]
    pub fn find<P: Numbered>(problem: &P, state: &P::State) -> Option<Place> {
        let number = problem.number(state);
        let (high, low) = (number >> 16, number & 0xffff);
        (low < stride::<P>()).then(|| Place(high * stride::<P>() + low))
    }

    #[inline]
    pub fn of<P: Numbered>(problem: &P, state: &P::State) -> Result<Place, Halt> {
        Place::find(problem, state).ok_or(OUT_OF_RANGE)
    }

    #[inline(always)]
    pub fn state<P: Numbered>(self, problem: &P) -> P::State {
        problem.state((self.0 / stride::<P>()) << 16 | (self.0 % stride::<P>()))
    }

    #[inline(always)]
    pub fn region(self) -> Region {
        Region(self.0 / STATES_IN_PAGE)
    }

    /// Which of its page's states it is.
    #[inline(always)]
    pub fn offset(self) -> usize {
        (self.0 % STATES_IN_PAGE) as usize
    }
}

#[inline(always)]
fn stride<P: Numbered>() -> u64 {
    P::REGION_STATES.min(1 << 16) as u64
}
