//! Flights that are made better without a proof: their orders, their routes and their windows.

use itertools::Itertools;
use lander::generate::{Recipe, Style};
use lander::plan::{Method, Options, Store};
use lander::world::{Mission, Replay, Rules, Weights};

use crate::support::solve_with;

fn cave(width: u32, height: u32, targets: u32, seed: u64) -> Mission {
    Recipe { width, height, targets, seed, style: Style::Caves }.generate().unwrap()
}

fn by(method: Method) -> Options {
    Options { method, ..Options::default() }
}

fn cost(mission: &Mission, weights: Weights, options: Options) -> u64 {
    solve_with(mission, weights, options, 2).cost.unwrap()
}

#[test]
fn windows_find_a_better_order_than_the_table_does() {
    // The orders that the distances and the flown legs give cost 78 and 84.
    assert_eq!(cost(&cave(50, 30, 10, 3), Weights::FUEL, by(Method::Improve)), 76);
}

#[test]
fn windows_by_fuel_end_near_the_optimum_under_both_rules() {
    for (seed, rules) in [(21, Rules::Contest), (22, Rules::Contest), (23, Rules::Safe)] {
        let mission = cave(110, 45, 1, seed).under(rules);
        let [improved, least] = [Method::Improve, Method::Exact]
            .map(|method| cost(&mission, Weights::FUEL, by(method)));
        assert!(100 * improved <= 104 * least, "{improved} against {least}");
    }
}

#[test]
fn windows_on_the_hash_store_still_gain() {
    let mission = cave(60, 30, 1, 21);
    let windows = Options { store: Store::Hash, window: Some(20), ..by(Method::Improve) };
    let [rough, improved] =
        [by(Method::Rough), windows].map(|by| cost(&mission, Weights::FUEL, by));
    assert!(improved < rough);
}

#[test]
fn a_window_takes_a_jump_between_corners_that_saves_a_long_way_round() {
    let row = |y: usize| {
        let square = |x: usize| match (x, y) {
            (1, 1) => 'O',
            (18, 18) => '+',
            (0..10, 0..10) | (10..20, 10..20) | (0..80, 0..3) | (10..80, 17..20) | (77.., _) => ' ',
            _ => '#',
        };
        String::from_iter((0..80).map(square)) + "\n"
    };
    let mission = format!("80 20\n{}", String::from_iter((0..20).map(row))).parse().unwrap();
    let [rough, improved, least] = [Method::Rough, Method::Improve, Method::Exact]
        .map(|method| cost(&mission, Weights::STEPS, by(method)));
    assert!(rough > 2 * least && improved == least, "{rough}, {improved}, {least}");
}

#[test]
fn seeds_lead_to_different_tours() {
    let mission = cave(140, 70, 70, 2);
    let order = |seed| {
        let options = Options { seed, beam: Some(3), ..by(Method::Corridor) };
        Replay::of(&mission, &solve_with(&mission, Weights::STEPS, options, 2).flight.unwrap())
            .touched
    };
    assert!((0..4).map(order).unique().count() > 2);
}

#[test]
fn a_dear_wall_hit_gives_no_worse_than_a_prohibitive_one() {
    let weights = |wall| Weights::new(1, 0, wall).unwrap();
    for seed in [10, 20] {
        let mission = cave(90, 45, 25, seed);
        let [dear, prohibitive] = [16, 1000].map(|wall| {
            let flight = solve_with(&mission, weights(wall), by(Method::Corridor), 2).flight;
            weights(16).of(Replay::of(&mission, &flight.unwrap()).score)
        });
        assert!(dear <= prohibitive, "seed {seed}: {dear} against {prohibitive}");
    }
}

#[test]
fn a_thin_wall_does_not_pass_a_robot_off_as_the_leader() {
    let recipe = Recipe { width: 120, height: 60, targets: 9, seed: 104, style: Style::Maze };
    // The optimum is 951. A beam that takes such a leader dies, and leaves 994.
    assert!(cost(&recipe.generate().unwrap(), Weights::STEPS, by(Method::Improve)) <= 970);
}
