//! A* on all threads: plain, weighted, anytime and saved.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use engine::anytime::Incumbent;
use engine::memory::{Budget, Spill};
use engine::{
    Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search, from_fn, partitioned_search,
    partitioned_search_cheaper_than,
};
use parking_lot::Mutex;
use pathfinding::prelude::{dijkstra, dijkstra_all};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::graph::{Graph, seeded};

const SMALLEST_BUDGET: u64 = 8 << 20;
/// Free, small, varied, and small among huge.
const COSTS: [fn(u64) -> Cost; 4] = [
    |dice| dice % 3,
    |dice| 1 + dice % 40,
    |dice| dice >> 20,
    |dice| (dice % 5) << (dice % 3 * 24),
];

fn spilling(bytes: u64, threads: usize) -> Run {
    let budget = Budget::new(bytes, Some(Spill::to_default_directory().unwrap()));
    Run::new(budget).with_threads(threads.try_into().unwrap()).unwrap()
}

fn dice(seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes())
}

/// A graph whose edges go at most `reach` nodes on or back, with bounds that are true but erratic.
fn tangle(seed: u64, nodes: u64, reach: u64, cost: fn(u64) -> Cost, most_percent: u64) -> Graph {
    let edge = |node: u64, number: u64| {
        let roll = dice(seed ^ node << 8 ^ number);
        let to = (node + roll % (2 * reach + 1)).saturating_sub(reach).min(nodes - 1);
        (if number == 0 { (node + 1) % nodes } else { to } as usize, cost(dice(roll)))
    };
    let mut graph =
        Graph::new((0..nodes).map(|node| (0..3).map(|n| edge(node, n)).collect()).collect());
    let mut back = vec![Vec::new(); graph.edges.len()];
    for (from, edges) in graph.edges.iter().enumerate() {
        edges.iter().for_each(|&(to, cost)| back[to].push((from, cost)));
    }
    for (node, (_, cost)) in dijkstra_all(&(back.len() - 1), |&node| back[node].clone()) {
        graph.bounds[node] = cost / 100 * (dice(node as u64) % (most_percent + 1));
    }
    graph
}

/// Makes each state large, so that a short search spills. It raises a flag after some expansions.
struct Padded<'a> {
    graph: &'a Graph,
    patience: AtomicU64,
    run: Run,
}

impl<'a> Padded<'a> {
    fn new(graph: &'a Graph) -> Padded<'a> {
        Padded { graph, patience: u64::MAX.into(), run: Run::default() }
    }

    fn state(node: usize) -> (usize, String) {
        (node, "x".repeat(200 + node % 100))
    }

    fn check(&self, path: &Path<(usize, String)>) {
        let nodes: Vec<usize> = path.states.iter().map(|state| state.0).collect();
        assert!(nodes[0] == 0 && self.graph.is_goal(&nodes[nodes.len() - 1]));
        assert_eq!(self.graph.cost_of(&nodes), path.cost);
    }
}

impl Problem for Padded<'_> {
    type State = (usize, String);

    fn start(&self) -> Self::State {
        Padded::state(0)
    }

    fn successors(&self, (node, _): &Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        if self.patience.fetch_sub(1, Relaxed) == 1 {
            self.run.cancel_flag().store(true, Relaxed);
        }
        self.graph.successors(node, |next, cost| visit(Padded::state(next), cost));
    }

    fn is_goal(&self, (node, _): &Self::State) -> bool {
        self.graph.is_goal(node)
    }

    fn remaining_cost(&self, (node, _): &Self::State) -> Cost {
        self.graph.remaining_cost(node)
    }
}

