//! The two search loops.

pub mod best_first;
pub mod layered;
pub mod partitioned;
