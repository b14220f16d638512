//! IDA*, against Dijkstra's algorithm and on the spaces that trouble a depth-first search.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use engine::memory::Budget;
use engine::{Cost, DEAD_END, Halt, InPlace, Outcome, Path, Problem, Run, Search};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// A problem with its stride.
struct Strided<'a, P, const STRIDE: u32>(&'a P);

impl<P: Problem, const STRIDE: u32> Problem for Strided<'_, P, STRIDE> {
    type State = P::State;

    fn start(&self) -> P::State {
        self.0.start()
    }

    fn successors(&self, state: &P::State, visit: impl FnMut(P::State, Cost)) {
        self.0.successors(state, visit);
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }

    fn remaining_cost(&self, state: &P::State) -> Cost {
        self.0.remaining_cost(state)
    }
}

impl<P: Problem, const STRIDE: u32> InPlace for Strided<'_, P, STRIDE> {
    const STRIDE: u32 = STRIDE;
}

fn ida_star<const STRIDE: u32>(graph: &Graph, run: &Run) -> Outcome<Path<usize>> {
    Search::new(&Strided::<_, STRIDE>(graph)).ida_star(run)
}

fn run(threads: usize, bytes: u64) -> Run {
    Run::new(Budget::new(bytes, None)).with_threads(threads.try_into().unwrap()).unwrap()
}

/// What the paths of `threads` take, which leaves next to nothing for the table.
fn smallest(threads: usize) -> Run {
    run(threads, (threads as u64 + 1) * (64 << 10))
}

/// Graphs of up to `nodes`, whose bounds are random shares of the true costs, and so inconsistent.
fn graphs(nodes: usize, cost: BoxedStrategy<Cost>) -> impl Strategy<Value = Graph> {
    let node = move |nodes| (prop::collection::vec((0..nodes, cost.clone()), 0..5), 0..=4_u64);
    (2..nodes).prop_flat_map(move |nodes| prop::collection::vec(node(nodes), nodes)).prop_map(
        |nodes| {
            let (edges, quarters): (_, Vec<_>) = nodes.into_iter().unzip();
            let graph = Graph::new(edges);
            let bound = |(node, quarters): (usize, u64)| match graph.cost_from(node) {
                Some(cost) => (u128::from(cost) * u128::from(quarters) / 4) as Cost,
                None if quarters == 4 => DEAD_END,
                None => quarters,
            };
            Graph { bounds: quarters.into_iter().enumerate().map(bound).collect(), ..graph }
        },
    )
}

fn any_cost() -> BoxedStrategy<Cost> {
    prop_oneof![Just(0), 0..4_u64, 0..1_u64 << 56].boxed()
}

/// Rows of nodes with moves to the next row and along their own, many of which tie. It has enough
/// work for several threads.
fn lattices() -> impl Strategy<Value = Graph> {
    const WIDTH: usize = 200;
    const NODES: usize = 40 * WIDTH;
    let edges = prop::collection::vec((0..2 * WIDTH, 0..3_u64), 4);
    prop::collection::vec(edges, NODES).no_shrink().prop_map(|mut edges| {
        for (node, edges) in edges.iter_mut().enumerate() {
            for (next, cost) in edges {
                *cost = if *next < WIDTH { *cost } else { 2 + *cost / 2 };
                *next = NODES.min(node / WIDTH * WIDTH + *next);
            }
        }
        edges.push(Vec::new());
        Graph::new(edges)
    })
}

