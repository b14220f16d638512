//! Window re-optimization, on the toy graphs.

use engine::{
    Halt, Improvable, Passes, Path, Problem, Run, Shortcut, Windows, improve, improve_by,
};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

impl Improvable for Graph {}

/// The graph with a dear road through all its nodes, and that road as a path.
fn with_slow_road(mut graph: Graph) -> (Graph, Path<usize>) {
    let states: Vec<usize> = (0..graph.edges.len()).collect();
    states.windows(2).for_each(|pair| graph.edges[pair[0]].push((pair[1], 20)));
    let cost = graph.cost_of(&states);
    (graph, Path { states, cost })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_cost_never_rises_and_the_threads_change_nothing(graph in Graph::random(30), moves in 2..12_usize, states in 1..40_usize) {
        let (graph, slow) = with_slow_road(graph);
        let [one, three] = [1, 3].map(|threads| {
            let run = Run::default().with_threads(threads.try_into().unwrap()).unwrap();
            let (mut path, mut cost) = (slow.clone(), slow.cost);
            let on_gain = |path: &Path<usize>| {
                assert!(path.cost < std::mem::replace(&mut cost, path.cost));
                Ok(())
            };
            improve(&graph, &mut path, Windows { moves, states }, &run, on_gain).unwrap();
            path
        });
        prop_assert!(one.states[0] == 0 && graph.is_goal(one.states.last().unwrap()));
        prop_assert_eq!(graph.cost_of(&one.states), one.cost);
        prop_assert_eq!(one, three);
    }

    #[test]
    fn a_window_as_long_as_the_path_gives_the_optimum(graph in Graph::random(30)) {
        let (graph, mut path) = with_slow_road(graph);
        improve(&graph, &mut path, Windows { moves: 100, states: 100 }, &Run::default(), |_| Ok(())).unwrap();
        prop_assert_eq!(Some(path.cost), graph.cost_from(0));
    }
}

#[test]
fn a_search_of_ones_own_gets_so_many_passes_and_must_keep_to_its_window() {
    let improved = |replaced_moves, most| {
        let mut path = Path { states: Vec::from_iter(0..=16), cost: 16 };
        let skip = |window: &[u32]| {
            let (states, gain) = (vec![window[0], window[window.len() - 1]], 1);
            let shortcut = Shortcut { states, replaced_moves, gain, is_optimal: false };
            Ok((window.len() == 3).then_some(shortcut))
        };
        let passes = Passes { moves: 2, bytes: 0, most };
        improve_by(skip, &mut path, passes, &Run::default(), |_| Ok(())).map(|()| path)
    };
    assert_eq!(improved(2, 2), Ok(Path { states: vec![0, 4, 8, 12, 16], cost: 4 }));
    assert!(matches!(improved(3, 1), Err(Halt::Contract(_))));
}
