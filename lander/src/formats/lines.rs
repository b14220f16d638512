//! The lines of a map file, one at a time and of bounded length.

use std::io::{BufRead, Read};
use std::mem;

use super::error::{Cause, InputError, Place};
use super::glyph::BYTE_ORDER_MARK;
use super::limits::MAX_BLANK_BYTES;
use crate::world::Cave;

/// Twice the widest row of the longest characters.
const MAX_LINE_BYTES: usize = 2 * Cave::MAX_SIDE as usize * char::MAX_LEN_UTF8;

/// A line, without its line break.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// Only a file's last line can lack one.
    pub has_line_break: bool,
}

impl Line<'_> {
    pub fn start(&self) -> Place {
        Place::start_of(self.number)
    }

    /// The place that follows `characters` characters.
    pub fn after(&self, characters: usize) -> Place {
        Place { line: self.number, column: characters + 1 }
    }
}

pub(super) struct Lines<R> {
    reader: R,
    buffer: String,
    /// How many lines have been read.
    pub count: usize,
}

impl<R: BufRead> Lines<R> {
    /// The lines that follow a title. `reader` has LF line ends.
    pub fn below(title_lines: usize, reader: R) -> Result<Lines<R>, InputError> {
        let mut lines = Lines { reader, buffer: String::new(), count: 0 };
        for _ in 0..title_lines {
            lines.read()?;
        }
        Ok(lines)
    }

    /// The next line, or `None` at the end of the file.
    pub fn read(&mut self) -> Result<Option<Line<'_>>, InputError> {
        let mut bytes = mem::take(&mut self.buffer).into_bytes();
        bytes.clear();
        let length =
            (&mut self.reader).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
        if length == 0 {
            return Ok(None);
        }
        self.count += 1;
        if length == MAX_LINE_BYTES {
            return Err(Cause::LineTooLong.at(Place::start_of(self.count)));
        }
        self.buffer = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let column = String::from_utf8_lossy(valid).chars().count() + 1;
            Cause::NeitherUtf8NorPng.at(Place { line: self.count, column })
        })?;
        Ok(Some(self.current()))
    }

    /// The next line that is not blank. `skipped` sees the blank ones before it.
    pub fn read_filled(
        &mut self,
        mut skipped: impl FnMut(Line<'_>),
    ) -> Result<Option<Line<'_>>, InputError> {
        let mut blank_bytes = 0;
        while let Some(line) = self.read()? {
            if !line.text.trim_start().is_empty() {
                return Ok(Some(self.current()));
            }
            blank_bytes += line.text.len() + 1;
            if blank_bytes > MAX_BLANK_BYTES {
                return Err(Cause::TooMuchBlank.at(line.start()));
            }
            skipped(line);
        }
        Ok(None)
    }

    /// Refuses anything but blank lines below the last of `height` rows.
    pub fn expect_end(&mut self, height: usize) -> Result<(), InputError> {
        let line = self.read_filled(|_| ())?;
        line.map_or(Ok(()), |line| Err(Cause::TooManyRows { height }.at(line.start())))
    }

    /// The line that was read last.
    pub fn current(&self) -> Line<'_> {
        let mut text = self.buffer.trim_end_matches('\n');
        if self.count == 1 {
            text = text.trim_start_matches(BYTE_ORDER_MARK);
        }
        Line { number: self.count, text, has_line_break: self.buffer.ends_with('\n') }
    }
}
