//! What easier robots need, which bounds or guides the real one.

mod axis;
mod climb;
mod distances;
pub mod fuel;
mod gaps;
mod guide;
mod lanes;
mod run_up;
mod steps;
mod strip;
mod tours;
mod window;

pub use climb::{ClimbBound, Jumps, RowClimbs, legs_by_climbs, tour_by_climbs};
pub use distances::{Corners, Distances};
pub use gaps::Gaps;
pub use guide::{Guide, Way};
pub use steps::StepBound;
pub use tours::{Approaches, Exit, Legs, Tours};
