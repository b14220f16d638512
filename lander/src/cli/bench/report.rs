//! All that one run of a suite has measured, as a file and as a table.

use std::fmt;
use std::io::Read;

use anyhow::{Context, ensure};
use bytesize::{ByteSize, MIB};
use engine::memory::Spill;
use itertools::Itertools;
use lander::formats::PlainText;
use lander::plan::VectorForm;
use lander::render::fitted;
use serde::{Deserialize, Serialize};

use super::case::Case;
use crate::cli::Failure;
use crate::cli::destination::Destination;
use crate::cli::measure::Column::{Number, Text};
use crate::cli::measure::{Machine, Outcome, Row, Sample, Table, cell, now};
use crate::cli::source::Source;
use crate::cli::system::machine::device_and_file_system;

/// The most rounds on the most cores take less.
const MAX_BYTES: u64 = 4 * MIB;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub suite: String,
    started: String,
    pub machine: Machine,
    vectors: String,
    spill_disk: Disk,
    /// Case by case, with the fewest threads first.
    pub results: Vec<Measured>,
}

#[derive(Serialize, Deserialize)]
struct Disk {
    directory: String,
    device: Option<String>,
    file_system: Option<String>,
    usable_bytes: u64,
}

/// All the rounds of one case on one number of threads.
#[derive(Serialize, Deserialize)]
pub struct Measured {
    pub case: String,
    pub threads: u16,
    cost: Option<u64>,
    /// What was wrong with the first run that failed its check. There are then no times.
    pub fault: Option<String>,
    pub seconds: Option<Sample>,
    cpu_seconds: Option<Sample>,
    peak_memory_bytes: Option<u64>,
    spilled_bytes: Option<u64>,
}

impl Measured {
    fn of(case: &Case, threads: u16, runs: &[&Outcome]) -> Measured {
        let fault = runs.iter().find_map(|run| case.answer.fault(run));
        let sample = |time: fn(&&Outcome) -> _| {
            Sample::of(runs.iter().filter_map(time)).filter(|_| fault.is_none())
        };
        let most = |figure: fn(&&Outcome) -> Option<u64>| runs.iter().filter_map(figure).max();
        Measured {
            case: case.name.into(),
            threads,
            cost: most(|run| run.cost),
            seconds: sample(|run| run.seconds),
            cpu_seconds: sample(|run| run.cpu_seconds),
            peak_memory_bytes: most(|run| run.peak_memory_bytes),
            spilled_bytes: most(|run| run.spilled_bytes),
            fault,
        }
    }

    pub fn median(&self) -> Option<f64> {
        self.seconds.as_ref().map(|seconds| seconds.median)
    }
}

impl Report {
    pub fn new(suite: &str, vectors: VectorForm, spill: &Spill) -> Report {
        let (device, file_system) = device_and_file_system(&spill.directory).unzip();
        Report {
            suite: suite.into(),
            started: now(),
            machine: Machine::this_one(),
            vectors: vectors.to_string(),
            spill_disk: Disk {
                directory: spill.directory.display().to_string(),
                device,
                file_system,
                usable_bytes: spill.limit,
            },
            results: Vec::new(),
        }
    }

    /// Sums up all the `rows` so far.
    pub fn update(&mut self, cases: &[Case], rows: &[Row]) {
        let results = cases.iter().flat_map(|case| {
            let own = rows.iter().filter(|row| row.job.map == case.name);
            let runs = own.filter_map(|row| Some((row.job.settings.threads?, &row.outcome)));
            let by_threads = runs.into_group_map().into_iter().sorted_by_key(|group| group.0);
            by_threads.map(|(threads, runs)| Measured::of(case, threads, &runs))
        });
        self.results = results.collect();
    }

    pub fn save(&self, file: &Destination) -> Result<(), Failure> {
        file.replace(|file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }

    pub fn read(source: &Source) -> Result<Report, Failure> {
        let parse = |file| {
            let mut bytes = Vec::new();
            PlainText::new(file).take(MAX_BYTES).read_to_end(&mut bytes)?;
            ensure!((bytes.len() as u64) < MAX_BYTES, "it is larger than {}", ByteSize(MAX_BYTES));
            Ok(serde_json::from_slice(&bytes)?)
        };
        parse(source.read(Ok)?)
            .with_context(|| format!("{source} is no file from `lander bench -o`"))
            .map_err(Failure::bad_input)
    }

    /// The results of each case.
    pub fn cases(&self) -> impl Iterator<Item = &[Measured]> {
        self.results.chunk_by(|a, b| a.case == b.case)
    }

    /// How many times as fast as one thread `result` is, if that was measured.
    pub fn speedup(&self, result: &Measured) -> Option<f64> {
        let alone = self.results.iter().find(|it| it.case == result.case && it.threads == 1)?;
        Some(alone.median()? / result.median()?)
    }

    /// The machine and the build, on one line.
    pub fn label(&self) -> String {
        let Machine { program, commit, total_memory_bytes, .. } = &self.machine;
        let (machine, memory) = (self.machine.label(), cell(total_memory_bytes.map(ByteSize)));
        let commit = commit.as_deref().unwrap_or("unknown commit");
        fitted(&format!("{machine}, {}, {memory}; {program} ({commit})", self.vectors), 200)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = Table([
            Text("case", 8),
            Number("threads", 7),
            Number("cost", 7),
            Number("seconds", 9),
            Number("spread", 7),
            Number("speedup", 8),
            Number("cpu", 9),
            Number("memory", 10),
            Number("spilled", 10),
            Text("note", 0),
        ]);
        let Disk { directory, device, file_system, .. } = &self.spill_disk;
        let (device, file_system) = (cell(device.as_ref()), cell(file_system.as_ref()));
        writeln!(f, "{}", self.label())?;
        writeln!(f, "suite {}, spilling to {directory} ({file_system} on {device})\n", self.suite)?;
        write!(f, "{}", table.heading())?;
        for result in &self.results {
            let line = table.line([
                result.case.clone(),
                result.threads.to_string(),
                cell(result.cost),
                cell(result.median().map(|seconds| format!("{seconds:.3}"))),
                cell(result.seconds.as_ref().map(|it| format!("{:.0}%", 100.0 * it.spread))),
                cell(self.speedup(result).map(|speedup| format!("{speedup:.2}"))),
                cell(result.cpu_seconds.as_ref().map(|it| format!("{:.3}", it.median))),
                cell(result.peak_memory_bytes.map(ByteSize)),
                cell(result.spilled_bytes.map(ByteSize)),
                result.fault.clone().unwrap_or_default(),
            ]);
            write!(f, "\n{line}")?;
        }
        Ok(())
    }
}
