//! `layered`, with a kernel whose regions are a graph's nodes.

use engine::layered::{Address, Filter, KeepAll, Kernel, Layers, Region, Verdict, Visit};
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
fn a_search_that_has_lost_mail_never_says_that_there_is_no_path() {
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
fn a_filter_proves_nothing_once_it_has_dropped_mail_even_before_a_save() {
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
