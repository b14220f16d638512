//! Held and Karp's ascent: it sets tolls that make the cheapest 1-tree look more like a tour.

use super::one_tree::{MAX_TOLL, SCALE, Scaled, Tolled, Tolls};
use crate::{Cost, Halt};

pub(super) const BYTES_PER_STOP: usize = size_of::<Tolls>() + 2 * size_of::<[f64; 2]>();

/// Whether it matters which way a leg of a tree points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ways {
    Alike,
    Distinct,
}

pub(super) struct Ascent {
    pub tolls: Vec<Tolls>,
    ways: Ways,
    /// Where the tolls for leaving and for entering have lately been going.
    headings: Vec<[f64; 2]>,
    /// `None` until the first tree has shown the size of the costs.
    stride: Option<f64>,
    decay: f64,
    best: i128,
}

impl Ascent {
    /// An ascent from `tolls` whose strides die away over so many `rounds`.
    pub fn new(tolls: Vec<Tolls>, ways: Ways, rounds: usize) -> Ascent {
        let (headings, decay) = (vec![[0.0; 2]; tolls.len()], 1.0 - 5.0 / (rounds + 10) as f64);
        Ascent { tolls, ways, headings, stride: None, decay, best: 0 }
    }

    pub fn with_stride(self, stride: Scaled) -> Ascent {
        Ascent { stride: Some(stride as f64), ..self }
    }

    /// Takes the bound of the cheapest `tree` under the tolls, and moves them. Says if it was a tour.
    pub fn climb(&mut self, tree: &[Tolled]) -> bool {
        let paid_by_tours = self.tolls.iter().map(|toll| i128::from(toll.leaving + toll.entering));
        let bound =
            tree.iter().map(|leg| i128::from(leg.cost)).sum::<i128>() - paid_by_tours.sum::<i128>();
        self.best = self.best.max(bound);

        let mut excesses = vec![[-1.0; 2]; self.tolls.len()];
        for leg in tree {
            excesses[leg.from as usize][0] += 1.0;
            excesses[leg.to as usize][1] += 1.0;
        }
        if self.ways == Ways::Alike {
            excesses.iter_mut().for_each(|excess| *excess = [excess[0] + excess[1]; 2]);
        }
        let stride = self.stride.unwrap_or(bound as f64 / tree.len() as f64 / 4.0);
        self.stride = Some(stride * self.decay);
        // Rounding here only picks other tolls, and any tolls give a true bound.
        for ((tolls, headings), excess) in
            self.tolls.iter_mut().zip(&mut self.headings).zip(&excesses)
        {
            for (end, toll) in [&mut tolls.leaving, &mut tolls.entering].into_iter().enumerate() {
                // Keeping some of the last heading damps the zigzag between two trees.
                headings[end] = (headings[end] + excess[end]) / 2.0;
                let change = (stride * headings[end]) as Scaled;
                *toll = toll.saturating_add(change).clamp(-MAX_TOLL, MAX_TOLL);
            }
        }
        excesses.iter().all(|&excess| excess == [0.0; 2])
    }

    /// The best bound so far. Tours cost whole numbers, so it is rounded up.
    pub fn bound(&self) -> Result<Cost, Halt> {
        let bound = self.best.unsigned_abs().div_ceil(SCALE as u128);
        Cost::try_from(bound).map_err(|_| Halt::CostOverflow)
    }
}
