//! The rows of a map, carved into its cave as they arrive.

use super::glyph::Glyph;
use super::lines::Line;
use super::{Cause, InputError, Map, Place};
use crate::world::{Cave, Mission, MissionError, Square};

/// What other programs draw their floor with.
const DOTS: [char; 2] = ['.', '·'];

/// A map whose first rows have been read.
pub(super) struct Rows {
    cave: Cave,
    base: Option<Square>,
    targets: Vec<Square>,
    first_line: usize,
    count: usize,
    /// The rows up to the last one that is not an empty line.
    written: usize,
    first_dot: Option<Place>,
    has_inner_spaces: bool,
    has_trailing_spaces: bool,
    walled_on_the_right: bool,
}

impl Rows {
    /// No rows so far. The first will be on line `first_line` of the file.
    pub fn new(solid: Cave, first_line: usize) -> Rows {
        Rows {
            cave: solid,
            base: None,
            targets: Vec::new(),
            first_line,
            count: 0,
            written: 0,
            first_dot: None,
            has_inner_spaces: false,
            has_trailing_spaces: false,
            walled_on_the_right: true,
        }
    }

    pub fn height(&self) -> usize {
        self.cave.height() as usize
    }

    pub fn are_complete(&self) -> bool {
        self.count == self.height()
    }

    /// Adds the next row, padded with open squares.
    pub fn push(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let width = self.cave.width() as usize;
        let y = self.count as i32;
        let drawn = line.text.trim_end_matches(|character| Glyph::of(character) == Glyph::Open);
        let mut length = 0;
        for character in drawn.chars() {
            let square = Square { x: length as i32, y };
            self.draw(square, character).map_err(|cause| cause.at(line.after(length)))?;
            length += 1;
        }
        if length > width {
            return Err(Cause::RowLength { length, width }.at(line.after(width)));
        }
        for x in length..width {
            self.cave.dig(Square { x: x as i32, y });
        }

        self.count += 1;
        if !line.text.is_empty() {
            self.written = self.count;
            self.has_trailing_spaces |= line.text.ends_with(' ');
            self.walled_on_the_right &= !self.cave.is_open(Square { x: width as i32 - 1, y });
        }
        // Only its line break shows that a short last row was stripped, and not cut.
        if self.are_complete() && !line.has_line_break {
            let length = line.text.chars().count();
            if length < width {
                return Err(Cause::CutOff { length, width }.at(line.after(length)));
            }
        }
        Ok(())
    }

    #[inline]
    fn draw(&mut self, square: Square, character: char) -> Result<(), Cause> {
        match Glyph::of(character) {
            Glyph::Invisible => return Err(Cause::Invisible(character)),
            Glyph::Stone => {
                if self.first_dot.is_none() && DOTS.contains(&character) {
                    self.first_dot = Some(self.place_of(square));
                }
                return Ok(());
            }
            Glyph::Open => self.has_inner_spaces = true,
            Glyph::Base => {
                if let Some(first) = self.base.replace(square) {
                    return Err(Cause::SecondBase { first: self.place_of(first) });
                }
            }
            Glyph::Target if self.targets.len() == Mission::MAX_TARGETS => {
                return Err(MissionError::TooManyTargets.into());
            }
            Glyph::Target => self.targets.push(square),
        }
        self.cave.dig(square);
        Ok(())
    }

    /// The map, once the file has no more rows to give.
    pub fn finish(self) -> Result<Map, InputError> {
        let height = self.height();
        if !self.are_complete() {
            let last_line = Place::start_of(self.first_line + self.count - 1);
            return Err(Cause::TooFewRows { found: self.count, height }.at(last_line));
        }
        // Empty lines at the end are either stripped open rows or stand where rows are missing.
        // An editor strips every row or none, and a wall does not stop short of the bottom.
        if self.written < height && (self.has_trailing_spaces || self.walled_on_the_right) {
            let first_empty = Place::start_of(self.first_line + self.written);
            return Err(Cause::EmptyLinesForRows { found: self.written, height }.at(first_empty));
        }
        match self.first_dot {
            Some(dot) if !self.has_inner_spaces => Err(Cause::DottedFloor.at(dot)),
            _ => Ok(Map { cave: self.cave, base: self.base, targets: self.targets }),
        }
    }

    fn place_of(&self, square: Square) -> Place {
        Place { line: self.first_line + square.y as usize, column: square.x as usize + 1 }
    }
}
