//! Optimal solutions: the choice of a search and a heuristic.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use engine::{Halt, Run, Search};

use super::board::Board;
use super::heuristic::{Heuristic, Manhattan};
use super::pattern::Patterns;
use super::puzzle::Puzzle;
use super::tiles::Tiles;

/// Easy positions are solved in less time than it takes to build the databases.
const TIME_WITHOUT_TABLES: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Solver {
    /// How to search for a solution
    #[arg(long, value_enum, default_value_t = Algorithm::Ida)]
    search: Algorithm,
    /// How to bound the moves that remain [default: patterns, unless the position is easy]
    #[arg(long, value_enum)]
    heuristic: Option<Bound>,
    /// Keep the pattern databases in this folder, for the next run
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Algorithm {
    Ida,
    Astar,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Bound {
    Manhattan,
    Patterns,
}

impl Solver {
    /// The tiles to slide, in order.
    pub fn solve(&self, board: Board, start: Tiles, run: &Run) -> Result<Vec<usize>> {
        let by_manhattan =
            |run: &Run| self.search(&Puzzle::new(board, start, Manhattan::new(board)), run);
        let by_patterns = || {
            let patterns = Patterns::new(board, self.tables.as_deref(), run)?;
            self.search(&Puzzle::new(board, start, patterns), run)
        };
        if let Some(folder) = &self.tables {
            let complaint = || format!("cannot make the folder {}", folder.display());
            std::fs::create_dir_all(folder).with_context(complaint)?;
        }
        let moves = match self.heuristic {
            Some(Bound::Manhattan) => by_manhattan(run),
            // IDA* finds the same path with any heuristic, so the clock does not change the answer.
            None if self.search == Algorithm::Ida => {
                let brief = run.clone().with_time_limit(TIME_WITHOUT_TABLES);
                match by_manhattan(&brief).or_else(|_| by_patterns()) {
                    Err(Halt::Memory) => by_manhattan(run),
                    moves => moves,
                }
            }
            _ => by_patterns(),
        };
        moves?.context("there is no solution")
    }

    fn search(
        &self,
        puzzle: &Puzzle<impl Heuristic>,
        run: &Run,
    ) -> Result<Option<Vec<usize>>, Halt> {
        let outcome = match self.search {
            Algorithm::Ida => Search::new(puzzle).ida_star(run),
            Algorithm::Astar => Search::new(puzzle).astar(run),
        };
        outcome.into_result()?.map(|path| path.moves(puzzle)).transpose()
    }
}
