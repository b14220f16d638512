//! Limits, and going on from a saved flight.

use std::fs;
use std::process::Command;

use crate::support::{cost_of, json, lander, map_text, root, stderr, stdout};

#[test]
fn a_stop_before_any_flight_is_not_reported_as_no_flight() {
    for method in ["auto", "exact", "corridor", "improve", "rough"] {
        let arguments =
            ["solve", "maps/cavern.txt", "--json", "--time-limit", "0s", "--method", method];
        let report = json(&lander().args(arguments).assert().code(4));
        assert_eq!(
            (&report["status"], &report["stop_reason"]),
            (&"stopped".into(), &"time_limit".into())
        );
        assert!(report["lower_bound"].as_u64().unwrap() <= 262);
    }
}

#[test]
fn a_saved_flight_can_be_improved_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let (map, best) = ("maps/example.txt", folder.path().join("best.txt"));
    lander()
        .args(["solve", map, "--method", "rough", "-o"])
        .arg(&best)
        .assert()
        .success()
        .stdout("");
    let rough = cost_of(map, &best);
    let mut again = lander();
    again
        .args(["solve", map, "--method", "corridor", "--from"])
        .arg(&best)
        .arg("-o")
        .arg(&best)
        .assert()
        .success();
    assert!(cost_of(map, &best) < rough);
}

#[test]
fn keep_going_ends_only_with_a_proof_or_a_stop() {
    let solve = |targets, more: &[&str]| {
        let map = lander().args(["generate", "--width=40", "--height=20", targets]).assert();
        let mut solve = lander();
        solve.args(["solve", "-", "--beam=2", "--json"]).args(more);
        let report = json(&solve.write_stdin(stdout(&map)).assert().success());
        format!("{} {}", report["status"], report["stop_reason"]).replace('"', "")
    };
    assert_eq!(solve("--targets=21", &[]), "feasible finished");
    assert_eq!(solve("--targets=21", &["--keep-going", "--time-limit=2s"]), "feasible time_limit");
    assert_eq!(solve("--targets=6", &["--keep-going"]), "optimal finished");
}

#[test]
fn targets_too_crowded_for_a_proof_are_no_failure_of_the_default() {
    let row = format!("24 3\n\nO {}\n\n", "+".repeat(18));
    let report = json(&lander().args(["solve", "-", "--json"]).write_stdin(row).assert().success());
    assert_eq!(
        (&report["status"], &report["stop_reason"]),
        (&"feasible".into(), &"finished".into())
    );
}

#[test]
fn a_flight_that_does_not_complete_the_mission_is_no_start() {
    let run = lander()
        .args(["solve", "maps/example.txt", "--from", "-"])
        .write_stdin("111")
        .assert()
        .code(2);
    assert!(stderr(&run).contains("does not complete"));
}

#[test]
fn an_output_that_cannot_or_must_not_be_written_is_refused_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.txt");
    fs::write(&map, map_text("tour-12.txt")).unwrap();
    for (output, status) in [("missing/best.txt", 1), (".", 1), ("new/", 1), ("./map.txt", 2)] {
        let mut solve = lander();
        solve
            .current_dir(&folder)
            .args(["solve", "map.txt", "--keep-going", "-o", output])
            .assert()
            .code(status);
    }
    assert_eq!(fs::read_to_string(&map).unwrap(), map_text("tour-12.txt"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn the_flight_is_printed_if_its_file_turns_out_to_be_full() {
    let run = lander().args(["solve", "maps/example.txt", "-o", "/dev/full"]).assert().code(1);
    assert_eq!(stdout(&run).len(), 62);
}

#[test]
fn an_output_that_is_standard_output_is_added_to() {
    let mut log = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut log, b"earlier\n").unwrap();
    let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
    solve.current_dir(root()).args([
        "solve",
        "maps/adjacent.txt",
        "-q",
        "--json",
        "-o",
        "/dev/stdout",
    ]);
    assert!(
        solve
            .stdout(fs::File::options().append(true).open(&log).unwrap())
            .status()
            .unwrap()
            .success()
    );
    assert!(fs::read_to_string(log).unwrap().starts_with("earlier\n1\n{"));
}
