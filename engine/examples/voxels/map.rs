//! Reads MovingAI's `.3dmap`: a line `voxel X Y Z` with the size, and a line `x y z` for each
//! blocked voxel, counted from 0.

use std::io::BufRead;

use anyhow::{Context, Result, anyhow, ensure};
use bitvec::vec::BitVec;
use engine::memory::{Budget, Reservation};

use super::space::{Cuboid, Vector};

/// A bound on a side, which leaves a [`Vector`] room for a move beyond it.
const LONGEST_SIDE: i16 = 30_000;

pub struct Map {
    pub voxels: Cuboid,
    blocked: BitVec,
    _memory: Reservation,
}

impl Map {
    pub fn read(text: impl BufRead, budget: &Budget) -> Result<Map> {
        let mut map: Option<Map> = None;
        for_each_line(text, |words| match (&mut map, words) {
            (None, [voxel, size @ ..]) if voxel.eq_ignore_ascii_case("voxel") => {
                map = Some(Map::empty(parse_vector(size)?, budget)?);
                Ok(())
            }
            (None, _) => Err(anyhow!("a map begins with \"voxel X Y Z\"")),
            (Some(map), _) => {
                let index = map.voxels.number(map.parse_voxel(words)?);
                map.blocked.set(index, true);
                Ok(())
            }
        })?;
        map.context("the file is empty")
    }

    fn empty(size: Vector, budget: &Budget) -> Result<Map> {
        let is_sound = size.iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        ensure!(is_sound, "each side must be from 1 to {LONGEST_SIDE}");
        let voxels = Cuboid { low: [0; 3], high: size.map(|side| side - 1) };
        let volume = voxels.volume();
        let _memory = budget.reserve(volume / 8).with_context(|| {
            format!("the map needs {} MiB; raise --memory", volume.div_ceil(8 << 20))
        })?;
        Ok(Map { voxels, blocked: BitVec::repeat(false, volume), _memory })
    }

    /// A voxel of this map.
    pub fn parse_voxel(&self, words: &[&str]) -> Result<Vector> {
        let voxel = parse_vector(words)?;
        let last = self.voxels.high;
        ensure!(
            self.voxels.contains(voxel),
            "{voxel:?} is outside the map, which ends at {last:?}"
        );
        Ok(voxel)
    }

    /// All that is outside the map is blocked.
    #[inline]
    pub fn is_open(&self, voxel: Vector) -> bool {
        self.voxels.contains(voxel) && !self.blocked[self.voxels.number(voxel)]
    }
}

/// Calls `parse` with the words of each line that has some. An error names the line.
pub fn for_each_line(
    text: impl BufRead,
    mut parse: impl FnMut(&[&str]) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    for line in text.lines() {
        // Some editors end a line with a lone CR, or a file with Ctrl-Z.
        for line in line?.trim_end_matches(['\r', '\x1a']).split('\r') {
            number += 1;
            let words: Vec<&str> = line.split_whitespace().collect();
            if !words.is_empty() {
                parse(&words).with_context(|| format!("line {number}"))?;
            }
        }
    }
    Ok(())
}

fn parse_vector(words: &[&str]) -> Result<Vector> {
    let number = |word: &str| {
        word.parse().map_err(|_| anyhow!("{word:?} is not a whole number up to {LONGEST_SIDE}"))
    };
    match words {
        [x, y, z] => Ok([number(x)?, number(y)?, number(z)?]),
        _ => Err(anyhow!("there must be 3 numbers, not {}", words.len())),
    }
}
