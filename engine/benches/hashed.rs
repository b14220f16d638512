//! `HashStore` beside `pathfinding`'s A*, with the same successors and heuristic on both sides.
//!
//!     HELLTAKER_LEVEL=/path/to/level.txt cargo bench -p engine --bench hashed
//!
//! All the states of the level are searched, whatever its budget.

#[path = "../examples/helltaker/level.rs"]
#[expect(dead_code, reason = "the budget is ignored")]
mod level;
#[path = "../examples/helltaker/rules.rs"]
#[expect(dead_code, reason = "no plan is printed")]
mod rules;
mod support;

use std::cell::Cell;
use std::hash::Hash;
use std::hint::black_box;
use std::time::Duration;

use arrayvec::ArrayVec;
use criterion::{Criterion, SamplingMode};
use engine::store::HashStore;
use engine::{Cost, Problem, Run, best_first};

/// A position that is far from solved.
const TILES: [u64; 16] = [0, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1, 2];
/// Both sides stop after this many states. Were they to go on to the goal, luck with ties in the
/// last layer could give either one twice the work.
const EXPANSIONS: u64 = 2_000_000;

/// The fifteen-puzzle at four bits a square, with the Manhattan distance.
struct Fifteen {
    /// By a byte's place in the board and its value, so that the search is what gets measured.
    distances: [[u8; 256]; 8],
    expanded: Cell<u64>,
}

impl Fifteen {
    fn new() -> Fifteen {
        let distance = |square: usize, tile: usize| match tile {
            0 => 0,
            _ => ((square / 4).abs_diff(tile / 4) + (square % 4).abs_diff(tile % 4)) as u8,
        };
        let of_pair =
            |place, pair| distance(2 * place, pair % 16) + distance(2 * place + 1, pair / 16);
        let distances =
            std::array::from_fn(|place| std::array::from_fn(|pair| of_pair(place, pair)));
        Fifteen { distances, expanded: Cell::new(0) }
    }
}

impl Problem for Fifteen {
    type State = u64;

    fn start(&self) -> u64 {
        TILES.iter().rev().fold(0, |board, tile| board << 4 | tile)
    }

    fn successors(&self, &board: &u64, mut visit: impl FnMut(u64, Cost)) {
        self.expanded.set(self.expanded.get() + 1);
        let taken = board | board >> 1 | board >> 2 | board >> 3;
        let blank = (!taken & 0x1111_1111_1111_1111).trailing_zeros() / 4;
        let steps = [(blank >= 4, -4), (blank < 12, 4), (blank % 4 > 0, -1), (blank % 4 < 3, 1)];
        for (_, step) in steps.into_iter().filter(|&(is_inside, _)| is_inside) {
            let from = 4 * blank.wrapping_add_signed(step);
            let tile = board >> from & 15;
            visit(board ^ tile << from ^ tile << (4 * blank), 1);
        }
    }

    fn is_goal(&self, &board: &u64) -> bool {
        board == 0xfedc_ba98_7654_3210 || self.expanded.get() == EXPANSIONS
    }

    fn remaining_cost(&self, board: &u64) -> Cost {
        let pairs = board.to_le_bytes().into_iter().zip(&self.distances);
        pairs.map(|(pair, distances)| Cost::from(distances[usize::from(pair)])).sum()
    }
}

fn by_engine(problem: &impl Problem<State: Hash + Eq>) -> Option<Cost> {
    let run = Run::default();
    let path = best_first(problem, &mut HashStore::new(&run), &run).into_result();
    black_box(path.expect("nothing limits the run").map(|path| path.cost))
}

fn by_pathfinding<P: Problem<State: Hash + Eq>>(problem: &P) -> Option<Cost> {
    // On the stack, so that the peer pays for no allocation that the engine is spared.
    let successors = |state: &P::State| {
        let mut moves = ArrayVec::<_, 4>::new();
        problem.successors(state, |next, cost| moves.push((next, cost)));
        moves
    };
    let path = pathfinding::prelude::astar(
        &problem.start(),
        successors,
        |state| problem.remaining_cost(state),
        |state| problem.is_goal(state),
    );
    black_box(path.map(|(_, cost)| cost))
}

fn main() -> anyhow::Result<()> {
    let text = match std::env::var_os("HELLTAKER_LEVEL") {
        Some(file) => std::fs::read_to_string(file)?,
        None => include_str!("../examples/helltaker/levels/cellar.txt").into(),
    };
    let game = rules::Game::new(&level::Level::parse(&text)?)?;
    let helltaker = rules::Exhaustive(&game);
    let pairs: [[support::Side; 2]; 2] = [
        [
            ("helltaker/pathfinding", &|| assert_eq!(by_pathfinding(&helltaker), None)),
            ("helltaker/engine", &|| assert_eq!(by_engine(&helltaker), None)),
        ],
        [
            ("fifteen/pathfinding", &|| assert!(by_pathfinding(&Fifteen::new()).is_some())),
            ("fifteen/engine", &|| assert!(by_engine(&Fifteen::new()).is_some())),
        ],
    ];
    pairs.iter().for_each(|pair| support::print_peak_memory(pair));

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let mut group = criterion.benchmark_group("hashed");
    group.sampling_mode(SamplingMode::Flat);
    for (name, work) in pairs.into_iter().flatten() {
        group.bench_function(name, |bencher| bencher.iter(work));
    }
    group.finish();
    Ok(())
}
