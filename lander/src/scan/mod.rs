//! The scan: a search for any weights, whose time does not depend on them.
//!
//! A state is known by its *slack*: how far its cost is below the search's limit, or 0 if it has not
//! been reached. A vector holds the slacks of a column of pixels at one velocity. Thrust is a
//! subtraction and a maximum, a move is a load at an offset, and a wall hit is a mask.
//!
//! A robot that moves right depends only on the ten columns to its left. So one sweep through a
//! room settles every flight that does not turn round there, and needs to store only the states
//! that leave the room or that can turn. Sweeps alternate until nothing improves. For the way back,
//! `walk` sweeps the rooms of one flight again, and looks at every state.

mod agenda;
mod chain;
mod lanes;
mod pages;
mod post;
mod rooms;
mod search;
mod setting;
mod size;
mod sweep;
mod tables;
mod walk;

pub use search::Scan;
pub use setting::{Prices, Setting};
pub use size::Size;
