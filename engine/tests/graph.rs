//! A toy state space that the tests share: a graph with listed edges.

use engine::{Cost, DEAD_END, Link, Linked, Numbered, Problem, Reversible};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// From node 0 to the last node.
#[derive(Clone, Debug)]
pub struct Graph {
    pub edges: Vec<Vec<(usize, Cost)>>,
    pub bounds: Vec<Cost>,
}

impl Graph {
    pub fn new(edges: Vec<Vec<(usize, Cost)>>) -> Graph {
        Graph { bounds: vec![0; edges.len()], edges }
    }

    pub fn random(max_cost: Cost) -> impl Strategy<Value = Graph> {
        let edges = move |nodes| prop::collection::vec((0..nodes, 0..=max_cost), 0..5);
        (2..60_usize)
            .prop_flat_map(move |nodes| prop::collection::vec(edges(nodes), nodes))
            .prop_map(Graph::new)
    }

    /// The same graph with bounds of these percentages of the true costs, which are admissible but
    /// seldom consistent. Where no goal can be reached, an odd one gives [`DEAD_END`].
    pub fn with_bounds(mut self, percents: &[u64]) -> Graph {
        let bound = |(node, &percent)| match self.cost_from(node) {
            Some(cost) => (u128::from(cost) * u128::from(percent) / 100) as Cost,
            None if percent % 2 == 1 => DEAD_END,
            None => percent,
        };
        self.bounds = (0..self.edges.len()).zip(percents).map(bound).collect();
        self
    }

    /// The true cost from `node`, by `pathfinding`.
    pub fn cost_from(&self, node: usize) -> Option<Cost> {
        let successors = |&node: &usize| self.edges[node].clone();
        pathfinding::prelude::dijkstra(&node, successors, |node| self.is_goal(node))
            .map(|(_, cost)| cost)
    }

    pub fn cost_of(&self, path: &[usize]) -> Cost {
        let edge = |pair: &[usize]| {
            self.edges[pair[0]]
                .iter()
                .filter(|edge| edge.0 == pair[1])
                .map(|edge| edge.1)
                .min()
                .unwrap()
        };
        path.windows(2).map(edge).sum()
    }
}

impl Problem for Graph {
    type State = usize;

    fn start(&self) -> usize {
        0
    }

    fn successors(&self, &node: &usize, mut visit: impl FnMut(usize, Cost)) {
        self.edges[node].iter().for_each(|&(next, cost)| visit(next, cost));
    }

    fn is_goal(&self, &node: &usize) -> bool {
        node + 1 == self.edges.len()
    }

    fn remaining_cost(&self, &node: &usize) -> Cost {
        self.bounds[node]
    }
}

impl Reversible for Graph {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [self.edges.len() - 1]
    }

    fn predecessors(&self, node: &usize, mut visit: impl FnMut(usize, Cost)) {
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().filter(|edge| edge.0 == *node).for_each(|edge| visit(from, edge.1));
        }
    }

    /// A share of the true cost that is as erratic as `bounds`, and 0 where they are.
    fn cost_from_start(&self, &node: &usize) -> Cost {
        let successors = |&node: &usize| self.edges[node].clone();
        let path = pathfinding::prelude::dijkstra(&0, successors, |&other| other == node);
        path.map_or(DEAD_END, |(_, cost)| cost / 3 * (self.bounds[node] % 4))
    }
}

impl Numbered for Graph {
    const REGION_STATES: usize = 7;

    fn number(&self, &node: &usize) -> u64 {
        (((node / 7) << 16) + node % 7) as u64
    }

    fn state(&self, number: u64) -> usize {
        (number >> 16) as usize * 7 + usize::from(number as u16)
    }
}

impl Linked for Graph {
    fn link(&self, &from: &usize, _: &usize) -> Link {
        [from as u8, 0, 0]
    }

    fn unlink(&self, _: &usize, link: Link) -> usize {
        link[0].into()
    }
}

/// Settings under which a property test tries the same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1985), failure_persistence: None, ..Config::default() }
}
