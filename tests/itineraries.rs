//! Missions that go one way, or in order.

use std::fs;

use engine::Run;
use itertools::Itertools;
use lander::bounds::fuel::{Gearbox, by_legs, by_length, by_sets};
use lander::bounds::{Corners, Gaps};
use lander::plan::{Method, Options, Quantity, Store};
use lander::world::{
    Itinerary, Jets, Mission, MissionError, Replay, Robot, Rules, Score, Square, Weights,
};
use proptest::prelude::*;
use serde_json::json;

use crate::random_maps::{mission, roomy_mission, weights};
use crate::support::{
    json, lander, map_text, seeded, solve_json, solve_with, squares, stderr, stdout,
};

const IN_ORDER: Itinerary = Itinerary { in_order: true, one_way: false };
const ONE_WAY: Itinerary = Itinerary { in_order: false, one_way: true };
const BOTH: Itinerary = Itinerary { in_order: true, one_way: true };

/// The places of `missions`, drawn anew so that one may come twice, under each new itinerary.
fn rerouted(
    missions: impl Strategy<Value = Mission> + 'static,
    most: usize,
) -> BoxedStrategy<Mission> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 1..=most);
    let itineraries = prop::sample::select(&[IN_ORDER, ONE_WAY, BOTH][..]);
    let reroute = |(old, picks, itinerary): (Mission, Vec<prop::sample::Index>, _)| {
        let places = [old.targets(), old.targets(), &[old.base()]].concat();
        let targets = picks.iter().map(|pick| *pick.get(&places)).collect();
        let new = Mission::with_itinerary(old.cave().clone(), old.base(), targets, itinerary);
        Some(new.ok()?.under(old.rules()))
    };
    (missions, picks, itineraries).prop_filter_map("a target on the base", reroute).boxed()
}

fn under_any_rules(width: u32, height: u32, targets: usize) -> BoxedStrategy<Mission> {
    let safe = roomy_mission(width, height, targets).prop_map(|mission| mission.under(Rules::Safe));
    let any = prop_oneof![2 => mission(width, height, targets), 1 => roomy_mission(width, height, targets), 1 => safe];
    rerouted(any, targets + 1)
}

/// By `pathfinding`'s Dijkstra, with the rules written out again. They must be the contest's.
fn plain_cost(mission: &Mission, price: impl Fn(Score) -> u64 + Copy) -> Option<u64> {
    let (targets, Itinerary { in_order, one_way }) = (mission.targets(), mission.itinerary());
    let successors = |&(robot, touched): &(Robot, u32)| {
        Jets::USEFUL.map(|jets| {
            let (step, mut touched, mut score) =
                (robot.step(jets, mission.cave()), touched, Score::default());
            for (bit, &target) in targets.iter().enumerate() {
                let is_due = !in_order || touched + 1 == 1 << bit;
                touched |= u32::from(is_due && step.robot.position.touches(target)) << bit;
            }
            score.count(jets, step.hit_wall);
            ((step.robot, touched), price(score))
        })
    };
    let is_complete = |&(robot, touched): &(Robot, u32)| {
        touched + 1 == 1 << targets.len() && (one_way || robot.position.touches(mission.base()))
    };
    pathfinding::prelude::dijkstra(&(mission.start(), 0), successors, is_complete)
        .map(|(_, cost)| cost)
}

fn by(method: Method, store: Store) -> Options {
    Options { method, store, ..Options::default() }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_store_proves_the_cost_of_a_plain_search(mission in rerouted(mission(5, 4, 3), 4), weights in weights()) {
        let least = plain_cost(&mission, |score| weights.of(score));
        let takes_bits = lander::wave::Wave::takes(weights.in_lowest_terms().0);
        for store in [Store::Scan, Store::Packed, Store::Hash].into_iter().chain(takes_bits.then_some(Store::Bits)) {
            let found = solve_with(&mission, weights, by(Method::Exact, store), 1);
            prop_assert_eq!((found.cost, found.no_flight.is_some()), (least, least.is_none()), "{}", store);
        }
    }

    #[test]
    fn every_method_flies_and_no_bound_is_above_the_optimum(
        mission in under_any_rules(14, 12, 4),
        weights in prop::sample::select(vec![Weights::STEPS, Weights::FUEL, Weights::new(2, 1, 1).unwrap()]),
    ) {
        let least = solve_with(&mission, weights, by(Method::Exact, Store::Scan), 1).cost;
        for method in [Method::Exact, Method::Rough, Method::Corridor, Method::Improve] {
            let store = if method == Method::Exact { Store::Bits } else { Store::Auto };
            let found = solve_with(&mission, weights, by(method, store), 1);
            prop_assert_eq!(found.no_flight.is_some(), least.is_none(), "{}", method);
            prop_assert!(found.cost >= least && found.lower_bound <= least.unwrap_or(0), "{}", method);
            prop_assert!(method != Method::Exact || found.cost == least);
        }
    }

    #[test]
    fn no_bound_on_fuel_is_above_the_least(mission in under_any_rules(9, 24, 3)) {
        let Some(least) = solve_with(&mission, Weights::FUEL, by(Method::Exact, Store::Scan), 1).cost else { return Ok(()) };
        let run = &Run::default();
        let gaps = Gaps::measure(&mission, Corners::Cut, run).unwrap();
        prop_assert!(by_length(&mission, &gaps, run).unwrap() <= least);
        for gearbox in [5, 10].map(|width| Gearbox::new(width, mission.rules())) {
            prop_assert!(by_sets(&mission, mission.targets(), &gearbox, run).unwrap() <= least);
            prop_assert!(by_legs(&mission, &gaps, &gearbox, 2, run).unwrap() <= least);
        }
    }
}

