//! A puzzle of only a few tiles, each of which may slide to any free cell.
//!
//! Its distances count only those tiles' moves, so the distances of disjoint patterns add up to a
//! lower bound for the whole puzzle.

use engine::{Cost, Numbered, Problem};

use super::board::Board;

/// The cell of each tile of a list, at 4 bits each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placement(pub u64);

impl Placement {
    pub fn new(cells: impl DoubleEndedIterator<Item = usize>) -> Placement {
        Placement(cells.rev().fold(0, |bits, cell| bits << 4 | cell as u64))
    }

    pub fn cell(self, slot: usize) -> usize {
        (self.0 >> (4 * slot) & 15) as usize
    }

    pub fn with(self, slot: usize, cell: usize) -> Placement {
        Placement(self.0 & !(15 << (4 * slot)) | (cell as u64) << (4 * slot))
    }
}

pub struct Pattern {
    pub board: Board,
    pub tiles: Vec<usize>,
}

impl Problem for Pattern {
    type State = Placement;

    fn start(&self) -> Placement {
        Placement::new(self.tiles.iter().copied())
    }

    #[inline]
    fn successors(&self, placement: &Placement, mut visit: impl FnMut(Placement, Cost)) {
        let slots = 0..self.tiles.len();
        let taken = slots.clone().fold(0, |taken, slot| taken | 1 << placement.cell(slot));
        for slot in slots {
            self.board.neighbours(placement.cell(slot), |cell| {
                if taken & 1 << cell == 0 {
                    visit(placement.with(slot, cell), 1);
                }
            });
        }
    }

    fn is_goal(&self, _: &Placement) -> bool {
        false
    }
}

impl Numbered for Pattern {
    fn number(&self, placement: &Placement) -> u64 {
        placement.0
    }

    fn state(&self, number: u64) -> Placement {
        Placement(number)
    }
}
