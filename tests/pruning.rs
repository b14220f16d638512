//! Every bound that prunes a search, against searches that use none.

use engine::layered::KeepAll;
use engine::{Improvable, Problem, Run};
use lander::space::wave::VectorForm;
use lander::space::{Course, FlightSpace, NoBound, Proof, Stages, State, StepBound, Wave};
use lander::world::Weights;
use proptest::prelude::*;

use crate::random_maps::{mission, weights};
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_proof_against_the_optimum_finds_the_same_flight_as_the_whole_wave(
        mission in mission(26, 14, 3),
        (step, fuel, wall) in prop_oneof![Just((1, 0, 0)), (1..4_u32, 0..3_u32, 0..6_u32)],
    ) {
        let (run, weights) = (Run::default(), Weights::new(step, fuel, wall).unwrap());
        let course = Course::new(&mission, Stages::any_order(&mission).unwrap(), weights);
        let wave = || Wave::new(&course, VectorForm::default(), &run).unwrap();
        let mut whole = wave();
        let Some(goal) = whole.search(&mut KeepAll, &run).into_result().unwrap() else { return Ok(()) };

        let bound = StepBound::new(&course, &run).unwrap();
        let proof = |known_cost| Proof { bound: &bound, step_cost: step.into(), known_cost };
        let mut pruned = wave();
        let found = pruned.search(&mut proof(goal.cost), &run).into_result().unwrap().unwrap();
        prop_assert_eq!(found.cost, goal.cost);
        prop_assert_eq!(pruned.jets_to(&found, &run), whole.jets_to(&goal, &run));
        prop_assert_eq!(wave().search(&mut proof(goal.cost - 1), &run).into_result(), Ok(None));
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
        let space = FlightSpace { course: &course, bound: &NoBound };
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
