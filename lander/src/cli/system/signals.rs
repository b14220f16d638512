//! Signals that ask for a stop, instead of killing the process.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU, SIGXFSZ};
use signal_hook::flag::{register, register_conditional_default};

use super::machine;

const STOPS: [i32; 5] = [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGXCPU];

pub fn raise_on_stop(flag: &Arc<AtomicBool>) -> io::Result<()> {
    heeded().try_for_each(|signal| register(signal, Arc::clone(flag)).map(drop))
}

/// Lets signals kill again, for a write to a pipe that may never be read.
pub fn die_on_stop() -> io::Result<()> {
    let always = || Arc::new(AtomicBool::new(true));
    heeded().try_for_each(|signal| register_conditional_default(signal, always()).map(drop))
}

/// Past a limit on file sizes, a write then fails like any other.
pub fn survive_file_size_limit() -> io::Result<()> {
    register(SIGXFSZ, Arc::default()).map(drop)
}

/// The signals that ask for a stop. A hang-up stays ignored under `nohup`.
pub(super) fn heeded() -> impl Iterator<Item = i32> {
    STOPS.into_iter().filter(|&signal| signal != SIGHUP || !machine::is_ignored(signal))
}
