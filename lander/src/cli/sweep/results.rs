//! All that a sweep has measured, and the file that keeps it.

use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use itertools::Itertools;
use serde::Serialize;

use super::machine::Machine;
use super::row::{Row, RunStatus};
use super::solve_options::SolveOptions;
use crate::cli::Failure;
use crate::cli::destination::{Destination, misnamed};
use crate::cli::source::Source;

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
    pub fn new(map: &Source, solve: &SolveOptions) -> Results {
        let words = solve.mission.iter().chain(&solve.fixed).map(|word| word.display().to_string());
        let from = solve.from.as_ref().map(|from| from.path().unwrap_or(Path::new("-")));
        let setup = Setup {
            map: map.to_string(),
            options: words.chain(from.map(|from| format!("--from={}", from.display()))).join(" "),
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        };
        Results { setup, machine: Machine::this_one(), runs: Vec::new() }
    }

    /// Until a run has been made, the sweep may yet be refused, and must spare earlier files.
    pub fn are_worth_saving(&self) -> bool {
        self.runs.iter().any(|row| row.outcome.status != RunStatus::Skipped)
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
        let Setup { map, options, started } = &self.setup;
        let setup =
            Setup { map: as_text(map), options: as_text(options), started: started.clone() };
        let mut csv =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(file);
        for &Row { round, settings, ref outcome } in &self.runs {
            let mut outcome = outcome.clone();
            outcome.note = outcome.note.as_deref().map(as_text);
            csv.serialize((Round { round }, settings, outcome, &setup, &self.machine))?;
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
