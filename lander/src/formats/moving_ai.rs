//! The grids of the MovingAI benchmarks: a header of four lines, and a character for each square.

use std::io::BufRead;

use super::lines::{Line, Lines};
use super::map::solid_within;
use super::size::{excerpt, is_number, parse_side};
use super::{BYTE_ORDER_MARK, Cause, InputError};
use crate::world::{Cave, Square};

/// Whether a file that begins with `start` is in this format.
pub(super) fn begins(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    let first_word = start.trim_start_matches(BYTE_ORDER_MARK).split_whitespace().next();
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("type"))
}

pub(super) fn read(reader: impl BufRead, memory: u64) -> Result<Cave, InputError> {
    let mut lines = Lines::new(reader);
    let (width, height) = read_header(&mut lines)?;
    let mut cave = solid_within(width, height, memory)?;
    let height = height as usize;
    for y in 0..height {
        // No row can be blank, so a blank line is never one.
        let row = lines.read_filled(|_| ())?.ok_or(Cause::TooFewRows { found: y, height })?;
        carve_row(&mut cave, y as i32, row)?;
    }
    match lines.read_filled(|_| ())? {
        Some(line) => Err(Cause::TooManyRows { height }.at(line.start())),
        None => Ok(cave),
    }
}

/// The width and the height.
fn read_header(lines: &mut Lines<impl BufRead>) -> Result<(u32, u32), InputError> {
    // The type says how a path finder may move, which means nothing to a robot with jets.
    lines.read_filled(|_| ())?;
    let (mut width, mut height) = (None, None);
    loop {
        let line = lines.read_filled(|_| ())?.ok_or(Cause::HeaderCutOff)?;
        let text = line.text.to_ascii_lowercase();
        let side = |number| parse_side(number).map_err(|cause| cause.at(line.start()));
        match (&text.split_whitespace().collect::<Vec<_>>()[..], width, height) {
            (&["width", number], None, _) if is_number(number) => width = Some(side(number)?),
            (&["height", number], _, None) if is_number(number) => height = Some(side(number)?),
            (["map"], Some(width), Some(height)) => return Ok((width, height)),
            _ => return Err(Cause::BadHeader(excerpt(line.text)).at(line.start())),
        }
    }
}

fn carve_row(cave: &mut Cave, y: i32, line: Line<'_>) -> Result<(), InputError> {
    let row = line.text.trim_end();
    for (x, character) in row.chars().enumerate() {
        match character {
            '.' | 'G' | 'S' => cave.dig(Square { x: x as i32, y }),
            '@' | 'O' | 'T' | 'W' => {}
            _ => return Err(Cause::NotTerrain(character).at(line.after(x))),
        }
    }
    let (length, width) = (row.len(), cave.width() as usize);
    if length != width {
        return Err(Cause::RowLength { length, width }.at(line.after(length.min(width))));
    }
    Ok(())
}
