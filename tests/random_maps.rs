//! Seeded random missions and weights, a plain search to check results against, and the bounds on
//! fuel checked that way.

use lander::world::{Cave, Jets, Mission, Robot, Score, Square, Weights};
use proptest::prelude::*;

use crate::support::squares;

/// Missions with a third stone, which makes shafts, corner gaps and sealed pockets common.
pub fn mission(max_width: u32, max_height: u32, max_targets: usize) -> BoxedStrategy<Mission> {
    with_open_share(0.66, max_width, max_height, max_targets)
}

/// Missions with little stone, as a safe flight needs.
pub fn roomy_mission(
    max_width: u32,
    max_height: u32,
    max_targets: usize,
) -> BoxedStrategy<Mission> {
    with_open_share(0.88, max_width, max_height, max_targets)
}

fn with_open_share(
    share: f64,
    max_width: u32,
    max_height: u32,
    max_targets: usize,
) -> BoxedStrategy<Mission> {
    let with_size = move |(width, height): (u32, u32)| {
        let area = (width * height) as usize;
        let open = prop::collection::vec(prop::bool::weighted(share), area);
        let places = prop::collection::vec(0..area, 2..=max_targets + 1);
        (open, places).prop_filter_map("a target on the base", move |(open, places)| {
            let mut cave = Cave::solid(width, height)?;
            let all = squares(&cave);
            for index in (0..area).filter(|index| open[*index] || places.contains(index)) {
                cave.dig(all[index]);
            }
            let places: Vec<Square> = places.iter().map(|&index| all[index]).collect();
            Mission::new(cave, places[0], places[1..].to_vec()).ok()
        })
    };
    (3..=max_width, 2..=max_height).prop_flat_map(with_size).boxed()
}

/// Weights that the wave takes, and weights that it does not.
pub fn weights() -> BoxedStrategy<Weights> {
    let small = (0..3_u32, 0..3_u32, 0..6_u32);
    let any_size = || prop_oneof![Just(0), Just(1), 2..2000_u32, Just(Weights::MAX)];
    prop_oneof![1 => Just((1, 0, 0)), 1 => Just((0, 1, 0)), 3 => small, 2 => (any_size(), any_size(), any_size())]
        .prop_filter_map("all zero", |(step, fuel, wall)| Weights::new(step, fuel, wall).ok())
        .boxed()
}

/// The least cost to finish from `robot` with the `touched` set of targets, by `pathfinding`'s
/// Dijkstra over the plain physics and all eight jet settings.
pub fn plain_cost_from(
    mission: &Mission,
    price: impl Fn(Score) -> u64 + Copy,
    robot: Robot,
    touched: u16,
) -> Option<u64> {
    let all = (1 << mission.targets().len()) - 1;
    let successors = |&(robot, touched): &(Robot, u16)| {
        (0..8).filter_map(Jets::from_digit).map(move |jets| {
            let step = robot.step(jets, mission.cave());
            let targets = mission.targets().iter().enumerate();
            let now =
                targets.map(|(bit, &target)| u16::from(step.robot.position.touches(target)) << bit);
            let mut score = Score::default();
            score.count(jets, step.hit_wall);
            ((step.robot, touched | now.sum::<u16>()), price(score))
        })
    };
    let is_complete =
        |&(robot, touched): &(Robot, u16)| touched == all && robot.position.touches(mission.base());
    pathfinding::prelude::dijkstra(&(robot, touched), successors, is_complete).map(|(_, cost)| cost)
}

pub fn plain_cost(mission: &Mission, weights: Weights) -> Option<u64> {
    plain_cost_by(mission, |score| weights.of(score))
}

pub fn plain_cost_by(mission: &Mission, price: impl Fn(Score) -> u64 + Copy) -> Option<u64> {
    plain_cost_from(mission, price, mission.start(), 0)
}

mod fuel_bounds {
    use std::collections::HashMap;
    use std::time::Duration;

