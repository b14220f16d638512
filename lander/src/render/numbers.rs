//! The targets' numbers, each where it covers no mark and no other number.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::marks::{Mark, Marks, pinned};
use super::palette;
use super::raster::CHARACTER_WIDTH;
use super::room::{Offset, Room};
use super::scale::{Scale, middle};
use super::scene::Scene;
use crate::world::Cave;

/// In dots.
const FONT_SIZE: i32 = 13;
/// In dots.
const DIGIT_HEIGHT: i32 = 10;
/// The most numbers beside a square that is a target several times over.
const MAX_LISTED: usize = 3;

pub struct Numbers<'a> {
    cave: &'a Cave,
    marks: &'a Marks,
    labels: Vec<Label>,
}

struct Label {
    /// The largest at its place.
    mark: Mark,
    text: String,
}

impl<'a> Numbers<'a> {
    pub fn of(scene: &Scene<'a>, marks: &'a Marks) -> Numbers<'a> {
        let places = scene.order().into_iter().map(|index| middle(scene.targets[index].corner()));
        let numbers_at = places.clone().zip(1..).into_group_map();
        let largest_at = (marks.all().into_grouping_map_by(|mark| mark.at))
            .max_by_key(|_, mark| mark.symbol.reach());
        let label = |at| Label { mark: largest_at[&at], text: listed(&numbers_at[&at]) };
        Numbers { cave: scene.cave, marks, labels: places.unique().map(label).collect() }
    }

    /// The numbers that have room at `scale`, and how many have none.
    pub fn draw(&self, scale: Scale) -> (Markup, usize) {
        let offsets = self.offsets(scale);
        let numbers = lettered(html! {
            @for (label, offset) in self.labels.iter().zip(&offsets) {
                @if let Some([x, y]) = offset {
                    (pinned(label.mark.at, scale, html! { text x=(x) y=(y) { (label.text) } }))
                }
            }
        });
        (numbers, offsets.iter().filter(|offset| offset.is_none()).count())
    }

    /// All the numbers, for `numbers.js` to place. Each lists the zoom levels at which its offset
    /// changes, the widest first.
    pub fn draw_for_zooming(&self, scale: Scale) -> Markup {
        let levels = Scale::zoom_levels(self.cave).into_iter();
        let layouts = levels.map(|level| (level.pixels_per_dot(), self.offsets(level)));
        let layouts = layouts.collect_vec();
        let changes = |label: usize| {
            let offsets = layouts.iter().map(|(dot, offsets)| (dot, offsets[label]));
            json!(offsets.dedup_by(|wider, closer| wider.1 == closer.1).collect_vec())
        };
        lettered(html! {
            @for (index, label) in self.labels.iter().enumerate() {
                (pinned(label.mark.at, scale, html! {
                    text data-offsets=(changes(index)) { (label.text) }
                }))
            }
        })
    }

    fn offsets(&self, scale: Scale) -> Vec<Option<Offset>> {
        let mut room = Room::around(self.marks.all(), self.cave, scale);
        let width = |text: &str| text.chars().count() as f64 * CHARACTER_WIDTH * FONT_SIZE as f64;
        (self.labels.iter())
            .map(|label| room.place(label.mark, [width(&label.text).ceil() as i32, DIGIT_HEIGHT]))
            .collect()
    }
}

fn listed(numbers: &[usize]) -> String {
    let more = if numbers.len() > MAX_LISTED { "…" } else { "" };
    format!("{}{more}", numbers.iter().take(MAX_LISTED).format(","))
}

fn lettered(numbers: Markup) -> Markup {
    html! {
        g id="numbers" font-size=(FONT_SIZE) fill=(palette::TEXT) stroke=(palette::OPEN)
            stroke-width="3" stroke-linejoin="round" paint-order="stroke" { (numbers) }
    }
}
