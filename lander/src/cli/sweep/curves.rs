//! Turns the rows of a sweep into a chart.

use itertools::Itertools;

use super::chart::{Chart, Dot, Panel, Point, Scale, Series};
use super::results::Results;
use super::row::{Outcome, Row};
use super::settings::Settings;
use crate::cli::wording::counted;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Axes {
    TimeMemory,
    CostTime,
}

impl Axes {
    fn point(self, outcome: &Outcome) -> Option<Point> {
        Some(match self {
            Axes::TimeMemory => (outcome.peak_memory_bytes? as f64, outcome.seconds?),
            Axes::CostTime => (outcome.seconds?, outcome.cost? as f64),
        })
    }

    /// Parts the settings into those that a curve keeps, and the one that changes along it.
    fn split(self, mut kept: Settings) -> (Settings, Settings) {
        let mut changing = Settings::default();
        match (self, kept.beam) {
            (Axes::TimeMemory, _) => changing.memory = kept.memory.take(),
            (Axes::CostTime, Some(_)) => changing.beam = kept.beam.take(),
            (Axes::CostTime, None) => changing.window = kept.window.take(),
        }
        (kept, changing)
    }
}

pub fn chart(results: &Results, axes: Option<Axes>) -> Chart {
    let Results { setup, machine, runs } = results;
    let trades_cost = runs.iter().any(|row| row.settings.window.or(row.settings.beam).is_some());
    let axes = axes.unwrap_or(if trades_cost { Axes::CostTime } else { Axes::TimeMemory });
    let drawn = runs.iter().filter(|row| axes.point(&row.outcome).is_some());
    let curves = grouped(drawn, |row| axes.split(row.settings).0);
    let series = curves.iter().map(|(kept, rows)| curve(axes, *kept, rows)).collect();
    let (x, y) = match axes {
        Axes::TimeMemory => (("peak memory", Scale::DoublingBytes), ("seconds", Scale::FromZero)),
        Axes::CostTime => (("seconds", Scale::FromZero), ("cost", Scale::Whole)),
    };
    Chart {
        title: format!("{} {}", setup.map, setup.options),
        subtitle: format!("{}, {}", machine.processor, counted(machine.cores as u64, "core")),
        panels: vec![Panel { x, y, series }],
    }
}

/// A dot for each run, and a line through the medians of the repeats.
fn curve(axes: Axes, kept: Settings, rows: &[&Row]) -> Series {
    let dots = rows.iter().filter_map(|row| {
        Some(Dot { at: axes.point(&row.outcome)?, is_cut_short: !row.outcome.is_finished() })
    });
    let mut steps = grouped(rows.iter().copied(), |row| axes.split(row.settings).1);
    steps.sort_by_key(|(step, _)| (step.memory, step.window, step.beam));
    let (mut line, mut labels) = (Vec::new(), Vec::new());
    for (step, repeats) in steps {
        let points = repeats.iter().filter_map(|row| axes.point(&row.outcome));
        let (xs, ys) = points.unzip();
        let middle = (median(xs), median(ys));
        line.push(middle);
        labels.push((middle, step.label()));
    }
    let name = Some(kept.label()).filter(|name| !name.is_empty()).unwrap_or("runs".into());
    Series { name, line, dots: dots.collect(), labels }
}

/// The groups come in the order of their first rows.
fn grouped<'a>(
    rows: impl Iterator<Item = &'a Row>,
    key: impl Fn(&Row) -> Settings,
) -> Vec<(Settings, Vec<&'a Row>)> {
    let mut groups: Vec<(Settings, Vec<&Row>)> = Vec::new();
    for row in rows {
        match groups.iter_mut().find(|(settings, _)| *settings == key(row)) {
            Some((_, group)) => group.push(row),
            None => groups.push((key(row), vec![row])),
        }
    }
    groups
}

/// `values` must not be empty.
fn median(values: Vec<f64>) -> f64 {
    let sorted = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}
