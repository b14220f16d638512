//! Pictures of missions and flights, and a flight as a table.
//!
//! A [`Scene`] is drawn once, as SVG in the mission's own pixels. A still puts a legend under that
//! drawing, a PNG is the still turned into pixels, and the page puts a player around it.

mod drawing;
mod floor;
mod format;
mod frame;
mod legend;
mod marks;
mod numbers;
mod page;
mod palette;
mod raster;
mod room;
mod scale;
mod scene;
mod still;
mod symbol;
mod table;
mod trail;

pub use format::PictureFormat;
pub use legend::{Caption, fitted};
pub use raster::{RasterError, png_from_svg};
pub use scene::Scene;
pub use table::write_csv;
