//! Whole solves by `Search::astar` and by `pathfinding`, with the same successors and heuristic.
//!
//!     cargo bench -p engine --bench astar [-- PROBLEM [SIDE]]
//!
//! `TILES`, `SOKOBAN` with `LEVEL`, and `HELLTAKER` replace the position and the level files.

#[path = "../../examples/helltaker/level.rs"]
#[expect(dead_code, reason = "the budget is ignored")]
mod level;
mod problems;
#[path = "../../examples/helltaker/rules.rs"]
#[expect(dead_code, reason = "no plan is printed")]
mod rules;
#[path = "../../examples/sokoban"]
mod sokoban {
    pub mod level;
    pub mod rules;
}

use std::env::var;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use arrayvec::ArrayVec;
use engine::memory::{Budget, Spill};
use engine::{Cost, DEAD_END, Problem, Run, Search, Storable};
use pathfinding::prelude::{astar, bfs, dijkstra};

use problems::{Fifteen, Grid};

/// Each problem, and those searches of `pathfinding` that can solve it in good time.
const PROBLEMS: [(&str, &[&str]); 6] = [
    ("fifteen", &["astar"]),
    ("sokoban", &["astar", "bfs"]),
    ("helltaker", &["astar", "dijkstra"]),
    ("grid", &["dijkstra", "bfs"]),
    ("varied-grid", &["dijkstra"]),
    ("large-varied-grid", &["dijkstra"]),
];
/// The second of Korf's instances.
const TILES: &str = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6";
const REPEATS: usize = 3;

/// A side is one of `pathfinding`'s searches, `best_first`, or a budget in bytes for `Search::astar`.
fn cost_by<P: Problem<State: Storable> + Sync>(side: &str, problem: &P) -> Result<Option<Cost>> {
    let (start, is_goal) = (problem.start(), |state: &P::State| problem.is_goal(state));
    // On the stack, so that the peer pays for no allocation that the engine is spared.
    let moves = |state: &P::State| {
        let mut moves = ArrayVec::<_, 4>::new();
        problem.successors(state, |next, cost| moves.push((next, cost)));
        moves
    };
    let remaining = |state: &P::State| problem.remaining_cost(state).min(DEAD_END / 2);
    let outcome = match side {
        "astar" => return Ok(astar(&start, moves, remaining, is_goal).map(|(_, cost)| cost)),
        "dijkstra" => return Ok(dijkstra(&start, moves, is_goal).map(|(_, cost)| cost)),
        "bfs" => {
            let path = bfs(&start, |state| moves(state).into_iter().map(|(next, _)| next), is_goal);
            return Ok(path.map(|path| path.len() as Cost - 1));
        }
        "best_first" => Search::new(problem).best_first(&Run::default()),
        bytes => {
            let budget = Budget::new(bytes.parse()?, Some(Spill::to_default_directory()?));
            Search::new(problem).astar(&Run::new(budget))
        }
    };
    Ok(outcome.into_result()?.map(|path| path.cost))
}

fn solve(problem: &str, side: &str) -> Result<Option<Cost>> {
    let text = |name, own: &str| var(name).map_or(Ok(own.into()), std::fs::read_to_string);
    match problem {
        "fifteen" => {
            let tiles = var("TILES").unwrap_or(TILES.into());
            let tiles: Vec<u64> = tiles.split(' ').map(str::parse).collect::<Result<_, _>>()?;
            cost_by(side, &Fifteen::new(tiles.into_iter()))
        }
        "sokoban" => {
            let levels = text("SOKOBAN", include_str!("warehouse.sok"))?;
            let number = var("LEVEL").map_or(Ok(1), |number| number.parse())?;
            let level = sokoban::level::Level::read(levels.as_bytes(), number)?;
            cost_by(side, &sokoban::rules::Sokoban::<1>::new(&level).context("too large")?)
        }
        "helltaker" => {
            let own = include_str!("../../examples/helltaker/levels/quarry.txt");
            cost_by(side, &rules::Game::new(&level::Level::parse(&text("HELLTAKER", own)?)?)?)
        }
        "grid" => cost_by(side, &Grid { side: 1024, dearest: 1 }),
        "varied-grid" => cost_by(side, &Grid { side: 1024, dearest: 1 << 40 }),
        "large-varied-grid" => cost_by(side, &Grid { side: 4096, dearest: 1 << 40 }),
        _ => bail!("there is no problem {problem}"),
    }
}

struct Measurement {
    seconds: f64,
    bytes: u64,
    cost: String,
}

/// The quickest of a few runs, each in a fresh process, since a peak never falls.
fn measure(problem: &str, side: &str) -> Result<Measurement> {
    let mut runs = Vec::new();
    for _ in 0..REPEATS {
        let began = Instant::now();
        let child = Command::new(std::env::current_exe()?).args([problem, side]).output()?;
        let (seconds, said) = (began.elapsed().as_secs_f64(), String::from_utf8(child.stdout)?);
        let (bytes, cost) = said.split_once(' ').context(String::from_utf8(child.stderr)?)?;
        runs.push(Measurement { seconds, bytes: bytes.parse()?, cost: cost.into() });
    }
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no runs")
}

fn compare(problem: &str, peers: &[&str]) -> Result<()> {
    let roomy = measure(problem, &u64::MAX.to_string())?;
    let show = |name: &str, Measurement { seconds, bytes, cost }: &Measurement| {
        ensure!(*cost == roomy.cost, "{name} finds {cost}");
        let (time, memory) = (seconds / roomy.seconds, *bytes as f64 / roomy.bytes as f64);
        println!("  {name:24}{seconds:7.3} s ({time:5.2}){:6} MiB ({memory:.2})", bytes >> 20);
        Ok(())
    };
    println!("{problem}");
    show("Search::astar", &roomy)?;
    show(
        "a tenth of its memory",
        &measure(problem, &(roomy.bytes / 10).max(8 << 20).to_string())?,
    )?;
    show("Search::best_first", &measure(problem, "best_first")?)?;
    peers
        .iter()
        .try_for_each(|peer| show(&format!("pathfinding::{peer}"), &measure(problem, peer)?))
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [problem, side] = &words[..] {
        let cost = solve(problem, side)?;
        println!("{} {cost:?}", engine::system::process::peak_bytes());
        return Ok(());
    }
    let mut wanted = PROBLEMS.iter().filter(|(name, _)| words.iter().all(|word| word == name));
    wanted.try_for_each(|(problem, peers)| compare(problem, peers))
}
