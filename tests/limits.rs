//! The limits that users and systems set: times, `ulimit` and control groups.

// This is a part of the program and not of the library, so it is compiled once more here.
#[path = "../lander/src/cli/time.rs"]
mod time;

use std::time::Duration;

use crate::shell::Shell;
use crate::support::{json, stderr};

#[test]
fn times_read_as_people_and_slurm_write_them() {
    for (text, seconds) in [
        ("0s", 0),
        ("90s", 90),
        ("5m", 300),
        ("5M", 300),
        ("1h 30min", 5400),
        ("1H30M", 5400),
        ("2d", 172_800),
        ("1:30", 90),
        ("90:00", 5400),
        ("1:30:00", 5400),
        ("2-3", 183_600),
        ("2-03:04", 183_840),
        ("2-03:04:05", 183_845),
    ] {
        assert_eq!(time::parse_time(text), Ok(Duration::from_secs(seconds)), "{text}");
    }
    assert_eq!(time::parse_time("0:00:00"), Ok(Duration::MAX));
    for text in ["5", "", "-5", "-5s", "1:", "1-", "1:2:3:4", "1-2-3", "1:30m", "99999999999-0"] {
        assert!(time::parse_time(text).is_err(), "{text}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn every_option_for_a_time_takes_those_forms() {
    let shell = Shell::new();
    let endless = "\"$MAPS/tour-12.txt\" --keep-going --json";
    for options in
        ["--time-limit 0:01 --checkpoint c --checkpoint-interval 1-0", "--time-limit 0.01M"]
    {
        let run = shell.run(&format!("exec lander solve {endless} {options}"));
        assert_eq!(json(&run)["stop_reason"], "time_limit");
    }
    shell.run("lander sweep map --time-limit 1:30:00").success();
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_cap_is_three_quarters_of_a_cgroups_limit() {
    let mount = "mount --bind sys/fs/cgroup /sys/fs/cgroup
                 for name in cgroup mountinfo; do mount --bind proc/self/$name /proc/$$/$name; done";
    for name in ["job/step/memory.high", "job/memory.max"] {
        let shell = Shell::new();
        let mock = format!(
            "mkdir -p proc/self sys/fs/cgroup/job/step; echo 100000000 > sys/fs/cgroup/{name}
             echo '30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw' > proc/self/mountinfo
             echo 0::/job/step > proc/self/cgroup"
        );
        shell.run(&mock).success();
        if shell.can(&format!("unshare -rm sh -ec '{mount}'")) {
            let solve =
                format!("unshare -rm sh -ec '{mount}; exec lander solve map --dry-run --json'");
            assert_eq!(json(&shell.run(&solve))["memory_cap_bytes"], 75_000_000, "{name}");
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs `ulimit -v`")]
fn under_ulimit_a_search_spills_whatever_cap_it_asks_for() {
    let shell = Shell::new();
    for (limit, options) in
        [("-v 80000", ""), ("-v 80000", "--memory 8G"), ("-d 60000", "--memory 8G")]
    {
        let job = "\"$MAPS/cavern.txt\" --minimize fuel --threads 2 --spill-dir . --json";
        let run = shell.run(&format!("ulimit {limit}; lander solve {job} {options}")).success();
        assert_eq!((&json(&run)["status"], &json(&run)["cost"]), (&"optimal".into(), &123.into()));
        assert!(json(&run)["spilled_bytes"].as_u64().unwrap() > 0);
        assert_eq!(stderr(&run).contains("lowers the memory cap"), !options.is_empty());
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs `ulimit -v`")]
fn a_ulimit_that_is_too_low_for_the_job_or_its_threads_is_named() {
    for script in
        ["ulimit -d 20000; lander solve map", "ulimit -v 200000; lander solve map --threads 90"]
    {
        assert!(stderr(&Shell::new().run(script).code(2)).contains("ulimit"), "{script}");
    }
}