fn assert_is_as_dijkstras(outcome: &Outcome<Path<usize>>, graph: &Graph) {
    let Some(cost) = graph.cost_from(0) else { return assert_eq!(*outcome, Outcome::Impossible) };
    let Outcome::Solved(path) = outcome else { panic!("{outcome:?}") };
    assert_eq!((path.cost, graph.cost_of(&path.states)), (cost, cost));
    assert!(path.states[0] == 0 && graph.is_goal(path.states.last().unwrap()));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_dijkstra_whatever_the_stride_and_heuristic(graph in graphs(60, any_cost())) {
        let run = Run::default();
        let outcome = ida_star::<1>(&graph, &run);
        assert_is_as_dijkstras(&outcome, &graph);
        prop_assert_eq!(&ida_star::<7>(&graph, &run), &outcome);
        prop_assert_eq!(&ida_star::<1>(&Graph::new(graph.edges), &run), &outcome);
    }

    #[test]
    fn it_needs_no_table(graph in graphs(20, any_cost())) {
        let outcome = ida_star::<1>(&graph, &smallest(1));
        assert_is_as_dijkstras(&outcome, &graph);
        prop_assert_eq!(&ida_star::<7>(&graph, &smallest(3)), &outcome);
        prop_assert_eq!(&ida_star::<1>(&graph, &Run::default()), &outcome);
    }

    #[test]
    fn it_keeps_to_its_starts_and_cost_limit(graph in graphs(30, any_cost()), second in 0..2_usize) {
        let Some(cost) = [1, second].iter().filter_map(|&start| graph.cost_from(start)).min() else {
            return Ok(());
        };
        let problem = Strided::<_, 3>(&graph);
        let below = |limit| {
            let search = Search::new(&problem).starting_at([1, second]).cheaper_than(limit);
            search.ida_star(&Run::default())
        };
        prop_assert_eq!(below(cost + 1).into_result().unwrap().unwrap().cost, cost);
        prop_assert_eq!(below(cost), Outcome::Stopped { reason: Halt::CostLimit, lower_bound: cost });
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_path_does_not_depend_on_the_threads_or_the_budget(graph in lattices()) {
        let outcome = ida_star::<1>(&graph, &run(1, u64::MAX));
        assert_is_as_dijkstras(&outcome, &graph);
        prop_assert_eq!(&ida_star::<1>(&graph, &run(4, u64::MAX)), &outcome);
        prop_assert_eq!(&ida_star::<4>(&graph, &run(3, 1 << 20)), &outcome);
    }
}

#[test]
fn a_tie_goes_to_the_first_path_although_another_thread_is_there_sooner() {
    const FIRST_LEAF: u32 = 1 << 14;
    let children = |&node: &u32| {
        if node == FIRST_LEAF {
            std::thread::sleep(Duration::from_millis(50));
        }
        [0, 1].map(|side| (if node < FIRST_LEAF { 2 * node + side } else { 0 }, 1))
    };
    let tree = engine::from_fn(1, children, |&node| node == 0);
    let path = Search::new(&tree).ida_star(&run(2, u64::MAX)).into_result().unwrap().unwrap();
    assert_eq!(path.states[14..], [FIRST_LEAF, 0]);
}

/// From each node to the next, at the costs given.
fn corridor(costs: impl IntoIterator<Item = Cost>) -> Graph {
    let edges = costs.into_iter().enumerate().map(|(node, cost)| vec![(node + 1, cost)]);
    Graph::new(edges.chain([Vec::new()]).collect())
}

#[test]
fn a_deep_path_takes_neither_the_stack_nor_an_iteration_for_each_cost() {
    const MOVES: u64 = 100_000;
    let (graph, run) = (corridor((0..MOVES).map(|step| 1 + step * step % 1009)), Run::default());
    assert_is_as_dijkstras(&ida_star::<{ u32::MAX }>(&graph, &run), &graph);
    assert!((MOVES..20 * MOVES).contains(&run.progress().states));
    assert_eq!(run.budget().used(), 0);
}

#[test]
fn a_path_that_outgrows_the_budget_stops_with_a_bound() {
    let outcome = ida_star::<1>(&corridor([1; 10_000]), &run(1, 1 << 20));
    assert!(matches!(outcome, Outcome::Stopped { reason: Halt::Memory, lower_bound: 500..10_000 }));
}

#[test]
fn only_a_cost_that_does_not_fit_overflows() {
    let outcome = |last| ida_star::<7>(&corridor([1 << 63, last]), &Run::default());
    assert_eq!(outcome((1 << 63) - 2).into_result().unwrap().unwrap().cost, DEAD_END - 1);
    assert_eq!(outcome((1 << 63) - 1).into_result(), Err(Halt::CostOverflow));
    let ring = Graph::new(vec![vec![(1, 1 << 62)], vec![(0, 1 << 62)], vec![]]);
    assert_eq!(ida_star::<7>(&ring, &Run::default()), Outcome::Impossible);
}

/// A binary tree without end, below a corridor. Its one goal is the last state of its depth.
struct Tree {
    corridor: u64,
    depth: u32,
}

impl Problem for Tree {
    type State = (u64, u64);

    fn start(&self) -> (u64, u64) {
        (self.corridor, 0)
    }

    fn successors(&self, &(ahead, node): &(u64, u64), mut visit: impl FnMut((u64, u64), Cost)) {
        match ahead {
            0 => (1..=2).for_each(|child| visit((0, node.wrapping_mul(2).wrapping_add(child)), 1)),
            _ => visit((ahead - 1, 0), 1),
        }
    }

    fn is_goal(&self, &(_, node): &(u64, u64)) -> bool {
        node == (2 << self.depth) - 2
    }
}

impl InPlace for Tree {}

#[test]
fn a_leap_into_exponential_growth_is_taken_back() {
    let outcome = Search::new(&Tree { corridor: 300, depth: 15 }).ida_star(&run(3, 1 << 20));
    assert_eq!(outcome.into_result().unwrap().unwrap().cost, 315);
}

#[test]
fn a_stop_gives_a_true_bound() {
    let (tree, run) = (Tree { corridor: 0, depth: 60 }, run(2, 1 << 20));
    let cancel = |progress: engine::Progress| run.cancel_flag().store(progress.cost > 14, Relaxed);
    let outcome =
        run.observe(Duration::from_millis(1), cancel, || Search::new(&tree).ida_star(&run));
    assert!(matches!(outcome, Outcome::Stopped { reason: Halt::Cancelled, lower_bound: 15..=60 }));
    let late = Run::default().with_time_limit(Duration::ZERO);
    assert_eq!(Search::new(&tree).ida_star(&late).into_result(), Err(Halt::TimeLimit));
}
