//! Shows that a search is alive: a line that changes on a terminal, and a rare one in a log.

use std::io::{self, IsTerminal};
use std::time::Duration;

use bytesize::ByteSize;
use engine::Progress;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use lander::plan::Record;

use crate::cli::output;

pub const INTERVAL: Duration = Duration::from_millis(100);

const FIRST_LOG_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

pub enum ProgressDisplay {
    Silent,
    Terminal(ProgressBar),
    Log { next_line: Duration },
}

impl ProgressDisplay {
    pub fn new(quiet: bool) -> ProgressDisplay {
        if quiet {
            ProgressDisplay::Silent
        } else if io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
            ProgressDisplay::Terminal(ProgressBar::new_spinner().with_style(style))
        } else {
            ProgressDisplay::Log { next_line: FIRST_LOG_LINE }
        }
    }

    pub fn show(&mut self, progress: Progress, record: &Record) {
        match self {
            ProgressDisplay::Terminal(spinner) => {
                spinner.set_message(describe(progress, record));
                spinner.tick();
            }
            ProgressDisplay::Log { next_line } if progress.elapsed >= *next_line => {
                *next_line = progress.elapsed + progress.elapsed.min(LONGEST_SILENCE);
                output::message(describe(progress, record));
            }
            ProgressDisplay::Log { .. } | ProgressDisplay::Silent => {}
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let ProgressDisplay::Terminal(spinner) = self {
            spinner.finish_and_clear();
        }
    }
}

fn describe(progress: Progress, record: &Record) -> String {
    let best = record.cost().map_or("no flight yet".into(), |cost| format!("best {cost}"));
    let gap = record.gap().map_or(String::new(), |gap| format!(" (gap {:.1}%)", 100.0 * gap));
    let left =
        record.time_left(progress).map(|left| format!(", about {} left", HumanDuration(left)));
    format!(
        "{} s: {}{best}, none below {}{gap}{}, {} states, {}",
        progress.elapsed.as_secs(),
        record.method().map_or(String::new(), |(method, _)| format!("{method}, ")),
        record.lower_bound(),
        left.unwrap_or_default(),
        HumanCount(progress.states),
        ByteSize(progress.memory_bytes),
    )
}
