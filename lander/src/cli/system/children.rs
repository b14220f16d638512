//! Child processes, which die with their parent.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command};

const PARENT_VARIABLE: &str = "LANDER_DIES_WITH_PID";

/// A command for `program`, which must call [`die_with_parent`]. Spawn it from the main thread,
/// since it may die with the thread that does.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env(PARENT_VARIABLE, process::id().to_string());
    command
}

/// Acts only in a child from [`command`].
pub fn die_with_parent() -> io::Result<()> {
    let parent = env::var(PARENT_VARIABLE).ok().and_then(|id| id.parse().ok());
    parent.map_or(Ok(()), engine::system::process::die_with_parent)
}

/// A temporary file that holds `text`. It has no name, so that a kill leaves nothing behind.
pub fn unnamed_file(text: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}
