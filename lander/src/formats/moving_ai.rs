//! The grids of the MovingAI benchmarks: a header of four lines, and a character for each square.

use std::io::BufRead;

use super::error::{Cause, InputError};
use super::lines::{Line, Lines};
use super::map::solid_within;
use super::size::{count_sides, excerpt, is_number, parse_side};
use super::title::OpeningLine;
use crate::world::Cave;

/// How many lines stand above the header, if the file is in this format.
pub(super) fn title_lines(opening: &[OpeningLine]) -> Option<usize> {
    let is_type = |line: &OpeningLine| {
        line.text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("type"))
    };
    // A contest map's title or stone may spell that word too, and any title may be a number.
    let (title, header) = opening.split_at(opening.iter().rposition(is_type)?);
    let sides = |lines: &[OpeningLine]| lines.iter().map(count_sides).sum::<usize>();
    (sides(title) < 2 && sides(header) == 0).then_some(header[0].lines_above)
}

pub(super) fn read(mut lines: Lines<impl BufRead>, memory: u64) -> Result<Cave, InputError> {
    let (width, height) = read_header(&mut lines)?;
    let mut cave = solid_within(width, height, memory)?;
    let height = height as usize;
    for y in 0..height {
        // No row can be blank, so a blank line is never one.
        let row = lines.read_filled(|_| ())?.ok_or(Cause::TooFewRows { found: y, height })?;
        carve_row(&mut cave, y as i32, row)?;
    }
    lines.expect_end(height)?;
    Ok(cave)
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
        match (&text.split_whitespace().take(3).collect::<Vec<_>>()[..], width, height) {
            (&["width", number], None, _) if is_number(number) => width = Some(side(number)?),
            (&["height", number], _, None) if is_number(number) => height = Some(side(number)?),
            (["map"], Some(width), Some(height)) => return Ok((width, height)),
            _ => return Err(Cause::BadHeader(excerpt(line.text)).at(line.start())),
        }
    }
}

fn carve_row(cave: &mut Cave, y: i32, line: Line<'_>) -> Result<(), InputError> {
    let row = line.text.trim_end();
    // Comparisons and no early exit, so that these loops work on many squares at once.
    let is_open = |byte| (byte == b'.') | (byte == b'G') | (byte == b'S');
    let is_stone = |byte| (byte == b'@') | (byte == b'O') | (byte == b'T') | (byte == b'W');
    let is_terrain = |byte| is_open(byte) | is_stone(byte);
    let is_sound = row.bytes().fold(true, |all, byte| all & is_terrain(byte));
    let is_foreign = |&(x, _): &(usize, char)| !is_terrain(row.as_bytes()[x]);
    if !is_sound && let Some((x, foreign)) = row.char_indices().find(is_foreign) {
        return Err(Cause::NotTerrain(foreign).at(line.after(x)));
    }
    cave.dig_row(y, &row.bytes().map(is_open).collect::<Vec<_>>());
    let (length, width) = (row.len(), cave.width() as usize);
    if length != width {
        return Err(Cause::RowLength { length, width }.at(line.after(length.min(width))));
    }
    Ok(())
}
