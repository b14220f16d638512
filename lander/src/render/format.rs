//! The kinds of file that a picture can be.

use std::path::{Path, PathBuf};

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

/// A file name whose extension is no [`PictureFormat`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot tell the format of {0}: end its name with .png, .svg or .html")]
pub struct UnknownFormat(PathBuf);

impl PictureFormat {
    /// The format that the extension of `path` names, in either case.
    pub fn of(path: &Path) -> Result<PictureFormat, UnknownFormat> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(PictureFormat::Png),
            Some("svg") => Ok(PictureFormat::Svg),
            Some("html" | "htm") => Ok(PictureFormat::Html),
            _ => Err(UnknownFormat(path.into())),
        }
    }
}
