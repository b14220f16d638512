//! The cost table between all stops: flown for the near pairs, and estimated from those for the rest.

use engine::Cost;
use engine::tour::CostTable;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bounds::Gaps;

/// Costs are in 16ths, so that estimates need not be rounded to whole steps.
const SCALE: f64 = 16.0;

/// What a flight from rest on one stop to a touch of another costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Leg {
    pub from: u32,
    pub to: u32,
    pub(super) cost: Cost,
}

pub struct LegCosts<'a> {
    gaps: &'a Gaps,
    flown: FxHashMap<(u32, u32), Cost>,
    per_square: f64,
    per_row_climbed: f64,
    /// If not 0, it picks a small error for each pair, so that annealing ends in other good orders.
    noise: u64,
}

impl<'a> LegCosts<'a> {
    pub fn new(gaps: &'a Gaps, legs: &[Leg], noise: u64) -> LegCosts<'a> {
        let sum = |term: &dyn Fn(usize, usize, f64) -> f64| {
            legs.iter()
                .map(|leg| term(leg.from as usize, leg.to as usize, leg.cost as f64))
                .sum::<f64>()
        };
        // Legs are flown both ways, so distance and climb can be fitted apart.
        let per_square = (1.0 + sum(&|_, _, cost| cost))
            / (1.0 + sum(&|from, to, _| gaps.cost(from, to) as f64));
        let climbs = 1.0 + sum(&|from, to, _| climb(gaps, from, to) * climb(gaps, from, to));
        let per_row_climbed = sum(&|from, to, cost| cost * climb(gaps, from, to)) / climbs;
        let flown = legs.iter().map(|leg| ((leg.from, leg.to), leg.cost)).collect();
        LegCosts { gaps, flown, per_square, per_row_climbed, noise }
    }
}

fn climb(gaps: &Gaps, from: usize, to: usize) -> f64 {
    (gaps.square(from).y - gaps.square(to).y).into()
}

impl CostTable for LegCosts<'_> {
    fn stops(&self) -> usize {
        self.gaps.stops()
    }

    fn cost(&self, from: usize, to: usize) -> Cost {
        let estimate = || {
            self.per_square * self.gaps.cost(from, to) as f64
                + self.per_row_climbed * climb(self.gaps, from, to)
        };
        let cost =
            self.flown.get(&(from as u32, to as u32)).map_or_else(estimate, |&cost| cost as f64);
        let pair = (from.min(to) << 16 | from.max(to)) as u64;
        let scrambled =
            if self.noise == 0 { 0 } else { xxh3_64_with_seed(&pair.to_le_bytes(), self.noise) };
        (cost * (SCALE + (scrambled >> 56) as f64 / 128.0)) as Cost
    }
}
