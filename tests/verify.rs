//! `lander verify`.

use std::fs;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use assert_cmd::assert::Assert;
use lander::world::Mission;
use serde_json::{Value, json};

use crate::support::{json, lander, map_text, root, shared, stderr, stdout};

fn verify(map: &str, flight: &str, options: &[&str]) -> Assert {
    lander()
        .args(["verify", &format!("maps/{map}"), "-"])
        .args(options)
        .write_stdin(flight)
        .assert()
}

/// The exit status when the output goes to `stdout` and the messages to a closed pipe.
fn status_writing_to(stdout: impl Into<Stdio>, arguments: &[&str]) -> Option<i32> {
    let (flight, mut writer) = io::pipe().unwrap();
    writer.write_all(b"1").unwrap();
    drop(writer);
    let mut command = Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(root()).args(arguments).stdin(flight).stdout(stdout).stderr(closed_pipe());
    command.status().unwrap().code()
}

fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn a_complete_flight_is_scored() {
    let run = verify("adjacent.txt", "1\n", &[]).success();
    assert_eq!(stdout(&run), "complete: 1 step, 1 fuel, 1 wall hit, cost 1\n");
    assert_eq!(stderr(&run), "");
}

#[test]
fn digits_after_completion_are_reported_and_not_scored() {
    let run = verify("adjacent.txt", "1777", &[]).success();
    let expected = "complete: 1 step, 1 fuel, 1 wall hit, cost 1\n\
                    not scored: 3 digits after the mission was complete\n";
    assert_eq!(stdout(&run), expected);
}

#[test]
fn a_failed_flight_gets_its_missed_targets_and_its_end() {
    let run = verify("three-targets.txt", "33", &[]).code(3);
    let expected = "incomplete: 2 steps, 4 fuel, 0 wall hits, cost 2\n\
                    missed 3 of 3 targets: 2,1 20,1 16,6\n\
                    ended in square 8,3, at pixel 86,37 with velocity 4,-2\n";
    assert_eq!(stdout(&run), expected);
}

#[test]
fn a_flight_that_does_not_return_is_told_so() {
    let run = verify("adjacent.txt", "", &[]).code(3);
    assert!(stdout(&run).contains("missed 1 of 1 target: 2,1"));
    let flight = tempfile::NamedTempFile::new().unwrap();
    fs::write(&flight, "00000").unwrap();
    let mut command = lander();
    let run = command
        .args(["verify", "-"])
        .arg(flight.path())
        .write_stdin("1 3\nO\n \n+")
        .assert()
        .code(3);
    assert!(stdout(&run).contains("touched every target, but not the base at 0,0 afterwards"));
}

#[test]
fn json_has_the_whole_verdict() {
    let expected = json!({
        "complete": false, "steps": 2, "fuel": 4, "wall_hits": 0, "cost": 2, "surplus_digits": 0,
        "crashed": false, "order": [], "missed_targets": [[2, 1], [20, 1], [16, 6]],
        "end_position": [86, 37], "end_velocity": [4, -2],
    });
    assert_eq!(json(&verify("three-targets.txt", "33", &["--json"]).code(3)), expected);
}

#[test]
fn each_cost_option_replaces_one_weight_of_minimize() {
    // Four steps, three units of fuel, and a wall hit in each step.
    let cost = |options: &str| {
        let options: Vec<&str> = options.split_whitespace().chain(["--json"]).collect();
        json(&verify("adjacent.txt", "0051", &options).success())["cost"].clone()
    };
    assert_eq!(cost(""), 4);
    assert_eq!(cost("--minimize fuel"), 3);
    assert_eq!(cost("--fuel-cost 10"), 34);
    assert_eq!(cost("--minimize fuel --wall-cost 100"), 403);
    assert_eq!(cost("--step-cost 1000000 --fuel-cost 1"), 4_000_003);
}

#[test]
fn weights_that_are_all_zero_or_out_of_range_are_refused() {
    for (weight, cause) in [("0", "all zero"), ("1000001", "0..=1000000"), ("-1", "0..=1000000")] {
        let run = verify("adjacent.txt", "", &["--step-cost", weight]).code(2);
        assert!(stderr(&run).contains(cause), "{}", stderr(&run));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let run = verify("absent.txt", "", &[]).code(2);
    assert!(stderr(&run).starts_with("error: maps/absent.txt: "));
}

#[test]
fn standard_input_serves_only_one_file() {
    let run =
        lander().args(["verify", "-", "-"]).write_stdin(map_text("adjacent.txt")).assert().code(2);
    assert!(stderr(&run).contains("cannot both come from standard input"));
}

#[test]
fn closed_pipes_leave_the_status_as_it_is() {
    assert_eq!(status_writing_to(closed_pipe(), &["verify", "maps/adjacent.txt", "-"]), Some(0));
    assert_eq!(status_writing_to(closed_pipe(), &["verify", "maps/sealed.txt", "-"]), Some(3));
    assert_eq!(status_writing_to(closed_pipe(), &["verify", "maps/absent.txt", "-"]), Some(2));
    assert_eq!(status_writing_to(closed_pipe(), &["--help"]), Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure_of_the_system() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(status_writing_to(full, &["verify", "maps/adjacent.txt", "-"]), Some(1));
}

fn replay_sargent(flight: &str) -> Value {
    let contest = shared("outside/contest");
    json(
        &lander()
            .current_dir(contest)
            .args(["verify", "--json", "fitted-map.txt", flight])
            .assert(),
    )
}

#[test]
#[ignore = "reads ../shared"]
fn sargents_flights_complete_on_their_last_digit() {
    for (flight, steps, fuel) in
        [("sargent-min-steps.txt", 282, 169), ("sargent-min-fuel.txt", 318, 146)]
    {
        let report = replay_sargent(flight);
        assert_eq!(report["complete"], true);
        assert_eq!(
            [&report["steps"], &report["fuel"], &report["surplus_digits"]],
            [steps, fuel, 0]
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_start_of_sargents_safe_flight_hits_no_wall() {
    let map = fs::read_to_string(shared("outside/contest/fitted-map.txt")).unwrap();
    let start = map.parse::<Mission>().unwrap().start().position;
    let report = replay_sargent("sargent-safe-first-249.txt");
    assert_eq!([&report["steps"], &report["wall_hits"]], [249, 0]);
    assert_eq!(report["end_position"], json!([start.x - 348, start.y - 60]));
    assert_eq!(report["end_velocity"], json!([10, 0]));
}
