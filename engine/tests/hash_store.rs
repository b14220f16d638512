//! What is particular to `HashStore`.

use std::cell::{Cell, RefCell};

use engine::memory::Budget;
use engine::store::HashStore;
use engine::{Cost, Halt, Outcome, Problem, Run, best_first, from_fn, solve};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// An endless tree, whose moves all have this cost.
struct Tree(Cost);

impl Problem for Tree {
    type State = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, &node: &u64, mut visit: impl FnMut(u64, Cost)) {
        (1..=8).for_each(|child| visit(8 * node + child, self.0));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn costs_of_any_width_are_exact(
        mut graph in prop::sample::select(&[14, 16, 33, 56][..]).prop_flat_map(|bits| Graph::random(1 << bits)),
        shifts in prop::collection::vec(0..4_u32, 60),
    ) {
        let bound = |node| graph.cost_from(node).unwrap_or(0) >> shifts[node];
        graph.bounds = (0..graph.edges.len()).map(bound).collect();
        let run = Run::default();
        let path = best_first(&graph, &mut HashStore::new(&run), &run).into_result().unwrap();
        prop_assert_eq!(path.as_ref().map(|path| path.cost), graph.cost_from(0));
        prop_assert!(path.is_none_or(|path| graph.cost_of(&path.states) == path.cost));
    }
}

#[test]
fn the_bytes_promised_for_a_number_of_states_hold_them() {
    // The second is just after the index has doubled.
    for states in [50_000, 98_305, 150_000] {
        for move_cost in [1, 1 << 40] {
            let run = Run::new(Budget::new(HashStore::<u64>::bytes_for(states) as u64, None));
            let mut store = HashStore::new(&run).at_most_states(states);
            let result = best_first(&Tree(move_cost), &mut store, &run).into_result();
            assert_eq!((result, store.states()), (Err(Halt::StateLimit), states));
        }
    }
}

/// Has ties, free moves and an inconsistent bound, and keeps a checksum of the states expanded.
struct Tangle(Cell<u64>);

impl Problem for Tangle {
    type State = u64;

    fn start(&self) -> u64 {
        1
    }

    fn successors(&self, &node: &u64, mut visit: impl FnMut(u64, Cost)) {
        self.0.set(self.0.get().wrapping_mul(31).wrapping_add(node));
        (2..6).for_each(|factor| visit((node * factor + 1) % 20_011, (node + factor) % 3 * 5000));
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }

    fn remaining_cost(&self, node: &u64) -> Cost {
        node % 4 * 5000
    }
}

/// The order decides which of several cheapest paths a user gets.
#[test]
fn the_order_of_expansion_never_changes() {
    let (tangle, run) = (Tangle(Cell::new(0)), Run::default());
    assert_eq!(best_first(&tangle, &mut HashStore::new(&run), &run).into_result(), Ok(None));
    assert_eq!(tangle.0.get(), 11_228_158_664_622_703_350);
}

#[test]
fn a_cost_limit_proves_nothing_unless_it_shut_nothing_out() {
    let run = Run::default();
    let within = |limit, edges| {
        best_first(&Graph::new(edges), &mut HashStore::new(&run).cheaper_than(limit), &run)
    };
    let stopped = Outcome::Stopped { reason: Halt::CostLimit, lower_bound: 7 };
    assert_eq!(within(5, vec![vec![(1, 7)], vec![]]), stopped);
    assert_eq!(within(5, vec![vec![(1, 4)], vec![], vec![]]), Outcome::Impossible);
}

#[test]
fn among_equal_estimates_the_least_remaining_cost_goes_first() {
    // Every leaf has the same estimate. So many are more than the calendar takes.
    for leaves in [10, 30_000] {
        let remaining = |&leaf: &u64| leaf * 37 % 101;
        let moves = |&node: &u64| {
            let last = if node == 0 { leaves } else { 0 };
            (1..=last).map(move |leaf| (leaf, 200 - remaining(&leaf)))
        };
        let order = RefCell::new(Vec::new());
        let is_goal = |node: &u64| {
            order.borrow_mut().push(remaining(node));
            false
        };
        let star = from_fn(0, moves, is_goal).guided_by(remaining);
        assert_eq!(solve(&star, &Run::default()), Outcome::Impossible);
        assert!(order.borrow().is_sorted() && order.borrow().len() as u64 == leaves + 1);
    }
}

#[test]
fn free_moves_do_not_wander_for_ever() {
    // The endless free line has the least remaining cost of its estimate.
    let moves = |&node: &i64| match node {
        0 => vec![(1, 2), (-1, 1)],
        ..0 => vec![(-2, 1)],
        _ => vec![(node + 1, 0)],
    };
    let fork = from_fn(0, moves, |&node| node == -2).guided_by(|&node| (node == -1).into());
    let run = Run::default();
    let path = best_first(&fork, &mut HashStore::new(&run).at_most_states(99), &run).into_result();
    assert_eq!(path.unwrap().unwrap().states, [0, -1, -2]);
}

/// The queue is deep enough for all its parts, with costs of every scale and a few far dearer.
#[test]
fn a_large_random_graph_is_searched_in_order_of_cost() {
    const NODES: u64 = 40_009;
    for (dearest, outlier) in [(3, 1), (200, 1), (1 << 14, 1), (1 << 40, 1), (50, 1 << 30)] {
        let moves = |&node: &u64| {
            [2, 3, 5, 7].map(|factor| {
                let dice = (node * 8 + factor).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
                let scale = if dice.is_multiple_of(997) { outlier } else { 1 };
                ((node * factor + 1) % NODES, dice % dearest * scale)
            })
        };
        let tree = pathfinding::prelude::dijkstra_all(&0, moves);
        let costs = RefCell::new(Vec::new());
        let is_goal = |node: &u64| {
            costs.borrow_mut().push(tree.get(node).map_or(0, |&(_, cost)| cost));
            false
        };
        assert_eq!(solve(&from_fn(0, moves, is_goal), &Run::default()), Outcome::Impossible);
        assert!(costs.borrow().is_sorted() && costs.borrow().len() == tree.len() + 1);
    }
}
