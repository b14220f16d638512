//! Delayed duplicate detection.

use std::sync::atomic::Ordering;

use engine::memory::{Budget, Spill};
use engine::store::HashStore;
use engine::{
    Cost, DEAD_END, Halt, Outcome, Problem, Run, best_first, partitioned_search,
    partitioned_search_cheaper_than,
};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// A wide space with many equally cheap paths, and some free moves.
struct Scramble;

impl Problem for Scramble {
    type State = u32;

    fn start(&self) -> u32 {
        1
    }

    fn successors(&self, &state: &u32, mut visit: impl FnMut(u32, Cost)) {
        for (factor, cost) in [(2, 1), (3, 1), (5, 1), (7, 2), (11, Cost::from(state % 4))] {
            visit((state * factor + factor / 5) % 600_011, cost);
        }
    }

    fn is_goal(&self, &state: &u32) -> bool {
        state % 300_000 == 123_457
    }
}

fn spilling(bytes: u64, threads: usize) -> Run {
    let budget = Budget::new(bytes, Some(Spill::to_default_directory().unwrap()));
    Run::new(budget).with_threads(threads.try_into().unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn finds_the_cheapest_path_with_free_moves_and_inconsistent_bounds(
        mut graph in Graph::random(6),
        percents in prop::collection::vec(0..=100_u64, 60),
    ) {
        let bound = |node| graph.cost_from(node).map_or(DEAD_END, |cost| cost * percents[node] / 100);
        graph.bounds = (0..graph.edges.len()).map(bound).collect();
        let path = partitioned_search(&graph, &Run::default()).into_result().unwrap();
        prop_assert_eq!(path.as_ref().map(|path| path.cost), graph.cost_from(0));
        prop_assert!(path.is_none_or(|path| path.states[0] == 0 && graph.cost_of(&path.states) == path.cost));
    }
}

#[test]
fn the_path_is_the_same_at_any_thread_count_and_budget() {
    let run = Run::default();
    let least = best_first(&Scramble, &mut HashStore::new(&run), &run).into_result().unwrap();
    let (roomy, tight) = (spilling(1 << 30, 1), spilling(8 << 20, 8));
    let path = partitioned_search(&Scramble, &roomy).into_result().unwrap();
    assert_eq!(path.as_ref().map(|path| path.cost), least.map(|path| path.cost));
    assert_eq!(partitioned_search(&Scramble, &tight).into_result().unwrap(), path);
    assert_eq!(tight.progress().states, roomy.progress().states);
    assert!(tight.progress().spilled_bytes > 0);
}

#[test]
fn a_long_run_of_free_moves_is_followed_to_its_end() {
    let graph = Graph::new((1..=700).map(|next| vec![(next % 700, 0)]).collect());
    let path = partitioned_search(&graph, &Run::default()).into_result().unwrap().unwrap();
    assert_eq!((path.cost, path.states.len()), (0, 700));
}

#[test]
fn a_cost_limit_excludes_paths_of_that_cost() {
    let (graph, run) = (Graph::new(vec![vec![(1, 4)], vec![]]), Run::default());
    assert_eq!(
        partitioned_search_cheaper_than(&graph, 4, &run),
        Outcome::Stopped { reason: Halt::CostLimit, lower_bound: 4 }
    );
    assert!(matches!(partitioned_search_cheaper_than(&graph, 5, &run), Outcome::Solved(_)));
}

#[test]
fn a_stop_names_its_reason() {
    let dear = Graph::new(vec![vec![(1, 1 << 32)], vec![]]);
    let run = Run::default();
    assert!(matches!(partitioned_search(&dear, &run).into_result(), Err(Halt::Contract(_))));
    run.cancel_flag().store(true, Ordering::Relaxed);
    assert_eq!(partitioned_search(&Scramble, &run).into_result(), Err(Halt::Cancelled));
    let without_spill = Run::new(Budget::new(3 << 20, None));
    assert_eq!(partitioned_search(&Scramble, &without_spill).into_result(), Err(Halt::Memory));
}
