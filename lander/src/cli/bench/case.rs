//! One case of a suite: a map, the options of `solve`, and the answer.

use std::ffi::OsString;
use std::iter::successors;

use lander::formats::MapText;
use lander::generate::{Recipe, Style};

use crate::cli::Failure;
use crate::cli::measure::{Job, Launcher, Outcome, RunStatus, Settings, cell};

/// The most that `solve` takes.
const MAX_THREADS: usize = 1024;
/// By how much a flight without a proof may be dearer than the known one, since later versions
/// will find other flights.
const TOLERANCE_PERCENT: u64 = 5;

pub struct Case {
    pub name: &'static str,
    /// The width, the height and the targets of a generated cave.
    pub cave: (u32, u32, u32),
    pub options: &'static str,
    pub threads: Threads,
    pub answer: Answer,
}

#[derive(Clone, Copy)]
pub enum Threads {
    All,
    /// 1, 2, 4 and so on, and then all.
    Doubling,
    /// For a fixed cap, since each thread takes some of it.
    AtMost(usize),
}

#[derive(Clone, Copy)]
pub enum Answer {
    Optimum(u64),
    /// No flight costs less than `bound`, and one is known that costs `known`.
    Between {
        bound: u64,
        known: u64,
    },
}

impl Case {
    pub fn launcher(&self, shared_options: &[OsString]) -> Result<Launcher, Failure> {
        let (width, height, targets) = self.cave;
        let recipe = Recipe { width, height, targets, seed: 1, style: Style::Caves };
        let map = MapText(&recipe.generate().map_err(Failure::system)?).to_string();
        Ok(Launcher::of_text(&map)?.with(self.options.split(' ')).with(shared_options))
    }

    /// The maps of these jobs have the name of the case.
    pub fn jobs(&self, cores: usize) -> impl Iterator<Item = Job> {
        self.threads.counts(cores).map(|threads| Job {
            map: self.name.into(),
            settings: Settings { threads: Some(threads as u16), ..Settings::default() },
            ..Job::default()
        })
    }
}

impl Threads {
    fn counts(self, cores: usize) -> impl Iterator<Item = usize> {
        let all = cores.min(MAX_THREADS);
        let (first, last) = match self {
            Threads::All => (all, all),
            Threads::Doubling => (1, all),
            Threads::AtMost(most) => (all.min(most), all.min(most)),
        };
        successors(Some(first), move |&count| (count < last).then(|| last.min(2 * count)))
    }
}

impl Answer {
    /// What is wrong with a run, if anything is.
    pub fn fault(self, run: &Outcome) -> Option<String> {
        let (cost, bound) = (cell(run.cost), cell(run.lower_bound));
        run.trouble().or_else(|| match self {
            Answer::Optimum(optimum) => {
                let is_right = run.status == RunStatus::Optimal && run.cost == Some(optimum);
                (!is_right).then(|| format!("wrong: cost {cost} and bound {bound}, not {optimum}"))
            }
            Answer::Between { bound: least, known } => {
                let costs = least..=known + known * TOLERANCE_PERCENT / 100;
                let is_right = run.cost.is_some_and(|cost| costs.contains(&cost))
                    && run.lower_bound <= Some(known);
                let expected = format!("a cost in {costs:?} and a bound of at most {known}");
                (!is_right).then(|| format!("wrong: cost {cost} and bound {bound}, not {expected}"))
            }
        })
    }
}
