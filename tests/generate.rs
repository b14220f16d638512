//! Generated maps.

use std::collections::HashSet;

use itertools::iproduct;
use lander::formats::MapText;
use lander::generate::{Recipe, RecipeError, Style};
use lander::world::{Jets, Mission, Position, Robot, Square, Velocity};
use pathfinding::prelude::bfs_reach;
use proptest::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{lander, seeded, squares, stderr, stdout};

const STYLES: [Style; 3] = [Style::Caves, Style::Maze, Style::Rooms];

fn reachable(mission: &Mission) -> HashSet<Square> {
    let neighbours = |square: &Square| {
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| square.offset(x, y));
        around.into_iter().filter(|&next| mission.cave().is_open(next))
    };
    bfs_reach(mission.base(), neighbours).collect()
}

/// Where the robot can come to rest by pairs of steps that hit no stone.
fn resting_places(mission: &Mission) -> HashSet<Position> {
    let fly = |robot: Robot, jets| {
        Some(robot.step(jets, mission.cave())).filter(|step| !step.hit_wall).map(|step| step.robot)
    };
    let hops = |&position: &Position| {
        let start = Robot { position, velocity: Velocity::ZERO };
        iproduct!(Jets::USEFUL, Jets::USEFUL)
            .filter_map(move |(first, second)| fly(fly(start, first)?, second))
            .filter_map(|end| (end.velocity == Velocity::ZERO).then_some(end.position))
    };
    bfs_reach(mission.start().position, hops).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_size_and_any_number_of_targets_that_fit_give_one_region_that_reads_back(
        width in prop_oneof![1..6u32, 1..70u32],
        height in prop_oneof![1..6u32, 1..70u32],
        wanted in prop_oneof![1..4u32, 1..5000u32],
        seed: u64,
        style in proptest::sample::select(&STYLES[..]),
    ) {
        let inside = |side| if side > 2 { side - 2 } else { side };
        let most = inside(width) * inside(height) - 1;
        let recipe = |targets| Recipe { width, height, targets, seed, style };
        prop_assert_eq!(recipe(most + 1).generate(), Err(RecipeError::Crowded { most }));
        if most > 0 {
            let mission = recipe(wanted.min(most)).generate().unwrap();
            prop_assert_eq!(mission.targets().len() as u32, wanted.min(most));
            prop_assert_eq!(reachable(&mission).len(), mission.cave().open_squares());
            prop_assert_eq!(MapText(&mission).to_string().parse::<Mission>().unwrap(), mission);
        }
    }
}

#[test]
fn a_seed_gives_the_same_map_on_every_platform() {
    let fingerprint = |style| {
        let mission = Recipe { width: 90, height: 50, targets: 5, seed: 7, style }.generate();
        xxh3_64(MapText(&mission.unwrap()).to_string().as_bytes())
    };
    assert_eq!(
        STYLES.map(fingerprint),
        [17707286198138475410, 1379355929126996186, 4174202980132127642]
    );
}

#[test]
fn caves_are_roomy_and_a_single_target_is_far_from_the_base() {
    for seed in 0..5 {
        let recipe = Recipe { width: 400, height: 200, targets: 1, seed, style: Style::Caves };
        let mission = recipe.generate().unwrap();
        let percent_open = 100 * mission.cave().open_squares() / squares(mission.cave()).len();
        assert!((62..=75).contains(&percent_open), "{percent_open}");
        assert!(mission.base().moves_to(mission.targets()[0]) > 300);
    }
}

#[test]
fn every_style_can_be_solved() {
    for style in ["caves", "maze", "rooms"] {
        let size = ["--width", "24", "--height", "12"];
        let map = lander().args(["generate", "--style", style]).args(size).assert().success();
        lander().args(["solve", "-"]).write_stdin(stdout(&map)).assert().success();
    }
}

#[test]
fn safe_gives_a_safe_flight_to_a_map_that_had_none() {
    for (option, status) in [("", 3), ("--safe", 0)] {
        let words = format!("generate --width 40 --height 20 --seed 8 {option}");
        let map = lander().args(words.split_whitespace()).assert().success();
        lander().args(["solve", "-", "--safe"]).write_stdin(stdout(&map)).assert().code(status);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_safe_map_only_digs_inside_the_wall_and_every_square_is_reached_without_a_hit(
        width in prop_oneof![1..6u32, 25..40u32],
        height in prop_oneof![1..6u32, 12..20u32],
        targets in 1..3u32,
        seed: u64,
        style in proptest::sample::select(&STYLES[..]),
    ) {
        let recipe = Recipe { width, height, targets, seed, style };
        let Ok(plain) = recipe.generate() else { return Err(TestCaseError::reject("crowded")) };
        if height == 1 || height == 3 {
            prop_assert_eq!(recipe.generate_safe(), Err(RecipeError::TooLow));
            return Ok(());
        }
        let safe = recipe.generate_safe().unwrap();
        prop_assert_eq!((safe.base(), safe.targets()), (plain.base(), plain.targets()));
        let is_wall = |at: i32, side: u32| side > 2 && (at == 0 || at == side as i32 - 1);
        let reached = resting_places(&safe);
        for square in squares(safe.cave()) {
            let is_dug = safe.cave().is_open(square);
            prop_assert!(!plain.cave().is_open(square) || reached.contains(&square.corner()));
            prop_assert!(!is_dug || !is_wall(square.x, width) && !is_wall(square.y, height));
        }
    }
}

#[test]
fn too_many_targets_are_refused_with_the_number_that_fits() {
    let run =
        lander().args("generate --width 5 --height 4 --targets 6".split(' ')).assert().code(2);
    assert!(stderr(&run).contains("at most 5 targets"));
}
