//! Where [`best_first`](crate::best_first) keeps its states and its queue.
//!
//! | Store | Needs | A state takes | Bound | At the memory cap |
//! | --- | --- | --- | --- | --- |
//! | [`HashStore`] | `Hash + Eq` states | itself and about 15 bytes | admissible | stops |
//! | [`PackedStore`] | a [`Linked`](crate::Linked) problem | 3 bytes and a bit, reached or not | consistent | spills |
//!
//! Tables of a bit or two a state belong to the kernels of [`layered`](crate::layered).

mod calendar;
mod chunked;
mod hash;
mod index;
mod nodes;
mod open_list;
mod packed;
mod queue;
mod recent;

pub use hash::HashStore;
pub use open_list::Store;
pub use packed::PackedStore;
