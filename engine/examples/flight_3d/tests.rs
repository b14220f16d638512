use engine::{Problem, solve};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use rules::Robot;

fn mission_on(map: &str, base: Vector, target: Vector) -> Mission {
    Mission { map: Map::read(map.as_bytes(), Run::default().budget()).unwrap(), base, target }
}

fn answered(arguments: &str) -> Result<String> {
    answer(&Options::parse_from(["flight_3d"].into_iter().chain(arguments.split_whitespace())))
}

/// A flight with no bound to guide it.
struct Blind<'a>(&'a Flight<'a>);

impl Problem for Blind<'_> {
    type State = Robot;

    fn start(&self) -> Robot {
        self.0.start()
    }

    fn successors(&self, robot: &Robot, visit: impl FnMut(Robot, Cost)) {
        self.0.successors(robot, visit);
    }

    fn is_goal(&self, robot: &Robot) -> bool {
        self.0.is_goal(robot)
    }
}

fn assert_the_bound_changes_no_cost(mission: &Mission) {
    let run = Run::default();
    for measure in [Measure::Steps, Measure::Fuel] {
        let blind = solve(&Blind(&Flight::new(mission, measure, &run).unwrap()), &run);
        let jets = fly(mission, measure, &run).unwrap();
        let cost = jets.as_ref().map(|jets| jets.iter().map(|&jets| measure.of(jets)).sum());
        assert_eq!(cost, blind.into_result().unwrap().map(|path| path.cost));
        let replay = |jets: Vec<Jets>| {
            jets.into_iter().fold(mission.start(), |robot, jets| mission.step(&robot, jets))
        };
        assert!(jets.map(replay).is_none_or(|end| mission.is_over(&end)));
    }
}

#[derive(Debug)]
struct Sample {
    map: String,
    base: Vector,
    target: Vector,
}

/// Caves of 18 voxels in several shapes, a fifth of them stone.
fn small_missions() -> impl Strategy<Value = Sample> {
    let size = prop::sample::select(vec![[3, 3, 2], [2, 3, 3], [3, 2, 3], [6, 3, 1], [1, 3, 6]]);
    let stone = prop::array::uniform18(prop::bool::weighted(0.2));
    (size, stone, 0..6_usize, 12..18_usize).prop_map(|([x, y, z], stone, base, target)| {
        let voxels =
            Vec::from_iter(space::Cuboid { low: [0; 3], high: [x - 1, y - 1, z - 1] }.all());
        let stones = (0..18).filter(|&index| stone[index] && index != base && index != target);
        let lines: String =
            stones.map(|index| voxels[index]).map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
        Sample {
            map: format!("voxel {x} {y} {z}\n{lines}"),
            base: voxels[base],
            target: voxels[target],
        }
    })
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2005), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn flights_replay_and_cost_what_a_blind_search_finds(
        Sample { map, base, target } in small_missions(),
    ) {
        assert_the_bound_changes_no_cost(&mission_on(&map, base, target));
    }

    #[test]
    fn no_step_lowers_the_bound_by_more_than_it_costs(
        Sample { map, base, target } in small_missions(),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 2000),
    ) {
        let mission = mission_on(&map, base, target);
        for measure in [Measure::Steps, Measure::Fuel] {
            let flight = Flight::new(&mission, measure, &Run::default()).unwrap();
            let mut robot = mission.start();
            for choice in &choices {
                let (bound, mut moves) = (flight.remaining_cost(&robot), Vec::new());
                flight.successors(&robot, |next, cost| {
                    assert!(bound <= flight.remaining_cost(&next).saturating_add(cost));
                    moves.push(next);
                });
                robot = *choice.get(&moves);
                if mission.is_over(&robot) {
                    assert_eq!(flight.remaining_cost(&robot), 0);
                    robot = mission.start();
                }
            }
        }
    }
}

#[test]
fn a_hit_on_one_wall_halves_the_velocity_on_all_axes() {
    let mission = mission_on("voxel 3 3 3", [0; 3], [2; 3]);
    let robot = Robot { position: [10, 10, 3], velocity: [9, 4, -5], has_rescued: false };
    let Robot { position, velocity, .. } = mission.step(&robot, Jets(1 + 16));
    assert_eq!((position, velocity), ([15, 12, 0], [5, 2, -3]));
}

#[test]
fn the_shaft_takes_23_steps() {
    let answer = answered("").unwrap();
    assert!(answer.starts_with("23 steps from [0, 0, 0] to [4, 4, 4]"), "{answer}");
}

#[test]
fn a_mission_that_cannot_be_flown_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("--base 0,0", "--base: there must be 3 numbers"),
        ("--target 0,5,0", "--target: [0, 5, 0] is outside"),
        ("--base 4,0,0", "the base, [4, 0, 0], is in stone"),
    ] {
        let error = format!("{:#}", answered(arguments).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
    let run = Run::new(engine::memory::Budget::new(1 << 30, None));
    for (map, cause) in [("voxel 99 99 99", "raise --memory"), ("voxel 9999 1 1", "longer than")] {
        let flight = fly(&mission_on(map, [0; 3], [1, 0, 0]), Measure::Steps, &run);
        assert!(flight.is_err_and(|error| error.to_string().contains(cause)), "{map}");
    }
}

#[test]
#[ignore = "slow"]
fn the_shaft_costs_what_a_blind_search_finds_at_full_size() {
    assert_the_bound_changes_no_cost(&mission_on(SHAFT, [0; 3], [4; 3]));
}
