//! The line of a flight, and its wall hits.

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::palette::{self, TOP_SPEED};
use super::scale::{Scale, middle};
use super::scene::Frame;
use crate::world::Position;

/// The most pieces in one path. The time to paint a path grows faster than its length.
const PIECES: usize = 256;
/// In dots.
const LINE_WIDTH: f64 = 2.5;
/// In dots.
pub const HIT_WIDTH: f64 = 6.0;

pub fn draw(frames: &[Frame], scale: Scale) -> Markup {
    let moves: Vec<&[Frame; 2]> = frames.array_windows().collect();
    let mut seen = FxHashSet::default();
    let hits: Vec<Position> = (moves.iter())
        .filter(|[before, after]| after.score.wall_hits > before.score.wall_hits)
        .map(|[_, after]| middle(after.robot.position))
        .filter(|&position| seen.insert(position))
        .collect();
    let dot = scale.pixels_per_dot();
    html! {
        g fill="none" stroke-linecap="round" {
            g id="trail" stroke-width=(LINE_WIDTH * dot) {
                @for stretch in moves.chunks(PIECES) { (draw_stretch(stretch)) }
            }
            g id="hits" stroke-width=(HIT_WIDTH * dot) stroke=(palette::WALL_HIT) {
                @for some in hits.chunks(PIECES) {
                    path d={ @for hit in some { "M" (hit.x) " " (hit.y) "h.1" } } {}
                }
            }
        }
    }
}

fn draw_stretch(moves: &[&[Frame; 2]]) -> Markup {
    let mut lines_by_speed = [const { String::new() }; TOP_SPEED + 1];
    for [before, after] in moves {
        let [from, to] = [before, after].map(|frame| middle(frame.robot.position));
        if from != to {
            lines_by_speed[palette::speed(after.robot.velocity)] +=
                &format!("M{} {}l{} {}", from.x, from.y, to.x - from.x, to.y - from.y);
        }
    }
    html! {
        @for (speed, lines) in lines_by_speed.iter().enumerate() {
            @if !lines.is_empty() { path stroke=(palette::speed_colour(speed)) d=(lines) {} }
        }
    }
}
