//! Open squares that are joined by their edges.

use std::collections::VecDeque;

use super::Area;
use crate::world::{Cave, Square};

/// The largest region of `cave` alone, and a square at one of its ends. Where all is stone, the
/// region is the square `fallback`.
pub(super) fn largest(cave: Cave, fallback: Square) -> (Cave, Square) {
    let mut seen = solid_like(&cave);
    let (mut most, mut start) = (0, fallback);
    for square in open_squares(&cave) {
        if !seen.is_open(square)
            && let (squares, farthest) = flood(&cave, square, &mut seen)
            && squares > most
        {
            (most, start) = (squares, farthest);
        }
    }
    drop(seen);
    let mut region = solid_like(&cave);
    let (_, end) = flood(&cave, start, &mut region);
    (region, end)
}

/// The square to which the way from `start` is longest.
pub(super) fn farthest_from(cave: &Cave, start: Square) -> Square {
    flood(cave, start, &mut solid_like(cave)).1
}

/// Digs around the one region of `cave` until it has `needed` squares, or fills `interior`.
pub(super) fn widen(cave: &mut Cave, interior: Area, needed: usize) {
    let mut missing = needed.saturating_sub(cave.open_squares());
    if missing == 0 {
        return;
    }
    let mut edge: VecDeque<Square> = open_squares(cave).collect();
    while let Some(square) = edge.pop_front() {
        for next in square.neighbours() {
            if missing > 0 && interior.contains(next) && !cave.is_open(next) {
                cave.dig(next);
                edge.push_back(next);
                missing -= 1;
            }
        }
    }
}

/// Solid stone of the size of `cave`.
pub(super) fn solid_like(cave: &Cave) -> Cave {
    Cave::solid(cave.width() as u32, cave.height() as u32).expect("there was room for one")
}

/// In reading order.
pub(super) fn open_squares(cave: &Cave) -> impl Iterator<Item = Square> {
    let whole = Area { first: Square { x: 0, y: 0 }, last: cave.last_square() };
    whole.squares().filter(|&square| cave.is_open(square))
}

/// Digs the region around `start` into `copy`, breadth first, so that only its rim is held.
/// Returns the number of its squares, and the farthest.
fn flood(cave: &Cave, start: Square, copy: &mut Cave) -> (usize, Square) {
    let (mut squares, mut farthest) = (0, start);
    let mut rim = VecDeque::from([start]);
    copy.dig(start);
    while let Some(square) = rim.pop_front() {
        (squares, farthest) = (squares + 1, square);
        for next in square.neighbours() {
            if cave.is_open(next) && !copy.is_open(next) {
                copy.dig(next);
                rim.push_back(next);
            }
        }
    }
    (squares, farthest)
}
