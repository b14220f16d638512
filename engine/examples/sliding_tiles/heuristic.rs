//! Lower bounds on the moves that a position needs.

use engine::Cost;

use super::board::Board;
use super::tiles::{Slide, Tiles};

pub trait Heuristic: Sync {
    fn of(&self, tiles: Tiles) -> Cost;

    /// The same, for a position that `slide` has led to from one whose bound was `before`.
    #[inline(always)]
    fn after(&self, tiles: Tiles, _slide: Slide, _before: Cost) -> Cost {
        self.of(tiles)
    }
}

/// The sum of each tile's distance from its place.
pub struct Manhattan {
    /// By tile and cell.
    distances: [[u8; 16]; 16],
}

impl Manhattan {
    pub fn new(Board { width, .. }: Board) -> Manhattan {
        let distance = |tile: usize, cell: usize| match tile {
            0 => 0,
            _ => (tile / width).abs_diff(cell / width) + (tile % width).abs_diff(cell % width),
        };
        let row = |tile| std::array::from_fn(|cell| distance(tile, cell) as u8);
        Manhattan { distances: std::array::from_fn(row) }
    }

    #[inline(always)]
    fn distance(&self, tile: usize, cell: usize) -> Cost {
        self.distances[tile][cell].into()
    }
}

impl Heuristic for Manhattan {
    fn of(&self, tiles: Tiles) -> Cost {
        (0..16).map(|cell| self.distance(tiles.on(cell), cell)).sum()
    }

    #[inline(always)]
    fn after(&self, _: Tiles, Slide { tile, from, to }: Slide, before: Cost) -> Cost {
        before + self.distance(tile, to) - self.distance(tile, from)
    }
}
