//! Runs one process at a time, and sees that a stop reaches it.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

#[cfg(unix)]
use signal_hook::{consts::SIGCHLD, iterator::Signals};

use super::signals;

pub struct Supervisor {
    is_stopped: Arc<AtomicBool>,
    #[cfg(unix)]
    signals: Signals,
}

impl Supervisor {
    pub fn new() -> io::Result<Supervisor> {
        let is_stopped = Arc::default();
        signals::raise_on_stop(&is_stopped)?;
        Ok(Supervisor {
            is_stopped,
            #[cfg(unix)]
            signals: Signals::new(signals::heeded().chain([SIGCHLD]))?,
        })
    }

    /// Whether a signal has asked for a stop.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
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

    #[cfg(unix)]
    fn wait_for(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        use rustix::process::{Pid, Signal, kill_process};

        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if self.signals.wait().any(|signal| signal != SIGCHLD) {
                kill_process(Pid::from_child(child), Signal::TERM)?;
            }
        }
    }

    /// Every process of a console gets its Ctrl-C, so there is nothing to hand on.
    #[cfg(windows)]
    fn wait_for(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        child.wait()
    }
}

fn read_all(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}
