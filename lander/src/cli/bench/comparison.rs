//! Two runs of one suite, side by side.

use std::fmt;

use anyhow::ensure;
use itertools::Itertools;
use lander::render::fitted;

use super::noise::{Ratio, Verdict, mean_by_round};
use super::report::{Measured, Report};
use super::scaling;
use crate::cli::measure::Column::{Number, Text};
use crate::cli::measure::chart::{Chart, Dot, Panel, Scale, Series};
use crate::cli::measure::{Sample, Table, cell};
use crate::cli::wording::counted;

const NAME_COLUMNS: usize = 20;
/// Far more than any suite has.
const MAX_RESULTS: usize = 200;

pub struct Comparison<'a> {
    reports: &'a [Report; 2],
    lines: Vec<Line>,
}

struct Line {
    case: String,
    threads: String,
    /// Of A and of B. A case that failed has none.
    seconds: [Option<Sample>; 2],
}

impl Line {
    fn of([a, b]: [&Measured; 2]) -> Line {
        Line {
            case: fitted(&a.case, NAME_COLUMNS),
            threads: [a.threads, b.threads].iter().dedup().join("/"),
            seconds: [a.seconds.clone(), b.seconds.clone()],
        }
    }

    fn ratio(&self) -> Option<Ratio> {
        Some(Ratio::of(self.seconds[0].as_ref()?, self.seconds[1].as_ref()?))
    }
}

impl<'a> Comparison<'a> {
    /// Pairs equal numbers of threads, and then the most that each machine has.
    pub fn new(reports: &'a [Report; 2]) -> anyhow::Result<Comparison<'a>> {
        let [a, b] = reports;
        let suites = [a, b].map(|report| fitted(&report.suite, NAME_COLUMNS));
        ensure!(a.suite == b.suite, "the files are of different suites: {}", suites.join(" and "));
        let most = a.results.len().max(b.results.len());
        ensure!(most <= MAX_RESULTS, "no suite has {most} results");
        let [of_a, of_b] = [a, b].map(|it| it.cases().map(|case| &case[0].case).join(", "));
        let [of_a, of_b] = [of_a, of_b].map(|names| fitted(&names, usize::MAX));
        ensure!(of_a == of_b, "the files have different cases: ({of_a}) and ({of_b})");
        let (mut lines, mut fullest) = (Vec::new(), Vec::new());
        for (a, b) in a.cases().zip(b.cases()) {
            let last = [&a[a.len() - 1], &b[b.len() - 1]];
            let alike = a.iter().cartesian_product(b).filter(|(a, b)| a.threads == b.threads);
            let unlike = Some(last).filter(|[a, b]| a.threads != b.threads);
            lines.extend(alike.map(<[_; 2]>::from).chain(unlike).map(Line::of));
            fullest.extend(last[0].seconds.as_ref().zip(last[1].seconds.as_ref()));
        }
        ensure!(!fullest.is_empty(), "no case has times in both files");
        let (a, b): (Vec<_>, Vec<_>) = fullest.into_iter().unzip();
        let seconds = [mean_by_round(&a), mean_by_round(&b)];
        lines.push(Line { case: "mean".into(), threads: "most".into(), seconds });
        Ok(Comparison { reports, lines })
    }

    pub fn chart(&self) -> Chart {
        let [a, b] = self.reports;
        let cases = self.lines.chunk_by(|a, b| a.case == b.case).map(|lines| {
            let mut series = Series { name: lines[0].case.clone(), ..Series::default() };
            for line in lines {
                let Some((a, ratio)) = line.seconds[0].as_ref().zip(line.ratio()) else { continue };
                let at = (a.median, ratio.value);
                let caveat = (!ratio.verdict.is_difference()).then_some("no difference shown");
                series.dots.push(Dot { at, caveat });
                series.labels.push((at, format!("{} x{}", line.case, line.threads)));
            }
            series
        });
        let mut series = cases.collect_vec();
        let longest = series.iter().flat_map(|it| &it.dots).map(|it| it.at.0).fold(0.0, f64::max);
        let line = vec![(0.0, 1.0), (longest, 1.0)];
        series.push(Series { name: "equal times".into(), line, ..Series::default() });
        let (x, y) = (("seconds of A", Scale::FromZero), ("time of B / A", Scale::FromZero));
        Chart {
            title: format!("A: {}", a.label()),
            subtitle: format!("B: {}", b.label()),
            panels: vec![Panel { x, y, series }, scaling::panel([("A: ", a), ("B: ", b)])],
        }
    }

    fn conclusion(&self) -> String {
        let ratios = self.lines.iter().filter_map(Line::ratio);
        let judged = ratios.filter(|ratio| ratio.verdict != Verdict::TooFewRuns).collect_vec();
        let all = counted(judged.len() as u64, "ratio");
        let finding = match judged.iter().filter(|ratio| ratio.verdict.is_difference()).count() {
            _ if judged.is_empty() => Verdict::TooFewRuns.label().into(),
            0 => format!("no difference beyond the noise in {all}"),
            differing => format!("a difference beyond the noise in {differing} of {all}"),
        };
        match self.lines.iter().filter(|line| line.ratio().is_none()).count() {
            0 => finding,
            failed => format!("{finding}; {} failed", counted(failed as u64, "case")),
        }
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = Table([
            Text("case", 8),
            Number("threads", 8),
            Number("A", 9),
            Number("B", 9),
            Number("B/A", 7),
            Number("noise", 6),
            Text("verdict", 0),
        ]);
        let [a, b] = self.reports;
        writeln!(f, "A: {}\nB: {}\n\n{}", a.label(), b.label(), table.heading())?;
        for line in &self.lines {
            let time = |side: &Option<Sample>| side.as_ref().map(|it| format!("{:.3}", it.median));
            let ratio = line.ratio();
            let cells = [
                line.case.clone(),
                line.threads.clone(),
                cell(time(&line.seconds[0])),
                cell(time(&line.seconds[1])),
                cell(ratio.map(|ratio| format!("{:.2}", ratio.value))),
                cell(ratio.map(|ratio| format!("{:.0}%", 100.0 * ratio.noise))),
                ratio.map_or("a run failed", |ratio| ratio.verdict.label()).into(),
            ];
            writeln!(f, "{}", table.line(cells))?;
        }
        write!(f, "\n{}", self.conclusion())
    }
}
