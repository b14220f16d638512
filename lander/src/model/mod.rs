//! The mission as a state space.
//!
//! A [`Course`] says what is to be flown. [`FlightSpace`] presents it to the engine one state at a
//! time, for the hash and packed stores.

mod course;
mod flight_space;
mod stages;
mod stops;

pub use course::{Course, Walls};
pub use flight_space::{FlightSpace, StepsToGo, UNREACHABLE};
pub use stages::{Stage, Stages, State};
pub use stops::{Stops, Touched};
