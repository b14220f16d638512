//! The memory cap and the spill file, on real processes.

use std::fs;

use serde_json::Value;

use crate::support::{
    disk_folder, json, shared, solve_json, solve_json_with_small_files, solve_measured, stderr,
};

const MIB: u64 = 1 << 20;
const SPILLS: &str = "maps/cavern.txt --minimize fuel --memory 32MiB --threads 2";

/// Runs `job` at the cap and with ample memory, and returns the capped report.
fn same_flight_under(mebibytes: u64, job: &str) -> Value {
    let folder = disk_folder();
    let spill_dir = folder.path().display();
    let (capped, peak) =
        solve_measured(&format!("{job} --memory {mebibytes}M --spill-dir {spill_dir}"));
    let ample = json(&solve_json(job).assert().success());
    assert!(peak <= mebibytes * MIB, "{job}: {capped}");
    assert_eq!(
        (&capped["jets"], &capped["stop_reason"]),
        (&ample["jets"], &"finished".into()),
        "{job}"
    );
    assert_eq!(ample["spilled_bytes"], 0);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    capped
}

fn least_cap(job: &str) -> u64 {
    json(&solve_json(job).arg("--dry-run").assert().success())["least_memory_bytes"]
        .as_u64()
        .unwrap()
        / MIB
}

#[test]
fn bits_and_packed_spill_to_keep_the_cap_and_give_the_same_flight() {
    for job in [
        "maps/cavern.txt --minimize fuel --threads 2",
        "maps/cavern.txt --step-cost 1 --fuel-cost 1000 --threads 2",
        "maps/three-targets.txt --store packed --minimize fuel --threads 2",
    ] {
        assert!(
            same_flight_under(least_cap(job), job)["spilled_bytes"].as_u64().unwrap() > 0,
            "{job}"
        );
    }
}

#[test]
fn every_method_works_in_the_least_cap_that_it_names_and_refuses_less() {
    for method in ["rough", "improve --window 24", "corridor"] {
        let job = format!("maps/tour-12.txt --threads 3 --method {method}");
        let least = least_cap(&job);
        same_flight_under(least, &job);
        let refused = solve_json(&format!("{job} --memory {}M", least - 1)).assert().code(2);
        assert!(stderr(&refused).contains(&format!("--memory {least}MiB")));
    }
}

#[test]
fn a_proof_that_auto_takes_fits_the_least_cap_and_below_that_leaves_its_flight() {
    let job = "maps/tour-12.txt --threads 3";
    assert_eq!(same_flight_under(least_cap(job), job)["status"], "optimal");

    let folder = disk_folder();
    let map = folder.path().join("map");
    let generate = ["generate", "--width=60", "--height=30", "--targets=20", "--seed=1", "-o"];
    crate::support::lander().args(generate).arg(&map).assert().success();
    let run = solve_json(&format!("{} --threads 2 --memory 64M", map.display())).assert().success();
    assert_eq!(
        (&json(&run)["status"], &json(&run)["stop_reason"]),
        (&"feasible".into(), &"memory".into())
    );
}

#[test]
fn a_dry_run_counts_a_tours_proof_with_its_pruning() {
    let job = "maps/tour-12.txt --method exact --threads 2";
    let (estimate, (_, peak)) =
        (json(&solve_json(job).arg("--dry-run").assert()), solve_measured(job));
    let memory = estimate["estimated_memory_bytes"].as_u64().unwrap();
    assert!((peak / 3..3 * peak).contains(&memory), "{estimate} {peak}");
    assert!((0.1..60.0).contains(&estimate["estimated_seconds"].as_f64().unwrap()), "{estimate}");
}

#[test]
fn the_hash_store_stops_at_the_cap_and_names_packed() {
    let run = solve_json("maps/cavern.txt --store hash --memory 48MiB").assert().code(4);
    let report = json(&run);
    assert_eq!((&report["status"], &report["stop_reason"]), (&"stopped".into(), &"memory".into()));
    assert!(solve_measured("maps/cavern.txt --store hash --memory 48MiB").1 <= 48 * MIB);
    assert!(stderr(&run).contains("--store packed"));
}

