//! What a character looks like on a map.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The Braille blank and the Hangul fillers: a symbol and letters by category, but drawn as nothing.
const FILLERS: [char; 5] = ['\u{2800}', '\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Glyph {
    Open,
    Base,
    Target,
    Stone,
    /// It has no square of its own on the screen, so the map would not be what it looks like.
    Invisible,
}

impl Glyph {
    #[inline]
    pub(super) fn of(character: char) -> Glyph {
        use GeneralCategory::*;
        match character {
            ' ' => Glyph::Open,
            'O' => Glyph::Base,
            '+' => Glyph::Target,
            '!'..='~' => Glyph::Stone,
            _ => match character.general_category() {
                SpaceSeparator => Glyph::Open,
                Control | Format | LineSeparator | ParagraphSeparator => Glyph::Invisible,
                NonspacingMark | EnclosingMark => Glyph::Invisible,
                _ if FILLERS.contains(&character) => Glyph::Invisible,
                _ => Glyph::Stone,
            },
        }
    }
}

/// Names a character in a message, without sending an invisible one to the terminal.
pub(super) fn describe(character: char) -> String {
    match (character, Glyph::of(character)) {
        ('\t', _) => "a tab".to_owned(),
        (_, Glyph::Invisible) => format!("the character U+{:04X}", u32::from(character)),
        _ => format!("`{character}`"),
    }
}
