//! `lander bench`. Comparisons are tested on made-up times.

use std::fs;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::input::saved_forms;
use crate::support::{disk_folder, lander, stderr, stdout};

const STEADY: [f64; 9] = [1.0, 1.01, 0.99, 1.02, 0.98, 1.0, 1.0, 1.01, 0.99];

fn report<'a>(results: impl IntoIterator<Item = (&'a str, u16, Vec<f64>)>) -> Value {
    let result = |(case, threads, runs)| json!({"case": case, "threads": threads, "seconds": {"runs": runs}});
    json!({
        "suite": "quick-1", "started": "", "vectors": "avx2",
        "machine": {
            "processor": "<b>\u{1b}", "cores": 2, "fastest_vectors": "avx2",
            "allowed_memory_bytes": 1, "system": "linux", "program": "lander 0.1.0",
        },
        "spill_disk": {"directory": "/", "usable_bytes": 1},
        "results": Vec::from_iter(results.into_iter().map(result)),
    })
}

fn times(factor: f64) -> Vec<f64> {
    STEADY.map(|seconds| factor * seconds).into()
}

fn compare_files(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), a).unwrap();
    fs::write(folder.path().join("b"), b).unwrap();
    lander().current_dir(&folder).args(["bench", "--compare", "a", "b"]).assert()
}

