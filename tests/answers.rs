//! The known optima, through the command line.

use std::fs;
use std::path::{Path, PathBuf};

use lander::wave::Wave;
use lander::world::Weights;

use crate::support::{json, lander, root, shared};

/// A row of an `answers.tsv`.
pub struct Answer {
    pub map: PathBuf,
    pub weights: Weights,
    pub cost: Option<u64>,
    pub is_proven: bool,
}

impl Answer {
    pub fn all_in(folder: &Path) -> Vec<Answer> {
        let row = |line: &str| {
            let cells: Vec<&str> = line.split('\t').collect();
            let [step, fuel, wall] = [1, 2, 3].map(|column| cells[column].parse().unwrap());
            let weights = Weights::new(step, fuel, wall).unwrap();
            Answer {
                map: folder.join(cells[0]),
                weights,
                cost: cells[4].parse().ok(),
                is_proven: cells[5] == "proven",
            }
        };
        fs::read_to_string(folder.join("answers.tsv")).unwrap().lines().skip(1).map(row).collect()
    }

    pub fn is_for(&self, maps: &[&str]) -> bool {
        maps.iter().any(|name| self.map.ends_with(format!("{name}.txt")))
    }

    pub fn weight_options(&self) -> [String; 3] {
        let Answer { weights, .. } = self;
        [
            format!("--step-cost={}", weights.step()),
            format!("--fuel-cost={}", weights.fuel()),
            format!("--wall-cost={}", weights.wall()),
        ]
    }

    fn check(&self, store: &str) {
        let what = format!("{} {} on {store}", self.map.display(), self.weights);
        let mut solve = lander();
        solve.arg("solve").arg(&self.map).args(self.weight_options());
        let run = solve.args(["--method", "exact", "--store", store, "--json"]).assert();
        let report = json(&run);
        assert_eq!(report["cost"].as_u64(), self.cost, "{what}");
        let Some(jets) = report["jets"].as_str() else {
            assert_eq!(report["status"], "no_flight", "{what}");
            run.code(3);
            return;
        };
        run.success();
        assert_eq!(
            (&report["status"], &report["lower_bound"]),
            (&"optimal".into(), &report["cost"])
        );
        let mut verify = lander();
        verify.arg("verify").arg(&self.map).args(["-", "--json"]).args(self.weight_options());
        assert_eq!(
            json(&verify.write_stdin(jets).assert().success())["cost"],
            report["cost"],
            "{what}"
        );
    }
}

fn check_all(folder: &Path, store: &str, wanted: impl Fn(&Answer) -> bool) {
    let fits = |answer: &Answer| store != "bits" || Wave::takes(answer.weights);
    let mut answers = Answer::all_in(folder);
    answers.retain(|answer| answer.is_proven && fits(answer) && wanted(answer));
    assert!(!answers.is_empty());
    answers.iter().for_each(|answer| answer.check(store));
}

const TINY: [&str; 4] = ["adjacent", "sealed", "shafts", "no-border"];
const SMALL: [&str; 3] = ["example", "diagonal-gap", "three-targets"];

#[test]
fn bits_and_scan_give_every_known_optimum() {
    check_all(&root().join("maps"), "bits", |_| true);
    check_all(&root().join("maps"), "scan", |answer| !answer.is_for(&["tour-12"]));
}

#[test]
fn packed_and_hash_give_the_optima_of_the_tiny_maps() {
    for store in ["packed", "hash"] {
        check_all(&root().join("maps"), store, |answer| answer.is_for(&TINY));
    }
}

#[test]
#[ignore = "slow"]
fn packed_and_hash_give_the_optima_of_the_small_maps() {
    for store in ["packed", "hash"] {
        check_all(&root().join("maps"), store, |answer| answer.is_for(&SMALL));
    }
}

#[test]
#[ignore = "slow"]
fn packed_gives_the_optima_of_the_cavern() {
    check_all(&root().join("maps"), "packed", |answer| answer.is_for(&["cavern"]));
}

#[test]
#[ignore = "reads ../shared"]
fn bits_gives_the_optima_of_large_maps() {
    check_all(&shared("maps"), "bits", |answer| {
        answer.is_for(&["caves-400", "lak303d", "ca_cave"])
    });
}
