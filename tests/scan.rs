//! The scan, against the other searches.

use std::time::Duration;

use engine::memory::{Budget, Spill};
use engine::{Halt, Outcome, Resumable, Run};
use lander::generate::{Recipe, Style};
use lander::model::{Course, Stages};
use lander::plan::{Method, Options, Quantity, Store, VectorForm};
use lander::scan::{Prices, Scan, Setting};
use lander::world::{Flight, Mission, Replay, Rules, Weights};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::random_maps::{mission, plain_cost_by, roomy_mission, weights};
use crate::shell::Shell;
use crate::support::{disk_folder, json, map_text, seeded, solve_json, solve_with, stderr};

fn exact(store: Store) -> Options {
    Options { method: Method::Exact, store, ..Options::default() }
}

/// Missions of several strips and bands: rubble, and generated caves, mazes and rooms.
fn wide_mission(width: u32, height: u32) -> impl Strategy<Value = Mission> {
    let styles = select(&[Style::Caves, Style::Maze, Style::Rooms][..]);
    let generated = (14..width, 8..height, 1..3_u32, any::<u64>(), styles).prop_map(
        |(width, height, targets, seed, style)| {
            Recipe { width, height, targets, seed, style }.generate().unwrap()
        },
    );
    let missions =
        prop_oneof![mission(width, height, 2), roomy_mission(width, height, 2), generated];
    (missions, select(&[Rules::Contest, Rules::Contest, Rules::Safe][..]))
        .prop_map(|(mission, rules)| mission.under(rules))
}

/// Scans with no bound, in lanes of each width, and compares with the wave.
fn agrees_with_the_wave(
    mission: &Mission,
    [step, fuel, wall]: [u32; 3],
    scale: u64,
) -> Result<(), TestCaseError> {
    let weights = Weights::new(step, fuel + u32::from(step == 0), wall).unwrap();
    let expected = solve_with(mission, weights, exact(Store::Bits), 2).cost;
    let course = &Course::new(mission, Stages::of(mission).unwrap(), weights);
    let Prices { step, fuel, wall } = weights.into();
    let prices = Prices { step: step * scale, fuel: fuel * scale, wall: wall * scale };
    let (run, vectors) = (Run::default(), VectorForm::default());
    let setting = Setting {
        course,
        prices,
        limit: 30_000 * scale,
        remaining_cost: &|_, _| 0,
        rows: Setting::ALL_ROWS,
        vectors,
    };
    let mut scan = Scan::new(setting, &run).unwrap();
    let cost = scan.search(&run).into_result().unwrap();
    prop_assert_eq!(cost, expected.map(|cost| cost * scale));
    if cost.is_some() {
        let replay = Replay::of(mission, &scan.jets(&run).unwrap().into());
        prop_assert_eq!((replay.complete, Some(prices.of(replay.score))), (true, cost));
    }
    Ok(())
}

