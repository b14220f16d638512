//! Which missions a proof takes, and with which bounds.

use crate::methods::Store;
use crate::model::{Stages, Stops};
use crate::world::{Mission, Weights};

/// Up to this work, the packed store makes a table of climbs: about 100 MiB at most.
const CLIMB_TABLE_WORK: u64 = 100_000;

/// The open squares times the sets of targets.
pub fn work(mission: &Mission) -> u64 {
    Stops::sets_in(mission).saturating_mul(mission.cave().open_squares() as u64)
}

/// The most targets in any order in a proof on `store`. Only the wave can leave sets of them without a stage, and
/// only a price on steps rules any out.
pub fn most_targets(store: Store, weights: Weights) -> usize {
    let rules_out_sets = matches!(store, Store::Bits | Store::Auto) && weights.step() > 0;
    if rules_out_sets { Stops::MAX_UNORDERED } else { Stages::MAX_UNORDERED }
}

/// Whether a proof bounds the way to go. Where fuel alone counts, only the wave gains by that.
pub fn bounds_steps(store: Store, weights: Weights) -> bool {
    weights.step() > 0 || weights.fuel() == 0 || matches!(store, Store::Bits | Store::Auto)
}

/// Whether a proof on the packed store makes a table of climbs, which cannot spill.
pub fn packs_by_climbs(mission: &Mission, weights: Weights) -> bool {
    weights.step() > 0 && work(mission) <= CLIMB_TABLE_WORK
}
