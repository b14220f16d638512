//! What the test modules share.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// The program, run from the top of the repository.
pub fn lander() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(root()).timeout(Duration::from_secs(600));
    command
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file that the repository does not carry. Only `#[ignore]`d tests may ask for one.
pub fn shared(path: &str) -> PathBuf {
    root().join("../shared").join(path)
}

/// The text of a file in `maps/`.
pub fn map_text(name: &str) -> String {
    fs::read_to_string(root().join("maps").join(name)).unwrap()
}

pub fn stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

pub fn stderr(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stderr).unwrap()
}

/// The one line of JSON that a run printed.
pub fn json(run: &Assert) -> Value {
    assert_eq!(stdout(run).lines().count(), 1);
    serde_json::from_str(stdout(run)).unwrap()
}

/// Settings under which a property test tries the same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2004), failure_persistence: None, ..Config::default() }
}
