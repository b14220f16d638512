//! `solve` beside `pathfinding` on tiny searches and on grids, with the same successors.
//!
//!     cargo bench -p engine --bench small
//!
//! Each case is given to every call of `pathfinding` that suits it, so the best can be read off.

use std::hash::Hash;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use engine::{Cost, Run, from_fn, solve};
use pathfinding::prelude::{astar, bfs, dijkstra, fringe};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const TINY_SEARCHES: usize = 100_000;

type Square = (i32, i32);

/// Takes a name, and the work to measure, which gives the sum of the costs found.
pub type Measure<'a> = &'a mut dyn FnMut(&str, &dyn Fn() -> Cost);

/// Searches between pairs of states.
struct Case<'a, S> {
    name: &'a str,
    trips: &'a [(S, S)],
    has_unit_costs: bool,
}

impl<S: Copy + Hash + Eq> Case<'_, S> {
    fn sum(&self, search: impl Fn(S, S) -> Option<Cost>) -> Cost {
        self.trips.iter().filter_map(|&(start, goal)| search(start, goal)).sum()
    }

    fn by_engine<I: IntoIterator<Item = (S, Cost)>>(
        &self,
        moves: impl Fn(&S) -> I,
        bound: impl Fn(&S, &S) -> Cost,
        measure: Measure,
    ) {
        let cost = |start, goal, run: &Run| {
            let problem = from_fn(start, &moves, |&state| state == goal);
            let outcome = solve(&problem.guided_by(|state| bound(state, &goal)), run);
            outcome.into_result().expect("nothing limits the run").map(|path| path.cost)
        };
        let (name, run) = (self.name, Run::default());
        measure(&format!("{name}/engine"), &|| self.sum(|start, goal| cost(start, goal, &run)));
        if self.trips.len() == TINY_SEARCHES {
            let work = || self.sum(|start, goal| cost(start, goal, &Run::default()));
            measure(&format!("{name}/engine_new_run"), &work);
        }
    }

    fn blind<I: IntoIterator<Item = (S, Cost)>>(&self, moves: impl Fn(&S) -> I, measure: Measure) {
        self.by_engine(&moves, |_, _| 0, measure);
        let by_dijkstra = |start, goal| Some(dijkstra(&start, &moves, |&state| state == goal)?.1);
        measure(&format!("{}/dijkstra", self.name), &|| self.sum(by_dijkstra));
        if self.has_unit_costs {
            let states = |state: &S| moves(state).into_iter().map(|(next, _)| next);
            let by_bfs =
                |start, goal| Some(bfs(&start, states, |&state| state == goal)?.len() as Cost - 1);
            measure(&format!("{}/bfs", self.name), &|| self.sum(by_bfs));
        }
    }

    fn guided<I: IntoIterator<Item = (S, Cost)>>(
        &self,
        moves: impl Fn(&S) -> I,
        bound: impl Fn(&S, &S) -> Cost,
        measure: Measure,
    ) {
        self.by_engine(&moves, &bound, measure);
        let by_astar = |start, goal| {
            Some(astar(&start, &moves, |state| bound(state, &goal), |&state| state == goal)?.1)
        };
        measure(&format!("{}/astar", self.name), &|| self.sum(by_astar));
        // With varied costs it rereads its fringe so often that it takes minutes.
        if self.has_unit_costs {
            let by_fringe = |start, goal| {
                Some(fringe(&start, &moves, |state| bound(state, &goal), |&state| state == goal)?.1)
            };
            measure(&format!("{}/fringe", self.name), &|| self.sum(by_fringe));
        }
    }
}

/// The price of entering each square, or 0 for a wall. Walls line the edge.
struct Grid {
    side: i32,
    prices: Vec<u8>,
}

const STRAIGHT: [(Square, Cost); 4] = [((1, 0), 1), ((0, 1), 1), ((-1, 0), 1), ((0, -1), 1)];

fn with_diagonals(straight: Cost, diagonal: Cost) -> [(Square, Cost); 8] {
    let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
    steps.map(|(x, y)| ((x, y), if x * y == 0 { straight } else { diagonal }))
}

impl Grid {
    /// A fifth of it is walls, but for two corners.
    fn new(side: i32, dearest: u64) -> Grid {
        let mut random = SplitMix64::seed_from_u64(1);
        let price = |(x, y): Square| {
            let is_inside = x.min(y) > 0 && x.max(y) <= side;
            let is_open = random.next_u64() % 5 > 0 || x.max(y) < 4 || x.min(y) > side - 3;
            if is_inside && is_open { 1 + (random.next_u64() % dearest) as u8 } else { 0 }
        };
        let squares = (0..side + 2).flat_map(|y| (0..side + 2).map(move |x| (x, y)));
        Grid { side, prices: squares.map(price).collect() }
    }

