//! `lander sweep`: measures `solve` over several settings.
//!
//! It is `solve` that says which combinations make no sense, by refusing them.

mod curves;
mod listing;
mod results;
mod solve_options;
mod trace;

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use itertools::Itertools;

use self::curves::Axes;
use self::listing::Listing;
use self::results::{Results, ResultsFile};
use self::solve_options::SolveOptions;
use super::destination::refuse_overwriting;
use super::measure::chart::ChartFile;
use super::measure::{Launcher, Runner};
use super::source::Source;
use super::system::SharedFile;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander sweep cave.txt --store bits,packed --memory 32M,128M,1G -o rows.csv --chart memory.png
  lander sweep cave.txt --method corridor --beam 2,8,32 --repeat 3 --chart beams.svg
  lander sweep a.txt b.txt --objectives steps,fuel --method auto,corridor --seed 1,2 -o rows.csv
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
        let inputs = self.draw_trace.iter().chain(&self.solve.maps).collect_vec();
        if inputs.is_empty() {
            return Err(Failure::bad_input(anyhow!("give a map, or --draw-trace")));
        }
        let (config, from) = (self.solve.config.as_deref(), self.solve.from.as_ref());
        for input in inputs {
            let (file, from) = (Some(input.file()), from.map(Source::file));
            refuse_overwriting(self.output.as_deref(), [file, config, from])?;
            refuse_overwriting(
                self.chart.as_deref(),
                [file, config, from, self.output.as_deref()],
            )?;
        }
        let chart = self.chart.as_deref().map(ChartFile::new).transpose()?;
        if let (Some(trace), Some(chart)) = (&self.draw_trace, &chart) {
            return chart.save(&trace::chart(trace)?).map(|()| Status::Success);
        }
        self.sweep(chart)
    }

    fn sweep(&self, chart: Option<ChartFile>) -> Result<Status, Failure> {
        let file = self.output.as_deref().map(ResultsFile::new).transpose()?;
        let SolveOptions { maps, mission, fixed, from, .. } = &self.solve;
        maps.iter().try_for_each(|map| map.refuse_sharing_with(from.as_ref()))?;
        // These may wait on a terminal, so they come while signals still kill.
        let checked: Vec<_> = maps.iter().map(|map| Launcher::new(map, mission)).try_collect()?;
        for (launcher, map) in checked.iter().zip(maps) {
            let image = launcher.image(map)?;
            refuse_overwriting(self.output.as_deref(), [image.as_deref()])?;
            refuse_overwriting(self.chart.as_deref(), [image.as_deref()])?;
        }
        let (_flight, from) = from.as_ref().map(share_flight).transpose()?.unzip();
        let launchers = checked.into_iter().map(|it| it.with(fixed).with(&from)).collect_vec();
        let jobs = (launchers.iter().zip(maps))
            .flat_map(|(launcher, map)| self.solve.jobs_on(map).map(move |job| (launcher, job)))
            .collect_vec();

        let mut runner = Runner::new(&jobs, self.repeat)?;
        let mut results = Results::new(&self.solve);
        let names_maps = maps.len() > 1;
        let listing = Listing::new(jobs.iter().map(|(_, job)| job), names_maps);
        let print = |line| if self.json { Ok(()) } else { output::result(line) };
        let mut printed = print(listing.heading());
        while let Some(row) = runner.next_row(&results.runs) {
            let line = listing.row(&row);
            results.runs.push(row);
            file.iter().for_each(|file| file.update(&results));
            printed = printed.and_then(|()| print(line));
        }

        let (file, chart) = if results.are_worth_saving() { (file, chart) } else { (None, None) };
        // One output that fails must not cost the others.
        let saved = file.map_or(Ok(()), |file| file.save(&results));
        let drawn = chart
            .map_or(Ok(()), |chart| chart.save(&curves::chart(&results, self.axes, names_maps)));
        let reported = if self.json { output::json(&results) } else { printed };
        saved.and(drawn).and(reported)?;
        match results.status() {
            _ if runner.is_stopped() => Ok(Status::Signalled),
            Status::BadInput => Err(Failure::bad_input(anyhow!("every combination was skipped"))),
            Status::SystemFailed => Err(Failure::system(anyhow!("a run failed; see its note"))),
            status => Ok(status),
        }
    }
}

/// Copies a flight, which may come from a pipe. Runs can take the option while the copy is open.
fn share_flight(source: &Source) -> Result<(SharedFile, String), Failure> {
    let copy = SharedFile::holding(&source.read_flight()?.to_string()).map(|copy| {
        let option = format!("--from={}", copy.path().display());
        (copy, option)
    });
    copy.with_context(|| format!("cannot copy {source}")).map_err(Failure::system)
}
