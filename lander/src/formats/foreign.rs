//! Files of other planners and programs, which people take for maps.

use super::error::Cause;
use super::pgm_rows::begins_with;
use super::size::is_number;
use super::title::OpeningLine;

/// A racetrack's marks for its start and its finish, in the common dialects.
const TRACK_ENDS: [[char; 2]; 4] = [['S', 'G'], ['S', 'F'], ['s', 'g'], ['@', '*']];
/// Its walls, its floor and its hazards.
const TRACK_GROUND: &str = "Xx#._oP";
/// With this many kinds of stone, a map is no racetrack.
pub(super) const TOO_MANY_FOR_A_TRACK: usize = TRACK_GROUND.len() + 2 * TRACK_ENDS.len() + 1;

/// What a file that begins so would be, if it is no contest map.
pub(super) fn identify(opening: &[OpeningLine]) -> Option<Cause> {
    let (first, second) = (&opening.first()?.text, opening.get(1).map_or("", |line| &line.text));
    let is_netpbm = |mark| begins_with(mark, format!("{first}\n").as_bytes());
    let is_size =
        |(rows, columns): (&str, &str)| is_number(rows.trim()) && is_number(columns.trim());
    let rows = || opening[1..].iter().flat_map(|line| line.text.chars());
    match first.split_whitespace().collect::<Vec<_>>()[..] {
        ["version", _] if second.ends_with(".3dmap") => Some(Cause::Voxels("list of problems")),
        ["version", _] => scenario(second),
        ["voxel", _, _, _] => Some(Cause::Voxels("map")),
        ["dim:", _, _] => Some(Cause::Racetrack),
        _ if first.split_once(',').is_some_and(is_size) && rows().all(is_of_tracks) => {
            Some(Cause::Racetrack)
        }
        _ if opening.iter().any(|line| line.text.contains("x_m") && line.text.contains("y_m")) => {
            Some(Cause::RaceLine)
        }
        _ if [b"P1", b"P3", b"P4", b"P6", b"P7"].into_iter().any(is_netpbm) => {
            Some(Cause::NeitherPgmNorPng)
        }
        _ => None,
    }
}

/// Some racetracks have the size and the rows of a contest map. They have these `stones`, and no marks.
pub(super) fn is_racetrack(stones: &[char]) -> bool {
    stones.iter().copied().all(is_of_tracks)
        && TRACK_ENDS.iter().any(|ends| ends.iter().all(|end| stones.contains(end)))
}

fn is_of_tracks(character: char) -> bool {
    TRACK_GROUND.contains(character) || TRACK_ENDS.as_flattened().contains(&character)
}

/// Turns the first problem of a MovingAI scenario into a command's words.
fn scenario(problem: &str) -> Option<Cause> {
    match &problem.split_whitespace().collect::<Vec<_>>()[..] {
        [_bucket, map @ .., _width, _height, x, y, to_x, to_y, _length] if !map.is_empty() => {
            let words = format!("{} --base {x},{y} --target {to_x},{to_y}", map.join(" "));
            Some(Cause::Scenario(words.replace(char::is_control, "")))
        }
        _ => None,
    }
}
