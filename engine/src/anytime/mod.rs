//! A good answer now, a better one later, and always a true bound.
//!
//! An [`Anytime`] problem lists its phases. Each offers solutions and bounds to the [`Incumbent`],
//! so a stop at any moment has an answer. With [`Checkpoints`], a job that was stopped or killed
//! goes on where it was. `examples/salesman.rs` shows all of it.

mod astar;
mod checkpoint;
mod context;
mod incumbent;
mod phases;
mod solve;
mod together;

pub use astar::Saved;
pub use checkpoint::{Checkpoint, CheckpointError, Sink};
pub use context::Context;
pub use incumbent::{Incumbent, Solution};
pub use phases::{Anytime, Header};
pub use solve::{Checkpoints, solve, solve_with_file};
