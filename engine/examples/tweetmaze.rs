//! A maze in one row of numbers. From the first cell, jump left or right by the number under you,
//! and reach the last.
//!
//!     cargo run -p engine --example tweetmaze -- 7 3 4 7 7 3 7 2 5 8 4 9 3 4 2 0

use std::process::ExitCode;

use engine::store::HashStore;
use engine::{Cost, Outcome, Problem, Run, best_first};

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
fn solve(words: &str) -> Result<String, String> {
    let number = |word: &str| word.parse().map_err(|_| format!("{word:?} is not a whole number"));
    let jumps = words.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    if jumps.is_empty() {
        return Err("usage: tweetmaze NUMBER...".into());
    }
    let run = Run::default();
    match best_first(&Maze { jumps }, &mut HashStore::new(&run), &run) {
        Outcome::Solved(path) => {
            Ok(path.states.iter().map(usize::to_string).collect::<Vec<_>>().join(" "))
        }
        Outcome::Impossible => Err("the last cell cannot be reached".into()),
        Outcome::Stopped { reason, .. } => Err(reason.to_string()),
    }
}

fn main() -> ExitCode {
    match solve(&std::env::args().skip(1).collect::<Vec<_>>().join(" ")) {
        Ok(path) => println!("{path}"),
        Err(message) => {
            eprintln!("tweetmaze: {message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests {
    use super::solve;

    #[test]
    fn finds_the_known_paths() {
        assert_eq!(solve("7 3 4 7 7 3 7 2 5 8 4 9 3 4 2 0").unwrap(), "0 7 5 8 3 10 14 12 15");
        let longer = solve("8 8 6 2 2 2 7 5 4 2 5 1 5 1 9 0").unwrap();
        assert_eq!(longer, "0 8 4 6 13 14 5 3 1 9 11 10 15");
    }

    #[test]
    fn says_why_there_is_no_path() {
        assert!(solve("2 1 2 0").unwrap_err().contains("cannot be reached"));
        assert!(solve("2 x").unwrap_err().contains("\"x\""));
        assert!(solve("").unwrap_err().contains("usage"));
    }
}
