//! The rules of the mission: maps, physics, flights and their cost.

mod cave;
mod flight;
mod geometry;
mod itinerary;
mod jets;
mod mission;
mod physics;
mod playback;
mod replay;
mod safety;
mod weights;

pub use cave::{Cave, Surroundings, Terrain, room_along};
pub use flight::Flight;
pub use geometry::{MAX_SPEED, Position, SQUARE_PIXELS, Square, Velocity};
pub use itinerary::Itinerary;
pub use jets::Jets;
pub use mission::{Mission, MissionError};
pub use physics::{Robot, Step};
pub use playback::{Moment, Playback, Standing};
pub use replay::Replay;
pub use safety::Rules;
pub use weights::{Score, Weights, WeightsError};
