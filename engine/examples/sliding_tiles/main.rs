//! Sliding-tile puzzles: how many positions are at each distance from the goal, and optimal
//! solutions.
//!
//!     cargo run --release -p engine --example sliding_tiles -- 4x3 --memory 80M --no-spill
//!     cargo run --release -p engine --example sliding_tiles -- 3x3 8 7 6 0 4 1 2 5 3
//!     cargo run --release -p engine --example sliding_tiles -- 4x4 --search ida --heuristic manhattan \
//!         14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15

mod board;
mod heuristic;
mod pattern;
mod puzzle;
mod ranked;
#[path = "../common/size.rs"]
mod size;
mod solver;
#[cfg(test)]
mod tests;
mod tiles;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use engine::memory::{Budget, Spill};
use engine::{Run, two_bit};

use board::Board;
use ranked::RankedPuzzle;
use solver::Solver;
use tiles::Tiles;

/// The program's code, stacks and move tables.
const OWN_BYTES: u64 = 4 << 20;

/// Counts a sliding-tile puzzle's positions by their distance from the goal, or solves one.
#[derive(Parser)]
#[command(name = "sliding_tiles")]
struct Options {
    /// WIDTHxHEIGHT, such as 4x3
    board: Board,
    /// A position to solve: its tiles row by row, with 0 for the blank. The goal is 0 1 2 ...
    tiles: Vec<String>,
    #[command(flatten)]
    solver: Solver,
    /// A cap on the memory of the whole process, such as 32M
    #[arg(long, value_parser = size::parse_size)]
    memory: Option<u64>,
    /// Stop at the cap instead of spilling to $TMPDIR or /var/tmp
    #[arg(long)]
    no_spill: bool,
    /// The number of threads [default: all cores]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

impl Options {
    fn run(&self) -> Result<Run> {
        let mut run = Run::default();
        if let Some(cap) = self.memory {
            let spill = (!self.no_spill).then(Spill::to_default_directory).transpose()?;
            run = run.with_budget(Budget::for_process(cap, OWN_BYTES, spill));
        }
        Ok(match self.threads {
            Some(threads) => run.with_threads(threads)?,
            None => run,
        })
    }
}

fn answer(options: &Options) -> Result<String> {
    let (board, run) = (options.board, options.run()?);
    if options.tiles.is_empty() {
        let puzzle = RankedPuzzle::new(board)
            .context("layers are counted for at most 12 cells; give a position to solve instead")?;
        let sizes = two_bit::layer_sizes(&puzzle, &run)?;
        return Ok(format!("positions: {}\nlayers: {}", sizes.iter().sum::<u64>(), spaced(&sizes)));
    }
    let tiles = Tiles::parse(&options.tiles.join(" "), board)?;
    let moves = options.solver.solve(board, tiles, &run)?;
    Ok(format!("moves: {}\nslide: {}", moves.len(), spaced(&moves)))
}

fn spaced(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn main() -> ExitCode {
    match answer(&Options::parse()) {
        Ok(answer) => println!("{answer}"),
        Err(error) => {
            eprintln!("sliding_tiles: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
