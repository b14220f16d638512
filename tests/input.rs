//! Maps and flights as people save them, and the faults that are refused.

use std::fs;
use std::io::{self, BufReader, Read};

use lander::formats::{Cause, MAX_FLIGHT_STEPS, read_flight, read_map};
use lander::world::{Flight, Mission, Square};
use proptest::prelude::*;

use crate::support::{lander, map_text, seeded, stderr, stdout};

const ROOM: &str = "6\n4\n######\n#O  +#\n#    #\n######\n";

fn mission(text: &str) -> Mission {
    text.parse().unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

fn stripped(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Checks the status, and that the message names the file and goes on with `expected`.
#[track_caller]
fn assert_refused(map: impl AsRef<[u8]>, flight: impl AsRef<[u8]>, expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map"), map).unwrap();
    fs::write(folder.path().join("flight"), flight).unwrap();
    let run = lander().current_dir(&folder).args(["verify", "map", "flight"]).assert().code(2);
    assert_eq!(stdout(&run), "");
    assert!(stderr(&run).starts_with(&format!("error: {expected}")), "{}", stderr(&run));
}

#[track_caller]
fn assert_map_refused(map: impl AsRef<[u8]>, expected: &str) {
    assert_refused(map, "0", &format!("map: {expected}"));
}

#[test]
fn a_map_gives_its_size_base_targets_and_stone() {
    let room = mission(ROOM);
    assert_eq!((room.cave().width(), room.cave().height()), (6, 4));
    assert_eq!(room.base(), Square { x: 1, y: 1 });
    assert_eq!(room.targets(), [Square { x: 4, y: 1 }]);
    assert_eq!(room.cave().open_squares(), 8);
}

#[test]
fn maps_as_people_save_them_give_the_same_mission() {
    for clean in [ROOM.to_owned(), map_text("no-border.txt"), map_text("three-targets.txt")] {
        let forms = [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            clean.trim_end_matches('\n').to_owned(),
            format!("\n \r\n\t\n{clean}"),
            format!("{clean}\n  \n\r\n\t"),
            format!("  {}", clean.replacen('\n', " \t\n ", 1)),
            clean.replacen('\n', " ", 1),
            clean.replace('\n', "  \n"),
            clean.replace(' ', "\u{a0}"),
            stripped(&clean),
            stripped(&clean) + "\n\n",
        ];
        let stones = ["█", "X", "o", "0", ".", "é", "🪨"].map(|stone| clean.replace('#', stone));
        for form in forms.iter().chain(&stones) {
            assert_eq!(mission(form), mission(&clean), "{form:?}");
        }
    }
}

#[test]
fn open_rows_stripped_to_empty_lines_are_open_at_the_top_middle_and_bottom() {
    let clean = "3\n6\n   \nO  \n   \n  +\n   \n   \n";
    assert_eq!(mission(&stripped(clean)), mission(clean));
    assert_eq!(mission("3\n2\nO +\n\n").cave().open_squares(), 6);
}

#[test]
fn missing_size_lines_get_the_numbers_to_add() {
    let without =
        |name, lines| -> String { map_text(name).split_inclusive('\n').skip(lines).collect() };
    let missing = "line 1, column 1: the size is missing: add the two lines";
    assert_map_refused(without("example.txt", 2), &format!("{missing} `37` and `12`"));
    assert_map_refused(without("no-border.txt", 2) + "\n", &format!("{missing} `12` and `4`"));
    assert_map_refused(
        without("example.txt", 1),
        "line 2, column 1: the size has only one number: the rows from here on need the two \
         lines `37` and `12`",
    );
}

#[test]
fn a_size_that_is_not_two_whole_numbers_is_quoted() {
    let expected = "line 1, column 1: expected the map's width and height as two whole numbers";
    for size in ["-6", "6.0", "6x4", "6 4 1", "My cave"] {
        assert_map_refused(ROOM.replacen('6', size, 1), &format!("{expected}, but found `{size}`"));
    }
}

#[test]
fn a_file_without_rows_is_refused() {
    assert_map_refused("", "the file is empty");
    assert_map_refused("6\n", "the file ends after the width");
    assert_map_refused("6\n4\n", "line 2, column 1: too few rows");
}

#[test]
fn a_row_longer_than_the_width_is_refused() {
    let map = ROOM.replace("+#", "+###");
    assert_map_refused(map, "line 4, column 7: the row has 8 squares, but the width is 6");
}

#[test]
fn too_few_rows_are_refused_even_if_empty_lines_follow() {
    let short = ROOM.replacen('4', "5", 1);
    assert_map_refused(
        &short,
        "line 6, column 1: too few rows: the height is 5, but the file ends after 4",
    );
    let empty_lines =
        "line 7, column 1: too few rows: the height is 5, but only empty lines follow row 4";
    assert_map_refused(short + "\n\n", empty_lines);
    assert_map_refused(map_text("no-border.txt").replacen('4', "5", 1) + "\n", empty_lines);
}

#[test]
fn too_many_rows_are_refused() {
    assert_map_refused(
        ROOM.replacen('4', "3", 1),
        "line 6, column 1: too many rows: the height is 3",
    );
    assert_map_refused(format!("{ROOM}\n\n#"), "line 9, column 1: too many rows");
}

#[test]
fn a_file_cut_off_in_its_last_row_is_refused() {
    let expected = "line 6, column 4: the file is cut off in its last row, after 3 of 6 squares";
    assert_map_refused(&ROOM[..ROOM.len() - 4], expected);
}

#[test]
fn no_truncated_map_passes_for_another_mission() {
    for name in ["example.txt", "no-border.txt", "three-targets.txt"] {
        for text in [map_text(name), stripped(&map_text(name))] {
            for accepted in (0..text.len()).filter_map(|end| text[..end].parse::<Mission>().ok()) {
                assert_eq!(accepted, mission(&text));
            }
        }
    }
}

#[test]
fn an_invisible_character_in_a_row_is_named() {
    assert_map_refused(ROOM.replace("O ", "O\t"), "line 4, column 3: a tab is invisible");
    for code in [0, 0x1b, 0x7f, 0xad, 0x301, 0x200b, 0x2028, 0x2800, 0x3164, 0xfe0f, 0xfeff] {
        let row = format!("O{}", char::from_u32(code).unwrap());
        let expected = format!("line 4, column 3: the character U+{code:04X} is invisible");
        assert_map_refused(ROOM.replace('#', "█").replace("O ", &row), &expected);
    }
}

#[test]
fn carriage_returns_alone_do_not_end_lines() {
    assert_map_refused(
        ROOM.replace('\n', "\r"),
        "line 1, column 2: a carriage return stands alone",
    );
}

#[test]
fn dots_for_the_floor_are_refused() {
    assert_map_refused(ROOM.replace(' ', "."), "line 4, column 3: the map has dots and no spaces");
}

#[test]
fn a_map_needs_one_base_and_a_target() {
    assert_map_refused(ROOM.replace('O', "o"), "there is no base");
    assert_map_refused(ROOM.replace('+', " "), "there is no target");
    let expected = "line 4, column 4: a second base: the first `O` is at line 4, column 2";
    assert_map_refused(ROOM.replace("O  ", "O O"), expected);
}

#[test]
fn a_map_without_marks_can_still_be_read() {
    let map = read_map("2 1\n  \n".as_bytes()).unwrap();
    assert_eq!((map.cave.open_squares(), map.base, map.targets), (2, None, vec![]));
}

#[test]
fn a_file_that_is_not_utf8_is_refused() {
    assert_map_refused(b"3\n1\nO+\xdb\n", "line 3, column 3: this is not UTF-8");
    let utf16 =
        format!("\u{feff}{ROOM}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_map_refused(&utf16, "line 1, column 1: this is not UTF-8");
    assert_refused(ROOM, b"12\xa03", "flight: line 1, column 3: this is not UTF-8");
    assert_refused(ROOM, b"12\xc2", "flight: line 1, column 3: this is not UTF-8");
}

#[test]
fn a_jpeg_is_told_to_be_a_png() {
    let expected = "this is not UTF-8 text: save a text map as UTF-8, and a picture as a PNG";
    assert_map_refused(b"\xff\xd8\xff\xe0\0\x10JFIF\0", &format!("line 1, column 1: {expected}"));
}

#[test]
fn a_side_may_reach_the_limit_and_not_pass_it() {
    assert_eq!(mission(&format!("16384 1\nO+{}", "🪨".repeat(16_382))).cave().width(), 16_384);
    assert_eq!(
        mission(&format!("1 16384\nO\n+\n{}", "#\n".repeat(16_382))).cave().height(),
        16_384
    );
    for side in ["0", "16385", "99999999999999999999999"] {
        let expected = "line 2, column 1: the width and the height must each be from 1 to 16384";
        assert_map_refused(format!("5\n{side}\n"), &format!("{expected}, not {side}"));
    }
}

#[test]
fn the_targets_may_reach_the_limit_and_not_pass_it() {
    let map = |targets| format!("16384 1\nO{}\n", "+".repeat(targets));
    assert_eq!(mission(&map(10_000)).targets().len(), 10_000);
    assert_map_refused(
        map(10_001),
        "line 2, column 10002: there are more targets than the limit of 10000",
    );
}

#[test]
fn endless_input_is_refused() {
    let endless =
        |start: &'static str, byte| BufReader::new(start.as_bytes().chain(io::repeat(byte)));
    let map = |start, byte| read_map(endless(start, byte)).unwrap_err().cause;
    assert!(matches!(map("", 0), Cause::LineTooLong));
    assert!(matches!(map("6 4\n", b'#'), Cause::LineTooLong));
    assert!(matches!(map("", b'\n'), Cause::TooMuchBlank));
    assert!(matches!(map(ROOM, b'\n'), Cause::TooMuchBlank));
    assert!(matches!(map("####\n", b'\n'), Cause::BadSize(_)));
    assert!(matches!(read_flight(endless("1", b' ')).unwrap_err().cause, Cause::TooMuchBlank));
}

#[test]
#[ignore = "reads a hundred million digits"]
fn an_endless_flight_is_refused_at_the_limit() {
    let error = read_flight(BufReader::new(io::repeat(b'0'))).unwrap_err();
    assert!(matches!(error.cause, Cause::FlightTooLong));
    assert_eq!(error.place.unwrap().column, MAX_FLIGHT_STEPS + 1);
}

#[test]
#[ignore = "reads tens of millions of digits"]
fn an_endless_flight_is_refused_when_memory_runs_out() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map"), ROOM).unwrap();
    for arguments in ["verify map -", "render map - -o flight.svg"] {
        let script = format!("ulimit -v 65536; yes 0000000000 | \"$0\" {arguments}");
        let mut shell = assert_cmd::Command::new("sh");
        shell.current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_lander")]);
        assert!(stderr(&shell.assert().code(2)).contains("memory cap has room for"));
    }
}

#[test]
fn a_flight_may_have_line_breaks_spaces_and_commas() {
    for text in ["01234567", "\u{feff}0123\r\n4567\r\n", " 0, 1,2 3\t4\u{a0}5\n\n6,7,"] {
        assert_eq!(text.parse::<Flight>().unwrap().to_string(), "01234567");
    }
}

#[test]
fn a_flight_with_anything_else_is_refused() {
    assert_refused(ROOM, "012\n348", "flight: line 2, column 3: `8` is no jet setting");
    assert_refused(ROOM, "\u{feff}1.0", "flight: line 1, column 2: `.` is no jet setting");
    assert_refused(ROOM, "1\0", "flight: line 1, column 2: the character U+0000 is no jet setting");
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_damage_to_a_map_makes_a_reader_panic(
        edits in prop::collection::vec(
            (0..ROOM.len(), prop::sample::select(&b"\0\t\r\n #O+.019\xe2\xff"[..])),
            1..6,
        ),
    ) {
        let mut bytes = ROOM.as_bytes().to_vec();
        for (place, byte) in edits {
            bytes[place] = byte;
        }
        let _ = read_map(&bytes[..]).map(|map| map.into_mission());
        let _ = read_flight(&bytes[..]);
    }
}
