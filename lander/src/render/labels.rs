//! Finds room for the targets' numbers. All lengths are in dots.

use rustc_hash::FxHashSet;

use super::raster::CHARACTER_WIDTH;

pub const FONT_SIZE: i32 = 13;
/// The height of a digit.
const HEIGHT: i32 = 10;
/// From the middle of a mark to its number, clear of the mark's cells.
const GAP: i32 = 9;
/// Half the side of the box that a mark keeps to itself.
const MARK_REACH: i32 = 4;
/// Room is given out in cells of this side.
const CELL: i32 = 4;

/// Where a number's baseline starts, from the middle of its mark.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub right: i32,
    pub down: i32,
    /// There is no room for it at this scale.
    pub is_crowded: bool,
}

/// The parts of a picture that are taken.
pub struct Room {
    size: [i32; 2],
    taken: FxHashSet<[i32; 2]>,
}

impl Room {
    pub fn around(marks: impl Iterator<Item = [i32; 2]>, size: [i32; 2]) -> Room {
        let cells_of = |mark: [i32; 2]| cells(mark.map(|at| at - MARK_REACH), [2 * MARK_REACH; 2]);
        Room { size, taken: marks.flat_map(cells_of).collect() }
    }

    /// Takes the first free place beside the mark at `[x, y]`.
    pub fn place(&mut self, number: usize, [x, y]: [i32; 2]) -> Label {
        let digits = number.to_string().len() as f64;
        let width = (digits * CHARACTER_WIDTH * f64::from(FONT_SIZE)).ceil() as i32;
        let places = [
            [GAP, HEIGHT / 2],
            [-GAP - width, HEIGHT / 2],
            [-width / 2, -GAP],
            [-width / 2, GAP + HEIGHT],
        ];
        let corner = |[right, down]: [i32; 2]| [x + right, y + down - HEIGHT];
        let free = places.into_iter().find(|&place| self.take(corner(place), [width, HEIGHT]));
        let [right, down] = free.unwrap_or(places[0]);
        Label { right, down, is_crowded: free.is_none() }
    }

    fn take(&mut self, corner: [i32; 2], size: [i32; 2]) -> bool {
        let is_free = (0..2).all(|axis| (0..=self.size[axis] - size[axis]).contains(&corner[axis]))
            && cells(corner, size).all(|cell| !self.taken.contains(&cell));
        if is_free {
            self.taken.extend(cells(corner, size));
        }
        is_free
    }
}

fn cells([x, y]: [i32; 2], [width, height]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let span = |start: i32, length: i32| start.div_euclid(CELL)..=(start + length).div_euclid(CELL);
    span(y, height).flat_map(move |row| span(x, width).map(move |column| [column, row]))
}
