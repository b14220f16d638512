//! The rows of a map, carved into its cave as they arrive.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::error::{Cause, InputError, Place};
use super::glyph::Glyph;
use super::lines::Line;
use super::lookalikes::Lookalikes;
use super::map::Map;
use crate::world::{Cave, Mission, MissionError, Square};

/// How many are remembered, so that no file can fill the memory with them.
const KINDS_OF_STONE: usize = 256;

/// A map whose first rows have been read.
pub(super) struct Rows {
    map: Map,
    first_line: usize,
    count: usize,
    /// The rows up to the last one that is not an empty line.
    written: usize,
    lookalikes: Lookalikes,
    /// For each byte, whether it is a space or a stone that needs no further look.
    is_plain: [bool; 256],
    /// Such stones of several bytes.
    plain_stones: FxHashSet<char>,
    has_trailing_spaces: bool,
    walled_on_the_right: bool,
}

impl Rows {
    /// No rows so far. The first will be on line `first_line` of the file.
    pub fn new(solid: Cave, first_line: usize) -> Rows {
        Rows {
            map: Map::unmarked(solid),
            first_line,
            count: 0,
            written: 0,
            lookalikes: Lookalikes::default(),
            is_plain: std::array::from_fn(|byte| byte == usize::from(b' ')),
            plain_stones: FxHashSet::default(),
            has_trailing_spaces: false,
            walled_on_the_right: true,
        }
    }

    pub fn height(&self) -> usize {
        self.map.cave.height() as usize
    }

    pub fn are_complete(&self) -> bool {
        self.count == self.height()
    }

    /// Adds the next row, padded with open squares.
    pub fn push(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let width = self.map.cave.width() as usize;
        let y = self.count as i32;
        // Plain spaces go first, as bytes, since a hall's rows have little else.
        let end = line.text.bytes().rposition(|byte| byte != b' ').map_or(0, |last| last + 1);
        let drawn =
            line.text[..end].trim_end_matches(|character| Glyph::of(character) == Glyph::Open);
        if y == 0 && width > 1 && drawn.chars().count() == width {
            self.lookalikes.wall = drawn.chars().all_equal_value().ok();
        }
        self.lookalikes.has_inner_spaces |= drawn.contains(' ');
        self.lookalikes.has_enclosed_spaces |= drawn.trim_ascii_start().contains(' ');
        let mut open = self.draw_row(drawn)?;
        if open.len() > width {
            return Err(Cause::RowLength { length: open.len(), width }.at(line.after(width)));
        }
        open.resize(width, true);
        self.map.cave.dig_row(y, &open);

        self.count += 1;
        if !line.text.is_empty() {
            self.written = self.count;
            self.has_trailing_spaces |= line.text.ends_with(' ');
            self.walled_on_the_right &= !self.map.cave.is_open(Square { x: width as i32 - 1, y });
        }
        // Only its line break shows that a short last row was stripped, and not cut.
        if self.are_complete() && !line.has_line_break {
            // UTF-16 that is cut within a character ends in the replacement character.
            let whole = line.text.strip_suffix(char::REPLACEMENT_CHARACTER);
            let length = whole.unwrap_or(line.text).chars().count();
            if length < width {
                return Err(Cause::CutOff { length, width }.at(line.after(length)));
            }
        }
        Ok(())
    }

    /// For each character, whether its square is open.
    fn draw_row(&mut self, mut rest: &str) -> Result<Vec<bool>, InputError> {
        let mut open = Vec::with_capacity(self.map.cave.width() as usize);
        loop {
            let plain = rest.bytes().position(|byte| !self.is_plain[usize::from(byte)]);
            let (plain, others) = rest.split_at(plain.unwrap_or(rest.len()));
            open.extend(plain.bytes().map(|byte| byte == b' '));
            let mut others = others.chars();
            let Some(character) = others.next() else { return Ok(open) };
            let square = Square { x: open.len() as i32, y: self.count as i32 };
            let is_open = !self.plain_stones.contains(&character)
                && self.draw(square, character).map_err(|cause| cause.at(self.place_of(square)))?;
            open.push(is_open);
            rest = others.as_str();
        }
    }

    /// Whether the square is open.
    fn draw(&mut self, square: Square, character: char) -> Result<bool, Cause> {
        match Glyph::of(character) {
            Glyph::Invisible => return Err(Cause::Invisible(character)),
            Glyph::Stone => {
                match self.lookalikes.note(character, self.place_of(square))? {
                    true if character.is_ascii() => self.is_plain[character as usize] = true,
                    true if self.plain_stones.len() < KINDS_OF_STONE => {
                        self.plain_stones.insert(character);
                    }
                    _ => {}
                }
                return Ok(false);
            }
            Glyph::Open => self.lookalikes.has_enclosed_spaces = true,
            Glyph::Base => {
                if let Some(first) = self.map.base.replace(square) {
                    return Err(Cause::SecondBase { first: self.place_of(first) });
                }
            }
            Glyph::Target if self.map.targets.len() == Mission::MAX_TARGETS => {
                return Err(MissionError::TooManyTargets.into());
            }
            Glyph::Target => self.map.targets.push(square),
        }
        Ok(true)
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
        self.lookalikes.check(&self.map)?;
        Ok(self.map)
    }

    fn place_of(&self, square: Square) -> Place {
        Place { line: self.first_line + square.y as usize, column: square.x as usize + 1 }
    }
}
