//! The ways to find a flight. Each is given a [`Task`], and hands back flights or bounds.

pub mod auto;
pub mod corridor;
pub mod exact;
pub mod improve;
mod ladder;
mod options;
mod phase;
mod ranking;
pub mod rough;
pub mod survey;
mod task;
pub mod tour;

pub use options::{Method, Options, Quantity, Store};
pub use phase::Phase;
pub use ranking::Ranking;
pub use task::{NoFlight, Task};
