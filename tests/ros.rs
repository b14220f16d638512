//! ROS maps: a YAML file beside an image.

use std::fs;

use assert_cmd::Command;
use lander::formats::{MapReader, MapText, read_map};
use lander::world::{Cave, Mission, Square};
use png::{BitDepth, ColorType};
use tempfile::TempDir;

use crate::imports::{header, picture};
use crate::input::saved_forms;
use crate::support::{json, lander, shared, squares, stderr};

const YAML: &str = "image: room.pgm\nresolution: 0.05\norigin: [0.0, 0.0, 0.0]\nnegate: 0\n\
                    occupied_thresh: 0.65\nfree_thresh: 0.196\n";
const GREYS: &str = "P2 7 1 255  0 50 100 204 205 206 255";
const ROOM: &str = "P2 5 3 255  0 0 0 0 0  0 254 254 254 205  0 0 0 0 0";
const PLACES: &str = "--base 1,1 --target 3,1";

/// A folder with `maps/room.yaml`, and `maps/room.pgm` beside it.
fn saved(yaml: impl AsRef<[u8]>, image: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("maps/room.yaml"), yaml).unwrap();
    fs::write(folder.path().join("maps/room.pgm"), image).unwrap();
    folder
}

/// The squares in reading order, or the refusal.
fn drawn(yaml: impl AsRef<[u8]>, image: impl AsRef<[u8]>) -> String {
    let draw = |cave: &Cave| -> String {
        squares(cave).into_iter().map(|at| if cave.is_open(at) { '.' } else { '#' }).collect()
    };
    let reading = MapReader::default().open(&saved(yaml, image).path().join("maps/room.yaml"));
    reading.map_or_else(|error| error.to_string(), |reading| draw(&reading.map.cave))
}

fn lander_in(folder: &TempDir, words: &str) -> Command {
    let mut command = lander();
    command.current_dir(folder).args(words.split(' ')).args(PLACES.split(' '));
    command
}

#[test]
fn only_free_cells_are_open_in_every_mode() {
    let changed = |from, to| drawn(YAML.replace(from, to), GREYS);
    assert_eq!(drawn(YAML, GREYS), "#####..");
    assert_eq!(changed("0.196", "0.2"), "###....");
    assert_eq!(changed("0.196", "0"), "######.");
    assert_eq!(changed("negate: 0", "negate: 1"), ".######");
    assert_eq!(changed("negate: 0", "negate: True"), ".######");
    assert_eq!(changed("negate: 0", "negate: 0\nmode: RAW"), ".######");
    // An occupancy that rounds to 0 is free.
    let scale = format!("{YAML}mode: scale");
    assert_eq!(drawn(&scale, GREYS), "####...");
    assert_eq!(drawn(scale.replace("0.65", "0.2"), GREYS), "#####..");
    assert_eq!(drawn(scale.replace("0.65", "0.196"), GREYS), "#####..");
}

#[test]
fn a_pixel_that_is_not_opaque_is_unknown_unless_the_mode_is_raw() {
    let pixels = [[255; 4], [255, 255, 255, 254], [255, 255, 0, 255], [255, 0, 255, 255], [0; 4]];
    let image = picture(header(5, 1, ColorType::Rgba, BitDepth::Eight), [pixels.concat()]);
    assert_eq!(drawn(YAML, &image), ".#.##");
    assert_eq!(drawn(format!("{YAML}mode: raw"), &image), "####.");
}

#[test]
fn a_description_reads_the_same_however_it_is_saved_or_typed() {
    let typed = [
        format!("\u{feff}{}---\n{YAML}", "# A long licence\n".repeat(300)),
        YAML.replace("room.pgm", "'./room.pgm'  # the image").replace(": 0\n", ": false\n"),
        YAML.replace("0.65", "1").replace("0.196", "\"1.96e-1\""),
        YAML.replace(" [0.0, 0.0, 0.0]", "\n- 0\n- 0\n- 0\nother:\n  negate: 1"),
        r#"{"image":"room.pgm","negate":0,"occupied_thresh":0.65,"free_thresh":0.196}"#.into(),
    ];
    for form in saved_forms(YAML).into_iter().chain(typed.map(String::into_bytes)) {
        assert_eq!(drawn(form, GREYS), "#####..");
    }
}

