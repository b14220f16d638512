//! The squares that a flight must touch, and the rule for their order.

use std::ops::Range;

use crate::world::{Mission, Square};

/// The stops that have been touched: a bit for each of those that may come in any order, and once
/// those are all set, one more for each further stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Touched(pub u32);

impl Touched {
    /// No stop.
    pub const NONE: Touched = Touched(0);
}

/// The squares to touch, and the rule for their order.
#[derive(Clone, Debug)]
pub struct Stops {
    /// The stops, and then the start unless that is the last stop.
    places: Vec<Square>,
    count: usize,
    /// The first this many may come in any order. The rest follow one by one.
    unordered: usize,
}

impl Stops {
    /// The most stops in any order. Bounds take a table with a row for each set of them.
    pub const MAX_UNORDERED: usize = 20;

    pub(super) fn new(squares: Vec<Square>, unordered: usize) -> Stops {
        Stops { count: squares.len(), unordered: unordered.min(squares.len()), places: squares }
    }

    /// The whole mission, or `None` if it has more than [`Stops::MAX_UNORDERED`] targets in any order.
    pub fn of(mission: &Mission) -> Option<Stops> {
        Stops::among(mission, mission.targets())
    }

    /// The same, as if `mission` had just these `targets`.
    pub fn among(mission: &Mission, targets: &[Square]) -> Option<Stops> {
        let unordered = if mission.itinerary().in_order { 0 } else { targets.len() };
        let count = targets.len() + usize::from(mission.home().is_some());
        let places = [targets, &[mission.base()]].concat();
        (unordered <= Self::MAX_UNORDERED).then_some(Stops { places, count, unordered })
    }

    /// The sets of targets that a flight through `mission` can have touched.
    pub fn sets_in(mission: &Mission) -> u64 {
        let targets = mission.targets().len() as u32;
        if mission.itinerary().in_order {
            u64::from(targets) + 1
        } else {
            2_u64.saturating_pow(targets)
        }
    }

    /// The squares to touch.
    #[inline]
    pub fn squares(&self) -> &[Square] {
        &self.places[..self.count]
    }

    /// For a mission, those and the start, which is the last.
    #[inline]
    pub fn places(&self) -> &[Square] {
        &self.places
    }

    /// For a mission, the index of the start among the places.
    #[inline]
    pub fn start(&self) -> usize {
        self.places.len() - 1
    }

    /// How many stops, from the first, may come in any order.
    #[inline]
    pub fn unordered(&self) -> usize {
        self.unordered
    }

    /// Stops among which are all that can come just after `place`.
    #[inline]
    pub fn after(&self, place: usize) -> Range<usize> {
        let is_first = place < self.unordered || place == self.start();
        let Range { start, end } =
            if is_first { 0..self.unordered + 1 } else { place + 1..place + 2 };
        start..end.min(self.count)
    }

    /// The squares of the places that can come just before or after `place`, and perhaps more.
    pub fn around(&self, place: usize) -> Vec<Square> {
        let places = self.places.len();
        match self.unordered {
            0 => [place + places - 1, place + 1].map(|near| self.places[near % places]).into(),
            _ => self.places.clone(),
        }
    }

    /// How many stops are left after `touched`.
    #[inline]
    pub fn left(&self, Touched(touched): Touched) -> usize {
        let ordered = touched.saturating_sub(self.all_unordered()) as usize;
        let unordered = touched.min(self.all_unordered()).count_ones() as usize;
        self.count.saturating_sub(unordered + ordered)
    }

    /// The lowest stop that can be the last after `touched`.
    #[inline]
    pub fn lowest_end(&self, touched: Touched) -> Option<Square> {
        match self.squares()[self.unordered..].last() {
            Some(&last) => Some(last),
            None => {
                self.awaited(touched).map(|(stop, _)| self.places[stop]).max_by_key(|end| end.y)
            }
        }
    }

    /// The rows of a table that has one for each touch that can be made.
    pub fn touches(&self) -> usize {
        (self.unordered << self.unordered) + self.count
    }

    /// The row in such a table for the touch of `stop` after `touched`.
    #[inline]
    pub fn touch(&self, Touched(touched): Touched, stop: usize) -> usize {
        let set = if stop < self.unordered { touched as usize } else { 1 << self.unordered };
        set * self.unordered + stop
    }

    /// Every stop.
    #[inline]
    pub fn all(&self) -> Touched {
        Touched(self.all_unordered() + (self.count - self.unordered) as u32)
    }

    /// The stops that may follow `touched`, as indices, each with what is touched then.
    #[inline]
    pub fn awaited(&self, Touched(touched): Touched) -> impl Iterator<Item = (usize, Touched)> {
        let all = self.all_unordered();
        let missing = bits(if touched < all { all & !touched } else { 0 });
        let next = touched.checked_sub(all).map(|ordered| self.unordered + ordered as usize);
        let next = next.filter(|&stop| stop < self.count);
        (missing.map(move |stop| (stop, Touched(touched | 1 << stop))))
            .chain(next.map(|stop| (stop, Touched(touched + 1))))
    }

    /// The inverse of [`Stops::awaited`]: the touches that lead to `touched`, and from where.
    pub fn leading_to(&self, Touched(touched): Touched) -> impl Iterator<Item = (usize, Touched)> {
        let all = self.all_unordered();
        let among = bits(if touched <= all { touched } else { 0 });
        let last = touched.checked_sub(all + 1).map(|ordered| self.unordered + ordered as usize);
        let last = last.filter(|&stop| stop < self.count);
        (among.map(move |stop| (stop, Touched(touched & !(1 << stop)))))
            .chain(last.map(|stop| (stop, Touched(touched - 1))))
    }

    #[inline]
    fn all_unordered(&self) -> u32 {
        (1 << self.unordered) - 1
    }
}

/// The places of the set bits.
#[inline]
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
