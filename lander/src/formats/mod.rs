//! Map and flight files. Each reader streams its input and stops at a stated limit.
//!
//! `docs/input.md` lists what they accept and what they refuse.

mod any_map;
mod contest;
mod error;
mod flight;
mod glyph;
mod limits;
mod lines;
mod lookalikes;
mod map;
mod map_text;
mod moving_ai;
mod picture;
mod rows;
mod size;
mod text;
mod title;

pub use any_map::{read_map, read_map_within};
pub use error::{Cause, InputError, Place};
pub use flight::{read_flight, read_flight_within};
pub use limits::MAX_FLIGHT_STEPS;
pub use map::Map;
pub use map_text::MapText;
pub use text::PlainText;
