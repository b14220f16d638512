//! All that a sweep has measured, and the file that keeps it.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::solve_options::SolveOptions;
use crate::cli::destination::{Destination, misnamed};
use crate::cli::measure::{Machine, Row, RunStatus, now};
use crate::cli::{Failure, Status};

#[derive(Debug, Serialize)]
pub struct Results {
    #[serde(flatten)]
    pub setup: Setup,
    pub machine: Machine,
    pub runs: Vec<Row>,
}

/// What all the runs have in common.
#[derive(Debug, Serialize)]
pub struct Setup {
    pub map: String,
    pub options: String,
    started: String,
}

impl Results {
    pub fn new(solve: &SolveOptions) -> Results {
        let words = solve.mission.iter().chain(&solve.fixed).map(|word| word.display().to_string());
        let from = solve.from.as_ref().map(|from| from.path().unwrap_or(Path::new("-")));
        let setup = Setup {
            map: solve.maps.iter().join(", "),
            options: words.chain(from.map(|from| format!("--from={}", from.display()))).join(" "),
            started: now(),
        };
        Results { setup, machine: Machine::this_one(), runs: Vec::new() }
    }

    /// Until a run has been made, the sweep may yet be refused, and must spare earlier files.
    pub fn are_worth_saving(&self) -> bool {
        self.runs.iter().any(|row| row.outcome.status != RunStatus::Skipped)
    }

    /// The exit status of a sweep that no signal stopped.
    pub fn status(&self) -> Status {
        let by_precedence = [
            (RunStatus::Failed, Status::SystemFailed),
            (RunStatus::Optimal, Status::Success),
            (RunStatus::Feasible, Status::Success),
            (RunStatus::NoFlight, Status::NoFlight),
            (RunStatus::Stopped, Status::Stopped),
        ];
        let occurs = |status| self.runs.iter().any(|row| row.outcome.status == status);
        let first = by_precedence.into_iter().find(|&(run, _)| occurs(run));
        first.map_or(Status::BadInput, |(_, all)| all)
    }

    fn write_json(&self, file: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *file, self)?;
        writeln!(file)
    }

    /// Every row has the setup and the machine, so that rows from several sweeps can be mixed.
    fn write_csv(&self, file: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Round {
            round: u16,
        }
        #[derive(Serialize)]
        struct Cpu {
            cpu_seconds: Option<f64>,
        }
        let Setup { options, started, .. } = &self.setup;
        let mut machine = self.machine.clone();
        machine.commit = machine.commit.as_deref().map(as_text);
        let mut csv =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(file);
        for &Row { round, ref job, ref outcome } in &self.runs {
            let setup = Setup {
                map: as_text(&job.map),
                options: as_text(options),
                started: started.clone(),
            };
            let mut outcome = outcome.clone();
            outcome.note = outcome.note.as_deref().map(as_text);
            // New columns go last, for scripts that count them.
            let last = (&job.variant, Cpu { cpu_seconds: outcome.cpu_seconds.take() });
            csv.serialize((Round { round }, job.settings, outcome, setup, &machine, last))?;
        }
        csv.flush()
    }
}

/// Puts an apostrophe before what a spreadsheet might take for a formula, a number or a date.
fn as_text(text: &str) -> String {
    let is_plain = text.is_empty()
        || text.starts_with(char::is_alphabetic)
        || ["/", "./", "../"].iter().any(|start| text.starts_with(start));
    if is_plain { text.into() } else { format!("'{text}") }
}

pub struct ResultsFile {
    file: Destination,
    write: fn(&Results, &mut dyn Write) -> io::Result<()>,
}

impl ResultsFile {
    pub fn new(path: &Path) -> Result<ResultsFile, Failure> {
        let write = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Results::write_csv,
            Some("json") => Results::write_json,
            _ => return Err(misnamed(path, ".csv or .json")),
        };
        Ok(ResultsFile { file: Destination::new(path)?, write })
    }

    /// Saves the rows so far. If that fails, the next call tries again.
    pub fn update(&self, results: &Results) {
        if !self.file.is_stream() && results.are_worth_saving() {
            let _reported_by_the_last_save = self.save(results);
        }
    }

    pub fn save(&self, results: &Results) -> Result<(), Failure> {
        self.file.replace(|file| (self.write)(results, file))
    }
}
