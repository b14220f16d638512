//! Two problems that no example has in so plain a form.

use engine::{Cost, Problem};

/// The fifteen-puzzle at four bits a square, with the Manhattan distance.
pub struct Fifteen {
    start: u64,
    /// By a byte's place in the board and its value, so that the search is what gets measured.
    distances: [[u8; 256]; 8],
}

impl Fifteen {
    pub fn new(tiles: impl DoubleEndedIterator<Item = u64>) -> Fifteen {
        let distance = |square: usize, tile: usize| match tile {
            0 => 0,
            _ => ((square / 4).abs_diff(tile / 4) + (square % 4).abs_diff(tile % 4)) as u8,
        };
        let of_pair =
            |place, pair| distance(2 * place, pair % 16) + distance(2 * place + 1, pair / 16);
        let distances =
            std::array::from_fn(|place| std::array::from_fn(|pair| of_pair(place, pair)));
        Fifteen { start: tiles.rev().fold(0, |board, tile| board << 4 | tile), distances }
    }
}

impl Problem for Fifteen {
    type State = u64;

    fn start(&self) -> u64 {
        self.start
    }

    #[inline]
    fn successors(&self, &board: &u64, mut visit: impl FnMut(u64, Cost)) {
        let taken = board | board >> 1 | board >> 2 | board >> 3;
        let blank = (!taken & 0x1111_1111_1111_1111).trailing_zeros() / 4;
        let steps = [(blank >= 4, -4), (blank < 12, 4), (blank % 4 > 0, -1), (blank % 4 < 3, 1)];
        for (_, step) in steps.into_iter().filter(|&(is_inside, _)| is_inside) {
            let from = 4 * blank.wrapping_add_signed(step);
            let tile = board >> from & 15;
            visit(board ^ tile << from ^ tile << (4 * blank), 1);
        }
    }

    fn is_goal(&self, &board: &u64) -> bool {
        board == 0xfedc_ba98_7654_3210
    }

    #[inline]
    fn remaining_cost(&self, board: &u64) -> Cost {
        let pairs = board.to_le_bytes().into_iter().zip(&self.distances);
        pairs.map(|(pair, distances)| Cost::from(distances[usize::from(pair)])).sum()
    }
}

/// A grid to cross from corner to corner with no heuristic. A fifth of it is wall, and a square
/// costs from 1 to `dearest` to enter.
pub struct Grid {
    pub side: u16,
    pub dearest: Cost,
}

impl Problem for Grid {
    type State = (u16, u16);

    fn start(&self) -> (u16, u16) {
        (0, 0)
    }

    #[inline]
    fn successors(&self, &(x, y): &(u16, u16), mut visit: impl FnMut((u16, u16), Cost)) {
        for (x, y) in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            let dice = xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&[x, y]));
            if x.max(y) < self.side
                && (!dice.is_multiple_of(5)
                    || x.abs_diff(y) < 2 && !(9..self.side - 9).contains(&x))
            {
                visit((x, y), 1 + ((u128::from(dice) * u128::from(self.dearest)) >> 64) as Cost);
            }
        }
    }

    fn is_goal(&self, &square: &(u16, u16)) -> bool {
        square == (self.side - 1, self.side - 1)
    }
}
