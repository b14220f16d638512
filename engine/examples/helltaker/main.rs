//! Solves a level of Helltaker, Łukasz Piskorz's game of kicking rocks and skeletons on a move budget.
//!
//!     cargo run --release -p engine --example helltaker -- engine/examples/helltaker/levels/gate.txt
//!
//! With `--memory 16M`, the states go to disk when they outgrow that. `quarry.txt` shows it.

#[path = "../common/mod.rs"]
mod common;
mod level;
mod rules;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use bytesize::ByteSize;
use clap::Parser;
use engine::{Cost, Path, Problem, Run, Search};

use level::Level;
use rules::{Board, Exhaustive, Game};

/// Finds a cheapest way to win a level of Helltaker.
#[derive(Parser)]
struct Options {
    /// The level.
    file: PathBuf,
    /// Count the states within the level's budget instead.
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    limits: common::Limits,
}

/// A cheapest path within the level's `budget` of moves.
fn search(
    problem: &(impl Problem<State = Board> + Sync),
    budget: Cost,
    run: &Run,
) -> Result<Option<Path<Board>>> {
    Ok(Search::new(problem).cheaper_than(budget + 1).astar(run).into_result()?)
}

fn solve(level: &Level, run: &Run) -> Result<(String, Cost)> {
    let mut game = Game::new(level)?;
    // A plan that overdraws on its last turn still wins, but costs more than any that does not.
    for is_last_turn_cheap in [false, true] {
        game.is_last_turn_cheap = is_last_turn_cheap;
        if let Some(path) = search(&game, level.budget.into(), run)? {
            let turns = path.moves(&game)?;
            let plan = turns.iter().map(|turn| turn.letter).collect();
            return Ok((plan, turns.iter().map(|turn| turn.cost).sum()));
        }
    }
    bail!("the level cannot be won with a budget of {}", level.budget)
}

fn count_states(level: &Level, run: &Run) -> Result<u64> {
    search(&Exhaustive(&Game::new(level)?), level.budget.into(), run)?;
    Ok(run.progress().states)
}

fn answer(options: &Options) -> Result<String> {
    let level = common::read(&options.file, |text| Level::parse(&io::read_to_string(text)?))?;
    let run = options.limits.run()?;
    if options.count {
        return Ok(format!("{} states within the budget", count_states(&level, &run)?));
    }
    let (plan, cost) = solve(&level, &run)?;
    let progress = run.progress();
    let (states, spilled) = (progress.states, ByteSize(progress.spilled_bytes));
    Ok(format!("{plan}\ncost {cost} of {}; {states} states, {spilled} spilled", level.budget))
}

fn main() -> ExitCode {
    common::exit(answer(&Options::parse()).and_then(common::print))
}
