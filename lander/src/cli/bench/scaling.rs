//! The chart of speed against threads.

use super::report::{Measured, Report};
use crate::cli::measure::chart::{Dot, Panel, Scale, Series};

/// A line for each case that ran on one thread. Each report comes with a prefix for its names.
pub fn panel<const N: usize>(reports: [(&str, &Report); N]) -> Panel {
    let lines = reports.into_iter().flat_map(|(prefix, report)| {
        report.cases().map(move |case| {
            let point = |result: &Measured| Some((result.threads.into(), report.speedup(result)?));
            let line: Vec<_> = case.iter().filter_map(point).collect();
            let dots = line.iter().map(|&at| Dot { at, caveat: None }).collect();
            Series { name: format!("{prefix}{}", case[0].case), line, dots, labels: Vec::new() }
        })
    });
    let series = lines.filter(|series| !series.line.is_empty()).collect();
    Panel { x: ("threads", Scale::Whole), y: ("speedup", Scale::FromZero), series }
}