    use engine::memory::Budget;
    use engine::{Halt, Run};
    use itertools::iproduct;
    use lander::bounds::fuel::{
        Flood, Gearbox, Robots, Watcher, between, by_legs, by_length, by_sets,
    };
    use lander::bounds::{Corners, Gaps};
    use lander::plan::{Method, Options, Plan, Record, solve};
    use lander::world::{Position, Rules, Terrain, Velocity};
    use pathfinding::prelude::{dijkstra_all, dijkstra_reach};

    use super::*;
    use crate::support::{map_text, seeded, solve_with};

    fn under_any_rules(width: u32, height: u32, targets: usize) -> impl Strategy<Value = Mission> {
        let roomy = || roomy_mission(width, height, targets);
        let safe = roomy().prop_map(|mission| mission.under(Rules::Safe));
        prop_oneof![2 => mission(width, height, targets), 1 => roomy(), 1 => safe]
    }

    /// The robots that the least fuel leads to from `start`, and that fuel.
    fn cheapest_robots(mission: &Mission, start: Robot) -> impl Iterator<Item = (Robot, u32)> {
        let successors = move |&robot: &Robot| {
            Jets::USEFUL.into_iter().filter_map(move |jets| {
                let step = robot.step(jets, mission.cave());
                let is_safe = !step.hit_wall || robot.lands(jets, step, mission.cave());
                (is_safe || mission.rules() == Rules::Contest).then_some((step.robot, jets.fuel()))
            })
        };
        dijkstra_reach(&start, successors).map(|item| (item.node, item.total_cost)).take(30_000)
    }

    fn with_method(method: Method) -> Options {
        Options { method, ..Options::default() }
    }

    /// By cell, band and gear.
    #[derive(Default)]
    struct Met(HashMap<(i32, i32, usize), Vec<Robots>>);

    impl Watcher for Met {
        fn meet(&mut self, robots: &mut Robots) {
            let Robots { strip, gear, .. } = *robots;
            self.0.entry((strip.cell, strip.band, gear)).or_default().push(*robots);
        }
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn no_robot_is_reached_for_less_than_the_length_of_its_way(
            mission in under_any_rules(24, 24, 1),
            (right, down, velocity) in (0..10, 0..10, 0..Velocity::COUNT),
        ) {
            let (cave, corner) = (mission.cave(), mission.start().position);
            let beside = corner + Velocity { x: right, y: down };
            let position = if cave.fits(beside) { beside } else { corner };
            let start = Robot { position, velocity: Velocity::from_index(velocity) };
            let ways = dijkstra_all(&mission.base(), |&square: &Square| {
                let around = iproduct!(-1..=1, -1..=1).map(move |(x, y)| (square.offset(x, y), 1));
                around.filter(|&(next, _)| cave.is_open(next))
            });
            for (robot, fuel) in cheapest_robots(&mission, start) {
                let moves = ways.get(&robot.position.square()).map_or(0, |&(_, moves)| moves);
                prop_assert!(between(start, robot, moves) <= fuel, "{:?}", robot);
            }
        }

        #[test]
        fn the_easier_robot_shadows_every_real_one_for_no_more_fuel(
            mission in under_any_rules(12, 16, 1),
            width in prop_oneof![Just(5), Just(10)],
        ) {
            let (gearbox, run) = (Gearbox::new(width, mission.rules()), Run::default());
            let seeds = vec![Robots::at_start(&mission, &gearbox)];
            let (mut flood, mut met) = (Flood::new(seeds, mission.cave(), &gearbox, &run).unwrap(), Met::default());
            while !flood.is_over() {
                flood.rise(&mut met, &run).unwrap();
            }
            for (robot, fuel) in cheapest_robots(&mission, mission.start()) {
                let Robot { position: Position { x, y }, velocity } = robot;
                let gear = gearbox.gears.iter().position(|gear| gear.speeds.contains(&velocity.x)).unwrap();
                let here = met.0.get(&(x / width, y / 64, gear)).into_iter().flatten();
                let shadows = here.filter(|robots| robots.lanes.at(velocity.y) >> (y % 64) & 1 != 0);
                let least = shadows.map(|robots| robots.fuel).min();
                prop_assert!(least.is_some_and(|least| least <= fuel), "{:?}", robot);
            }
        }

