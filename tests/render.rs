//! `lander render` and the pictures that it draws.

mod browser;
mod in_chromium;
mod table;

use std::fs;

use lander::render::{Caption, PictureFormat, RasterError, Scene, png_from_svg};
use lander::world::{Cave, Flight, Jets, Mission, Square};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;
use tempfile::tempdir;

use crate::support::{lander, map_text, stderr, stdout};

const MARKUP_NAME: &str = "<img src=x onerror=\"document.title=1\">&amp;'.txt";
const WALL_HIT: [u8; 3] = [0xff, 0x3d, 0x57];
/// The robot starts on the floor, so its first step with no jet is a wall hit on the base.
const LEDGE: &str = "3 1\nO +";
/// The nearer target is the later one in reading order.
const CORRIDOR: &str = "9 1\n+   +   O";

fn solved(map: &str) -> String {
    stdout(&lander().args(["solve", "-"]).write_stdin(map).assert().success()).into()
}

/// What `lander render` writes to `output` for a map in a file called `name`.
fn render(name: &str, map: &str, flight: Option<&str>, output: &str, options: &[&str]) -> Vec<u8> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), map).unwrap();
    let mut command = lander();
    command.current_dir(&folder).args(["render", name]).args(flight.map(|_| "-"));
    command.args(["-o", output]).args(options).write_stdin(flight.unwrap_or_default());
    command.assert().success().stdout("");
    fs::read(folder.path().join(output)).unwrap()
}

fn texts(svg: &[u8]) -> Vec<String> {
    let document = Document::parse(str::from_utf8(svg).unwrap()).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text()).map(String::from).collect()
}

#[track_caller]
fn assert_says(svg: &[u8], words: &str) {
    let texts = texts(svg);
    assert!(texts.iter().any(|text| text.contains(words)), "no {words:?} in {texts:?}");
}

fn draw(mission: &Mission, flight: Option<&Flight>, format: PictureFormat) -> Vec<u8> {
    format.draw(&Scene::new(mission, flight), &Caption::default()).unwrap()
}

#[test]
fn the_legend_has_the_score_that_verify_gives() {
    let (map, options) = (map_text("example.txt"), ["--fuel-cost", "3"]);
    let flight = solved(&map);
    let mut verify = lander();
    verify.args(["verify", "maps/example.txt", "-"]).args(options).write_stdin(flight.as_str());
    let verdict = verify.assert().success();
    let score = stdout(&verdict).trim().strip_prefix("complete: ").unwrap();
    assert_says(&render("m.txt", &map, Some(&flight), "p.svg", &options), score);
}

#[test]
fn targets_are_numbered_in_visiting_order() {
    let svg = render("m.txt", CORRIDOR, Some(&solved(CORRIDOR)), "p.svg", &[]);
    let document = Document::parse(str::from_utf8(&svg).unwrap()).unwrap();
    let place_of = |number| {
        let text =
            document.descendants().find(|node| node.is_text() && node.text() == Some(number));
        text.unwrap().ancestors().filter_map(|node| node.attribute("transform")).nth(1).unwrap()
    };
    assert_eq!([place_of("1"), place_of("2")], ["translate(45 5)", "translate(5 5)"]);
}

#[test]
fn targets_in_order_have_their_numbers_whether_touched_or_not() {
    let patrol = "--in-order --one-way --target=4,0 --target=8,0 --target=4,0 --target=0,0";
    let patrol: Vec<_> = patrol.split(' ').collect();
    for flight in [None, Some("4")] {
        let svg = render("m.txt", "11 1\n        O  ", flight, "p.svg", &patrol);
        assert_eq!(texts(&svg)[..3], ["1,3", "2", "4"]);
        assert_says(&svg, "one way, with the targets in order");
    }
}

#[test]
fn a_one_way_flight_is_complete_at_its_last_target() {
    let says_incomplete = |options| {
        let texts = texts(&render("m.txt", LEDGE, Some("1111111111111"), "p.svg", options));
        texts.iter().any(|text| text.contains("incomplete") || text == "end")
    };
    assert!(says_incomplete(&[]) && !says_incomplete(&["--one-way"]));
}

#[test]
fn a_map_is_drawn_without_a_flight() {
    assert_says(&render("m.txt", CORRIDOR, None, "p.svg", &[]), "9 × 1 squares, 2 targets");
    assert!(render("m.txt", CORRIDOR, None, "p.html", &[]).starts_with(b"<!DOCTYPE html>"));
}

#[test]
fn a_map_is_drawn_before_its_mission_is_placed() {
    let grid = "type octile\nheight 1\nwidth 3\nmap\n..@\n";
    let svg = |options| render("m.map", grid, None, "p.svg", options);
    assert_says(&svg(&[]), "3 × 1 squares, 0 targets");
    assert_says(&svg(&["--base", "0,0"]), "base");
    assert_says(&svg(&["--target", "0,0"]), "1 target");

    let folder = tempdir().unwrap();
    for (extra, fault) in [
        ("--base=2,0", "stone"),
        ("--target=9,9", "not on"),
        (engine::system::files::NULL_DEVICE, "no base"),
    ] {
        let mut command = lander();
        command.current_dir(&folder).args(["render", "-", extra, "-o", "p.svg"]).write_stdin(grid);
        assert!(stderr(&command.assert().code(2)).contains(fault), "{extra}");
    }
}

