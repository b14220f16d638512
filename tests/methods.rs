//! The methods that do not prove, against the one that does.

use engine::{Halt, Run};
use lander::plan::{Method, NoFlight, Options, Plan, Record, Store, solve};
use lander::world::{Mission, Square, Weights};
use proptest::prelude::*;

use crate::answers::Answer;
use crate::random_maps::{mission, weights};
use crate::support::{json, lander, map_text, root, seeded, shared, solve_with};

const INEXACT: [Method; 3] = [Method::Rough, Method::Improve, Method::Corridor];

fn by(method: Method) -> Options {
    Options { method, window: (method == Method::Improve).then_some(14), ..Options::default() }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_method_brackets_the_optimum_on_any_threads(mission in mission(9, 7, 4), weights in weights(), seed in 0..9_u64) {
        let exact = solve_with(&mission, weights, by(Method::Exact), 2);
        for method in INEXACT.into_iter().chain([Method::Auto]) {
            let found = solve_with(&mission, weights, Options { seed, ..by(method) }, 1);
            prop_assert_eq!(found.no_flight.is_some(), exact.no_flight.is_some(), "{}", method);
            prop_assert_eq!(found.cost.is_some(), exact.cost.is_some());
            prop_assert!(exact.cost.is_none_or(|cost| found.lower_bound <= cost) && exact.cost <= found.cost);
            prop_assert_eq!(solve_with(&mission, weights, Options { seed, ..by(method) }, 3), found);
        }
    }

    #[test]
    fn no_method_returns_worse_than_it_was_given(mission in mission(9, 7, 3), weights in weights()) {
        let best = solve_with(&mission, weights, by(Method::Exact), 1);
        for method in INEXACT {
            let options = Options { from: best.flight.clone(), ..by(method) };
            prop_assert_eq!(solve_with(&mission, weights, options, 2).cost, best.cost);
        }
    }
}

#[test]
fn every_method_gets_through_shafts_and_between_corners() {
    for map in ["shafts.txt", "diagonal-gap.txt"] {
        let mission = map_text(map).parse().unwrap();
        for (method, weights) in INEXACT
            .into_iter()
            .flat_map(|method| [(method, Weights::STEPS), (method, Weights::FUEL)])
        {
            assert!(solve_with(&mission, weights, by(method), 2).cost.is_some(), "{map} {method}");
        }
    }
}

#[test]
fn a_corner_with_no_room_for_a_run_up_is_proven_closed_and_its_target_named() {
    let mission: Mission = "5 3\nO +##\n###+ \n###  \n".parse().unwrap();
    for method in INEXACT {
        let found = solve_with(&mission, Weights::STEPS, by(method), 2);
        assert_eq!(found.no_flight, Some(NoFlight::Target(Square { x: 3, y: 1 })), "{method}");
    }
}

#[test]
fn the_packed_corridor_reaches_optima_that_the_wave_cannot_price() {
    for (map, weights, optimum) in
        [("shafts.txt", (1, 0, 1000), 144_315), ("no-border.txt", (1000, 1, 0), 34_022)]
    {
        let (mission, weights) = (
            map_text(map).parse().unwrap(),
            Weights::new(weights.0, weights.1, weights.2).unwrap(),
        );
        let options = Options { store: Store::Packed, ..by(Method::Corridor) };
        assert_eq!(solve_with(&mission, weights, options, 2).cost, Some(optimum), "{map}");
    }
}

#[test]
fn a_thousand_targets_in_a_row_are_touched_in_passing() {
    let mission = format!("1001 3\n\nO{}\n\n", "+".repeat(1000)).parse().unwrap();
    let found = solve_with(&mission, Weights::STEPS, by(Method::Rough), 2);
    assert!(found.cost.is_some_and(|cost| cost < 3000), "{:?}", found.cost);
}

#[test]
fn auto_proves_the_small_maps_and_matches_the_best_known_tour() {
    for answer in Answer::all_in(&root().join("maps"))
        .iter()
        .filter(|answer| answer.weights == Weights::STEPS)
    {
        let report = json(&lander().arg("solve").arg(&answer.map).arg("--json").assert());
        assert_eq!(report["cost"].is_null(), answer.cost.is_none(), "{report}");
        assert!(report["cost"].as_u64() <= answer.cost, "{report}");
        assert!(!answer.is_proven || report["cost"].as_u64() == answer.cost, "{report}");
        assert_eq!(report["status"] == "feasible", !answer.is_proven, "{report}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn auto_proves_or_matches_the_known_costs_at_full_size() {
    let answers = Answer::all_in(&shared("maps"));
    let is_large =
        |answer: &&Answer| answer.is_for(&["caves-1000", "brc202d", "tour-60", "tour-300"]);
    for answer in answers.iter().filter(is_large).filter(|answer| answer.weights == Weights::STEPS)
    {
        let report = json(&lander().arg("solve").arg(&answer.map).arg("--json").assert().success());
        assert!(
            report["cost"].as_u64().unwrap() <= answer.cost.unwrap(),
            "{}",
            answer.map.display()
        );
        assert_eq!(report["status"] == "optimal", answer.is_proven);
    }
}

#[test]
fn a_rough_flight_backs_out_of_a_pocket_that_it_cannot_leave() {
    let mission = include_str!("fixtures/pocket.txt").parse().unwrap();
    let found = solve_with(&mission, Weights::STEPS, by(Method::Rough), 2);
    assert!(found.cost.is_some());
}

#[test]
fn a_target_behind_a_corner_that_cannot_be_left_is_ruled_out_before_any_search() {
    let hall = format!("700 700\n{0}#+\n{0} #\n{1}O\n", " ".repeat(698), "\n".repeat(697));
    let mission: Mission = hall.parse().unwrap();
    for method in INEXACT.into_iter().chain([Method::Auto, Method::Exact]) {
        let (record, run) = (Record::new(&mission, Weights::STEPS), Run::default());
        solve(&mission, &Plan::new(&mission, Weights::STEPS, by(method)).unwrap(), &record, &run)
            .unwrap();
        assert_eq!(record.no_flight(), Some(NoFlight::Target(Square { x: 699, y: 0 })));
        assert_eq!(run.progress().states, 0);
    }
}

#[test]
fn a_record_for_other_weights_or_another_mission_is_refused() {
    let [mission, other]: [Mission; 2] = ["4 1\nO  +", "4 1\nO + "].map(|map| map.parse().unwrap());
    let plan = Plan::new(&mission, Weights::STEPS, Options::default()).unwrap();
    for record in [Record::new(&mission, Weights::FUEL), Record::new(&other, Weights::STEPS)] {
        assert!(matches!(solve(&mission, &plan, &record, &Run::default()), Err(Halt::Contract(_))));
        assert_eq!(record.cost(), None);
    }
}
