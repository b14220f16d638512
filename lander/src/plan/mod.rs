//! Solves a mission: the methods, as the phases of an [`engine::anytime`] problem.

mod checked;
mod checkpoint;
mod countdown;
mod duration;
mod extent;
mod footprint;
mod record;
mod saved;
mod solver;
mod team;

pub use checked::{Plan, PlanError};
pub use checkpoint::Checkpoint;
pub use extent::Extent;
pub use footprint::Footprint;
pub use record::{Best, Record};
pub use solver::{solve, solve_and_save};
pub use team::follow;

pub use crate::methods::{Method, NoFlight, Options, Quantity, Store};
pub use crate::wave::VectorForm;
