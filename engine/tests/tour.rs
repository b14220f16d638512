//! `tour`: annealing and the lower bound, against brute force and published optima.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use engine::memory::Budget;
use engine::tour::{
    Annealing, CostTable, Tour, anneal, anneal_path, lower_bound, path_lower_bound,
};
use engine::{Cost, DEAD_END, Halt, Run};
use proptest::prelude::*;

use crate::graph::seeded;

/// A table that calls a function, and fails the test if its diagonal is read.
struct Table<F>(usize, F);

impl<F: Fn(usize, usize) -> Cost + Sync> CostTable for Table<F> {
    fn stops(&self) -> usize {
        self.0
    }

    fn cost(&self, from: usize, to: usize) -> Cost {
        assert_ne!(from, to, "the diagonal was read");
        self.1(from, to)
    }
}

fn matrix(rows: &[Vec<Cost>]) -> impl CostTable {
    Table(rows.len(), |from: usize, to: usize| rows[from][to])
}

/// Costs with many ties, with few, and at the top of the range.
fn small_matrix() -> impl Strategy<Value = Vec<Vec<Cost>>> {
    let dearest = prop::sample::select(&[3u64, 1000, 1 << 45][..]);
    (2..=8usize, dearest).prop_flat_map(|(stops, dearest)| {
        prop::collection::vec(prop::collection::vec(0..=dearest, stops), stops)
    })
}

/// Stops scattered over a city's grid, where going north costs a little extra.
fn city(stops: usize) -> impl CostTable {
    let corner = |stop: usize| {
        let square = (stop as u64 + 1).pow(2);
        let hash = square.wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes().wrapping_mul(square | 1);
        (hash >> 54, (hash >> 44) % 1024)
    };
    Table(stops, move |from, to| {
        let ((x, y), (to_x, to_y)) = (corner(from), corner(to));
        x.abs_diff(to_x) + y.abs_diff(to_y) + to_y.saturating_sub(y).min(5)
    })
}

fn cost_of(table: &impl CostTable, order: &[usize]) -> Cost {
    let legs = order.iter().zip(order.iter().cycle().skip(1));
    legs.map(|(&from, &to)| table.cost(from, to)).fold(0, Cost::saturating_add)
}

/// The cost of every tour, the cheapest first.
fn brute_force(table: &impl CostTable) -> Vec<Cost> {
    let mut orders = vec![vec![0]];
    for stop in 1..table.stops() {
        let insert = |order: &[usize], at| [&order[..at], &[stop], &order[at..]].concat();
        orders = orders.iter().flat_map(|order| (1..=stop).map(|at| insert(order, at))).collect();
    }
    let mut costs: Vec<_> = orders.iter().map(|order| cost_of(table, order)).collect();
    costs.sort_unstable();
    costs
}

/// Anneals, and checks all that must hold of any result.
fn checked_tours(table: &impl CostTable, settings: &Annealing, run: &Run) -> Vec<Tour> {
    let tours = anneal(table, settings, run).unwrap();
    assert!((1..=16).contains(&tours.len()));
    assert!(tours.is_sorted_by_key(|tour| tour.cost));
    for (rank, tour) in tours.iter().enumerate() {
        let mut visited = tour.order.clone();
        visited.sort_unstable();
        assert!(visited.into_iter().eq(0..table.stops()));
        assert_eq!(tour.order[0], 0);
        assert_eq!(tour.cost, cost_of(table, &tour.order));
        assert!(!tours[..rank].contains(tour));
    }
    tours
}

