//! The rules of the mission: maps, physics, flights and their cost.

mod cave;
mod geometry;
mod jets;
mod mission;
mod physics;
mod weights;

pub use cave::{Cave, Surroundings, Terrain};
pub use geometry::{MAX_SPEED, Position, SQUARE_PIXELS, Square, Velocity};
pub use jets::Jets;
pub use mission::Mission;
pub use physics::{Robot, Step};
pub use weights::{Score, Weights, WeightsError};