fn solved<T>(outcome: Outcome<T>) -> T {
    outcome.into_result().unwrap().unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn small_graphs_cost_what_dijkstra_finds(
        mut graph in prop_oneof![Graph::random(3), Graph::random(1 << 56)],
        percents in prop::collection::vec(0..=100_u128, 60),
    ) {
        let share = |node: usize, cost| (u128::from(cost) * percents[node] / 100) as Cost;
        graph.bounds = (0..graph.edges.len())
            .map(|node| graph.cost_from(node).map_or(DEAD_END, |cost| share(node, cost)))
            .collect();
        let (run, search) = (Run::new(Budget::new(SMALLEST_BUDGET, None)), Search::new(&graph));
        for outcome in [partitioned_search(&graph, &run), search.astar(&run), search.anytime_astar(&Incumbent::default(), &run)] {
            prop_assert_eq!(outcome == Outcome::Impossible, graph.cost_from(0).is_none());
            let path = outcome.into_result().unwrap();
            prop_assert_eq!(path.as_ref().map(|path| path.cost), graph.cost_from(0));
            prop_assert!(path.is_none_or(|path| path.states[0] == 0 && graph.cost_of(&path.states) == path.cost));
        }
    }
}

#[test]
fn large_graphs_have_one_cheapest_path_at_any_threads_and_budget() {
    let mut spills = 0;
    for (seed, cost) in (0..).zip(COSTS) {
        for (reach, most_percent) in [(30, 0), (30_000, 0), (3_000, 60)] {
            let graph = tangle(seed, 40_000, reach, cost, most_percent);
            let problem = Padded::new(&graph);
            let runs = [spilling(1 << 30, 4), spilling(SMALLEST_BUDGET, 1), spilling(14 << 20, 3)];
            let [path, others @ ..] =
                runs.each_ref().map(|run| solved(Search::new(&problem).astar(run)));
            problem.check(&path);
            assert_eq!(Some(path.cost), graph.cost_from(0));
            assert!(others.iter().all(|other| *other == path));
            assert!(runs.iter().all(|run| run.progress().states == runs[0].progress().states));
            spills += usize::from(runs[1].progress().spilled_bytes > 0);
        }
    }
    assert!(spills >= 6);
}

#[test]
fn a_saved_search_goes_on_under_another_budget_to_the_same_path() {
    for (seed, cost) in (0..).zip(COSTS) {
        let graph = tangle(seed, 40_000, 3_000, cost, 20);
        let unbroken = solved(Search::new(&Padded::new(&graph)).astar(&Run::default()));
        let directory = tempfile::tempdir().unwrap();
        let (file, mut outcomes) = (directory.path().join("saved"), Vec::new());
        for turn in 0..100 {
            // Every third turn can also run short of disk.
            let limit = if turn % 3 == 1 { 2 << 20 } else { 1 << 30 };
            let spill = Spill { limit, ..Spill::to_default_directory().unwrap() };
            let run = spilling(0, 3).with_budget(Budget::new(
                [64 << 20, SMALLEST_BUDGET, 9 << 20][turn % 3],
                Some(spill),
            ));
            let problem = Padded { graph: &graph, patience: 7_001.into(), run: run.clone() };
            match Search::new(&problem).saved_in(&file, &seed).astar(&run) {
                Outcome::Stopped { lower_bound, .. } => assert!(lower_bound <= unbroken.cost),
                outcome => outcomes.push((turn > 1, outcome)),
            }
            if !outcomes.is_empty() {
                break;
            }
        }
        assert!(outcomes == [(true, Outcome::Solved(unbroken))]);
        let other =
            Search::new(&Padded::new(&graph)).saved_in(&file, "another map").astar(&Run::default());
        assert!(
            matches!(other.into_result(), Err(Halt::Io(cause)) if cause.contains("another problem"))
        );
    }
}

