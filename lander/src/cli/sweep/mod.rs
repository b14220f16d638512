//! `lander sweep`: measures `solve` over several settings.
//!
//! Each run is a fresh process, since a process's peak memory never falls. It is also `solve` that
//! says which combinations make no sense, by refusing them.

mod chart;
mod curves;
mod launcher;
mod machine;
mod results;
mod row;
mod settings;
mod solve_options;
mod table;
mod trace;

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use itertools::iproduct;

use self::chart::ChartFile;
use self::curves::Axes;
use self::launcher::Launcher;
use self::results::{Results, ResultsFile};
use self::row::{Outcome, Row, RunStatus, foreseen_skip, overall_status};
use self::solve_options::SolveOptions;
use self::table::Table;
use super::destination::refuse_overwriting;
use super::source::Source;
use super::system::children::Supervisor;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander sweep cave.txt --store bits,packed --memory 32M,128M,1G -o rows.csv --chart memory.png
  lander sweep cave.txt --method corridor --beam 2,8,32 --repeat 3 --chart beams.svg
  lander sweep --draw-trace trace.csv --chart trace.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    #[command(flatten)]
    solve: SolveOptions,

    /// Run every combination this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Sweep")]
    repeat: u16,

    /// Save the rows as they come, with the machine's description; .csv or .json
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Draw a chart; .svg or .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    chart: Option<PathBuf>,

    /// What the chart shows [default: cost-time with --window or --beam, else time-memory]
    #[arg(long, value_enum, requires = "chart", help_heading = "Output")]
    axes: Option<Axes>,

    /// Run nothing, and draw this file from `solve --trace`; takes no map
    #[arg(long, value_name = "FILE", requires = "chart", conflicts_with_all = ["map", "repeat", "output", "axes"], help_heading = "Output")]
    draw_trace: Option<Source>,

    /// Print one line of JSON at the end, instead of the table
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Sweep {
    pub fn run(self) -> Result<Status, Failure> {
        let input = self.draw_trace.as_ref().or(self.solve.map.as_ref());
        let input =
            input.ok_or_else(|| Failure::bad_input(anyhow!("give a map, or --draw-trace")))?;
        let (file, config) = (Some(input.file()), self.solve.config.as_deref());
        let from = self.solve.from.as_ref().map(Source::file);
        refuse_overwriting(self.output.as_deref(), [file, config, from])?;
        refuse_overwriting(self.chart.as_deref(), [file, config, from, self.output.as_deref()])?;
        let chart = self.chart.as_deref().map(ChartFile::new).transpose()?;
        if let (Some(trace), Some(chart)) = (&self.draw_trace, &chart) {
            return chart.save(&trace::chart(trace)?).map(|()| Status::Success);
        }
        self.sweep(input, chart)
    }

    fn sweep(&self, map: &Source, chart: Option<ChartFile>) -> Result<Status, Failure> {
        let file = self.output.as_deref().map(ResultsFile::new).transpose()?;
        // This may wait on a terminal, so it comes while signals still kill.
        let launcher = Launcher::new(map, &self.solve)?;
        let mut supervisor =
            Supervisor::new().context("cannot handle signals").map_err(Failure::system)?;
        let mut results = Results::new(map, &self.solve);
        let table = Table::new(&self.solve.combinations);
        let print = |line| if self.json { Ok(()) } else { output::result(line) };

        let mut printed = print(table.heading());
        self.measure(&launcher, &mut supervisor, &mut results, |results| {
            file.iter().for_each(|file| file.update(results));
            if let Some(row) = results.runs.last().filter(|_| printed.is_ok()) {
                printed = print(table.row(row));
            }
        });

        let (file, chart) = if results.are_worth_saving() { (file, chart) } else { (None, None) };
        // One output that fails must not cost the others.
        let saved = file.map_or(Ok(()), |file| file.save(&results));
        let drawn = chart.map_or(Ok(()), |chart| chart.save(&curves::chart(&results, self.axes)));
        let reported = if self.json { output::json(&results) } else { printed };
        saved.and(drawn).and(reported)?;
        match overall_status(&results.runs) {
            _ if supervisor.is_stopped() => Ok(Status::Signalled),
            Status::BadInput => Err(Failure::bad_input(anyhow!("every combination was skipped"))),
            Status::SystemFailed => Err(Failure::system(anyhow!("a run failed; see its note"))),
            status => Ok(status),
        }
    }

    /// Repeats come in rounds, so that a busy spell of the machine does not fall on one setting.
    fn measure(
        &self,
        launcher: &Launcher,
        supervisor: &mut Supervisor,
        results: &mut Results,
        mut after_row: impl FnMut(&Results),
    ) {
        for (round, &settings) in iproduct!(1..=self.repeat, &self.solve.combinations) {
            let was_skipped =
                |row: &Row| row.settings == settings && row.outcome.status == RunStatus::Skipped;
            if supervisor.is_stopped() {
                return;
            } else if results.runs.iter().any(was_skipped) {
                continue;
            }
            let outcome = foreseen_skip(settings, &results.runs).unwrap_or_else(|| {
                Outcome::of(launcher.solve(settings).and_then(|command| supervisor.run(command)))
            });
            // A stop that comes before the search has begun leaves nothing to record.
            if outcome.seconds.is_some() || !supervisor.is_stopped() {
                results.runs.push(Row { round, settings, outcome });
                after_row(results);
            }
        }
    }
}
