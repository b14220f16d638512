//! The table of a sweep, with a line for each run.

use bytesize::ByteSize;

use crate::cli::measure::Column::{Number, Text};
use crate::cli::measure::{Job, Row, Table, cell};

pub struct Listing {
    table: Table<11>,
    names_maps: bool,
}

impl Listing {
    pub fn new<'a>(jobs: impl Iterator<Item = &'a Job>, names_maps: bool) -> Listing {
        let widths = jobs.map(|job| job.label(names_maps).chars().count());
        let table = Table([
            Text("settings", widths.fold("settings".len(), usize::max)),
            Number("round", 6),
            Text("status", 9),
            Number("cost", 7),
            Number("bound", 7),
            Number("seconds", 9),
            Number("cpu", 9),
            Number("memory", 10),
            Number("spilled", 10),
            Text("ran", 18),
            Text("note", 0),
        ]);
        Listing { table, names_maps }
    }

    pub fn heading(&self) -> String {
        self.table.heading()
    }

    pub fn row(&self, Row { round, job, outcome }: &Row) -> String {
        let label = Some(job.label(self.names_maps)).filter(|label| !label.is_empty());
        let ran = outcome.method.zip(outcome.store).zip(outcome.threads);
        let status = serde_json::to_value(outcome.status).unwrap_or_default();
        let time = |seconds: Option<f64>| cell(seconds.map(|seconds| format!("{seconds:.3}")));
        self.table.line([
            label.unwrap_or("defaults".into()),
            round.to_string(),
            status.as_str().unwrap_or_default().into(),
            cell(outcome.cost),
            cell(outcome.lower_bound),
            time(outcome.seconds),
            time(outcome.cpu_seconds),
            cell(outcome.peak_memory_bytes.map(ByteSize)),
            cell(outcome.spilled_bytes.map(ByteSize)),
            cell(ran.map(|((method, store), threads)| format!("{method} {store} x{threads}"))),
            outcome.trouble().unwrap_or_default(),
        ])
    }
}
