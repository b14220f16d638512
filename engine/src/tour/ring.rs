//! A tour that can be changed in place, and always knows its exact cost.

use super::{CostTable, SignedCost, Tour};
use crate::Cost;

/// A change to the places from `start` on, round the ring. It leaves at least one stop out.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// Two adjacent stretches change places, and keep their directions.
    Swap { start: usize, first: usize, second: usize },
    /// A stretch is travelled backwards.
    Reverse { start: usize, len: usize },
}

impl Move {
    /// The move that undoes it.
    pub fn inverse(self) -> Move {
        match self {
            Move::Swap { start, first: a, second: b } => Move::Swap { start, first: b, second: a },
            Move::Reverse { .. } => self,
        }
    }

    /// The number of places that it rewrites.
    pub fn span(self) -> usize {
        match self {
            Move::Swap { first, second, .. } => first + second,
            Move::Reverse { len, .. } => len,
        }
    }
}

/// The costs between a stop and the next. With both at hand, reversals need few lookups.
#[derive(Clone, Copy, Default)]
struct Leg {
    forward: SignedCost,
    backward: SignedCost,
}

/// Two or more stops in a circle. Any of them may be at place 0.
pub(super) struct Ring<'a, T> {
    table: &'a T,
    order: Vec<usize>,
    places: Vec<usize>,
    /// By the stop that they leave.
    legs: Vec<Leg>,
    cost: SignedCost,
    scratch: Vec<usize>,
}

impl<'a, T: CostTable> Ring<'a, T> {
    pub fn new(table: &'a T, order: &[usize]) -> Self {
        let mut ring = Ring {
            table,
            order: order.to_vec(),
            places: vec![0; order.len()],
            legs: vec![Leg::default(); order.len()],
            cost: 0,
            scratch: Vec::with_capacity(order.len()),
        };
        for (place, &stop) in order.iter().enumerate() {
            ring.places[stop] = place;
            ring.join(place + 1);
        }
        ring
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn cost(&self) -> SignedCost {
        self.cost
    }

    pub fn to_tour(&self) -> Tour {
        let (before, from_home) = self.order.split_at(self.places[0]);
        Tour { order: [from_home, before].concat(), cost: self.cost as Cost }
    }

    pub fn place(&self, stop: usize) -> usize {
        self.places[stop]
    }

    /// The stop at `place`, which may be up to one lap too far.
    pub fn at(&self, place: usize) -> usize {
        self.order[self.wrap(place)]
    }

    pub fn after(&self, stop: usize) -> usize {
        self.at(self.places[stop] + 1)
    }

    pub fn before(&self, stop: usize) -> usize {
        self.at(self.places[stop] + self.len() - 1)
    }

    /// The number of legs from one stop on to another.
    pub fn legs_between(&self, from: usize, to: usize) -> usize {
        self.wrap(self.places[to] + self.len() - self.places[from])
    }

    /// The cost of the leg that leaves `stop` now.
    pub fn leaving(&self, stop: usize) -> SignedCost {
        self.legs[stop].forward
    }

    /// The cost of any leg.
    pub fn look_up(&self, from: usize, to: usize) -> SignedCost {
        self.table.cost(from, to) as SignedCost
    }

    /// How much dearer the legs inside a stretch are when it is travelled backwards.
    pub fn reversal_surcharge(&self, start: usize, len: usize) -> SignedCost {
        let legs = (start..start + len - 1).map(|place| self.legs[self.at(place)]);
        legs.map(|leg| leg.backward - leg.forward).sum()
    }

    /// Makes the move, and tells `touched` the stops at both ends of each new leg.
    pub fn apply(&mut self, change: Move, mut touched: impl FnMut(usize)) {
        let seams: &[usize] = match change {
            Move::Swap { start, first, second } => {
                self.swap(start, first, second);
                &[start, start + second, start + second + first]
            }
            Move::Reverse { start, len } => {
                self.reverse(start, len);
                &[start, start + len]
            }
        };
        for &seam in seams {
            self.join(seam).into_iter().for_each(&mut touched);
        }
    }

    fn swap(&mut self, start: usize, first: usize, second: usize) {
        self.scratch.clear();
        for place in start..start + first {
            self.scratch.push(self.at(place));
        }
        for place in start..start + second {
            self.put(place, self.at(place + first));
        }
        for offset in 0..first {
            self.put(start + second + offset, self.scratch[offset]);
        }
    }

    fn reverse(&mut self, start: usize, len: usize) {
        self.cost += self.reversal_surcharge(start, len);
        // Each inner leg passes to the stop at its other end. The leg out of the stretch passes to
        // the new last stop, so that `join` takes the right cost off.
        let mut passed = self.legs[self.at(start + len - 1)];
        for place in start..start + len {
            let stop = self.at(place);
            let leg = std::mem::replace(&mut self.legs[stop], passed);
            passed = Leg { forward: leg.backward, backward: leg.forward };
        }
        for offset in 0..len / 2 {
            let (near, far) = (start + offset, start + len - 1 - offset);
            let (near_stop, far_stop) = (self.at(near), self.at(far));
            self.put(near, far_stop);
            self.put(far, near_stop);
        }
    }

    /// Costs the leg into `place` anew, and returns its ends.
    fn join(&mut self, place: usize) -> [usize; 2] {
        let (from, to) = (self.at(self.wrap(place) + self.len() - 1), self.at(place));
        let leg = Leg { forward: self.look_up(from, to), backward: self.look_up(to, from) };
        self.cost += leg.forward - self.legs[from].forward;
        self.legs[from] = leg;
        [from, to]
    }

    fn put(&mut self, place: usize, stop: usize) {
        let place = self.wrap(place);
        self.order[place] = stop;
        self.places[stop] = place;
    }

    fn wrap(&self, place: usize) -> usize {
        if place < self.len() { place } else { place - self.len() }
    }
}

/// The heap that a [`Ring`] takes for each stop.
pub(super) const BYTES_PER_STOP: usize = 3 * size_of::<usize>() + size_of::<Leg>();
