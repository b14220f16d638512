//! Maps and flights as people save them, and the faults that are refused.

use std::fs;
use std::io::{self, BufReader, Read};

use lander::formats::{Cause, MAX_FLIGHT_STEPS, PlainText, read_flight, read_map, read_map_within};
use lander::world::{Flight, Mission, Square};
use proptest::prelude::*;

use crate::support::{lander, map_text, seeded, squares, stderr, stdout};

const ROOM: &str = "6\n4\n######\n#O  +#\n#    #\n######\n";

fn mission(text: &str) -> Mission {
    text.parse().unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

fn stripped(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// The same text in the encodings, and with the line ends and last bytes, that people save.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(to_bytes).collect()
    };
    vec![
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        format!("{windows}\x1a").into(),
        format!("{text}\x1a\x1a\n").into(),
        format!("{}\x1a", text.trim_end_matches('\n')).into(),
    ]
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
    for size in ["-6", "6.0", "6x4", "6 4 1"] {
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
fn every_saved_form_gives_the_same_map_and_flight() {
    for clean in [ROOM.replace('#', "█"), stripped(&map_text("no-border.txt"))] {
        for form in saved_forms(&clean) {
            assert_eq!(read_map(&form[..]).unwrap().into_mission().unwrap(), mission(&clean));
        }
    }
    for form in saved_forms("0123\n4567\n") {
        assert_eq!(read_flight(&form[..]).unwrap().to_string(), "01234567");
    }
    assert_refused(ROOM, "01\r\r238", "flight: line 3, column 3: `8` is no jet setting");
    assert_refused(ROOM, "01\x1a23", "flight: line 1, column 3: the character U+001A");
}

#[test]
fn every_saved_form_of_a_trace_gives_the_same_chart() {
    let folder = tempfile::tempdir().unwrap();
    let chart = |trace: &[u8]| {
        let arguments = ["sweep", "--draw-trace", "-", "--chart", "chart.svg"];
        lander().current_dir(&folder).args(arguments).write_stdin(trace).assert().success();
        fs::read_to_string(folder.path().join("chart.svg")).unwrap()
    };
    let clean = "seconds,resident_bytes,spilled_bytes,frontier_bytes\n0,9,0,1\n2,8000000,5,700\n";
    let expected = chart(clean.as_bytes());
    for form in saved_forms(clean).into_iter().chain([format!("Run 2, \"old\n\n{clean}").into()]) {
        assert_eq!(chart(&form), expected);
    }
}

#[test]
fn line_ends_and_characters_are_whole_at_any_offset_in_a_long_file() {
    for offset in 0..9 {
        let text = " ".repeat(offset) + &"1\u{3000}\n\n".repeat(40_000) + "2\n";
        for form in saved_forms(&text) {
            let plain = io::read_to_string(PlainText::new(&form[..])).unwrap();
            assert!(plain.trim_end() == text.trim_end());
            assert_eq!(read_flight(&form[..]).unwrap().to_string().len(), 40_001);
        }
    }
}

#[test]
fn utf16_that_is_cut_in_its_last_square_is_refused() {
    for width in 3..40 {
        let whole = &saved_forms(&format!("{width} 1\n{:width$}", "O+"))[0];
        let error = read_map(&whole[..whole.len() - 1]).unwrap_err();
        assert_eq!(error.place.unwrap().column, width);
    }
}

#[test]
fn a_title_above_a_map_is_skipped() {
    for title in ["My cave", "Level 12", "6 by 4", "# O + 3", "Type A", "Cave\n====\n", "洞"] {
        assert_eq!(mission(&format!("{title}\n{ROOM}")), mission(ROOM), "{title}");
    }
    assert_eq!(mission(&ROOM.replacen("######", "type", 1)).cave().open_squares(), 10);
    assert_map_refused(format!("Cave\n{ROOM}#"), "line 8, column 1: too many rows");
}

#[test]
fn a_title_never_passes_for_a_size_or_a_row() {
    let missing = "line 2, column 1: the size is missing: add the two lines `6` and `4`";
    assert_map_refused(ROOM.replace("6\n4", "My long cave"), missing);
    assert_map_refused(ROOM.replace("6\n4", "Cave 6 4"), missing);
    assert_map_refused(ROOM.replace('6', "Cave 6"), "line 3, column 1: the size has only one");
    assert_map_refused("P1\n2 1\n0 1\n", "this picture is neither a PGM nor a PNG");
    let third = "line 3, column 1: a third number follows the width and the height";
    for map in [format!("2027\n{ROOM}"), format!("2027\n{ROOM}\n"), format!("1\n{ROOM}")] {
        assert_map_refused(map, third);
    }
    assert_map_refused("12\n3\n2\nO +\n###\n", third);
    assert_map_refused("12\n3 1\nO +\n", "line 2, column 1: a third number");
    assert_eq!(mission("3 2\n11\nO +\n"), mission("3 2\n##\nO +\n"));
}

#[test]
fn a_title_above_a_flight_adds_no_steps_and_hides_none() {
    for title in ["Best flight", "Flight of 2027-01-01", "map3.txt\n---\n", "# 61 steps"] {
        let flight: Flight = format!("{title}\n22\n30\n").parse().unwrap();
        assert_eq!(flight.to_string(), "2230", "{title}");
    }
    for line in ["Flight 2", "jets: 2230", "jets=2,2", "jets 2230.", "61 steps"] {
        let expected = "flight: line 1, column 1: the digits in this line could be steps";
        assert_refused(ROOM, format!("{line}\n44\n"), expected);
    }
    assert_refused(ROOM, "O2230\n44\n", "flight: line 1, column 1: `O` is no jet setting");
    assert_refused(ROOM, "no flight\n", "flight: line 1, column 1: `n` is no jet setting");
    assert_refused(ROOM, "Best\n22\nor\n30", "flight: line 3, column 1: `o` is no jet setting");
}

#[test]
fn other_characters_for_the_floor_are_named() {
    for floor in ["_", "-", ",", "0", "•", "░", "＿"] {
        let expected = format!("line 4, column 3: `{floor}` is probably meant as floor");
        assert_map_refused(ROOM.replace(' ', floor), &expected);
    }
    assert_map_refused("4 2\n____\nO##+\n", "line 2, column 1: `_` is probably");
    assert_map_refused("6 2\n  ####\n #O_+#\n", "line 3, column 4: `_` is probably");
}

#[test]
fn a_character_that_looks_like_a_mark_is_named() {
    for twin in ['＋', '➕', 'Ｏ', '\u{41e}', '\u{39f}'] {
        let expected = format!("line 5, column 2: `{twin}` (U+{:04X}) looks like", twin as u32);
        assert_map_refused(ROOM.replace("#    #", &format!("#{twin}   #")), &expected);
    }
    for ring in ['o', '0', '○'] {
        let expected = format!("line 4, column 2: `{ring}` (U+{:04X}) looks like `O`", ring as u32);
        assert_map_refused(ROOM.replace('O', &ring.to_string()), &expected);
    }
}

#[test]
fn lookalikes_that_are_plainly_stone_stay_stone() {
    let pillar = ROOM.replace("#    #", "# #  #");
    for stone in ["_", "-", "░", "o", "0", "○", "┼"] {
        assert_eq!(mission(&ROOM.replace("#    #", &format!("# {stone}  #"))), mission(&pillar));
    }
    for stone in ["_", "░", "＋", "Ｏ"] {
        assert_eq!(mission(&pillar.replace('#', stone)), mission(&pillar));
    }
    assert_eq!(mission("4 3\n----\n|O+|\n----\n"), mission("4 3\n####\n#O+#\n####\n"));
    assert_eq!(read_map("3 1\no o\n".as_bytes()).unwrap().cave.open_squares(), 1);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs `ulimit -v`")]
fn a_map_that_the_system_has_no_memory_for_is_refused() {
    // The lowest of these limits under which the program starts leaves no room for 32 MiB.
    let verify = |mebibytes: u32, map: &str| {
        let script = format!("ulimit -v {}; exec \"$0\" verify - /dev/null", mebibytes << 10);
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_lander")]).write_stdin(map).assert()
    };
    let starts = |&limit: &u32| verify(limit, ROOM).get_output().status.code() == Some(3);
    let run = verify((16..1024).step_by(16).find(starts).unwrap(), "16384 16384\n").code(2);
    assert!(stderr(&run).contains("takes 32.0 MiB"), "{}", stderr(&run));
}

#[test]
fn dots_for_the_floor_are_refused() {
    assert_map_refused(ROOM.replace(' ', "."), "line 4, column 3: the map has dots and no spaces");
}

#[test]
fn a_map_needs_one_base_and_a_target() {
    assert_map_refused(ROOM.replace('O', " "), "there is no base");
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
    assert!(matches!(map("", b'\r'), Cause::TooMuchBlank));
    assert!(matches!(map(ROOM, 0x1a), Cause::LineTooLong));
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
#[cfg(target_os = "linux")]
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

/// A sample file with some stretches replaced by pieces that mean something to a reader.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let grid = "Arena\ntype octile\nheight 2\nwidth 3\nmap\n@.G\nT..\n";
    let samples =
        [ROOM, grid, "Best\n2, 2\n30\n"].map(|text| [saved_forms(text), vec![text.into()]]);
    let pieces = "|\0|\t|\r|\n| |#|O|+|.|_|0|1|9|16384|＋|█|\u{feff}|\x1a|type ".split('|');
    let pieces: Vec<&[u8]> = pieces.map(str::as_bytes).chain([&b"\xe2"[..], b"\xff"]).collect();
    let edit = (any::<prop::sample::Index>(), 0..4usize, prop::sample::select(pieces));
    let sample = prop::sample::select(samples.concat().concat());
    (sample, prop::collection::vec(edit, 1..6)).prop_map(|(mut file, edits)| {
        for (place, length, piece) in edits {
            let start = place.index(file.len() + 1);
            file.splice(start..file.len().min(start + length), piece.iter().copied());
        }
        file
    })
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_damage_makes_a_reader_panic_or_pass_its_limit(file in damaged_file()) {
        if let Ok(map) = read_map_within(&file[..], 64) {
            prop_assert!(map.cave.width() * map.cave.height() <= 8 * 64);
            prop_assert!(map.base.iter().chain(&map.targets).all(|&mark| map.cave.is_open(mark)));
        }
        let _ = read_flight(&file[..]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_square_of_rows_of_any_width_is_read(
        width in 1..200usize,
        open in prop::collection::vec(any::<bool>(), 600),
    ) {
        let open = &open[..3 * width];
        let draw = |row: &[bool]| -> String {
            row.iter().map(|&is_open| if is_open { ' ' } else { '#' }).chain(['\n']).collect()
        };
        let text = format!("{width} 3\n{}", open.chunks(width).map(draw).collect::<String>());
        let cave = read_map(text.as_bytes()).unwrap().cave;
        let read = squares(&cave).into_iter().map(|square| cave.is_open(square));
        prop_assert_eq!(read.collect::<Vec<_>>(), open);
    }
}
