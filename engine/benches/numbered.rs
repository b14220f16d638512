//! The two-bit search beside `pathfinding`'s breadth-first search, over all of the 5 × 2 puzzle,
//! with the same states and successors on both sides.
//!
//!     cargo bench -p engine --bench numbered

#[path = "../examples/sliding_tiles/board.rs"]
mod board;
#[path = "../examples/sliding_tiles/ranked.rs"]
mod ranked;
mod support;

use std::num::NonZeroUsize;
use std::time::Duration;

use arrayvec::ArrayVec;
use criterion::{Criterion, SamplingMode};
use engine::{Problem, Run, two_bit};

use ranked::{Position, RankedPuzzle};

const POSITIONS: u64 = 1_814_400;

fn by_engine(puzzle: &RankedPuzzle, run: &Run) {
    let sizes = two_bit::layer_sizes(puzzle, run).expect("nothing limits the run");
    assert_eq!(sizes.iter().sum::<u64>(), POSITIONS);
}

/// On the stack, so that the peer pays for no allocation that the engine is spared.
fn successors(puzzle: &RankedPuzzle, position: &Position) -> ArrayVec<Position, 4> {
    let mut successors = ArrayVec::new();
    puzzle.successors(position, |next, _| successors.push(next));
    successors
}

fn main() {
    let board = board::Board { width: 5, height: 2 };
    let puzzle = &RankedPuzzle::new(board).expect("ten cells can be ranked");
    let (start, successors) = (puzzle.start(), |position: &Position| successors(puzzle, position));
    let one_thread = || Run::default().with_threads(NonZeroUsize::MIN).expect("a thread starts");
    let sides: [support::Side; 5] = [
        ("pathfinding/bfs", &|| {
            assert!(pathfinding::prelude::bfs(&start, successors, |_| false).is_none());
        }),
        // It keeps no parents, so it gives neither depths nor paths.
        ("pathfinding/bfs_reach", &|| {
            let reached = pathfinding::prelude::bfs_reach(start, successors);
            assert_eq!(reached.count() as u64, POSITIONS);
        }),
        ("engine/layer_sizes", &|| by_engine(puzzle, &Run::default())),
        ("engine/layer_sizes_on_one_thread", &|| by_engine(puzzle, &one_thread())),
        ("engine/distance_field", &|| {
            let puzzle = RankedPuzzle::new(board).expect("ten cells can be ranked");
            assert!(two_bit::DistanceField::new(puzzle, [start], &Run::default()).is_ok());
        }),
    ];
    support::print_peak_memory(&sides);

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let mut group = criterion.benchmark_group("numbered");
    group.sampling_mode(SamplingMode::Flat);
    for (name, work) in sides {
        group.bench_function(name, |bencher| bencher.iter(work));
    }
    group.finish();
}
