//! Map and flight files. Each reader streams its input and stops at a stated limit.
//!
//! `docs/input.md` lists what they accept and what they refuse.

mod any_map;
mod contest;
mod error;
mod flight;
mod foreign;
mod glyph;
mod limits;
mod lines;
mod lookalikes;
mod map;
mod map_text;
mod moving_ai;
mod opened;
mod pgm_rows;
mod pixels;
mod png_rows;
mod remark;
mod ros;
mod rows;
mod shading;
mod size;
mod text;
mod title;
mod tones;
mod yaml;

pub use any_map::{MapReader, Reading, read_map, read_map_within};
pub use error::{Cause, InputError, Place};
pub use flight::{read_flight, read_flight_within};
pub use limits::MAX_FLIGHT_STEPS;
pub use map::Map;
pub use map_text::MapText;
pub use remark::Remark;
pub use shading::{Shading, Transparent};
pub use text::PlainText;
pub use tones::Share;
