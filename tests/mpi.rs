//! One proof on several ranks, under a real `mpirun`.

#[expect(dead_code, reason = "it is shared with the main suite")]
mod support;

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{disk_folder, json, root, solve_json};

const WAVE: &str = "maps/cavern.txt --method exact --minimize fuel";
const SCAN: &str = "maps/cavern.txt --method exact --minimize fuel,steps";

/// Each of `jobs` is the arguments of one rank.
fn start(jobs: &[&str]) -> Child {
    let mut mpirun = Command::new("timeout");
    mpirun.args(["300", "mpirun", "--oversubscribe", "--bind-to", "none"]).current_dir(root());
    mpirun.env("OMPI_ALLOW_RUN_AS_ROOT", "1").env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    for (rank, job) in jobs.iter().enumerate() {
        mpirun.args((rank > 0).then_some(":")).args(["-n", "1", env!("CARGO_BIN_EXE_lander")]);
        mpirun.args(["solve", "--mpi", "--json", "-q"]).args(job.split_whitespace());
    }
    mpirun.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(jobs: &[&str]) -> Output {
    start(jobs).wait_with_output().unwrap()
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

fn alone(job: &str) -> Value {
    json(&solve_json(job).assert())
}

fn answer(report: &Value) -> [&Value; 3] {
    ["status", "jets", "lower_bound"].map(|key| &report[key])
}

/// Signals the process that has `word` among its arguments, once `checkpoint` holds a search.
fn signal_in_the_proof(word: &str, checkpoint: &Path, signal: Signal, job: &mut Child) {
    while fs::metadata(checkpoint).map_or(0, |file| file.len()) < 1 << 20 {
        assert!(job.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    for process in fs::read_dir("/proc").unwrap().flatten() {
        let arguments = fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        if arguments.starts_with(env!("CARGO_BIN_EXE_lander")) && arguments.contains(word) {
            let pid = process.file_name().to_string_lossy().parse().unwrap();
            kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
        }
    }
}

#[test]
fn any_number_of_ranks_gives_the_digits_of_one_process() {
    let cases = [
        (2, "maps/cavern.txt --threads 2"),
        (3, "maps/cavern.txt --method exact --minimize fuel --threads 1 --memory 44MiB"),
        (4, "maps/three-targets.txt --method exact --fuel-cost 2 --store bits --threads 1"),
        (3, "maps/cavern.txt --method exact --step-cost 20 --fuel-cost 7 --threads 2"),
        (2, "maps/three-targets.txt --method exact --minimize walls,fuel --threads 1"),
        (2, "maps/example.txt --method exact --safe --threads 1"),
        (1, "maps/example.txt --method exact"),
    ];
    for (ranks, job) in cases {
        let output = run(&vec![job; ranks]);
        let shared = report(&output);
        assert!(output.status.success() && answer(&shared) == answer(&alone(job)), "{job}");
        assert!(
            shared["ranks"] == ranks
                && (shared["crossed_bytes"].as_u64() > Some(100_000)) == (ranks > 1),
            "{shared}"
        );
        assert_eq!(shared["spilled_bytes"] != 0, job.contains("--memory"), "{job}");
    }
}

#[test]
fn a_signal_or_a_death_on_one_rank_leaves_a_checkpoint_that_others_finish() {
    for (job, signal, ranks_after) in [
        (WAVE, Signal::TERM, 2),
        (SCAN, Signal::USR1, 2),
        (WAVE, Signal::KILL, 0),
        (SCAN, Signal::KILL, 0),
    ] {
        let folder = disk_folder();
        let (checkpoint, spill) = (folder.path().join("checkpoint"), folder.path().join("last"));
        fs::create_dir(&spill).unwrap();
        let saved = format!("{job} --threads 1 --checkpoint {}", checkpoint.display());
        let often = format!("{saved} --checkpoint-interval 10ms");
        let mut ranks =
            start(&[&often, &often, &format!("{often} --spill-dir {}", spill.display())]);
        signal_in_the_proof(spill.to_str().unwrap(), &checkpoint, signal, &mut ranks);
        let (stopped, unbroken) = (ranks.wait_with_output().unwrap(), alone(job));
        if signal == Signal::KILL {
            assert!(stopped.status.code() != Some(124) && !stopped.status.success());
            assert!(!String::from_utf8_lossy(&stopped.stdout).contains("optimal"));
        } else {
            let report = report(&stopped);
            assert!(
                stopped.status.code() == Some(5) && report["stop_reason"] == "signal",
                "{report}"
            );
            assert!(report["lower_bound"].as_u64() <= unbroken["cost"].as_u64());
        }
        let resumed = if ranks_after == 0 {
            alone(&saved)
        } else {
            report(&run(&vec![&*saved; ranks_after]))
        };
        assert_eq!(answer(&resumed), answer(&unbroken), "{job}");
    }
}

#[test]
fn a_rank_with_another_map_or_none_fails_the_job() {
    for (other, cause) in [
        ("maps/cavern.txt", "not the leader's"),
        ("maps/missing.txt", "missing.txt"),
        ("maps/example.txt --memory 20MiB", "needs --memory"),
    ] {
        let output = run(&["maps/example.txt --method exact", &format!("{other} --method exact")]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && report(&output)["status"] != "optimal");
        assert!(message.contains("rank 1") && message.contains(cause), "{message}");
    }
}

#[test]
fn bad_input_is_reported_once() {
    for job in ["maps/missing.txt", "maps/example.txt --store packed", "-"] {
        let output = run(&[job; 3]);
        assert_eq!(output.status.code(), Some(2), "{job}");
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches("error:").count(), 1, "{job}");
    }
}
