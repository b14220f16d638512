//! Turns the `--trace` file of `solve` into a chart.

use std::io::Read;

use anyhow::{Context, ensure};
use bytesize::{ByteSize, MIB};
use lander::formats::PlainText;
use serde::Deserialize;

use super::chart::{Chart, Panel, Scale, Series};
use crate::cli::Failure;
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
    Ok(Chart {
        title: source.to_string(),
        subtitle: "Memory and frontier over time".into(),
        panels: vec![panel("memory, MiB", memory), panel("frontier, MiB", frontier)],
    })
}

fn read_samples(file: impl Read) -> anyhow::Result<Vec<Sample>> {
    let mut bytes = Vec::new();
    PlainText::new(file).take(MAX_BYTES).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < MAX_BYTES, "it is larger than {}", ByteSize(MAX_BYTES));
    let text = String::from_utf8_lossy(&bytes);
    let is_header = |line: &str| line.contains("seconds") && line.contains("resident_bytes");
    let title_lines = text.lines().position(is_header).unwrap_or(0);
    // A title's lines are only emptied, so that a fault keeps its line number.
    let table: String = (text.split_inclusive('\n').enumerate())
        .map(|(above, line)| if above < title_lines { "\n" } else { line })
        .collect();
    let samples: Vec<Sample> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().collect::<Result<_, _>>()?;
    ensure!(!samples.is_empty(), "it has no rows");
    let is_timely = |sample: &Sample| (0.0..MAX_SECONDS).contains(&sample.seconds);
    ensure!(samples.iter().all(is_timely), "it has an impossible time");
    Ok(samples)
}
