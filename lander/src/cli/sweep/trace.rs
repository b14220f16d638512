//! Turns the `--trace` file of `solve` into a chart.

use std::io::Read;

use anyhow::{Context, ensure};
use bytesize::{ByteSize, MIB};
use lander::formats::PlainText;
use serde::Deserialize;

use crate::cli::Failure;
use crate::cli::measure::chart::{Chart, Panel, Point, Scale, Series};
use crate::cli::source::Source;

/// Rows thin out with time, so a year's trace is far smaller than this.
const MAX_BYTES: u64 = 8 * MIB;
const MAX_SECONDS: f64 = 1e10;

#[derive(Deserialize)]
struct Sample {
    seconds: f64,
    resident_bytes: u64,
    spilled_bytes: u64,
    frontier_bytes: u64,
    /// These two may be empty, or have no column.
    best_cost: Option<u64>,
    lower_bound: Option<u64>,
}

pub fn chart(source: &Source) -> Result<Chart, Failure> {
    let samples = read_samples(source.read(Ok)?)
        .with_context(|| format!("{source} is no trace from `lander solve --trace`"))
        .map_err(Failure::bad_input)?;
    let series = |name: &str, bytes: fn(&Sample) -> u64| Series {
        name: name.into(),
        line: samples.iter().map(|at| (at.seconds, bytes(at) as f64 / MIB as f64)).collect(),
        ..Series::default()
    };
    let panel =
        |y, series| Panel { x: ("seconds", Scale::FromZero), y: (y, Scale::FromZero), series };
    let memory = vec![
        series("resident", |sample| sample.resident_bytes),
        series("spilled", |sample| sample.spilled_bytes),
    ];
    let frontier = vec![series("frontier", |sample| sample.frontier_bytes)];
    let mut costs = vec![
        staircase("best cost", &samples, |sample| sample.best_cost),
        staircase("lower bound", &samples, |sample| sample.lower_bound),
    ];
    costs.retain(|series| !series.line.is_empty());
    let subtitle = if costs.is_empty() { "Memory" } else { "Cost, memory" };
    let mut panels =
        vec![panel("cost", costs), panel("memory, MiB", memory), panel("frontier, MiB", frontier)];
    panels.retain(|panel| !panel.series.is_empty());
    let subtitle = format!("{subtitle} and frontier over time");
    Ok(Chart { title: source.to_string(), subtitle, panels })
}

/// A cost holds until the next one is found, so its line has no slopes.
fn staircase(name: &str, samples: &[Sample], cost: fn(&Sample) -> Option<u64>) -> Series {
    let mut line: Vec<Point> = Vec::new();
    for (seconds, cost) in samples.iter().filter_map(|at| Some((at.seconds, cost(at)? as f64))) {
        line.extend(line.last().map(|&(_, before)| (seconds, before)));
        line.push((seconds, cost));
    }
    Series { name: name.into(), line, ..Series::default() }
}

fn read_samples(file: impl Read) -> anyhow::Result<Vec<Sample>> {
    let mut bytes = Vec::new();
    PlainText::new(file).take(MAX_BYTES).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < MAX_BYTES, "it is larger than {}", ByteSize(MAX_BYTES));
    // No cell of a trace has a separator in it, so a spreadsheet's can stand for commas.
    let text = String::from_utf8_lossy(&bytes).to_ascii_lowercase().replace([';', '\t'], ",");
    let is_header = |line: &str| line.contains("seconds") && line.contains("resident_bytes");
    let title_lines = text.lines().position(is_header).unwrap_or(0);
    let is_blank = |line: &str| line.chars().all(|letter| letter == ',' || letter.is_whitespace());
    // Such lines are only emptied, so that a fault keeps its line number.
    let table: String = (text.split_inclusive('\n').enumerate())
        .map(|(above, line)| if above < title_lines || is_blank(line) { "\n" } else { line })
        .collect();
    let samples: Vec<Sample> = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes())
        .deserialize()
        .collect::<Result<_, _>>()?;
    ensure!(!samples.is_empty(), "it has no rows");
    let is_timely = |sample: &Sample| (0.0..MAX_SECONDS).contains(&sample.seconds);
    ensure!(samples.iter().all(is_timely), "it has an impossible time");
    Ok(samples)
}