fn on(map: &str, targets: &[[i32; 2]], itinerary: Itinerary) -> Result<Mission, MissionError> {
    let marked: Mission = map.parse().unwrap();
    let targets = targets.iter().map(|&[x, y]| Square { x, y }).collect();
    Mission::with_itinerary(marked.cave().clone(), marked.base(), targets, itinerary)
}

#[test]
fn a_target_out_of_turn_does_not_count_and_only_the_first_may_not_be_the_base() {
    let (map, rightward) = ("6 2\n     +\nO     ", &"3131313131".parse().unwrap());
    let replay = |itinerary| Replay::of(&on(map, &[[4, 1], [2, 1]], itinerary).unwrap(), rightward);
    assert_eq!((replay(BOTH).touched, replay(BOTH).missed), (vec![0], vec![1]));
    assert!(replay(ONE_WAY).complete && !replay(Itinerary::default()).complete);
    assert!(on(map, &[[4, 1], [0, 1]], IN_ORDER).is_ok());
    assert!(on(map, &[[0, 1], [4, 1]], IN_ORDER).is_err());
}

#[test]
fn a_free_fall_to_the_last_target_is_found_whatever_settles_its_ties() {
    let shaft = format!("1 60\nO\n{}+", " \n".repeat(58));
    let mission = on(&shaft, &[[0, 59]], ONE_WAY).unwrap();
    for options in [
        by(Method::Exact, Store::Bits),
        Options { ties: vec![Quantity::Steps], ..by(Method::Exact, Store::Scan) },
        by(Method::Rough, Store::Auto),
    ] {
        let is_exact = options.method == Method::Exact;
        let found = solve_with(&mission, Weights::FUEL, options, 1);
        assert!(found.lower_bound == 0 && (found.cost == Some(0) || !is_exact), "{found:?}");
    }
}

#[test]
fn a_one_way_tour_of_more_targets_than_have_a_stage_is_proven() {
    // Along a row, the far end is all that counts.
    let row = format!("70 3\n{0}\nO{1}+\n{0}", " ".repeat(70), " ".repeat(68));
    let targets = (1..=15).map(|stop| [4 * stop + 9, 1]).collect_vec();
    let cost = |itinerary, method| {
        solve_with(
            &on(&row, &targets, itinerary).unwrap(),
            Weights::STEPS,
            by(method, Store::Auto),
            2,
        )
        .cost
    };
    assert_eq!(cost(ONE_WAY, Method::Exact), cost(BOTH, Method::Exact));
}

#[test]
fn a_proof_in_order_takes_hundreds_of_targets() {
    let marked: Mission = map_text("three-targets.txt").parse().unwrap();
    let open = squares(marked.cave()).into_iter().filter(|&square| marked.cave().is_open(square));
    let open = open.filter(|&square| square != marked.base()).collect_vec();
    let targets = open.iter().cycle().step_by(3).take(200).copied().collect();
    let mission =
        Mission::with_itinerary(marked.cave().clone(), marked.base(), targets, IN_ORDER).unwrap();
    let found = solve_with(&mission, Weights::STEPS, by(Method::Exact, Store::Bits), 2);
    assert_eq!(found.cost, Some(found.lower_bound));
    assert!(Replay::of(&mission, &found.flight.unwrap()).touched.into_iter().eq(0..200));
}

#[test]
fn the_commands_take_an_itinerary_from_options_or_a_file_and_tell_the_order() {
    let folder = tempfile::tempdir().unwrap();
    let [map, config, flight, saved] = ["map.txt", "job.toml", "flight.txt", "saved"]
        .map(|name| folder.path().join(name).display().to_string());
    fs::write(&map, "7 1\nO + + +").unwrap();
    fs::write(&config, "one-way = true\nin-order = true\ntarget = [[6, 0], [2, 0], [4, 0]]")
        .unwrap();
    let solved = solve_json(&format!("{map} --config {config} -o {flight} --checkpoint {saved}"))
        .assert()
        .success();
    let order = json!([[6, 0], [2, 0], [4, 0]]);
    assert_eq!((&json(&solved)["order"], &json(&solved)["status"]), (&order, &json!("optimal")));

    let verify = |options: &str| {
        lander().args(["verify", &map, &flight]).args(options.split_whitespace()).assert()
    };
    let targets = "--target 6,0 --target 2,0 --target 4,0";
    assert_eq!(
        json(&verify(&format!("--json --one-way --in-order {targets}")).success())["order"],
        order
    );
    assert_eq!(
        json(&verify("--json --one-way").success())["order"],
        json!([[2, 0], [4, 0], [6, 0]])
    );
    assert!(
        stdout(&verify(&format!("--in-order {targets}")).failure()).contains("but not the base")
    );
    assert!(stderr(&verify("--in-order").code(2)).contains("give each with --target"));

    for (options, refusal) in [("--in-order", "--one-way"), ("--one-way", "--in-order")] {
        let resumed =
            solve_json(&format!("{map} {options} {targets} --checkpoint {saved}")).assert().code(2);
        assert!(stderr(&resumed).contains(&format!("another choice of {refusal}")));
    }
}

#[test]
fn a_config_file_holds_the_most_targets_and_a_dry_run_that_is_stopped_gives_no_figures() {
    let config = tempfile::NamedTempFile::new().unwrap();
    let targets = "[32, 8], [10, 2], ".repeat(Mission::MAX_TARGETS / 2);
    fs::write(&config, format!("in-order = true\ntarget = [{targets}]")).unwrap();
    let job =
        format!("maps/example.txt --config {} --dry-run --time-limit 1ms", config.path().display());
    let stopped = solve_json(&job).assert().code(4);
    assert!(stdout(&stopped).is_empty() && stderr(&stopped).contains("no estimate yet"));
}
