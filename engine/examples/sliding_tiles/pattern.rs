//! Additive pattern databases.

use std::path::Path;

use engine::{Abstraction, Cost, Halt, PatternDatabase, Run};

use super::board::Board;
use super::heuristic::Heuristic;
use super::tiles::Tiles;

/// A puzzle of only a few tiles, each of which may slide to any free cell. A state is the cell of
/// each tile, at 4 bits each.
///
/// Its distances count only those tiles' moves, so the distances of disjoint patterns add up to a
/// lower bound for the whole puzzle.
#[derive(Hash)]
struct Pattern<'a> {
    board: Board,
    tiles: &'a [usize],
}

impl Abstraction for Pattern<'_> {
    fn size(&self) -> usize {
        1 << (4 * self.tiles.len())
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [self.tiles.iter().rev().fold(0, |cells, tile| cells << 4 | tile)]
    }

    #[inline]
    fn predecessors(&self, cells: usize, mut visit: impl FnMut(usize, Cost)) {
        let places = (0..self.tiles.len()).map(|slot| (4 * slot, cells >> (4 * slot) & 15));
        let taken = places.clone().fold(0, |taken, (_, cell)| taken | 1 << cell);
        for (shift, from) in places {
            self.board.neighbours(from, |to| {
                if taken & 1 << to == 0 {
                    visit(cells ^ (from ^ to) << shift, 1);
                }
            });
        }
    }
}

/// The greater of two sums: for the position, and on a square board for its mirror image.
pub struct Patterns {
    databases: Vec<PatternDatabase>,
    /// The bits of one pattern's state.
    bits: usize,
    /// By cell and tile, what that adds to the states of all patterns in a row, in either image.
    shares: [[[u64; 2]; 16]; 16],
}

impl Patterns {
    /// The databases are kept in `folder`, if there is one.
    pub fn new(board: Board, folder: Option<&Path>, run: &Run) -> Result<Patterns, Halt> {
        let Board { width, height } = board;
        // A database of six tiles takes 16 MiB, and one of five 1 MiB.
        let most = if run.budget().limit() >= 48 << 20 && board.cells() > 12 { 6 } else { 5 };
        // Tiles that are close get in each other's way most. On 4x4 this gives two blocks and a row.
        let mut order: Vec<usize> = (1..board.cells()).collect();
        order.sort_by_key(|&tile| (tile < width, tile % width));
        let database = |(index, tiles)| match (Pattern { board, tiles }, folder) {
            (pattern, Some(folder)) => {
                let name = format!("{width}x{height}-by-{most}-{index}.patterns");
                PatternDatabase::open_or_build(&pattern, folder.join(name), run)
            }
            (pattern, None) => PatternDatabase::build(&pattern, run),
        };
        let databases = order.chunks(most).enumerate().map(database).collect::<Result<_, _>>()?;
        let mirror =
            |cell| if width == height { cell % width * width + cell / width } else { cell };
        let mut shares = [[[0; 2]; 16]; 16];
        for (slot, &tile) in order.iter().enumerate() {
            for cell in 0..board.cells() {
                shares[cell][tile][0] = (cell as u64) << (4 * slot);
                shares[mirror(cell)][mirror(tile)][1] = (cell as u64) << (4 * slot);
            }
        }
        Ok(Patterns { databases, bits: 4 * most, shares })
    }

    #[inline(always)]
    fn sum(&self, states: u64) -> Cost {
        let state = |index| (states >> (index * self.bits)) as usize & ((1 << self.bits) - 1);
        PatternDatabase::sum(self.databases.iter().zip((0..).map(state)))
    }
}

impl Heuristic for Patterns {
    #[inline]
    fn of(&self, tiles: Tiles) -> Cost {
        let shares = (0..16).map(|cell| self.shares[cell][tiles.on(cell)]);
        let [plain, mirrored] = shares.fold([0; 2], |[a, b], [c, d]| [a | c, b | d]);
        self.sum(plain).max(self.sum(mirrored))
    }
}
