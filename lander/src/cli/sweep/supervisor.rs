//! Runs one process at a time, and hands a stop on to it.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Output};
use std::thread;

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::SIGCHLD;
use signal_hook::iterator::Signals;

use crate::cli::Failure;
use crate::cli::solve::signals::heeded;

pub struct Supervisor {
    signals: Signals,
    is_stopped: bool,
}

impl Supervisor {
    pub fn new() -> Result<Supervisor, Failure> {
        let signals = Signals::new(heeded().chain([SIGCHLD]));
        let signals = signals.context("cannot handle signals").map_err(Failure::system)?;
        Ok(Supervisor { signals, is_stopped: false })
    }

    /// Whether a signal has asked the sweep to end.
    pub fn is_stopped(&mut self) -> bool {
        self.is_stopped |= self.signals.pending().any(|signal| signal != SIGCHLD);
        self.is_stopped
    }

    pub fn run(&mut self, mut command: Command) -> io::Result<Output> {
        let mut child = command.spawn()?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        // A long flight does not fit in a pipe, so the pipes are read while the process runs.
        thread::scope(|scope| {
            let stdout = scope.spawn(|| read_all(stdout));
            let stderr = scope.spawn(|| read_all(stderr));
            Ok(Output {
                status: self.wait_for(&mut child)?,
                stdout: stdout.join().unwrap_or(Ok(Vec::new()))?,
                stderr: stderr.join().unwrap_or(Ok(Vec::new()))?,
            })
        })
    }

    fn wait_for(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if self.signals.wait().any(|signal| signal != SIGCHLD) {
                self.is_stopped = true;
                kill_process(Pid::from_child(child), Signal::TERM)?;
            }
        }
    }
}

fn read_all(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}
