//! Pictures of missions and flights.

mod format;
mod raster;

pub use format::{PictureFormat, UnknownFormat};
pub use raster::{RasterError, png_from_svg};
