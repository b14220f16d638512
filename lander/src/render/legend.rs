//! The words and the key under a picture. All lengths are in dots.

use maud::{Markup, html};

use super::marks::{Marks, Symbol};
use super::palette::{self, TOP_SPEED};
use super::raster::CHARACTER_WIDTH;
use super::trail::HIT_WIDTH;

/// Wide enough for the longest key.
pub const MIN_WIDTH: i32 = 760;
const MARGIN: i32 = 12;
const LINE_HEIGHT: i32 = 22;
const FONT_SIZE: i32 = 14;
/// The width of one speed on the colour bar.
const SWATCH: usize = 7;

/// The words of a legend. They are shown as text, whatever they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caption {
    /// What is shown, such as the names of the files.
    pub title: String,
    /// The lines under the title, such as the score.
    pub details: Vec<String>,
}

pub struct Legend {
    lines: Vec<String>,
    /// Each symbol, around the origin, and what it means.
    entries: Vec<(Markup, &'static str)>,
    has_flight: bool,
}

impl Legend {
    pub fn new(caption: &Caption, notes: Vec<String>, marks: &Marks, has_flight: bool) -> Legend {
        let lines = [caption.title.clone()].into_iter().chain(caption.details.clone()).chain(notes);
        let meanings = [
            (Symbol::Base, "base"),
            (Symbol::Target, "target"),
            (Symbol::Missed, "missed"),
            (Symbol::End, "end"),
        ];
        let mut entries: Vec<_> = (meanings.into_iter())
            .filter(|&(symbol, _)| marks.has(symbol))
            .map(|(symbol, meaning)| (symbol.draw(), meaning))
            .collect();
        if has_flight {
            let hit = html! { circle r=(HIT_WIDTH / 2.0) fill=(palette::WALL_HIT) {} };
            entries.push((hit, "wall hit"));
        }
        Legend { lines: lines.collect(), entries, has_flight }
    }

    pub fn height(&self) -> i32 {
        (self.lines.len() as i32 + 1) * LINE_HEIGHT + 2 * MARGIN
    }

    pub fn draw(&self, width: i32) -> Markup {
        let columns = ((width - 2 * MARGIN) as f64 / text_width(1)) as usize;
        let middle_of = |line: usize| MARGIN + line as i32 * LINE_HEIGHT + LINE_HEIGHT / 2;
        html! {
            g font-size=(FONT_SIZE) fill=(palette::TEXT) {
                @for (index, line) in self.lines.iter().enumerate() {
                    (at(MARGIN.into(), middle_of(index), words(0.0, &fitted(line, columns))))
                }
                (self.draw_key(middle_of(self.lines.len())))
            }
        }
    }

    fn draw_key(&self, y: i32) -> Markup {
        let mut x = f64::from(MARGIN) + text_width(1);
        let mut parts = Vec::new();
        for (symbol, meaning) in &self.entries {
            parts.push(at(x, y, html! { (symbol) (words(text_width(2), meaning)) }));
            x += text_width(meaning.len() + 5);
        }
        html! {
            @for part in parts { (part) }
            @if self.has_flight { (at(x, y, draw_speeds())) }
        }
    }
}

fn draw_speeds() -> Markup {
    let left_of = |speed| text_width(8).round() + (speed * SWATCH) as f64;
    html! {
        (words(0.0, "speed 0"))
        @for speed in 0..=TOP_SPEED {
            rect x=(left_of(speed)) y="-5" width=(SWATCH) height="10" shape-rendering="crispEdges"
                fill=(palette::speed_colour(speed)) {}
        }
        (words(left_of(TOP_SPEED + 2), &format!("{TOP_SPEED} px/step")))
    }
}

fn at(x: f64, y: i32, content: Markup) -> Markup {
    html! { g transform=(format!("translate({x:.0} {y})")) { (content) } }
}

fn words(x: f64, text: &str) -> Markup {
    html! { text x=(x.round()) y=(FONT_SIZE / 3 + 1) { (text) } }
}

fn text_width(characters: usize) -> f64 {
    characters as f64 * CHARACTER_WIDTH * f64::from(FONT_SIZE)
}

/// `text` in at most `columns` characters, without those that XML forbids even when escaped.
pub fn fitted(text: &str, columns: usize) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, "\u{fffd}");
    if text.chars().count() <= columns {
        return text;
    }
    text.chars().take(columns - 1).chain(['…']).collect()
}
