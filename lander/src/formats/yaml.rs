//! The top-level keys of a small YAML file.

use std::io::Read;

use itertools::Itertools;
use saphyr_parser::{Event, Marker, Parser};

use super::error::{Cause, InputError, Place};
use super::limits::MAX_YAML_BYTES;
use super::size::excerpt;

/// Each key with its value. The text of a list, a table or an alias is a description in brackets.
pub(super) struct Keys(Vec<(Scalar, Scalar)>);

struct Scalar {
    text: String,
    place: Place,
}

impl Keys {
    pub fn read(text: impl Read) -> Result<Keys, InputError> {
        let mut bytes = Vec::new();
        if text.take(MAX_YAML_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_YAML_BYTES {
            return Err(Cause::YamlTooLong.into());
        }
        let text = str::from_utf8(&bytes).or(Err(Cause::NotUtf8))?;
        // Events, unlike a tree, cannot be blown up by aliases.
        let (mut scalars, mut depth) = (Vec::new(), 0);
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                Cause::NotYaml(error.info().into()).at(place_of(error.marker()))
            })?;
            let (text, deeper) = match event {
                Event::Scalar(text, ..) => (Some(text), 0),
                Event::Alias(_) => (Some("(an alias)".into()), 0),
                Event::SequenceStart(..) => (Some("(a list)".into()), 1),
                Event::MappingStart(..) => (Some("(a table)".into()), 1),
                Event::SequenceEnd | Event::MappingEnd => (None, -1),
                _ => (None, 0),
            };
            if let Some(text) = text.filter(|_| depth == 1) {
                scalars.push(Scalar { text: text.into(), place: place_of(&span.start) });
            }
            depth += deeper;
        }
        Ok(Keys(scalars.into_iter().tuples().collect()))
    }

    /// The value of `key` if it is there. `parse` gives `None` for one that is not as `expected`.
    pub fn optional<T>(
        &self,
        key: &'static str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, InputError> {
        let mut entries = self.0.iter().filter(|(name, _)| name.text == key);
        let Some((_, value)) = entries.next() else { return Ok(None) };
        if let Some((second, _)) = entries.next() {
            return Err(Cause::RepeatedKey(key).at(second.place));
        }
        let refusal = || Cause::BadValue { key, expected, found: excerpt(&value.text) };
        parse(&value.text).map(Some).ok_or_else(|| refusal().at(value.place))
    }

    pub fn required<T>(
        &self,
        key: &'static str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, InputError> {
        Ok(self.optional(key, expected, parse)?.ok_or(Cause::MissingKey { key, expected })?)
    }
}

fn place_of(marker: &Marker) -> Place {
    Place { line: marker.line(), column: marker.col() + 1 }
}
