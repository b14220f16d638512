//! A tour that improves in phases, is killed, and resumes to the answer of an unbroken run.

use std::{env, path::Path, process::Command, thread::sleep, time::Duration};

use engine::anytime::{self, Anytime, Checkpoints, Context, Incumbent};
use engine::tour::{Annealing, CostTable, Tour, anneal, lower_bound};
use engine::{Cost, Halt, Run};

struct Towns(Vec<[u64; 2]>);

impl CostTable for Towns {
    fn stops(&self) -> usize {
        self.0.len()
    }

    fn cost(&self, from: usize, to: usize) -> Cost {
        (0..2).map(|axis| self.0[from][axis].abs_diff(self.0[to][axis])).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Phase {
    Bound,
    Anneal { effort: u32 },
}

impl Anytime for Towns {
    type Solution = Tour;
    type Phase = Phase;
    type Memo = ();
    type Fingerprint = Vec<[u64; 2]>;

    fn fingerprint(&self) -> Vec<[u64; 2]> {
        self.0.clone()
    }

    fn phases(&self, round: u32) -> Vec<Phase> {
        match round {
            0 => vec![Phase::Anneal { effort: 1 }, Phase::Bound],
            1..5 => vec![Phase::Anneal { effort: 3_u32.pow(round) }],
            _ => vec![],
        }
    }

    fn run(&self, &phase: &Phase, (): &mut (), context: &Context<Tour>) -> Result<(), Halt> {
        let Context { incumbent, run, .. } = context;
        if let Phase::Anneal { effort } = phase {
            let tours = anneal(self, &Annealing { effort, ..Annealing::default() }, run)?;
            tours.into_iter().try_for_each(|tour| incumbent.offer(tour))?;
        } else {
            incumbent.raise_bound(lower_bound(self, run)?)?;
        }
        println!("{phase:?}: at most {:.2}% over", 100.0 * incumbent.gap().unwrap_or(f64::NAN));
        Ok(())
    }
}

fn main() -> anyhow::Result<()> {
    let towns = Towns((0..400).map(|n| [n * n % 1009, n * n * n % 1013]).collect());
    let (run, resumed, unbroken) = (Run::default(), Incumbent::default(), Incumbent::default());
    let go_on =
        |path: &Path| anytime::solve_with_file(&towns, &resumed, (path, Duration::ZERO), &run);
    if let Some(path) = env::args_os().nth(1) {
        return Ok(go_on(path.as_ref())?);
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("checkpoint");
    let mut job = Command::new(env::current_exe()?).arg(&path).spawn()?;
    while !path.exists() && job.try_wait()?.is_none() {
        sleep(Duration::from_millis(1));
    }
    println!("{}; resuming", job.kill().and_then(|()| job.wait())?);
    go_on(&path)?;
    println!("again, unbroken");
    anytime::solve(&towns, &unbroken, Checkpoints::default(), &run)?;
    anyhow::ensure!(resumed.best() == unbroken.best(), "the tours differ");
    Ok(())
}
