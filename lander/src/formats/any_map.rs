//! A map in any of the formats, which are told apart by how the file begins.

use std::io::{BufRead, Read};
use std::str::FromStr;

use super::error::InputError;
use super::lines::Lines;
use super::map::Map;
use super::text::PlainText;
use super::{contest, moving_ai, picture, size, title};
use crate::world::Mission;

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
    reader.by_ref().take(picture::SIGNATURE.len() as u64).read_to_end(&mut start)?;
    let whole = start.as_slice().chain(reader);
    if start == picture::SIGNATURE {
        return picture::read(whole, memory).map(Map::unmarked);
    }
    let mut text = PlainText::new(whole);
    let opening = title::opening(&mut text)?;
    match moving_ai::title_lines(&opening) {
        Some(title) => moving_ai::read(Lines::below(title, text)?, memory).map(Map::unmarked),
        None => contest::read(Lines::below(size::title_lines(&opening), text)?, memory),
    }
}

impl FromStr for Mission {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Mission, InputError> {
        Ok(read_map(text.as_bytes())?.into_mission()?)
    }
}
