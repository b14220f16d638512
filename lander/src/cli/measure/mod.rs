//! Measuring `solve`: what `sweep` and `bench` share.

pub mod chart;
mod job;
mod launcher;
mod machine;
mod row;
mod runner;
mod sample;
mod table;

pub use self::job::{Job, Settings, Variant};
pub use self::launcher::Launcher;
pub use self::machine::{Machine, now};
pub use self::row::{Outcome, Row, RunStatus};
pub use self::runner::Runner;
pub use self::sample::Sample;
pub use self::table::{Column, Table, cell};
