//! The two search loops, and what they keep their states in.

pub mod best_first;
pub mod layered;
pub mod partitioned;
pub mod store;
