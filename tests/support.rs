//! What the test modules share.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use engine::Run;
use lander::plan::{NoFlight, Options, Plan, Record, solve};
use lander::world::{Cave, Flight, Mission, Replay, Square, Weights};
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

/// All the squares of `cave`, in reading order.
pub fn squares(cave: &Cave) -> Vec<Square> {
    (0..cave.height()).flat_map(|y| (0..cave.width()).map(move |x| Square { x, y })).collect()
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

/// What the library knows after a search.
#[derive(Debug, PartialEq)]
pub struct Found {
    pub flight: Option<Flight>,
    pub cost: Option<u64>,
    pub lower_bound: u64,
    pub no_flight: Option<NoFlight>,
}

/// Solves through the library, and checks that any flight replays to its cost.
pub fn solve_with(mission: &Mission, weights: Weights, options: Options, threads: usize) -> Found {
    let run = Run::default().with_threads(threads.try_into().unwrap()).unwrap();
    let record = Record::new(mission, weights);
    solve(mission, &Plan::new(mission, weights, options).unwrap(), &record, &run).unwrap();
    let flight = record.best().map(|best| best.flight);
    if let Some(flight) = &flight {
        let replay = Replay::of(mission, flight);
        assert!(replay.complete && replay.surplus == 0);
        assert_eq!(Some(weights.of(replay.score)), record.cost());
    }
    let (cost, lower_bound, no_flight) = (record.cost(), record.lower_bound(), record.no_flight());
    Found { flight, cost, lower_bound, no_flight }
}

/// `lander solve --json` with the words of `arguments`.
pub fn solve_json(arguments: &str) -> Command {
    let mut command = lander();
    command.args(["solve", "--json"]).args(arguments.split_whitespace());
    command
}

/// Runs that, and returns its report and its peak memory as the system tells it.
pub fn solve_measured(arguments: &str) -> (Value, u64) {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(root()).args(["solve", "-q", "--json"]).args(arguments.split_whitespace());
    let (mut child, mut peak) = (command.stdout(report.reopen().unwrap()).spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kibibytes =
            status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peak = kibibytes.map_or(peak, |kibibytes| kibibytes.parse::<u64>().unwrap() << 10);
        std::thread::sleep(Duration::from_millis(1));
    }
    let report: Value = serde_json::from_reader(report).expect(arguments);
    // Without /proc, the process is the one to ask the system.
    if cfg!(not(target_os = "linux")) {
        peak = report["peak_memory_bytes"].as_u64().unwrap();
    }
    assert!(peak > 0);
    (report, peak)
}

/// The same as [`solve_json`], where no file may grow beyond `kibibytes`.
pub fn solve_json_with_small_files(kibibytes: u32, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    let script = format!("ulimit -f {}; exec \"$0\" solve --json {arguments}", 2 * kibibytes);
    command.current_dir(root()).args(["-c", &script, env!("CARGO_BIN_EXE_lander")]);
    command
}

/// An empty folder on a disk, which the system's temporary folder may not be.
pub fn disk_folder() -> tempfile::TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// Waits for a child process to write `path`.
pub fn wait_for(path: &Path) {
    for _ in 0..6000 {
        if path.exists() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("{} never appeared", path.display());
}

/// What `verify` makes of a `flight` that completes `map`.
pub fn cost_of(map: &str, flight: &Path) -> u64 {
    json(&lander().args(["verify", map, "--json"]).arg(flight).assert().success())["cost"]
        .as_u64()
        .unwrap()
}
