//! Turns the rows of a sweep into a chart.

use super::results::Results;
use crate::cli::measure::chart::{Chart, Dot, Panel, Point, Scale, Series};
use crate::cli::measure::{Job, Outcome, Row, Sample, Settings};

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

    /// Parts a job into what a curve keeps, and the setting that changes along it.
    fn split(self, job: &Job) -> (Job, Settings) {
        let (mut kept, mut changing) = (job.settings, Settings::default());
        match (self, kept.beam) {
            (Axes::TimeMemory, _) => changing.memory = kept.memory.take(),
            (Axes::CostTime, Some(_)) => changing.beam = kept.beam.take(),
            (Axes::CostTime, None) => changing.window = kept.window.take(),
        }
        (Job { settings: kept, ..job.clone() }, changing)
    }
}

pub fn chart(results: &Results, axes: Option<Axes>, names_maps: bool) -> Chart {
    let Results { setup, machine, runs } = results;
    let mut all = runs.iter().map(|row| row.job.settings);
    let trades_cost = all.any(|settings| settings.window.or(settings.beam).is_some());
    let axes = axes.unwrap_or(if trades_cost { Axes::CostTime } else { Axes::TimeMemory });
    let drawn = runs.iter().filter(|row| axes.point(&row.outcome).is_some());
    let curves = grouped(drawn, |row| axes.split(&row.job).0);
    let series = curves.iter().map(|(kept, rows)| curve(axes, kept.label(names_maps), rows));
    let (x, y) = match axes {
        Axes::TimeMemory => (("peak memory", Scale::DoublingBytes), ("seconds", Scale::FromZero)),
        Axes::CostTime => (("seconds", Scale::FromZero), ("cost", Scale::Whole)),
    };
    Chart {
        title: format!("{} {}", setup.map, setup.options),
        subtitle: machine.label(),
        panels: vec![Panel { x, y, series: series.collect() }],
    }
}

/// A dot for each run, and a line through the medians of the repeats.
fn curve(axes: Axes, name: String, rows: &[&Row]) -> Series {
    let dots = rows.iter().filter_map(|row| {
        let caveat = (!row.outcome.is_finished()).then_some("stopped before its end");
        Some(Dot { at: axes.point(&row.outcome)?, caveat })
    });
    let mut steps = grouped(rows.iter().copied(), |row| axes.split(&row.job).1);
    steps.sort_by_key(|(step, _)| (step.memory, step.window, step.beam));
    let (mut line, mut labels) = (Vec::new(), Vec::new());
    for (step, repeats) in steps {
        let points = repeats.iter().filter_map(|row| axes.point(&row.outcome));
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.unzip();
        let Some((x, y)) = Sample::of(xs).zip(Sample::of(ys)) else { continue };
        let middle = (x.median, y.median);
        line.push(middle);
        labels.push((middle, step.label()));
    }
    let name = Some(name).filter(|name| !name.is_empty()).unwrap_or("runs".into());
    Series { name, line, dots: dots.collect(), labels }
}

/// The groups come in the order of their first rows.
fn grouped<'a, Key: PartialEq>(
    rows: impl Iterator<Item = &'a Row>,
    key: impl Fn(&Row) -> Key,
) -> Vec<(Key, Vec<&'a Row>)> {
    let mut groups: Vec<(Key, Vec<&Row>)> = Vec::new();
    for row in rows {
        match groups.iter_mut().find(|(known, _)| *known == key(row)) {
            Some((_, group)) => group.push(row),
            None => groups.push((key(row), vec![row])),
        }
    }
    groups
}
