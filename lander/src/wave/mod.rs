//! The wave: a search at one bit a state, 512 states to an instruction.
//!
//! For one velocity, the positions in a [`Tile`] are a bitmap, called a plane. Firing the jets ORs a
//! plane into those of other velocities. A wall hit is an AND with the stone, which hands what is
//! blocked to the halved velocity. A move is a shift.
//!
//! One bit does not tell the way back, so a flight takes three passes. `forward` finds the least
//! cost, and remembers only when each velocity first came to each tile. Guided by that, `backward`
//! finds the exact cost to go of the few states near the cheapest flights. `walk` follows those.

mod backward;
mod clearance;
mod exchange;
mod forward;
mod kernel;
mod motion;
mod plane;
mod pruning;
mod routes;
mod scratch;
mod search;
mod sets;
mod table;
mod tile;
mod vectors;
mod walk;

pub(crate) use motion::{Motion, ORIGINS};
pub(crate) use plane::Plane;
pub use pruning::{Pruning, TileClimbs};
pub use search::Wave;
pub use tile::Tile;
pub use vectors::VectorForm;
pub(crate) use vectors::{VectorWork, Vectors};
