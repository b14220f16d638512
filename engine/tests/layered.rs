//! `layered`, with a kernel whose regions are a graph's nodes.

use engine::layered::{
    Address, Beam, Bounded, Filter, Guide, KeepAll, Kernel, Layers, Region, Tube, Verdict, Visit,
};
use engine::{Cost, Halt, Outcome, Problem, Resumable, Run};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// Large enough for a layer to be shared among threads.
static PAYLOAD: [u8; 20_000] = [0; _];

impl Kernel for Graph {
    type Scratch = ();
    const SCRATCH_BYTES: usize = 0;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), visit: &mut Visit) -> Result<(), Halt> {
        let node = visit.region().0 as usize;
        if std::mem::replace(&mut visit.table()?.pin_mut()?[0], 1) == 1 {
            return Ok(());
        }
        if self.is_goal(&node) {
            visit.found_goal();
        }
        self.edges[node].iter().try_for_each(|&(next, cost)| {
            visit.send(cost, Address { pass: next as u8 % 2, rank: next as u64 }, 0, &[&PAYLOAD])
        })
    }
}

struct Without(usize, Verdict);

impl Filter for Without {
    fn verdict(&self, region: Region, _: Cost) -> Result<Verdict, Halt> {
        Ok(if region.0 == self.0 as u64 { self.1 } else { Verdict::Keep })
    }
}

fn search(graph: &Graph, mut filter: impl Filter + Send, threads: usize) -> Option<Cost> {
    let run = Run::default().with_threads(threads.try_into().unwrap()).unwrap();
    let mut layers = Layers::new(&run);
    layers.seed(Address { pass: 0, rank: 0 }, 0, &[&PAYLOAD]).unwrap();
    layers.search(graph, &mut filter, &run).into_result().unwrap().map(|goal| goal.cost)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn finds_the_least_cost_with_free_moves_too(graph in Graph::random(3), threads in 1..5_usize) {
        prop_assert_eq!(search(&graph, KeepAll, threads), graph.cost_from(0));
    }

    #[test]
    fn a_filter_keeps_the_search_out_of_a_region(mut graph in Graph::random(3)) {
        let found = [Verdict::Drop, Verdict::Retire].map(|verdict| search(&graph, Without(1, verdict), 2));
        graph.edges.iter_mut().for_each(|edges| edges.retain(|&(next, _)| next != 1));
        prop_assert_eq!(found, [graph.cost_from(0); 2]);
    }
}

#[test]
fn a_search_that_has_lost_states_never_says_that_there_is_no_path() {
    let (graph, run) = (Graph::new(vec![vec![(1, Cost::MAX)], vec![]]), Run::default());
    let mut layers = Layers::new(&run);
    layers.seed(Address { pass: 0, rank: 0 }, 0, &[&PAYLOAD]).unwrap();
    for _ in 0..2 {
        assert_eq!(
            layers.search(&graph, &mut KeepAll, &run).into_result(),
            Err(Halt::CostOverflow)
        );
    }
}

#[test]
fn a_filter_proves_nothing_once_it_has_dropped_states_even_before_a_save() {
    let graph = Graph::new(vec![vec![(1, 3), (2, 9)], vec![(3, 1)], vec![], vec![]]);
    let (run, mut saved) = (Run::default(), Vec::new());
    let mut layers = Layers::new(&run);
    layers.seed(Address { pass: 0, rank: 0 }, 0, &[]).unwrap();
    let stopped = Outcome::Stopped { reason: Halt::Filtered, lower_bound: 3 };
    assert_eq!(layers.search(&graph, &mut Without(1, Verdict::Drop), &run), stopped);
    layers.save(&mut saved).unwrap();
    layers.restore(&mut &saved[..]).unwrap();
    assert_eq!(layers.search(&graph, &mut KeepAll, &run), stopped);
}

/// Nodes are as far from the goal as their numbers are below 4.
struct ByNumber;

impl Guide for ByNumber {
    fn distance(&self, region: Region) -> Result<Option<u64>, Halt> {
        Ok(Some(4 - region.0))
    }
}

#[test]
fn a_beam_a_tube_and_a_bound_each_keep_what_they_promise() {
    // The way by node 1 is the cheaper, but the way by node 3 leads at first.
    let graph = Graph::new(vec![vec![(1, 2), (3, 1)], vec![(4, 1)], vec![], vec![(4, 8)], vec![]]);
    let beams = [1, 2].map(|width| search(&graph, Beam::new(ByNumber, width), 1));
    let tubes = [1, 2].map(|closing| {
        let regions =
            [(0, 0), (1, closing), (3, 9), (4, 9)].map(|(node, cost)| (Region(node), cost));
        search(&graph, Tube::new(regions, &Run::default()).unwrap(), 1)
    });
    let remaining_cost = |region| Ok(Cost::from(region != Region(4)));
    let bounds = [2, 3].map(|limit| search(&graph, Bounded { limit, remaining_cost }, 1));
    assert_eq!([beams, tubes, bounds], [[Some(9), Some(3)], [Some(9), Some(3)], [None, Some(3)]]);
}

#[test]
fn a_crowded_beam_narrows_and_a_pair_keeps_what_both_do() {
    // Nodes 2 and 3 crowd out node 1, which is on the cheapest way.
    let from_start = vec![(1, 2), (2, 1), (3, 1)];
    let graph = Graph::new(vec![from_start, vec![(4, 1)], vec![], vec![(4, 8)], vec![]]);
    let beam = |regions, least_width| Beam::new(ByNumber, 9).at_most(regions, least_width);
    let crowded =
        [(9, 0), (1, 0), (1, 2)].map(|(most, width)| search(&graph, beam(most, width), 1));
    assert_eq!(crowded, [Some(3), Some(9), Some(3)]);
    let within = |limit| (Bounded { limit, remaining_cost: |_| Ok(0) }, beam(1, 0));
    assert_eq!([8, 9].map(|limit| search(&graph, within(limit), 1)), [None, Some(9)]);
}
