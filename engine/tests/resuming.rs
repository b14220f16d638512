//! Searches that are stopped, for every reason, and then go on.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use engine::layered::{Address, Filter, KeepAll, Kernel, Layers, Region, Verdict, Visit};
use engine::memory::{Budget, Spill};
use engine::store::{HashStore, PackedStore};
use engine::{Cost, Halt, Link, Linked, Numbered, Outcome, Problem, Resumable, Run, best_first};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

const MIB: u64 = 1 << 20;
const ROW: u64 = 2000;

/// A line of states with leaps of uneven cost, spread so thinly that it takes many pages.
struct Line<'a> {
    len: u64,
    /// Whether the line is folded into rows, with moves from each to the next. That gives threads
    /// many states of one cost to share, and many equally cheap paths to choose from.
    is_folded: bool,
    /// The run to cancel, and the expansions that are left until then.
    fuse: (&'a Run, AtomicUsize),
}

impl<'a> Line<'a> {
    fn new(len: u64, run: &'a Run, expansions: usize) -> Line<'a> {
        Line { len, is_folded: false, fuse: (run, expansions.into()) }
    }

    fn moves(&self, state: u64) -> impl Iterator<Item = (u64, Cost)> {
        if self.fuse.1.fetch_sub(1, Relaxed) == 0 {
            self.fuse.0.cancel_flag().store(true, Relaxed);
        }
        let leaps = [(1, state % 2), (2, 1), (5, 2 + state % 3), (17, 7)].into_iter();
        leaps.map(move |(by, cost)| (state + by, cost)).filter(|&(next, _)| next < self.len)
    }
}

impl Problem for Line<'_> {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, &state: &u64, mut visit: impl FnMut(u64, Cost)) {
        if !self.is_folded {
            return self.moves(state).for_each(|(next, cost)| visit(next, cost));
        }
        let row = state / ROW;
        if state == 0 {
            (1..ROW).for_each(|next| visit(next, 0));
        }
        for (next, cost) in self.moves(state) {
            visit((row + 1) * ROW + next * (next + 1) / 2 * 77 % 1999, row % 2 + cost / 7);
        }
    }

    fn is_goal(&self, &state: &u64) -> bool {
        if self.is_folded {
            state + ROW >= self.len && state % 300 == 299
        } else {
            state + 1 == self.len
        }
    }
}

impl Numbered for Line<'_> {
    fn number(&self, state: &u64) -> u64 {
        (state / 16) << 16 | (state % 16)
    }

    fn state(&self, number: u64) -> u64 {
        (number >> 16) * 16 + number % 16
    }
}

impl Linked for Line<'_> {
    fn link(&self, from: &u64, to: &u64) -> Link {
        [(to - from) as u8, ((to - from) >> 8) as u8, 0]
    }

    fn unlink(&self, to: &u64, link: Link) -> u64 {
        to - u64::from(u16::from_le_bytes([link[0], link[1]]))
    }
}

/// Each state is a region, with a table of its own.
impl Kernel for Line<'_> {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        let state = visit.region().0;
        if std::mem::replace(&mut visit.table()?.pin_mut()?[0], 1) == 1 {
            return Ok(());
        }
        if self.is_goal(&state) {
            visit.found_goal();
        }
        self.moves(state)
            .try_for_each(|(rank, cost)| visit.send(cost, at(rank), 0, &[&[0; 20_000]]))
    }
}

fn at(rank: u64) -> Address {
    Address { pass: 0, rank }
}

#[derive(Clone, Debug)]
enum Stop {
    Cancelled { expansions: usize },
    Time { microseconds: u64 },
    Memory { mebibytes: u64 },
    SpillLimit { pages: u64 },
    Disk,
}

impl Stop {
    fn any() -> impl Strategy<Value = Stop> {
        prop_oneof![
            (0..900_usize).prop_map(|expansions| Stop::Cancelled { expansions }),
            (0..4000_u64).prop_map(|microseconds| Stop::Time { microseconds }),
            (8..24_u64).prop_map(|mebibytes| Stop::Memory { mebibytes }),
            (0..400_u64).prop_map(|pages| Stop::SpillLimit { pages }),
            Just(Stop::Disk),
        ]
    }

