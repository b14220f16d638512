//! What the user asks for, and what will therefore run.

use crate::space::wave::VectorForm;
use crate::space::{Stages, Wave};
use crate::world::{Mission, Weights};

/// A way to find a flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Choose for the map
    #[default]
    Auto,
    /// Prove the optimum
    Exact,
}

/// Where a search keeps its states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    /// The fastest that takes the weights
    #[default]
    Auto,
    /// One bit a state; for small weights
    Bits,
    /// Three bytes a state; for any weights
    Packed,
    /// A hash table of the states reached; for small maps
    Hash,
}

/// The user's choices.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The method.
    pub method: Method,
    /// The store.
    pub store: Store,
    /// The instructions that the wave uses.
    pub vectors: VectorForm,
}

/// Options that have been checked against a mission, with no choice left open.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) options: Options,
    /// In lowest terms. All costs inside the planner are by these.
    pub(super) weights: Weights,
}

/// Why options do not suit a mission.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    /// The wave cannot take the weights.
    #[error(
        "the bits store cannot take the weights {0}: it needs a step or fuel cost, and none above \
         {max} once their common factor is taken out; use --store packed",
        max = Wave::MAX_WEIGHT
    )]
    WeightsBeyondBits(Weights),
    /// There are too many sets of targets to search.
    #[error(
        "an exact search takes at most {max} targets, and this map has {0}",
        max = Stages::MAX_UNORDERED
    )]
    TooManyTargets(usize),
}

impl Plan {
    /// Checks `options`, and makes the choices that they leave open.
    pub fn new(
        mission: &Mission,
        weights: Weights,
        mut options: Options,
    ) -> Result<Plan, PlanError> {
        let (reduced, _) = weights.in_lowest_terms();
        options.method = Method::Exact;
        options.store = match (options.store, Wave::takes(reduced)) {
            (Store::Auto, true) => Store::Bits,
            (Store::Auto, false) => Store::Packed,
            (Store::Bits, false) => return Err(PlanError::WeightsBeyondBits(weights)),
            (store, _) => store,
        };
        if mission.targets().len() > Stages::MAX_UNORDERED {
            return Err(PlanError::TooManyTargets(mission.targets().len()));
        }
        Ok(Plan { options, weights: reduced })
    }

    /// The options, with the choices made.
    pub fn options(&self) -> &Options {
        &self.options
    }
}
