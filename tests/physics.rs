//! The rules of one step.

use lander::world::{Cave, Jets, Mission, Position, Robot, Terrain, Velocity};
use proptest::prelude::*;

use crate::support::{seeded, squares};

type Pair = (i32, i32);

const OPEN: &str = "4 4\nO  +\n    \n    \n    \n";

/// The velocity after one step, and whether the step hit a wall.
fn step(map: &str, position: Pair, velocity: Pair, digit: u8) -> (Pair, bool) {
    let mission: Mission = map.parse().unwrap();
    let position = Position { x: position.0, y: position.1 };
    let robot = Robot { position, velocity: Velocity { x: velocity.0, y: velocity.1 } };
    let step = robot.step(Jets::from_digit(digit).unwrap(), mission.cave());
    assert_eq!(step.robot.position, position + step.robot.velocity);
    ((step.robot.velocity.x, step.robot.velocity.y), step.hit_wall)
}

#[test]
fn the_jets_and_gravity_add_up() {
    let expected = [(0, 1), (2, 1), (0, -1), (2, -1), (-2, 1), (0, 1), (-2, -1), (0, -1)];
    for (digit, velocity) in (0..).zip(expected) {
        assert_eq!(step(OPEN, (15, 15), (0, 0), digit), (velocity, false));
    }
}

#[test]
fn speed_is_limited_once_after_the_sums() {
    assert_eq!(step(OPEN, (15, 15), (9, 10), 1), ((10, 10), false));
    assert_eq!(step(OPEN, (15, 15), (-10, -10), 6), ((-10, -10), false));
    assert_eq!(step(OPEN, (15, 15), (10, 10), 7), ((10, 9), false));
}

#[test]
fn a_wall_halves_both_components_toward_zero_until_the_robot_fits() {
    assert_eq!(step(OPEN, (3, 15), (-7, 4), 0), ((-3, 2), true));
    assert_eq!(step(OPEN, (1, 15), (-7, -6), 0), ((-1, -1), true));
}

#[test]
fn the_outside_is_stone_on_every_side() {
    assert_eq!(step(OPEN, (0, 15), (0, 0), 4), ((0, 0), true));
    assert_eq!(step(OPEN, (30, 15), (0, 0), 1), ((0, 0), true));
    assert_eq!(step(OPEN, (15, 0), (0, 0), 2), ((0, 0), true));
    assert_eq!(step(OPEN, (15, 30), (0, 0), 0), ((0, 0), true));
}

#[test]
fn only_the_end_position_is_tested_so_a_robot_can_jump_a_diagonal_gap() {
    assert_eq!(step("2 2\nO#\n#+", (0, 0), (10, 10), 0), ((10, 10), false));
    assert_eq!(step("2 2\nO#\n#+", (0, 0), (9, 10), 0), ((0, 0), true));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn surroundings_agree_with_the_cave_within_a_step(
        open in prop::collection::vec(prop::bool::weighted(0.7), 25),
        (x, y) in (0..50, 0..50),
    ) {
        let mut cave = Cave::solid(5, 5).unwrap();
        let dug = squares(&cave).into_iter().zip(open).filter(|&(_, is_open)| is_open);
        dug.for_each(|(square, _)| cave.dig(square));
        let position = Position { x, y };
        let surroundings = cave.surroundings(position.square());
        for end in (0..Velocity::COUNT).map(|index| position + Velocity::from_index(index)) {
            prop_assert_eq!(surroundings.fits(end), cave.fits(end), "at {:?}", end);
        }
    }
}
