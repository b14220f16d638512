//! One chain of annealing, in the large steps of Martin, Otto and Felten.
//!
//! A step shakes a part of the tour and descends to a local optimum, and only then is it accepted
//! or taken back. Asymmetric tours lie in valleys that single moves seldom climb out of.

use std::ops::ControlFlow;

use super::CostTable;
use super::dice::Dice;
use super::moves;
use super::neighbours::Neighbours;
use super::ring::{self, Move, Ring};
use super::shortlist::Shortlist;
use crate::{Halt, Run};

/// A step's moves rewrite no more places, so that it takes no longer on a larger table.
const MAX_SPAN: usize = 1000;

/// The most stops in a stretch that a shake moves.
const MAX_STRETCH: usize = 30;

/// The heap that a [`Chain`] takes for each stop: its ring, its queue and its shortlist.
pub(super) const BYTES_PER_STOP: usize =
    ring::BYTES_PER_STOP + size_of::<usize>() + size_of::<bool>() + Shortlist::BYTES_PER_STOP;

/// A tour of three or more stops, on its way down.
pub(super) struct Chain<'a, T> {
    ring: Ring<'a, T>,
    neighbours: &'a Neighbours,
    run: &'a Run,
    /// The stops whose legs have changed since moves from them were last tried.
    unsettled: Vec<usize>,
    is_unsettled: Vec<bool>,
    /// The moves of the current step.
    journal: Vec<Move>,
}

impl<'a, T: CostTable> Chain<'a, T> {
    pub fn new(ring: Ring<'a, T>, neighbours: &'a Neighbours, run: &'a Run) -> Self {
        let unsettled = (0..ring.len()).collect();
        let is_unsettled = vec![true; ring.len()];
        Chain { ring, neighbours, run, unsettled, is_unsettled, journal: Vec::new() }
    }

    /// Takes `steps` steps while the temperature falls evenly to zero.
    pub fn cool(mut self, steps: u64, mut dice: Dice) -> Result<Shortlist, Halt> {
        let mut shortlist = Shortlist::default();
        // The first tour has a few very bad legs, which only long moves can mend.
        while self.improve(self.ring.len())? {
            self.journal.clear();
        }
        shortlist.offer(&self.ring);

        let hottest = self.neighbours.typical_detour() as f64;
        // Copying a tour takes time in proportion to its length.
        let steps_between_offers = self.ring.len().div_ceil(128) as u64;
        let mut last_offered = self.ring.cost();
        for steps_left in (0..steps).rev() {
            let temperature = hottest * steps_left as f64 / steps as f64;
            self.step(temperature, &mut dice)?;
            if steps_left % steps_between_offers == 0 && self.ring.cost() != last_offered {
                shortlist.offer(&self.ring);
                last_offered = self.ring.cost();
            }
        }
        Ok(shortlist)
    }

    fn step(&mut self, temperature: f64, dice: &mut Dice) -> Result<(), Halt> {
        let cost_before = self.ring.cost();
        self.journal.clear();
        self.shake(dice);
        while self.improve(MAX_SPAN)? {}
        if self.ring.cost() - cost_before > dice.tolerance(temperature) {
            for change in self.journal.iter().rev() {
                self.ring.apply(change.inverse(), |_| {});
            }
        }
        Ok(())
    }

    /// Makes random moves in one part of the tour.
    fn shake(&mut self, dice: &mut Dice) {
        let stops = self.ring.len();
        let start = dice.below(stops);
        if stops < 4 || dice.below(8) == 0 {
            let len = 2 + dice.below((stops - 2).min(MAX_SPAN - 1));
            return self.apply(Move::Reverse { start, len });
        }
        // Three stretches in the opposite order, a double bridge: no single move undoes it.
        let longest = ((stops - 1) / 3).min(MAX_STRETCH);
        let [a, b, c] = [(); 3].map(|()| 1 + dice.below(longest));
        self.apply(Move::Swap { start, first: a, second: b + c });
        self.apply(Move::Swap { start, first: b, second: c });
    }

    /// Makes a move that saves something, and says whether any unsettled stop had one.
    fn improve(&mut self, max_span: usize) -> Result<bool, Halt> {
        while let Some(stop) = self.unsettled.pop() {
            self.is_unsettled[stop] = false;
            self.run.check()?;
            let first = |change, _| ControlFlow::Break(change);
            let found = moves::from_stop(&self.ring, self.neighbours, stop, 0, max_span, first);
            if let ControlFlow::Break(change) = found {
                self.apply(change);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn apply(&mut self, change: Move) {
        self.journal.push(change);
        self.ring.apply(change, |stop| {
            if !std::mem::replace(&mut self.is_unsettled[stop], true) {
                self.unsettled.push(stop);
            }
        });
    }
}
