//! Every bound that prunes a search, against searches that use none.

use std::f64::consts::TAU;
use std::time::Duration;

use engine::layered::KeepAll;
use engine::{Improvable, Problem, Run};
use lander::bounds::{
    Corners, Distances, Gaps, Jumps, RowClimbs, StepBound, Tours, legs_by_climbs,
};
use lander::formats::MapText;
use lander::generate::{Recipe, Style};
use lander::model::{Course, FlightSpace, Stage, Stages, State};
use lander::plan::{Method, Options, Plan, PlanError, Store};
use lander::wave::VectorForm;
use lander::wave::{Pruning, TileClimbs, Wave};
use lander::world::{Cave, Mission, Rules, Square, Weights};
use proptest::prelude::*;
use proptest::sample::select;

use crate::exact::rooms_that_meet_at_a_corner;
use crate::random_maps::{mission, roomy_mission, weights};
use crate::support::{disk_folder, json, map_text, seeded, solve_json, solve_with, squares};

fn whole(mission: &Mission, weights: Weights) -> Course<'_> {
    Course::new(mission, Stages::of(mission).unwrap(), weights)
}

/// Each way to prune a wave to a cost of `limit`, the weakest first.
fn prunings(mission: &Mission, weights: Weights, limit: u64) -> [Pruning; 3] {
    let run = &Run::default();
    let by_squares = StepBound::new(&whole(mission, weights), run).unwrap();
    let most_steps = TileClimbs::most_steps(weights, limit).unwrap();
    let legs = legs_by_climbs(mission.cave(), &by_squares, most_steps, run).unwrap();
    let tours = Tours::new(by_squares.stops(), legs, run).unwrap();
    let [unguided, guided] = [None, Some(&tours)].map(|tours| {
        let climbs = TileClimbs::new(
            mission,
            &by_squares,
            tours,
            Jumps::WithRunUp,
            most_steps,
            u64::MAX,
            run,
        );
        Pruning::by_climbs(climbs.unwrap(), weights, limit)
    });
    [Pruning::by_squares(by_squares, weights, limit), unguided, guided]
}