#[test]
fn the_legend_says_why_a_flight_is_incomplete() {
    let svg =
        |flight, options| render("m.txt", "3 3\nO +\n   \n   ", Some(flight), "p.svg", options);
    assert_says(&svg("0", &[]), "incomplete: missed 1 target");
    assert_says(&svg("111", &[]), "incomplete: did not return to the base");
    assert_says(&svg("200", &["--safe"]), "incomplete: crashed in step 1");
}

#[test]
fn a_png_shows_stone_open_squares_and_wall_hits_where_they_are() {
    let png = render("m.txt", "3 3\nO#+\n # \n   ", Some("00000000000"), "P.PNG", &[]);
    let picture = Pixmap::decode_png(&png).unwrap();
    let middle_of = |x: u32, y: u32| {
        let pixel = picture.pixel(picture.width() / 2 - 48 + 48 * x, 34 + 48 * y).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    };
    assert_eq!(middle_of(1, 1), [0x6b, 0x45, 0x36]);
    assert_eq!(middle_of(2, 1), [0x0b, 0x0d, 0x13]);
    let above_the_legend = &picture.pixels()[..154 * picture.width() as usize];
    assert!(above_the_legend.iter().any(|pixel| (pixel.red(), pixel.green()) == (0xff, 0x3d)));
}

#[test]
fn the_base_hides_neither_a_wall_hit_nor_the_end_in_a_png() {
    for (flight, off_centre) in [("03", 0), ("0", 4)] {
        let picture =
            Pixmap::decode_png(&render("m.txt", LEDGE, Some(flight), "p.png", &[])).unwrap();
        let pixel = picture.pixel(picture.width() / 2 - 48 + off_centre, 34 + off_centre).unwrap();
        assert_eq!([pixel.red(), pixel.green(), pixel.blue()], WALL_HIT);
    }
}

#[test]
#[cfg_attr(windows, ignore = "no file can have such a name")]
fn file_names_and_titles_stay_text() {
    assert_says(&render(MARKUP_NAME, CORRIDOR, None, "p.svg", &[]), MARKUP_NAME);
    let page = render(MARKUP_NAME, CORRIDOR, None, "p.html", &[]);
    assert!(!str::from_utf8(&page).unwrap().contains("<img"));
    let title = ["--title", "a\u{1}\u{ffff}</text>"];
    assert_says(&render("m.txt", CORRIDOR, None, "p.svg", &title), "a\u{fffd}\u{fffd}</text>");
    render("火星\n.txt", CORRIDOR, None, "p.png", &[]);
}

#[test]
fn an_unknown_extension_is_refused() {
    let run = lander().args(["render", "maps/example.txt", "-o", "p.gif"]).assert().code(2);
    assert!(stderr(&run).contains(".png, .svg, .html or .csv"));
}

#[test]
fn a_picture_does_not_replace_its_own_map() {
    let folder = tempdir().unwrap();
    let map = folder.path().join("map.svg");
    fs::write(&map, CORRIDOR).unwrap();
    lander().arg("render").arg(&map).arg("-o").arg(&map).assert().code(2);
    assert_eq!(fs::read_to_string(map).unwrap(), CORRIDOR);
}

#[test]
fn an_intricate_cave_is_drawn_in_blocks() {
    let mut cave = Cave::solid(2000, 2000).unwrap();
    for square in (0..2000).flat_map(|y| (y % 2..2000).step_by(2).map(move |x| Square { x, y })) {
        cave.dig(square);
    }
    let mission = Mission::new(cave, Square { x: 0, y: 0 }, vec![Square { x: 1, y: 1 }]).unwrap();
    let svg = draw(&mission, None, PictureFormat::Svg);
    assert_says(&svg, "blocks of 2 × 2 squares");
    assert!(svg.len() < 1 << 20);
}

#[test]
fn the_widest_cave_fits_a_picture_of_bounded_size() {
    let mission = format!("16384 1\nO{}+", " ".repeat(16382)).parse().unwrap();
    let picture = Pixmap::decode_png(&draw(&mission, None, PictureFormat::Png)).unwrap();
    assert_eq!(picture.width(), 2068);
}

#[test]
fn a_very_long_flight_is_sampled() {
    let flight = Flight::from(vec![Jets::OFF; 1_000_001]);
    let mission = CORRIDOR.parse().unwrap();
    assert_says(&draw(&mission, Some(&flight), PictureFormat::Svg), "one step in 6");
    let page = String::from_utf8(draw(&mission, Some(&flight), PictureFormat::Html)).unwrap();
    assert!(page.len() < 10 << 20 && page.contains("[1000001,"));
}

#[test]
fn numbers_without_room_are_counted_in_the_legend() {
    let mission = format!("300 1\nO{}", "+".repeat(299)).parse().unwrap();
    let flight = "13".repeat(2000).parse().unwrap();
    assert_says(&draw(&mission, Some(&flight), PictureFormat::Svg), "has no room for");
}

#[test]
fn text_needs_no_system_font() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">
        <text y="15" font-family="sans-serif">Mars</text></svg>"#;
    let picture = Pixmap::decode_png(&png_from_svg(svg).unwrap()).unwrap();
    assert!(picture.pixels().iter().any(|pixel| pixel.alpha() > 0));
}

#[test]
fn a_huge_svg_is_refused() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="99999" height="99999"/>"#;
    assert!(matches!(png_from_svg(svg), Err(RasterError::TooLarge(..))));
}
