//! Map and flight files. Each reader streams its input and stops at a stated limit.
//!
//! `docs/input.md` lists what they accept and what they refuse.

mod contest;
mod error;
mod flight;
mod glyph;
mod lines;
mod map;
mod map_text;
mod moving_ai;
mod picture;
mod rows;
mod size;

pub use error::{Cause, InputError, Place};
pub use flight::{MAX_FLIGHT_STEPS, read_flight, read_flight_within};
pub use map::{Map, read_map, read_map_within};
pub use map_text::MapText;

/// The most blank space in one stretch, in bytes. It puts an end to an endless input.
pub const MAX_BLANK_BYTES: usize = 1 << 20;

const BYTE_ORDER_MARK: char = '\u{feff}';
