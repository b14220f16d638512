//! The cave as rectangles, of which there are never too many.

use maud::{Markup, html};

use super::palette;
use crate::world::{Cave, SQUARE_PIXELS, Square};

/// Enough for every square of a maze that is 1,000 squares on a side.
const MAX_STRIPS: usize = 400_000;
/// The shade of a block that is all open. Solid stone is 0.
const OPEN: usize = 4;
/// The rows in one path. A browser skips the paths that are out of view.
const BAND_ROWS: i32 = 32;

/// Blocks of one shade, side by side.
struct Strip {
    row: i32,
    column: usize,
    length: usize,
    shade: usize,
}

/// The open parts of `cave`, in square blocks that are shaded by how open they are, and the side of
/// a block in squares. That is `block`, doubled until the cave is simple enough.
pub fn draw(cave: &Cave, block: i32) -> (Markup, i32) {
    let rows = (0..).take_while(|row| row * block < cave.height());
    let strips: Vec<Strip> =
        rows.flat_map(|row| strips_in(cave, block, row)).take(MAX_STRIPS + 1).collect();
    if strips.len() > MAX_STRIPS {
        drop(strips);
        return draw(cave, 2 * block);
    }
    let [width, height] = [cave.width(), cave.height()].map(|side| side * SQUARE_PIXELS);
    let floor = html! {
        // The inner `svg` cuts off the blocks that overhang the map.
        svg width=(width) height=(height) shape-rendering="crispEdges" {
            rect width=(width) height=(height) fill=(palette::STONE) {}
            g fill=(palette::OPEN) transform={ "scale(" (block * SQUARE_PIXELS) ")" } {
                @for band in strips.chunk_by(|a, b| a.row / BAND_ROWS == b.row / BAND_ROWS) {
                    @for shade in 1..=OPEN { (draw_shade(band, shade)) }
                }
            }
        }
    };
    (floor, block)
}

fn draw_shade(band: &[Strip], shade: usize) -> Markup {
    let outline: String = (band.iter().filter(|strip| strip.shade == shade))
        .map(|Strip { row, column, length, .. }| format!("M{column} {row}h{length}v1h-{length}z"))
        .collect();
    html! {
        @if !outline.is_empty() { path fill-opacity=(shade as f64 / OPEN as f64) d=(outline) {} }
    }
}

fn strips_in(cave: &Cave, block: i32, row: i32) -> Vec<Strip> {
    let lefts = (0..cave.width()).step_by(block as usize);
    let shades: Vec<usize> =
        lefts.map(|x| shade_of(cave, Square { x, y: row * block }, block)).collect();
    let mut strips = Vec::new();
    let mut column = 0;
    for run in shades.chunk_by(|a, b| a == b) {
        if run[0] > 0 {
            strips.push(Strip { row, column, length: run.len(), shade: run[0] });
        }
        column += run.len();
    }
    strips
}

/// Rounds up, so that a narrow passage does not vanish.
fn shade_of(cave: &Cave, first: Square, block: i32) -> usize {
    let open_in =
        |down| (0..block).filter(|&right| cave.is_open(first.offset(right, down))).count();
    match (0..block).map(open_in).sum::<usize>() {
        0 => 0,
        open => (open * OPEN).div_ceil((block * block) as usize),
    }
}
