//! The way from one position to the goal, as a problem for the searches.

use arrayvec::ArrayVec;
use engine::{Cost, InPlace, Named, Problem, Step};

use super::board::Board;
use super::heuristic::Heuristic;
use super::tiles::{Slide, Tiles};

pub struct Puzzle<H> {
    start: Tiles,
    heuristic: H,
    /// By the blank's cell, and a cell to leave out. A test for that would often be mispredicted.
    neighbours: [[ArrayVec<u8, 4>; 16]; 16],
}

impl<H> Puzzle<H> {
    pub fn new(board: Board, start: Tiles, heuristic: H) -> Puzzle<H> {
        let mut neighbours: [[ArrayVec<u8, 4>; 16]; 16] = Default::default();
        for (cell, lists) in neighbours.iter_mut().enumerate().take(board.cells()) {
            for (left_out, list) in lists.iter_mut().enumerate() {
                board
                    .neighbours(cell, |next| list.extend((next != left_out).then_some(next as u8)));
            }
        }
        Puzzle { start, heuristic, neighbours }
    }

    /// All but the one from the cell `back`.
    #[inline(always)]
    fn slides(&self, tiles: Tiles, back: Option<u32>) -> impl Iterator<Item = Slide> {
        let to = tiles.blank();
        let cells = &self.neighbours[to][back.map_or(to, |cell| cell as usize % 16)];
        let cells = cells.iter().map(|&cell| usize::from(cell % 16));
        cells.map(move |from| Slide { tile: tiles.on(from), from, to })
    }
}

impl<H: Heuristic> Problem for Puzzle<H> {
    type State = Tiles;

    fn start(&self) -> Tiles {
        self.start
    }

    #[inline]
    fn successors(&self, tiles: &Tiles, mut visit: impl FnMut(Tiles, Cost)) {
        self.moves(tiles, |_, next, cost| visit(next, cost));
    }

    fn is_goal(&self, tiles: &Tiles) -> bool {
        (0..16).all(|cell| [0, cell].contains(&tiles.on(cell))) && tiles.blank() == 0
    }

    #[inline]
    fn remaining_cost(&self, tiles: &Tiles) -> Cost {
        self.heuristic.of(*tiles)
    }
}

impl<H: Heuristic> Named for Puzzle<H> {
    /// The tile that slides.
    type Move = usize;

    #[inline]
    fn moves(&self, tiles: &Tiles, mut visit: impl FnMut(usize, Tiles, Cost)) {
        for slide in self.slides(*tiles, None) {
            visit(slide.tile, tiles.after(slide), 1);
        }
    }
}

impl<H: Heuristic> InPlace for Puzzle<H> {
    const STRIDE: u32 = 1000;

    #[inline(always)]
    fn each_move(&self, tiles: &mut Tiles, last: Step, mut visit: impl FnMut(&mut Tiles, Step)) {
        let before = *tiles;
        for slide in self.slides(before, last.back) {
            *tiles = before.after(slide);
            let remaining_cost = self.heuristic.after(*tiles, slide, last.remaining_cost);
            visit(tiles, Step { cost: 1, remaining_cost, back: Some(slide.to as u32) });
        }
        *tiles = before;
    }
}
