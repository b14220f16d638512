//! From SVG to PNG, with a built-in font, so that a bare server draws what a desktop does.

use std::io;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Options, Tree};

/// The most pixels on a side.
const MAX_SIDE: u32 = 8192;

/// The layout counts characters, so all these fonts have the same width.
pub(super) const FONTS: &str = "Hack, 'DejaVu Sans Mono', Menlo, monospace";
/// The width of each character of the built-in font, in ems.
pub(super) const CHARACTER_WIDTH: f64 = 0.602;

/// Why an SVG gave no PNG.
#[derive(Debug, thiserror::Error)]
pub enum RasterError {
    /// The text is no SVG.
    #[error("cannot read the drawing")]
    Svg(#[from] usvg::Error),
    /// The picture would take too much memory.
    #[error("a picture of {0} by {1} pixels is beyond the limit of {MAX_SIDE} on a side")]
    TooLarge(u32, u32),
    /// The encoder failed.
    #[error("cannot encode the picture")]
    Png(#[from] io::Error),
}

/// The bytes of a PNG file of `svg`, at its own size.
///
/// All text is set in Hack, whatever family it names. Each character is 0.6 em wide.
pub fn png_from_svg(svg: &str) -> Result<Vec<u8>, RasterError> {
    let mut options = Options::default();
    options.fontdb_mut().load_font_data(epaint_default_fonts::HACK_REGULAR.to_vec());
    options.font_resolver.select_font =
        Box::new(|_, fonts| fonts.faces().next().map(|hack| hack.id));
    let tree = Tree::from_str(svg, &options)?;
    let (width, height) = tree.size().to_int_size().dimensions();
    let pixmap = if width.max(height) <= MAX_SIDE { Pixmap::new(width, height) } else { None };
    let mut pixmap = pixmap.ok_or(RasterError::TooLarge(width, height))?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap.encode_png().map_err(io::Error::other)?)
}
