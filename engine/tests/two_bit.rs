//! Breadth-first search at two bits a state.

use std::sync::atomic::Ordering::Relaxed;

use engine::memory::{Budget, Spill};
use engine::two_bit::{DistanceField, layer_sizes};
use engine::{Cost, Halt, Numbered, Problem, Run};
use pathfinding::prelude::dijkstra_all;
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// The same moves, all at cost 1.
fn with_unit_costs(mut graph: Graph) -> Graph {
    graph.edges.iter_mut().flatten().for_each(|edge| edge.1 = 1);
    graph
}

fn with_moves_back(mut graph: Graph) -> Graph {
    for (from, edges) in graph.edges.clone().into_iter().enumerate() {
        edges.into_iter().for_each(|(to, cost)| graph.edges[to].push((from, cost)));
    }
    graph
}

/// Each node's distance from the nearest of `starts`, by `pathfinding`.
fn distances(graph: &Graph, starts: &[usize]) -> Vec<Option<Cost>> {
    let root = graph.edges.len();
    let from_root = || starts.iter().map(|&start| (start, 0)).collect();
    let found =
        dijkstra_all(&root, |&node| graph.edges.get(node).cloned().unwrap_or_else(from_root));
    (0..root).map(|node| found.get(&node).map(|&(_, cost)| cost)).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn layers_are_right_even_with_one_way_moves(graph in Graph::random(0).prop_map(with_unit_costs)) {
        let distances = distances(&graph, &[0]);
        let size = |depth| distances.iter().filter(|&&found| found == Some(depth)).count() as u64;
        let expected: Vec<u64> = (0..).map(size).take_while(|&size| size > 0).collect();
        prop_assert_eq!(layer_sizes(&graph, &Run::default()), Ok(expected));
    }

    #[test]
    fn a_field_gives_shortest_paths_and_neighbours_distances(graph in Graph::random(0)) {
        let graph = with_moves_back(with_unit_costs(graph));
        let field = DistanceField::new(graph.clone(), [1, 0, 1], &Run::default())?;
        let distances = distances(&graph, &[0, 1]);
        for (node, &distance) in distances.iter().enumerate() {
            let path = field.path_from(&node)?;
            prop_assert_eq!(path.as_ref().map(|path| path.cost), distance);
            let Some(path) = path else { continue };
            prop_assert_eq!(graph.cost_of(&path.states), path.cost);
            prop_assert!(path.states[0] == node && path.states[path.cost as usize] < 2);
            for &(next, _) in &graph.edges[node] {
                prop_assert_eq!(Some(field.distance_beside(&next, path.cost)?), distances[next]);
            }
        }
    }

    #[test]
    fn one_way_moves_never_give_a_wrong_distance(graph in Graph::random(0).prop_map(with_unit_costs)) {
        let field = DistanceField::new(graph.clone(), [0], &Run::default())?;
        for (node, distance) in distances(&graph, &[0]).into_iter().enumerate() {
            match field.path_from(&node) {
                Ok(path) => prop_assert_eq!(path.map(|path| path.cost), distance),
                Err(halt) => prop_assert!(halt.to_string().contains("cannot be undone")),
            }
        }
    }
}

/// A hypercube whose numbers are its corners times `spread`, in regions of `STATES`.
struct Cube<const STATES: usize = 65536> {
    dimensions: u64,
    spread: u64,
}

impl<const STATES: usize> Problem for Cube<STATES> {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, corner: &u64, mut visit: impl FnMut(u64, Cost)) {
        (0..self.dimensions).for_each(|axis| visit(corner ^ 1 << axis, 1));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

impl<const STATES: usize> Numbered for Cube<STATES> {
    const REGION_STATES: usize = STATES;

    fn number(&self, corner: &u64) -> u64 {
        corner.wrapping_mul(self.spread)
    }

    fn state(&self, number: u64) -> u64 {
        number / self.spread
    }
}

fn binomials(n: u64) -> Vec<u64> {
    (0..=n).map(|k| (0..k).fold(1, |product, i| product * (n - i) / (i + 1))).collect()
}

#[test]
fn successors_that_outweigh_the_budget_are_sent_in_rounds() {
    // The tables take 4 MiB, and the widest layer sends about 13.
    let cube: Cube = Cube { dimensions: 22, spread: 4 };
    let run = Run::new(Budget::new(9 << 20, None)).with_threads(3.try_into().unwrap()).unwrap();
    assert_eq!(layer_sizes(&cube, &run), Ok(binomials(22)));
    assert_eq!(run.progress().states, 1 << 22);
}

#[test]
fn a_field_beyond_the_budget_spills_or_stops() {
    let cube = || -> Cube { Cube { dimensions: 14, spread: 2001 } };
    let without_spill = DistanceField::new(cube(), [0], &Run::new(Budget::new(6 << 20, None)));
    assert_eq!(without_spill.err(), Some(Halt::Memory));

    let budget = Budget::new(6 << 20, Some(Spill::to_default_directory().unwrap()));
    let run = Run::new(budget).with_threads(2.try_into().unwrap()).unwrap();
    let field = DistanceField::new(cube(), [0], &run).unwrap();
    assert_eq!(field.layer_sizes(), binomials(14));
    assert_eq!(field.path_from(&0x3fff).unwrap().unwrap().cost, 14);
    assert!(run.progress().spilled_bytes > 0);
}

#[test]
fn numbers_may_use_all_64_bits() {
    let cube: Cube = Cube { dimensions: 4, spread: u64::MAX / 15 };
    assert_eq!(layer_sizes(&cube, &Run::default()), Ok(binomials(4)));
}

#[test]
fn a_broken_contract_is_reported() {
    let run = Run::default();
    let complaint = |result: Result<_, Halt>| result.unwrap_err().to_string();
    let out_of_range = Cube::<10> { dimensions: 4, spread: 1 };
    assert!(complaint(layer_sizes(&out_of_range, &run)).contains("REGION_STATES"));
    let dear_move = Graph::new(vec![vec![(1, 2)], vec![]]);
    assert!(complaint(layer_sizes(&dear_move, &run)).contains("cost 1"));
    let wrapping: Cube = Cube { dimensions: 4, spread: u64::MAX / 3 };
    assert!(complaint(layer_sizes(&wrapping, &run)).contains("inverse"));
}

#[test]
fn a_field_without_starts_is_empty() {
    let field = DistanceField::new(Graph::new(vec![vec![]]), [], &Run::default()).unwrap();
    assert_eq!((field.layer_sizes(), field.path_from(&0)), (&[][..], Ok(None)));
}

#[test]
fn a_cancelled_search_gives_no_layers() {
    let run = Run::default();
    run.cancel_flag().store(true, Relaxed);
    assert_eq!(layer_sizes(&Graph::new(vec![vec![]]), &run), Err(Halt::Cancelled));
}
