//! No file is lost, and none is left behind.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::shell::Shell;
use crate::support::{json, root, stderr, stdout, wait_for};

/// Starts a search that has written `best`, and goes on until it is stopped.
fn endless(shell: &Shell, options: &str) -> Child {
    let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
    solve.current_dir(shell.path(".")).arg("solve").arg(root().join("maps/tour-12.txt"));
    solve.args(["-q", "--threads=1", "--time-limit=2m", "-o", "best"]).args(options.split(' '));
    let child = solve.stdout(Stdio::null()).spawn().unwrap();
    wait_for(&shell.path("best"));
    child
}

fn stop(mut child: Child) -> Option<i32> {
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    child.wait().unwrap().code()
}

#[test]
fn a_finished_run_keeps_a_cheaper_flight_and_prints_its_own() {
    let shell = Shell::new();
    let rough = shell.run("lander solve map -o best; lander solve map --method rough").success();
    let best = shell.read("best");
    let run = shell.run("lander solve map --method rough -o best").success();
    assert_eq!((shell.read("best"), stdout(&run)), (best, stdout(&rough)));
    assert!(stderr(&run).contains("a cheaper flight, of cost 61"));

    // By other weights it is not cheaper, and a part of a flight is none.
    for before in [":", "echo 1 > best"] {
        shell.run(&format!("{before}; lander solve map --minimize fuel -o best")).stdout("");
        assert_eq!(json(&shell.run("lander verify map best --json"))["fuel"], 38);
    }
}

#[test]
fn a_flight_file_that_is_too_long_to_judge_under_the_cap_stays() {
    let shell = Shell::new();
    shell.run("(lander solve map; head -c 400000 /dev/zero | tr '\\0' 0) > best").success();
    let best = shell.read("best");
    let run = shell.run("lander solve map --method rough --memory 36M -o best").success();
    assert!(shell.read("best") == best && stderr(&run).contains("may have a cheaper flight"));
}

#[test]
fn a_flight_file_that_changes_during_the_run_ends_with_the_cheaper_flight() {
    let shell = Shell::new();
    // The search waits until its trace has a reader. The pause can only make the test stricter.
    let script = "lander solve map -o optimum; mkfifo pipe
                  lander solve map --method rough -o best --trace pipe &
                  sleep 0.5; cp optimum best; cat pipe; wait $!";
    shell.run(script).success();
    assert_eq!(shell.read("best"), shell.read("optimum"));

    let shell = Shell::new();
    let child = endless(&shell, "--keep-going");
    fs::write(shell.path("best"), "spoilt").unwrap();
    assert_eq!(stop(child), Some(5));
    shell.run("lander verify \"$MAPS/tour-12.txt\" best").success();
}

#[test]
fn no_output_overwrites_an_input_by_any_name() {
    let shell = Shell::new();
    shell.run("lander solve map -o flight --trace trace; echo 'seed = 1' > config").success();
    for (input, command) in [
        ("map", "solve - -o z.svg < z.svg"),
        ("map", "solve - --trace z.svg < z.svg"),
        ("map", "solve - --checkpoint z.svg < z.svg"),
        ("map", "render - -o z.svg < z.svg"),
        ("map", "sweep - --chart z.svg < z.svg"),
        ("map", "sweep - -o z.csv < z.svg"),
        ("flight", "solve map --from - --trace z.svg < z.svg"),
        ("flight", "render map - -o z.svg < z.svg"),
        ("flight", "sweep map --from - -o z.csv < z.svg"),
        ("trace", "sweep --draw-trace - --chart z.svg < z.svg"),
        ("config", "sweep map --config z.svg -o z.csv"),
        ("config", "sweep map --config z.svg --chart z.svg"),
        ("config", "solve map --config /dev/stdin -o z.svg < z.svg"),
    ] {
        let run = shell.run(&format!("cp {input} z.svg; ln -sf z.svg z.csv; lander {command}"));
        assert!(stderr(&run.code(2)).contains("would destroy"), "{command}");
        assert_eq!(shell.read("z.svg"), shell.read(input), "{command}");
    }
}

#[test]
fn two_names_for_an_output_that_does_not_exist_yet_are_one_file() {
    let shell = Shell::new();
    shell.run("mkdir w; ln -s w link; ln -s w/n dangling").success();
    for other in ["--checkpoint ../w/n", "--trace ../link/n", "--checkpoint ../dangling"] {
        shell.run(&format!("cd w; lander solve ../map -o n {other}")).code(2);
        assert!(!shell.path("w/n").exists());
    }
}

#[test]
fn a_dash_is_standard_output_or_is_refused() {
    let shell = Shell::new();
    let run = shell.run("lander solve map --trace - -o best").success();
    assert!(stdout(&run).starts_with("seconds,") && stdout(&run).ends_with(",61,61\n"));
    for command in ["solve map --checkpoint -", "man --dir -", "render map -o -", "sweep map -o -"]
    {
        shell.run(&format!("lander {command}")).code(2);
    }
    assert_eq!(shell.names(), "best map");
}

#[test]
fn a_log_of_both_streams_has_the_flight_the_trace_and_the_summary() {
    let shell = Shell::new();
    let flight = stdout(&shell.run("lander solve map").success()).to_owned();
    for (option, result) in [("-o /dev/stdout", &*flight), ("--trace /dev/stderr", "seconds,")] {
        shell.run(&format!("(echo first; lander solve map {option}) > log 2>&1")).success();
        let log = shell.read("log");
        assert!(log.starts_with(&format!("first\n{result}")), "{log}");
        assert!(log.contains(&flight) && log.contains("proven optimal"), "{log}");
    }
}