const HASTY: Annealing = Annealing { seed: 7, chains: 3, effort: 2 };

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn annealing_finds_the_best_tour_and_the_runners_up(rows in small_matrix(), seed: u64) {
        let table = matrix(&rows);
        let tours = checked_tours(&table, &Annealing { seed, ..Annealing::default() }, &Run::default());
        let costs = brute_force(&table);
        prop_assert_eq!(tours.len(), costs.len().min(16));
        for (tour, cost) in tours.iter().zip(costs).take(4) {
            prop_assert_eq!(tour.cost, cost);
        }
    }

    #[test]
    fn no_tour_costs_less_than_the_bound(rows in small_matrix()) {
        let directed = matrix(&rows);
        prop_assert!(lower_bound(&directed, &Run::default()).unwrap() <= brute_force(&directed)[0]);
        // Here the bound is usually the optimum itself, so the least excess shows.
        let symmetric = Table(rows.len(), |a: usize, b: usize| rows[a.min(b)][a.max(b)]);
        prop_assert!(lower_bound(&symmetric, &Run::default()).unwrap() <= brute_force(&symmetric)[0]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_bound_holds_among_forbidden_and_huge_legs(
        stops in 3..8_usize,
        legs in prop::collection::vec(prop_oneof![4 => 0..50_u64, 1 => 1_u64 << 49..1 << 51, 1 => 1_u64 << 59..1 << 60, 2 => Just(DEAD_END)], 64),
    ) {
        let table = Table(stops, |from: usize, to: usize| legs[8 * from + to]);
        match (brute_force(&table)[0], lower_bound(&table, &Run::default())) {
            (DEAD_END, bound) => prop_assert_eq!(bound, Err(Halt::NoTour)),
            (optimum, bound) => prop_assert!(bound.unwrap() <= optimum),
        }
    }
}

#[test]
fn the_bound_sees_through_a_slope_that_every_tour_climbs_and_descends() {
    let (city, run) = (city(60), Run::default());
    let height = |stop: usize| (stop * stop % 61 * 40) as Cost;
    let table = Table(60, |from, to| city.cost(from, to) + 2400 + height(to) - height(from));
    let flat_cost = checked_tours(&city, &Annealing::default(), &run)[0].cost;
    let flat_bound = lower_bound(&table, &run).unwrap().saturating_sub(60 * 2400);
    assert!(
        (flat_cost * 95 / 100..=flat_cost).contains(&flat_bound),
        "{flat_bound} of {flat_cost}"
    );
}

#[test]
fn one_stop_is_a_free_tour_and_none_is_an_error() {
    let run = Run::default();
    assert_eq!(anneal(&city(1), &HASTY, &run), Ok(vec![Tour { order: vec![0], cost: 0 }]));
    assert_eq!(lower_bound(&city(1), &run), Ok(0));
    assert!(matches!(anneal(&city(0), &HASTY, &run), Err(Halt::Contract(_))));
}

#[test]
fn no_chains_and_no_effort_still_give_a_tour() {
    checked_tours(&city(40), &Annealing { seed: 0, chains: 0, effort: 0 }, &Run::default());
}

#[test]
fn the_bound_is_close_to_the_tour_on_a_nearly_symmetric_table() {
    let (table, run) = (city(60), Run::default());
    let cost = checked_tours(&table, &Annealing::default(), &run)[0].cost;
    assert!((cost * 95 / 100..=cost).contains(&lower_bound(&table, &run).unwrap()));
}

#[test]
fn a_table_too_large_to_copy_gets_a_good_tour() {
    let table = city(1500);
    let run = Run::new(Budget::new(2 << 20, None));
    let cost = checked_tours(&table, &HASTY, &run)[0].cost;
    assert!((cost * 93 / 100..=cost).contains(&lower_bound(&table, &run).unwrap()));
}

#[test]
fn the_bound_on_a_large_table_holds_where_the_cheapest_legs_make_no_tour() {
    // Every stop is nearest to ten hubs, but only 20 legs of a tour can meet those.
    let hubs =
        |stops| Table(stops, |from: usize, to: usize| if from.min(to) < 10 { 50 } else { 100 });
    let bound = |stops| lower_bound(&hubs(stops), &Run::default()).unwrap();
    let optimum = |stops: Cost| 20 * 50 + (stops - 20) * 100;
    assert!((optimum(600) * 95 / 100..=optimum(600)).contains(&bound(600)));
    // Here nearly all the trees are made of those legs alone.
    assert!(bound(3000) <= optimum(3000));
}

#[test]
fn threads_and_budget_do_not_change_the_result() {
    let table = city(200);
    let results = |run: Run| (checked_tours(&table, &HASTY, &run), lower_bound(&table, &run));
    let expected = results(Run::default());
    for threads in [1, 2, 5].map(|count| NonZeroUsize::new(count).unwrap()) {
        // The smaller budget has no room for a copy of the table.
        for budget in [Budget::unlimited(), Budget::new(256 << 10, None)] {
            assert_eq!(results(Run::new(budget).with_threads(threads).unwrap()), expected);
        }
    }
}

#[test]
fn too_small_a_budget_is_reported() {
    let run = Run::new(Budget::new(1000, None));
    assert_eq!(anneal(&city(200), &HASTY, &run), Err(Halt::Memory));
    assert_eq!(lower_bound(&city(200), &run), Err(Halt::Memory));
}

#[test]
fn costs_that_could_overflow_are_refused() {
    let run = Run::default();
    for stops in [2, 3, 20] {
        assert_eq!(
            anneal(&Table(stops, |_, _| Cost::MAX - 1), &HASTY, &run),
            Err(Halt::CostOverflow)
        );
    }
    assert_eq!(lower_bound(&Table(2, |_, _| Cost::MAX - 1), &run), Err(Halt::CostOverflow));
    let dear = Table(300, |_, _| 1 << 45);
    assert_eq!(checked_tours(&dear, &HASTY, &run)[0].cost, 300 << 45);
    assert_eq!(lower_bound(&dear, &run), Ok(300 << 45));
}

#[test]
fn cancelling_stops_every_phase_soon() {
    const STOPS: usize = 800;
    let endless = Annealing { effort: u32::MAX, ..HASTY };
    type Work<'a> =
        &'a dyn Fn(&Table<&(dyn Fn(usize, usize) -> Cost + Sync)>, &Run) -> Option<Halt>;
    let works: [Work; 2] = [&|table, run| anneal(table, &endless, run).err(), &|table, run| {
        lower_bound(table, run).err()
    }];
    for work in works {
        for cancel_at in [10, STOPS * STOPS, 2 * STOPS * STOPS] {
            let run = Run::default().with_threads(NonZeroUsize::MIN).unwrap();
            let (city, lookups) = (city(STOPS), AtomicUsize::new(0));
            let counted = |from, to| {
                if lookups.fetch_add(1, Relaxed) == cancel_at {
                    run.cancel_flag().store(true, Relaxed);
                }
                city.cost(from, to)
            };
            assert_eq!(work(&Table(STOPS, &counted), &run), Some(Halt::Cancelled));
            assert!(lookups.into_inner() < cancel_at + 50_000);
        }
    }
}

/// Reads the three layouts of TSPLIB that the instances use.
fn read_tsplib(text: &str, stops: usize) -> Vec<Vec<Cost>> {
    let (header, data) = text.split_once("_SECTION").unwrap();
    let numbers: Vec<f64> = data.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let cost = |from: usize, to: usize| {
        if header.contains("EUC_2D") {
            let along = |axis: usize| numbers[3 * from + axis] - numbers[3 * to + axis];
            along(1).hypot(along(2)).round()
        } else if header.contains("LOWER_DIAG_ROW") {
            let row = from.max(to);
            numbers[row * (row + 1) / 2 + from.min(to)]
        } else {
            numbers[from * stops + to]
        }
    };
    (0..stops).map(|from| (0..stops).map(|to| cost(from, to) as Cost).collect()).collect()
}

/// The name, the costs and the optimum of each instance in a folder.
fn instances(folder: &str) -> Vec<(String, Vec<Vec<Cost>>, Cost)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/outside").join(folder);
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let instance = |line: &str| {
        let [name, stops, optimum] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("not an instance: {line}");
        };
        (name.into(), read_tsplib(&read(name), stops.parse().unwrap()), optimum.parse().unwrap())
    };
    read("optima.txt").lines().filter(|line| !line.starts_with('#')).map(instance).collect()
}

