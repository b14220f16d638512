//! The exact search against a plain one, through the library.

use engine::layered::KeepAll;
use engine::{Outcome, Problem, Run};
use lander::bounds::StepBound;
use lander::model::{Course, FlightSpace, Stages};
use lander::plan::{Method, Options, Store};
use lander::wave::{VectorForm, Wave};
use lander::world::{Jets, Mission, Robot, Square, Weights};
use proptest::prelude::*;

use crate::random_maps::{mission, plain_cost, plain_cost_from, weights};
use crate::support::{map_text, seeded, solve_with};

fn exact(store: Store, vectors: VectorForm) -> Options {
    Options { method: Method::Exact, store, vectors, ..Options::default() }
}

/// Every store that takes `weights`, and the wave and the scan in every form.
fn all_searches(weights: Weights) -> Vec<Options> {
    let forms = VectorForm::available().filter(|_| Wave::takes(weights.in_lowest_terms().0));
    let others = [Store::Packed, Store::Hash].map(|store| exact(store, VectorForm::default()));
    let scans = VectorForm::available().map(|form| exact(Store::Scan, form));
    forms.map(|form| exact(Store::Bits, form)).chain(scans).chain(others).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_store_agrees_with_dijkstra(mission in mission(7, 5, 3), weights in weights()) {
        let expected = plain_cost(&mission, weights);
        for options in all_searches(weights) {
            let found = solve_with(&mission, weights, options.clone(), 2);
            prop_assert_eq!(found.cost, expected, "{:?}", options);
            prop_assert_eq!(found.no_flight.is_some(), expected.is_none());
            prop_assert!(expected.is_none_or(|cost| cost == found.lower_bound));
        }
    }

    #[test]
    fn the_remaining_cost_is_consistent_and_never_too_high(
        mission in mission(7, 5, 3),
        weights in weights(),
        choices in prop::collection::vec(0..6_usize, 0..60),
    ) {
        let course = Course::new(&mission, Stages::of(&mission).unwrap(), weights);
        let bound = StepBound::new(&course, &Run::default()).unwrap();
        let space = FlightSpace { course: &course, bound: &bound };
        let mut state = space.start();
        for choice in choices {
            let mut moves = Vec::new();
            space.successors(&state, |next, cost| moves.push((next, cost)));
            for (next, cost) in &moves {
                let after = space.remaining_cost(next).saturating_add(*cost);
                prop_assert!(space.remaining_cost(&state) <= after);
            }
            state = Some(moves[choice].0).filter(|next| !space.is_goal(next)).unwrap_or(state);
        }
        let truth = plain_cost_from(&mission, |score| weights.of(score), state.robot, state.stage.0);
        prop_assert!(space.remaining_cost(&state) <= truth.unwrap_or(u64::MAX));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_vector_form_reaches_the_states_of_the_plain_physics(mission in mission(9, 6, 1)) {
        let successors = |&robot: &Robot| Jets::USEFUL.map(|jets| robot.step(jets, mission.cave()).robot);
        let reachable = pathfinding::prelude::bfs_reach(mission.start(), successors).flat_map(|robot| successors(&robot));
        // The wave counts states as it steps to them, so the start only if there is a way back to it.
        let reachable = reachable.collect::<rustc_hash::FxHashSet<_>>().len();
        for weights in [Weights::STEPS, Weights::FUEL, Weights::new(0, 2, 3).unwrap()] {
            let nowhere = Stages::in_order(vec![Square { x: 100, y: 100 }]);
            let course = Course::new(&mission, nowhere, weights);
            for form in VectorForm::available() {
                let run = Run::default();
                let outcome = Wave::new(&course, form, &run).unwrap().search(&mut KeepAll, &run);
                prop_assert_eq!(outcome, Outcome::Impossible);
                prop_assert_eq!(run.progress().states, reachable as u64, "{} {}", form, weights);
            }
        }
    }

    #[test]
    fn the_wave_agrees_with_the_packed_store_on_larger_maps(mission in mission(22, 12, 2), weights in weights()) {
        let cost = |store| solve_with(&mission, weights, exact(store, VectorForm::default()), 3).cost;
        if Wave::takes(weights) {
            prop_assert_eq!(cost(Store::Bits), cost(Store::Packed));
        }
    }
}

/// Two rooms of any size, with some stone in them.
pub fn rooms_that_meet_at_a_corner() -> impl Strategy<Value = Mission> {
    let sides = (1..9_i32, 1..9_i32, 1..9_i32, 1..9_i32);
    let stones = prop::collection::vec((0..16_i32, 0..16_i32), 0..6);
    (sides, stones, any::<bool>()).prop_map(|((left, top, right, bottom), stones, is_mirrored)| {
        let (width, height) = (left + right, top + bottom);
        let mut cave = lander::world::Cave::solid(width as u32, height as u32).unwrap();
        let ends = [Square { x: 0, y: 0 }, Square { x: width - 1, y: height - 1 }];
        let place = |square: Square| {
            if is_mirrored { Square { y: height - 1 - square.y, ..square } } else { square }
        };
        for square in (0..width * height).map(|index| Square { x: index % width, y: index / width })
        {
            if (square.x < left) == (square.y < top)
                && (ends.contains(&square) || !stones.contains(&(square.x, square.y)))
            {
                cave.dig(place(square));
            }
        }
        Mission::new(cave, place(ends[0]), vec![place(ends[1])]).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_corner_is_closed_only_if_no_flight_passes_it(mission in rooms_that_meet_at_a_corner()) {
        let (run, course) = (Run::default(), Course::new(&mission, Stages::of(&mission).unwrap(), Weights::STEPS));
        let whole = Wave::new(&course, VectorForm::default(), &run).unwrap().search(&mut KeepAll, &run);
        let found = solve_with(&mission, Weights::STEPS, exact(Store::Bits, VectorForm::default()), 1);
        prop_assert_eq!(found.cost, whole.into_result().unwrap().map(|goal| goal.cost));
    }
}

#[test]
fn the_flight_is_the_same_at_any_thread_count_and_in_any_vector_form() {
    let mixed = Weights::new(1, 1, 5).unwrap();
    for (map, weights) in [
        ("cavern.txt", Weights::STEPS),
        ("example.txt", Weights::FUEL),
        ("three-targets.txt", mixed),
    ] {
        let mission: Mission = map_text(map).parse().unwrap();
        let flight =
            |form, threads| solve_with(&mission, weights, exact(Store::Bits, form), threads).flight;
        let expected = flight(VectorForm::default(), 1);
        assert!(expected.is_some());
        for (form, threads) in VectorForm::available().zip([7, 2, 3]) {
            assert_eq!(flight(form, threads), expected, "{map} on {form} with {threads} threads");
        }
    }
}
