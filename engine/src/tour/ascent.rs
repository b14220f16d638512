//! Held and Karp's ascent: it sets tolls that make the cheapest 1-tree look more like a tour.

use super::CostTable;
use super::one_tree::{self, MAX_TOLL, SCALE, Scaled, Tolled, Tolls};
use super::sparse::{self, Sparse};
use crate::{Cost, Halt, Run};

/// The tolls, their headings, the excesses and the trees.
pub(super) const BYTES_PER_STOP: usize = size_of::<Tolls>()
    + 2 * size_of::<[f64; 2]>()
    + one_tree::BYTES_PER_STOP
    + sparse::BYTES_PER_STOP;

/// A hub's toll would otherwise leap so far that it never came back.
const MAX_EXCESS: f64 = 8.0;

/// Whether the two ways of a leg cost the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ways {
    Alike,
    Distinct,
}

pub(super) struct Ascent {
    pub ways: Ways,
    pub tolls: Vec<Tolls>,
    /// How far the tolls move at first. By default, it follows from the first tree.
    pub stride: Option<f64>,
    pub trees: usize,
    /// How many of them may read the whole table, two at least. Only those give a bound.
    pub whole_trees: usize,
}

impl Ascent {
    /// The best bound on the way, for three stops or more.
    pub fn climb(mut self, table: &impl CostTable, run: &Run) -> Result<Cost, Halt> {
        let (stops, is_all_whole) = (table.stops(), self.whole_trees >= self.trees);
        let (mut sparse, mut headings) = (Sparse::default(), vec![[0.0; 2]; stops]);
        let (mut best, mut whole_so_far) = (0, 0);
        for round in 0..self.trees {
            let link = |a, b| self.link(table, a, b);
            // They are evenly spread, from the first round to the last.
            let is_whole = whole_so_far * (self.trees - 1) <= round * (self.whole_trees - 1);
            let tree = match (is_whole, is_all_whole) {
                (true, true) => one_tree::cheapest(stops, link, run)?,
                (true, false) => sparse.renew(stops, link, run)?,
                (false, _) => sparse.cheapest(link, run)?,
            };
            if is_whole {
                (best, whole_so_far) = (best.max(self.bound_by(&tree)), whole_so_far + 1);
            }
            let excesses = self.excesses(&tree);
            if is_whole && excesses.iter().all(|&excess| excess == [0.0; 2]) {
                break;
            }
            let stride = self.stride.unwrap_or_else(|| first_stride(best, stops));
            self.move_tolls(stride, &excesses, &mut headings);
            self.stride = Some(stride * (1.0 - 5.0 / (self.trees + 10) as f64));
        }
        // Tours cost whole numbers, so the bound may be rounded up.
        Cost::try_from(best.unsigned_abs().div_ceil(SCALE as u128)).map_err(|_| Halt::CostOverflow)
    }

    /// The cheaper leg between two stops.
    #[inline(always)]
    fn link(&self, table: &impl CostTable, a: usize, b: usize) -> Tolled {
        let there = Tolled::new(a, b, table.cost(a, b), &self.tolls);
        match self.ways {
            Ways::Alike => there,
            Ways::Distinct => there.cheaper(Tolled::new(b, a, table.cost(b, a), &self.tolls)),
        }
    }

    /// Its cost, less the tolls that every tour pays.
    fn bound_by(&self, tree: &[Tolled]) -> i128 {
        let tolls = self.tolls.iter().map(|tolls| i128::from(tolls.leaving + tolls.entering));
        tree.iter().map(|leg| i128::from(leg.cost)).sum::<i128>() - tolls.sum::<i128>()
    }

    /// How much more often than a tour it leaves each stop, and enters it.
    fn excesses(&self, tree: &[Tolled]) -> Vec<[f64; 2]> {
        let mut excesses = vec![[-1.0; 2]; self.tolls.len()];
        for leg in tree {
            excesses[leg.from as usize][0] += 1.0;
            excesses[leg.to as usize][1] += 1.0;
        }
        if self.ways == Ways::Alike {
            excesses.iter_mut().for_each(|excess| *excess = [excess[0] + excess[1]; 2]);
        }
        excesses
    }

    /// Rounding here only picks other tolls, and any tolls give a true bound.
    fn move_tolls(&mut self, stride: f64, excesses: &[[f64; 2]], headings: &mut [[f64; 2]]) {
        for ((tolls, headings), excess) in self.tolls.iter_mut().zip(headings).zip(excesses) {
            for (end, toll) in [&mut tolls.leaving, &mut tolls.entering].into_iter().enumerate() {
                // Keeping some of the last heading damps the zigzag between two trees.
                headings[end] = (headings[end] + excess[end].min(MAX_EXCESS)) / 2.0;
                let change = (stride * headings[end]) as Scaled;
                *toll = toll.saturating_add(change).clamp(-MAX_TOLL, MAX_TOLL);
            }
        }
    }
}

/// A share of the mean leg. In a large table the tolls have further to go.
fn first_stride(bound: i128, stops: usize) -> f64 {
    bound as f64 / stops as f64 * (stops as f64 / 2000.0).clamp(0.25, 1.0)
}
