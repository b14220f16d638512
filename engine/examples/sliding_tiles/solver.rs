//! Optimal solutions, by A* with additive pattern databases.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};
use engine::store::HashStore;
use engine::two_bit::DistanceField;
use engine::{Cost, Halt, Problem, Run, best_first};

use super::board::Board;
use super::pattern::{Pattern, Placement};

const PATTERN_TILES: usize = 6;

/// The tile on each cell, in a position from which the goal can be reached. The blank is tile 0.
pub struct Tiles(Vec<usize>);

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
        Ok(Tiles(tiles))
    }
}

pub struct Solver {
    board: Board,
    /// The tile in each slot of a placement: pattern after pattern, and then the blank.
    slots: Vec<usize>,
    databases: Vec<DistanceField<Pattern>>,
}

impl Solver {
    pub fn new(board: Board, run: &Run) -> Result<Solver, Halt> {
        // Tiles that are close get in each other's way most. On 4x4 this gives two blocks and a row.
        let mut slots: Vec<usize> = (1..board.cells()).collect();
        slots.sort_by_key(|&tile| (tile < board.width, tile % board.width));
        let database = |tiles: &[usize]| {
            let pattern = Pattern { board, tiles: tiles.to_vec() };
            let goal = pattern.start();
            DistanceField::new(pattern, [goal], run)
        };
        let databases = slots.chunks(PATTERN_TILES).map(database).collect::<Result<_, _>>()?;
        slots.push(0);
        Ok(Solver { board, slots, databases })
    }

    /// The tiles to slide, in order.
    pub fn solve(&self, Tiles(tiles): &Tiles, run: &Run) -> Result<Vec<usize>> {
        let cell_of = |tile| tiles.iter().take_while(|&found| found != tile).count();
        let placement = Placement::new(self.slots.iter().map(cell_of));
        let mut start = Position { placement, distances: [0; _] };
        for (pattern, database) in self.databases.iter().enumerate() {
            let path = database.path_from(&self.part(placement, pattern))?;
            start.distances[pattern] = path.context("there is no solution")?.cost as u8;
        }
        let puzzle = Puzzle { solver: self, start, failure: OnceCell::new() };
        let outcome = best_first(&puzzle, &mut HashStore::new(run), run);
        puzzle.failure.into_inner().map_or(Ok(()), Err)?;
        let path = outcome.into_result()?.context("there is no solution")?;
        let slid = |[before, after]: &[Position; 2]| {
            self.slots[self.slot_on(before.placement, after.placement.cell(self.blank_slot()))]
        };
        Ok(path.states.array_windows().map(slid).collect())
    }

    fn blank_slot(&self) -> usize {
        self.slots.len() - 1
    }

    fn slot_on(&self, placement: Placement, cell: usize) -> usize {
        (0..self.slots.len()).take_while(|&slot| placement.cell(slot) != cell).count()
    }

    fn part(&self, placement: Placement, pattern: usize) -> Placement {
        placement.part(pattern * PATTERN_TILES, self.databases[pattern].problem().tiles.len())
    }
}

/// It carries its patterns' distances, since the databases know them only modulo 3.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct Position {
    placement: Placement,
    distances: [u8; 3],
}

struct Puzzle<'a> {
    solver: &'a Solver,
    start: Position,
    /// A look-up that failed. It loses a move, so the search's result cannot be trusted.
    failure: OnceCell<Halt>,
}

impl Problem for Puzzle<'_> {
    type State = Position;

    fn start(&self) -> Position {
        self.start
    }

    fn successors(&self, from: &Position, mut visit: impl FnMut(Position, Cost)) {
        let (solver, blank_slot) = (self.solver, self.solver.blank_slot());
        let blank = from.placement.cell(blank_slot);
        solver.board.neighbours(blank, |cell| {
            let slot = solver.slot_on(from.placement, cell);
            let placement = from.placement.with(slot, blank).with(blank_slot, cell);
            let (pattern, mut distances) = (slot / PATTERN_TILES, from.distances);
            let part = solver.part(placement, pattern);
            match solver.databases[pattern].distance_beside(&part, distances[pattern].into()) {
                Ok(distance) => {
                    distances[pattern] = distance as u8;
                    visit(Position { placement, distances }, 1);
                }
                Err(halt) => drop(self.failure.set(halt)),
            }
        });
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.remaining_cost(position) == 0
    }

    fn remaining_cost(&self, position: &Position) -> Cost {
        position.distances.into_iter().map(Cost::from).sum()
    }
}
