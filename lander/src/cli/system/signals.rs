//! Signals that ask for a stop, instead of killing the process.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::signal;
use signal_hook::flag::{self, register};

pub fn raise_on_stop(flag: &Arc<AtomicBool>) -> io::Result<()> {
    heeded().try_for_each(|signal| register(signal, Arc::clone(flag)).map(drop))
}

/// Lets signals kill again, for a write to a pipe that may never be read.
pub fn die_on_stop() -> io::Result<()> {
    let always = || Arc::new(AtomicBool::new(true));
    let die_on = |signal| match cfg!(unix) {
        true => flag::register_conditional_default(signal, always()),
        // `signal_hook` knows no default for Ctrl-Break.
        false => flag::register_conditional_shutdown(signal, 128 + signal, always()),
    };
    heeded().try_for_each(|signal| die_on(signal).map(drop))
}

/// Past a limit on file sizes, a write then fails like any other.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    register(signal::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// The signals that ask for a stop. A hang-up stays ignored under `nohup`.
#[cfg(unix)]
pub(super) fn heeded() -> impl Iterator<Item = i32> {
    use signal::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU};

    let hang_up = (!engine::system::process::is_signal_ignored(SIGHUP)).then_some(SIGHUP);
    [SIGINT, SIGTERM, SIGUSR1, SIGXCPU].into_iter().chain(hang_up)
}

/// Ctrl-C and Ctrl-Break.
#[cfg(windows)]
fn heeded() -> impl Iterator<Item = i32> {
    [signal::SIGINT, signal::SIGBREAK].into_iter()
}