#[test]
fn weighted_and_anytime_paths_keep_to_their_bounds() {
    for (seed, cost) in (0..).zip(COSTS) {
        let graph = tangle(seed, 8_000, 200, |dice| 100 * (dice % 30), 100);
        let graph = if seed == 0 { graph } else { tangle(seed, 8_000, 200, cost, 100) };
        let (problem, run, least) =
            (Padded::new(&graph), Run::default(), graph.cost_from(0).unwrap());
        let path = solved(Search::new(&problem).weighted_astar(1.5, &run));
        problem.check(&path);
        assert!(path.cost <= least + least / 2);
        let limited = Search::new(&problem).cheaper_than(least + 1).weighted_astar(4.0, &run);
        assert_eq!(solved(limited).cost, least);
        for patience in [100, 1_000, 10_000, u64::MAX] {
            let (problem, incumbent) =
                (Padded { patience: patience.into(), ..Padded::new(&graph) }, Incumbent::default());
            let outcome = Search::new(&problem).anytime_astar(&incumbent, &problem.run);
            assert!(incumbent.lower_bound() <= least);
            incumbent.read(|path| problem.check(path));
            assert!(
                matches!(outcome, Outcome::Stopped { .. }) && patience < u64::MAX
                    || solved(outcome).cost == least
            );
        }
    }
}

#[test]
fn it_gives_way_when_the_budget_is_taken_from_under_it() {
    let (run, taken) = (spilling(24 << 20, 2), Mutex::new(Vec::new()));
    let steps = |&n: &u64| {
        if n % 4096 == 0 && taken.lock().len() < 60 {
            taken.lock().extend(run.budget().reserve(256 << 10));
        }
        [0, 1, 2].map(|edge| (dice(3 * n + edge) % 500_000, 1))
    };
    assert_eq!(Search::new(&from_fn(0, steps, |_| false)).astar(&run), Outcome::Impossible);
    assert!(taken.lock().len() > 40);
}

#[test]
fn states_that_outgrow_the_start_spill() {
    let steps = |(n, _): &(u32, String)| [1, 2].map(|k| ((2 * n + k, "x".repeat(8_000)), 1));
    let tree = from_fn((0, String::new()), steps, |state| state.0 == 2_000);
    let run = spilling(SMALLEST_BUDGET, 2);
    assert_eq!(solved(Search::new(&tree).astar(&run)).cost, 10);
    assert!(run.progress().spilled_bytes > 0);
}

#[test]
fn few_states_with_many_ways_to_them_fit_the_smallest_budget() {
    // Each step along the line finds a cheaper way to all that lie beyond its end.
    let steps = |&n: &u64| {
        let beyond = (101..2_000).map(move |to| (to, (1 << 20) * (101 - n) + dice(to) % (1 << 20)));
        beyond.chain([(n + 1, 1)]).take(if n < 100 { usize::MAX } else { 0 })
    };
    let fan = from_fn(0, steps, |&n| n == 100);
    assert_eq!(solved(Search::new(&fan).astar(&spilling(SMALLEST_BUDGET, 2))).cost, 100);
}

#[test]
fn large_arrays_fit_the_smallest_budget() {
    let steps = |&(n, board): &(u32, [[u64; 32]; 32])| [1, 2].map(|k| ((2 * n + k, board), 1));
    let tree = from_fn((0, [[0; 32]; 32]), steps, |state| state.0 == 200);
    let (search, run) = (Search::new(&tree), spilling(SMALLEST_BUDGET, 2));
    assert_eq!([search.astar(&run), search.best_first(&run)].map(|it| solved(it).cost), [7, 7]);
}

#[test]
fn a_long_path_is_traced_between_saves_and_read_back() {
    let line = from_fn(0, |&n: &u32| [(n + 1, 1)], |&n| n == 100_000);
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("saved");
    let saved = Search::new(&line).saved_in(&file, "line").every(Duration::ZERO);
    for _ in 0..2 {
        let run = spilling(SMALLEST_BUDGET, 1).with_time_limit(Duration::from_secs(30));
        assert!(solved(saved.astar(&run)).states.into_iter().eq(0..=100_000));
    }
}

/// Nearly every state of its wide layers has several cheapest ways.
struct Lattice {
    expanded: Mutex<std::collections::HashSet<u64>>,
    patience: AtomicU64,
    run: Mutex<Run>,
}