        #[test]
        fn no_bound_is_above_the_least_fuel(mission in prop_oneof![under_any_rules(26, 16, 1), under_any_rules(12, 9, 4)]) {
            let Some(least) = solve_with(&mission, Weights::FUEL, with_method(Method::Exact), 1).cost else { return Ok(()) };
            let (run, targets) = (&Run::default(), mission.targets());
            let gaps = Gaps::measure(&mission, Corners::Cut, run).unwrap();
            prop_assert!(by_length(&mission, &gaps, run).unwrap() <= least);
            for gearbox in [5, 10].map(|width| Gearbox::new(width, mission.rules())) {
                prop_assert!(by_sets(&mission, targets, &gearbox, run).unwrap() <= least);
                for near in 1..=targets.len() {
                    prop_assert!(by_legs(&mission, &gaps, &gearbox, near, run).unwrap() <= least);
                }
            }
        }

        #[test]
        fn with_cells_of_one_pixel_the_sets_lose_little(mission in mission(8, 8, 2)) {
            let Some(least) = solve_with(&mission, Weights::FUEL, with_method(Method::Exact), 1).cost else { return Ok(()) };
            let (gearbox, run) = (Gearbox::new(1, Rules::Contest), &Run::default());
            // It is nearly always exact: only the dearest touches of a stop are not told apart.
            let bound = by_sets(&mission, mission.targets(), &gearbox, run).unwrap();
            prop_assert!((least - least / 4..=least).contains(&bound));
            let gaps = Gaps::measure(&mission, Corners::Cut, run).unwrap();
            prop_assert!(by_legs(&mission, &gaps, &gearbox, 1, run).unwrap() <= least);
        }
    }

    #[test]
    fn a_long_climb_at_full_speed_is_bounded_exactly() {
        let at = |y| Robot { position: Position { x: 0, y }, velocity: Velocity { x: 0, y: -10 } };
        // A jet in every other step gives 19 pixels.
        assert_eq!(between(at(19_000), at(0), 1_900), 950);
    }

    /// The bound that comes with a rough flight.
    fn rough_bound(map: &str, weights: Weights, run: &Run) -> u64 {
        let mission: Mission = map_text(map).parse().unwrap();
        let plan = Plan::new(&mission, weights, with_method(Method::Rough)).unwrap();
        let record = Record::new(&mission, weights);
        solve(&mission, &plan, &record, run).unwrap();
        record.lower_bound()
    }

    #[test]
    fn a_rough_flight_comes_with_most_of_the_optimum_as_its_bound() {
        let mixed = Weights::new(1, 1, 5).unwrap();
        for (map, weights, best) in [
            ("cavern.txt", Weights::FUEL, 123),
            ("cavern.txt", mixed, 426),
            ("shafts.txt", Weights::FUEL, 217),
            ("tour-12.txt", Weights::FUEL, 231),
        ] {
            let bound = rough_bound(map, weights, &Run::default());
            assert!((best * 7 / 10..=best).contains(&bound), "{map}: {bound}");
        }
    }

    #[test]
    fn a_flood_halts_on_a_stop_or_a_shortage_which_only_weakens_the_bound() {
        let mission: Mission = map_text("caves-400.txt").parse().unwrap();
        let gearbox = Gearbox::new(5, Rules::Contest);
        let flown = |run: &Run| by_sets(&mission, mission.targets(), &gearbox, run);
        let (late, short) =
            (Run::default().with_time_limit(Duration::ZERO), Run::new(Budget::new(12 << 20, None)));
        assert_eq!([flown(&late), flown(&short)], [Err(Halt::TimeLimit), Err(Halt::Memory)]);
        let optimum = 312;
        assert!((optimum / 2..=optimum).contains(&rough_bound(
            "caves-400.txt",
            Weights::FUEL,
            &short
        )));
    }
}
