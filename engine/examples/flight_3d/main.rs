//! Flies the rescue robot through a cave in three dimensions, and proves the flight optimal.
//!
//!     cargo run --release -p engine --example flight_3d -- [--minimize fuel]
//!
//! `rules.rs` states the rules. A flight has a digit of base 32 for each step, which adds up the jets
//! that are on. In a cave that is one voxel deep, these are the digits of `lander`.

#[path = "../common/mod.rs"]
mod common;
mod dijkstra;
mod flight;
#[path = "../voxels/map.rs"]
mod map;
mod rules;
mod shadow;
#[path = "../voxels/space.rs"]
mod space;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use engine::{Cost, Run, Search};

use flight::Flight;
use map::Map;
use rules::{Jets, Measure, Mission};
use space::Vector;

const SHAFT: &str = include_str!("shaft.3dmap");

/// Finds an optimal flight from the base to the target and back. y counts downward.
#[derive(Parser)]
struct Options {
    /// A small .3dmap file. [default: the example's shaft.3dmap]
    map: Option<PathBuf>,
    /// The base's voxel. [default: the first that is open]
    #[arg(long, value_name = "X,Y,Z")]
    base: Option<String>,
    /// The target's voxel. [default: the last that is open]
    #[arg(long, value_name = "X,Y,Z")]
    target: Option<String>,
    /// What to have least of.
    #[arg(long, value_name = "WHAT", default_value = "steps")]
    minimize: Measure,
    #[command(flatten)]
    limits: common::Limits,
}

fn mission(options: &Options, run: &Run) -> Result<Mission> {
    let map = match &options.map {
        Some(file) => common::read(file, |text| Map::read(text, run.budget()))?,
        None => Map::read(SHAFT.as_bytes(), run.budget())?,
    };
    let open = || map.voxels.all().filter(|&voxel| map.is_open(voxel));
    let choose = |given: &Option<String>, default: Option<Vector>| match given {
        Some(text) => map.parse_voxel(&Vec::from_iter(text.split(',').map(str::trim))),
        None => default.context("no voxel is open"),
    };
    let base = choose(&options.base, open().next()).context("--base")?;
    let target = choose(&options.target, open().next_back()).context("--target")?;
    Ok(Mission { map, base, target })
}

/// A cheapest flight, unless there is none.
fn fly(mission: &Mission, measure: Measure, run: &Run) -> Result<Option<Vec<Jets>>> {
    let flight = Flight::new(mission, measure, run)?;
    let path = Search::new(&flight).astar(run).into_result()?;
    Ok(path.map(|path| path.moves(&flight)).transpose()?)
}

fn answer(options: &Options) -> Result<String> {
    let run = options.limits.run()?;
    let mission = mission(options, &run)?;
    let ends = format!("from {:?} to {:?} and back", mission.base, mission.target);
    let flight = fly(&mission, options.minimize, &run)?
        .with_context(|| format!("no flight leads {ends}"))?;
    let digits: String =
        flight.iter().filter_map(|jets| char::from_digit(jets.0.into(), 32)).collect();
    let least: Cost = flight.iter().map(|&jets| options.minimize.of(jets)).sum();
    let unit = if let Measure::Steps = options.minimize { "steps" } else { "fuel" };
    let states = run.progress().states;
    Ok(format!("{least} {unit} {ends}, proven optimal in {states} states\n{digits}"))
}

fn main() -> ExitCode {
    common::exit(answer(&Options::parse()).and_then(common::print))
}
