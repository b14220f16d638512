//! The mission as state spaces that the engine can search.
//!
//! A [`Course`] says what is to be flown. [`FlightSpace`] presents it one state at a time, for the
//! hash and packed stores, and [`Wave`] presents it 512 states at a time.

mod axis_bound;
mod bound;
mod climb;
mod course;
mod distances;
mod filters;
mod flight_space;
mod guide;
mod proof;
mod run_up;
mod stages;
pub mod wave;
mod window;

pub use bound::StepBound;
pub use climb::ClimbBound;
pub use course::{Course, State, Walls};
pub use distances::{Corners, Distances, UNREACHABLE};
pub use filters::{Beam, Tube};
pub use flight_space::{FlightSpace, StepsToGo};
pub use guide::Guide;
pub use proof::Proof;
pub use stages::{Stage, Stages};
pub use wave::Wave;
pub use window::NoBound;
