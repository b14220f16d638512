//! `lander sweep`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{json, lander, map_text, root, stderr, stdout};

fn sweep(arguments: &str) -> assert_cmd::Command {
    let mut command = lander();
    command.arg("sweep").args(arguments.split_whitespace());
    command
}

pub fn column(results: &Value, key: &str) -> Value {
    results["runs"].as_array().unwrap().iter().map(|run| run[key].clone()).collect()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn each_combination_has_a_row_with_its_cost_and_what_ran() {
    let arguments = "maps/shafts.txt --store auto,packed --memory 64M,1G,64MiB --repeat 2 --json";
    let results = json(&sweep(arguments).assert().success());
    let solved = json(&lander().args(["solve", "maps/shafts.txt", "--json"]).assert().success());
    assert_eq!(column(&results, "round"), json!([1, 1, 1, 1, 2, 2, 2, 2]));
    assert_eq!(column(&results, "store"), json!(["bits", "bits", "packed", "packed"].repeat(2)));
    assert_eq!(column(&results, "asked_memory_bytes"), json!([64 << 20, 1 << 30].repeat(4)));
    assert_eq!(column(&results, "cost"), json!(vec![&solved["cost"]; 8]));
    assert_eq!(column(&results, "status"), json!(vec!["optimal"; 8]));
    assert!(results["machine"]["cores"].as_u64().unwrap() >= 1);
}

#[test]
fn maps_objectives_methods_and_seeds_are_combined() {
    let lists = "--objectives steps,fuel+steps --method exact,auto --seed 1,2";
    let mut swept = sweep(&format!("maps/adjacent.txt - maps/adjacent.txt {lists} --json"));
    let results = json(&swept.write_stdin(map_text("example.txt")).assert().success());
    let maps = [["maps/adjacent.txt"; 8], ["standard input"; 8]].concat();
    assert_eq!(column(&results, "map"), json!(maps));
    assert_eq!(column(&results, "asked_seed"), json!([1, 2].repeat(8)));
    assert_eq!(
        column(&results, "asked_method"),
        json!(["exact", "exact", "auto", "auto"].repeat(4))
    );
    let [steps, fuel] = [8, 12].map(|at| &results["runs"][at]);
    assert_eq!([&steps["cost"], &fuel["cost"], &fuel["steps"]], [61, 38, 65]);
    assert!(fuel["asked_objective"] == "fuel+steps" && fuel["cpu_seconds"].as_f64() > Some(0.0));
}

#[test]
#[cfg_attr(windows, ignore = "needs /dev/stdin")]
fn minimize_is_one_objective_and_either_option_overrides_the_other_in_a_file() {
    for (config, flags, costs) in [
        ("minimize = ['fuel', 'steps']", "", json!([38])),
        ("objectives = ['fuel', 'steps']", "", json!([38, 61])),
        ("objectives = ['fuel', 'steps']", "--minimize fuel,steps", json!([38])),
        ("minimize = 'fuel'\nstep-cost = 9", "--objectives steps", json!([61])),
    ] {
        let mut swept = sweep(&format!("maps/example.txt --json --config /dev/stdin {flags}"));
        assert_eq!(column(&json(&swept.write_stdin(config).assert().success()), "cost"), costs);
    }
}

#[test]
#[cfg_attr(windows, ignore = "no file can have this name")]
fn each_map_has_its_name_in_the_csv_and_the_chart_and_none_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.txt", "=\u{1}.csv"] {
        fs::write(folder.path().join(name), map_text("adjacent.txt")).unwrap();
    }
    let run = |outputs| sweep(&format!("a.txt =\u{1}.csv {outputs}")).current_dir(&folder).assert();
    run("-o =\u{1}.csv").code(2);
    assert!(stdout(&run("-o rows.csv --chart chart.svg").success()).contains("=\u{fffd}.csv"));
    let mut file = csv::Reader::from_path(folder.path().join("rows.csv")).unwrap();
    assert_eq!(&file.headers().unwrap()[6], "status");
    let rows: Vec<HashMap<String, String>> = file.deserialize().map(Result::unwrap).collect();
    assert_eq!([&rows[0]["map"], &rows[1]["map"]], ["a.txt", "'=\u{1}.csv"]);
    assert!(rows[1]["cpu_seconds"].parse::<f64>().unwrap() > 0.0);
    let chart = fs::read_to_string(folder.path().join("chart.svg")).unwrap();
    assert!(chart.contains("\n=\u{fffd}.csv\n"));
}

