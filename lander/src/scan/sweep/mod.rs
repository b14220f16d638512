//! The scan's kernel: one sweep through one room, a column at a time.

mod arrivals;
mod clearance;
mod columns;
mod launches;
mod run;
mod state;
mod still;

pub use run::SweepWork;
pub use state::{Output, Scratch};
