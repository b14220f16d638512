//! The pieces of work that a schedule lists, and that a checkpoint names.

use super::corridor::Effort;
use super::{Method, Store};

/// One piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Look for a target that is sealed off, and find a lower bound.
    Survey,
    /// Find a better bound, by the distances between all targets and by an easier robot.
    BoundTour,
    /// Order the targets by their distances.
    EstimateOrder,
    Rough,
    /// Fly the short legs, for the cost table.
    MeasureLegs,
    /// Anneal over that table, and try the best orders.
    ChooseOrder {
        round: u32,
    },
    /// The wave near its leader.
    Beam {
        width: u32,
    },
    /// The same, and then a repair of that flight, even if it is not yet the best.
    FlyOrder {
        width: u32,
        effort: Effort,
    },
    /// The wave in windows of the best flight, over the orders of their targets.
    Repair(Effort),
    /// The wave near the best flight.
    Tube {
        width: u32,
    },
    /// The packed store near the best flight.
    PackedTube {
        width: u32,
    },
    /// The scan near the best flight.
    ScanTube {
        width: u32,
    },
    Improve {
        window: u32,
        is_hurried: bool,
    },
    Prove {
        store: Store,
    },
    /// A proof, if its counted work comes to no more than so many seconds of one core.
    ProveWithin {
        store: Store,
        seconds: u64,
    },
}

impl Phase {
    pub fn method(self) -> Option<(Method, Store)> {
        match self {
            Phase::Survey | Phase::BoundTour | Phase::EstimateOrder | Phase::ProveWithin { .. } => {
                None
            }
            Phase::Rough => Some((Method::Rough, Store::Hash)),
            Phase::PackedTube { .. } => Some((Method::Corridor, Store::Packed)),
            Phase::ScanTube { .. } => Some((Method::Corridor, Store::Scan)),
            Phase::Improve { .. } => Some((Method::Improve, Store::Hash)),
            Phase::Prove { store } => Some((Method::Exact, store)),
            _ => Some((Method::Corridor, Store::Bits)),
        }
    }

    /// Whether it is a proof that will be made whatever its size.
    pub fn is_proof(&self) -> bool {
        matches!(self, Phase::Prove { .. })
    }
}
