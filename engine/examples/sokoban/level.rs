//! Reads one level of a collection in the usual text format (`.txt`, `.xsb`, `.sok`).
//!
//! | Square | | On a goal |
//! | --- | --- | --- |
//! | wall | `#` | |
//! | floor | space, `-` or `_` | `.` |
//! | box | `$` or `b` | `*` or `B` |
//! | pusher | `@` or `p` | `+` or `P` |
//!
//! A number repeats the next square, `|` ends a row, and `;` starts a comment. Lines that are no
//! rows, such as titles and notes, part the levels.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};

const FLOOR: &str = " -_\u{a0}";
const BOXES: &str = "$b*B";
const GOALS: &str = ".*B+P";
const PUSHERS: &str = "@p+P";
/// The most rows, and the most columns.
const MOST_ACROSS: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    row: usize,
    column: usize,
}

impl Place {
    /// To the left, up, to the right and down.
    pub fn neighbours(self) -> [Place; 4] {
        let Place { row, column } = self;
        [(row, column - 1), (row - 1, column), (row, column + 1), (row + 1, column)]
            .map(|(row, column)| Place { row, column })
    }
}

/// A level, without the scenery outside its walls.
pub struct Level {
    pub floor: BTreeSet<Place>,
    pub boxes: BTreeSet<Place>,
    pub goals: BTreeSet<Place>,
    pub pusher: Place,
}

struct Line {
    number: usize,
    text: String,
}

/// A square as the file has it.
struct Symbol {
    line: usize,
    letter: char,
}

impl Level {
    /// Level `number` of `collection`, counted from 1. Faults in the others do not matter.
    pub fn read(collection: impl BufRead, number: usize) -> Result<Level> {
        let lines = find_level(collection, number)?;
        let grid = parse_grid(&lines)?;
        let all = |letters: &str| -> BTreeSet<Place> {
            grid.keys().filter(|place| letters.contains(grid[place].letter)).copied().collect()
        };
        let (mut boxes, mut goals, pushers) = (all(BOXES), all(GOALS), all(PUSHERS));
        let level = format!("line {}: level {number}", lines[0].number);
        let [pusher] = Vec::from_iter(pushers.clone())[..] else {
            bail!("{level} must have one pusher (@), not {}", pushers.len())
        };
        let (box_count, goal_count) = (boxes.len(), goals.len());
        ensure!(box_count == goal_count, "{level} has {box_count} boxes, but {goal_count} goals");

        let mut floor = room_around(pusher, &grid)?;
        // Out of reach, a box on a goal is scenery. A box or a goal alone there still counts.
        floor.extend(boxes.symmetric_difference(&goals));
        boxes.retain(|place| floor.contains(place));
        goals.retain(|place| floor.contains(place));
        Ok(Level { floor, boxes, goals, pusher })
    }
}

fn find_level(collection: impl BufRead, wanted: usize) -> Result<Vec<Line>> {
    let (mut rows, mut levels, mut number) = (Vec::<Line>::new(), 0, 0);
    // An empty line ends the last level.
    for line in collection.lines().chain([Ok(String::new())]) {
        for text in line?.trim_end_matches('\r').split('\r') {
            number += 1;
            let text = text.split([';', '\x1a']).next().unwrap_or_default().trim_end();
            if is_row(text) {
                rows.push(Line { number, text: text.into() });
                continue;
            }
            // A banner of # signs is no level.
            if rows.iter().any(|row| is_squares(&row.text) && row.text.contains(is_piece)) {
                levels += 1;
                if levels == wanted {
                    return Ok(rows);
                }
            }
            rows.clear();
        }
    }
    bail!("there is no level {wanted}: the file has {levels}, counted from 1")
}

fn is_piece(letter: char) -> bool {
    [BOXES, GOALS, PUSHERS].iter().any(|letters| letters.contains(letter))
}

fn is_squares(text: &str) -> bool {
    text.chars().all(|c| is_piece(c) || FLOOR.contains(c) || "#0123456789|()\t".contains(c))
}

/// A row with a typing error between its walls is still one. Were it to part its level in two,
/// all later levels would get wrong numbers.
fn is_row(text: &str) -> bool {
    let is_walled = text.trim_start_matches(|c| FLOOR.contains(c)).starts_with('#');
    let is_numbered_title = text.ends_with(|c: char| c.is_ascii_digit());
    is_walled && text.ends_with('#') || is_squares(text) && text.contains('#') && !is_numbered_title
}

fn parse_grid(lines: &[Line]) -> Result<BTreeMap<Place, Symbol>> {
    let rows =
        lines.iter().flat_map(|line| line.text.split_terminator('|').map(move |r| (line, r)));
    let mut grid = BTreeMap::new();
    for ((&Line { number: line, .. }, text), row) in rows.zip(1..) {
        let (mut width, mut count) = (0, 0);
        for letter in text.chars() {
            if let Some(digit) = letter.to_digit(10) {
                count = (10 * count + digit as usize).min(MOST_ACROSS + 1);
                continue;
            }
            let is_square = letter == '#' || FLOOR.contains(letter) || is_piece(letter);
            ensure!(is_square, "line {line}: {letter:?} is none of the squares # @ + $ * . - _");
            for _ in 0..std::mem::take(&mut count).max(1) {
                width += 1;
                grid.insert(Place { row, column: width }, Symbol { line, letter });
            }
            let fits = row.max(width) <= MOST_ACROSS;
            ensure!(fits, "line {line}: a level may be {MOST_ACROSS} squares across at most");
        }
    }
    Ok(grid)
}

/// The squares that the pusher could walk to if there were no boxes.
fn room_around(pusher: Place, grid: &BTreeMap<Place, Symbol>) -> Result<BTreeSet<Place>> {
    let (mut room, mut open) = (BTreeSet::from([pusher]), vec![pusher]);
    while let Some(place) = open.pop() {
        let gap =
            || format!("line {}: a gap in the wall, at column {}", grid[&place].line, place.column);
        for next in place.neighbours() {
            if grid.get(&next).with_context(gap)?.letter != '#' && room.insert(next) {
                open.push(next);
            }
        }
    }
    Ok(room)
}