#[test]
fn a_faulty_description_is_refused_with_its_cause() {
    for (from, to, expected) in [
        ("0.196", "19.6", "line 6, column 14: `free_thresh` must be a number from 0 to 1"),
        ("0.196", "0,196", "not `0,196`"),
        ("0.196", "0.7", "probably swapped"),
        ("negate: 0", "", "needs a line that begins `negate: `"),
        ("negate: 0", "negate: 0\nnegate: 1", "line 5, column 1: `negate` is given a second time"),
        ("negate: 0", "negate: 0\nmode: binary", "trinary, scale or raw, not `binary`"),
        ("0.0]", "0.0", "not sound YAML"),
        ("room.pgm", "", "`image` must be the name"),
        ("room.pgm", "hall.pgm", "hall.pgm: "),
        ("room.pgm", "room.yaml", "neither a PGM nor a PNG"),
        ("negate: 0", &"#".repeat(40_000), "at most 32768 bytes"),
    ] {
        let refusal = drawn(YAML.replace(from, to), GREYS);
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert!(read_map(YAML.as_bytes()).unwrap_err().to_string().contains("MapReader::open"));
}

#[test]
fn a_title_may_look_like_a_key() {
    for map in ["2 1\nO+\n", "type octile\nheight 1\nwidth 2\nmap\n..\n"] {
        let titled = format!("image: room.pgm\n{map}");
        assert_eq!(read_map(titled.as_bytes()).unwrap().cave.open_squares(), 2);
    }
}

#[test]
fn the_image_is_beside_the_file_or_for_a_pipe_in_the_working_folder() {
    let folder = saved(YAML, ROOM);
    let solve = |map, input: &str| {
        let mut command = lander_in(&folder, &format!("solve --json {map}"));
        json(&command.write_stdin(input).assert().success())["cost"].clone()
    };
    let (cost, piped) =
        (solve("-", "5 3\n#####\n#   #\n#####\n"), YAML.replace("room", "maps/room"));
    assert_eq!([solve("maps/room.yaml", ""), solve("-", &piped)], [cost.clone(), cost.clone()]);
    let mut sweep = lander_in(&folder, "sweep --json maps/room.yaml -");
    let runs = &json(&sweep.write_stdin(piped).assert().success())["runs"];
    assert_eq!([&runs[0]["cost"], &runs[1]["cost"]], [&cost, &cost]);
}

#[test]
fn no_output_replaces_the_image() {
    for (words, image) in [
        ("solve -o", "room.pgm"),
        ("solve --trace", "room.pgm"),
        ("solve --checkpoint", "room.pgm"),
        ("render -o", "room.png"),
        ("sweep --chart", "room.png"),
        ("sweep -o", "room.csv"),
    ] {
        let folder = saved(YAML.replace("room.pgm", &format!("../{image}")), "");
        fs::write(folder.path().join(image), ROOM).unwrap();
        for map in ["maps/room.yaml", "-"] {
            let mut command = lander_in(&folder, &format!("{words} {image} {map}"));
            let run = command.write_stdin(YAML.replace("room.pgm", image)).assert().code(2);
            assert!(stderr(&run).contains("would destroy"), "{words}: {}", stderr(&run));
            assert_eq!(fs::read_to_string(folder.path().join(image)).unwrap(), ROOM);
        }
    }
}

#[test]
fn a_checkpoint_is_refused_once_the_image_has_changed() {
    let folder = saved(YAML, ROOM);
    let solve = || lander_in(&folder, "solve maps/room.yaml --checkpoint saved").assert();
    solve().success();
    solve().success();
    fs::write(folder.path().join("maps/room.pgm"), ROOM.replace("205", "254")).unwrap();
    solve().code(2);
}

#[test]
fn an_image_beyond_the_cap_is_refused_from_its_header() {
    let folder = saved(YAML, "P5 16384 16384 255 ");
    let run = lander_in(&folder, "solve maps/room.yaml --memory 32MiB").assert().code(2);
    assert!(stderr(&run).contains("more than the memory cap has room for"));
}

#[test]
#[ignore = "reads ../shared"]
fn the_public_maps_have_their_free_cells_and_cost_what_a_contest_map_of_them_does() {
    for (name, free, [x, y], [to_x, to_y]) in [
        ("depot", 179_481, [100, 150], [160, 120]),
        ("tb3_sandbox", 7903, [160, 190], [235, 172]),
        ("Spielberg_map", 3_960_078, [1464, 1373], [1400, 1390]),
    ] {
        let path = shared(&format!("outside/ros/{name}.yaml"));
        let cave = MapReader::default().open(&path).unwrap().map.cave;
        assert_eq!(cave.open_squares(), free);
        let mission = Mission::new(cave, Square { x, y }, vec![Square { x: to_x, y: to_y }]);
        let cost = |command: &mut Command| {
            let report = json(&command.arg("--json").assert().success());
            assert_eq!(report["status"], "optimal");
            report["cost"].clone()
        };
        let places = [format!("--base={x},{y}"), format!("--target={to_x},{to_y}")];
        assert_eq!(
            cost(lander().arg("solve").arg(path).args(places)),
            cost(lander().args(["solve", "-"]).write_stdin(MapText(&mission.unwrap()).to_string()))
        );
    }
}
