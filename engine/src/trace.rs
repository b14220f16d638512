//! A run's progress as CSV.

use std::io::{self, Write};
use std::time::Duration;

use crate::Progress;
use crate::memory::resident_bytes;

/// Writes rows of time, the process's resident memory, spill, frontier and states, followed by the
/// caller's own columns. Feed it from [`Run::observe`](crate::Run::observe).
///
/// A failure to write ends the trace but not the search. [`Trace::finish`] reports it.
pub struct Trace<W> {
    writer: io::Result<W>,
    next_row: Duration,
}

impl<W: Write> Trace<W> {
    /// Writes the header.
    pub fn new(mut writer: W, own_columns: &[&str]) -> io::Result<Trace<W>> {
        let columns = ["seconds", "resident_bytes", "spilled_bytes", "frontier_bytes", "states"];
        writeln!(writer, "{}", [&columns, own_columns].concat().join(","))?;
        Ok(Trace { writer: Ok(writer), next_row: Duration::ZERO })
    }

    /// Adds a row if one is due. They thin out with time, so that a week's run stays a small file.
    pub fn sample(&mut self, progress: Progress, own: &[Option<u64>]) {
        if progress.elapsed >= self.next_row {
            self.next_row = progress.elapsed + progress.elapsed / 1000;
            self.add_row(progress, own);
        }
    }

    /// Adds the last row.
    pub fn finish(mut self, progress: Progress, own: &[Option<u64>]) -> io::Result<()> {
        self.add_row(progress, own);
        self.writer?.flush()
    }

    fn add_row(&mut self, progress: Progress, own: &[Option<u64>]) {
        let Progress { elapsed, spilled_bytes, frontier_bytes, states, .. } = progress;
        let numbers = [resident_bytes(), spilled_bytes, frontier_bytes, states].map(Some);
        let cell =
            |number: &Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let cells: Vec<String> = numbers.iter().chain(own).map(cell).collect();
        let row = format!("{:.3},{}\n", elapsed.as_secs_f64(), cells.join(","));
        if let Ok(Err(error)) = self.writer.as_mut().map(|writer| writer.write_all(row.as_bytes()))
        {
            self.writer = Err(error);
        }
    }
}
