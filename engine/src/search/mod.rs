//! The searches, and what they keep their states in.

pub mod best_first;
pub mod builder;
pub mod layered;
pub mod moves;
pub mod partitioned;
pub mod store;
