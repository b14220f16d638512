//! `lander solve`: finds a flight.

mod args;
mod keeper;
mod progress;
mod report;
mod resources;

use std::path::Path;

use lander::plan::{Plan, Record, solve};

pub use self::args::Solve;
use self::keeper::Keeper;
use self::progress::ProgressDisplay;
use self::report::Report;
use super::destination::Destination;
use super::{Failure, Status, output};

impl Solve {
    pub fn run(self) -> Result<Status, Failure> {
        let weights = self.mission.weights()?;
        let run = self.resources.run()?;
        self.mission.map.refuse_sharing_with(self.search.from.as_ref())?;
        let options = self.search.options()?;
        // A read from a terminal or a pipe may wait for ever, and must stay easy to interrupt.
        let is_quick_to_read = self.mission.map.path().is_some_and(Path::is_file);
        is_quick_to_read.then(|| resources::stop_on_signals(&run)).transpose()?;
        let mission = self.mission.read_mission()?;
        (!is_quick_to_read).then(|| resources::stop_on_signals(&run)).transpose()?;

        let plan = Plan::new(&mission, weights, options).map_err(Failure::bad_input)?;
        let file = self.output.as_deref().filter(|&path| path != "-");
        let keeper = file
            .map(|path| Destination::new(path, self.mission.map.path()).map(Keeper::new))
            .transpose()?;
        let record = Record::new(&mission, weights);

        let mut display = ProgressDisplay::new(self.quiet);
        let observer = |progress| {
            display.show(progress, &record);
            keeper.iter().for_each(|keeper| keeper.update(&record));
        };
        let ended =
            run.observe(progress::INTERVAL, observer, || solve(&mission, &plan, &record, &run));
        drop(display);

        let kept = keeper.map(|keeper| keeper.save(&record));
        let report = Report::new(&plan, &record, &run, ended.err());
        if self.json {
            output::json(&report)?;
        } else if let (Some(jets), None | Some(Err(_))) = (&report.jets, &kept) {
            output::result(jets)?;
        }
        if !self.quiet {
            output::message(report.summary(weights));
        }
        kept.transpose()?;
        report.ending()
    }
}
