//! `best_first` on both stores.

use std::sync::atomic::Ordering;

use engine::store::{HashStore, PackedStore};
use engine::{Cost, DEAD_END, Halt, Outcome, Path, Run, best_first};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

fn on_both_stores(graph: &Graph) -> [Result<Option<Path<usize>>, Halt>; 2] {
    let run = Run::default();
    let hashed = best_first(graph, &mut HashStore::new(&run), &run);
    let packed = best_first(graph, &mut PackedStore::new(graph, &run), &run);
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
