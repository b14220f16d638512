//! `--mpi`: the ranks that share a proof.

use std::sync::Arc;

use anyhow::anyhow;
use engine::team::Team;
use engine::{Halt, Run};
use lander::plan::{Method, Plan, follow};

use super::Solve;
use super::resources::room_for_map;
use crate::cli::system::files::is_stream;

use crate::cli::{Failure, Status};

#[cfg(feature = "mpi")]
pub fn join() -> Result<Team, Failure> {
    Team::join().map_err(Failure::system)
}

#[cfg(not(feature = "mpi"))]
pub fn join() -> Result<Team, Failure> {
    Err(Failure::bad_input(anyhow!(
        "this build has no MPI; install an MPI library and libclang (on Debian: libopenmpi-dev, openmpi-bin and \
         libclang-dev), and build with `cargo install --locked --path . --features mpi`"
    )))
}

impl Solve {
    pub(super) fn refuse_what_ranks_cannot_share(&self) -> Result<(), Failure> {
        let refusal = if !self.search.store.can_be_shared() {
            "--mpi needs --store auto, bits or scan"
        } else if !matches!(self.search.method, Method::Exact | Method::Auto) {
            "--mpi shares only a proof; use --method exact or auto"
        } else if self.mission.map.path().is_none_or(is_stream) {
            "with --mpi every rank reads the map, so it must be a file"
        } else {
            return Ok(());
        };
        Err(Failure::bad_input(anyhow!(refusal)))
    }

    /// All that a rank other than the leader does. The leader reports any failure, and keeps the time.
    pub(super) fn follow(&self, team: Arc<Team>, run: Run) -> Status {
        let run = run.with_team(team.clone());
        let prepare = || {
            self.refuse_what_ranks_cannot_share()?;
            let cap = self.resources.cap();
            let mission =
                self.mission.read_mission_within(room_for_map(cap.with_threads(1)), &[])?;
            let options = self.search.options_without_flight(self.mission.ties()?);
            let plan = Plan::new(&mission, self.mission.weights()?, options)
                .map_err(Failure::bad_input)?;
            let allotment = self.resources.allot(cap, (&mission, &plan), false, &run)?;
            let run = allotment.check().and_then(|()| allotment.apply(run.clone()))?;
            Ok::<_, Failure>((mission, plan, run))
        };
        match prepare() {
            Ok((mission, plan, run)) => follow(&team, Ok((&mission, &plan, &run))),
            Err(failure) => follow(&team, Err(Halt::Io(failure.to_string()))),
        }
        Status::Success
    }
}
