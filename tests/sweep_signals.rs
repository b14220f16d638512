//! A sweep and its run, when one of them gets a signal. The run is found through /proc.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::root;
use crate::sweep::{column, read_json};

/// Starts a sweep of three rows: one skipped, one endless and one skipped. Returns it and the
/// process of the second, once that is searching.
fn endless_sweep(rows: &Path) -> (Child, Pid) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(root()).stdout(Stdio::piped()).stderr(Stdio::null());
    let arguments = "sweep maps/tour-12.txt --keep-going --time-limit 5m --memory 1M,1G,2M -o";
    let mut sweep = command.args(arguments.split(' ')).arg(rows).spawn().unwrap();
    let mut table = BufReader::new(sweep.stdout.as_mut().unwrap()).lines();
    assert!(table.any(|line| line.unwrap().contains("skipped")));
    let solver = (0..6000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        fs::read_dir("/proc").unwrap().find_map(|entry| {
            let pid = Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?)?;
            let is_child = status(pid, "PPid:")? == sweep.id().to_string();
            (is_child && status(pid, "Threads:")? != "1").then_some(pid)
        })
    });
    (sweep, solver.unwrap())
}

fn status(process: Pid, key: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_pid())).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(key))?.trim().into())
}

#[test]
fn a_killed_sweep_takes_its_run_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (mut sweep, solver) = endless_sweep(&folder.path().join("rows.json"));
    // Frozen, it cannot end by finishing its search.
    kill_process(solver, Signal::STOP).unwrap();
    sweep.kill().unwrap();
    sweep.wait().unwrap();
    let has_died = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        status(solver, "State:").is_none_or(|state| state.starts_with('Z'))
    });
    if !has_died {
        kill_process(solver, Signal::KILL).unwrap();
    }
    assert!(has_died);
}

#[test]
fn a_signal_stops_the_run_and_keeps_every_row() {
    let folder = tempfile::tempdir().unwrap();
    let rows = folder.path().join("rows.json");
    let (mut sweep, _) = endless_sweep(&rows);
    kill_process(Pid::from_child(&sweep), Signal::INT).unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(5));
    assert_eq!(column(&read_json(&rows), "stop_reason"), json!([null, "signal"]));
}

#[test]
fn a_run_that_is_killed_does_not_lose_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let rows = folder.path().join("rows.json");
    let (mut sweep, solver) = endless_sweep(&rows);
    kill_process(solver, Signal::KILL).unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(1));
    assert_eq!(column(&read_json(&rows), "status"), json!(["skipped", "failed", "skipped"]));
}
