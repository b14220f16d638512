//! Lower bounds on the fuel.

mod length;

pub use self::length::between;
use crate::world::{MAX_SPEED, Mission, SQUARE_PIXELS};

/// The robot must climb from the lowest stop to the highest, at once or in two parts. Gravity takes
/// back half of what the bottom jet gives, so a climb burns fuel in at least half its steps.
pub fn least_fuel(mission: &Mission) -> u64 {
    let rows = || mission.targets().iter().map(|target| target.y);
    let base = mission.base().y;
    let (top, bottom) = (rows().fold(base, i32::min), rows().fold(base, i32::max));
    // A touch may fall short by up to a square at each end of each part.
    let climb = |from: i32, to: i32| ((from - to - 2) * SQUARE_PIXELS).max(0) as u64;
    (climb(base, top) + climb(bottom, base)).div_ceil(2 * MAX_SPEED as u64)
}
