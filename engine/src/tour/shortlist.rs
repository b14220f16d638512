//! The cheapest distinct tours met.

use std::ops::ControlFlow;

use super::moves::{self, Wanted};
use super::neighbours::Neighbours;
use super::ring::Ring;
use super::{CostTable, SignedCost, Tour};
use crate::{Halt, Run};

const MAX_TOURS: usize = 16;

/// Tours sorted by cost and then by order, so that it does not matter which came first.
#[derive(Default)]
pub(super) struct Shortlist(Vec<Tour>);

impl Shortlist {
    /// With a tour on its way in.
    pub const BYTES_PER_STOP: usize = (MAX_TOURS + 1) * size_of::<usize>();

    pub fn into_tours(self) -> Vec<Tour> {
        self.0
    }

    /// Keeps a copy of the ring's tour if it is cheap enough.
    pub fn offer(&mut self, ring: &Ring<impl CostTable>) {
        if ring.cost() < self.cost_to_beat() {
            self.insert(ring.to_tour());
        }
    }

    pub fn merge(&mut self, other: Shortlist) {
        other.0.into_iter().for_each(|tour| self.insert(tour));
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
            let Some(tour) = self.0.iter().find(|tour| !varied.0.contains(tour)) else { break };
            let mut ring = Ring::new(table, &tour.order);
            varied.insert(tour.clone());
            let mut found = Vec::new();
            for stop in 0..ring.len() {
                run.check()?;
                let saving_above = ring.cost() - self.cost_to_beat();
                let wanted = Wanted { saving_above, max_span: ring.len() };
                let _ = moves::from_stop(&ring, neighbours, stop, wanted, |change, saving| {
                    found.push((change, saving));
                    ControlFlow::<()>::Continue(())
                });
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
        self.0.get(MAX_TOURS - 1).map_or(SignedCost::MAX, |last| last.cost as SignedCost)
    }

    fn insert(&mut self, tour: Tour) {
        let key = (tour.cost, &tour.order);
        if let Err(rank) = self.0.binary_search_by(|listed| (listed.cost, &listed.order).cmp(&key))
        {
            self.0.insert(rank, tour);
            self.0.truncate(MAX_TOURS);
        }
    }
}
