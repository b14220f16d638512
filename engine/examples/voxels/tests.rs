use engine::memory::Budget;

use super::*;

fn lengths(map: &str, scenarios: &str) -> Result<Vec<String>> {
    let run = Run::new(Budget::new(1 << 30, None));
    let map = Map::read(map.as_bytes(), run.budget())?;
    let length = |scenario| Ok(format!("{:.8}", shortest_length(&map, scenario, &run)?));
    scenarios::read(scenarios.as_bytes(), &map)?.into_iter().map(length).collect()
}

fn length(map: &str, scenario: &str) -> String {
    lengths(map, &format!("version 1\nname\n{scenario}")).unwrap().concat()
}

fn assert_listed_lengths(map: &str, scenarios: &str) {
    let listed = scenarios.lines().skip(2).filter_map(|line| line.split(' ').nth(6));
    assert_eq!(lengths(map, scenarios).unwrap(), Vec::from_iter(listed));
}

#[test]
#[expect(clippy::approx_constant, reason = "the benchmarks round their roots")]
fn a_long_way_through_empty_space_is_right_to_eight_decimals() {
    let expected = 399.0 * 1.732050808 + 301.0 * 1.414213562 + 299.0;
    assert_eq!(length("voxel 1000 1000 400", "0 0 0 999 700 399"), format!("{expected:.8}"));
    assert_eq!(length("voxel 1 1 1", "0 0 0 0 0 0"), "0.00000000");
}

#[test]
fn corners_are_not_cut() {
    assert_eq!(length("voxel 2 2 1\n1 0 0", "0 0 0 1 1 0"), "2.00000000");
    assert_eq!(length("voxel 2 2 2\n1 1 0", "0 0 0 1 1 1"), "2.41421356");
}

#[test]
fn no_path_leads_through_a_wall_or_out_of_one() {
    for scenario in ["0 0 0 2 0 0", "1 0 0 2 0 0", "0 0 0 1 0 0"] {
        assert_eq!(length("voxel 3 1 1\n1 0 0", scenario), "inf");
    }
}

#[test]
fn the_shaft_has_its_listed_lengths_with_any_line_ends() {
    let (map, scenarios) = (include_str!("../flight_3d/shaft.3dmap"), include_str!("shaft.3dscen"));
    for end in ["\n", " \r\n", "\r", "\n\n"] {
        assert_listed_lengths(&map.replace('\n', end).replace(' ', "\t"), scenarios);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let (map, scenarios) = ("voxel 2 2 2", "version 1\nname\n0 0 0 1 1 1");
    for (map, scenarios, cause) in [
        (scenarios, map, "line 1: a map begins"),
        ("voxel 2 0 2", scenarios, "line 1: each side"),
        ("voxel 9999999999 1 1", scenarios, "line 1: \"9999999999\""),
        ("voxel 30000 30000 30000", scenarios, "line 1: the map needs"),
        ("voxel 2 2 2\n\n0 2 0", scenarios, "line 3: [0, 2, 0] is outside"),
        ("voxel 2 2 2\n0 1", scenarios, "line 2: there must be 3 numbers"),
        (map, map, "line 1: scenarios begin"),
        (map, "version 1\nname", "no scenarios"),
        (map, "version 1\n0 0 0 -1 1 1", "line 2: [-1, 1, 1] is outside"),
        (map, "version 1\nname\n0 0 0 1", "line 3: there must be 6 to 8"),
    ] {
        let error = format!("{:#}", lengths(map, scenarios).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_benchmark_has_its_published_lengths() {
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/outside/voxel/Simple.3dmap");
    let read = |file: &str| std::fs::read_to_string(file).unwrap();
    assert_listed_lengths(&read(map), &read(&format!("{map}.3dscen")));
}
