//! How values are laid along an axis.

use std::ops::Range;

use bytesize::ByteSize;
use itertools::Itertools;

const MOST_TICKS: usize = 10;

#[derive(Clone, Copy)]
pub enum Scale {
    FromZero,
    /// Whole numbers, whose differences are small beside their size.
    Whole,
    /// Sizes, with a tick for each doubling.
    DoublingBytes,
}

impl Scale {
    pub fn place(self, value: f64) -> f64 {
        match self {
            Scale::FromZero | Scale::Whole => value,
            Scale::DoublingBytes => value.max(1.0).log2(),
        }
    }

    /// The places that show all of `values` with room to spare. Never empty.
    pub fn span(self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let places = values.map(|value| self.place(value));
        let (least, most) = places.minmax().into_option().unwrap_or((0.0, 1.0));
        match self {
            Scale::FromZero => 0.0..if most > 1e-6 { most * 1.1 } else { 1.0 },
            Scale::Whole => {
                let room = ((most - least) / 10.0).max(1.0);
                (least - room).floor().max(0.0)..(most + room).ceil()
            }
            Scale::DoublingBytes => (least - 0.1).floor()..(most + 0.1).ceil(),
        }
    }

    /// Few enough that none falls between whole places, where that matters.
    pub fn ticks(self, span: &Range<f64>) -> usize {
        match self {
            Scale::FromZero => MOST_TICKS,
            _ => MOST_TICKS.min((span.end - span.start) as usize + 1),
        }
    }

    pub fn label(self, place: f64) -> String {
        match self {
            Scale::FromZero => ((place * 1e9).round() / 1e9).to_string(),
            Scale::Whole => format!("{place:.0}"),
            Scale::DoublingBytes => ByteSize(place.exp2() as u64).to_string().replace(".0 ", " "),
        }
    }
}
