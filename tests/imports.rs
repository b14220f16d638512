//! MovingAI maps, PNG and PGM pictures, and missions placed by `--base` and `--target`.

use std::fs;
use std::io::Write;

use flate2::write::ZlibEncoder;
use lander::formats::{read_map, read_map_within};
use lander::world::{Cave, Square};
use png::{BitDepth, ColorType, Info};
use proptest::prelude::*;

use crate::input::saved_forms;
use crate::support::{json, lander, seeded, shared, squares, stderr};

const GRID: &str = "type octile\nheight 3\nwidth 5\nmap\n@OTW@\n@.GS@\n@@@@@\n";
const CONTEST: &str = "5\n3\n#####\n#O +#\n#####\n";
const END_MARK_BYTES: usize = 12;

fn cave(file: impl AsRef<[u8]>) -> Cave {
    read_map(file.as_ref()).unwrap().cave
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let mut solve = lander();
    solve.args(["solve", "-"]).args(flags.split_whitespace()).write_stdin(file.as_ref());
    let run = solve.assert().code(2);
    assert!(stderr(&run).contains(expected), "{}", stderr(&run));
}

pub fn header(width: u32, height: u32, colour: ColorType, depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (colour, depth);
    info
}

/// A PNG of these rows of samples. They are packed here, as the encoder cannot interlace.
pub fn picture(info: Info, rows: impl IntoIterator<Item = Vec<u16>>) -> Vec<u8> {
    let depth = info.bit_depth as usize;
    let mut data = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    for row in rows {
        let bits: Vec<u8> = (row.iter())
            .flat_map(|sample| (0..depth).rev().map(move |bit| (sample >> bit & 1) as u8))
            .collect();
        let byte = |bits: &[u8]| bits.iter().enumerate().map(|(at, bit)| bit << (7 - at)).sum();
        let unfiltered: Vec<u8> = [0].into_iter().chain(bits.chunks(8).map(byte)).collect();
        data.write_all(&unfiltered).unwrap();
    }
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &data.finish().unwrap()).unwrap();
    drop(writer);
    file
}

fn grey_picture() -> Vec<u8> {
    let rows = [vec![0; 5], vec![127, 128, 255, 200, 0], vec![0; 5]];
    picture(header(5, 3, ColorType::Grayscale, BitDepth::Eight), rows)
}

#[test]
fn every_format_gives_the_same_flight_from_standard_input() {
    let flight = |file: &[u8]| {
        let arguments = "solve - --json --base 1,1 --target 3,1".split(' ');
        json(&lander().args(arguments).write_stdin(file).assert().success())["jets"].clone()
    };
    assert_eq!(flight(GRID.as_bytes()), flight(CONTEST.as_bytes()));
    assert_eq!(flight(&grey_picture()), flight(CONTEST.as_bytes()));
}

#[test]
fn a_grid_reads_the_same_however_it_is_saved() {
    let windows = format!("\u{feff}\r\n{}\r\n", GRID.replace('\n', " \r\n"));
    let swapped = GRID.replace("height 3\nwidth 5", "Width\t5\nHeight 3");
    for text in [GRID, GRID.trim_end(), &windows, &swapped] {
        assert_eq!(cave(text), cave(CONTEST));
    }
}

#[test]
fn a_grid_reads_the_same_in_every_saved_form_and_below_a_title() {
    let titled = ["Arena 2", "Type B", "2027"].map(|title| format!("{title}\n\n{GRID}").into());
    for form in saved_forms(GRID).into_iter().chain(titled) {
        assert_eq!(cave(form), cave(CONTEST));
    }
}

#[test]
fn a_damaged_grid_is_refused_with_the_place() {
    let refused = |from, to, expected| assert_refused(GRID.replace(from, to), "", expected);
    refused("width 5\n", "", "line 3, column 1: a MovingAI map begins with");
    refused("width 5", "width 99999", "from 1 to 16384, not 99999");
    refused("GS", "G+", "line 6, column 4: `+` is no MovingAI terrain");
    refused("GS", "G", "line 6, column 5: the row has 4 squares");
    refused("GS", "GSS", "line 6, column 6: the row has 6 squares");
    refused("height 3", "height 4", "too few rows");
    refused("height 3", "height 2", "line 7, column 1: too many rows");
    assert_refused("type octile\n", "", "ends in its header");
}

