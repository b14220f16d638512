//! The searches, and what they keep their states in.

pub mod all_cheapest;
pub mod astar;
pub mod best_first;
pub mod bidirectional;
pub mod builder;
pub mod from_fn;
pub mod ida_star;
pub mod layered;
pub mod moves;
pub mod store;
pub mod weighted_astar;
