//! The table on standard output. Its widths are set first, so that each row can follow its run.

use bytesize::ByteSize;

use super::row::Row;
use super::settings::Settings;

pub struct Table {
    settings_width: usize,
}

impl Table {
    pub fn new(combinations: &[Settings]) -> Table {
        let widths = combinations.iter().map(|settings| settings.label().len());
        Table { settings_width: widths.fold("settings".len(), usize::max) }
    }

    pub fn heading(&self) -> String {
        self.line(&[
            "settings", "round", "status", "cost", "bound", "seconds", "memory", "spilled", "ran",
            "note",
        ])
    }

    pub fn row(&self, Row { round, settings, outcome }: &Row) -> String {
        let label = Some(settings.label()).filter(|label| !label.is_empty());
        let ran = outcome.method.zip(outcome.store).zip(outcome.threads);
        let stop = outcome.stop_reason.as_ref().filter(|_| !outcome.is_finished());
        let status = serde_json::to_value(outcome.status).unwrap_or_default();
        let note = outcome.note.clone().or(stop.map(|reason| format!("stopped by {reason}")));
        self.line(&[
            label.as_deref().unwrap_or("defaults"),
            &round.to_string(),
            status.as_str().unwrap_or_default(),
            &cell(outcome.cost),
            &cell(outcome.lower_bound),
            &cell(outcome.seconds.map(|seconds| format!("{seconds:.3}"))),
            &cell(outcome.peak_memory_bytes.map(ByteSize)),
            &cell(outcome.spilled_bytes.map(ByteSize)),
            &cell(ran.map(|((method, store), threads)| format!("{method} {store} x{threads}"))),
            &note.unwrap_or_default(),
        ])
    }

    fn line(&self, cells: &[&str; 10]) -> String {
        let [settings, round, status, cost, bound, seconds, memory, spilled, ran, note] = cells;
        let width = self.settings_width;
        let line = format!(
            "{settings:width$}  {round:>5}  {status:9} {cost:>7} {bound:>7} {seconds:>9} \
             {memory:>10} {spilled:>10}  {ran:18} {note}"
        );
        line.trim_end().into()
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}
