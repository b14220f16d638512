//! Turns the `--trace` file of `solve` into a chart.

use std::io::Read;

use anyhow::{Context, ensure};
use bytesize::{ByteSize, MIB};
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
    let mut file = file.take(MAX_BYTES);
    let samples: Result<Vec<Sample>, _> =
        csv::Reader::from_reader(&mut file).deserialize().collect();
    ensure!(file.limit() > 0, "it is larger than {}", ByteSize(MAX_BYTES));
    let samples = samples?;
    ensure!(!samples.is_empty(), "it has no rows");
    let is_timely = |sample: &Sample| (0.0..MAX_SECONDS).contains(&sample.seconds);
    ensure!(samples.iter().all(is_timely), "it has an impossible time");
    Ok(samples)
}