#[test]
fn the_spill_limit_stops_the_search() {
    let report = json(&solve_json(SPILLS).args(["--spill-limit", "1M"]).assert().code(4));
    assert_eq!(report["stop_reason"], "disk");
    assert!(report["spilled_bytes"].as_u64().unwrap() <= MIB);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_spill_file_that_cannot_grow_is_the_systems_failure() {
    let folder = disk_folder();
    let arguments = format!("{SPILLS} --spill-dir '{}'", folder.path().display());
    let run = solve_json_with_small_files(1024, &arguments).assert().code(1);
    assert_eq!(json(&run)["stop_reason"], "disk");
    assert!(
        stderr(&run).contains(folder.path().to_str().unwrap())
            && stderr(&run).contains("bytes are needed")
    );
}

#[test]
fn a_spill_directory_in_ram_or_nowhere_is_refused() {
    for (directory, cause) in [
        #[cfg(target_os = "linux")]
        ("/dev/shm", "in RAM"),
        #[cfg(unix)]
        ("no/such", "No such"),
        #[cfg(unix)]
        ("README.md", "Not a directory"),
        ("no/such", "cannot spill"),
        ("README.md", "cannot spill"),
    ] {
        let run = solve_json("maps/example.txt --spill-dir").arg(directory).assert().code(2);
        assert!(stderr(&run).contains(cause), "{}", stderr(&run));
    }
}

#[test]
fn a_dry_run_estimates_the_spill_and_searches_nothing() {
    let estimate = json(&solve_json(SPILLS).arg("--dry-run").assert().success());
    let real = json(&solve_json(SPILLS).assert().success())["spilled_bytes"].as_u64().unwrap();
    assert!(
        (real / 2..3 * real).contains(&estimate["estimated_spill_bytes"].as_u64().unwrap()),
        "{estimate} {real}"
    );
    assert_eq!(
        (&estimate["method"], &estimate["store"], &estimate["jets"]),
        (&"exact".into(), &"bits".into(), &Value::Null)
    );
}

#[test]
fn sizes_with_a_bare_letter_are_binary() {
    for (size, bytes) in [
        ("2G", 2 << 30),
        ("2g", 2 << 30),
        ("512MiB", 512 << 20),
        ("64MB", 64_000_000_u64),
        ("1.5 GiB", 3 << 29),
    ] {
        let report =
            json(&solve_json("maps/example.txt --dry-run --memory").arg(size).assert().success());
        assert_eq!(report["memory_cap_bytes"], bytes, "{size}");
    }
}

#[test]
fn the_trace_ends_with_the_result() {
    let folder = disk_folder();
    let path = folder.path().join("trace.csv");
    let report = json(&solve_json(SPILLS).arg("--trace").arg(&path).assert().success());
    let trace = fs::read_to_string(path).unwrap();
    assert!(trace.starts_with(
        "seconds,resident_bytes,spilled_bytes,frontier_bytes,states,best_cost,lower_bound\n"
    ));
    assert!(trace.ends_with(&format!(",{},123,123\n", report["states"])), "{trace}");
}

#[test]
#[ignore = "slow, and reads ../shared"]
fn searches_keep_their_caps_at_full_size() {
    same_flight_under(64, "maps/cavern.txt --store packed");
    same_flight_under(128, &format!("{} --minimize fuel", shared("maps/caves-400.txt").display()));
}

#[test]
fn a_proof_that_auto_chooses_over_many_targets_fits_its_least_cap() {
    let folder = disk_folder();
    let map = folder.path().join("map.txt");
    fs::write(&map, "10 5\n+   +    +\n\n    +O    \n+ +    +  \n     +  + \n").unwrap();
    let job = format!("{} --minimize fuel --threads 2", map.display());
    assert_eq!(same_flight_under(least_cap(&job), &job)["status"], "optimal");
}

#[test]
fn a_flight_too_long_for_the_cap_is_refused_as_it_is_read() {
    let run = solve_json("maps/example.txt --from - --memory 30M")
        .write_stdin(vec![b'0'; 2_000_000])
        .assert();
    assert!(stderr(&run.code(2)).contains("steps"));
}

/// Passages one square wide that wind through the whole map.
fn serpentine(width: usize, rows: usize) -> String {
    let wall = |row: usize| {
        if row.is_multiple_of(2) {
            "#".repeat(width - 1) + " "
        } else {
            " ".to_owned() + &"#".repeat(width - 1)
        }
    };
    let middle: String =
        (1..rows - 1).map(|row| format!("{}\n{}\n", " ".repeat(width), wall(row))).collect();
    let (rest, height) = (" ".repeat(width - 1), 2 * rows - 1);
    format!("{width} {height}\nO{rest}\n{}\n{middle}{rest}+\n", wall(0))
}

fn finishes_in_its_least_cap(map: &str, options: &str) -> Value {
    let folder = disk_folder();
    fs::write(folder.path().join("map"), map).unwrap();
    let job = format!("{}/map {options}", folder.path().display());
    let least = least_cap(&job);
    let (report, peak) = solve_measured(&format!("{job} --memory {least}M"));
    assert!(
        report["stop_reason"] == "finished" && peak <= least * MIB,
        "{options}: {} {peak}",
        report["stop_reason"]
    );
    report
}

#[test]
fn a_scan_of_many_targets_in_a_shaft_finishes_in_the_least_cap() {
    let row = |y: usize| {
        if y == 0 {
            "O   \n"
        } else if y.is_multiple_of(7) && y < 45 {
            "  + \n"
        } else {
            "    \n"
        }
    };
    let shaft = format!("4 400\n{}", String::from_iter((0..400).map(row)));
    finishes_in_its_least_cap(&shaft, "--minimize steps,fuel --method exact");
}

#[test]
fn long_flights_finish_in_the_least_cap() {
    finishes_in_its_least_cap(&format!("15002 1\nO{}+\n", " ".repeat(15_000)), "");
    finishes_in_its_least_cap(&serpentine(200, 31), "--method corridor --minimize fuel");
}

#[test]
fn a_proof_over_many_targets_and_one_that_keeps_going_finish_in_the_least_cap() {
    let generate = ["generate", "--width=50", "--height=30", "--targets=9", "--seed=3"];
    let map = crate::support::lander().args(generate).assert();
    for options in ["--method exact", "--keep-going"] {
        assert_eq!(
            finishes_in_its_least_cap(crate::support::stdout(&map), options)["status"],
            "optimal"
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_that_cannot_reserve_or_set_modes_still_takes_the_spill() {
    for fault in [
        "fallocate:error=ENOSYS",
        "fallocate:error=524",
        "fchmod:error=EPERM",
        "madvise:error=EINVAL",
    ] {
        let mut strace = assert_cmd::Command::new("strace");
        strace.current_dir(crate::support::root()).args(["-f", "--seccomp-bpf", "-o", "/dev/null"]);
        strace
            .arg(format!("--trace={}", fault.split(':').next().unwrap()))
            .arg(format!("--inject={fault}"));
        strace.args([env!("CARGO_BIN_EXE_lander"), "solve", "--json"]).args(SPILLS.split(' '));
        let report = json(&strace.assert().success());
        assert!(report["cost"] == 123 && report["spilled_bytes"] != 0, "{fault}: {report}");
    }
}

/// The flight that sizes a pruned proof is the run's own, so it is neither lost nor flown twice.
#[test]
fn a_proof_that_turns_out_too_large_for_the_cap_is_refused_with_its_first_flight_kept() {
    let (folder, job) = (disk_folder(), "maps/tour-12.txt --method exact --threads 2");
    let (flight, least) = (folder.path().join("flight"), least_cap(job));
    let refused = solve_json(&format!("{job} --memory {}M -o", least - 1)).arg(&flight).assert();
    assert!(stderr(&refused.code(2)).contains(&format!("--memory {least}MiB")) && flight.exists());
}
