use std::process::Command;

use engine::best_first;
use engine::memory::{Budget, Spill};
use engine::store::HashStore;

use super::*;

const GATE: &str = include_str!("levels/gate.txt");
const CELLAR: &str = include_str!("levels/cellar.txt");

fn solved(text: &str) -> Result<(String, Cost)> {
    solve(&Level::parse(text)?, &Run::default())
}

fn spilling() -> Run {
    Run::new(Budget::new(8 << 20, Some(Spill::to_default_directory().unwrap())))
}

#[test]
fn the_small_levels_are_won_at_their_least_cost_under_any_budget() {
    for (text, cost) in [(GATE, 18), (CELLAR, 17)] {
        for run in [Run::default(), spilling()] {
            assert_eq!(solve(&Level::parse(text).unwrap(), &run).unwrap().1, cost);
        }
    }
}

#[test]
fn the_key_opens_the_lock_and_spikes_cost_double() {
    assert_eq!(solved("budget: 4\n\n.@ k. ^. .L .G").unwrap(), ("RRR".into(), 4));
    assert!(solved("budget: 3\n\n.@ k. ^. .L .G").is_err());
    assert!(solved("budget: 9\n\n.@ .. .L .G").is_err());
}

#[test]
fn the_last_turn_may_overdraw_the_budget() {
    assert_eq!(solved("budget: 2\n\n.@ .. ^. .G").unwrap(), ("RR".into(), 3));
    assert!(solved("budget: 2\n\n.@ ^. .. .G").is_err());
}

#[test]
fn a_level_reads_the_same_with_any_line_ends() {
    for end in [" \r\n", "\r"] {
        let saved = format!("\u{feff}{}", GATE.replace('\n', end));
        assert_eq!(solved(&saved).unwrap(), solved(GATE).unwrap());
    }
}

#[test]
fn a_bad_level_is_refused_with_its_cause() {
    let wide = format!("budget: 5\n\n.@ .O .S .G{}", " ..".repeat(56));
    for (text, cause) in [
        (".@ .. .G", "no \"budget:\""),
        ("budget: 0\n\n.@ .. .G", "line 1: \"0\""),
        ("moves: 5\n\n.@ .. .G", "line 1: \"moves\""),
        ("budget: 5\n\n.@ .x .G", "line 3, cell 2: \".x\""),
        ("budget: 5\n\n.@ .. .G\n.. ..", "line 4: 2 cells, but 3"),
        ("budget: 5\n\n.@ ..\n\n.. .G", "line 4: a gap"),
        ("budget: 5\n\n.@ .@ .G", "one hero"),
        ("budget: 5\n\n.@ ..", "no goal"),
        ("budget: 5\n\n.@ k. k. .G", "more than one key"),
        (&wide, "room for 59"),
    ] {
        let error = solved(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_nine_chapters_have_their_published_costs_and_counts() {
    let costs = [23, 24, 32, 23, 22, 42, 32, 12, 33];
    let counts = [2320, 143, 1019, 6043, 8158, 15965, 15489, 5901, 96806];
    for (chapter, expected) in (1..).zip(costs.into_iter().zip(counts)) {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/outside/helltaker");
        let text = std::fs::read_to_string(format!("{folder}/chapter{chapter}.txt")).unwrap();
        let level = Level::parse(&text).unwrap();
        for run in [Run::default, spilling] {
            let found = (solve(&level, &run()).unwrap().1, count_states(&level, &run()).unwrap());
            assert_eq!(found, expected, "chapter {chapter}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_quarry_is_won_in_16_mib_at_full_size() {
    // Other tests would count towards this process's peak, so it runs again alone.
    if std::env::var_os("HELLTAKER_ALONE").is_none() {
        let name = "tests::the_quarry_is_won_in_16_mib_at_full_size";
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.args(["--ignored", name]).env("HELLTAKER_ALONE", "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("1 passed"), "{report}");
    }
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/helltaker/levels/quarry.txt");
    let capped = answer(&Options::parse_from(["helltaker", file, "--memory", "16M"])).unwrap();
    assert!(capped.contains("cost 21 of"), "{capped}");
    let peak = engine::system::process::peak_bytes();
    assert!((1..=16 << 20).contains(&peak), "{peak}");

    let game = Game::new(&Level::parse(&std::fs::read_to_string(file).unwrap()).unwrap()).unwrap();
    let run = Run::default();
    let mut store = HashStore::new(&run);
    assert_eq!(best_first(&game, &mut store, &run).into_result().unwrap().unwrap().cost, 21);
    assert!(run.budget().used() > 8 * (16 << 20));
}
