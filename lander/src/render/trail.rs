//! The line of a flight.

use maud::{Markup, html};

use super::frame::Frame;
use super::palette::{self, TOP_SPEED};
use super::scale::{Scale, middle};

/// The most pieces in one path. The time to paint a path grows faster than its length.
pub const PIECES: usize = 256;
/// In dots.
const LINE_WIDTH: f64 = 2.5;

pub fn draw(frames: &[Frame], scale: Scale) -> Markup {
    let moves: Vec<&[Frame; 2]> = frames.array_windows().collect();
    let width = LINE_WIDTH * scale.pixels_per_dot();
    html! {
        g id="trail" fill="none" stroke-linecap="round" stroke-width=(width) {
            @for stretch in moves.chunks(PIECES) { (draw_stretch(stretch)) }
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