impl Problem for Lattice {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, &switches: &u64, mut visit: impl FnMut(u64, Cost)) {
        self.expanded.lock().insert(switches);
        if self.patience.fetch_sub(1, Relaxed) == 1 {
            self.run.lock().cancel_flag().store(true, Relaxed);
        }
        (0..16).for_each(|switch| visit(switches | 1 << switch, 1));
    }

    fn is_goal(&self, &switches: &u64) -> bool {
        switches == 0xffff
    }
}

#[test]
fn ties_and_stops_change_neither_the_path_nor_the_states_expanded() {
    let (expanded, run) = Default::default();
    let lattice = Lattice { expanded, patience: u64::MAX.into(), run };
    let unbroken = Search::new(&lattice).astar(&spilling(1 << 30, 1));
    assert_eq!(std::mem::take(&mut *lattice.expanded.lock()).len(), 0xffff);
    let directory = tempfile::tempdir().unwrap();
    let saved = directory.path().join("saved");
    let mut turns = (0..100).map(|turn| {
        let run = spilling([SMALLEST_BUDGET, 64 << 20][turn % 2], 3);
        *lattice.run.lock() = run.clone();
        lattice.patience.store(25_001, Relaxed);
        Search::new(&lattice).saved_in(&saved, "lattice").astar(&run)
    });
    assert_eq!(turns.find(|outcome| matches!(outcome, Outcome::Solved(_))), Some(unbroken));
    assert_eq!(lattice.expanded.lock().len(), 0xffff);
}

#[test]
fn it_dives_across_a_plateau() {
    const SIDE: u32 = 20_000;
    let steps = |&(x, y): &(u32, u32)| [((x + 1, y), 1), ((x, y + 1), 1)];
    let plain = from_fn((0, 0), steps, |&at| at == (SIDE, SIDE))
        .guided_by(|&(x, y)| (x.abs_diff(SIDE) + y.abs_diff(SIDE)).into());
    let run = Run::new(Budget::new(256 << 20, None));
    assert_eq!(solved(Search::new(&plain).astar(&run)).cost, 2 * Cost::from(SIDE));
    assert!(run.progress().states < 100 * u64::from(SIDE));
}

#[test]
fn states_with_one_digest_are_told_apart() {
    // Among so many, some pairs share a digest. Each pair lies on a run of free moves.
    let last = 400_000_u64;
    let steps = |&n: &u64| [(n + 1, Cost::from(n % 150_000 == 0)), (n / 2, 0)];
    let path = solved(Search::new(&from_fn(0, steps, |&n| n == last)).astar(&Run::default()));
    assert!(path.cost == 3 && path.states.into_iter().eq(0..=last));
}

#[test]
fn a_goal_with_a_remaining_cost_is_still_found() {
    let line = from_fn(0, |&n: &u32| [((n + 1).min(50_000), 1)], |&n| n == 40_000).guided_by(|_| 1);
    assert_eq!(solved(Search::new(&line).astar(&Run::default())).cost, 40_000);
}

#[test]
fn states_of_nearly_a_page_are_not_kept_on_the_heap() {
    let steps = |(n, _): &(u64, String)| {
        [0, 1, 2].map(|edge| ((dice(3 * n + edge) % 900, "x".repeat(32_000)), 1))
    };
    let run = Run::new(Budget::new(SMALLEST_BUDGET, Spill::to_default_directory().ok()));
    assert_eq!(
        Search::new(&from_fn((0, String::new()), steps, |_| false)).astar(&run),
        Outcome::Impossible
    );
}

#[test]
fn several_starts_are_searched_together() {
    let steps = |&n: &u32| [(n + 1, 2), (n + 3, 5)];
    let line = from_fn(0, steps, |&n| n == 90_000);
    let path = solved(Search::new(&line).starting_at([7, 30_000, 29_999]).astar(&Run::default()));
    assert_eq!(
        Some((path.states[0], path.cost)),
        dijkstra(&30_000, steps, |&n| n == 90_000).map(|(_, cost)| (30_000, cost))
    );
}

