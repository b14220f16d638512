//! Finds shortest paths through the 3-D maps of Nathan Sturtevant's MovingAI benchmarks.
//!
//!     cd engine/examples/voxels
//!     cargo run --release -p engine --example voxels -- ../flight_3d/shaft.3dmap shaft.3dscen
//!
//! It prints a line for each scenario, which starts with the length, or with `inf` if there is no path.

#[path = "../common/mod.rs"]
mod common;
mod map;
mod route;
mod scenarios;
mod space;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use engine::{Run, Search};

use map::Map;
use route::{Route, UNIT};
use scenarios::Scenario;

/// Finds the length of a shortest path for each scenario on a voxel map.
#[derive(Parser)]
struct Options {
    /// A .3dmap file.
    map: PathBuf,
    /// A .3dscen file.
    scenarios: PathBuf,
    #[command(flatten)]
    limits: common::Limits,
}

fn shortest_length(map: &Map, scenario: Scenario, run: &Run) -> Result<f64> {
    if !map.is_open(scenario.start) || !map.is_open(scenario.goal) {
        return Ok(f64::INFINITY);
    }
    let path = Search::new(&Route { map, scenario }).astar(run).into_result()?;
    Ok(path.map_or(f64::INFINITY, |path| path.cost as f64 / UNIT as f64))
}

fn answer_all(options: &Options) -> Result<()> {
    let run = options.limits.run()?;
    let map = common::read(&options.map, |text| Map::read(text, run.budget()))?;
    for scenario in common::read(&options.scenarios, |text| scenarios::read(text, &map))? {
        let ends = format!("from {:?} to {:?}", scenario.start, scenario.goal);
        let length = shortest_length(&map, scenario, &run).with_context(|| ends.clone())?;
        common::print(format!("{length:.8} {ends}"))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    common::exit(answer_all(&Options::parse()))
}
