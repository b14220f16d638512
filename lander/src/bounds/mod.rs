//! What easier robots need, which bounds or guides the real one.

mod axis;
mod climb;
mod distances;
pub mod fuel;
mod gaps;
mod guide;
mod run_up;
mod steps;
mod window;

pub use climb::ClimbBound;
pub use distances::{Corners, Distances};
pub use gaps::Gaps;
pub use guide::Guide;
pub use steps::StepBound;
