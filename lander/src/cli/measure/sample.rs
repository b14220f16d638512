//! Repeated measurements of one thing.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Medians and quartiles are used since a busy machine makes a few runs far slower than the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Sample {
    pub median: f64,
    /// The distance between the quartiles, as a share of the median.
    pub spread: f64,
    /// In the order of the rounds.
    pub runs: Vec<f64>,
}

impl Sample {
    /// `None` if there are no `runs`.
    pub fn of(runs: impl IntoIterator<Item = f64>) -> Option<Sample> {
        let runs = Vec::from_iter(runs);
        let sorted = runs.iter().copied().sorted_by(f64::total_cmp).collect_vec();
        let last = sorted.len().checked_sub(1)?;
        let quartile =
            |number: usize| sorted[last * number / 4].midpoint(sorted[(last * number).div_ceil(4)]);
        let median = quartile(2);
        let spread = if median > 0.0 { (quartile(3) - quartile(1)) / median } else { 0.0 };
        Some(Sample { median, spread, runs })
    }
}

/// The rest is worked out anew, so that it cannot disagree with the runs.
#[derive(Deserialize)]
struct Saved {
    runs: Vec<f64>,
}

impl TryFrom<Saved> for Sample {
    type Error = &'static str;

    fn try_from(Saved { runs }: Saved) -> Result<Sample, &'static str> {
        let are_possible = runs.iter().all(|run| (1e-9..1e18).contains(run));
        Sample::of(runs).filter(|_| are_possible).ok_or("`runs` must list positive measurements")
    }
}
