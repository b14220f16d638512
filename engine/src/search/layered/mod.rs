//! Search by layers of equal cost, a region at a time, on all threads.
//!
//! The loop knows nothing of states. A [`Kernel`] keeps one page of its own for each [`Region`],
//! and sends batches of states to other regions and later costs. The loop delivers them in order of
//! cost. A [`Filter`] can keep the search to a part of the space, and free what is left behind.
//!
//! `examples/flood.rs` is a whole kernel.

mod address;
mod barrier;
mod deal;
mod filters;
mod frontier;
mod kernel;
mod layers;
mod log;
mod outbox;
mod tables;
mod visit;
mod worker;

pub use address::{Address, Region};
pub use filters::{Beam, Bounded, Filter, Guide, KeepAll, Tube, Verdict};
pub use kernel::Kernel;
pub use layers::{Goal, Layers};
pub use log::MAX_LOG_BYTES;
pub use visit::Visit;