/// With wall hits, with jumps between two stones, and under the rules of safe flight.
fn missions_of_all_kinds() -> impl Strategy<Value = Mission> {
    let roomy = (roomy_mission(20, 16, 2), select(&[Rules::Contest, Rules::Safe][..]));
    prop_oneof![
        3 => mission(26, 14, 3),
        1 => mission(9, 7, 6),
        2 => rooms_that_meet_at_a_corner(),
        2 => roomy.prop_map(|(mission, rules)| mission.under(rules)),
    ]
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_proof_against_the_optimum_finds_the_same_flight_as_the_whole_wave(
        mission in missions_of_all_kinds(),
        (step, fuel, wall) in prop_oneof![Just((1, 0, 0)), (1..4_u32, 0..3_u32, 0..6_u32)],
    ) {
        let (run, weights) = (Run::default(), Weights::new(step, fuel, wall).unwrap());
        let course = whole(&mission, weights);
        let wave = || Wave::new(&course, VectorForm::default(), &run).unwrap();
        let mut whole = wave();
        let Some(goal) = whole.search(&mut KeepAll, &run).into_result().unwrap() else { return Ok(()) };

        let flight = whole.jets_to(&goal, &run).unwrap();
        let [.., lax] = prunings(&mission, weights, goal.cost + 9);
        for pruning in prunings(&mission, weights, goal.cost).into_iter().chain([lax]) {
            let mut pruned = wave();
            let found = pruned.prove(&pruning, &run).into_result().unwrap().unwrap();
            prop_assert_eq!(found.cost, goal.cost);
            prop_assert_eq!(&pruned.jets_to(&found, &run).unwrap(), &flight);
            prop_assert!(pruning.raised(0, &course) <= goal.cost);
        }
        for pruning in prunings(&mission, weights, goal.cost - 1) {
            prop_assert_eq!(wave().prove(&pruning, &run).into_result(), Ok(None));
        }
    }

    /// Along a shortest flight, the steps that are left are the exact distance.
    #[test]
    fn no_bound_on_a_shortest_flight_is_above_the_steps_that_it_has_left(mission in missions_of_all_kinds()) {
        let (run, course) = (&Run::default(), whole(&mission, Weights::STEPS));
        let mut wave = Wave::new(&course, VectorForm::default(), run).unwrap();
        let Some(goal) = wave.search(&mut KeepAll, run).into_result().unwrap() else { return Ok(()) };
        let (states, steps) = (course.states_after(&wave.jets_to(&goal, run).unwrap()), goal.cost as u16);

        let by_squares = StepBound::new(&course, run).unwrap();
        let legs = legs_by_climbs(mission.cave(), &by_squares, steps, run).unwrap();
        let tours = Tours::new(by_squares.stops(), legs, run).unwrap();
        prop_assert!(tours.shortest() <= steps.into());
        let climbs = RowClimbs::new(&mission, &by_squares, Some(&tours), Jumps::WithRunUp, steps, u64::MAX, run).unwrap();
        for (left, state) in (0..).zip(states.iter().rev()) {
            prop_assert!(climbs.steps_to_go(state.robot, state.stage) <= left);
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

    #[test]
    fn no_tour_has_fewer_steps_than_the_bound_by_gaps(
        (mission, rules) in prop_oneof![(mission(14, 6, 5), Just(Rules::Contest)), (roomy_mission(12, 6, 4), select(&[Rules::Contest, Rules::Safe][..]))],
    ) {
        let (mission, run) = (mission.under(rules), Run::default());
        let course = Course::new(&mission, Stages::of(&mission).unwrap(), Weights::STEPS);
        let mut wave = Wave::new(&course, VectorForm::default(), &run).unwrap();
        let Some(goal) = wave.search(&mut KeepAll, &run).into_result().unwrap() else { return Ok(()) };
        let gaps = Gaps::measure(&mission, Corners::Cut, &run).unwrap();
        prop_assert!(gaps.least_steps(&run).unwrap() <= goal.cost);
    }

    /// Consistency at each step, with 0 at the goal, makes the bound admissible.
    #[test]
    fn no_step_lowers_the_bound_by_climbs_by_more_than_one(
        mission in prop_oneof![mission(26, 20, 2), roomy_mission(26, 20, 2)],
        bursts in prop::collection::vec((0..6_usize, 1..14_usize), 1..60),
    ) {
        let (run, course) = (Run::default(), Course::new(&mission, Stages::of(&mission).unwrap(), Weights::STEPS));
        let climbs = RowClimbs::new(&mission, &StepBound::new(&course, &run).unwrap(), None, Jumps::Any, 5000, u64::MAX, &run).unwrap();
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
    let course = Course::new(&mission, Stages::of(&mission).unwrap(), Weights::STEPS);
    let [lax, sharp, _] = prunings(&mission, Weights::STEPS, 262);
    let proofs = [sharp, lax];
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

#[test]
fn the_bound_rises_as_the_wave_goes_on() {
    let (mission, run): (Mission, _) = (map_text("cavern.txt").parse().unwrap(), Run::default());
    let (course, [.., pruning]) =
        (whole(&mission, Weights::STEPS), prunings(&mission, Weights::STEPS, 270));
    let at_first = pruning.raised(0, &course);
    let mut wave = Wave::new(&course, VectorForm::default(), &run).unwrap();
    assert_eq!(wave.prove(&pruning, &run).into_result().unwrap().unwrap().cost, 262);
    assert!((at_first + 1..=262).contains(&pruning.raised(0, &course)));
}

/// The easier robot can dive down the shaft and through its corner, where the real one has no room
/// to gather speed sideways.
#[test]
fn the_bound_knows_a_jump_that_has_no_run_up() {
    let map = format!("2 18\nO#\n{}# \n#+\n", " #\n".repeat(15));
    let (mission, run): (Mission, _) = (map.parse().unwrap(), &Run::default());
    let by_squares = StepBound::new(&whole(&mission, Weights::STEPS), run).unwrap();
    let legs = legs_by_climbs(mission.cave(), &by_squares, 500, run).unwrap();
    assert_eq!(
        (legs.0[1][0], by_squares.steps_to_go(Stage::FIRST, mission.base()) < 50),
        (u32::MAX, true)
    );
}

/// A passage round a block of stone, with the base and 15 targets along it, clockwise.
fn ring() -> Mission {
    let (width, height) = (40, 26);
    let mut cave = Cave::solid(width as u32, height as u32).unwrap();
    for square in squares(&cave) {
        if !(3..width - 3).contains(&square.x) || !(3..height - 3).contains(&square.y) {
            cave.dig(square);
        }
    }
    let top = (0..5).map(|place| Square { x: 8 * place, y: place % 3 });
    let right = (1..4).map(|place| Square { x: width - place, y: 7 * place - 2 });
    let half: Vec<_> = top.chain(right).collect();
    let opposite = |&Square { x, y }: &Square| Square { x: width - 1 - x, y: height - 1 - y };
    let targets = half[1..].iter().copied().chain(half.iter().map(opposite)).collect();
    Mission::new(cave, half[0], targets).unwrap()
}

#[test]
fn a_proof_of_many_targets_finds_the_better_way_round_a_ring() {
    for (rules, wall) in [(Rules::Contest, 0), (Rules::Contest, 3), (Rules::Safe, 0)] {
        let (mission, weights) = (ring().under(rules), Weights::new(1, 0, wall).unwrap());
        let mut stops = mission.targets().to_vec();
        let from_centre = |stop: &Square| f64::from(stop.y - 13).atan2(f64::from(stop.x - 20));
        let from_base =
            |stop: &Square| (from_centre(stop) - from_centre(&mission.base())).rem_euclid(TAU);
        stops.sort_by(|a, b| from_base(a).total_cmp(&from_base(b)));
        let [better, worse] = {
            let mut costs = [stops.clone(), stops.into_iter().rev().collect()].map(|stops| {
                let stops = Stages::in_order([stops, vec![mission.base()]].concat());
                let (course, run) = (Course::new(&mission, stops, weights), &Run::default());
                let mut wave = Wave::new(&course, VectorForm::default(), run).unwrap();
                let goal = wave.search(&mut KeepAll, run).into_result().unwrap().unwrap();
                (goal.cost, wave.jets_to(&goal, run).unwrap())
            });
            costs.sort_by_key(|&(cost, _)| cost);
            costs
        };
        let exact =
            Options { method: Method::Exact, from: Some(worse.1.into()), ..Options::default() };
        let [one, three] =
            [1, 3].map(|threads| solve_with(&mission, weights, exact.clone(), threads));
        assert_eq!((one.cost, one.lower_bound), (Some(better.0), better.0));
        assert_eq!(one, three);
    }
}

/// A saved search is for one of several limits, each with its own numbers for the sets of targets.
#[test]
fn a_proof_of_many_targets_goes_on_from_its_checkpoints() {
    let folder = disk_folder();
    std::fs::write(folder.path().join("map"), MapText(&ring()).to_string()).unwrap();
    let job = format!("{}/map --method exact --safe", folder.path().display());
    let unbroken = json(&solve_json(&job).assert().success());
    let resume = |turn: u32| {
        let (folder, millis) = (folder.path().display(), 20 + turn * turn);
        json(
            &solve_json(&format!("{job} --checkpoint {folder}/saved --time-limit {millis}ms"))
                .assert(),
        )
    };
    let resumed =
        (0..200).map(resume).find(|report| report["stop_reason"] != "time_limit").unwrap();
    assert_eq!((&resumed["status"], &resumed["jets"]), (&"optimal".into(), &unbroken["jets"]));
}

#[test]
fn a_proof_that_cannot_rule_out_sets_of_targets_takes_fewer() {
    let plan = |targets: usize, weights, store| {
        let mission: Mission =
            format!("{} 1\nO{}\n", targets + 1, "+".repeat(targets)).parse().unwrap();
        Plan::new(&mission, weights, Options { method: Method::Exact, store, ..Options::default() })
            .err()
    };
    assert_eq!(plan(20, Weights::STEPS, Store::Auto), None);
    assert_eq!(plan(21, Weights::STEPS, Store::Auto), Some(PlanError::TooManyTargets(21)));
    for (weights, store) in [
        (Weights::FUEL, Store::Bits),
        (Weights::STEPS, Store::Scan),
        (Weights::STEPS, Store::Packed),
    ] {
        assert_eq!(
            (plan(14, weights, store), plan(15, weights, store)),
            (None, Some(PlanError::TooManyUnpruned(15)))
        );
    }
}

/// The bound by length is 0 on small maps, so these are long or tall.
#[test]
fn a_proof_by_fuel_drops_states_and_finds_the_same_flight_as_the_whole_wave() {
    for seed in 0..12 {
        let (width, height) = [(110, 12), (14, 110), (60, 30)][seed % 3];
        let (style, targets) = ([Style::Caves, Style::Rooms][seed % 2], 1 + seed as u32 / 8);
        let mission =
            Recipe { width, height, targets, seed: seed as u64, style }.generate().unwrap();
        let mission = mission.under(if seed % 4 == 3 { Rules::Safe } else { Rules::Contest });
        let (run, weights) = (&Run::default(), Weights::new(0, 1, seed as u32 % 5 / 3).unwrap());
        let course = whole(&mission, weights);
        let wave = || Wave::new(&course, VectorForm::default(), run).unwrap();
        let (mut whole, mut pruned) = (wave(), wave());
        let Some(goal) = whole.search(&mut KeepAll, run).into_result().unwrap() else { continue };
        let (flight, states) = (whole.jets_to(&goal, run).unwrap(), run.progress().states);

        let bound = StepBound::new(&course, run).unwrap();
        let along = Vec::from_iter(
            Course { weights: Weights::FUEL, ..course.clone() }.costs_along(&flight),
        );
        for &(State { robot, stage }, spent) in &along {
            let square = robot.position.square();
            let least = bound.fuel_to_go(stage, square, bound.steps_to_go(stage, square));
            let least = u64::from(least[(robot.velocity.y + 10) as usize]);
            assert!(spent + least <= along[along.len() - 1].1, "seed {seed}");
        }
        let pruning = Pruning::by_squares(bound, weights, goal.cost);
        let found = pruned.prove(&pruning, run).into_result().unwrap().unwrap();
        assert!(run.progress().states < 2 * states, "seed {seed}");
        assert_eq!(pruned.jets_to(&found, run).unwrap(), flight, "seed {seed}");
    }
}
