//! An area cut into cells, with a wall of one square between them.

use arrayvec::ArrayVec;
use rand::RngExt;

use super::{Area, Dice};
use crate::world::Square;

/// A column and a row of a [`Lattice`].
pub(super) type Cell = Square;

pub(super) struct Lattice {
    area: Area,
    /// Its columns and rows.
    pub cells: Area,
}

impl Lattice {
    /// Cells that lie `pitch` squares apart, or a little more so that they fill `area`.
    pub fn new(area: Area, pitch: i32) -> Lattice {
        let last = |side: i32| ((side + 1) / pitch - 1).max(0);
        let last = Cell { x: last(area.width()), y: last(area.height()) };
        Lattice { area, cells: Area { first: Cell { x: 0, y: 0 }, last } }
    }

    /// The place of `cell` in reading order.
    pub fn index(&self, cell: Cell) -> usize {
        (cell.y * self.cells.width() + cell.x) as usize
    }

    /// The squares of `cell`, without its walls.
    pub fn floor(&self, cell: Cell) -> Area {
        let corner = |cell: Cell| {
            self.area.first.offset(
                cell.x * (self.area.width() + 1) / self.cells.width(),
                cell.y * (self.area.height() + 1) / self.cells.height(),
            )
        };
        Area { first: corner(cell), last: corner(cell.offset(1, 1)).offset(-2, -2) }
    }

    /// Calls `join` with the neighbouring cells of a random spanning tree. It is grown depth first,
    /// which gives long winding ways.
    pub fn span(&self, dice: &mut Dice, mut join: impl FnMut(Cell, Cell)) {
        let mut is_joined = vec![false; self.index(self.cells.last) + 1];
        let mut trail = vec![self.cells.first];
        while let Some(&cell) = trail.last() {
            is_joined[self.index(cell)] = true;
            let choices: ArrayVec<Cell, 4> = (cell.neighbours().into_iter())
                .filter(|&next| self.cells.contains(next) && !is_joined[self.index(next)])
                .collect();
            if choices.is_empty() {
                trail.pop();
            } else {
                let next = choices[dice.random_range(0..choices.len() as u32) as usize];
                join(cell, next);
                trail.push(next);
            }
        }
    }
}
