//! The engine's integration tests, one module a topic.

mod anytime;
mod astar;
mod best_first;
#[cfg(target_os = "linux")]
mod cgroups;
mod effort;
mod graph;
mod hash_store;
mod ida_star;
mod improve;
mod layered;
mod limits;
mod memory;
mod pattern_database;
mod questions;
mod resuming;
mod system;
mod tour;
mod two_bit;
