//! A whole puzzle, numbered without gaps.
//!
//! A position is the blank's cell and the rank of the tiles' reading order. A move along a row
//! keeps that order. A move along a column rotates a window of it, which changes only the window's
//! digits of the rank, so a small table gives the change.

use engine::{Cost, Numbered, Problem};

use super::board::Board;

/// 7!. A rank splits here into two parts that are small enough for a table of parities each.
const LOW_RANKS: u32 = 5040;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    rank: u32,
    blank: u32,
}

pub struct RankedPuzzle {
    cells: Vec<Cell>,
    low_parities: Vec<u8>,
    high_parities: Vec<u8>,
}

/// What holds while the blank is on a cell.
struct Cell {
    /// Of every reading order that can be reached.
    parity: u8,
    along_row: Vec<u32>,
    along_column: Vec<Rotation>,
}

struct Rotation {
    blank: u32,
    /// The value of the window's lowest digit.
    unit: u32,
    /// What it adds to the rank, for each value of the window's digits.
    changes: Vec<i32>,
}

impl RankedPuzzle {
    /// `None` for more than 12 cells, whose ranks do not fit.
    pub fn new(board: Board) -> Option<RankedPuzzle> {
        // Turning the board keeps its layers, and narrow windows need the smallest tables.
        let (width, height) = (board.width.min(board.height), board.width.max(board.height));
        let board = Some(Board { width, height }).filter(|board| board.cells() <= 12)?;
        let tiles = board.cells() - 1;
        let cell = |blank: usize| {
            let (mut along_row, mut along_column) = (Vec::new(), Vec::new());
            board.neighbours(blank, |next| match next.abs_diff(blank) {
                1 => along_row.push(next as u32),
                _ => along_column.push(Rotation::new(tiles, blank, next)),
            });
            Cell { parity: ((width - 1) * (blank / width) % 2) as u8, along_row, along_column }
        };
        let parity = |rank| (digits(rank, tiles).sum::<usize>() % 2) as u8;
        Some(RankedPuzzle {
            cells: (0..board.cells()).map(cell).collect(),
            low_parities: (0..LOW_RANKS).map(parity).collect(),
            high_parities: (0..factorial(tiles)).step_by(LOW_RANKS as usize).map(parity).collect(),
        })
    }
}

impl Rotation {
    fn new(tiles: usize, from: usize, to: usize) -> Rotation {
        let window = from.min(to)..from.max(to);
        let unit = factorial(tiles - window.end);
        let change = |rank: u32| {
            let mut unused: Vec<usize> = (0..tiles).collect();
            let mut order: Vec<usize> = digits(rank, tiles).map(|at| unused.remove(at)).collect();
            order[window.clone()].rotate_right(if from < to { 1 } else { window.len() - 1 });
            rank_of(&order).wrapping_sub(rank).cast_signed()
        };
        let ranks = (0..factorial(tiles - window.start)).step_by(unit as usize);
        Rotation { blank: to as u32, unit, changes: ranks.map(change).collect() }
    }
}

fn factorial(n: usize) -> u32 {
    (1..=n as u32).product()
}

/// For each tile in reading order, how many smaller ones follow it.
fn digits(rank: u32, tiles: usize) -> impl Iterator<Item = usize> {
    (0..tiles).rev().map(move |later| (rank / factorial(later)) as usize % (later + 1))
}

fn rank_of(order: &[usize]) -> u32 {
    let digit = |at: usize| order[at..].iter().filter(|&&later| later < order[at]).count();
    (0..order.len()).fold(0, |rank, at| rank * (order.len() - at) + digit(at)) as u32
}

impl Problem for RankedPuzzle {
    type State = Position;

    fn start(&self) -> Position {
        Position { rank: 0, blank: 0 }
    }

    #[inline(always)]
    fn successors(
        &self,
        &Position { rank, blank }: &Position,
        mut visit: impl FnMut(Position, Cost),
    ) {
        let cell = &self.cells[blank as usize];
        for &blank in &cell.along_row {
            visit(Position { rank, blank }, 1);
        }
        for Rotation { blank, unit, changes } in &cell.along_column {
            let change = changes[(rank / unit % changes.len() as u32) as usize];
            visit(Position { rank: rank.wrapping_add_signed(change), blank: *blank }, 1);
        }
    }

    fn is_goal(&self, _: &Position) -> bool {
        false
    }
}

/// The last bit of a rank follows from the parity, so it is left out.
impl Numbered for RankedPuzzle {
    #[inline(always)]
    fn number(&self, position: &Position) -> u64 {
        u64::from(position.rank / 2 * self.cells.len() as u32 + position.blank)
    }

    #[inline(always)]
    fn state(&self, number: u64) -> Position {
        let (number, cells) = (number as u32, self.cells.len() as u32);
        let (even_rank, blank) = (number / cells * 2, number % cells);
        let last_bit = self.high_parities[(even_rank / LOW_RANKS) as usize]
            ^ self.low_parities[(even_rank % LOW_RANKS) as usize]
            ^ self.cells[blank as usize].parity;
        Position { rank: even_rank + u32::from(last_bit), blank }
    }
}
