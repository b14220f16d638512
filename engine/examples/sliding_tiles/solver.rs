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
    views: Vec<View>,
}

/// A way to look at the board that keeps the goal. Each gets its own bound from the same databases.
struct View {
    /// Where each cell appears.
    cells: Vec<usize>,
    /// The slot whose tile each slot's tile appears to be, and the other way round.
    slots: Vec<usize>,
}

impl View {
    fn new(slots: &[usize], image: impl Fn(usize) -> usize) -> View {
        View {
            cells: (0..slots.len()).map(&image).collect(),
            slots: slots.iter().map(|&tile| index_of(image(tile), slots)).collect(),
        }
    }
}

fn index_of(tile: usize, tiles: &[usize]) -> usize {
    tiles.iter().take_while(|&&other| other != tile).count()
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
        let mut views = vec![View::new(&slots, |cell| cell)];
        if board.width == board.height {
            let side = board.width;
            views.push(View::new(&slots, |cell| cell % side * side + cell / side));
        }
        Ok(Solver { board, slots, databases, views })
    }

    /// The tiles to slide, in order.
    pub fn solve(&self, Tiles(tiles): &Tiles, run: &Run) -> Result<Vec<usize>> {
        let placement = Placement::new(self.slots.iter().map(|&tile| index_of(tile, tiles)));
        let mut start = Position { placement, distances: Default::default() };
        for (view, distances) in self.views.iter().zip(&mut start.distances) {
            for (pattern, database) in self.databases.iter().enumerate() {
                let path = database.path_from(&self.part(placement, view, pattern))?;
                distances[pattern] = path.context("there is no solution")?.cost as u8;
            }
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

    /// Where a pattern's tiles appear to be.
    fn part(&self, placement: Placement, view: &View, pattern: usize) -> Placement {
        let len = self.databases[pattern].problem().tiles.len();
        let slots = view.slots[pattern * PATTERN_TILES..][..len].iter();
        Placement::new(slots.map(|&slot| view.cells[placement.cell(slot)]))
    }

    /// The position after the tile on `cell` has slid to the blank.
    fn slide(&self, from: &Position, cell: usize) -> Result<Position, Halt> {
        let (slot, blank_slot) = (self.slot_on(from.placement, cell), self.blank_slot());
        let placement =
            from.placement.with(slot, from.placement.cell(blank_slot)).with(blank_slot, cell);
        let mut to = Position { placement, ..*from };
        for (view, distances) in self.views.iter().zip(&mut to.distances) {
            let pattern = view.slots[slot] / PATTERN_TILES;
            let (part, before) = (self.part(placement, view, pattern), distances[pattern].into());
            distances[pattern] = self.databases[pattern].distance_beside(&part, before)? as u8;
        }
        Ok(to)
    }
}

/// It carries its patterns' distances, since the databases know them only modulo 3.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    placement: Placement,
    /// By view and pattern.
    distances: [[u8; 3]; 2],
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
        let blank = from.placement.cell(self.solver.blank_slot());
        self.solver.board.neighbours(blank, |cell| match self.solver.slide(from, cell) {
            Ok(to) => visit(to, 1),
            Err(halt) => drop(self.failure.set(halt)),
        });
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.remaining_cost(position) == 0
    }

    fn remaining_cost(&self, position: &Position) -> Cost {
        let [plain, mirrored] = position.distances.map(|view| view.into_iter().sum::<u8>());
        plain.max(mirrored).into()
    }
}