#[test]
fn a_place_that_is_missing_in_stone_or_off_the_map_is_refused() {
    assert_refused(GRID, "--target 3,1", "give --base X,Y");
    assert_refused(GRID, "--base 1,1", "give --target X,Y");
    assert_refused(CONTEST, "--base 0,0", "square 0,0 is stone");
    assert_refused(CONTEST, "--target -1,1", "-1,1 is not on the map, which goes from 0,0 to 4,2");
    assert_refused(CONTEST, "--target 3", "a column and a row");
}

#[test]
fn places_on_the_command_line_replace_the_maps_own() {
    let arguments = "verify maps/three-targets.txt - --json --base 2,1 --target 20,1 --target 3,1";
    let report = json(&lander().args(arguments.split(' ')).write_stdin("").assert().code(3));
    assert_eq!(report["missed_targets"].to_string(), "[[3,1],[20,1]]");
    assert_eq!(report["end_position"].to_string(), "[20,10]");
}

#[test]
fn every_colour_type_and_depth_is_laid_on_white() {
    use BitDepth::*;
    use ColorType::*;
    let check = |info: Info, stone_then_open: &[u16]| {
        let file = picture(info, [stone_then_open.to_vec()]);
        assert_eq!(cave(file), cave("2 1\n# \n"), "{stone_then_open:?}");
    };
    for depth in [One, Two, Four, Eight, Sixteen] {
        let half = 1 << (depth as u8 - 1);
        check(header(2, 1, Grayscale, depth), &[half - 1, half]);
    }
    for depth in [One, Two, Four, Eight] {
        let mut info = header(2, 1, Indexed, depth);
        (info.palette, info.trns) = (Some(vec![0; 6].into()), Some(vec![0].into()));
        check(info, &[1, 0]);
    }
    for (depth, unit) in [(Eight, 1), (Sixteen, 257)] {
        let scaled = |samples: &[u16]| samples.iter().map(|s| s * unit).collect::<Vec<_>>();
        check(header(2, 1, GrayscaleAlpha, depth), &scaled(&[0, 128, 0, 127]));
        check(header(2, 1, Rgb, depth), &scaled(&[255, 0, 255, 0, 255, 0]));
        check(header(2, 1, Rgba, depth), &scaled(&[255, 0, 0, 255, 255, 0, 0, 100]));
        let mut black_is_clear = header(2, 1, Rgb, depth);
        black_is_clear.trns = Some(vec![0; 6].into());
        check(black_is_clear, &[0, 0, 1, 0, 0, 0]);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_interlaced_picture_of_any_size_is_put_together(
        width in 1..20usize,
        height in 1..20usize,
        pixels in proptest::collection::vec(0..2u16, 400),
    ) {
        const PASSES: [&[u8; 8]; 8] = [
            b"16462646", b"77777777", b"56565656", b"77777777",
            b"36463646", b"77777777", b"56565656", b"77777777",
        ];
        let row = |pass, y: usize| -> Vec<u16> {
            (0..width).filter(|x| PASSES[y % 8][x % 8] == pass).map(|x| pixels[20 * y + x]).collect()
        };
        let rows = (b'1'..=b'7').flat_map(|pass| (0..height).map(move |y| row(pass, y)));
        let mut info = header(width as u32, height as u32, ColorType::Grayscale, BitDepth::One);
        info.interlaced = true;
        let cave = cave(picture(info, rows.filter(|row| !row.is_empty())));
        for square @ Square { x, y } in squares(&cave) {
            prop_assert_eq!(cave.is_open(square), pixels[(20 * y + x) as usize] == 1);
        }
    }
}

#[test]
fn a_picture_that_is_cut_anywhere_or_changed_before_its_end_mark_is_refused() {
    let whole = grey_picture();
    for at in 0..whole.len() {
        assert!(read_map(&whole[..at]).is_err(), "cut at {at}");
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        let is_end_mark = at >= whole.len() - END_MARK_BYTES;
        assert!(is_end_mark || read_map(&changed[..]).is_err(), "changed at {at}");
    }
    assert_refused(&whole[..50], "", "the PNG picture is cut off");
}

#[test]
fn a_bad_checksum_on_an_optional_chunk_or_the_end_mark_is_forgiven() {
    const HEADER_BYTES: usize = 33;
    let whole = grey_picture();
    for chunk in [b"\0\0\0\x04gAMA\0\0\xb1\x8fbad!", b"\0\0\0\x04tEXta\0bcbad!"] {
        for at in [HEADER_BYTES, whole.len() - END_MARK_BYTES] {
            assert_eq!(cave([&whole[..at], chunk, &whole[at..]].concat()), cave(CONTEST));
        }
    }
    assert_eq!(cave([&whole[..whole.len() - 4], b"bad!"].concat()), cave(CONTEST));
}

#[test]
fn a_palette_that_ends_within_a_colour_is_refused() {
    let mut info = header(2, 1, ColorType::Indexed, BitDepth::Eight);
    info.palette = Some(vec![0; 8].into());
    assert_refused(picture(info, [vec![0, 1]]), "", "its palette ends within a colour");
}

#[test]
fn a_size_beyond_the_limits_or_the_cap_is_refused_from_the_header() {
    let empty = |side| picture(header(side, side, ColorType::Rgba, BitDepth::Sixteen), []);
    assert_refused(empty(2_000_000_000), "", "from 1 to 16384");
    let grid = b"type octile\nheight 16384\nwidth 16384\nmap\n";
    for file in [&empty(16_384)[..], grid, b"16384 16384\n", b"P5 16384 16384 255\n"] {
        assert_refused(file, "--memory 32MiB", "more than the memory cap has room for");
    }
    assert!(read_map_within(CONTEST.as_bytes(), 2).is_ok());
    assert!(read_map_within(CONTEST.as_bytes(), 1).is_err());
}

#[test]
fn a_pgm_reads_the_same_in_either_form_and_at_any_depth() {
    let plain = "P2\n# By hand\n3 1 # wide\n255\n10 128\n32\n";
    let others: [&[u8]; 7] = [
        b"P2 3 1 1 0 1 0",
        b"P5\n# A comment\n3 1\n255\n\n\x80 ",
        b"P5\r\n3 1\r\n255\r\n\n\x80 \r\n",
        b"P5 3 1 255# white\n#\x80 ",
        b"P5 3 1 15 \x07\x08\x00",
        b"P5 3 1 1000 \x00\xff\x02\x00\x00\x00",
        b"P5 3 1 65535 \x7f\xff\x80\x00\x00\xff",
    ];
    for form in saved_forms(plain).into_iter().chain(others.map(Vec::from)) {
        assert_eq!(cave(form), cave("3 1\n# #\n"));
    }
    assert_eq!(cave(format!("P2 cave\n{CONTEST}")), cave(CONTEST));
}

#[test]
fn a_damaged_pgm_is_refused() {
    for (file, expected) in [
        ("P5 3 1 255 ab", "the PGM picture is cut off"),
        ("P2 3 1 255 0 0", "the PGM picture is cut off"),
        ("P5 3 1 255 abcd", "more than 3 by 1 pixels"),
        ("P2 3 1 9 0 10 0", "a pixel is 10, but its header has 9 for white"),
        ("P2 3 1 9 0 1.5 0", "`.` is no digit"),
        ("P2 3 1 0 0 0 0", "from 1 to 65535, not 0"),
        ("P5 99999999999999 1 255 ", "from 1 to 16384"),
        (&format!("P5 #{}", "a".repeat(2 << 20)), "goes beyond the limit"),
    ] {
        let refusal = read_map(file.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_file_of_another_planner_is_named() {
    for (file, expected) in [
        ("version 1\n0\thall.map\t9\t9\t1\t2\t3\t4\t2.8\n", "`hall.map --base 1,2 --target 3,4`"),
        ("voxel 9 9 9\n1 2 3\n", "a MovingAI map in three dimensions"),
        ("version 1\nhall.3dmap\n1 2 3 4 5 6 5.2 1.0\n", "list of problems in three dimensions"),
        ("dim: 2 4\ns..g\nxxxx\n", "this is a racetrack"),
        ("2,4\nS..F\n####\n", "this is a racetrack"),
        ("4\n2\nS  G\nXXXX\n", "this is a racetrack"),
        ("4\n2\n@__*\n####\n", "this is a racetrack"),
        ("# x_m, y_m, w_tr_right_m, w_tr_left_m\n0.0, 0.0, 1.1, 1.1\n", "a line round a racetrack"),
    ] {
        assert_refused(file, "", expected);
    }
    assert_eq!(cave("voxel 9 9 9\n4 1\nSO+G\n").open_squares(), 2);
}

#[test]
#[ignore = "reads ../shared"]
fn the_benchmark_grids_have_as_many_open_squares_as_dots() {
    for entry in fs::read_dir(shared("outside/movingai")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert_eq!(cave(&text).open_squares(), text.matches(['.', 'G', 'S']).count());
    }
}
