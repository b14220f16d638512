//! Solves a level of Helltaker, Łukasz Piskorz's game of kicking rocks and skeletons on a move budget.
//!
//!     cargo run --release -p engine --example helltaker -- engine/examples/helltaker/levels/gate.txt
//!
//! With `--memory 16M`, the states go to disk when they outgrow that. `quarry.txt` shows it.

mod level;
mod rules;
#[path = "../common/size.rs"]
mod size;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use clap::Parser;
use engine::memory::{Budget, Spill, resident_bytes};
use engine::store::HashStore;
use engine::{Cost, Path, Problem, Run, best_first, partitioned_search_cheaper_than};

use level::Level;
use rules::{Board, Exhaustive, Game};

/// Finds a cheapest way to win a level of Helltaker.
#[derive(Parser)]
struct Options {
    /// The level.
    file: PathBuf,
    /// Keep the process within SIZE, such as 32M, and spill the rest to disk.
    #[arg(long, value_name = "SIZE", value_parser = size::parse_size)]
    memory: Option<u64>,
    /// Count the states within the level's budget instead.
    #[arg(long)]
    count: bool,
}

/// A cheapest path within the level's `budget` of moves. Under a memory cap, the search can spill.
fn search(
    problem: &(impl Problem<State = Board> + Sync),
    budget: Cost,
    run: &Run,
) -> Result<Option<Path<Board>>> {
    let outcome = match run.budget().limit() {
        u64::MAX => best_first(problem, &mut HashStore::new(run).cheaper_than(budget + 1), run),
        _ => partitioned_search_cheaper_than(problem, budget + 1, run),
    };
    Ok(outcome.into_result()?)
}

fn solve(level: &Level, run: &Run) -> Result<(String, Cost)> {
    let mut game = Game::new(level)?;
    // A plan that overdraws on its last turn still wins, but costs more than any that does not.
    for is_last_turn_cheap in [false, true] {
        game.is_last_turn_cheap = is_last_turn_cheap;
        if let Some(path) = search(&game, level.budget.into(), run)? {
            return Ok(game.plan(&path.states));
        }
    }
    bail!("the level cannot be won with a budget of {}", level.budget)
}

fn count_states(level: &Level, run: &Run) -> Result<u64> {
    search(&Exhaustive(&Game::new(level)?), level.budget.into(), run)?;
    Ok(run.progress().states)
}

fn answer(options: &Options) -> Result<String> {
    let level = Level::parse(&std::fs::read_to_string(&options.file)?)?;
    let run = Run::new(match options.memory {
        Some(cap) => {
            Budget::for_process(cap, resident_bytes(), Some(Spill::to_default_directory()?))
        }
        None => Budget::unlimited(),
    });
    if options.count {
        return Ok(format!("{} states within the budget", count_states(&level, &run)?));
    }
    let (plan, cost) = solve(&level, &run)?;
    let progress = run.progress();
    let (states, spilled) = (progress.states, ByteSize(progress.spilled_bytes));
    Ok(format!("{plan}\ncost {cost} of {}; {states} states, {spilled} spilled", level.budget))
}

fn main() -> ExitCode {
    let options = Options::parse();
    match answer(&options).with_context(|| options.file.display().to_string()) {
        Ok(answer) => println!("{answer}"),
        Err(error) => {
            eprintln!("helltaker: {error:#}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
