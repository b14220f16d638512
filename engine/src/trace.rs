//! A run's progress as CSV.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Duration;

use crate::Progress;
use crate::memory::resident_bytes;

const COLUMNS: [&str; 5] =
    ["seconds", "resident_bytes", "spilled_bytes", "frontier_bytes", "states"];
/// Bounds what is read at once of a file that turns out to be no trace.
const LONGEST_ROW: u64 = 64 << 10;

/// Writes rows of time, the process's resident memory, spill, frontier and states, followed by the
/// caller's own columns. Feed it from [`Run::observe`](crate::Run::observe).
///
/// A failure to write ends the trace but not the search. [`Trace::finish`] reports it.
pub struct Trace<W> {
    writer: io::Result<W>,
    next_row: Duration,
    /// The time and the states of the runs before this one.
    earlier: (Duration, u64),
}

impl Trace<File> {
    /// Goes on with the trace at `path`, counting time and states on from its last whole row. A
    /// half-written row is dropped. A file that is missing or has other columns starts anew.
    pub fn resume(path: &Path, own_columns: &[&str]) -> io::Result<Trace<File>> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        let (mut reader, header) = (BufReader::new(&file), header(own_columns));
        let mut next_line = || {
            let mut line = Vec::new();
            reader.by_ref().take(LONGEST_ROW).read_until(b'\n', &mut line).map(|_| line)
        };
        if next_line()? != header.as_bytes() {
            file.set_len(0)?;
            return Trace::new(file, own_columns);
        }
        let (mut read, mut whole, mut earlier) = (header.len(), header.len(), Default::default());
        while let line = next_line()?
            && !line.is_empty()
        {
            read += line.len();
            if let Some(counts) = time_and_states(&line) {
                (whole, earlier) = (read, counts);
            }
        }
        file.set_len(whole as u64)?;
        Ok(Trace { writer: Ok(file), next_row: Duration::ZERO, earlier })
    }
}

fn header(own_columns: &[&str]) -> String {
    [&COLUMNS, own_columns].concat().join(",") + "\n"
}

fn time_and_states(row: &[u8]) -> Option<(Duration, u64)> {
    let mut cells = str::from_utf8(row).ok()?.strip_suffix('\n')?.split(',');
    let time = Duration::try_from_secs_f64(cells.next()?.parse().ok()?).ok()?;
    Some((time, cells.nth(COLUMNS.len() - 2)?.parse().ok()?))
}

impl<W: Write> Trace<W> {
    /// Writes the header.
    pub fn new(mut writer: W, own_columns: &[&str]) -> io::Result<Trace<W>> {
        writer.write_all(header(own_columns).as_bytes())?;
        Ok(Trace { writer: Ok(writer), next_row: Duration::ZERO, earlier: Default::default() })
    }

    /// Adds a row if one is due. They thin out with time, so that a week's run stays a small file.
    pub fn sample(&mut self, progress: Progress, own: &[Option<u64>]) {
        if progress.elapsed >= self.next_row {
            let pause = progress.elapsed.saturating_add(self.earlier.0) / 1000;
            self.next_row = progress.elapsed + pause;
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
        let (elapsed, states) =
            (elapsed.saturating_add(self.earlier.0), states.saturating_add(self.earlier.1));
        let numbers = [resident_bytes(), spilled_bytes, frontier_bytes, states].map(Some);
        let cell = |number: &Option<u64>| number.map_or(String::new(), |n| n.to_string());
        let cells: Vec<String> = numbers.iter().chain(own).map(cell).collect();
        let row = format!("{:.3},{}\n", elapsed.as_secs_f64(), cells.join(","));
        if let Ok(Err(error)) = self.writer.as_mut().map(|writer| writer.write_all(row.as_bytes()))
        {
            self.writer = Err(error);
        }
    }
}
