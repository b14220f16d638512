//! The lines that people write above a map or a flight.

use std::io::{self, BufRead};

use itertools::Itertools;

use super::glyph::BYTE_ORDER_MARK;

const MAX_TITLE_LINES: usize = 10;
const OPENING_BYTES: usize = 4096;

/// A line that is not blank, near the start of a file.
pub(super) struct OpeningLine {
    pub lines_above: usize,
    pub text: String,
}

/// Enough lines to hold a title and two more. They are left unread.
pub(super) fn opening(text: &mut impl BufRead) -> io::Result<Vec<OpeningLine>> {
    let start = text.fill_buf()?;
    let start = String::from_utf8_lossy(&start[..start.len().min(OPENING_BYTES)]);
    let lines = start.trim_start_matches(BYTE_ORDER_MARK).lines().map(str::trim).enumerate();
    let filled = lines.filter(|(_, text)| !text.is_empty()).take(MAX_TITLE_LINES + 2);
    Ok(filled.map(|(lines_above, text)| OpeningLine { lines_above, text: text.into() }).collect())
}

/// Whether `text` has words: more different letters than stone or a slip of the finger has.
pub(super) fn has_words(text: &str) -> bool {
    text.chars().filter(|character| character.is_alphabetic()).unique().nth(2).is_some()
}
