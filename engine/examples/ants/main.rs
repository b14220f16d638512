//! The ant game of the ICFP Programming Contest 2004: a simulator, a compiler for brains, a strategy
//! and a viewer. See `README.md` beside this file.

mod brain;
mod cell;
#[path = "../common/mod.rs"]
#[allow(dead_code, reason = "a game needs no limits")]
mod common;
mod dice;
mod game;
mod gradient;
mod page;
mod phec;
mod reflex;
#[cfg(test)]
mod tests;
mod tournament;
mod world;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use engine::system::{Draft, files};
use serde_json::json;

use brain::Brain;
use common::{print, read_text};
use game::Game;
use world::World;

/// The ant game of the ICFP Programming Contest 2004. A brain is an .ant file, or a .phec program.
#[derive(Parser)]
#[command(name = "ants")]
enum Command {
    /// Play one game
    Play {
        world: PathBuf,
        red: PathBuf,
        black: PathBuf,
        #[command(flatten)]
        options: Options,
        /// Write a page that replays it
        #[arg(short, long, value_name = "PAGE")]
        output: Option<PathBuf>,
    },
    /// Play both colours on each world, over several seeds
    #[command(override_usage = "ants match [OPTIONS] <WORLDS>... <RED> <BLACK>")]
    Match {
        /// Worlds, or folders of .world files, and then the two brains
        #[arg(required = true, num_args = 1..)]
        files: Vec<PathBuf>,
        /// How many seeds, from --seed up
        #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
        seeds: u16,
        #[command(flatten)]
        options: Options,
    },
    /// Turn a Phec program into an .ant file
    Compile {
        source: PathBuf,
        /// [default: standard output]
        #[arg(short, long, value_name = "BRAIN")]
        output: Option<PathBuf>,
    },
    /// Show the way from each pile of food to the red anthill
    Gradient { world: PathBuf },
}

#[derive(clap::Args)]
struct Options {
    #[arg(long, value_name = "S", default_value_t = 12_345)]
    seed: u32,
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    rounds: u32,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

fn ends_in(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn read_brain(file: &Path) -> Result<Brain> {
    read_text(file, if ends_in(file, "phec") { phec::compile } else { Brain::parse })
}

fn read_worlds(paths: &[PathBuf]) -> Result<Vec<(String, World)>> {
    let mut files = Vec::new();
    for path in paths {
        let Ok(entries) = path.read_dir() else {
            files.push(path.clone());
            continue;
        };
        let mut inside = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        inside.retain(|file| ends_in(file, "world"));
        ensure!(!inside.is_empty(), "{} has no .world file", path.display());
        inside.sort();
        files.extend(inside);
    }
    files
        .iter()
        .map(|file| Ok((file.display().to_string(), read_text(file, World::parse)?)))
        .collect()
}

/// Replaces `file` whole or not at all. It is none of the `inputs`, nor named like a file of another `kind`.
fn write(file: &Path, kind: &str, text: &str, inputs: &[&Path]) -> Result<()> {
    let replace = || {
        ensure!(!inputs.iter().any(|input| files::is_same_file(file, input)), "it is an input");
        let is_misnamed =
            ["phec", "world", "ant"].iter().any(|&other| other != kind && ends_in(file, other));
        ensure!(!is_misnamed && file != "-", "end its name with .{kind}");
        ensure!(file.is_file() || !file.exists(), "it is not a plain file");
        let path = files::resolve(file)?;
        let draft = Draft::of(&path, "part")?;
        draft.file().write_all(text.as_bytes())?;
        Ok(draft.publish()?)
    };
    replace().with_context(|| format!("cannot write {}", file.display()))
}

fn play(
    files: [&Path; 3],
    Options { seed, rounds, json }: Options,
    page: Option<PathBuf>,
) -> Result<()> {
    let (world, brains) =
        (&read_text(files[0], World::parse)?, [&read_brain(files[1])?, &read_brain(files[2])?]);
    let tally = Game::new(world, brains, seed).play(rounds.into()).tally();
    if let Some(file) = page {
        write(&file, "html", &page::page(world, brains, seed, rounds.into())?, &files)?;
    }
    let plain = format!("red_food {}\nblack_food {}", tally.red_food, tally.black_food);
    print(if json { serde_json::to_string(&tally)? } else { plain })
}

fn play_match(
    files: &[PathBuf],
    seeds: u16,
    Options { seed, rounds, json }: Options,
) -> Result<()> {
    let files = files.split_last_chunk().filter(|(worlds, _)| !worlds.is_empty());
    let (worlds, [first, second]) = files.context("a match needs a world and two brains")?;
    let (worlds, brains) = (read_worlds(worlds)?, [&read_brain(first)?, &read_brain(second)?]);
    let seeds = Vec::from_iter((0..seeds.into()).map(|later| seed.wrapping_add(later)));
    let bouts = tournament::play_all(&worlds, brains, &seeds, rounds.into());
    let points = tournament::points(&bouts);
    if json {
        return print(json!({ "points": points, "games": bouts }).to_string());
    }
    for tournament::Bout { world, seed, red, food: [own, other] } in bouts {
        print(format!("{world}, seed {seed}, as {}: {own} to {other}", ["red", "black"][red]))?;
    }
    print(format!(
        "{}: {} points\n{}: {} points",
        first.display(),
        points[0],
        second.display(),
        points[1]
    ))
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Play { world, red, black, options, output } => {
            play([&world, &red, &black], options, output)
        }
        Command::Match { files, seeds, options } => play_match(&files, seeds, options),
        Command::Compile { source, output } => {
            match (read_text(&source, phec::compile)?.to_string(), output) {
                (brain, Some(file)) => write(&file, "ant", &brain, &[&source]),
                (brain, None) => print(brain.trim_end().into()),
            }
        }
        Command::Gradient { world } => print(read_text(&world, gradient::report)?),
    }
}

fn main() -> ExitCode {
    common::exit(run(Command::parse()))
}
