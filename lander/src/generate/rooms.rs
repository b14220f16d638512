//! A room in each cell of a lattice, and corridors between neighbours.

use rand::RngExt;

use super::lattice::{Cell, Lattice};
use super::{Area, Dice};
use crate::world::{Cave, Square};

const PITCH: i32 = 18;
/// How many neighbours get a corridor that is not needed.
const LOOP_PERCENT: u32 = 25;

pub(super) fn carve(cave: &mut Cave, interior: Area, dice: &mut Dice) {
    let lattice = Lattice::new(interior, PITCH);
    let rooms: Vec<Area> =
        lattice.cells.squares().map(|cell| room_in(lattice.floor(cell), dice)).collect();
    rooms.iter().for_each(|room| room.dig(cave));

    let mut dig_corridor = |a: Cell, b: Cell| {
        let [from, to] = [a.min(b), a.max(b)].map(|cell| rooms[lattice.index(cell)].centre());
        let bend = Square { x: to.x, y: from.y };
        for end in [from, to] {
            Area::spanning(end, bend).grown_within(interior).dig(cave);
        }
    };
    lattice.span(dice, &mut dig_corridor);
    for cell in lattice.cells.squares() {
        for next in [cell.offset(1, 0), cell.offset(0, 1)] {
            if lattice.cells.contains(next) && dice.random_range(0..100) < LOOP_PERCENT {
                dig_corridor(cell, next);
            }
        }
    }
}

/// Moves each wall in by up to a quarter of the floor.
fn room_in(floor: Area, dice: &mut Dice) -> Area {
    let (width, height) = (floor.width(), floor.height());
    let [left, top, right, bottom] =
        [width, height, width, height].map(|side| dice.random_range(0..=side / 4));
    Area { first: floor.first.offset(left, top), last: floor.last.offset(-right, -bottom) }
}
