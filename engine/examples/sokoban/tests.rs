use std::collections::BTreeSet;

use super::*;
use level::Place;

const LEVELS: &str = include_str!("levels.sok");

fn solved(text: &str, number: usize) -> Result<String> {
    solve(&Level::read(text.as_bytes(), number)?, &Run::default())
}

/// The game once more, with no dead squares, bits or bounds.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Plain {
    pusher: Place,
    boxes: BTreeSet<Place>,
}

impl Plain {
    fn start(level: &Level) -> Plain {
        Plain { pusher: level.pusher, boxes: level.boxes.clone() }
    }

    fn after(mut self, letter: char, level: &Level) -> Option<Plain> {
        let direction = "lurd".find(letter.to_ascii_lowercase())?;
        self.pusher = *level.floor.get(&self.pusher.neighbours()[direction])?;
        let beyond = self.pusher.neighbours()[direction];
        let is_legal = match self.boxes.remove(&self.pusher) {
            true => {
                letter.is_uppercase() && level.floor.contains(&beyond) && self.boxes.insert(beyond)
            }
            false => letter.is_lowercase(),
        };
        is_legal.then_some(self)
    }
}

fn replays(solution: &str, level: &Level) -> bool {
    let end =
        solution.chars().try_fold(Plain::start(level), |now, letter| now.after(letter, level));
    end.is_some_and(|end| end.boxes == level.goals)
}

#[test]
fn solutions_replay_and_are_as_short_as_breadth_first_search_finds() {
    for number in [1, 2] {
        let level = Level::read(LEVELS.as_bytes(), number).unwrap();
        let moves = |now: &Plain| {
            Vec::from_iter(
                "lurdLURD".chars().filter_map(|letter| now.clone().after(letter, &level)),
            )
        };
        let is_won = |now: &Plain| now.boxes == level.goals;
        let shortest = pathfinding::prelude::bfs(&Plain::start(&level), moves, is_won).unwrap();
        let solution = solved(LEVELS, number).unwrap();
        assert!(replays(&solution, &level), "{solution}");
        assert_eq!(solution.len(), shortest.len() - 1);
    }
}

#[test]
fn the_ways_to_write_a_level_read_the_same() {
    let plain = "#####\n#@  #\n# $ ##\n#  . #\n######";
    let solution = solved(plain, 1).unwrap();
    for text in [
        plain.replace(' ', "-"),
        plain.replace(' ', "_").replace('@', "p").replace('$', "b"),
        plain.replace('\n', " \r\n"),
        plain.replace('\n', "\r"),
        format!("##########\n# Bob's. #\n##########\n\n#1\n{plain} ; easy\nAuthor: a@b.c"),
        "5#|#@2-#|#-$-2#|\n#2-.-#|6#".into(),
    ] {
        assert_eq!(solved(&text, 1).unwrap(), solution, "{text}");
    }
}

#[test]
fn utf_16_and_latin_1_files_read_the_same() {
    let text = "; Größe\n#####\n#@$.#\n#####";
    let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    for bytes in [utf_16, latin_1, "\u{feff}#####\n#@$.#\n#####".into()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let options = Options::parse_from(["sokoban".as_ref(), file.path()]);
        assert_eq!(answer(&options).unwrap(), "1 moves\nR");
    }
}

#[test]
fn halls_of_every_size_are_solved_or_refused() {
    let hall = |side: usize| {
        let rows = format!("#{side}-#|").repeat(side);
        format!("{0}#|{rows}#@${1}-.#|{0}#", side + 2, side - 3)
    };
    for side in [5, 14, 40] {
        assert_eq!(solved(&hall(side), 1).unwrap(), "R".repeat(side - 2));
    }
    assert!(solved(&hall(60), 1).unwrap_err().to_string().contains("more than 2048 squares"));
}

#[test]
fn a_bad_level_is_refused_with_its_cause_and_spoils_no_other() {
    for (text, cause) in [
        ("#####\n#@$.#\n# x #\n#####", "line 3: 'x'"),
        ("#####\n# $.#\n#####", "line 1: level 1 must have one pusher (@), not 0"),
        ("######\n#@$$.#\n######", "2 boxes, but 1 goals"),
        ("#####\n#@$.#\n## ##", "line 3: a gap in the wall, at column 3"),
        ("#####\n#@$.#\n99999999999999999999#", "line 3: a level may be 128"),
        ("#####\n#$@.#\n#####", "no solution"),
        ("#######\n#@$$..#\n#######", "no solution"),
        ("#########\n#@$.#$.##\n#########", "no solution"),
    ] {
        let text = format!("{text}\n\n#######\n#@$.#*#\n#######");
        let error = solved(&text, 1).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(solved(&text, 2).unwrap(), "R");
        assert!(solved(&text, 3).unwrap_err().to_string().contains("the file has 2"));
    }
}

#[test]
#[ignore = "reads ../shared"]
fn microban_has_its_listed_moves_at_full_size() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/outside/sokoban");
    let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let (levels, listed) = (read("Microban.txt"), read("microban_moves.txt"));
    let listed: Vec<_> = listed.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(listed.len(), 149);
    for (number, moves) in listed.into_iter().filter_map(|line| line.split_once(' ')) {
        let level = Level::read(levels.as_bytes(), number.parse().unwrap()).unwrap();
        let solution = solve(&level, &Run::default()).unwrap();
        assert_eq!(solution.len().to_string(), moves, "level {number}");
        assert!(replays(&solution, &level), "level {number}");
    }
}