#[test]
fn a_piped_map_and_the_missions_options_reach_every_run() {
    let mut piped = sweep("- --minimize fuel --threads 1,2 --method exact --seed 3 --json");
    let results = json(&piped.write_stdin(map_text("example.txt")).assert().success());
    assert_eq!(column(&results, "cost"), json!([38, 38]));
    assert_eq!(column(&results, "threads"), json!([1, 2]));
}

#[test]
fn a_config_file_gives_lists_and_places_but_no_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.txt"), map_text("example.txt")).unwrap();
    let config = "store = ['bits', 'packed']\nminimize = 'fuel'\nbase = '3,1'\n\
                  checkpoint = 'saved'\noutput = 'flight'\ntrace = 'trace'\n";
    fs::write(folder.path().join("job.toml"), config).unwrap();
    let places = "map.txt --target 5,1 --target 7,1 --json";
    let mut swept = sweep(&format!("{places} --config job.toml"));
    let results = json(&swept.current_dir(&folder).assert().success());
    let mut solve = lander();
    solve.args(["solve", "--minimize=fuel", "--base=3,1"]).args(places.split(' '));
    let solved = json(&solve.current_dir(&folder).assert().success());
    assert_eq!(column(&results, "store"), json!(["bits", "packed"]));
    assert_eq!(column(&results, "cost"), json!([solved["cost"], solved["cost"]]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn senseless_combinations_are_skipped_once_with_their_reason() {
    let arguments = "maps/adjacent.txt --store bits,hash --wall-cost 1000 --threads 1,2 --repeat 2";
    let run = sweep(arguments).assert().success();
    let count = |text| stdout(&run).matches(text).count();
    assert_eq!(
        [count("skipped"), count("cannot take the weights"), count("one thread"), count("optimal")],
        [3, 2, 1, 2]
    );
}

#[test]
fn the_exit_status_is_that_of_the_best_run() {
    sweep("maps/sealed.txt").assert().code(3);
    sweep("maps/cavern.txt --time-limit 0s").assert().code(4);
    sweep("maps/adjacent.txt --method exact --window 10,20").assert().code(2);
    sweep("maps/adjacent.txt --memory 1M,64M").assert().success();
}

#[test]
fn bad_input_is_refused_before_any_run() {
    for (arguments, reason) in [
        ("missing.txt", "missing.txt"),
        ("Cargo.toml", "Cargo.toml"),
        ("maps/adjacent.txt missing.txt", "missing.txt"),
        ("maps/adjacent.txt --objectives fuel+fuel", "--objectives"),
        ("maps/adjacent.txt --objectives fuel --minimize steps", "cannot be used with"),
        #[cfg(unix)]
        ("/dev/zero", "line 1"),
        ("maps/adjacent.txt --from missing.txt", "missing.txt"),
        ("- --from -", "cannot both come from standard input"),
        ("maps/adjacent.txt --threads 1,0", "--threads"),
        ("maps/adjacent.txt --repeat 0", "--repeat"),
        ("maps/adjacent.txt -o rows.txt", ".csv or .json"),
        ("maps/adjacent.txt --chart chart.html", ".svg or .png"),
        ("maps/adjacent.txt --draw-trace t.csv --chart chart.svg", "--draw-trace"),
        ("--draw-trace Cargo.toml --chart chart.svg", "no trace"),
        #[cfg(unix)]
        ("--draw-trace /dev/zero --chart chart.svg", "larger than"),
    ] {
        let run = sweep(arguments).assert().code(2).stdout("");
        assert!(stderr(&run).contains(reason), "{arguments}: {}", stderr(&run));
    }
}

#[test]
fn a_refused_sweep_spares_earlier_files() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["rows.csv", "chart.svg"].map(|name| folder.path().join(name));
    for file in &files {
        fs::write(file, "earlier").unwrap();
    }
    for fault in ["--from missing.txt", "--spill-dir missing", "--memory 1M"] {
        let mut command = sweep(&format!("maps/adjacent.txt {fault} -o"));
        command.arg(&files[0]).arg("--chart").arg(&files[1]).assert().code(2);
        assert!(files.iter().all(|file| fs::read(file).unwrap() == b"earlier"), "{fault}");
    }
}

#[test]
fn a_piped_flight_reaches_every_run() {
    let solved = lander().args(["solve", "maps/example.txt"]).assert().success();
    for from in [
        "-",
        #[cfg(unix)]
        "/dev/stdin",
    ] {
        let mut piped = sweep("maps/example.txt --method improve --window 4,8 --json --from");
        let results = json(&piped.arg(from).write_stdin(stdout(&solved)).assert().success());
        assert_eq!(column(&results, "cost"), json!([61, 61]));
        assert_eq!(results["options"], format!("--method=improve --from={from}"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "no file can have this name")]
fn a_file_name_stays_text_in_the_csv_and_in_the_chart() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=1+1,\"<b>\n\u{1}.txt");
    fs::write(folder.path().join(name), map_text("adjacent.txt")).unwrap();
    let mut command = sweep("--fuel-cost 1 --memory 1M,64M -o rows.csv --chart chart.svg");
    command.current_dir(&folder).arg(name).assert().success();

    let mut file = csv::Reader::from_path(folder.path().join("rows.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = file.deserialize().map(Result::unwrap).collect();
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["skipped", "optimal"]);
    assert_eq!(rows[1]["map"], format!("'{name}"));
    assert_eq!(rows[1]["options"], "'--fuel-cost=1");
    assert!(!rows[1]["processor"].is_empty());
    let chart = fs::read_to_string(folder.path().join("chart.svg")).unwrap();
    assert!(chart.contains("&lt;b&gt;\u{fffd}\u{fffd}.txt") && chart.contains("peak memory"));
}

#[test]
fn a_sweep_of_beams_draws_cost_against_time() {
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("chart.svg");
    sweep("maps/shafts.txt --method corridor --beam 1,4 --chart").arg(&chart).assert().success();
    let chart = fs::read_to_string(chart).unwrap();
    assert!(chart.contains("\ncost\n") && chart.contains("beam 1"));
}

#[test]
fn a_trace_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let (trace, chart) = (folder.path().join("trace.csv"), folder.path().join("trace.png"));
    lander().args(["solve", "maps/example.txt", "--trace"]).arg(&trace).assert().success();
    sweep("--draw-trace").arg(&trace).arg("--chart").arg(&chart).assert().success();
    assert!(fs::read(chart).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_trace_is_drawn_with_the_costs_that_it_has() {
    let folder = tempfile::tempdir().unwrap();
    for (columns, rows, expected) in [
        (",best_cost,lower_bound", [",,5", ",9,7"], [true, true]),
        (",best_cost,lower_bound", [",,5", ",,7"], [false, true]),
        ("", ["", ""], [false, false]),
    ] {
        let header = format!("seconds,resident_bytes,spilled_bytes,frontier_bytes{columns}");
        let trace = format!("{header}\n1,8,0,0{}\n2,9,0,0{}\n", rows[0], rows[1]);
        fs::write(folder.path().join("trace.csv"), trace).unwrap();
        sweep("--draw-trace trace.csv --chart trace.svg").current_dir(&folder).assert().success();
        let chart = fs::read_to_string(folder.path().join("trace.svg")).unwrap();
        assert_eq!(["best cost", "lower bound"].map(|name| chart.contains(name)), expected);
        assert!(chart.contains("resident"));
    }
}

#[test]
fn drawing_a_trace_ignores_the_keys_that_are_for_runs() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace.csv");
    lander().args(["solve", "maps/example.txt", "--trace"]).arg(trace).assert().success();
    fs::write(folder.path().join("job.toml"), "repeat = 2\naxes = 'cost-time'").unwrap();
    let mut draw = sweep("--draw-trace trace.csv --chart trace.svg --config job.toml");
    draw.current_dir(&folder).assert().success();
}

#[test]
fn a_closed_pipe_does_not_cost_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (rows, (_, closed)) = (folder.path().join("rows.json"), std::io::pipe().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_lander"));
    command.current_dir(root()).args(["sweep", "maps/adjacent.txt", "--repeat=2", "-o"]).arg(&rows);
    assert!(command.stdout(closed).status().unwrap().success());
    assert_eq!(column(&read_json(&rows), "round"), json!([1, 2]));
}

#[test]
fn a_trace_that_a_spreadsheet_has_saved_gives_the_same_chart() {
    let folder = crate::support::disk_folder();
    let chart = folder.path().join("chart.svg");
    let clean = "seconds,resident_bytes,spilled_bytes,frontier_bytes\n0.5,7,0,0\n";
    let saved = "Seconds; resident_bytes;spilled_bytes;frontier_bytes\n;;;\n0.5; 7;0;0\n \n";
    let charts = [clean, saved, &saved.replace(';', "\t")].map(|trace| {
        let mut draw = lander();
        draw.args(["sweep", "--draw-trace", "-", "--chart"]).arg(&chart);
        draw.write_stdin(trace).assert().success();
        std::fs::read(&chart).unwrap()
    });
    assert!(charts[1] == charts[0] && charts[2] == charts[0]);
}
