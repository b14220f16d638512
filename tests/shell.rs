//! Runs the program as users do, from a shell in a folder of their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::support::{disk_folder, map_text, root};

/// A folder that has `maps/example.txt` as `map`. In its scripts, `$MAPS` is the folder of maps.
pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Shell {
        let shell = Shell(disk_folder());
        fs::write(shell.path("map"), map_text("example.txt")).unwrap();
        shell
    }

    pub fn run(&self, script: &str) -> Assert {
        let program = Path::new(env!("CARGO_BIN_EXE_lander")).parent().unwrap();
        let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.current_dir(&self.0).env("PATH", path).env("MAPS", root().join("maps"));
        shell.args(["-ec", script]).timeout(Duration::from_secs(120));
        shell.assert().append_context("script", script.to_owned())
    }

    /// Whether a test that needs the right or the tool that `probe` tries can run here.
    #[cfg(unix)]
    pub fn can(&self, probe: &str) -> bool {
        let can = self.run(probe).try_success().is_ok();
        if !can {
            eprintln!("skipped, since `{probe}` fails here");
        }
        can
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, hidden ones too.
    #[cfg(unix)]
    pub fn names(&self) -> String {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names.join(" ")
    }
}
