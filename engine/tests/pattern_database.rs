//! Pattern databases, and their files.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::Path;

use engine::memory::Budget;
use engine::{Abstraction, Cost, DEAD_END, Halt, PatternDatabase, Run};
use proptest::prelude::*;

use crate::graph::{Graph, seeded};

/// A graph with its edges turned round. Its hash is only the label, as if the edges were code.
struct Reversed {
    edges: Vec<Vec<(usize, Cost)>>,
    label: u8,
}

impl Hash for Reversed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.label.hash(hasher);
    }
}

impl Abstraction for Reversed {
    fn size(&self) -> usize {
        self.edges.len()
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [self.edges.len() - 1]
    }

    fn predecessors(&self, node: usize, mut visit: impl FnMut(usize, Cost)) {
        self.edges[node].iter().for_each(|&(before, cost)| visit(before, cost));
    }
}

/// Each node has a move of `cost` to the next.
fn line(nodes: usize, cost: Cost) -> Reversed {
    let edges = (0..nodes).map(|node| Vec::from_iter(node.checked_sub(1).map(|to| (to, cost))));
    Reversed { edges: edges.collect(), label: 0 }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn distances_are_dijkstras_up_to_254(graph in prop_oneof![Graph::random(2), Graph::random(200)]) {
        let mut edges = vec![Vec::new(); graph.edges.len()];
        for (node, out) in graph.edges.iter().enumerate() {
            out.iter().for_each(|&(next, cost)| edges[next].push((node, cost)));
        }
        let database = PatternDatabase::build(&Reversed { edges, label: 0 }, &Run::default())?;
        for node in 0..graph.edges.len() {
            let distance = graph.cost_from(node).map_or(DEAD_END, |cost| cost.min(254));
            prop_assert_eq!(database.distance(node), distance);
        }
    }
}

#[test]
fn more_free_moves_than_a_thread_holds_are_all_followed() {
    const SPOKES: usize = 20_000;
    let mut edges = vec![Vec::new(); SPOKES];
    edges.extend((0..SPOKES).map(|tip| vec![(tip, 1)]));
    edges.push((SPOKES..2 * SPOKES).map(|spoke| (spoke, 0)).collect());
    let run = Run::default().with_threads(3.try_into().unwrap()).unwrap();
    let database = PatternDatabase::build(&Reversed { edges, label: 0 }, &run).unwrap();
    assert!((0..SPOKES).all(|tip| database.distance(tip) == 1));
}

/// The distance of node 0, and whether the database had to be built.
fn open(abstraction: &Reversed, path: &Path) -> (Cost, bool) {
    let run = Run::default();
    let database = PatternDatabase::open_or_build(abstraction, path, &run).unwrap();
    assert_eq!(run.budget().used(), abstraction.size() as u64);
    (database.distance(0), run.progress().states > 0)
}

#[test]
fn a_file_serves_only_the_abstraction_that_it_was_built_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("line");
    assert_eq!(open(&line(10, 2), &path), (18, true));
    assert_eq!(open(&line(10, 2), &path), (18, false));
    assert_eq!(open(&line(10, 1), &path), (9, true));
    assert_eq!(open(&Reversed { label: 1, ..line(10, 1) }, &path), (9, true));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_damaged_file_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let (path, line) = (folder.path().join("line"), line(10, 2));
    open(&line, &path);
    let sound = fs::read(&path).unwrap();
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped, &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(open(&line, &path), (18, true));
        }
    }
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let small = Run::new(Budget::new(1000, None));
    assert_eq!(PatternDatabase::build(&line(1000, 1), &small).err(), Some(Halt::Memory));
    let stray = Reversed { edges: vec![vec![(1, 1)]], label: 0 };
    assert!(matches!(PatternDatabase::build(&stray, &small), Err(Halt::Contract(_))));
    let folder = tempfile::tempdir().unwrap();
    let unsaved =
        PatternDatabase::open_or_build(&line(9, 1), folder.path().join("no/line"), &small);
    assert!(matches!(unsaved, Err(Halt::Io(_))));
}
