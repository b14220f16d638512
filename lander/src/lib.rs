//! The Mars Rescue Mission: a jet-driven robot flies through a cave, touches every target and
//! returns to its base, at the least cost.

pub mod formats;
pub mod generate;
pub mod plan;
pub mod render;
pub mod space;
pub mod world;
