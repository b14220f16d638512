//! A problem that is solved in phases, and what a checkpoint says of it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Checkpoint, CheckpointError, Context, Incumbent, Solution};
use crate::{Cost, Halt};

/// A problem that is solved in phases, each of which offers what it finds to an incumbent.
pub trait Anytime: Sync + Sized {
    /// What is looked for.
    type Solution: Solution + Serialize + DeserializeOwned + Send + Sync;
    /// A piece of work. A checkpoint names it, so the list of phases may change between versions.
    type Phase: Clone + PartialEq + Serialize + DeserializeOwned + Sync;
    /// What finished phases leave for later ones, beside the incumbent.
    type Memo: Clone + Default + Serialize + DeserializeOwned + Send + Sync;
    /// All that decides the answer. A checkpoint with another is refused.
    type Fingerprint: PartialEq + Serialize + DeserializeOwned;

    /// What its checkpoints begin with.
    const MAGIC: [u8; 8] = *b"ENGINECK";
    /// Raise it when the saved types change, or what a saved search means.
    const VERSION: u32 = 1;

    /// This job's fingerprint.
    fn fingerprint(&self) -> Self::Fingerprint;

    /// The phases of `round`, all different. Rounds count from 0, and go on until one is empty
    /// or the job [is done](Anytime::is_done).
    fn phases(&self, round: u32) -> Vec<Self::Phase>;

    /// Does one phase. If that stops, `memo` is put back as it was, and the phase is done again.
    fn run(
        &self,
        phase: &Self::Phase,
        memo: &mut Self::Memo,
        context: &Context<Self::Solution>,
    ) -> Result<(), Halt>;

    /// Whether the phases that are left can be left out. By default, that takes a proof.
    fn is_done(&self, incumbent: &Incumbent<Self::Solution>) -> bool {
        incumbent.is_proven()
    }

    /// Reads the header of a checkpoint. Override it to upgrade older versions, or to check it.
    fn read_header(&self, checkpoint: &Checkpoint) -> Result<Header<Self>, CheckpointError> {
        match checkpoint.version {
            version if version == Self::VERSION => checkpoint.header(),
            version => Err(CheckpointError::Version(version)),
        }
    }
}

/// All of a checkpoint but its search.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Header<A: Anytime> {
    /// The job that it belongs to.
    pub fingerprint: A::Fingerprint,
    /// The round and the phase to go on with, or `None` if the job is finished.
    pub phase: Option<(u32, A::Phase)>,
    /// What the phases before that one have left.
    pub memo: A::Memo,
    /// The best solution when that phase began.
    pub seed: Option<A::Solution>,
    /// The best solution.
    pub best: Option<A::Solution>,
    /// No solution costs less.
    pub lower_bound: Cost,
    /// Whether the phase's search follows.
    pub has_search: bool,
}
