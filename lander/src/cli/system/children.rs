//! Child processes, which stop and die with their parent.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Output};
use std::{env, thread};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, getpid, kill_process, set_parent_process_death_signal};
use signal_hook::consts::SIGCHLD;
use signal_hook::iterator::Signals;

use super::signals::heeded;

const PARENT_VARIABLE: &str = "LANDER_DIES_WITH_PID";

/// A command for `program`, which must call [`die_with_parent`]. Spawn it from the main thread,
/// since it dies with the thread that does.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env(PARENT_VARIABLE, process::id().to_string());
    command
}

/// Acts only in a child from [`command`]. The parent could not arrange this without `unsafe`.
pub fn die_with_parent() -> io::Result<()> {
    if let Ok(parent) = env::var(PARENT_VARIABLE) {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        // It may have died before that.
        if parent != parent_id().to_string() {
            kill_process(getpid(), Signal::KILL)?;
        }
    }
    Ok(())
}

/// A temporary file that holds `text`. It has no name, so that a kill leaves nothing behind.
pub fn unnamed_file(text: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}

/// A path by which children can open `file`, which needs no name.
pub fn share(file: &File) -> io::Result<PathBuf> {
    fcntl_setfd(file, FdFlags::empty())?;
    Ok(format!("/proc/self/fd/{}", file.as_raw_fd()).into())
}

/// Runs one process at a time, and hands a stop on to it.
pub struct Supervisor {
    signals: Signals,
    is_stopped: bool,
}

impl Supervisor {
    pub fn new() -> io::Result<Supervisor> {
        Ok(Supervisor { signals: Signals::new(heeded().chain([SIGCHLD]))?, is_stopped: false })
    }

    /// Whether a signal has asked for a stop.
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
