//! Checkpoints, on real processes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use engine::anytime::Checkpoints;
use engine::memory::Budget;
use engine::{Halt, Run};
use lander::plan::{Checkpoint, Options, Plan, Record, Store, solve_and_save};
use lander::world::{Mission, Weights};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::support::{
    disk_folder, json, map_text, root, solve_json, solve_json_with_small_files, stderr,
};

const WAVE: &str = "maps/cavern.txt --minimize fuel";
const PRUNED_WAVE: &str = "maps/cavern.txt --fuel-cost 1 --wall-cost 5 --store bits";
const SCAN: &str = "maps/cavern.txt --minimize fuel,steps";
const PACKED: &str = "maps/three-targets.txt --store packed --minimize fuel";
const WINDOWS: &str = "maps/tour-12.txt --method improve --window 24";
const TOUR: &str = "maps/tour-12.txt";

fn resume(job: &str, checkpoint: &Path) -> assert_cmd::assert::Assert {
    solve_json(job).arg("--checkpoint").arg(checkpoint).assert()
}

fn states(report: &Value) -> u64 {
    report["states"].as_u64().unwrap()
}

/// With so short an interval, a run spends much of its time writing, and many kills land there.
#[test]
fn runs_that_are_killed_at_random_end_with_the_flight_of_an_unbroken_one() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for job in [WAVE, PRUNED_WAVE, SCAN, PACKED, WINDOWS, TOUR] {
        let folder = disk_folder();
        let checkpoint = folder.path().join("checkpoint");
        let version = || checkpoint.metadata().and_then(|file| file.modified()).ok();
        let mut kills = 0;
        for resources in ["--threads=1", "--threads=3", "--memory=64M", "--threads=2"] {
            let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
            solve
                .current_dir(root())
                .args(["solve", "-q", resources, "--checkpoint-interval=10ms"])
                .args(job.split(' '));
            solve.arg("--checkpoint").arg(&checkpoint).arg("--spill-dir").arg(folder.path());
            let (mut before, mut child) = (version(), solve.stdout(Stdio::null()).spawn().unwrap());
            // The first few may be from before any search, however slow the machine is.
            for _ in 0..if before.is_none() { 4 } else { 1 } {
                while version() == before && child.try_wait().unwrap().is_none() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                before = version();
            }
            std::thread::sleep(Duration::from_millis(random.next_u64() % 40));
            child.kill().unwrap();
            // On Windows a kill is an exit with status 1.
            let code = child.wait().unwrap().code().filter(|&code| cfg!(unix) || code != 1);
            assert!(matches!(code, None | Some(0)), "{job}");
            kills += usize::from(code.is_none());
        }
        let unbroken = json(&solve_json(job).assert().success());
        let resumed = json(&resume(job, &checkpoint).success());
        assert_eq!(
            (&resumed["jets"], &resumed["status"]),
            (&unbroken["jets"], &unbroken["status"]),
            "{job}"
        );
        assert!(kills > 0, "{job}");
        // A scan's count varies with the order of its threads, by more than a few kills may save.
        assert!(job == SCAN || states(&resumed) < states(&unbroken), "{job}");

        let again = json(&resume(job, &checkpoint).success());
        assert_eq!((&again["jets"], &again["states"]), (&unbroken["jets"], &0.into()), "{job}");
    }
}

#[test]
fn a_stopped_exact_search_repeats_none_of_its_states() {
    for job in [WAVE, PACKED] {
        let (folder, unbroken) = (disk_folder(), json(&solve_json(job).assert().success()));
        let checkpoint = folder.path().join("checkpoint");
        let (mut milliseconds, mut done, mut stops_on_the_way) = (10, 0, 0);
        let last = loop {
            let report =
                json(&resume(&format!("{job} --time-limit {milliseconds}ms"), &checkpoint));
            (milliseconds, done) = (milliseconds * 3 / 2, done + states(&report));
            if report["stop_reason"] == "finished" {
                break report;
            }
            stops_on_the_way += usize::from(states(&report) > states(&unbroken) / 50);
        };
        assert_eq!(last["jets"], unbroken["jets"]);
        // Only the first flight and the short way back from the goal can be done twice.
        assert!(
            stops_on_the_way > 0 && done <= states(&unbroken) + states(&unbroken) / 100,
            "{job}"
        );
    }
}

