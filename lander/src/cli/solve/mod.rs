//! `lander solve`: finds a flight.

mod args;
mod checkpoint;
mod dry_run;
mod flight_file;
mod lacks;
mod progress;
mod ranks;
mod report;
mod resources;
mod trace;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Context;
use engine::anytime::{Checkpoints, Sink};
use engine::{Halt, Run};
use lander::plan::{Checkpoint, Plan, Record, solve_and_save};
use lander::world::Mission;

pub use self::args::{Solve, vector_form};
use self::checkpoint::CheckpointFile;
use self::dry_run::DryRun;
use self::flight_file::FlightFile;
use self::progress::ProgressDisplay;
use self::report::Report;
use self::resources::Allotment;
use self::trace::TraceFile;
use super::destination::{Destination, refuse_overwriting};
use super::source::Source;
use super::system::files::{STANDARD_OUTPUT, is_same_file};
use super::system::{Claim, signals};
use super::{Failure, Status, output};

impl Solve {
    pub fn run(mut self) -> Result<Status, Failure> {
        let unlimited = Run::default();
        let mut run =
            unlimited.clone().with_time_limit(self.resources.time_limit.unwrap_or(Duration::MAX));
        if self.resources.mpi {
            // Joining takes a while, and a signal that killed one rank would kill all.
            stop_on_signals(&run)?;
            let team = Arc::new(ranks::join()?);
            self.resources.ranks_here = team.ranks_here() as u64;
            if team.rank() > 0 {
                return Ok(self.follow(team, unlimited));
            }
            self.refuse_what_ranks_cannot_share()?;
            run = run.with_team(team);
        }
        let weights = self.mission.weights()?;
        self.mission.map.refuse_sharing_with(self.search.from.as_ref())?;
        self.refuse_overwriting()?;
        let cap = self.resources.cap();
        let mut options = self.search.options(self.mission.ties()?, cap.with_threads(1))?;
        // A read from a terminal or a pipe may wait for ever, and must stay easy to interrupt.
        let is_quick_to_read = self.mission.map.path().is_some_and(Path::is_file);
        is_quick_to_read.then(|| stop_on_signals(&run)).transpose()?;
        let outputs = [self.flight_path(), self.trace_path(), self.checkpoint.as_deref()];
        let room = resources::room_for_map(cap.with_threads(1));
        let mission = self.mission.read_mission_within(room, &outputs)?;
        (!is_quick_to_read).then(|| stop_on_signals(&run)).transpose()?;

        let lock = self.checkpoint.as_deref().filter(|_| !self.dry_run).map(checkpoint::lock);
        let lock = lock.transpose()?;
        let resumed = self
            .checkpoint
            .as_deref()
            .map(|path| checkpoint::open(path, cap.with_threads(1)))
            .transpose()?
            .flatten();
        if let Some(original) = resumed.as_ref().and_then(Checkpoint::started_from)
            && self.improves_in_place()
        {
            options.from = Some(original);
        }
        let mut plan = Plan::new(&mission, weights, options).map_err(Failure::bad_input)?;
        if let Some((path, resumed)) = self.checkpoint.as_deref().zip(resumed.as_ref()) {
            plan = checkpoint::check(path, resumed, &mission, plan)?;
        }
        let allotment = self.resources.allot(cap, (&mission, &plan), self.dry_run, &run)?;
        allotment.check()?;
        if !self.quiet {
            self.resources.shortfall(&allotment).into_iter().for_each(output::message);
            self.lacks(&allotment).for_each(output::message);
        }
        if self.dry_run {
            let dry_run = DryRun::new(&allotment);
            if self.json { output::json(&dry_run) } else { output::result(dry_run) }?;
            return Ok(Status::Success);
        }
        self.search(&mission, &plan, resumed, lock, &allotment, &allotment.apply(run)?)
    }

    fn flight_path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    fn trace_path(&self) -> Option<&Path> {
        self.trace.as_deref().map(|path| if path == "-" { STANDARD_OUTPUT.as_ref() } else { path })
    }

    fn refuse_overwriting(&self) -> Result<(), Failure> {
        let (map, config) = (Some(self.mission.map.file()), self.mission.config.as_deref());
        let from = self.search.from.as_ref().map(Source::file);
        let (checkpoint, flight) = (self.checkpoint.as_deref(), self.flight_path());
        refuse_overwriting(checkpoint, [map, config, from])?;
        refuse_overwriting(flight, [map, config, checkpoint])?;
        refuse_overwriting(self.trace_path(), [map, config, from, checkpoint, flight])
    }

    /// Whether `-o` overwrites the `--from` flight, which a resumed run then no longer has.
    fn improves_in_place(&self) -> bool {
        let from = self.search.from.as_ref().map(Source::file);
        from.zip(self.flight_path()).is_some_and(|(from, output)| is_same_file(from, output))
    }

    fn search(
        &self,
        mission: &Mission,
        plan: &Plan,
        resumed: Option<Checkpoint>,
        lock: Option<Claim>,
        allotment: &Allotment,
        run: &Run,
    ) -> Result<Status, Failure> {
        let weights = plan.weights;
        let record = Record::new(mission, weights);
        let flight_file = (self.flight_path())
            .map(|path| FlightFile::new(path, mission, plan, run.budget().limit()))
            .transpose()?;
        let flight_file = flight_file.as_ref();
        let sink = self.checkpoint.as_deref().map(Destination::new).transpose()?;
        let sink = sink.map(|file| CheckpointFile { file, flight_file, record: &record });
        let trace = self.trace_path().map(|path| TraceFile::open(path, resumed.is_some()));
        let mut trace = trace.transpose()?;
        let checkpoints = Checkpoints {
            sink: sink.as_ref().map(|sink| (sink as &dyn Sink, self.checkpoint_interval)),
            resumed: resumed.map(|checkpoint| checkpoint.0),
        };

        let mut display = ProgressDisplay::new(self.quiet);
        let observer = |progress| {
            display.show(progress, &record);
            trace.iter_mut().for_each(|trace| trace.sample(progress, &record));
            flight_file.iter().for_each(|file| file.update(&record));
        };
        let refusal = OnceLock::new();
        let admit_proof = || {
            let admitted = allotment.admit_proof((mission, plan), &record, run)?;
            admitted.map_err(|failure| refusal.set(failure)).or(Err(Halt::Memory))
        };
        let ended = run.observe(progress::INTERVAL, observer, || {
            solve_and_save(mission, plan, &record, run, checkpoints, &admit_proof)
        });
        drop(display);

        let traced = trace.map(|trace| trace.finish(run.progress(), &record));
        // Writing the result may wait on a pipe until a signal kills the process.
        drop(lock);
        let kept = flight_file.map(|file| file.finish(&record));
        refusal.into_inner().map_or(Ok(()), Err)?;
        let report = Report::new(mission, plan, &record, run, ended.err());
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

fn stop_on_signals(run: &Run) -> Result<(), Failure> {
    let handled = signals::raise_on_stop(&run.cancel_flag());
    handled.context("cannot handle signals").map_err(Failure::system)
}
