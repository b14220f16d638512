use engine::Problem;

use super::{assert_refused, shared};
use crate::gradient::{report, spread};
use crate::world::{Colour, Ground, World};

const MEADOW: &str = include_str!("../../ant_gradient/meadow.world");

/// Only shortest ways can add up to the sum of the distances.
fn assert_every_way_home_is_shortest(text: &str) {
    let field = spread(&World::parse(text).unwrap(), Colour::Red).unwrap();
    let world = field.problem();
    let cells = world.places().filter(|&place| world.ground[place] != Ground::Rock);
    let mut sizes = vec![0; field.layer_sizes().len()];
    for way in cells.filter_map(|cell| field.path_from(&cell).unwrap()) {
        for [from, to] in way.states.array_windows() {
            let mut is_move = false;
            world.successors(from, |next, _| is_move |= next == *to);
            assert!(is_move);
        }
        sizes[way.cost as usize] += 1;
    }
    assert_eq!(sizes, field.layer_sizes());
}

#[test]
fn the_meadow_has_near_far_and_walled_in_food() {
    let report = report(MEADOW).unwrap();
    assert!(report.contains("food at 1,5, distance 3: "), "{report}");
    assert!(report.contains("food at 10,5: no way home"), "{report}");
    assert_every_way_home_is_shortest(MEADOW);
}

#[test]
fn odd_rows_sit_to_the_right_and_edges_do_not_wrap() {
    assert!(report("2\n2\n# +\n 1 #").unwrap().ends_with("food at 0,1, distance 1: 1,0"));
    assert!(report("2\n2\n+ #\n # 1").unwrap().ends_with("food at 1,1: no way home"));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}{}\r\n", MEADOW.replace('\n', "\r\n"))).unwrap();
    assert_eq!(crate::common::read_text(file.path(), report).unwrap(), report(MEADOW).unwrap());
}

#[test]
fn bad_input_is_explained() {
    for (text, complaint) in [
        ("", "the width is missing"),
        ("2\ntall", "line 2: \"tall\" is not a height"),
        ("2\n1\n+ x", "line 3: 'x'"),
        ("2\n1\n+ . .", "line 3: the width is 2, but the row has 3"),
        ("2\n2\n+ .", "the height is 2, but there are 1"),
        ("2\n1\n- .", "no red anthill"),
    ] {
        assert_refused(report(text), complaint);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_contests_worlds_have_their_reference_values() {
    for (name, expected) in [
        ("tiny", ["60", "60", "5", "108", "1"]),
        ("sample0", ["9150", "9094", "83", "336359", "29"]),
        ("sample1", ["9150", "9094", "90", "355830", "14"]),
    ] {
        let text = shared(&format!("{name}.world"));
        let report = report(&text).unwrap();
        let values = report.lines().take(5).filter_map(|line| line.rsplit(' ').next());
        assert_eq!(values.collect::<Vec<_>>(), expected);
        assert_every_way_home_is_shortest(&text);
    }
}
