//! A map in any of the formats, which are told apart by how the file begins.

use std::io::{BufRead, Read};
use std::str::FromStr;

use super::{Cause, InputError, contest, moving_ai, picture};
use crate::world::{Cave, Mission, MissionError, Square};

/// Enough to see a file's first word, even below some blank lines.
const TELLING_BYTES: u64 = 256;

/// What a map file holds. Unlike a [`Mission`], it may lack a base or targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// The stone and the open squares.
    pub cave: Cave,
    /// The base, if one is marked.
    pub base: Option<Square>,
    /// The marked targets.
    pub targets: Vec<Square>,
}

impl Map {
    fn unmarked(cave: Cave) -> Map {
        Map { cave, base: None, targets: Vec::new() }
    }

    /// The mission that this map marks.
    pub fn into_mission(self) -> Result<Mission, MissionError> {
        Mission::new(self.cave, self.base.ok_or(MissionError::NoBase)?, self.targets)
    }
}

/// Reads a contest map, a MovingAI map or a PNG picture, holding only the cave's bits and a row.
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
pub fn read_map_within(mut reader: impl BufRead, memory: u64) -> Result<Map, InputError> {
    let mut start = Vec::new();
    reader.by_ref().take(TELLING_BYTES).read_to_end(&mut start)?;
    let whole = start.as_slice().chain(reader);
    if picture::begins(&start) {
        picture::read(whole, memory).map(Map::unmarked)
    } else if moving_ai::begins(&start) {
        moving_ai::read(whole, memory).map(Map::unmarked)
    } else {
        contest::read(whole, memory)
    }
}

/// The stone that a reader carves, if it is within the limits and fits in `memory` bytes.
pub(super) fn solid_within(width: u32, height: u32, memory: u64) -> Result<Cave, Cause> {
    let out_of_range = || Cause::SideOutOfRange(format!("{width} and {height}"));
    if width.max(height) > Cave::MAX_SIDE {
        return Err(out_of_range());
    }
    let bytes = u64::from(width * height).div_ceil(8);
    if bytes > memory {
        return Err(Cause::MapBeyondMemory { width, height, bytes });
    }
    Cave::solid(width, height).ok_or_else(out_of_range)
}

impl FromStr for Mission {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Mission, InputError> {
        Ok(read_map(text.as_bytes())?.into_mission()?)
    }
}
