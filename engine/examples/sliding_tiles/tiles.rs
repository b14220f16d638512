//! A position.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::board::Board;

/// The tile on each cell at 4 bits each, in a position from which the goal can be reached. The
/// blank is tile 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tiles(u64);

impl Tiles {
    pub fn parse(text: &str, board: Board) -> Result<Tiles> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty());
        let cells = board.cells();
        let tile = |word: &str| {
            let tile = word.parse().ok().filter(|&tile| tile < cells);
            tile.with_context(|| format!("{word:?} is not a tile from 0 to {}", cells - 1))
        };
        let tiles: Vec<usize> = words.map(tile).collect::<Result<_>>()?;
        ensure!(tiles.len() == cells, "the board has {cells} cells, not {}", tiles.len());
        let cell_of = |tile| {
            let cell = tiles.iter().position(|&found| found == tile);
            cell.with_context(|| format!("tile {tile} is missing, and another is there twice"))
        };
        let blank = (0..cells).map(cell_of).collect::<Result<Vec<_>>>()?[0];
        // Every move swaps two tiles, and takes the blank one step.
        let smaller_after =
            |at: usize| tiles[at..].iter().filter(|&&tile| tile < tiles[at]).count();
        let swaps: usize = (0..cells).map(smaller_after).sum();
        let steps = blank / board.width + blank % board.width;
        ensure!(swaps % 2 == steps % 2, "no moves lead from this position to 0 1 2 ...");
        Ok(Tiles(tiles.iter().rev().fold(0, |bits, &tile| bits << 4 | tile as u64)))
    }

    #[inline(always)]
    pub fn on(self, cell: usize) -> usize {
        (self.0 >> (4 * cell) & 15) as usize
    }

    /// The first cell that holds 0, which is the first whose top bit a subtraction turns on.
    #[inline(always)]
    pub fn blank(self) -> usize {
        const ONES: u64 = u64::MAX / 15;
        (self.0.wrapping_sub(ONES) & !self.0 & ONES << 3).trailing_zeros() as usize / 4 % 16
    }

    #[inline(always)]
    pub fn after(self, Slide { tile, from, to }: Slide) -> Tiles {
        Tiles(self.0 ^ (tile as u64) << (4 * from) ^ (tile as u64) << (4 * to))
    }
}

/// A move of a tile from one cell to another.
#[derive(Clone, Copy)]
pub struct Slide {
    pub tile: usize,
    pub from: usize,
    pub to: usize,
}
