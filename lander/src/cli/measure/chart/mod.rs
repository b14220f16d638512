//! Charts of lines and dots, and the file that one goes to.

mod content;
mod draw;
mod scale;

use std::path::Path;

use anyhow::Context;
use lander::render::{PictureFormat, png_from_svg};

pub use self::content::{Chart, Dot, Panel, Point, Series};
pub use self::scale::Scale;
use crate::cli::Failure;
use crate::cli::destination::{Destination, misnamed};

pub struct ChartFile {
    file: Destination,
    is_png: bool,
}

impl ChartFile {
    pub fn new(path: &Path) -> Result<ChartFile, Failure> {
        let format = PictureFormat::of(path).filter(|&format| format != PictureFormat::Html);
        let is_png = format.ok_or_else(|| misnamed(path, ".svg or .png"))? == PictureFormat::Png;
        Ok(ChartFile { file: Destination::new(path)?, is_png })
    }

    pub fn save(&self, chart: &Chart) -> Result<(), Failure> {
        let encode = || {
            let svg = draw::svg(chart)?;
            anyhow::Ok(if self.is_png { png_from_svg(&svg)? } else { svg.into_bytes() })
        };
        let bytes = encode().context("cannot draw the chart").map_err(Failure::system)?;
        self.file.replace(|file| file.write_all(&bytes))
    }
}