    fn run(&self) -> Run {
        let spill = Spill::to(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let spilling = |spill| Run::new(Budget::new(8 * MIB, Some(spill)));
        match *self {
            Stop::Cancelled { .. } => spilling(spill),
            Stop::Time { microseconds } => {
                Run::default().with_time_limit(Duration::from_micros(microseconds))
            }
            Stop::Memory { mebibytes } => Run::new(Budget::new(mebibytes * MIB, None)),
            Stop::SpillLimit { pages } => spilling(Spill { limit: pages << 15, ..spill }),
            Stop::Disk => spilling(Spill { directory: "/no/such/directory".into(), ..spill }),
        }
    }
}

/// Carries a search through `stops` by saving and restoring it, and then to its end.
fn through_stops<S: Resumable, T>(
    len: u64,
    stops: &[Stop],
    new: impl Fn(&Line, &Run) -> S,
    search: impl Fn(&mut S, &Line, &Run) -> Outcome<T>,
) -> (Outcome<T>, usize) {
    let (mut saved, mut saves) = (Vec::new(), 0);
    for stop in stops.iter().map(Some).chain([None]) {
        let run = stop.map_or_else(Run::default, Stop::run);
        let expansions =
            if let Some(&Stop::Cancelled { expansions }) = stop { expansions } else { usize::MAX };
        let line = Line::new(len, &run, expansions);
        let mut resumed = new(&line, &run);
        if saves > 0 && resumed.restore(&mut &saved[..]).is_err() {
            assert!(matches!(search(&mut resumed, &line, &run), Outcome::Stopped { .. }));
            assert!(resumed.save(&mut Vec::new()).is_err());
            continue;
        }
        match search(&mut resumed, &line, &run) {
            Outcome::Stopped { .. } if stop.is_some() => {
                saved.clear();
                resumed.save(&mut saved).unwrap();
                saves += 1;
            }
            outcome => return (outcome, saves),
        }
    }
    unreachable!()
}

fn packed(len: u64, stops: &[Stop]) -> (Outcome<engine::Path<u64>>, usize) {
    let new = |line: &Line, run: &Run| PackedStore::new(line, run);
    through_stops(len, stops, new, |store, line, run| best_first(line, store, run))
}

/// After each stop it goes on with the next number of `threads`, where 0 stands for `best_first`.
/// Also gives the states that were reported in all.
fn folded(len: u64, stops: &[Stop], threads: &[usize]) -> (Outcome<engine::Path<u64>>, u64) {
    let (searches, states) = (Cell::new(0), Cell::new(0));
    let search = |store: &mut PackedStore, line: &Line, run: &Run| {
        let expansions = line.fuse.1.load(Relaxed).saturating_mul(8);
        let line = Line { is_folded: true, ..Line::new(len, run, expansions) };
        let count = threads[searches.replace(searches.get() + 1) % threads.len()];
        let outcome = match count.try_into() {
            Ok(count) => store.search(&line, &run.clone().with_threads(count).unwrap()),
            Err(_) => best_first(&line, store, run),
        };
        states.set(states.get() + run.progress().states);
        outcome
    };
    let (outcome, _) = through_stops(len, stops, |line, run| PackedStore::new(line, run), search);
    (outcome, states.get())
}

fn seeded_layers(run: &Run) -> Layers {
    let mut layers = Layers::new(run);
    layers.seed(at(0), 0, &[]).unwrap();
    layers
}

fn layered(len: u64, stops: &[Stop]) -> Outcome<engine::layered::Goal> {
    let search =
        |layers: &mut Layers, line: &Line, run: &Run| layers.search(line, &mut KeepAll, run);
    through_stops(len, stops, |_, run| seeded_layers(run), search).0
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_packed_search_survives_every_stop(len in 5000..9000_u64, stops in prop::collection::vec(Stop::any(), 1..6)) {
        prop_assert_eq!(packed(len, &stops).0, packed(len, &[]).0);
    }

    #[test]
    fn a_parallel_packed_search_survives_every_stop(
        len in 10_000..14_000_u64,
        stops in prop::collection::vec(Stop::any(), 1..6),
        threads in prop::collection::vec(0..=4_usize, 6),
    ) {
        prop_assert_eq!(folded(len, &stops, &threads), folded(len, &[], &[0]));
    }

    #[test]
    fn a_layered_search_survives_every_stop(len in 600..1000_u64, stops in prop::collection::vec(Stop::any(), 1..6)) {
        prop_assert_eq!(layered(len, &stops), layered(len, &[]));
    }

    #[test]
    fn a_hashed_search_goes_on_after_any_cancellation(expansions in prop::collection::vec(0..900_usize, 1..9)) {
        let run = Run::default();
        let mut store = HashStore::new(&run);
        for expansions in expansions {
            prop_assert_eq!(best_first(&Line::new(9000, &run, expansions), &mut store, &run).into_result(), Err(Halt::Cancelled));
            run.cancel_flag().store(false, Relaxed);
        }
        let line = Line::new(9000, &run, usize::MAX);
        prop_assert_eq!(best_first(&line, &mut store, &run), engine::solve(&line, &run));
    }
}

#[test]
fn a_save_after_memory_ran_out_resumes_to_the_right_answer() {
    let (expected, _) = packed(20_000, &[]);
    for mebibytes in 8..40 {
        assert_eq!(packed(20_000, &[Stop::Memory { mebibytes }]), (expected.clone(), 1));
    }
}

#[test]
fn a_packed_search_finds_one_path_with_any_threads_and_budget() {
    let spilling = [Stop::Cancelled { expansions: usize::MAX }];
    for len in [16_000, 21_000] {
        let expected = folded(len, &[], &[0]);
        assert!(matches!(expected, (Outcome::Solved(_), 5000..)), "{expected:?}");
        for threads in 1..=4 {
            assert_eq!(folded(len, &[], &[threads]), expected);
            assert_eq!(folded(len, &spilling, &[threads]), expected);
        }
    }
}

/// Fails once, when it is asked about this region.
struct Hiccup(u64, AtomicUsize);

impl Filter for Hiccup {
    fn verdict(&self, region: Region, _: Cost) -> Result<Verdict, Halt> {
        let fails = region.0 == self.0 && self.1.fetch_add(1, Relaxed) == 0;
        if fails { Err(Halt::Cancelled) } else { Ok(Verdict::Keep) }
    }
}

#[test]
fn a_stop_between_taking_batches_and_reading_them_loses_none() {
    let (graph, run) = (Graph::new(vec![vec![(1, 1)], vec![(2, 1)], vec![]]), Run::default());
    let (mut layers, mut filter) = (seeded_layers(&run), Hiccup(1, 0.into()));
    assert_eq!(layers.search(&graph, &mut filter, &run).into_result(), Err(Halt::Cancelled));
    assert_eq!(layers.search(&graph, &mut filter, &run).into_result().unwrap().unwrap().cost, 2);
}

/// Marks its table, and is then cancelled before it has sent anything.
struct HalfWay;

impl Kernel for HalfWay {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        let was_seen = std::mem::replace(&mut visit.table()?.pin_mut()?[0], 1) == 1;
        if was_seen { Ok(()) } else { Err(Halt::Cancelled) }
    }
}

#[test]
fn a_search_that_has_lost_states_can_be_neither_saved_nor_continued() {
    let run = Run::default();
    let mut layers = seeded_layers(&run);
    assert_eq!(layers.search(&HalfWay, &mut KeepAll, &run).into_result(), Err(Halt::Cancelled));
    assert!(layers.save(&mut Vec::new()).is_err());
    assert!(matches!(
        layers.search(&HalfWay, &mut KeepAll, &run).into_result(),
        Err(Halt::Contract(_))
    ));
}

#[test]
fn a_search_that_was_restored_in_part_gives_no_answer() {
    let (graph, run) = (Graph::new(vec![vec![(1, 1)], vec![]]), Run::default());
    let (mut layers, mut store) = (seeded_layers(&run), PackedStore::new(&graph, &run));
    for search in [&mut layers as &mut dyn Resumable, &mut store] {
        let mut saved = Vec::new();
        search.save(&mut saved).unwrap();
        assert!(search.restore(&mut &saved[..saved.len() - 1]).is_err());
    }
    assert!(layers.search(&graph, &mut KeepAll, &run).into_result().is_err());
    assert!(best_first(&graph, &mut store, &run).into_result().is_err());
}
