//! What each system does in its own way. These need no shell, so they run on all.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use engine::system::Feature;
use engine::system::files::NULL_DEVICE;
use lander::plan::VectorForm;
use tempfile::TempDir;

use crate::support::{disk_folder, lander, map_text, root, stderr, stdout, wait_for};

/// `lander` with the words of `arguments`, in `folder`, which gets `maps/example.txt` as `map`.
fn command(folder: &TempDir, arguments: &str) -> Command {
    fs::write(folder.path().join("map"), map_text("example.txt")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null());
    command.stderr(Stdio::null());
    command
}

#[test]
fn a_run_says_what_it_would_use_and_the_system_lacks() {
    let folder = disk_folder();
    let solve = || {
        let mut solve = lander();
        solve.args(["solve", "--dry-run", "maps/cavern.txt", "--minimize=fuel", "--threads=1"]);
        solve
    };
    solve().assert().success().stderr("");

    let mut solve = solve();
    solve.args(["--memory=60M", "--spill-uncached", "--spill-dir"]).arg(folder.path());
    let run = solve.arg("--checkpoint").arg(folder.path().join("saved")).assert().success();
    for (feature, words) in [
        (Feature::UncachedSpill, "--spill-uncached has no effect"),
        (Feature::ReservedSpill, "cannot reserve"),
        (Feature::RamDiskCheck, "a disk in RAM"),
        (Feature::TerminationSignals, "closing the window"),
    ] {
        assert_eq!(stderr(&run).contains(words), !feature.is_available(), "{}", stderr(&run));
    }
}

#[test]
fn arm_takes_neon() {
    assert_eq!(VectorForm::default().to_string() == "neon", cfg!(target_arch = "aarch64"));
}

#[test]
fn an_output_does_not_overwrite_the_file_on_standard_input() {
    let folder = disk_folder();
    let (mut solve, map) = (command(&folder, "solve - -o map"), folder.path().join("map"));
    assert_eq!(solve.stdin(File::open(&map).unwrap()).status().unwrap().code(), Some(2));
    assert_eq!(fs::read_to_string(map).unwrap(), map_text("example.txt"));
}

#[test]
fn a_trace_can_go_to_a_pipe_and_a_flight_to_a_device() {
    let mut solve = lander();
    let run = solve.args(["solve", "maps/example.txt", "--trace", "-", "-o", NULL_DEVICE]).assert();
    assert!(stdout(&run).starts_with("seconds,") && stdout(&run).ends_with(",61,61\n"));
    run.success();
}

#[test]
fn a_checkpoint_is_locked_until_its_job_is_killed_and_the_next_run_tidies_up() {
    let folder = disk_folder();
    fs::copy(root().join("maps/tour-12.txt"), folder.path().join("tour")).unwrap();
    let job = "solve tour --keep-going -o best --checkpoint saved --checkpoint-interval 10ms";
    let mut first = command(&folder, &format!("{job} --time-limit 2m")).spawn().unwrap();
    wait_for(&folder.path().join("best"));
    wait_for(&folder.path().join("saved"));
    let second = || command(&folder, &format!("{job} --time-limit 1s")).status().unwrap().code();
    let while_running = second();
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!((while_running, second()), (Some(2), Some(0)));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), ["best", "map", "saved", "tour"].len());
}

#[test]
fn a_run_ends_with_the_process_that_it_is_told_to_die_with() {
    let folder = disk_folder();
    let mut gone = command(&folder, "--version").spawn().unwrap();
    gone.wait().unwrap();
    // It would wait for its map for ever.
    let mut solve = command(&folder, "solve -");
    solve.env("LANDER_DIES_WITH_PID", gone.id().to_string()).stdin(Stdio::piped());
    let mut orphan = solve.spawn().unwrap();
    let _open = orphan.stdin.take();
    assert!(!orphan.wait().unwrap().success());
}