    fn price(&self, (x, y): Square) -> Cost {
        self.prices[(y * (self.side + 2) + x) as usize].into()
    }

    /// Measures `trips` with and without the distance on an empty grid as the heuristic.
    fn measure<const N: usize>(
        &self,
        name: &str,
        steps: [(Square, Cost); N],
        trips: &[(Square, Square)],
        measure: Measure,
    ) {
        let moves = |&(x, y): &Square| {
            steps.iter().filter_map(move |&((dx, dy), length)| {
                let price = self.price((x + dx, y + dy));
                (price > 0).then_some(((x + dx, y + dy), price * length))
            })
        };
        let (straight, diagonal) = (steps[0].1, steps.get(4).map_or(2, |step| step.1));
        let distance = |from: &Square, to: &Square| {
            let (x, y) = (Cost::from(from.0.abs_diff(to.0)), Cost::from(from.1.abs_diff(to.1)));
            x.min(y) * diagonal + x.abs_diff(y) * straight
        };
        let has_unit_costs = straight == 1 && self.prices.iter().all(|&price| price <= 1);
        Case { name: &format!("{name}_blind"), trips, has_unit_costs }.blind(moves, measure);
        let name = &format!("{name}_guided");
        Case { name, trips, has_unit_costs }.guided(moves, distance, measure);
    }
}

/// Pairs of `states`, at random.
fn tiny_trips<S: Copy>(states: impl Iterator<Item = S>) -> Vec<(S, S)> {
    let (states, mut random) = (Vec::from_iter(states), SplitMix64::seed_from_u64(2));
    let mut pick = || states[random.next_u64() as usize % states.len()];
    (0..TINY_SEARCHES).map(|_| (pick(), pick())).collect()
}

fn squares(side: i32) -> impl Iterator<Item = Square> {
    (1..=side).flat_map(move |y| (1..=side).map(move |x| (x, y)))
}

/// Hands every side of every case to `measure`.
pub fn cases(measure: Measure) {
    let pour = |&(a, b): &(u8, u8)| {
        let (to_b, to_a) = (a.min(17 - b), b.min(11 - a));
        let (poured_to_b, poured_to_a) = ((a - to_b, b + to_b), (a + to_a, b - to_a));
        [((11, b), 1), ((a, 17), 1), ((0, b), 1), ((a, 0), 1), (poured_to_b, 1), (poured_to_a, 1)]
    };
    let trips = &tiny_trips((0..=17).map(|litres| (0, litres)));
    Case { name: "tiny/jugs", trips, has_unit_costs: true }.blind(pour, measure);

    let jump = |&(x, y): &Square| {
        let jumps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
        let moves = jumps.into_iter().map(move |(dx, dy)| ((x + dx, y + dy), 1));
        moves.filter(|((x, y), _)| (1..=8).contains(x) && (1..=8).contains(y))
    };
    let trips = &tiny_trips(squares(8));
    Case { name: "tiny/knight", trips, has_unit_costs: true }.blind(jump, measure);

    for (name, dearest) in [("unit", 1), ("varied", 9)] {
        let grid = Grid::new(16, dearest);
        let trips = tiny_trips(squares(16).filter(|&square| grid.price(square) > 0));
        grid.measure(&format!("tiny/grid_{name}"), STRAIGHT, &trips, measure);
    }

    let across = &[((1, 1), (1024, 1024))];
    let (level, hilly) = (Grid::new(1024, 1), Grid::new(1024, 9));
    level.measure("grid/4_unit", STRAIGHT, across, measure);
    hilly.measure("grid/4_varied", STRAIGHT, across, measure);
    level.measure("grid/8_unit", with_diagonals(1, 1), across, measure);
    level.measure("grid/8_octile", with_diagonals(1000, 1414), across, measure);
    hilly.measure("grid/8_varied", with_diagonals(1000, 1414), across, measure);
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group("small");
    group.sampling_mode(SamplingMode::Flat);
    // The engine comes first in each case, and the others must agree with it.
    let mut expected = None;
    cases(&mut |name, work| {
        expected.take_if(|_| name.ends_with("/engine"));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let sum = work();
                assert_eq!(sum, *expected.get_or_insert(sum));
            })
        });
    });
    group.finish();
}
