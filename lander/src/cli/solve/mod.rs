//! `lander solve`: finds a flight.

mod args;
mod checkpoint;
mod dry_run;
mod keeper;
pub mod machine;
mod progress;
mod report;
mod resources;
pub mod signals;
mod trace;

use std::path::Path;
use std::time::Duration;

use engine::Run;
use lander::plan::{Checkpoint, Plan, Record, Saver, solve_and_save};
use lander::world::{Mission, Weights};

pub use self::args::Solve;
use self::checkpoint::CheckpointFile;
use self::dry_run::DryRun;
use self::keeper::Keeper;
use self::progress::ProgressDisplay;
use self::report::Report;
use self::signals::stop_on_signals;
use self::trace::TraceFile;
use super::destination::{Destination, is_same_file, refuse_overwriting};
use super::{Failure, Status, output};

impl Solve {
    pub fn run(self) -> Result<Status, Failure> {
        let run =
            Run::default().with_time_limit(self.resources.time_limit.unwrap_or(Duration::MAX));
        let weights = self.mission.weights()?;
        self.mission.map.refuse_sharing_with(self.search.from.as_ref())?;
        let cap = self.resources.cap();
        let mut options = self.search.options(cap)?;
        // A read from a terminal or a pipe may wait for ever, and must stay easy to interrupt.
        let is_quick_to_read = self.mission.map.path().is_some_and(Path::is_file);
        is_quick_to_read.then(|| stop_on_signals(&run)).transpose()?;
        let mission = self.mission.read_mission_within(resources::room_for_map(cap))?;
        (!is_quick_to_read).then(|| stop_on_signals(&run)).transpose()?;

        let resumed = self.checkpoint.as_deref().map(checkpoint::open).transpose()?.flatten();
        if let Some(original) = resumed.as_ref().and_then(Checkpoint::started_from)
            && self.improves_in_place()
        {
            options.from = Some(original.clone());
        }
        let plan = Plan::new(&mission, weights, options).map_err(Failure::bad_input)?;
        if let Some((path, resumed)) = self.checkpoint.as_deref().zip(resumed.as_ref()) {
            checkpoint::check(path, resumed, &mission, &plan)?;
        }
        let allotment = self.resources.allot(cap, &mission, &plan)?;
        allotment.check()?;
        if self.dry_run {
            let dry_run = DryRun::new(&plan, &allotment);
            if self.json { output::json(&dry_run) } else { output::result(dry_run) }?;
            return Ok(Status::Success);
        }
        self.search(&mission, weights, &plan, resumed, &allotment.apply(run)?)
    }

    /// Whether `-o` overwrites the `--from` flight, which a resumed run then no longer has.
    fn improves_in_place(&self) -> bool {
        let from = self.search.from.as_ref().and_then(|from| from.path());
        from.zip(self.output.as_deref()).is_some_and(|(from, output)| is_same_file(from, output))
    }

    fn search(
        &self,
        mission: &Mission,
        weights: Weights,
        plan: &Plan,
        resumed: Option<Checkpoint>,
        run: &Run,
    ) -> Result<Status, Failure> {
        let record = Record::new(mission, weights);
        let (checkpoint, trace) = (self.checkpoint.as_deref(), self.trace.as_deref());
        let flight_file = self.output.as_deref().filter(|&path| path != "-");
        let (map, from) =
            (self.mission.map.path(), self.search.from.as_ref().and_then(|from| from.path()));
        let config = self.mission.config.as_deref();
        refuse_overwriting(flight_file, [map, config, checkpoint])?;
        refuse_overwriting(trace, [map, config, from, checkpoint, flight_file])?;

        let keeper = flight_file
            .map(|path| Keeper::new(path, mission, weights, run.budget().limit()))
            .transpose()?;
        let sink = checkpoint.map(Destination::new).transpose()?;
        let sink =
            sink.map(|file| CheckpointFile { file, keeper: keeper.as_ref(), record: &record });
        let saver = sink
            .as_ref()
            .map_or_else(Saver::none, |sink| Saver::new(sink, self.checkpoint_interval, resumed));
        let mut trace = trace.map(TraceFile::create).transpose()?;

        let mut display = ProgressDisplay::new(self.quiet);
        let observer = |progress| {
            display.show(progress, &record);
            trace.iter_mut().for_each(|trace| trace.sample(progress, &record));
            keeper.iter().for_each(|keeper| keeper.update(&record));
        };
        let ended = run.observe(progress::INTERVAL, observer, || {
            solve_and_save(mission, plan, &record, run, &saver)
        });
        drop(display);

        let kept = keeper.as_ref().map(|keeper| keeper.finish(&record, ended.is_err()));
        let traced = trace.map(|trace| trace.finish(run.progress(), &record));
        let report = Report::new(plan, &record, run, ended.err());
        if self.json {
            output::json(&report)?;
        } else if let (Some(jets), None | Some(Ok(false) | Err(_))) = (&report.jets, &kept) {
            output::result(jets)?;
        }
        if !self.quiet {
            output::message(report.summary(weights));
        }
        kept.transpose().and(traced.transpose())?;
        report.ending(self.resources.spill_limit.is_some())
    }
}
