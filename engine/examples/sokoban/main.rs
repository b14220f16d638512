//! Solves a level of Sokoban in the fewest moves, where a push is one move.
//!
//!     cargo run --release -p engine --example sokoban -- engine/examples/sokoban/levels.sok --level 3
//!
//! The solution is in LURD letters: left, up, right and down, with capitals for pushes.

#[path = "../common/mod.rs"]
mod common;
mod level;
mod rules;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use engine::{Named, Run, Search, Storable};

use level::Level;
use rules::Sokoban;

/// Solves a level of Sokoban in the fewest moves.
#[derive(Parser)]
struct Options {
    /// A collection of levels.
    file: PathBuf,
    /// Which of them, counted from 1.
    #[arg(long, value_name = "N", default_value_t = 1)]
    level: usize,
    #[command(flatten)]
    limits: common::Limits,
}

fn search(game: &(impl Named<Move = char, State: Storable> + Sync), run: &Run) -> Result<String> {
    let path = Search::new(game).astar(run).into_result()?.context("there is no solution")?;
    Ok(path.moves(game)?.into_iter().collect())
}

/// Small states are quick, so it takes the smallest that the level fits in.
fn solve(level: &Level, run: &Run) -> Result<String> {
    if let Some(game) = Sokoban::<1>::new(level) {
        search(&game, run)
    } else if let Some(game) = Sokoban::<4>::new(level) {
        search(&game, run)
    } else if let Some(game) = Sokoban::<32>::new(level) {
        search(&game, run)
    } else {
        bail!("boxes can be on more than {} squares, which is too many", 32 * 64)
    }
}

fn answer(Options { file, level: number, limits }: &Options) -> Result<String> {
    let level = common::read(file, |text| Level::read(text, *number))?;
    let solution = solve(&level, &limits.run()?);
    let solution = solution.with_context(|| format!("{}: level {number}", file.display()))?;
    Ok(format!("{} moves\n{solution}", solution.len()))
}

fn main() -> ExitCode {
    common::exit(answer(&Options::parse()).and_then(common::print))
}
