//! Whether two samples of times really differ.

use crate::cli::measure::Sample;

/// A machine's speed drifts between two runs of a suite, which no spread within them can show.
const FLOOR: f64 = 0.10;
/// With fewer, one slow run moves a quartile, and a small spread may well be luck.
const FEWEST_RUNS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Faster,
    Slower,
    WithinNoise,
    TooFewRuns,
}

impl Verdict {
    pub fn is_difference(self) -> bool {
        matches!(self, Verdict::Faster | Verdict::Slower)
    }

    pub fn label(self) -> &'static str {
        match self {
            Verdict::Faster => "B is faster",
            Verdict::Slower => "B is slower",
            Verdict::WithinNoise => "within noise",
            Verdict::TooFewRuns => "too few runs to tell",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Ratio {
    /// The median of B over that of A.
    pub value: f64,
    /// The share by which the larger median may exceed the smaller, and mean nothing.
    pub noise: f64,
    pub verdict: Verdict,
}

impl Ratio {
    /// The two spreads come to about four standard errors of the ratio. That is far more than one
    /// test needs, because a comparison makes a dozen, and none of them should cry wolf.
    pub fn of(a: &Sample, b: &Sample) -> Ratio {
        let (value, noise) = (b.median / a.median, FLOOR + a.spread + b.spread);
        let verdict = match value {
            _ if a.runs.len().min(b.runs.len()) < FEWEST_RUNS => Verdict::TooFewRuns,
            _ if value > 1.0 + noise => Verdict::Slower,
            _ if value.recip() > 1.0 + noise => Verdict::Faster,
            _ => Verdict::WithinNoise,
        };
        Ratio { value, noise, verdict }
    }
}

/// The geometric mean of the `cases` in each round. A busy spell slows neighbouring runs together,
/// so the mean is taken first and its spread is measured, not derived from theirs.
pub fn mean_by_round(cases: &[&Sample]) -> Option<Sample> {
    let rounds = cases.iter().map(|case| case.runs.len()).min()?;
    let sum_of_logs = |round: usize| cases.iter().map(|case| case.runs[round].ln()).sum::<f64>();
    Sample::of((0..rounds).map(|round| (sum_of_logs(round) / cases.len() as f64).exp()))
}
