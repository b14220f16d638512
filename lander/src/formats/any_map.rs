//! A map in any of the formats, which are told apart by how the file begins.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::error::{Cause, InputError};
use super::lines::Lines;
use super::map::Map;
use super::opened::Opened;
use super::remark::Remark;
use super::shading::Shading;
use super::{contest, foreign, moving_ai, ros, size, title};
use crate::world::Mission;

/// Reads a contest map, a MovingAI map or a picture, holding only the cave's bits and a few rows.
/// It opens no file and makes no remark: ROS maps, and pictures of many tones, need a [`MapReader`].
///
/// ```
/// let map = lander::formats::read_map("4\n2\n O\n## +\n".as_bytes())?;
/// assert_eq!(map.cave.open_squares(), 6);
/// # Ok::<(), lander::formats::InputError>(())
/// ```
pub fn read_map(reader: impl BufRead) -> Result<Map, InputError> {
    read_map_within(reader, u64::MAX)
}

/// Like [`read_map`], but refuses a cave of more than `memory` bytes before it is allocated.
pub fn read_map_within(reader: impl BufRead, memory: u64) -> Result<Map, InputError> {
    Ok(MapReader { memory, ..MapReader::default() }.read(reader)?.map)
}

/// Reads maps of every format.
///
/// ```
/// use lander::formats::{MapReader, Shading};
///
/// let shading = Shading { threshold: Some(230), ..Shading::default() };
/// let reading = MapReader { shading, ..MapReader::default() }.read(&b"P2 3 1 255 0 205 254"[..])?;
/// assert_eq!(reading.map.cave.open_squares(), 1);
/// # Ok::<(), lander::formats::InputError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MapReader<'a> {
    /// A cave of more bytes is refused before it is allocated.
    pub memory: u64,
    /// How a bare picture is read.
    pub shading: Shading,
    /// Where the path of a ROS map's image starts. With `None`, ROS maps are refused.
    pub folder: Option<&'a Path>,
}

/// A map, and what else came of reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The map.
    pub map: Map,
    /// The image of a ROS map.
    pub image: Option<PathBuf>,
    /// What its user should be told.
    pub remarks: Vec<Remark>,
}

impl Default for MapReader<'_> {
    fn default() -> Self {
        MapReader { memory: u64::MAX, shading: Shading::default(), folder: None }
    }
}

impl MapReader<'_> {
    /// Reads the file at `path`, whose own folder serves as [`folder`](Self::folder).
    pub fn open(self, path: &Path) -> Result<Reading, InputError> {
        MapReader { folder: path.parent(), ..self }.read(BufReader::new(File::open(path)?))
    }

    /// Reads a map from a stream.
    pub fn read(self, reader: impl BufRead) -> Result<Reading, InputError> {
        let mut text = match Opened::new(reader)? {
            Opened::Text(text) => text,
            Opened::Picture(picture) => {
                let (cave, remarks) = self.shading.read(picture, self.memory)?;
                return Ok(Reading { map: Map::unmarked(cave), image: None, remarks });
            }
        };
        let opening = title::opening(&mut text)?;
        if ros::is_description(&mut text, &opening)? {
            return self.read_ros(text);
        }
        let map = match moving_ai::title_lines(&opening) {
            Some(title) => Map::unmarked(moving_ai::read(Lines::below(title, text)?, self.memory)?),
            // Only a refusal is explained so, since a contest map may have any title.
            None => contest::read(Lines::below(size::title_lines(&opening), text)?, self.memory)
                .map_err(|error| foreign::identify(&opening).map_or(error, InputError::from))?,
        };
        Ok(Reading { map, image: None, remarks: Vec::new() })
    }

    /// The image that a ROS map names, without reading it. Other maps have none.
    pub fn image_of(self, reader: impl BufRead) -> Result<Option<PathBuf>, InputError> {
        let Opened::Text(mut text) = Opened::new(reader)? else { return Ok(None) };
        let opening = title::opening(&mut text)?;
        let is_ros = ros::is_description(&mut text, &opening)?;
        is_ros.then(|| Ok(self.describe(text)?.image)).transpose()
    }

    fn read_ros(self, text: impl BufRead) -> Result<Reading, InputError> {
        let description = self.describe(text)?;
        let map = Map::unmarked(description.read_image(self.memory)?);
        let remark = (self.shading != Shading::default()).then_some(Remark::ShadingUnused);
        Ok(Reading { map, image: Some(description.image), remarks: Vec::from_iter(remark) })
    }

    fn describe(self, text: impl BufRead) -> Result<ros::Description, InputError> {
        ros::Description::read(text, self.folder.ok_or(Cause::NoFolder)?)
    }
}

impl FromStr for Mission {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Mission, InputError> {
        Ok(read_map(text.as_bytes())?.into_mission()?)
    }
}
