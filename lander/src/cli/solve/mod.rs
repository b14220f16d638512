//! `lander solve`: finds a flight.

mod args;
mod progress;
mod report;
mod resources;

use lander::plan::{Plan, Record, solve};

pub use self::args::Solve;
use self::progress::ProgressDisplay;
use self::report::Report;
use super::{Failure, Status, output};

impl Solve {
    pub fn run(self) -> Result<Status, Failure> {
        let weights = self.mission.weights()?;
        let run = self.resources.run()?;
        let mission = self.mission.read_mission()?;
        let plan =
            Plan::new(&mission, weights, self.search.options()).map_err(Failure::bad_input)?;
        let record = Record::new(&mission, weights);

        let mut display = ProgressDisplay::new(self.quiet);
        let show = |progress| display.show(progress, &record);
        let halt = run.observe(progress::INTERVAL, show, || solve(&mission, &plan, &record, &run));
        drop(display);

        let report = Report::new(&plan, &record, &run, halt.err());
        if self.json {
            output::json(&report)?;
        } else if let Some(jets) = &report.jets {
            output::result(jets)?;
        }
        if !self.quiet {
            output::message(report.summary(weights));
        }
        report.ending()
    }
}