#[test]
fn a_dangling_link_stays_and_its_file_gets_the_usual_mode() {
    let shell = Shell::new();
    let mode = || shell.path("best").metadata().unwrap().mode() & 0o777;
    shell.run("umask 022; ln -s best link; lander solve map --method rough -o link").success();
    assert!(shell.path("link").is_symlink());
    assert_eq!(mode(), 0o644);
    shell.run("umask 077; chmod 664 best; lander solve map -o link").success();
    assert_eq!((mode(), shell.read("best").len()), (0o664, 62));
}

#[test]
fn the_longest_name_can_be_written() {
    let name = "n".repeat(255);
    Shell::new().run(&format!("lander solve map -o {name} --checkpoint c{}", &name[1..])).success();
}

#[test]
fn a_mounted_file_is_refused_before_the_search() {
    let shell = Shell::new();
    let mounted = |command: &str| format!("unshare -rm sh -ec 'mount --bind host best; {command}'");
    if shell.can(&format!("touch host best; {}", mounted(":"))) {
        let run = shell.run(&mounted("lander solve map -o best")).code(1).stdout("");
        assert!(stderr(&run).contains("mount its folder"));
    }
}

#[test]
fn another_users_file_in_a_sticky_folder_is_refused_before_the_search() {
    let shell = Shell::new();
    let unprivileged = "setpriv --bounding-set=-fowner,-chown";
    let setup = "mkdir -m 1777 common; touch common/best; chmod 666 common/best; chown -R 1 common";
    if shell.can(&format!("{setup}; {unprivileged} true")) {
        let run = shell.run(&format!("{unprivileged} lander solve map -o common/best"));
        assert!(stderr(&run.code(1).stdout("")).contains("sticky"));
    }
}

#[test]
fn a_file_is_replaced_even_if_its_mode_and_owner_cannot_be_set() {
    let shell = Shell::new();
    let refusing = "strace -f -o /dev/null -e inject=fchmod,fchown:error=EPERM";
    if shell.can(&format!("{refusing} true")) {
        shell
            .run(&format!("touch best; chmod 600 best; {refusing} lander solve map -o best"))
            .success();
        let file = shell.path("best").metadata().unwrap();
        assert_eq!((file.mode() & 0o777, file.len()), (0o600, 62));
    }
}

#[test]
fn the_next_run_removes_what_a_killed_one_left() {
    let shell = Shell::new();
    shell.run("touch .best.lander-draft .saved.lander-draft .saved.lander-lock").success();
    shell.run("lander solve map -o best --checkpoint saved").success();
    assert_eq!(shell.names(), "best map saved");
}

#[test]
fn drafts_that_need_a_name_do_not_outlast_a_failure_or_the_run_after_a_kill() {
    let shell = Shell::new();
    // Without /proc a file cannot be named later, just as on NFS.
    let without_proc =
        |command: &str| format!("unshare -rm sh -ec 'mount -t tmpfs - /proc; {command}'");
    if shell.can(&without_proc("strace -o /dev/null true")) {
        let kill = "strace -f -o /dev/null -e inject=fsync:signal=KILL lander solve map -o best";
        shell.run(&without_proc(kill)).failure();
        assert_eq!(shell.names(), ".best.lander-draft map");
        shell.run(&without_proc("lander solve map -o best")).success();
        shell.run(&without_proc("ulimit -f 1; lander render map -o map.svg")).code(1);
        assert_eq!((&*shell.names(), shell.read("best").len()), ("best map", 62));
    }
}

#[test]
fn a_second_job_on_a_checkpoint_is_refused_until_the_first_has_ended() {
    let second =
        "lander solve \"$MAPS/tour-12.txt\" --keep-going --time-limit 0s --checkpoint link";
    for interval in ["1h", "10ms"] {
        let shell = Shell::new();
        shell.run("ln -s saved link").success();
        let options = format!("--keep-going --checkpoint saved --checkpoint-interval {interval}");
        let first = endless(&shell, &options);
        if interval == "10ms" {
            wait_for(&shell.path("saved"));
        }
        let refused = shell.run(second);
        assert_eq!(stop(first), Some(5));
        assert!(stderr(&refused.code(2)).contains("another job"));
        assert_eq!(shell.names(), "best link map saved");
        shell.run(second).success();
    }
}

#[test]
fn a_trace_goes_on_when_its_job_resumes() {
    let shell = Shell::new();
    let solve = "lander solve map --checkpoint saved --trace trace --json";
    shell.run(&format!("{solve} --time-limit 0s")).code(4);
    let earlier = shell.read("trace") + "1000.500,1,0,0,7000,,3\n";
    fs::write(shell.path("trace"), format!("{earlier}1001.000,1,0,0,80")).unwrap();

    let states = json(&shell.run(solve).success())["states"].as_u64().unwrap();
    let trace = shell.read("trace");
    for row in trace.strip_prefix(&earlier).unwrap().lines() {
        let cells: Vec<&str> = row.split(',').collect();
        assert!(cells.len() == 7 && cells[0].parse::<f64>().unwrap() >= 1000.5, "{trace}");
    }
    assert!(trace.ends_with(&format!(",{},61,61\n", 7000 + states)), "{trace}");

    for anew in ["echo other > trace", "rm trace", "rm saved"] {
        shell.run(&format!("echo 1000.500,1,0,0,7000,,3 >> trace; {anew}; {solve}")).success();
        let trace = shell.read("trace");
        assert!(trace.starts_with("seconds,") && !trace.contains("1000.500"), "{trace}");
    }
}
