//! What the user asks for.

use serde::{Deserialize, Serialize};

use crate::wave::VectorForm;
use crate::world::{Flight, Score, Weights};

/// A way to find a flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Chain the others, and prove the optimum where that is a modest job
    #[default]
    Auto,
    /// Prove the optimum
    Exact,
    /// Search near the leader, or near the --from flight
    Corridor,
    /// Re-optimize a flight a window at a time
    Improve,
    /// Any flight, quickly
    Rough,
}

/// Where a search keeps its states.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    /// The fastest for the weights
    #[default]
    Auto,
    /// One bit a state; for small weights
    Bits,
    /// Costs at the edges of strips; for any weights
    Scan,
    /// Three bytes a state; for any weights
    Packed,
    /// A hash table of the states reached; for small searches
    Hash,
}

impl Store {
    /// Whether the ranks of a team can share a proof on it.
    pub fn can_be_shared(self) -> bool {
        !matches!(self, Store::Packed | Store::Hash)
    }
}

/// What a flight uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// Steps
    Steps,
    /// A unit for each jet in each step
    Fuel,
    /// Steps that hit stone
    Walls,
}

impl Quantity {
    /// The weights that count just this.
    pub fn weights(self) -> Weights {
        match self {
            Quantity::Steps => Weights::STEPS,
            Quantity::Fuel => Weights::FUEL,
            Quantity::Walls => Weights::WALLS,
        }
    }

    /// How much of it `score` has.
    pub fn of(self, score: Score) -> u64 {
        self.weights().of(score)
    }
}

/// The user's choices. All but `vectors` can change which flight is found.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Among the cheapest flights, that with the least of the first of these is wanted, and so on.
    pub ties: Vec<Quantity>,
    /// The method.
    pub method: Method,
    /// The store.
    pub store: Store,
    /// The steps that are re-optimized at a time.
    pub window: Option<u32>,
    /// The width of a corridor, in squares.
    pub beam: Option<u32>,
    /// A flight to start from.
    pub from: Option<Flight>,
    /// Whether to go on until there is a proof or a stop.
    pub keep_going: bool,
    /// The seed for annealing.
    pub seed: u64,
    /// The instructions that the wave and the scan use.
    pub vectors: VectorForm,
}

macro_rules! display_as_option_value {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = clap::ValueEnum::to_possible_value(self).ok_or(std::fmt::Error)?;
                f.write_str(value.get_name())
            }
        }
    )*};
}

display_as_option_value!(Method, Store);
