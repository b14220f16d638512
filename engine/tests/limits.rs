//! Caps and limits, where the problem or the system makes them hard to keep.

use std::process::Command;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use engine::layered::{Address, KeepAll, Kernel, Layers, Visit};
use engine::memory::{Budget, PAGE_BYTES, Page, Spill, resident_bytes};
use engine::store::PackedStore;
use engine::system::process::peak_bytes;
use engine::two_bit::layer_sizes;
use engine::{
    Cost, Halt, Link, Linked, Numbered, Problem, Run, best_first, partitioned_search, solve,
};

const MIB: u64 = 1 << 20;

/// Runs `test` in a process of its own, whose size and open files are then the test's.
fn alone(test: impl FnOnce()) {
    if std::env::var_os("ENGINE_TEST_IS_ALONE").is_some() {
        return test();
    }
    let mut process = Command::new(std::env::current_exe().unwrap());
    process.args(["--exact", std::thread::current().name().unwrap()]);
    let output = process.env("ENGINE_TEST_IS_ALONE", "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("1 passed"), "{}: {said}", output.status);
}

fn spill() -> Option<Spill> {
    Spill::to(env!("CARGO_TARGET_TMPDIR")).ok()
}

/// A counter in the first of so many bytes, with a goal at this count.
struct Padded(usize, u64);

impl Problem for Padded {
    type State = (u64, Vec<u8>);

    fn start(&self) -> Self::State {
        (0, vec![1; self.0])
    }

    fn successors(&self, (count, padding): &Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        visit((count + 1, padding.clone()), 1);
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        state.0 == self.1
    }
}

#[test]
fn the_heap_that_states_own_stays_under_the_cap_of_a_process() {
    alone(|| {
        let cap = resident_bytes() + 58 * MIB;
        let run = Run::new(Budget::for_process(cap, resident_bytes(), None));
        assert!(solve(&Padded(2000, 10_000), &run).into_result().is_ok());
        // The last fits, but not with a copy as its path.
        for problem in [Padded(2000, 300_000), Padded(1 << 20, 600), Padded(2000, 20_000)] {
            assert_eq!(solve(&problem, &run).into_result().err(), Some(Halt::Memory));
        }
        assert!(peak_bytes() <= cap, "{}", peak_bytes());
    });
}

#[test]
fn a_transposition_table_of_states_that_own_heap_gives_way_at_the_cap() {
    alone(|| {
        let run = Run::new(Budget::for_process(32 * MIB, resident_bytes() + MIB, None));
        let children = |&(node, _): &(u32, Vec<u8>)| {
            [2 * node, 2 * node + 1].map(|child| ((child, vec![1; 2000]), 1))
        };
        let tree = engine::from_fn((1, Vec::new()), children, |state| state.0 == (1 << 16) - 1);
        let path = engine::Search::new(&tree).ida_star(&run).into_result();
        assert_eq!(path.unwrap().unwrap().cost, 15);
        assert!(peak_bytes() <= 32 * MIB, "{}", peak_bytes());
    });
}

/// A wide tree that counts its expansions, and does something at each.
struct Hooked<F>(AtomicUsize, F);

impl<F: Fn(usize)> Problem for Hooked<F> {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, &node: &u64, mut visit: impl FnMut(u64, Cost)) {
        self.1(self.0.fetch_add(1, Relaxed));
        (1..=50).for_each(|child| visit(50 * node + child, 1));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

impl<F: Fn(usize)> Numbered for Hooked<F> {
    fn number(&self, &node: &u64) -> u64 {
        node
    }

    fn state(&self, number: u64) -> u64 {
        number
    }
}

impl<F: Fn(usize)> Linked for Hooked<F> {
    fn link(&self, _: &u64, _: &u64) -> Link {
        Link::default()
    }

    fn unlink(&self, to: &u64, _: Link) -> u64 {
        (to - 1) / 50
    }
}

/// For each search, why it stopped and after how many expansions.
fn every_search(
    new_run: impl Fn() -> Run,
    hook: impl Fn(usize, &Run) + Sync,
) -> [(Option<Halt>, usize); 4] {
    [0, 1, 2, 3].map(|search| {
        let run = new_run().with_threads(1.try_into().unwrap()).unwrap();
        let tree = Hooked(0.into(), |count| hook(count, &run));
        let halt = match search {
            0 => solve(&tree, &run).into_result().err(),
            1 => best_first(&tree, &mut PackedStore::new(&tree, &run), &run).into_result().err(),
            2 => partitioned_search(&tree, &run).into_result().err(),
            _ => layer_sizes(&tree, &run).err(),
        };
        (halt, tree.0.into_inner())
    })
}

#[test]
fn every_search_heeds_a_cancellation_before_its_next_expansion() {
    let cancel = |count, run: &Run| run.cancel_flag().store(count >= 60, Relaxed);
    assert_eq!(every_search(Run::default, cancel), [const { (Some(Halt::Cancelled), 61) }; 4]);
}

#[test]
fn every_search_heeds_a_time_limit_when_its_expansions_turn_slow() {
    let limited = || Run::default().with_time_limit(Duration::from_millis(200));
    let slow_down = |count, _: &Run| {
        std::thread::sleep(Duration::from_millis(if count < 5000 { 0 } else { 20 }))
    };
    for (halt, expansions) in every_search(limited, slow_down) {
        assert!(halt == Some(Halt::TimeLimit) && expansions < 5050, "{halt:?} {expansions}");
    }
}

/// A kernel that is a closure.
struct Visiting<F>(F);

impl<F: Fn(&mut Visit) -> Result<(), Halt> + Sync> Kernel for Visiting<F> {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        self.0(visit)
    }
}

fn search(run: &Run, visit: impl Fn(&mut Visit) -> Result<(), Halt> + Sync) -> Result<bool, Halt> {
    let mut layers = Layers::new(run);
    layers.seed(Address { pass: 0, rank: 0 }, 0, &[&[7]])?;
    Ok(layers.search(&Visiting(visit), &mut KeepAll, run).into_result()?.is_some())
}

#[test]
fn a_kernel_may_send_while_it_has_its_inbox_and_its_table_pinned() {
    let relay = |visit: &mut Visit| {
        let (table, rank) = (visit.table()?, visit.address().rank + 1);
        let _table = table.pin_mut()?;
        if rank == 1000 {
            visit.found_goal();
            return Ok(());
        }
        let mut inbox = visit.inbox();
        inbox.try_for_each(|(_, batch)| {
            visit.send(0, Address { pass: 0, rank }, 0, &[&batch.pin()?])
        })
    };
    assert_eq!(search(&Run::new(Budget::new(8 * MIB, spill())), relay), Ok(true));
}

#[test]
fn tiny_batches_stay_under_the_cap() {
    alone(|| {
        let run = Run::new(Budget::for_process(48 * MIB, resident_bytes() + MIB, spill()));
        let flood = |visit: &mut Visit| {
            (0..5_000_000).try_for_each(|rank| visit.send(1, Address { pass: 0, rank }, 0, &[]))
        };
        assert_eq!(search(&run, flood), Err(Halt::Memory));
        assert!(peak_bytes() <= 48 * MIB, "{}", peak_bytes());
    });
}

fn pages(mebibytes: usize, budget: &Budget) -> Vec<Page> {
    (0..(mebibytes << 20) / PAGE_BYTES).map(|_| Page::zeroed(budget).unwrap()).collect()
}

#[test]
fn a_thread_that_is_slow_to_unpin_its_pages_makes_no_reservation_fail() {
    let (budget, barrier) = (Budget::new(17 * MIB, spill()), Barrier::new(2));
    let pages = pages(16, &budget);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let _pins: Vec<_> = pages.iter().step_by(64).map(|page| page.pin().unwrap()).collect();
            barrier.wait();
            barrier.wait();
        });
        barrier.wait();
        let reserved = budget.reserve(12 << 20).map(drop);
        barrier.wait();
        assert_eq!(reserved, Ok(()));
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn the_mappings_are_far_fewer_than_the_slabs() {
    alone(|| {
        let mappings = || std::fs::read_to_string("/proc/self/maps").unwrap().lines().count();
        let before = mappings();
        let _untouched = pages(4096, &Budget::unlimited());
        assert!(mappings() - before < 200, "{}", mappings() - before);
    });
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn a_spill_file_that_cannot_be_read_is_an_error_and_no_crash() {
    alone(|| {
        let pages = pages(16, &Budget::new(8 * MIB, spill()));
        let is_spill =
            |link: &std::path::PathBuf| link.metadata().is_ok_and(|file| file.len() >= 8 * MIB);
        let mut open_files =
            std::fs::read_dir("/proc/self/fd").unwrap().map(|file| file.unwrap().path());
        let file = std::fs::File::options().write(true).open(open_files.find(is_spill).unwrap());
        let truncated = |page: &Page| {
            file.as_ref().unwrap().set_len(0).unwrap();
            page.pin().err()
        };
        assert!(matches!(pages.iter().find_map(truncated), Some(Halt::Disk { .. })));
    });
}
