//! The cheapest distinct tours met.

use std::ops::ControlFlow;

use super::moves;
use super::neighbours::Neighbours;
use super::ring::Ring;
use super::{CostTable, SignedCost, Tour};
use crate::{Halt, Run};

const MAX_TOURS: usize = 16;

/// Tours sorted by cost and then by order, so that it does not matter which came first.
#[derive(Default)]
pub(super) struct Shortlist {
    pub tours: Vec<Tour>,
}

impl Shortlist {
    /// With a tour on its way in.
    pub const BYTES_PER_STOP: usize = (MAX_TOURS + 1) * size_of::<usize>();

    /// Keeps a copy of the ring's tour if it is cheap enough.
    pub fn offer(&mut self, ring: &Ring<impl CostTable>) {
        if ring.cost() < self.cost_to_beat() {
            self.insert(ring.to_tour());
        }
    }

    pub fn merge(&mut self, other: Shortlist) {
        other.tours.into_iter().for_each(|tour| self.insert(tour));
    }

    /// Offers the tours that are one move from those listed, the cheapest first.
    ///
    /// Chains rest only in local optima, and most runners-up are small changes to the best tour.
    pub fn add_variations(
        &mut self,
        table: &impl CostTable,
        neighbours: &Neighbours,
        run: &Run,
    ) -> Result<(), Halt> {
        let mut varied = Shortlist::default();
        // The limit is for tables where every variation uncovers a slightly cheaper one.
        for _ in 0..2 * MAX_TOURS {
            let Some(tour) = self.tours.iter().find(|tour| !varied.tours.contains(tour)) else {
                break;
            };
            let mut ring = Ring::new(table, &tour.order);
            varied.insert(tour.clone());
            let mut found = Vec::new();
            for stop in 0..ring.len() {
                run.check()?;
                let least = ring.cost() - self.cost_to_beat();
                let keep = |change, saving| {
                    found.push((change, saving));
                    ControlFlow::<()>::Continue(())
                };
                let _ = moves::from_stop(&ring, neighbours, stop, least, ring.len(), keep);
                for (change, saving) in found.drain(..) {
                    if ring.cost() - saving < self.cost_to_beat() {
                        ring.apply(change, |_| {});
                        self.offer(&ring);
                        ring.apply(change.inverse(), |_| {});
                    }
                }
            }
        }
        Ok(())
    }

    fn cost_to_beat(&self) -> SignedCost {
        self.tours.get(MAX_TOURS - 1).map_or(SignedCost::MAX, |last| last.cost as SignedCost)
    }

    fn insert(&mut self, tour: Tour) {
        let by_cost = |listed: &Tour| (listed.cost, &listed.order).cmp(&(tour.cost, &tour.order));
        if let Err(rank) = self.tours.binary_search_by(by_cost) {
            self.tours.insert(rank, tour);
            self.tours.truncate(MAX_TOURS);
        }
    }
}
