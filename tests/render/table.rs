//! A flight as CSV.

use std::fs;

use serde_json::Value;
use tempfile::tempdir;

use super::{LEDGE, render, solved};
use crate::support::{json, lander, map_text, stderr};

fn table(map: &str, flight: &str, options: &[&str]) -> String {
    String::from_utf8(render("m.txt", map, Some(flight), "f.CSV", options)).unwrap()
}

#[test]
fn the_start_and_each_scored_step_have_a_row() {
    let expected = "\
step,x,y,velocity_x,velocity_y,jets,fuel,wall_hit,targets,touched
0,0,0,0,0,0,0,0,0,
1,0,0,0,0,0,0,1,0,
2,1,0,1,0,1,1,1,1,\"[1,0]\"
";
    assert_eq!(table("2 1\nO+", "0177", &[]), expected);
}

#[test]
fn one_step_can_touch_several_targets() {
    assert!(
        table("2 2\nO+\n++", "1", &[]).ends_with("\n1,2,1,2,1,1,1,0,3,\"[1,0] [0,1] [1,1]\"\n")
    );
}

#[test]
fn targets_in_order_are_listed_as_often_as_they_count() {
    let patrol = ["--in-order", "--one-way", "--target=1,0", "--target=0,0", "--target=1,0"];
    assert!(table("2 1\nO+", "11", &patrol).ends_with(",3,\"[1,0] [0,0] [1,0]\"\n"));
}

#[test]
fn the_rows_add_up_to_what_verify_says() {
    let map = map_text("three-targets.txt");
    let flight = solved(&map);
    let verify = ["verify", "maps/three-targets.txt", "-", "--json"];
    let verdict = json(&lander().args(verify).write_stdin(flight.as_str()).assert());
    let table = table(&map, &flight, &[]);
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).records().flatten().collect();
    let last = |column: usize| rows[rows.len() - 1][column].parse::<Value>().unwrap();
    assert_eq!([last(0), last(6)], [verdict["steps"].clone(), verdict["fuel"].clone()]);
    assert_eq!(Value::from_iter([last(1), last(2)]), verdict["end_position"]);
    assert_eq!(Value::from_iter([last(3), last(4)]), verdict["end_velocity"]);
    assert_eq!(verdict["wall_hits"], rows.iter().filter(|row| &row[7] == "1").count());
    assert_eq!(rows[1..].iter().map(|row| &row[5]).collect::<String>(), flight.trim());
}

#[test]
fn a_long_incomplete_flight_keeps_every_step_and_is_reported() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("map"), LEDGE).unwrap();
    let mut command = lander();
    command.current_dir(&folder).args(["render", "map", "-", "-o", "f.csv"]);
    let run = command.write_stdin("0".repeat(200_001)).assert().success();
    assert!(stderr(&run).contains("the flight is incomplete: missed 1 target"));
    assert_eq!(fs::read_to_string(folder.path().join("f.csv")).unwrap().lines().count(), 200_003);
}

#[test]
fn a_table_needs_a_flight() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("f.csv");
    let run = lander().args(["render", "maps/example.txt", "-o"]).arg(&path).assert().code(2);
    assert!(stderr(&run).contains("name a flight") && !path.exists());
}
