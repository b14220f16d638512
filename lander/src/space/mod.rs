//! The mission as state spaces that the engine can search.
//!
//! A [`Course`] says what is to be flown. [`FlightSpace`] presents it one state at a time, for the
//! hash and packed stores, and [`Wave`] presents it 512 states at a time.

mod bound;
mod course;
mod distances;
mod flight_space;
mod stages;
pub mod wave;

pub use bound::StepBound;
pub use course::{Course, State, Walls};
pub use distances::{Corners, Distances, UNREACHABLE};
pub use flight_space::{FlightSpace, StepsToGo};
pub use stages::{Stage, Stages};
pub use wave::Wave;
