//! A maze with one way between any two cells.

use super::lattice::Lattice;
use super::{Area, Dice};
use crate::world::Cave;

/// A passage and its wall.
const PITCH: i32 = 5;

pub(super) fn carve(cave: &mut Cave, interior: Area, dice: &mut Dice) {
    let lattice = Lattice::new(interior, PITCH);
    lattice.cells.squares().for_each(|cell| lattice.floor(cell).dig(cave));
    lattice.span(dice, |a, b| {
        let Area { first, last } = Area::spanning(a, b);
        Area { first: lattice.floor(first).first, last: lattice.floor(last).last }.dig(cave);
    });
}
