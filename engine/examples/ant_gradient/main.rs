//! The way home for ants: a field of two bits a cell that spreads from the red anthill, and the
//! path from each pile of food, read from the field alone.
//!
//!     cargo run -p engine --example ant_gradient -- engine/examples/ant_gradient/meadow.world

#[cfg(test)]
mod tests;
mod world;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use engine::two_bit::DistanceField;
use engine::{Halt, Run};

use world::{Cell, Ground, World};

/// Shows the way from each pile of food to the red anthill.
#[derive(Parser)]
#[command(name = "ant_gradient")]
struct Options {
    /// A world in the format of the ICFP contest of 2004
    file: PathBuf,
}

fn spread(world: World) -> Result<DistanceField<World>, Halt> {
    let anthill: Vec<Cell> = world.cells(|ground| ground == Ground::RedAnthill).collect();
    DistanceField::new(world, anthill, &Run::default())
}

fn report(text: &str) -> Result<String> {
    let field = spread(text.parse()?)?;
    let (world, sizes) = (field.problem(), field.layer_sizes());
    let mut ways = Vec::new();
    for food in world.cells(|ground| ground == Ground::Food) {
        ways.push((food, field.path_from(&food)?));
    }
    let nearest = ways.iter().filter_map(|(_, way)| Some(way.as_ref()?.cost)).min();
    let mut lines = vec![
        format!("open cells: {}", world.cells(|ground| ground != Ground::Rock).count()),
        format!("reached: {}", sizes.iter().sum::<u64>()),
        format!("greatest distance: {}", sizes.len() - 1),
        format!("sum of distances: {}", (0..).zip(sizes).map(|(at, size)| at * size).sum::<u64>()),
        format!("nearest food: {}", nearest.map_or("none".into(), |steps| steps.to_string())),
    ];
    lines.extend(ways.into_iter().map(|(food, way)| match way {
        Some(way) => {
            let cells: Vec<String> = way.states[1..].iter().map(Cell::to_string).collect();
            format!("food at {food}, distance {}: {}", way.cost, cells.join(" "))
        }
        None => format!("food at {food}: no way home"),
    }));
    Ok(lines.join("\n"))
}

fn show(Options { file }: Options) -> Result<()> {
    let report = std::fs::read_to_string(&file).map_err(Into::into).and_then(|text| report(&text));
    let report = report.with_context(|| file.display().to_string())?;
    Ok(writeln!(std::io::stdout(), "{report}")?)
}

fn main() -> ExitCode {
    if let Err(error) = show(Options::parse()) {
        eprintln!("ant_gradient: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
