//! Flights as text: a digit for each step.

use std::io::{BufRead, ErrorKind};
use std::str::FromStr;

use utf8_chars::BufReadCharsExt;

use super::{BYTE_ORDER_MARK, Cause, InputError, MAX_BLANK_BYTES, Place};
use crate::world::{Flight, Jets};

/// The most digits that [`read_flight`] takes.
pub const MAX_FLIGHT_STEPS: usize = 100_000_000;

/// Reads the digits 0 to 7. White space and commas may stand between them.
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
pub fn read_flight_within(mut reader: impl BufRead, memory: u64) -> Result<Flight, InputError> {
    const BYTES_A_STEP: u64 = 100;
    let most_steps = (memory / BYTES_A_STEP).min(MAX_FLIGHT_STEPS as u64) as usize;
    let mut flight = Vec::new();
    let mut place = Place::start_of(1);
    let mut blank_bytes = 0;
    for character in reader.chars() {
        let character = character.map_err(|error| match error.kind() {
            ErrorKind::InvalidData | ErrorKind::UnexpectedEof => Cause::NotUtf8.at(place),
            _ => error.into(),
        })?;
        if let Some(jets) = jets_of(character) {
            if flight.len() == most_steps {
                let is_absolute = most_steps == MAX_FLIGHT_STEPS;
                let cause = if is_absolute {
                    Cause::FlightTooLong
                } else {
                    Cause::FlightBeyondMemory(most_steps)
                };
                return Err(cause.at(place));
            }
            flight.try_reserve(1).map_err(|_| Cause::FlightBeyondMemory(flight.len()).at(place))?;
            flight.push(jets);
            blank_bytes = 0;
        } else if character.is_whitespace() || matches!(character, ',' | BYTE_ORDER_MARK) {
            blank_bytes += character.len_utf8();
            if blank_bytes > MAX_BLANK_BYTES {
                return Err(Cause::TooMuchBlank.at(place));
            }
        } else {
            return Err(Cause::NotJets(character).at(place));
        }
        match character {
            '\n' => place = Place::start_of(place.line + 1),
            BYTE_ORDER_MARK => {}
            _ => place.column += 1,
        }
    }
    Ok(flight.into())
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
