//! Options from a `--config` file.

use std::fs;

use assert_cmd::assert::Assert;

use crate::input::saved_forms;
use crate::support::{json, lander, stderr};

/// Two steps that use four units of fuel and reach no target.
const VERIFY: &str = "verify maps/three-targets.txt - --json";

fn run(config: impl AsRef<[u8]>, arguments: &str) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.toml");
    fs::write(&path, config).unwrap();
    lander().args(arguments.split_whitespace()).arg("--config").arg(path).write_stdin("33").assert()
}

#[track_caller]
fn assert_refused(config: impl AsRef<[u8]>, expected: &str) {
    let run = run(config, "solve maps/adjacent.txt").code(2);
    assert!(stderr(&run).contains(&format!("job.toml: {expected}")), "{}", stderr(&run));
}

#[test]
fn keys_are_the_long_options_with_dashes_or_underscores() {
    let config =
        "\u{feff}store = 'hash'\r\ntime_limit = '5m'\nstep-cost = 3\njson = true\nsafe = false";
    let report = json(&run(config, "solve maps/adjacent.txt").success());
    assert_eq!(report["store"], "hash");
    assert_eq!(report["cost"], 3 * report["steps"].as_u64().unwrap());
}

#[test]
fn every_saved_form_gives_the_same_options() {
    for form in saved_forms("# Weights\nstep-cost = 100\nfuel-cost = 10\n") {
        assert_eq!(json(&run(form, VERIFY).code(3))["cost"], 240);
    }
}

#[test]
fn flags_win_and_minimize_overrides_every_weight() {
    let cost = |flags| {
        json(&run("step-cost = 100\nfuel-cost = 10", &format!("{VERIFY} {flags}")))["cost"].clone()
    };
    assert_eq!(cost(""), 240);
    assert_eq!(cost("--fuel-cost 1"), 204);
    assert_eq!(cost("--minimize steps"), 2);
    assert_eq!(cost("--minimize fuel --step-cost 5"), 14);
}

#[test]
fn targets_on_the_command_line_replace_those_in_the_file() {
    let missed = |config, flags| {
        json(&run(config, &format!("{VERIFY} {flags}")))["missed_targets"].to_string()
    };
    assert_eq!(missed("target = ['2,1', [20, 1]]", ""), "[[2,1],[20,1]]");
    assert_eq!(missed("target = [2, 1]", ""), "[[2,1]]");
    assert_eq!(missed("target = ['2,1', '20,1']", "--target 16,6"), "[[16,6]]");
}

#[test]
fn verify_ignores_the_keys_of_solve() {
    run("memory = '1GiB'\nkeep-going = true\noutput = 'flight.txt'", VERIFY).code(3);
}

#[test]
fn the_file_can_give_an_option_that_a_flag_requires() {
    run("checkpoint = 'unused'", "solve maps/adjacent.txt --dry-run --checkpoint-interval 1m")
        .success();
}

#[test]
fn a_fault_names_the_file_and_the_key_or_line() {
    assert_refused("treads = 2", "unknown key `treads`");
    assert_refused("[solve]\nthreads = 2", "unknown key `solve`");
    assert_refused("config = 'other.toml'", "unknown key `config`");
    assert_refused("help = true", "unknown key `help`");
    assert_refused("threads = 0", "invalid value '0' for '--threads <N>'");
    assert_refused("safe = 'yes'", "key `safe`: expected true or false");
    assert_refused("trace = true", "key `trace`: expected a string or a number");
    assert_refused("step-cost = 1\nstep_cost = 2", "the argument '--step-cost <N>' cannot be");
    assert_refused("safe = true\nmemory = 2GiB", "line 2: this is not TOML");
    assert_refused(b"# caf\xe9", "this is not UTF-8");
    assert!(stderr(&run("safe =\u{a0}true", VERIFY).code(2)).contains("non-breaking space"));
    assert!(stderr(&run("treads = 2", VERIFY).code(2)).contains("`treads`"));
}

#[test]
fn a_huge_or_deeply_nested_file_is_refused() {
    assert_refused("#".repeat(1 << 20), "a config file has at most");
    assert_refused(format!("target = {}", "[".repeat(60_000)), "line 1: this is not TOML");
}

#[test]
fn solve_refuses_a_list_for_sweep_unless_a_flag_replaces_it() {
    assert_refused("memory = ['24MiB', '64MiB']", "key `memory`: a list is for sweep");
    assert_refused("threads = [1, 2]", "key `threads`: a list is for sweep");
    run("threads = [1, 2]", "solve maps/adjacent.txt --threads 1").success();
}
