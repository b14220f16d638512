//! Signals stop the search instead of killing the process.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use engine::Run;
use signal_hook::SigId;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};
use signal_hook::flag::{register, register_conditional_default};

use super::machine;
use crate::cli::Failure;

const STOPS: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGUSR1];

pub fn stop_on_signals(run: &Run) -> Result<(), Failure> {
    let stops = heeded().map(|signal| register(signal, run.cancel_flag()));
    // Past a limit on file sizes, the write then fails like any other.
    check(stops.chain([register(SIGXFSZ, Arc::new(AtomicBool::new(false)))]))
}

/// Lets signals kill again, for a write to a pipe that may never be read.
pub fn die_on_signals() -> Result<(), Failure> {
    check(
        heeded()
            .map(|signal| register_conditional_default(signal, Arc::new(AtomicBool::new(true)))),
    )
}

/// The signals that ask for a stop. A hang-up stays ignored under `nohup`.
pub fn heeded() -> impl Iterator<Item = i32> {
    STOPS.into_iter().filter(|&signal| signal != SIGHUP || !machine::is_ignored(signal))
}

fn check(mut registered: impl Iterator<Item = std::io::Result<SigId>>) -> Result<(), Failure> {
    registered
        .try_for_each(|result| result.map(drop))
        .context("cannot handle signals")
        .map_err(Failure::system)
}
