//! Every bound that prunes a search, against searches that use none.

use std::time::Duration;

use engine::layered::KeepAll;
use engine::{Improvable, Problem, Run};
use lander::bounds::{ClimbBound, Corners, Distances, StepBound};
use lander::model::{Course, FlightSpace, Stages, State};
use lander::plan::{Options, Store};
use lander::wave::VectorForm;
use lander::wave::{Pruning, Wave};
use lander::world::{Mission, Rules, Weights};
use proptest::prelude::*;
use proptest::sample::select;

use crate::random_maps::{mission, roomy_mission, weights};
use crate::support::{map_text, seeded, solve_with};

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_proof_against_the_optimum_finds_the_same_flight_as_the_whole_wave(
        (mission, rules) in prop_oneof![3 => (mission(26, 14, 3), Just(Rules::Contest)), 1 => (roomy_mission(20, 16, 2), select(&[Rules::Contest, Rules::Safe][..]))],
        (step, fuel, wall) in prop_oneof![Just((1, 0, 0)), (1..4_u32, 0..3_u32, 0..6_u32)],
    ) {
        let mission = mission.under(rules);
        let (run, weights) = (Run::default(), Weights::new(step, fuel, wall).unwrap());
        let course = Course::new(&mission, Stages::any_order(&mission).unwrap(), weights);
        let wave = || Wave::new(&course, VectorForm::default(), &run).unwrap();
        let mut whole = wave();
        let Some(goal) = whole.search(&mut KeepAll, &run).into_result().unwrap() else { return Ok(()) };

        let flight = whole.jets_to(&goal, &run).unwrap();
        for is_sharp in [false, true] {
            let proof = |known_cost| {
                let proof = Pruning::new(&course, StepBound::new(&course, &run).unwrap(), known_cost);
                if is_sharp { proof.sharpened(&course, &run).unwrap() } else { proof }
            };
            let mut pruned = wave();
            let found = pruned.prove(&proof(goal.cost), &run).into_result().unwrap().unwrap();
            prop_assert_eq!(found.cost, goal.cost);
            prop_assert_eq!(&pruned.jets_to(&found, &run).unwrap(), &flight);
            prop_assert_eq!(wave().prove(&proof(goal.cost - 1), &run).into_result(), Ok(None));
        }
    }

    #[test]
    fn a_search_for_one_place_finds_the_distance_of_a_whole_flood(mission in prop_oneof![mission(90, 70, 1), roomy_mission(90, 70, 1)]) {
        let (cave, base, targets, run) = (mission.cave(), mission.base(), mission.targets(), &Run::default());
        for corners in [Corners::Cut, Corners::Avoid] {
            let fields = [Distances::from_places(base, targets, cave, corners, run), Distances::around(base, targets, u32::MAX, cave, corners, run)];
            let [quick, whole] = fields.map(|field| field.unwrap().from_touch_of(targets[0], cave));
            prop_assert_eq!(quick, whole);
        }
    }

    /// Consistency at each step, with 0 at the goal, makes the bound admissible.
    #[test]
    fn no_step_lowers_the_bound_by_climbs_by_more_than_one(
        mission in prop_oneof![mission(26, 20, 2), roomy_mission(26, 20, 2)],
        bursts in prop::collection::vec((0..6_usize, 1..14_usize), 1..60),
    ) {
        let (run, course) = (Run::default(), Course::new(&mission, Stages::any_order(&mission).unwrap(), Weights::STEPS));
        let climbs = ClimbBound::<1>::new(&course, &StepBound::new(&course, &run).unwrap(), 5000, u64::MAX, &run).unwrap();
        let space = FlightSpace { course: &course, bound: &climbs };
        let mut state = space.start();
        for choice in bursts.into_iter().flat_map(|(choice, steps)| vec![choice; steps]) {
            let mut moves = Vec::new();
            space.successors(&state, |next, _| moves.push(next));
            for next in &moves {
                prop_assert!(space.remaining_cost(&state) <= space.remaining_cost(next).saturating_add(1));
                prop_assert!(!space.is_goal(next) || space.remaining_cost(next) == 0);
            }
            state = Some(moves[choice]).filter(|next| !space.is_goal(next)).unwrap_or(state);
        }
    }

    #[test]
    fn the_packed_store_finds_the_optimum_again_when_it_prunes_by_it(mission in prop_oneof![4 => mission(16, 14, 2), 1 => roomy_mission(7, 6, 1).prop_map(|mission| mission.under(Rules::Safe))], fuel in 0..2_u32, wall in 0..3_u32) {
        let weights = Weights::new(1, fuel, wall).unwrap();
        let known = solve_with(&mission, weights, Options::default(), 1);
        let options = Options { store: Store::Packed, from: known.flight, ..Options::default() };
        let found = solve_with(&mission, weights, options, 1);
        prop_assert_eq!((found.cost, found.cost.map(|_| found.lower_bound)), (known.cost, known.cost));
    }

    /// Any walk is a way to its end, so the bound from each of its states must be within its cost.
    /// Short walks that keep their jets for a while are mostly the cheapest ways there.
    #[test]
    fn a_windows_remaining_cost_is_never_above_the_cost_of_a_way_to_its_end(
        mission in mission(26, 14, 3),
        weights in weights(),
        bursts in prop::collection::vec((0..6_usize, 1..9_usize), 1..12),
    ) {
        let stops = mission.targets().iter().copied().chain([mission.base()]).collect();
        let course = Course::new(&mission, Stages::in_order(stops), weights);
        let space = FlightSpace { course: &course, bound: &None::<StepBound> };
        let (mut states, mut costs): (Vec<State>, Vec<u64>) = (vec![space.start()], vec![0]);
        for choice in bursts.into_iter().flat_map(|(choice, steps)| vec![choice; steps]) {
            let (mut moves, last) = (Vec::new(), states.len() - 1);
            if !space.is_goal(&states[last]) {
                space.successors(&states[last], |next, cost| moves.push((next, cost)));
                states.push(moves[choice].0);
                costs.push(costs[last] + moves[choice].1);
            }
        }
        let run = Run::default();
        for end in 1..states.len() {
            let estimate = space.remaining_cost_in(&states[..=end], &run).unwrap();
            for start in 0..=end {
                prop_assert!(estimate(&states[start]).bound <= costs[end] - costs[start]);
            }
        }
    }
}

/// That happens when a checkpoint is resumed under another memory cap.
#[test]
fn a_proof_that_changes_its_bound_on_the_way_gives_the_same_flight() {
    let (mission, run): (Mission, _) = (map_text("cavern.txt").parse().unwrap(), Run::default());
    let course = Course::new(&mission, Stages::any_order(&mission).unwrap(), Weights::STEPS);
    let lax = || Pruning::new(&course, StepBound::new(&course, &run).unwrap(), 262);
    let proofs = [lax().sharpened(&course, &run).unwrap(), lax()];
    let [steady, changing] = [&proofs[..1], &proofs].map(|proofs| {
        let mut wave = Wave::new(&course, VectorForm::default(), &run).unwrap();
        let briefly = |proof| {
            wave.prove(proof, &run.clone().with_time_limit(Duration::from_millis(4)))
                .into_result()
                .ok()
        };
        let goal = proofs.iter().cycle().take(100_000).find_map(briefly).unwrap().unwrap();
        wave.jets_to(&goal, &run).unwrap()
    });
    assert_eq!((steady.len(), steady), (262, changing));
}