/// The lines of the comparison, with single spaces.
fn compare(a: &Value, b: &Value) -> Vec<String> {
    let run = compare_files(a.to_string(), b.to_string()).success();
    stdout(&run).lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn the_quick_suite_has_its_costs_and_records_the_machine() {
    let folder = disk_folder();
    let arguments = "bench --quick --repeat 1 --spill-dir . -o a.json --chart a.svg";
    let run = lander().current_dir(&folder).args(arguments.split(' ')).assert().success();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let file: Value = serde_json::from_str(&read("a.json")).unwrap();
    let results = file["results"].as_array().unwrap();
    let of = |case| results.iter().filter(move |result| result["case"] == case);
    for case in ["steps", "fuel", "weights", "tour", "packed", "spill"] {
        let result = of(case).next().expect(case);
        assert!(result["cpu_seconds"]["median"].as_f64() > Some(0.0) && result["fault"].is_null());
        assert!(stdout(&run).contains(case));
    }
    assert_eq!(of("fuel").next().unwrap()["threads"], 1);
    assert_eq!(of("fuel").next_back().unwrap()["threads"], file["machine"]["cores"]);
    assert!(of("spill").all(|result| result["spilled_bytes"].as_u64() > Some(0)));
    assert!(file["spill_disk"]["file_system"].is_string() && read("a.svg").contains("speedup"));

    let commit = file["machine"]["commit"].as_str().map(|commit| format!(" ({commit})"));
    let version = format!("lander {}{}\n", env!("CARGO_PKG_VERSION"), commit.unwrap_or_default());
    lander().arg("--version").assert().stdout(version);
    assert_eq!(compare(&file, &file).last().unwrap(), "too few runs to tell");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_case_that_fails_has_no_times_and_fails_the_suite() {
    // A megabyte holds the maps and the results, but no spill file.
    let (folder, script) = (disk_folder(), "ulimit -f 2048; exec $0 bench --quick --repeat 1 -o a");
    let mut shell = Command::new("sh");
    shell.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_lander")]).assert().code(1);
    let file: Value = serde_json::from_slice(&fs::read(folder.path().join("a")).unwrap()).unwrap();
    let spill = file["results"].as_array().unwrap().last().unwrap();
    assert!(spill["fault"].is_string() && spill["seconds"].is_null(), "{spill}");
    assert!(compare(&file, &file).iter().any(|line| line.ends_with("- - - - a run failed")));
    assert!(compare(&file, &file).last().unwrap().ends_with(" failed"));
}

#[test]
fn a_ratio_counts_only_beyond_the_floor_and_both_spreads() {
    let with_outliers = vec![2.0, 2.0, 0.5, 2.0, 9.0, 2.0, 2.0, 9.0, 2.0];
    let cases = [
        (times(1.12), "1.120 1.12 14% within noise"),
        (times(1.16), "1.160 1.16 14% B is slower"),
        (times(0.88), "0.880 0.88 14% within noise"),
        (times(0.87), "0.870 0.87 14% B is faster"),
        (vec![1.0, 1.2, 1.5, 1.95, 2.5], "1.500 1.50 62% within noise"),
        (with_outliers, "2.000 2.00 12% B is slower"),
        (vec![2.0; 4], "2.000 2.00 12% too few runs to tell"),
    ];
    for (runs, expected) in cases {
        let lines = compare(&report([("fuel", 1, times(1.0))]), &report([("fuel", 1, runs)]));
        assert_eq!(lines[4], format!("fuel 1 1.000 {expected}"));
    }
}

#[test]
fn a_noisy_machine_seldom_seems_to_differ_from_itself_and_still_shows_a_doubling() {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    // Whole rounds are slow by up to a fifth, runs by up to a third, and one run in ten by far more.
    let mut noisy = |factor: f64| {
        let spells = STEADY.map(|_| factor * dice.random_range(1.0..1.2));
        report(["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"].map(|case| {
            let runs = spells.map(|spell| {
                let stall = if dice.random_bool(0.1) { dice.random_range(1.0..3.0) } else { 1.0 };
                spell * stall * dice.random_range(1.0..1.33)
            });
            (case, 2, runs.into())
        }))
    };
    let mut differences = |factor| {
        let conclusions = (0..100).filter_map(|_| compare(&noisy(1.0), &noisy(factor)).pop());
        conclusions.filter(|line| line.starts_with("a difference")).count()
    };
    let (false_alarms, found) = (differences(1.0), differences(2.0));
    assert!(false_alarms <= 2 && found == 100, "{false_alarms}, {found}");
}

#[test]
fn machines_are_compared_on_equal_threads_and_on_all_of_theirs() {
    let results = |list: &[(&'static str, u16, f64)]| {
        report(list.iter().map(|&(case, threads, seconds)| (case, threads, times(seconds))))
    };
    let a = results(&[("fuel", 1, 8.0), ("fuel", 2, 4.0), ("tour", 2, 1.0)]);
    let b = results(&[("fuel", 1, 8.0), ("fuel", 2, 4.0), ("fuel", 4, 1.0), ("tour", 4, 1.0)]);
    let expected = [
        "fuel 1 8.000 8.000 1.00 14% within noise",
        "fuel 2 4.000 4.000 1.00 14% within noise",
        "fuel 2/4 4.000 1.000 0.25 14% B is faster",
        "tour 2/4 1.000 1.000 1.00 14% within noise",
        "mean most 2.000 1.000 0.50 14% B is faster",
        "",
        "a difference beyond the noise in 2 of 5 ratios",
    ];
    assert_eq!(compare(&a, &b)[4..], expected);
}

#[test]
fn every_saved_form_is_read_and_other_files_are_refused() {
    let sound = report([("fuel", 1, vec![1.5])]).to_string();
    for form in saved_forms(&sound) {
        compare_files(form, &sound).success();
    }
    for (from, to, reason) in [
        ("quick-1", "quick-2", "different suites: quick-1 and quick-2"),
        ("[1.5]", "[]", "positive"),
        ("[1.5]", "[0]", "positive"),
        ("fuel", "tour", "different cases: (fuel) and (tour)"),
        ("seconds", "hours", "no case has times in both"),
        ("suite", "map", "b is no file from `lander bench -o`"),
    ] {
        let run = compare_files(&sound, sound.replace(from, to)).code(2).stdout("");
        assert!(stderr(&run).contains(reason), "{}", stderr(&run));
    }
}

#[test]
fn the_chart_keeps_text_as_text_and_overwrites_no_input() {
    let folder = tempfile::tempdir().unwrap();
    let file = report([("<i>", 1, times(1.0))]).to_string();
    fs::write(folder.path().join("a.svg"), &file).unwrap();
    let draw = |chart| {
        let arguments = ["bench", "--compare", "-", "a.svg", "--chart", chart];
        lander().current_dir(&folder).args(arguments).write_stdin(&*file).assert()
    };
    draw("a.svg").code(2);
    assert!(!stdout(&draw("b.svg").success()).contains('\u{1b}'));
    let chart = fs::read_to_string(folder.path().join("b.svg")).unwrap();
    assert!(chart.contains("&lt;b&gt;\u{fffd}") && chart.contains("&lt;i&gt; x1"));
}