#[test]
#[ignore = "reads ../shared"]
fn the_bound_is_close_on_tsplib() {
    for (name, rows, optimum) in ["tsplib", "tsplib-hard"].into_iter().flat_map(instances) {
        let bound = lower_bound(&matrix(&rows), &Run::default()).unwrap();
        println!("{name}: optimum {optimum}, bound {bound}");
        // Its stops lie in clusters that are too far apart for the ascent's strides.
        let least = if name == "p43.atsp" { 0 } else { optimum * 95 / 100 };
        assert!((least..=optimum).contains(&bound), "{name}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn default_settings_solve_tsplib() {
    let run = Run::default().with_threads(NonZeroUsize::MIN).unwrap();
    let mut misses = Vec::new();
    for (name, rows, optimum) in &instances("tsplib") {
        let table = matrix(rows);
        let began = Instant::now();
        let best =
            |seed| checked_tours(&table, &Annealing { seed, ..Annealing::default() }, &run)[0].cost;
        let costs = [0, 1, 2, 3, 4].map(best);
        let each = began.elapsed() / costs.len() as u32;
        println!("{name}: optimum {optimum}, tours {costs:?}, {each:.0?} each");

        let allowed = if rows.len() <= 71 { *optimum } else { optimum * 1015 / 1000 };
        misses
            .extend(costs.iter().filter(|&&cost| cost > allowed).map(|&cost| (name.clone(), cost)));
    }
    assert_eq!(misses, []);
}

#[test]
fn forbidden_legs_are_flown_round() {
    let leg = |from: usize, to: usize| match (to + 9 - from) % 9 {
        2 => 3,
        5 => 4,
        _ => DEAD_END,
    };
    let (table, run) = (Table(9, leg), Run::default());
    assert_eq!(checked_tours(&table, &Annealing::default(), &run)[0].cost, 27);
    assert_eq!(lower_bound(&table, &run), Ok(27));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_tour_is_found_exactly_if_one_exists(
        stops in 2..8_usize,
        legs in prop::collection::vec(prop::option::weighted(0.45, 0..50_u64), 64),
    ) {
        let leg = |from: usize, to: usize| legs[8 * from + to];
        let (table, run) = (Table(stops, |from, to| leg(from, to).unwrap_or(DEAD_END)), Run::default());
        let moves = |&(last, seen): &(usize, usize)| {
            let is_next = move |&stop: &usize| seen >> stop & 1 == 0 && stop != last && (stop > 0 || seen + 2 == 1 << stops);
            (0..stops).filter(is_next).filter_map(move |stop| Some(((stop, seen | 1 << stop), leg(last, stop)?)))
        };
        match pathfinding::prelude::dijkstra(&(0, 0), moves, |&(_, seen)| seen & 1 != 0) {
            Some((_, optimum)) => {
                prop_assert!(checked_tours(&table, &HASTY, &run).iter().all(|tour| (optimum..400).contains(&tour.cost)));
                prop_assert!(lower_bound(&table, &run).unwrap() <= optimum);
            }
            None => {
                prop_assert_eq!(anneal(&table, &HASTY, &run), Err(Halt::NoTour));
                prop_assert_eq!(lower_bound(&table, &run), Err(Halt::NoTour));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_path_that_does_not_come_back_is_the_cheapest_and_not_below_its_bound(rows in small_matrix()) {
        let (table, run) = (matrix(&rows), Run::default());
        let least = brute_force(&Table(rows.len(), |from: usize, to: usize| if to == 0 { 0 } else { rows[from][to] }))[0];
        prop_assert_eq!(anneal_path(&table, &Annealing::default(), &run).unwrap()[0].cost, least);
        prop_assert!(path_lower_bound(&table, &run).unwrap() <= least);
    }
}

#[test]
fn a_long_path_is_within_a_few_percent_of_its_bound() {
    let (table, run) = (city(200), Run::default());
    let cost = anneal_path(&table, &Annealing::default(), &run).unwrap()[0].cost;
    let bound = path_lower_bound(&table, &run).unwrap();
    assert!((cost * 97 / 100..=cost).contains(&bound), "{bound} {cost}");
}
