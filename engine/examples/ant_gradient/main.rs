//! The distance field of the `ants` example, by itself.
//!
//!     cargo run -p engine --example ant_gradient -- engine/examples/ant_gradient/meadow.world

#![allow(dead_code, reason = "the `ants` example uses the rest")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../ants/gradient.rs"]
mod gradient;
#[path = "../ants/world.rs"]
mod world;

use clap::Parser;

/// Shows the way from each pile of food to the red anthill.
#[derive(Parser)]
#[command(name = "ant_gradient")]
struct Options {
    /// A world in the format of the ICFP contest of 2004
    file: std::path::PathBuf,
}

fn main() -> std::process::ExitCode {
    common::exit(
        common::read_text(&Options::parse().file, gradient::report).and_then(common::print),
    )
}
