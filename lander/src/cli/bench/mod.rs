//! `lander bench`: runs a fixed suite, or compares two runs of it.

mod case;
mod comparison;
mod noise;
mod report;
mod scaling;
mod suites;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use engine::memory::Spill;
use itertools::Itertools;
use lander::plan::VectorForm;

use self::comparison::Comparison;
use self::report::Report;
use self::suites::{FULL, QUICK};
use super::destination::{Destination, path_on_disk, refuse_overwriting};
use super::measure::Runner;
use super::measure::chart::{Chart, ChartFile};
use super::solve::vector_form;
use super::source::Source;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander bench --quick -o here.json
  lander bench -o server.json --chart scaling.png
  lander bench --compare old.json new.json --chart ratios.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// Run the small suite, which takes under a minute on two cores
    #[arg(long)]
    quick: bool,

    /// Run every case this many times [default: 9 with --quick, else 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: Option<u16>,

    /// The vector instructions: avx512, avx2, neon or portable [default: the fastest here]
    #[arg(long, value_name = "FORM", value_parser = vector_form)]
    vectors: Option<VectorForm>,

    /// Where states go beyond a cap [default: $TMPDIR if it is on a disk, else /var/tmp]
    #[arg(long, value_name = "DIR")]
    spill_dir: Option<PathBuf>,

    /// Save the results as they come, as JSON
    #[arg(long, short, value_name = "FILE", value_parser = path_on_disk())]
    output: Option<PathBuf>,

    /// Draw the scaling, and the ratios of --compare; .svg or .png
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    /// Run nothing, and compare two files from -o
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set, conflicts_with_all = ["quick", "repeat", "vectors", "spill_dir", "output"])]
    compare: Vec<Source>,
}

impl Bench {
    pub fn run(self) -> Result<Status, Failure> {
        let [a, b] = [0, 1].map(|at| self.compare.get(at).map(Source::file));
        refuse_overwriting(self.chart.as_deref(), [a, b, self.output.as_deref()])?;
        let chart = self.chart.as_deref().map(ChartFile::new).transpose()?;
        let [a, b] = &self.compare[..] else { return self.measure(chart) };
        let reports = [Report::read(a)?, Report::read(b)?];
        let comparison = Comparison::new(&reports).map_err(Failure::bad_input)?;
        let drawn = chart.map_or(Ok(()), |file| file.save(&comparison.chart()));
        drawn.and(output::result(comparison)).map(|()| Status::Success)
    }

    fn measure(&self, chart: Option<ChartFile>) -> Result<Status, Failure> {
        let file = self.output.as_deref().map(Destination::new).transpose()?;
        let spill = self.spill_dir.as_ref().map_or_else(Spill::to_default_directory, Spill::to);
        let spill =
            spill.map_err(|error| Failure::bad_input(anyhow!("{error}; see --spill-dir")))?;
        let suite = if self.quick { QUICK } else { FULL };
        let (rounds, vectors) =
            (self.repeat.unwrap_or(suite.rounds), self.vectors.unwrap_or_default());
        let mut report = Report::new(suite.name, vectors, &spill);

        let options = options(vectors, &spill.directory);
        let launchers: Vec<_> =
            suite.cases.iter().map(|case| case.launcher(&options)).try_collect()?;
        let cores = report.machine.cores;
        let jobs = (launchers.iter().zip(suite.cases))
            .flat_map(|(launcher, case)| case.jobs(cores).map(move |job| (launcher, job)))
            .collect_vec();
        let (mut runner, mut rows) = (Runner::new(&jobs, rounds)?, Vec::new());
        output::message(format_args!("running {}: {rounds} × {} runs", suite.name, jobs.len()));
        // A run that a signal cuts short measures nothing.
        while let Some(row) = runner.next_row(&rows).filter(|_| !runner.is_stopped()) {
            if jobs.last().is_some_and(|(_, last)| row.job == *last) {
                output::message(format_args!("round {} of {rounds} is done", row.round));
            }
            rows.push(row);
            report.update(suite.cases, &rows);
            if let Some(file) = file.as_ref().filter(|file| !file.is_stream()) {
                let _reported_by_the_last_save = report.save(file);
            }
        }
        if rows.is_empty() {
            return Ok(Status::Signalled);
        }

        // One output that fails must not cost the others.
        let saved = file.map_or(Ok(()), |file| report.save(&file));
        let drawn = chart.map_or(Ok(()), |file| {
            let title = format!("lander bench, suite {}", suite.name);
            let panels = vec![scaling::panel([("", &report)])];
            file.save(&Chart { title, subtitle: report.label(), panels })
        });
        saved.and(drawn).and(output::result(&report))?;
        if runner.is_stopped() {
            Ok(Status::Signalled)
        } else if report.results.iter().any(|result| result.fault.is_some()) {
            Err(Failure::system(anyhow!("a case failed; see its note")))
        } else {
            Ok(Status::Success)
        }
    }
}

fn options(vectors: VectorForm, spill_dir: &Path) -> [OsString; 2] {
    let spill_dir = ["--spill-dir=".as_ref(), spill_dir.as_os_str()].into_iter().collect();
    [format!("--vectors={vectors}").into(), spill_dir]
}
