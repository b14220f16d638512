//! The engine's integration tests, one module a topic.

mod best_first;
mod graph;
mod hash_store;
mod improve;
mod layered;
mod memory;
mod partitioned;
mod tour;
mod two_bit;
