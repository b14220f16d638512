//! The width and the height at the head of a map.

use std::io::BufRead;

use super::error::{Cause, InputError, Place};
use super::glyph::Glyph;
use super::lines::{Line, Lines};
use super::title::{OpeningLine, has_words};
use crate::world::Cave;

/// The most characters of a line that a message repeats.
const EXCERPT_LENGTH: usize = 40;

/// How many lines stand above the size. If that is missing, only lines of words count, so that the
/// message is about what stands in its place.
pub(super) fn title_lines(opening: &[OpeningLine]) -> usize {
    // A Netpbm picture also has its size below a first line.
    if opening.first().is_some_and(|line| matches!(line.text.as_bytes(), [b'P', b'1'..=b'6'])) {
        return 0;
    }
    let size = match opening.iter().position(|line| count_sides(line) > 0) {
        Some(at) if opening[at..].iter().take(2).map(count_sides).sum::<usize>() >= 2 => Some(at),
        _ => opening.iter().position(|line| !has_words(&line.text)),
    };
    size.filter(|&at| at > 0).map_or(0, |at| opening[at - 1].lines_above + 1)
}

/// How many of the width and the height a line holds, if it holds nothing else.
pub(super) fn count_sides(line: &OpeningLine) -> usize {
    let mut words = line.text.split_whitespace();
    match words.clone().count() {
        count @ ..=2 if words.all(is_number) => count,
        _ => 0,
    }
}

/// Reads the width and the height.
pub(super) fn read_size(lines: &mut Lines<impl BufRead>) -> Result<(u32, u32), InputError> {
    let mut sides = Vec::new();
    while sides.len() < 2 {
        // If the size is missing, lines of spaces were the map's first rows.
        let mut open_rows = Extent::default();
        let Some(line) = lines.read_filled(|blank| open_rows.include(blank))? else {
            return Err(if sides.is_empty() { Cause::Empty } else { Cause::MissingHeight }.into());
        };
        let numbers: Vec<&str> = line.text.split_whitespace().take(3).collect();
        if numbers.len() > 2 || !numbers.iter().all(|word| is_number(word)) {
            return Err(explain_bad_size(lines, open_rows, sides.is_empty()));
        }
        if sides.len() + numbers.len() > 2 {
            return Err(Cause::ThirdNumber.at(line.start()));
        }
        for number in numbers {
            sides.push(parse_side(number).map_err(|cause| cause.at(line.start()))?);
        }
    }
    Ok((sides[0], sides[1]))
}

pub(super) fn parse_side(number: &str) -> Result<u32, Cause> {
    let side = number.parse().ok().filter(|side| (1..=Cave::MAX_SIDE).contains(side));
    side.ok_or_else(|| Cause::SideOutOfRange(excerpt(number)))
}

pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Says which numbers to add if rows begin at the current line, and else quotes that line.
fn explain_bad_size(
    lines: &mut Lines<impl BufRead>,
    above: Extent,
    both_missing: bool,
) -> InputError {
    let line = lines.current();
    let bad_size = Cause::BadSize(excerpt(line.text)).at(line.start());
    let Some(Extent { width, height, first_line: Some(first_line) }) = measure(lines, above) else {
        return bad_size;
    };
    match both_missing {
        true => Cause::MissingSize { width, height }.at(Place::start_of(first_line)),
        false => Cause::HalfSize { width, height }.at(Place::start_of(first_line)),
    }
}

/// The extent of the rest of the file, if it looks like the rows of a map.
fn measure(lines: &mut Lines<impl BufRead>, mut extent: Extent) -> Option<Extent> {
    let first_line = lines.count;
    let mut next = Some(lines.current());
    while let Some(line) = next {
        extent.include(line);
        // A digit is more likely a misspelt size, or one below a title, than stone.
        let is_foreign = |c: char| c.is_ascii_digit() || Glyph::of(c) == Glyph::Invisible;
        let longest_side = extent.width.max(line.number - first_line);
        if longest_side > Cave::MAX_SIDE as usize || line.text.contains(is_foreign) {
            return None;
        }
        next = lines.read().ok()?;
    }
    Some(extent)
}

/// The rectangle around lines of text. Empty lines above and below them do not count.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    first_line: Option<usize>,
    width: usize,
    height: usize,
}

impl Extent {
    fn include(&mut self, line: Line<'_>) {
        if !line.text.is_empty() {
            self.width = self.width.max(line.text.chars().count());
            self.height = line.number + 1 - *self.first_line.get_or_insert(line.number);
        }
    }
}

/// The start of `text`, with invisible characters spelt out.
pub(super) fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars();
    let spell = |character: char| match Glyph::of(character) {
        Glyph::Invisible => format!("<U+{:04X}>", u32::from(character)),
        _ => character.to_string(),
    };
    let start: String = characters.by_ref().take(EXCERPT_LENGTH).map(spell).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