#[test]
fn a_search_that_runs_out_of_disk_is_saved_and_goes_on() {
    for job in [WAVE, PACKED] {
        let (folder, unbroken) = (disk_folder(), json(&solve_json(job).assert().success()));
        let checkpoint = folder.path().join("checkpoint");
        let stopped = json(&resume(&format!("{job} --memory 36M --spill-limit 3M"), &checkpoint));
        let resumed = json(&resume(job, &checkpoint).success());
        assert_eq!(
            (&stopped["stop_reason"], &resumed["jets"]),
            (&"disk".into(), &unbroken["jets"])
        );
        assert_eq!(states(&stopped) + states(&resumed), states(&unbroken), "{job}");
    }
}

/// Damage that the checksum does not show, as a faulty program would leave.
fn resume_damaged(cases: u32) {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mission: Mission = map_text("shafts.txt").parse().unwrap();
    let originals = [Store::Bits, Store::Packed].map(|store| (store, fixture(store)));
    for case in 0..cases as usize {
        let (store, original) = &originals[case % 2];
        let mut bytes = original[..original.len() - 8].to_vec();
        let header_end = 20 + u64::from_le_bytes(bytes[12..20].try_into().unwrap()) as usize;
        let mut below = |limit: usize| random.next_u64() as usize % limit;
        for _ in 0..=below(3) {
            // Most of a search is pages, and its structure is at its ends.
            let (len, any) = (bytes.len(), below(256) as u8);
            let places = [
                8 + below(header_end - 8),
                header_end + below(400),
                len - 1 - below(2000),
                below(len),
            ];
            let place = places[below(4)];
            bytes[place] = [0, 1, 0xff, 0x80, b'9', any, bytes[place] ^ 1][below(7)];
        }
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        let Ok(checkpoint) = Checkpoint::open(std::io::Cursor::new(bytes), u64::MAX) else {
            continue;
        };
        let plan =
            Plan::new(&mission, Weights::STEPS, Options { store: *store, ..Options::default() });
        let (record, run) =
            (Record::new(&mission, Weights::STEPS), Run::new(Budget::new(64 << 20, None)));
        let checkpoints = Checkpoints { sink: None, resumed: Some(checkpoint.0) };
        let ended = solve_and_save(
            &mission,
            &plan.unwrap(),
            &record,
            &run.with_time_limit(Duration::from_secs(60)),
            checkpoints,
            &|| Ok(()),
        );
        assert!(
            ended != Err(Halt::TimeLimit) && record.cost().is_none_or(|cost| cost >= 284),
            "{case}"
        );
    }
}

#[test]
fn no_damage_to_a_checkpoint_causes_a_panic_or_a_hang() {
    resume_damaged(400);
}

#[test]
#[ignore = "slow"]
fn no_damage_to_a_checkpoint_causes_a_panic_or_a_hang_at_full_size() {
    resume_damaged(60_000);
}

fn fixture(store: Store) -> Vec<u8> {
    let file =
        fs::File::open(root().join(format!("tests/fixtures/shafts-{store}.v1.checkpoint.gz")));
    let mut bytes = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(file.unwrap()), &mut bytes).unwrap();
    bytes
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
#[cfg_attr(windows, ignore = "needs a Unix shell")]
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
    for store in [Store::Bits, Store::Packed] {
        let (folder, job) = (disk_folder(), format!("maps/shafts.txt --store {store}"));
        let path = folder.path().join("checkpoint");
        fs::write(&path, fixture(store)).unwrap();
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
fn the_fixtures_of_format_1_go_on_from_their_best_flights() {
    let cases = [
        ("cavern-beam", "maps/cavern.txt"),
        ("tour-12-order", "maps/tour-12.txt --method corridor --seed 7 --beam 4"),
        ("tour-12-windows", WINDOWS),
        ("cavern-finished", "maps/cavern.txt"),
        ("sealed-finished", "maps/sealed.txt"),
    ];
    for (name, job) in cases {
        let folder = disk_folder();
        let path = folder.path().join("checkpoint");
        fs::copy(root().join(format!("tests/fixtures/{name}.v1.checkpoint")), &path).unwrap();
        let saved = json(&resume(&format!("{job} --time-limit 0s"), &path));
        assert!(name != "tour-12-windows" || saved["cost"].is_u64(), "{name}");
        let (resumed, unbroken) = (json(&resume(job, &path)), json(&solve_json(job).assert()));
        for key in ["status", "lower_bound", "method", "store"] {
            assert_eq!(resumed[key], unbroken[key], "{key} of {name}");
        }
        assert!(resumed["cost"].as_u64() <= saved["cost"].as_u64().or(Some(u64::MAX)), "{name}");
        assert!(resumed["status"] != "optimal" || resumed["jets"] == unbroken["jets"], "{name}");
        assert_eq!(states(&resumed) == 0, name.ends_with("finished"), "{name}");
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
