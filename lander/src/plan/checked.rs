//! Options that have been checked against a mission.

use crate::methods::auto::Schedule;
use crate::methods::{Method, Options, Store, exact};
use crate::model::{Stages, Stops};
use crate::wave::Wave;
use crate::world::{Mission, Replay, Score, Weights};

/// Options that suit a mission, and the work that follows from them.
#[derive(Clone, Debug)]
pub struct Plan {
    /// As they were given.
    pub weights: Weights,
    pub(super) schedule: Schedule,
}

/// Why options do not suit a mission.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    /// The wave cannot take the weights.
    #[error(
        "the bits store cannot take the weights {0}: it needs a step or fuel cost, and none above \
         {max} once their common factor is taken out; use --store scan",
        max = Wave::MAX_WEIGHT
    )]
    WeightsBeyondBits(Weights),
    /// Only the scan settles ties.
    #[error("the {0} store cannot search with a list in --minimize; use --store scan")]
    ListBeyond(Store),
    /// There are too many sets of targets to search.
    #[error(
        "an exact search takes at most {max} targets, and this map has {0}; use --method auto, or --in-order",
        max = Stops::MAX_UNORDERED
    )]
    TooManyTargets(usize),
    /// There are too many to search without ruling most of them out.
    #[error(
        "an exact search takes at most {max} targets, and this map has {0}; use --method auto, or \
         --store bits with a step cost, which takes {most}",
        max = Stages::MAX_UNORDERED,
        most = Stops::MAX_UNORDERED
    )]
    TooManyUnpruned(usize),
    /// The method has no use for an option.
    #[error("--method {0} cannot use {1}")]
    Unused(Method, String),
    /// The flight to start from is no solution.
    #[error("the --from flight does not complete the mission; `lander verify` says why")]
    IncompleteFlight,
}

impl Plan {
    /// Checks `options`.
    pub fn new(mission: &Mission, weights: Weights, options: Options) -> Result<Plan, PlanError> {
        let (reduced, choices) = (weights.in_lowest_terms().0, mission.choices());
        let schedule = Schedule::new(mission, reduced, options);
        let (options, is_exact) = (&schedule.options, schedule.options.method == Method::Exact);
        if let Some(option) = unused_option(options) {
            Err(PlanError::Unused(options.method, option))
        } else if options.store == Store::Bits && !Wave::takes(reduced) {
            Err(PlanError::WeightsBeyondBits(weights))
        } else if !options.ties.is_empty() && !matches!(options.store, Store::Auto | Store::Scan) {
            Err(PlanError::ListBeyond(options.store))
        } else if is_exact && choices > Stops::MAX_UNORDERED {
            Err(PlanError::TooManyTargets(choices))
        } else if is_exact && choices > exact::most_targets(schedule.store, reduced) {
            Err(PlanError::TooManyUnpruned(choices))
        } else if options.from.as_ref().is_some_and(|from| !Replay::of(mission, from).complete) {
            Err(PlanError::IncompleteFlight)
        } else {
            Ok(Plan { weights, schedule })
        }
    }

    /// The cost of `score`, and then its ties. The lower of two is the better.
    pub fn rank(&self, score: Score) -> Vec<u64> {
        let ties = self.schedule.options.ties.iter().map(|tie| tie.of(score));
        [self.weights.of(score)].into_iter().chain(ties).collect()
    }

    /// The method and the store of the last phase, `--keep-going` aside.
    pub fn main_method(&self) -> (Method, Store) {
        let last = self.schedule.round(0).into_iter().rev().find_map(|phase| phase.method());
        last.unwrap_or((Method::Rough, Store::Hash))
    }
}

fn unused_option(options: &Options) -> Option<String> {
    use Method::{Auto, Corridor, Exact, Improve, Rough};
    let takes_store = match (options.method, options.store) {
        (Auto | Exact, _) | (_, Store::Auto) => true,
        (Corridor, store) => store != Store::Hash,
        (Improve | Rough, store) => store == Store::Hash,
    };
    let unused = [
        (!takes_store, format!("--store {}", options.store)),
        (options.window.is_some() && !matches!(options.method, Auto | Improve), "--window".into()),
        (options.beam.is_some() && !matches!(options.method, Auto | Corridor), "--beam".into()),
        (
            !options.ties.is_empty() && !matches!(options.method, Auto | Exact | Corridor),
            "a list in --minimize".into(),
        ),
        (options.keep_going && options.method != Auto, "--keep-going".into()),
    ];
    unused.into_iter().find_map(|(is_unused, option)| is_unused.then_some(option))
}
