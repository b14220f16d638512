//! Peak memory for the benchmarks. Each side runs in a fresh process, since a peak never falls and
//! an allocator keeps what an earlier side freed.

use std::process::{Command, Stdio};

use engine::system::process::{peak_bytes, resident_bytes};

/// Tells a child process which side to run.
const SIDE_VARIABLE: &str = "ENGINE_BENCH_SIDE";

/// A name that is unique in its program, and the work to measure.
pub type Side<'a> = (&'a str, &'a dyn Fn());

/// Prints what each side adds to an idle process at its peak, and its share of the first side's.
///
/// The children run `main` again up to this call, so make it before any timing.
pub fn print_peak_memory(sides: &[Side]) {
    if let Ok(wanted) = std::env::var(SIDE_VARIABLE) {
        if let Some((_, work)) = sides.iter().find(|(name, _)| *name == wanted) {
            let idle = resident_bytes();
            work();
            println!("{}", peak_bytes().saturating_sub(idle) >> 10);
            std::process::exit(0);
        }
        return;
    }
    let mut first = None;
    for (name, _) in sides {
        let kib = peak_kib_of_child(name) as f64;
        let share = kib / *first.get_or_insert(kib);
        println!("{name}: peak memory {:.1} MiB, {share:.3} of {}", kib / 1024.0, sides[0].0);
    }
}

fn peak_kib_of_child(side: &str) -> u64 {
    let child = Command::new(std::env::current_exe().expect("the benchmark has a path"))
        .args(std::env::args_os().skip(1))
        .env(SIDE_VARIABLE, side)
        .stderr(Stdio::inherit())
        .output()
        .expect("the benchmark can start itself");
    let peak = String::from_utf8_lossy(&child.stdout).lines().last().map(str::parse);
    peak.and_then(Result::ok).unwrap_or_else(|| panic!("{side} gave no peak: {}", child.status))
}
