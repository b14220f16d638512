//! The kinds of file that a picture can be.

use std::path::Path;

use super::{Caption, RasterError, Scene, page, png_from_svg, still};

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// Pixels.
    Png,
    /// Shapes and text.
    Svg,
    /// A web page in one file.
    Html,
}

impl PictureFormat {
    /// The format that the extension of `path` names, in either case.
    pub fn of(path: &Path) -> Option<PictureFormat> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(PictureFormat::Png),
            "svg" => Some(PictureFormat::Svg),
            "html" | "htm" => Some(PictureFormat::Html),
            _ => None,
        }
    }

    /// The bytes of a file that shows `scene`.
    ///
    /// A picture's size is bounded, however large the cave and however long the flight. Its legend
    /// says what was left out.
    ///
    /// ```
    /// use lander::render::{Caption, PictureFormat, Scene};
    ///
    /// let mission = "2 1\nO+".parse()?;
    /// let scene = Scene::new(&mission, Some(&"1".parse()?));
    /// let caption = Caption { title: "One hop".into(), ..Caption::default() };
    /// assert!(PictureFormat::Svg.draw(&scene, &caption)?.starts_with(b"<svg"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw(self, scene: &Scene, caption: &Caption) -> Result<Vec<u8>, RasterError> {
        match self {
            PictureFormat::Png => png_from_svg(&still::svg(scene, caption)),
            PictureFormat::Svg => Ok(still::svg(scene, caption).into_bytes()),
            PictureFormat::Html => Ok(page::html(scene, caption).into_bytes()),
        }
    }
}
