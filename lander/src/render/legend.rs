//! The words and the key under a picture. All lengths are in dots.

use maud::{Markup, html};

use super::marks::Marks;
use super::palette::{self, TOP_SPEED};
use super::raster::CHARACTER_WIDTH;
use super::symbol::Symbol;

/// Wide enough for the longest key.
pub const MIN_WIDTH: i32 = 760;
const MARGIN: i32 = 12;
const LINE_HEIGHT: i32 = 22;
const FONT_SIZE: i32 = 14;
/// The width of one speed on the colour bar.
const SWATCH: usize = 7;
/// The most characters in a line that may wrap.
pub const WRAPPED_COLUMNS: usize = 200;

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
    key: Vec<Entry>,
}

/// A part of the key, drawn to the right of the origin.
struct Entry {
    drawing: Markup,
    width: f64,
}

impl Legend {
    pub fn new(caption: &Caption, marks: &Marks, has_flight: bool) -> Legend {
        let lines = [&caption.title].into_iter().chain(&caption.details).cloned().collect();
        let symbols = [Symbol::Base, Symbol::Target, Symbol::Missed, Symbol::End, Symbol::WallHit];
        let key = (symbols.into_iter())
            .filter(|&symbol| marks.all().any(|mark| mark.symbol == symbol))
            .map(symbol_entry)
            .chain(has_flight.then(speeds_entry));
        Legend { lines, key: key.collect() }
    }

    pub fn note(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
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
        let mut x = f64::from(MARGIN);
        let mut parts = Vec::new();
        for entry in &self.key {
            parts.push(at(x, y, entry.drawing.clone()));
            x += entry.width + text_width(2);
        }
        html! { @for part in parts { (part) } }
    }

    /// As HTML, which wraps on a narrow screen where a drawing would shrink.
    pub fn draw_wrapping(&self) -> Markup {
        html! {
            @for line in &self.lines { p { (fitted(line, WRAPPED_COLUMNS)) } }
            p id="key" {
                @for Entry { drawing, width } in &self.key {
                    svg width=(width.ceil()) height=(LINE_HEIGHT) fill=(palette::TEXT)
                        font-size=(FONT_SIZE) { (at(0.0, LINE_HEIGHT / 2, drawing.clone())) }
                }
            }
        }
    }
}

fn symbol_entry(symbol: Symbol) -> Entry {
    let meaning = symbol.meaning();
    let drawing = html! { (at(text_width(1), 0, symbol.draw())) (words(text_width(3), meaning)) };
    Entry { drawing, width: text_width(3 + meaning.len()) }
}

fn speeds_entry() -> Entry {
    let left_of = |speed| text_width(8).round() + (speed * SWATCH) as f64;
    let fastest = format!("{TOP_SPEED} px/step");
    let drawing = html! {
        (words(0.0, "speed 0"))
        @for speed in 0..=TOP_SPEED {
            rect x=(left_of(speed)) y="-5" width=(SWATCH) height="10" shape-rendering="crispEdges"
                fill=(palette::speed_colour(speed)) {}
        }
        (words(left_of(TOP_SPEED + 2), &fastest))
    };
    Entry { drawing, width: left_of(TOP_SPEED + 2) + text_width(fastest.len()) }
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
