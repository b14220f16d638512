//! Characters that would be stone, but are probably meant as floor or as a mark.

use super::error::{Cause, InputError, Place};
use super::foreign::{TOO_MANY_FOR_A_TRACK, is_racetrack};
use super::map::Map;
use crate::world::Square;

/// What other programs draw their floor with.
const DOTS: &str = ".·";
const FLOORS: &str = "_-0,'`~‐‑‒–—―−＿－．，０•∙⋅‧・･․…˙◦▫□◻⬜░▒";
/// Hard to tell from the marks.
const BASES: &str = "ＯОΟՕⵔꓳ𝐎𝑂𝖮𝙾";
const TARGETS: &str = "＋﹢⁺₊˖ᐩ﬩➕✚✛✙✜🞡🞢🞣🞤";
/// Plainly not `O`, and so fit for stone, but written in its place by mistake.
const RINGS: &str = "o0ｏ０оοØ〇○◯⭕Ⓞ";

/// What the rows so far say about a map's stone.
#[derive(Default)]
pub(super) struct Lookalikes {
    /// The character that fills the top row.
    pub wall: Option<char>,
    /// Whether a space stands left of something drawn.
    pub has_inner_spaces: bool,
    /// Whether one also stands right of something drawn, and so is no mere margin.
    pub has_enclosed_spaces: bool,
    floor: Option<(char, Place)>,
    floor_in_wall: Option<(char, Place)>,
    ring: Option<(char, Place)>,
    rings: usize,
    /// The first few kinds.
    stones: Vec<char>,
}

impl Lookalikes {
    /// Takes note of a stone. Returns whether others of its kind can pass unseen.
    pub fn note(&mut self, stone: char, place: Place) -> Result<bool, Cause> {
        if self.stones.len() < TOO_MANY_FOR_A_TRACK && !self.stones.contains(&stone) {
            self.stones.push(stone);
        }
        let is_wall = self.wall == Some(stone);
        for (twins, mark) in [(BASES, 'O'), (TARGETS, '+')] {
            if !is_wall && twins.contains(stone) {
                return Err(Cause::MarkLookalike { found: stone, mark });
            }
        }
        if DOTS.contains(stone) || FLOORS.contains(stone) {
            let is_excused = is_wall && !DOTS.contains(stone);
            let first = if is_excused { &mut self.floor_in_wall } else { &mut self.floor };
            first.get_or_insert((stone, place));
        }
        if RINGS.contains(stone) {
            self.ring = Some((stone, place));
            self.rings += 1;
            return Ok(self.rings > 1);
        }
        Ok(true)
    }

    /// Refuses a whole map that is probably not what its author meant.
    pub fn check(&self, map: &Map) -> Result<(), InputError> {
        if map.base.is_none() && map.targets.is_empty() && is_racetrack(&self.stones) {
            return Err(Cause::Racetrack.into());
        }
        if let (Some((found, place)), 1, None) = (self.ring, self.rings, map.base) {
            return Err(Cause::MarkLookalike { found, mark: 'O' }.at(place));
        }
        let is_walled_in =
            |mark: &Square| !mark.neighbours().iter().any(|&at| map.cave.is_open(at));
        let floor = if self.has_enclosed_spaces {
            None
        } else if map.base.iter().chain(&map.targets).any(is_walled_in) {
            self.floor.or(self.floor_in_wall)
        } else {
            self.floor.filter(|_| !self.has_inner_spaces)
        };
        match floor {
            Some((dot, place)) if DOTS.contains(dot) => Err(Cause::DottedFloor.at(place)),
            Some((found, place)) => Err(Cause::FloorLookalike(found).at(place)),
            None => Ok(()),
        }
    }
}
