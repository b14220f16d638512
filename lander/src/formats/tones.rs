//! The distinct tones of a picture, apart from its noise and its soft edges.

use std::cmp::Ordering;
use std::{fmt, mem};

use itertools::izip;

const TONES: usize = 256;
/// Tones this near to each other are counted together, which smooths noise.
const BLUR: usize = 4;
/// Tones this near to each other may be noise on one tone.
const REACH: usize = 16;
/// The same in a picture of up to three tones, which has no noise to speak of.
const CLEAN_REACH: usize = BLUR;
/// Between distinct tones lies one that is this many times rarer than the lesser.
const DIP: u64 = 8;
/// The usual threshold, and the least opacity that does not count as transparent.
pub(super) const HALF: u8 = 128;
/// A patch this much darker than the floor is a shade on it.
const SHADE: usize = 32;
/// A large area has this many pixels, and a hundredth of the picture.
pub(super) const LARGE_PIXELS: u64 = 16;

/// Some pixels of a picture, among all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub(super) pixels: u64,
    pub(super) all: u64,
}

impl Share {
    pub(super) fn is_large(self) -> bool {
        self.pixels >= LARGE_PIXELS.max(self.all / 100)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match 100 * self.pixels / self.all.max(1) {
            0 => write!(f, "under 1% of the picture"),
            percent => write!(f, "about {percent}% of the picture"),
        }
    }
}

/// The pixels of one distinct tone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub tone: u8,
    pub share: Share,
}

/// Counts the tones of the pixels that lie on no slope. An anti-aliased or blurred edge is a slope,
/// and neither a patch nor a thin line is.
pub(super) struct Census {
    level: [u64; TONES],
    /// The pixels with no stone beside them, by the lightest tone that is.
    patches: [u64; TONES],
    all: u64,
    above: Vec<u8>,
    /// Counted once the row below it is known.
    waiting: Vec<u8>,
}

impl Census {
    pub fn new() -> Census {
        Census {
            level: [0; TONES],
            patches: [0; TONES],
            all: 0,
            above: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Adds a row below the last one, or as the `first` of a picture of any width.
    pub fn push(&mut self, row: Vec<u8>, first: bool) {
        if first {
            self.count_waiting(&[]);
            self.waiting.clear();
        }
        self.count_waiting(&row);
        self.above = mem::replace(&mut self.waiting, row);
    }

    /// A row beyond the picture's edge is empty.
    fn count_waiting(&mut self, below: &[u8]) {
        let row = &self.waiting[..];
        let Some(last) = row.len().checked_sub(1) else { return };
        let [left, right] = [(0, last.min(1)), (last, last.saturating_sub(1))]
            .map(|(edge, inner)| [beyond(row[edge], row[inner])]);
        let padded = [&left, row, &right].concat();
        let [above, below] =
            [(&self.above[..], below), (below, &self.above)].map(|rows| match rows {
                ([], []) => row.to_vec(),
                ([], inner) => {
                    row.iter().zip(inner).map(|(&edge, &inner)| beyond(edge, inner)).collect()
                }
                (neighbour, _) => neighbour.to_vec(),
            });
        // No branches, so that this works on many pixels at once.
        let is_between = |a: u8, tone: u8, b: u8| (a.min(b) < tone) & (tone < a.max(b));
        let crosses = || izip!(row, &padded, &padded[2..], &above, &below);
        let level = crosses().map(|(&tone, &left, &right, &above, &below)| {
            (tone, is_between(left, tone, right) | is_between(above, tone, below))
        });
        let patches = crosses().map(|(&tone, &left, &right, &above, &below)| {
            let darkest = tone.min(left).min(right).min(above).min(below);
            (tone.max(left).max(right).max(above).max(below), darkest < HALF)
        });
        tally(&mut self.level, level);
        tally(&mut self.patches, patches);
        self.all += row.len() as u64;
    }

    /// Counts the last row.
    pub fn finish(&mut self) {
        self.push(Vec::new(), true);
    }

    /// The open patches that are well below the floor's tone, if they are large. Unlike an [`Area`],
    /// they may shade into it.
    pub fn shade(&self) -> Option<Area> {
        let share = |tones: &[u64]| Share { pixels: tones.iter().sum(), all: self.all };
        let floor = (0..TONES).rfind(|&tone| share(&self.patches[tone..]).is_large())?;
        let tone = floor.checked_sub(SHADE)?;
        Some(Area { tone: tone as u8, share: share(&self.patches[..tone]) })
            .filter(|area| area.share.is_large())
    }

    /// The distinct tones, darkest first.
    pub fn areas(&self) -> Vec<Area> {
        let around = |tone: usize, reach| tone.saturating_sub(reach)..TONES.min(tone + reach + 1);
        let pixels = |tone, reach| self.level[around(tone, reach)].iter().sum::<u64>();
        // The second number puts a peak on its commonest tone.
        let height = |tone| (pixels(tone, BLUR), self.level[tone], tone);
        let kinds = self.level.iter().filter(|&&count| count > 0).count() as u64;
        let reach = if kinds <= 3 { CLEAN_REACH } else { REACH };
        // The more tones a picture has, the more of its pixels stray by chance.
        let strays = kinds / 4;
        let is_peak = |&tone: &usize| {
            let is_apart = |other: &usize| {
                other.abs_diff(tone) > reach && DIP * height(*other).0 < height(tone).0
            };
            let darker = (0..tone).rev().take_while(|other| !is_apart(other));
            let lighter = (tone + 1..TONES).take_while(|other| !is_apart(other));
            height(tone).0 > strays
                && darker.chain(lighter).all(|other| height(other) < height(tone))
        };
        let area = |tone| Area {
            tone: tone as u8,
            share: Share { pixels: pixels(tone, reach / 2), all: self.all },
        };
        (0..TONES).filter(is_peak).map(area).collect()
    }
}

/// Counts each tone that is not marked as left out.
fn tally(counts: &mut [u64; TONES], tones: impl Iterator<Item = (u8, bool)>) {
    let tones: Vec<u16> =
        tones.map(|(tone, is_left_out)| u16::from(tone) | u16::from(is_left_out) << 8).collect();
    for run in tones.chunk_by(u16::eq) {
        if let Some(count) = counts.get_mut(usize::from(run[0])) {
            *count += run.len() as u64;
        }
    }
}

/// A tone outside the picture that carries on any slope at its edge.
fn beyond(edge: u8, inner: u8) -> u8 {
    match edge.cmp(&inner) {
        Ordering::Less => 0,
        Ordering::Equal => edge,
        Ordering::Greater => u8::MAX,
    }
}
