//! The scripts in `servers/`. Slurm is played by its variables, a mock `scontrol` and real signals.
//! `servers/slurm-check.sh` is the slower test under a real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{root, stderr, wait_for};

const ENDLESS_TASK: &str = "maps/tour-12.txt --keep-going --time-limit 5m";

/// A folder with a file of tasks, a mock `scontrol`, and the results.
struct Site(TempDir);

impl Site {
    fn new(tasks: &str) -> Site {
        let site = Site(tempfile::Builder::new().prefix("a site").tempdir().unwrap());
        fs::write(site.path("tasks"), tasks).unwrap();
        // A task may be killed as soon as it is requeued, so its checkpoint must be there by then.
        let mock = "#!/bin/sh\ncd \"${0%/*}\" && ls out/*.checkpoint && echo \"$@\" >>requests\n";
        site.install("scontrol", mock);
        site
    }

    fn install(&self, program: &str, script: &str) {
        fs::write(self.path(program), script).unwrap();
        fs::set_permissions(self.path(program), Permissions::from_mode(0o755)).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn script(&self, name: &str) -> Command {
        let mut command = Command::new(root().join("servers").join(name));
        let path = format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        command.current_dir(root()).env_clear().env("PATH", path).env("HOME", self.0.path());
        command.env("LANDER", env!("CARGO_BIN_EXE_lander"));
        command.args([self.path("tasks"), self.path("out")]);
        command
    }

    fn slurm_task(&self, task: u32) -> Command {
        let mut command = self.script("slurm-array.sh");
        command.env("SLURM_ARRAY_JOB_ID", "77").env("SLURM_ARRAY_TASK_ID", task.to_string());
        command
    }

    /// Signals the script alone once task 1 has a flight, and returns its exit status.
    fn interrupt(&self, script: &mut Command, signal: Signal) -> Option<i32> {
        let mut child = script.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_for(&self.path("out/1.flight"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap().code()
    }

    fn report(&self, task: u32) -> Value {
        serde_json::from_slice(&fs::read(self.path(&format!("out/{task}.json"))).unwrap()).unwrap()
    }

    fn scontrol_requests(&self) -> String {
        fs::read_to_string(self.path("requests")).unwrap_or_default()
    }

    /// Replaces the tasks with one that stops at once, so that any flight is from its checkpoint.
    fn leave_no_time(&self) {
        fs::write(self.path("tasks"), ENDLESS_TASK.replace("5m", "0s")).unwrap();
    }
}

#[test]
fn a_slurm_task_takes_its_cores_and_most_of_its_memory_from_the_allocation() {
    let site = Site::new("maps/example.txt --dry-run");
    for (allocation, threads, mebibytes) in [
        ([("SLURM_CPUS_PER_TASK", "3"), ("SLURM_MEM_PER_NODE", "1000")], 3, 850),
        ([("SLURM_CPUS_PER_TASK", "4"), ("SLURM_MEM_PER_CPU", "100")], 4, 340),
        ([("SLURM_CPUS_ON_NODE", "2"), ("SLURM_MEM_PER_CPU", "100")], 2, 170),
    ] {
        site.slurm_task(1).envs(allocation).assert().success();
        assert_eq!(site.report(1)["threads"], threads);
        assert_eq!(site.report(1)["memory_cap_bytes"], mebibytes << 20);
    }
    site.slurm_task(1).env("SLURM_MEM_PER_NODE", "0").assert().success();
}

#[test]
fn variables_left_from_a_larger_job_do_not_count() {
    let site = Site::new("maps/example.txt --dry-run");
    for (per_node, per_cpu) in [("64000", "100"), ("200", "8000")] {
        let mut task = site.slurm_task(1);
        task.envs([("SLURM_CPUS_PER_TASK", "16"), ("SLURM_CPUS_ON_NODE", "2")]);
        task.envs([("SLURM_MEM_PER_NODE", per_node), ("SLURM_MEM_PER_CPU", per_cpu)]);
        task.assert().success();
        assert_eq!(site.report(1)["memory_cap_bytes"], 170 << 20);
        assert_eq!(site.report(1)["threads"], 2);
    }
}

#[test]
fn a_line_with_mpi_goes_to_srun_with_each_ranks_share_of_the_fullest_node() {
    let site = Site::new("maps/example.txt --mpi\nmaps/example.txt --mpi : false\n");
    site.install("srun", "#!/bin/sh\necho srun \"$@\" >&2\n");
    let mut task = site.slurm_task(1);
    task.envs([("SLURM_TASKS_PER_NODE", "2(x3),10,9"), ("SLURM_CPUS_ON_NODE", "6")]);
    let run = task.env("SLURM_MEM_PER_NODE", "10000").assert().success();
    let log = stderr(&run);
    assert!(log.contains("srun --mpi=pmix --mem=0 --cpus-per-task=3 "), "{log}");
    assert!(log.contains("--mpi --threads 3 --memory 850MiB --checkpoint="), "{log}");
    site.slurm_task(2).assert().code(2);
}

#[test]
fn parallel_shares_out_the_cores_whatever_openmp_is_told() {
    let site = Site::new("");
    site.install("parallel", "#!/bin/sh\necho $threads\n");
    let cores = site.script("parallel.sh").args(["1", "1G"]).output().unwrap().stdout;
    for variable in [("OMP_NUM_THREADS", "999"), ("OMP_THREAD_LIMIT", "1")] {
        let mut script = site.script("parallel.sh");
        script.args(["1", "1G"]).envs([variable]).assert().success().stdout(cores.clone());
    }
}

#[test]
fn a_task_that_is_submitted_twice_is_refused_and_spares_the_first_ones_report() {
    let site = Site::new(ENDLESS_TASK);
    let mut first = site.slurm_task(1).stderr(Stdio::null()).spawn().unwrap();
    wait_for(&site.path("out/1.flight"));
    site.leave_no_time();
    let second = site.slurm_task(1).assert();
    kill_process(Pid::from_child(&first), Signal::TERM).unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(5));
    second.code(2);
    assert_eq!(site.report(1)["stop_reason"], "signal");
    assert_eq!(fs::read_dir(site.path("out")).unwrap().count(), 3);
}

#[test]
fn each_slurm_task_has_its_own_line_checkpoint_and_status() {
    let site = Site::new("maps/example.txt\n\nmaps/example.txt --minimize fuel\nmaps/sealed.txt\n");
    for (task, status) in [(1, 0), (2, 0), (3, 0), (4, 3), (5, 2), (0, 2)] {
        site.slurm_task(task).assert().code(status);
    }
    assert_eq!([&site.report(1)["cost"], &site.report(3)["cost"]], [61, 38]);
    assert!(site.path("out/1.checkpoint").exists() && site.path("out/3.checkpoint").exists());
    assert_eq!(site.scontrol_requests(), "");
}

#[test]
fn near_its_time_limit_a_slurm_task_saves_requeues_and_then_resumes() {
    let site = Site::new(ENDLESS_TASK);
    assert_eq!(site.interrupt(&mut site.slurm_task(1), Signal::USR1), Some(0));
    assert_eq!(site.scontrol_requests(), "requeue 77_1\n");
    let stopped = site.report(1);
    assert_eq!(stopped["stop_reason"], "signal");

    site.leave_no_time();
    let run = site.slurm_task(1).env("SLURM_RESTART_COUNT", "1").assert().success();
    assert!(stderr(&run).contains("restart 1"));
    assert_eq!(site.report(1)["jets"].as_str().unwrap(), stopped["jets"]);
}

#[test]
fn a_slurm_task_that_is_cancelled_or_out_of_requeues_saves_and_ends() {
    for (signal, restarts) in [(Signal::TERM, "0"), (Signal::USR1, "20")] {
        let site = Site::new(ENDLESS_TASK);
        let status =
            site.interrupt(site.slurm_task(1).env("SLURM_RESTART_COUNT", restarts), signal);
        assert_eq!(status, Some(5));
        assert!(site.path("out/1.checkpoint").exists());
        assert_eq!(site.scontrol_requests(), "");
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn parallel_runs_every_task_and_later_tries_again_those_that_failed() {
    let tasks = fs::read_to_string(root().join("servers/tasks.txt")).unwrap();
    let site = Site::new(&format!("{tasks}\n# A comment.\nmissing.txt\nmaps/adjacent.txt\n"));
    site.script("parallel.sh").args(["2", "128M"]).assert().code(1);
    assert_eq!([1, 2, 8].map(|task| site.report(task)["cost"].clone()), [61, 38, 1]);

    let first = site.report(1);
    site.script("parallel.sh").args(["2", "128M"]).assert().code(1);
    assert_eq!(site.report(1), first);
    assert_eq!(fs::read_to_string(site.path("out/7.log")).unwrap().lines().count(), 2);
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_stopped_parallel_run_resumes_from_its_checkpoints() {
    for signal in [Signal::INT, Signal::TERM] {
        let site = Site::new(ENDLESS_TASK);
        site.interrupt(site.script("parallel.sh").args(["1", "1G"]), signal);
        let stopped = site.report(1);
        assert_eq!(stopped["stop_reason"], "signal");

        site.leave_no_time();
        site.script("parallel.sh").args(["1", "1G"]).assert().success();
        assert_eq!(site.report(1)["stop_reason"], "time_limit");
        assert_eq!(site.report(1)["jets"].as_str().unwrap(), stopped["jets"]);
    }
}

/// `run` runs task 1, and says whether it succeeded.
fn check_reruns(run: impl Fn(&Site) -> bool) {
    let site = Site::new("\u{feff}# To come.\r\n");
    let run_as = |tasks: &str| {
        fs::write(site.path("tasks"), tasks).unwrap();
        run(&site)
    };
    assert!(run(&site));
    assert!(run_as("\u{feff}maps/example.txt\r\n"));
    let first = site.report(1);
    assert_eq!(first["cost"], 61);

    assert!(run_as("maps/example.txt\n"));
    assert!(!run_as("maps/adjacent.txt\n"));
    assert_eq!(site.report(1), first);
    assert!(!site.path("out/1.json.new").exists());

    fs::remove_file(site.path("out/1.checkpoint")).unwrap();
    assert!(run(&site));
    assert_eq!(site.report(1)["cost"], 1);
}

#[test]
fn a_slurm_task_follows_its_line_and_keeps_a_finished_report() {
    check_reruns(|site| site.slurm_task(1).output().unwrap().status.success());
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_parallel_task_follows_its_line_and_keeps_a_finished_report() {
    check_reruns(|site| {
        site.script("parallel.sh").args(["1", "128M"]).output().unwrap().status.success()
    });
}
