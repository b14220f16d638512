//! A checkpoint as the command line meets it, before there is a search.

use std::io::{Read, Seek};

use engine::anytime::{self, Anytime, CheckpointError};

use super::saved::Fingerprint;
use super::solver::Solver;
use super::{Plan, Record};
use crate::methods::Phase;
use crate::world::{Flight, Mission};

/// A checkpoint that is whole. Its format is in `docs/checkpoints.md`.
pub struct Checkpoint(pub anytime::Checkpoint);

impl Checkpoint {
    /// Checks all of `file`, and refuses one whose header cannot be held in `memory` bytes.
    pub fn open(
        file: impl Read + Seek + Send + 'static,
        memory: u64,
    ) -> Result<Checkpoint, CheckpointError> {
        anytime::Checkpoint::open(file, Solver::MAGIC, memory).map(Checkpoint)
    }

    /// The flight that its run started from.
    pub fn started_from(&self) -> Option<Flight> {
        Fingerprint::read(&self.0).ok()?.from
    }

    /// Makes sure that it belongs to this mission and plan, and gives the plan to go on with. A proof
    /// stays on its store, also where this version would pick another.
    pub fn check(&self, mission: &Mission, mut plan: Plan) -> Result<Plan, CheckpointError> {
        let record = Record::new(mission, plan.weights);
        let phase = Solver::new(&plan, &record).read_header(&self.0)?.phase;
        if let Some((_, Phase::Prove { store } | Phase::ProveWithin { store, .. })) = phase {
            plan.schedule.store = store;
        }
        Ok(plan)
    }
}
