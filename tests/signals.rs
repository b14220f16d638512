//! The signals that stop a search.

use std::fs;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{cost_of, lander, root, wait_for};

#[test]
fn each_signal_gives_the_best_flight_so_far_and_status_5() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::USR1, Signal::XCPU] {
        let folder = tempfile::tempdir().unwrap();
        let best = folder.path().join("best.txt");
        let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
        solve.current_dir(root()).args([
            "solve",
            "maps/tour-12.txt",
            "--keep-going",
            "--json",
            "-q",
            "-o",
        ]);
        let child = solve.arg(&best).stdout(Stdio::piped()).spawn().unwrap();
        wait_for(&best);
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();

        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(5));
        assert_eq!(
            (&report["status"], &report["stop_reason"]),
            (&"feasible".into(), &"signal".into())
        );
        assert_eq!(report["cost"], cost_of("maps/tour-12.txt", &best));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn under_nohup_a_hang_up_is_ignored_and_a_stopped_run_spares_a_better_flight() {
    let folder = tempfile::tempdir().unwrap();
    let (map, best, trace) =
        ("maps/cavern.txt", folder.path().join("best"), folder.path().join("trace"));
    lander().args(["solve", map, "-o"]).arg(&best).assert().success();
    let mut solve = Command::new("nohup");
    solve.current_dir(root()).args([
        env!("CARGO_BIN_EXE_lander"),
        "solve",
        map,
        "--store=packed",
        "--time-limit=1s",
    ]);
    solve
        .arg("-o")
        .arg(&best)
        .arg("--trace")
        .arg(&trace)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = solve.spawn().unwrap();
    wait_for(&trace);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_ne!(child.wait().unwrap().code().unwrap(), 5);
    assert_eq!(cost_of(map, &best), 262);
}
