//! A maze in one row of numbers. From the first cell, jump left or right by the number under you,
//! and reach the last.
//!
//!     cargo run -p engine --example tweetmaze -- 7 3 4 7 7 3 7 2 5 8 4 9 3 4 2 0
//!
//! With `--trace FILE` first, it writes a CSV of its queue and memory over time. A long row can
//! come from standard input, as `-`.

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use engine::{Cost, Outcome, Problem, Run, Trace};

struct Maze {
    jumps: Vec<usize>,
}

impl Problem for Maze {
    type State = usize;

    fn start(&self) -> usize {
        0
    }

    fn successors(&self, &cell: &usize, mut visit: impl FnMut(usize, Cost)) {
        let jump = self.jumps[cell];
        let landings = [cell.checked_sub(jump), cell.checked_add(jump)].into_iter().flatten();
        landings.filter(|&next| next < self.jumps.len()).for_each(|next| visit(next, 1));
    }

    fn is_goal(&self, &cell: &usize) -> bool {
        cell + 1 == self.jumps.len()
    }
}

/// The cells of a shortest way through the maze that `words` spell out.
fn solve(words: &str, trace: impl Write + Send) -> Result<String, Box<dyn Error>> {
    let number = |word: &str| word.parse().map_err(|_| format!("{word:?} is not a whole number"));
    let jumps = words.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    if jumps.is_empty() {
        return Err("usage: tweetmaze [--trace FILE] NUMBER...".into());
    }
    let (maze, run) = (Maze { jumps }, Run::default());
    let mut trace = Trace::new(trace, &["jumps"])?;
    trace.sample(run.progress(), &[None]);
    let observer = |progress: engine::Progress| trace.sample(progress, &[Some(progress.cost)]);
    let outcome = run.observe(Duration::from_millis(1), observer, || engine::solve(&maze, &run));
    trace.finish(run.progress(), &[Some(run.progress().cost)])?;
    match outcome {
        Outcome::Solved(path) => {
            Ok(path.states.iter().map(usize::to_string).collect::<Vec<_>>().join(" "))
        }
        Outcome::Impossible => Err("the last cell cannot be reached".into()),
        Outcome::Stopped { reason, .. } => Err(reason.into()),
    }
}

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (trace, row): (Box<dyn Write + Send>, _) = match arguments {
        [option, file, row @ ..] if option == "--trace" => {
            (Box::new(File::create(file).map_err(|error| format!("{file}: {error}"))?), row)
        }
        row => (Box::new(io::sink()), row),
    };
    let words = if row == ["-"] { io::read_to_string(io::stdin())? } else { row.join(" ") };
    Ok(writeln!(io::stdout(), "{}", solve(&words, trace)?)?)
}

fn main() -> ExitCode {
    let result = run(&std::env::args().skip(1).collect::<Vec<_>>());
    result
        .inspect_err(|error| eprintln!("tweetmaze: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    fn solve(words: &str) -> String {
        super::solve(words, std::io::sink()).unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn finds_the_known_paths() {
        assert_eq!(solve("7 3 4 7 7 3 7 2 5 8 4 9 3 4 2 0"), "0 7 5 8 3 10 14 12 15");
        assert_eq!(solve("8 8 6 2 2 2 7 5 4 2 5 1 5 1 9 0"), "0 8 4 6 13 14 5 3 1 9 11 10 15");
    }

    #[test]
    fn says_why_there_is_no_path() {
        assert!(solve("2 1 2 0").contains("cannot be reached"));
        assert!(solve("2 x").contains("\"x\""));
        assert!(solve("").contains("usage"));
    }

    #[test]
    fn the_trace_ends_with_the_states_and_the_jumps() {
        let mut trace = Vec::new();
        super::solve("1 1 1 0", &mut trace).unwrap();
        let trace = String::from_utf8(trace).unwrap();
        assert!(
            trace.starts_with("seconds,resident_bytes,") && trace.ends_with(",4,3\n"),
            "{trace}"
        );
    }
}
