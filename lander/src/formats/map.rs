//! The contest's map format: a width, a height, and a character for each square.

use std::io::BufRead;
use std::str::FromStr;

use super::lines::Lines;
use super::rows::Rows;
use super::size::read_size;
use super::{Cause, InputError};
use crate::world::{Cave, Mission, MissionError, Square};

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
    /// The mission that this map marks.
    pub fn into_mission(self) -> Result<Mission, MissionError> {
        Mission::new(self.cave, self.base.ok_or(MissionError::NoBase)?, self.targets)
    }
}

/// Reads a map, holding only the cave's bits and one line.
///
/// ```
/// let map = lander::formats::read_map("4\n2\n O\n## +\n".as_bytes())?;
/// assert_eq!(map.cave.open_squares(), 6);
/// # Ok::<(), lander::formats::InputError>(())
/// ```
pub fn read_map(reader: impl BufRead) -> Result<Map, InputError> {
    let mut lines = Lines::new(reader);
    let solid = read_size(&mut lines)?;
    let mut rows = Rows::new(solid, lines.count() + 1);
    while !rows.are_complete() {
        match lines.read()? {
            Some(line) => rows.push(line)?,
            None => return rows.finish(),
        }
    }
    match lines.read_filled(|_| ())? {
        Some(line) => Err(Cause::TooManyRows { height: rows.height() }.at(line.start())),
        None => rows.finish(),
    }
}

impl FromStr for Mission {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Mission, InputError> {
        Ok(read_map(text.as_bytes())?.into_mission()?)
    }
}
