//! The contest's map format: a width, a height, and a character for each square.

use std::io::BufRead;

use super::error::{Cause, InputError, Place};
use super::lines::Lines;
use super::map::{Map, solid_within};
use super::rows::Rows;
use super::size::{is_number, parse_side, read_size};

pub(super) fn read(mut lines: Lines<impl BufRead>, memory: u64) -> Result<Map, InputError> {
    let (width, height) = read_size(&mut lines)?;
    let first_row = lines.count + 1;
    let mut rows = Rows::new(solid_within(width, height, memory)?, first_row);
    let Some(line) = lines.read()? else { return rows.finish() };

    // A title that is a number passes for the width, and the true height for a row of stone.
    let word = line.text.trim();
    let third_number = parse_side(word).ok().filter(|_| is_number(word));
    let is_full_row = line.text.len() == width as usize;
    let map = rows.push(line).and_then(|()| read_other_rows(&mut lines, rows));
    let is_title_likely = third_number.is_some_and(|rows_below| match &map {
        Ok(_) => !is_full_row && first_row + rows_below as usize <= lines.count,
        Err(_) => !is_full_row || width <= 2,
    });
    if is_title_likely { Err(Cause::ThirdNumber.at(Place::start_of(first_row))) } else { map }
}

fn read_other_rows(lines: &mut Lines<impl BufRead>, mut rows: Rows) -> Result<Map, InputError> {
    while !rows.are_complete() {
        let Some(line) = lines.read()? else { return rows.finish() };
        rows.push(line)?;
    }
    lines.expect_end(rows.height())?;
    rows.finish()
}
