//! Bare pictures whose tones leave in doubt what is stone.

use std::fs;

use lander::formats::{Cause, MapReader, Remark};
use png::{BitDepth, ColorType};
use xxhash_rust::xxh3::xxh3_64;

use crate::imports::{header, picture};
use crate::support::{json, lander, stderr};

const SIDE: i32 = 60;

fn painted<const N: usize>(colour: ColorType, pixel: impl Fn(i32, i32) -> [i32; N]) -> Vec<u8> {
    let row = |y| (0..SIDE).flat_map(|x| pixel(x, y)).map(|it| it.clamp(0, 255) as u16).collect();
    picture(header(SIDE as u32, SIDE as u32, colour, BitDepth::Eight), (0..SIDE).map(row))
}

fn grey(tone: impl Fn(i32, i32) -> i32) -> Vec<u8> {
    painted(ColorType::Grayscale, |x, y| [tone(x, y)])
}

/// A white room with a black floor, and a `wall` that hangs from the top.
fn room(wall: i32, thickness: i32, x: i32, y: i32) -> i32 {
    match (x, y) {
        (_, 57..) => 0,
        (30.., ..50) if x < 30 + thickness => wall,
        _ => 254,
    }
}

/// From `-most` to `most`, and mostly near 0.
fn noise(most: i32, x: i32, y: i32) -> i32 {
    let [a, b, ..] = xxh3_64(&(SIDE * y + x).to_le_bytes()).to_le_bytes();
    (i32::from(a) - i32::from(b)) * most / 255
}

fn remarks(file: &[u8]) -> Vec<Remark> {
    MapReader::default().read(file).unwrap().remarks
}

fn refusal(file: &[u8]) -> Remark {
    match MapReader::default().read(file).unwrap_err().cause {
        Cause::AmbiguousPicture(remark) => remark,
        other => panic!("{other}"),
    }
}

#[test]
fn unknown_grey_is_refused_until_a_threshold_makes_it_stone_or_floor() {
    let solve = |file: &[u8], words: &str| {
        let mut command = lander();
        command
            .args(words.split_whitespace())
            .args("- --json --base 25,5 --target 45,5".split(' '));
        command.write_stdin(file).assert()
    };
    let [unknown, walled, open] = [205, 0, 254].map(|wall| grey(|x, y| room(wall, 10, x, y)));
    let run = solve(&unknown, "solve").code(2);
    assert!(stderr(&run).contains("grey 205, about 13% of the picture, could be open or stone"));
    assert!(stderr(&run).contains("give --threshold 229"));

    let cost = |file, words| json(&solve(file, words).success())["cost"].as_u64().unwrap();
    let detour = cost(&walled, "solve");
    assert_eq!(cost(&unknown, "solve --threshold 229"), detour);
    assert_eq!(cost(&unknown, "solve --threshold 128"), cost(&open, "solve"));
    assert!(cost(&open, "solve") < detour);

    let config = tempfile::NamedTempFile::new().unwrap();
    fs::write(&config, "threshold = 229").unwrap();
    let sweep = solve(&unknown, &format!("sweep --config {}", config.path().display()));
    assert_eq!(json(&sweep.success())["runs"][0]["cost"], detour);
}

#[test]
fn pale_walls_are_refused_if_thin_noisy_or_alone() {
    for file in [
        grey(|x, y| room(160, 1, x, y)),
        grey(|x, y| room(240, 3, x, y)),
        grey(|x, y| room(205, 10, x, y) + noise(10, x, y)),
        grey(|x, _| if x % 20 == 0 { 200 } else { 255 }),
    ] {
        assert!(matches!(refusal(&file), Remark::PaleArea { .. }));
    }
    assert_eq!(remarks(&grey(|x, _| if x % 20 == 0 { 250 } else { 255 })), [Remark::NoStone]);
}

#[test]
fn a_little_grey_or_a_second_kind_of_stone_gets_a_remark() {
    let speck = grey(|x, y| if (x, y) == (9, 9) { 205 } else { room(0, 3, x, y) });
    assert!(matches!(remarks(&speck)[..], [Remark::PaleArea { tone: 205, floor: 254, .. }]));
    let dim = grey(|x, y| room(100, 10, x, y));
    assert_eq!(remarks(&dim), [Remark::DimArea { tone: 100, darkest: 0 }]);

    let run = |words: &str| lander().args(words.split(' ')).write_stdin(&speck[..]).assert();
    let solved = run("solve - -q --base 1,1 --target 3,1").success();
    assert!(stderr(&solved).contains("grey 205, under 1% of the picture, is taken as open"));
    let refused = run("sweep - --base 1,1 --target 30,1").code(2);
    assert!(stderr(&refused).contains("square 30,1 is stone"));
}

#[test]
fn grey_that_shades_into_the_floor_gets_a_remark() {
    for file in [
        grey(|x, y| room(205, 10, x, y).min(245) + noise(30, x, y)),
        grey(|x, y| room(if x == 30 { 0 } else { 6 * x - 50 }, 20, x, y)),
        grey(|x, y| room(0, 5, x, y).min(190 + x)),
    ] {
        assert!(matches!(remarks(&file)[..], [Remark::Shade { .. }]), "{:?}", remarks(&file));
    }
}

#[test]
fn soft_edges_and_noise_raise_no_doubt() {
    let disc = |x: i32, y: i32, slope: f64| {
        (128.0 + slope * (f64::from(x - 30).hypot(f64::from(y - 30)) - 18.0)).clamp(0.0, 255.0)
            as i32
    };
    for file in [
        grey(|x, y| disc(x, y, 255.0)),
        grey(|x, y| disc(x, y, 50.0)),
        grey(|_, y| [0, 0, 0, 90, 205, 255, 255, 255, 255, 170][y as usize % 10]),
        grey(|x, y| disc(x, y, 255.0) + noise(60, x, y)),
        grey(|x, y| disc(x, y, 255.0).clamp(40, 225) + noise(45, x, y)),
    ] {
        assert_eq!(remarks(&file), []);
    }
}

#[test]
fn transparency_is_floor_unless_there_is_another() {
    let with_clear_wall = painted(ColorType::GrayscaleAlpha, |x, y| match room(1, 10, x, y) {
        1 => [0, 0],
        tone => [tone, 255],
    });
    assert!(matches!(refusal(&with_clear_wall), Remark::ClearArea(_)));
    for (choice, status) in [("stone", 2), ("open", 0)] {
        let words = format!("solve - --base 35,1 --target 36,1 --transparent {choice}");
        let run = lander().args(words.split(' ')).write_stdin(&with_clear_wall[..]).assert();
        assert_eq!(stderr(&run.code(status)).contains("35,1 is stone"), choice == "stone");
    }
    let ink_alone = painted(ColorType::GrayscaleAlpha, |x, y| [0, 255 - room(0, 10, x, y)]);
    assert_eq!(remarks(&ink_alone), []);
}
