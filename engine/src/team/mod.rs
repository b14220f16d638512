//! One search on several machines.
//!
//! Every process, or *rank*, runs the same program on the same problem. Rank 0 leads: it alone has
//! the incumbent and the checkpoint, and it calls the others to each job with [`Team::lead`]. In a job,
//! each rank makes its [`Part`] of one search, and
//! [`Context::search_together`](crate::anytime::Context::search_together) runs them all.
//!
//! The cargo feature `mpi` adds `Team::join`, which takes the ranks that `mpirun` or `srun` started.

#[cfg(feature = "mpi")]
mod mpi;
mod network;
mod part;
mod post;
mod ranks;

pub use network::Network;
pub(crate) use part::Order;
pub use part::{Part, Whole};
pub use post::Letter;
pub use ranks::Team;
