//! What is particular to `HashStore`.

use std::cell::Cell;

use engine::memory::Budget;
use engine::store::HashStore;
use engine::{Cost, Halt, Outcome, Problem, Run, best_first};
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
    assert_eq!(tangle.0.get(), 682_908_460_594_884_643);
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
