//! Flights as text: a digit for each step.

use std::io::BufRead;
use std::str::FromStr;

use super::error::{Cause, InputError, Place};
use super::glyph::BYTE_ORDER_MARK;
use super::limits::{MAX_BLANK_BYTES, MAX_FLIGHT_STEPS};
use super::text::PlainText;
use super::title::{OpeningLine, has_words, opening};
use crate::world::{Flight, Jets};

/// Digits that these join, as in a date, a version or a file's name, are no steps.
const JOINERS: [char; 4] = ['-', '.', '/', '_'];

/// Reads the digits 0 to 7. White space and commas may stand between them, and a title above them.
///
/// ```
/// let flight = lander::formats::read_flight("2, 2, 3\n0 4\n".as_bytes())?;
/// assert_eq!(flight.to_string(), "22304");
/// # Ok::<(), lander::formats::InputError>(())
/// ```
pub fn read_flight(reader: impl BufRead) -> Result<Flight, InputError> {
    read_flight_within(reader, u64::MAX)
}

/// Like [`read_flight`], but refuses a flight that is too long to work on in `memory` bytes.
pub fn read_flight_within(reader: impl BufRead, memory: u64) -> Result<Flight, InputError> {
    const BYTES_A_STEP: u64 = 100;
    let mut text = PlainText::new(reader);
    let title_lines = title_lines(&opening(&mut text)?)?;
    for _ in 0..title_lines {
        text.skip_until(b'\n')?;
    }
    let mut steps = Steps {
        jets: Vec::new(),
        most: usize::try_from(memory / BYTES_A_STEP).unwrap_or(usize::MAX),
        place: Place::start_of(title_lines + 1),
        blank_bytes: 0,
    };
    while let Some(chunk) = text.fill_buf()?.utf8_chunks().next() {
        for character in chunk.valid().chars() {
            steps.push(character).map_err(|cause| cause.at(steps.place))?;
        }
        if !chunk.invalid().is_empty() {
            return Err(Cause::NotUtf8.at(steps.place));
        }
        let length = chunk.valid().len();
        text.consume(length);
    }
    Ok(steps.jets.into())
}

/// How many lines stand above the steps. Text that no steps follow is no title, and neither is a
/// line of steps with a slip in it.
fn title_lines(opening: &[OpeningLine]) -> Result<usize, InputError> {
    let is_steps =
        |text: &str| text.contains(is_step) && text.chars().all(|c| is_step(c) || is_separator(c));
    let mut lines = 0;
    for OpeningLine { lines_above, text } in opening {
        if is_steps(text) {
            return Ok(lines);
        }
        if !text.starts_with('#') && text.contains(char::is_numeric) {
            if !has_words(text) {
                break;
            }
            let mut words = text.split(|c: char| !c.is_alphanumeric() && !JOINERS.contains(&c));
            if text.starts_with(is_step) || words.any(|word| is_steps(word.trim_matches(JOINERS))) {
                return Err(Cause::StepsOrTitle.at(Place::start_of(lines_above + 1)));
            }
        }
        lines = lines_above + 1;
    }
    Ok(0)
}

/// A flight whose first characters have been read.
struct Steps {
    jets: Vec<Jets>,
    most: usize,
    place: Place,
    blank_bytes: usize,
}

impl Steps {
    #[inline]
    fn push(&mut self, character: char) -> Result<(), Cause> {
        if let Some(jets) = jets_of(character) {
            if self.jets.len() == MAX_FLIGHT_STEPS {
                return Err(Cause::FlightTooLong);
            }
            if self.jets.len() == self.most || self.jets.try_reserve(1).is_err() {
                return Err(Cause::FlightBeyondMemory(self.jets.len()));
            }
            self.jets.push(jets);
            self.blank_bytes = 0;
        } else if is_separator(character) {
            self.blank_bytes += character.len_utf8();
            if self.blank_bytes > MAX_BLANK_BYTES {
                return Err(Cause::TooMuchBlank);
            }
        } else {
            return Err(Cause::NotJets(character));
        }
        match character {
            '\n' => self.place = Place::start_of(self.place.line + 1),
            BYTE_ORDER_MARK => {}
            _ => self.place.column += 1,
        }
        Ok(())
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | BYTE_ORDER_MARK)
}

fn is_step(character: char) -> bool {
    jets_of(character).is_some()
}

fn jets_of(character: char) -> Option<Jets> {
    Jets::from_digit(character.to_digit(10)? as u8)
}

impl FromStr for Flight {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Flight, InputError> {
        read_flight(text.as_bytes())
    }
}

impl serde::Serialize for Flight {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Flight {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Flight, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
