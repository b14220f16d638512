//! Checkpoints, on real processes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::stopping::wait_for;
use crate::support::{disk_folder, json, root, solve_json, solve_json_with_small_files, stderr};

const WAVE: &str = "maps/cavern.txt --minimize fuel";
const PRUNED_WAVE: &str = "maps/cavern.txt --fuel-cost 1 --wall-cost 5";
const PACKED: &str = "maps/three-targets.txt --store packed --minimize fuel";
const WINDOWS: &str = "maps/tour-12.txt --method improve --window 24";
const TOUR: &str = "maps/tour-12.txt";

fn resume(job: &str, checkpoint: &Path) -> assert_cmd::assert::Assert {
    solve_json(job).arg("--checkpoint").arg(checkpoint).assert()
}

/// With so short an interval, a run spends much of its time writing, and many kills land there.
#[test]
fn runs_that_are_killed_at_random_end_with_the_flight_of_an_unbroken_one() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for job in [WAVE, PRUNED_WAVE, PACKED, WINDOWS, TOUR] {
        let folder = disk_folder();
        let checkpoint = folder.path().join("checkpoint");
        for resources in ["--threads=1", "--threads=3", "--memory=44M", "--threads=2"] {
            let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
            solve
                .current_dir(root())
                .args(["solve", "-q", resources, "--checkpoint-interval=30ms"])
                .args(job.split(' '));
            solve.arg("--checkpoint").arg(&checkpoint).arg("--spill-dir").arg(folder.path());
            let mut child = solve.stdout(Stdio::null()).spawn().unwrap();
            wait_for(&checkpoint);
            std::thread::sleep(Duration::from_millis(random.next_u64() % 300));
            child.kill().unwrap();
            assert!(matches!(child.wait().unwrap().code(), None | Some(0)), "{job}");
        }
        let unbroken = json(&solve_json(job).assert().success());
        let resumed = json(&resume(job, &checkpoint).success());
        assert_eq!(
            (&resumed["jets"], &resumed["status"]),
            (&unbroken["jets"], &unbroken["status"]),
            "{job}"
        );

        let again = json(&resume(job, &checkpoint).success());
        assert_eq!((&again["jets"], &again["states"]), (&unbroken["jets"], &0.into()), "{job}");
    }
}

#[test]
fn a_stopped_exact_search_repeats_none_of_its_states() {
    for job in [WAVE, PACKED] {
        let folder = disk_folder();
        let states = |report: &Value| report["states"].as_u64().unwrap();
        let mut reports = Vec::new();
        for limit in ["50ms", "100ms", "1h"] {
            reports.push(json(&resume(
                &format!("{job} --time-limit {limit}"),
                &folder.path().join("checkpoint"),
            )));
        }
        let unbroken = json(&solve_json(job).assert().success());
        assert_eq!(reports[2]["jets"], unbroken["jets"]);
        // Only the short way back from the goal can be done twice.
        assert!(
            reports.iter().map(states).sum::<u64>() <= states(&unbroken) + states(&unbroken) / 1000,
            "{job}"
        );
    }
}

#[test]
fn a_checkpoint_of_another_job_or_a_damaged_one_is_refused_and_left_alone() {
    let folder = disk_folder();
    let path = folder.path().join("checkpoint");
    let job = "maps/example.txt";
    resume(job, &path).success();
    let whole = fs::read(&path).unwrap();
    let flipped = |place: usize| {
        whole.iter().enumerate().map(|(i, byte)| byte ^ u8::from(i == place)).collect()
    };
    let cases: [(&str, Vec<u8>, &str); 9] = [
        ("maps/shafts.txt", whole.clone(), "another map"),
        ("maps/example.txt --step-cost 2", whole.clone(), "other weights"),
        ("maps/example.txt --store packed", whole.clone(), "another --store"),
        (job, whole[..whole.len() - 1].to_vec(), "damaged"),
        (job, whole[..9].to_vec(), "damaged"),
        (job, flipped(13), "damaged"),
        (job, flipped(whole.len() / 2), "damaged"),
        (job, b"my notes, which are long enough".to_vec(), "not a checkpoint"),
        (job, Vec::new(), "not a checkpoint"),
    ];
    for (job, bytes, cause) in cases {
        fs::write(&path, &bytes).unwrap();
        let run = resume(job, &path).code(2);
        assert!(stderr(&run).contains(cause), "{}", stderr(&run));
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_checkpoint_that_cannot_grow_fails_with_the_flight_given_and_the_old_file_whole() {
    let folder = disk_folder();
    let path = folder.path().join("checkpoint");
    let job = "maps/cavern.txt --store packed";
    resume(&format!("{job} --time-limit 0s"), &path).code(4);
    let arguments = format!("{job} --checkpoint '{}' --checkpoint-interval 300ms", path.display());
    let run = solve_json_with_small_files(8, &arguments).assert().code(1);
    assert_eq!(
        (&json(&run)["status"], &json(&run)["stop_reason"]),
        (&"feasible".into(), &"disk".into())
    );
    resume(&format!("{job} --time-limit 0s"), &path).code(&[0, 4][..]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_fixtures_of_format_1_resume_in_mid_search() {
    for store in ["bits", "packed"] {
        let (folder, job) = (disk_folder(), format!("maps/shafts.txt --store {store}"));
        let path = folder.path().join("checkpoint");
        let fixture =
            fs::File::open(root().join(format!("tests/fixtures/shafts-{store}.v1.checkpoint.gz")));
        let mut unpacked = flate2::read::GzDecoder::new(fixture.unwrap());
        std::io::copy(&mut unpacked, &mut fs::File::create(&path).unwrap()).unwrap();
        let (resumed, unbroken) =
            (json(&resume(&job, &path).success()), json(&solve_json(&job).assert()));
        assert_eq!((&resumed["jets"], &resumed["cost"]), (&unbroken["jets"], &284.into()));
        assert!(
            (1..unbroken["states"].as_u64().unwrap())
                .contains(&resumed["states"].as_u64().unwrap())
        );
    }
}

#[test]
fn a_flight_that_is_improved_in_place_can_be_resumed() {
    let folder = disk_folder();
    let (flight, checkpoint) = (folder.path().join("flight"), folder.path().join("checkpoint"));
    solve_json("maps/example.txt --method rough -o").arg(&flight).assert().success();
    let job = format!("maps/example.txt --method corridor --from {0} -o {0}", flight.display());
    let first = json(&resume(&job, &checkpoint).success());
    assert_eq!(json(&resume(&job, &checkpoint).success())["jets"], first["jets"]);
}