#[test]
fn starts_are_not_all_copied_at_once() {
    static LIVE: AtomicU64 = AtomicU64::new(0);
    static PEAK: AtomicU64 = AtomicU64::new(0);

    #[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Counted(u32);

    impl Clone for Counted {
        fn clone(&self) -> Counted {
            PEAK.fetch_max(LIVE.fetch_add(1, Relaxed), Relaxed);
            Counted(self.0)
        }
    }

    impl Drop for Counted {
        fn drop(&mut self) {
            let _ = LIVE.fetch_update(Relaxed, Relaxed, |live| live.checked_sub(1));
        }
    }

    let line = from_fn(Counted(0), |at| [(Counted(at.0 + 1), 1)], |at| at.0 == 50_005);
    let search = Search::new(&line).starting_at((0..=50_000).map(Counted));
    assert_eq!(solved(search.astar(&Run::default())).cost, 5);
    assert!(PEAK.load(Relaxed) < 100);
}

#[test]
fn any_state_that_serde_takes_can_be_saved() {
    let directory = tempfile::tempdir().unwrap();
    let grow = |map: &BTreeMap<(u8, u8), u128>| {
        [(map.clone().into_iter().chain([((map.len() as u8, 0), 1 << 100)]).collect(), 1)]
    };
    let maps = from_fn(BTreeMap::new(), grow, |map| map.len() == 3);
    let file = directory.path().join("saved");
    let [first, again] =
        [(); 2].map(|()| Search::new(&maps).saved_in(&file, "maps").astar(&Run::default()));
    assert!(first == again && solved(first).cost == 3);
}

#[test]
fn a_field_that_is_not_serialized_is_noticed() {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Forgetful(u32, #[serde(skip)] u32);

    let steps = |&Forgetful(x, y): &Forgetful| [(Forgetful(x + 1, y), 1), (Forgetful(x, y + 1), 1)];
    let plain = from_fn(Forgetful(0, 0), steps, |at| at.1 == 5_000);
    assert!(matches!(
        Search::new(&plain).astar(&Run::default()).into_result(),
        Err(Halt::Contract(_))
    ));
}

#[test]
fn a_cost_limit_excludes_paths_of_that_cost() {
    let (graph, run) = (Graph::new(vec![vec![(1, 4)], vec![]]), Run::default());
    let excluded = Outcome::Stopped { reason: Halt::CostLimit, lower_bound: 4 };
    assert_eq!(partitioned_search_cheaper_than(&graph, 4, &run), excluded);
    assert_eq!(
        Search::new(&graph).cheaper_than(4).anytime_astar(&Incumbent::default(), &run),
        excluded
    );
    assert!(matches!(partitioned_search_cheaper_than(&graph, 5, &run), Outcome::Solved(_)));
}

#[test]
fn a_cost_that_does_not_fit_matters_only_if_there_is_no_other_path() {
    let mut graph =
        Graph::new(vec![vec![(1, 5)], vec![(3, Cost::MAX - 1), (2, 1)], vec![], vec![]]);
    assert_eq!(Search::new(&graph).astar(&Run::default()).into_result(), Err(Halt::CostOverflow));
    graph.edges[2].push((3, 1));
    assert_eq!(solved(Search::new(&graph).astar(&Run::default())).cost, 7);
}

#[test]
fn a_stop_names_its_reason() {
    let (graph, run) = (tangle(0, 40_000, 30, COSTS[1], 0), Run::default());
    run.cancel_flag().store(true, Relaxed);
    assert_eq!(partitioned_search(&graph, &run).into_result(), Err(Halt::Cancelled));
    let without_spill = Run::new(Budget::new(SMALLEST_BUDGET, None));
    assert_eq!(
        Search::new(&Padded::new(&graph)).astar(&without_spill).into_result(),
        Err(Halt::Memory)
    );
}
