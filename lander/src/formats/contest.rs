//! The contest's map format: a width, a height, and a character for each square.

use std::io::BufRead;

use super::lines::Lines;
use super::map::solid_within;
use super::rows::Rows;
use super::size::read_size;
use super::{Cause, InputError, Map};

pub(super) fn read(reader: impl BufRead, memory: u64) -> Result<Map, InputError> {
    let mut lines = Lines::new(reader);
    let (width, height) = read_size(&mut lines)?;
    let mut rows = Rows::new(solid_within(width, height, memory)?, lines.count() + 1);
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
