//! The safe-flight rules.

use std::fs;

use lander::plan::{Method, Options, Store};
use lander::wave::Wave;
use lander::world::{Jets, Mission, Position, Robot, Rules, Velocity, Weights};
use proptest::prelude::*;

use crate::random_maps::{roomy_mission, weights};
use crate::support::{json, lander, root, seeded, solve_json, solve_with, stdout};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Plain {
    robot: Robot,
    touched: u16,
    has_returned: bool,
    has_finished: bool,
}

/// Dijkstra over the rules as they are written, with nothing of the library's but the step.
fn plain_safe_cost(mission: &Mission, weights: Weights) -> Option<u64> {
    let is_stone = |x, y| !mission.cave().is_open(Position { x, y }.square());
    let successors = |&from: &Plain| {
        Jets::USEFUL.into_iter().filter_map(move |jets| {
            let (step, thrust) =
                (from.robot.step(jets, mission.cave()), jets.accelerate(from.robot.velocity));
            let Robot { position, velocity } = step.robot;
            let is_slow =
                thrust.x.abs() <= 1 && (0..=2).contains(&thrust.y) && velocity == Velocity::ZERO;
            let lands = step.hit_wall
                && is_slow
                && [0, 9].iter().all(|dx| is_stone(position.x + dx, position.y + 10));
            let targets = mission.targets().iter().enumerate();
            let touched = from.touched
                | targets.map(|(bit, &at)| u16::from(position.touches(at)) << bit).sum::<u16>();
            let has_all = touched.count_ones() as usize == mission.targets().len();
            let has_returned = from.has_returned || has_all && position.touches(mission.base());
            let next = Plain {
                robot: step.robot,
                touched,
                has_returned,
                has_finished: has_returned && lands,
            };
            (lands || !step.hit_wall).then_some((next, weights.of_step(jets, step.hit_wall)))
        })
    };
    let start =
        Plain { robot: mission.start(), touched: 0, has_returned: false, has_finished: false };
    pathfinding::prelude::dijkstra(&start, successors, |state| state.has_finished)
        .map(|(_, cost)| cost)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_store_and_method_agrees_with_a_plain_search(mission in roomy_mission(8, 6, 2), weights in weights()) {
        let mission = mission.under(Rules::Safe);
        let expected = plain_safe_cost(&mission, weights);
        for store in [Store::Bits, Store::Scan, Store::Packed, Store::Hash] {
            if store != Store::Bits || Wave::takes(weights) {
                let options = Options { method: Method::Exact, store, ..Options::default() };
                prop_assert_eq!(solve_with(&mission, weights, options, 2).cost, expected, "{}", store);
            }
        }
        for (method, store) in [(Method::Rough, Store::Auto), (Method::Improve, Store::Auto), (Method::Corridor, Store::Auto), (Method::Corridor, Store::Packed)] {
            let found = solve_with(&mission, weights, Options { method, store, ..Options::default() }, 2);
            prop_assert_eq!((found.cost.is_some(), found.no_flight.is_none()), (expected.is_some(), expected.is_some()));
            prop_assert!(expected <= found.cost && expected.is_none_or(|cost| found.lower_bound <= cost), "{}", method);
        }
    }
}

#[test]
fn gives_the_known_optima() {
    for row in fs::read_to_string(root().join("maps/safe-answers.tsv")).unwrap().lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        for (objective, cost) in [("steps", cells[1]), ("fuel", cells[2])] {
            for store in ["bits", "scan", "packed"] {
                let job =
                    format!("maps/{} --safe --minimize {objective} --store {store}", cells[0]);
                let report = json(&solve_json(&job).assert());
                assert_eq!(report["cost"].as_u64(), cost.parse().ok(), "{job}");
                assert_eq!(report["status"], if cost == "none" { "no_flight" } else { "optimal" });
            }
        }
    }
}

#[test]
fn a_tour_is_flown_safely() {
    let report = json(&solve_json("maps/tour-12.txt --safe").assert().success());
    assert!(report["cost"].as_u64().unwrap() < 600, "{report}");
}

#[test]
fn verify_tells_a_crash_from_a_missing_landing() {
    let verify = |flight: &str| {
        lander().args(["verify", "maps/example.txt", "-", "--safe"]).write_stdin(flight).assert()
    };
    let safe = json(&solve_json("maps/example.txt --safe").assert());
    let flight = safe["jets"].as_str().unwrap();
    verify(flight).success();
    assert!(stdout(&verify(&flight[..flight.len() - 1]).code(3)).contains("did not land"));
    assert!(stdout(&verify("0010").code(3)).contains("crashed in step 3"));
}