const SCALES: &[u64] = &[1, 1, 1 << 15, 1 << 40];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_agrees_with_the_wave_in_lanes_of_every_width(mission in wide_mission(32, 16), weights in [0..3_u32, 0..3, 0..6], scale in select(SCALES)) {
        agrees_with_the_wave(&mission, weights, scale)?;
    }

    #[test]
    fn a_list_is_minimized_in_its_order(
        mission in mission(7, 5, 2),
        list in subsequence(&[Quantity::Steps, Quantity::Fuel, Quantity::Walls], 2..=3).prop_shuffle(),
    ) {
        let rank = |score| list.iter().fold(0, |rank, quantity| rank << 20 | quantity.of(score));
        let options = Options { ties: list[1..].to_vec(), ..exact(Store::Auto) };
        let found = solve_with(&mission, list[0].weights(), options, 2).flight;
        prop_assert_eq!(found.map(|flight| rank(Replay::of(&mission, &flight).score)), plain_cost_by(&mission, rank));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    #[ignore = "slow"]
    fn it_agrees_with_the_wave_at_full_size(mission in wide_mission(48, 48), weights in [0..3_u32, 0..3, 0..6], scale in select(SCALES)) {
        agrees_with_the_wave(&mission, weights, scale)?;
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn it_agrees_with_the_packed_store_for_any_weights(mission in wide_mission(18, 10), weights in weights()) {
        let cost = |store| solve_with(&mission, weights, exact(store), 3).cost;
        prop_assert_eq!(cost(Store::Scan), cost(Store::Packed));
    }
}

/// Each leg is a new scan under another run, and most end by the clock or a full disk.
#[test]
fn the_flight_is_the_same_whatever_the_threads_the_vectors_the_budget_and_the_stops() {
    let (mission, folder): (Mission, _) = (map_text("cavern.txt").parse().unwrap(), disk_folder());
    let course = &Course::new(&mission, Stages::of(&mission).unwrap(), Weights::FUEL);
    let setting = |vectors| Setting {
        course,
        prices: Weights::FUEL.into(),
        limit: 999,
        remaining_cost: &|_, _| 0,
        rows: Setting::ALL_ROWS,
        vectors,
    };
    let (mut saved, mut stops, forms) =
        (None::<Vec<u8>>, Vec::new(), Vec::from_iter(VectorForm::available()));
    let broken: Flight = (0..)
        .find_map(|leg: usize| {
            let spill =
                Spill { limit: (leg as u64 * 6) << 20, ..Spill::to(folder.path()).unwrap() };
            let run = Run::new(Budget::new(20 << 20, Some(spill)))
                .with_threads((1 + leg % 4).try_into().unwrap())
                .unwrap();
            let mut scan = Scan::new(setting(forms[leg % forms.len()]), &run).unwrap();
            saved.iter().try_for_each(|bytes| scan.restore(&mut &bytes[..])).ok()?;
            let time = if leg % 3 == 1 { Duration::from_millis(5) } else { Duration::MAX };
            if let Outcome::Stopped { reason, lower_bound } =
                scan.search(&run.clone().with_time_limit(time))
            {
                assert!(lower_bound <= 123 && (reason.is_shortage() || reason == Halt::TimeLimit));
                stops.push(reason);
                scan.save(saved.insert(Vec::new())).unwrap();
                return None;
            }
            scan.jets(&run).ok()
        })
        .unwrap()
        .into();
    let run = Run::default();
    let mut unbroken = Scan::new(setting(VectorForm::default()), &run).unwrap();
    assert_eq!(unbroken.search(&run), Outcome::Solved(123));
    assert_eq!(broken, unbroken.jets(&run).unwrap().into());
    assert!(stops.iter().any(Halt::is_shortage) && stops.contains(&Halt::TimeLimit));
}

/// Its first rooms are left behind and compressed long before the way back needs them.
#[test]
fn a_long_cave_gives_the_optimum_of_the_wave() {
    let recipe = Recipe { width: 300, height: 14, targets: 1, seed: 5, style: Style::Caves };
    agrees_with_the_wave(&recipe.generate().unwrap(), [0, 1, 0], 1).unwrap();
}

/// Damage that a checksum would not show, as a faulty program would leave.
#[test]
fn no_damage_to_a_saved_scan_causes_a_panic_or_a_hang() {
    let mission: Mission = map_text("example.txt").parse().unwrap();
    let course = &Course::new(&mission, Stages::of(&mission).unwrap(), Weights::FUEL);
    let (prices, rows, vectors) = (Weights::FUEL.into(), Setting::ALL_ROWS, VectorForm::default());
    let setting = Setting { course, prices, limit: 99, remaining_cost: &|_, _| 0, rows, vectors };
    let (tight, mut saved) = (Run::new(Budget::new(5 << 20, None)), Vec::new());
    let mut scan = Scan::new(setting, &tight).unwrap();
    assert_eq!(scan.search(&tight).into_result(), Err(Halt::Memory));
    scan.save(&mut saved).unwrap();
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for case in 0..150 {
        // Most of it is pages, and a table's own numbers come first.
        let (mut bytes, span) = (saved.clone(), if case % 2 == 0 { 200 } else { saved.len() });
        bytes[random.next_u64() as usize % span] = [1, 0x7f, 0x80, 0xff][case / 2 % 4];
        let run = Run::default().with_time_limit(Duration::from_secs(60));
        let mut scan = Scan::new(setting, &run).unwrap();
        let ended = scan.restore(&mut &bytes[..]).and_then(|()| scan.search(&run).into_result());
        assert_ne!(ended.and_then(|_| scan.jets(&run)), Err(Halt::TimeLimit));
    }
}

#[test]
fn a_list_is_optimal_only_once_its_ties_are_settled() {
    let report =
        |options: &str| json(&solve_json(&format!("maps/cavern.txt {options}")).assert().success());
    let [alone, listed] =
        ["walls", "walls,fuel"].map(|list| report(&format!("--minimize {list} --method corridor")));
    assert_eq!(
        (&alone["status"], &listed["status"], &listed["cost"]),
        (&"optimal".into(), &"feasible".into(), &0.into())
    );
    let proven = report("--minimize walls,fuel");
    assert_eq!((&proven["status"], &proven["fuel"]), (&"optimal".into(), &154.into()));
    for (options, cause) in [("fuel,fuel", "twice"), ("fuel,steps --store bits", "with a list")] {
        let refused = solve_json(&format!("maps/cavern.txt --minimize {options}")).assert();
        assert!(stderr(&refused.code(2)).contains(cause));
    }
}

#[test]
fn a_tube_by_the_true_weights_improves_on_the_wave_by_rounded_ones() {
    let report = json(
        &solve_json("maps/cavern.txt --step-cost 20 --fuel-cost 7 --wall-cost 3 --method corridor")
            .assert()
            .success(),
    );
    assert_eq!((&report["store"], &report["cost"]), (&"scan".into(), &6354.into()));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_list_holds_in_a_sweep_a_config_file_and_the_flight_file() {
    let shell = Shell::new();
    shell.run("echo \"minimize = ['walls', 'fuel']\" > config; lander solve map --config config -o best").success();
    let best = shell.read("best");
    shell.run("lander solve map --minimize walls > worse").success();
    let run = shell
        .run("lander solve map --minimize walls,fuel --from worse --time-limit 0s -o best")
        .success();
    assert!(shell.read("best") == best && stderr(&run).contains("a cheaper flight"));
    let sweep = shell
        .run("lander sweep map --minimize fuel,steps --repeat 1 --threads 1 --memory 1G --json");
    assert!(crate::support::stdout(&sweep.success()).contains("optimal"));
}

/// The scan's scratch is for the rows that the first flight's cost can reach.
#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_short_flight_on_a_tall_map_takes_little_memory() {
    let shell = Shell::new();
    shell.run("(echo 8 8000; echo 'O      +'; yes '        ' | head -7999) > tall").success();
    for method in ["exact", "corridor"] {
        shell.run(&format!("lander solve tall --step-cost 20 --fuel-cost 7 --method {method} --threads 2 --memory 64M")).success();
    }
}

/// A tube's vectors also hold states that are beside it, for which its bound must hold too.
#[test]
fn the_narrowest_tube_finds_its_way_back() {
    let flight =
        "2662632266616222322333333322266333324430000111104040440000000101011246616464666233";
    let job = "tests/fixtures/beside-the-tube.txt --step-cost 20 --fuel-cost 1 --method corridor";
    solve_json(&format!("{job} --beam 1 --from -")).write_stdin(flight).assert().success();
}
