//! `best_first` on both stores.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use engine::store::{HashStore, PackedStore};
use engine::{
    Cost, DEAD_END, Halt, Link, Linked, Numbered, Outcome, Path, Problem, Run, best_first,
};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

fn on_both_stores(graph: &Graph) -> [Result<Option<Path<usize>>, Halt>; 2] {
    let run = Run::default();
    let hashed = best_first(graph, &mut HashStore::new(&run), &run);
    let packed = best_first(graph, &mut PackedStore::new(graph, &run), &run);
    assert_eq!(PackedStore::new(graph, &run).search(graph, &run), packed);
    [hashed, packed].map(Outcome::into_result)
}

/// Bounds of the given percentages of the true costs.
fn with_bounds(mut graph: Graph, percent: impl Fn(usize) -> Cost) -> Graph {
    let bound = |node| graph.cost_from(node).map_or(DEAD_END, |cost| cost * percent(node) / 100);
    graph.bounds = (0..graph.edges.len()).map(bound).collect();
    graph
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_stores_find_the_cheapest_path(graph in Graph::random(9), percent in prop::sample::select(&[0, 50, 100][..])) {
        let graph = with_bounds(graph, |_| percent);
        for result in on_both_stores(&graph) {
            let path = result.unwrap();
            prop_assert_eq!(path.as_ref().map(|path| path.cost), graph.cost_from(0));
            prop_assert!(path.is_none_or(|path| path.states[0] == 0 && graph.cost_of(&path.states) == path.cost));
        }
    }

    #[test]
    fn an_inconsistent_bound_never_gives_a_wrong_answer(
        graph in Graph::random(30),
        percents in prop::collection::vec(0..=100_u64, 60),
    ) {
        let graph = with_bounds(graph, |node| percents[node]);
        let [hashed, packed] = on_both_stores(&graph).map(|result| Ok(result?.map(|path| path.cost)));
        prop_assert_eq!(&hashed, &Ok(graph.cost_from(0)));
        prop_assert!(packed == hashed || matches!(packed, Err(Halt::Contract(_))));
    }
}

#[test]
fn a_cost_that_would_wrap_is_an_error() {
    let graph = Graph::new(vec![vec![(1, Cost::MAX - 5)], vec![(2, 10)], vec![]]);
    assert_eq!(on_both_stores(&graph), [Err(Halt::CostOverflow), Err(Halt::CostOverflow)]);
}

#[test]
fn a_cancelled_search_says_so_and_can_go_on() {
    let (graph, run) = (Graph::new(vec![vec![(1, 4)], vec![]]), Run::default());
    let mut store = PackedStore::new(&graph, &run);
    run.cancel_flag().store(true, Ordering::Relaxed);
    let stopped = Outcome::Stopped { reason: Halt::Cancelled, lower_bound: 0 };
    assert_eq!(best_first(&graph, &mut store, &run), stopped);
    assert_eq!(best_first(&graph, &mut HashStore::new(&run), &run), stopped);
    run.cancel_flag().store(false, Ordering::Relaxed);
    let solved = Outcome::Solved(Path { states: vec![0, 1], cost: 4 });
    assert_eq!(best_first(&graph, &mut store, &run), solved);
}

#[test]
fn a_search_that_has_lost_states_or_ended_gives_no_second_answer() {
    let graph = Graph::new(vec![vec![(1, 1), (3, 100)], vec![(2, 1)], vec![(3, 1)], vec![]]);
    let run = Run::default();
    let mut cramped = HashStore::new(&run).at_most_states(3);
    for _ in 0..2 {
        assert_eq!(best_first(&graph, &mut cramped, &run).into_result(), Err(Halt::StateLimit));
    }
    let mut store = PackedStore::new(&graph, &run);
    assert!(matches!(best_first(&graph, &mut store, &run), Outcome::Solved(Path { cost: 3, .. })));
    assert!(matches!(best_first(&graph, &mut store, &run).into_result(), Err(Halt::Contract(_))));
}

/// The start leads to each of the `LEAVES`, and a closure gives each leaf's move to itself a cost.
struct Star<F> {
    goals: [u64; 2],
    cost: F,
}

const LEAVES: u64 = 4000;

impl<F: Fn(u64) -> Cost> Problem for Star<F> {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, &node: &u64, mut visit: impl FnMut(u64, Cost)) {
        match node {
            0 => (1..=LEAVES).for_each(|leaf| visit(leaf, 1)),
            leaf => visit(leaf, (self.cost)(leaf)),
        }
    }

    fn is_goal(&self, node: &u64) -> bool {
        self.goals.contains(node)
    }
}

impl<F: Fn(u64) -> Cost> Numbered for Star<F> {
    const REGION_STATES: usize = 1;

    fn number(&self, node: &u64) -> u64 {
        node << 16
    }

    fn state(&self, number: u64) -> u64 {
        number >> 16
    }
}

impl<F: Fn(u64) -> Cost> Linked for Star<F> {
    fn link(&self, _: &u64, _: &u64) -> Link {
        Link::default()
    }

    fn unlink(&self, _: &u64, _: Link) -> u64 {
        0
    }
}

fn on_threads(count: usize) -> Run {
    Run::default().with_threads(count.try_into().unwrap()).unwrap()
}

#[test]
fn a_packed_search_uses_every_thread() {
    let (run, seen) = (on_threads(3), AtomicUsize::new(0));
    let wait_for_all = |_| {
        let thread = 1 << rayon::current_thread_index().unwrap();
        if seen.fetch_or(thread, Ordering::Relaxed) != 0b111 {
            std::thread::sleep(Duration::from_millis(1));
        }
        1
    };
    let star = Star { goals: [u64::MAX; 2], cost: wait_for_all };
    assert_eq!(PackedStore::new(&star, &run).search(&star, &run), Outcome::Impossible);
    assert_eq!(seen.into_inner(), 0b111);
}

#[test]
fn the_first_goal_or_failure_of_a_round_ends_it_on_any_threads() {
    let solved = Ok(Some(Path { states: vec![0, 500], cost: 1 }));
    for (overflow, expected) in [(2000, solved), (400, Err(Halt::CostOverflow))] {
        let cost = |leaf| if leaf == overflow { Cost::MAX } else { 1 };
        let star = Star { goals: [500, 3000], cost };
        for run in (1..=4).map(on_threads) {
            assert_eq!(PackedStore::new(&star, &run).search(&star, &run).into_result(), expected);
        }
    }
}

#[test]
fn the_packed_store_takes_a_problem_that_is_not_sync() {
    let (run, expanded) = (on_threads(2), Cell::new(0));
    let star = Star { goals: [u64::MAX; 2], cost: |_| expanded.replace(expanded.get() + 1) };
    assert_eq!(best_first(&star, &mut PackedStore::new(&star, &run), &run), Outcome::Impossible);
    assert_eq!(expanded.get(), LEAVES);
}
