//! Seeded random missions and weights, and a plain search to check results against.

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
