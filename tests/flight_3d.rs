//! The engine's `flight_3d` example, in caves one voxel deep, against `lander`.

#![allow(dead_code, reason = "only the example's own program uses all of it")]

#[path = "../engine/examples/flight_3d/dijkstra.rs"]
mod dijkstra;
#[path = "../engine/examples/flight_3d/flight.rs"]
mod flight;
#[path = "../engine/examples/voxels/map.rs"]
mod map;
#[path = "../engine/examples/flight_3d/rules.rs"]
mod rules;
#[path = "../engine/examples/flight_3d/shadow.rs"]
mod shadow;
#[path = "../engine/examples/voxels/space.rs"]
mod space;

use engine::Run;
use lander::plan::{Method, Options};
use lander::world::{Mission, Square, Weights};
use proptest::prelude::*;

use crate::random_maps::mission;
use crate::support::{seeded, solve_with, squares};
use rules::Measure;

fn cost_in_three_dimensions(flat: &Mission, measure: Measure) -> Option<u64> {
    let (cave, run) = (flat.cave(), Run::default());
    let mut text = format!("voxel {} {} 1\n", cave.width(), cave.height());
    for Square { x, y } in squares(cave).into_iter().filter(|&square| !cave.is_open(square)) {
        text += &format!("{x} {y} 0\n");
    }
    let map = map::Map::read(text.as_bytes(), run.budget()).unwrap();
    let voxel = |Square { x, y }| [x as i16, y as i16, 0];
    let deep = rules::Mission { map, base: voxel(flat.base()), target: voxel(flat.targets()[0]) };
    let flight = flight::Flight::new(&deep, measure, &run).unwrap();
    engine::solve(&flight, &run).into_result().unwrap().map(|path| path.cost)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_cave_one_voxel_deep_costs_what_lander_finds(mission in mission(7, 5, 1)) {
        for (measure, weights) in [(Measure::Steps, Weights::STEPS), (Measure::Fuel, Weights::FUEL)] {
            let exact = Options { method: Method::Exact, ..Options::default() };
            let expected = solve_with(&mission, weights, exact, 1).cost;
            prop_assert_eq!(cost_in_three_dimensions(&mission, measure), expected);
        }
    }
}
