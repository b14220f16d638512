//! Which states are expanded together, and in what order.
//!
//! Every choice here follows from counts that the threads and the budget cannot change.

use serde::{Deserialize, Serialize};

use crate::{Cost, DEAD_END};

/// A state that is this many bands ahead waits in a wider one, as in a radix heap.
const NEAR_BANDS: Cost = 16;
/// Bands get wider while most moves cross this many.
const FEW_BANDS: Cost = 4;
/// Ranks tell remaining costs apart by this many leading bits.
const RANK_BITS: u32 = 5;
/// The rank of every remaining cost but 0, while ties hardly matter.
const UNRANKED: u32 = 1;
/// A band is large once it has this share of all expansions.
const LARGE_SHARE: u64 = 8;
/// A round takes this many records at least, and this share of those that have been expanded since
/// the search last came nearer to a goal. So it dives across a plateau, and widens when it is stuck.
const LEAST_ROUND: u64 = 16;
const STUCK_SHARE: u64 = 16;
const MOST_PARTS: u64 = 16;

/// The name of a bucket. The least is taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    /// The least estimated total cost in its band.
    pub floor: Cost,
    /// In one word, which is quick to hash: the band's width, which counts down; a *rank* that rises
    /// with the remaining cost; and 0, unless it is a part of a bucket that was too large.
    order: u32,
}

impl Key {
    #[inline(always)]
    fn new(floor: Cost, width: u8, rank: u32) -> Key {
        Key { floor, order: u32::from(!width) << 24 | rank << 8 }
    }

    pub fn part(self, part: usize) -> Key {
        Key { order: self.order | (part as u32 + 1), ..self }
    }

    fn width(self) -> u8 {
        !(self.order >> 24) as u8
    }

    fn rank(self) -> u32 {
        self.order >> 8 & 0xffff
    }

    fn is_whole(self) -> bool {
        self.order as u8 == 0
    }
}

/// What a round does with its bucket.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Queues its records again, in narrower bands.
    Refine,
    /// Cuts it into so many parts.
    Split(usize),
    Expand,
}

/// What has happened in a round.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub expanded: u64,
    /// Those of them that had been expanded at a higher cost.
    pub reopened: u64,
    /// The records queued above the floor, and those of them that are more than a few bands above.
    later: u64,
    far: u64,
    least_remaining: Cost,
    /// The least estimate that the limit has shut out.
    pub shut_out: Option<Cost>,
    /// The cost and the record of the best goal.
    pub goal: Option<(Cost, Vec<u8>)>,
}

impl Default for Tally {
    fn default() -> Tally {
        let (expanded, reopened, later, far, shut_out, goal) = Default::default();
        Tally { expanded, reopened, later, far, least_remaining: DEAD_END, shut_out, goal }
    }
}

impl Tally {
    #[cold]
    pub fn meet_goal(&mut self, cost: Cost, record: &[u8]) {
        self.add(Tally { goal: Some((cost, record.to_vec())), ..Tally::default() });
    }

    #[inline]
    pub fn add(&mut self, other: Tally) {
        self.expanded += other.expanded;
        self.reopened += other.reopened;
        self.later += other.later;
        self.far += other.far;
        self.least_remaining = self.least_remaining.min(other.least_remaining);
        self.shut_out = self.shut_out.into_iter().chain(other.shut_out).min();
        if let Some(goal) = other.goal {
            self.goal = self.goal.take().into_iter().chain([goal]).min();
        }
    }
}

/// Estimates within a *band* count as equal. Bands are 1 wide, unless costs vary so much that a
/// round would have few states. A wider band costs some states a second expansion.
#[derive(Serialize, Deserialize)]
pub struct Schedule {
    /// No path costs less, unless it has been found.
    pub floor: Cost,
    /// The logarithm of a band's width.
    width: u8,
    /// Only estimates below this are wanted.
    pub limit: Cost,
    /// Of all rounds, and of those since the band began or its width changed.
    pub total: Tally,
    band: Tally,
    expanded_when_nearest: u64,
    expanded_before_band: u64,
    /// Ties matter only in the last band, so they are broken only in large ones. The rest have larger rounds.
    is_ranking: bool,
}

impl Schedule {
    pub fn new(limit: Cost) -> Schedule {
        let (floor, width, total, band, expanded_when_nearest, expanded_before_band) =
            Default::default();
        Schedule {
            floor,
            width,
            limit,
            total,
            band,
            expanded_when_nearest,
            expanded_before_band,
            is_ranking: true,
        }
    }

    /// The bucket for a state, if it is wanted.
    #[inline(always)]
    pub fn key(&self, cost: Cost, remaining: Cost, tally: &mut Tally) -> Option<Key> {
        let estimate = cost.saturating_add(remaining);
        if estimate >= self.limit {
            if remaining != DEAD_END {
                tally.shut_out = Some(tally.shut_out.map_or(estimate, |least| least.min(estimate)));
            }
            return None;
        }
        // An inconsistent heuristic can fall below the floor.
        let rise = estimate.saturating_sub(self.floor);
        tally.later += u64::from(rise > 0);
        tally.far += u64::from(rise >> self.width >= FEW_BANDS);
        let (width, rank) = if rise >> self.width < NEAR_BANDS {
            tally.least_remaining = tally.least_remaining.min(remaining);
            (self.width, self.rank(remaining))
        } else {
            (rise.ilog2() as u8 - 2, 0)
        };
        let floor = (estimate >> width << width).max(self.floor);
        Some(Key::new(floor, width, rank))
    }

    #[inline(always)]
    fn rank(&self, remaining: Cost) -> u32 {
        if !self.is_ranking || remaining == 0 {
            return if remaining == 0 { 0 } else { UNRANKED };
        }
        let dropped = (Cost::BITS - remaining.leading_zeros()).saturating_sub(RANK_BITS);
        UNRANKED + (dropped << RANK_BITS) + (remaining >> dropped) as u32
    }

    /// Moves on to the least bucket, which has `records`.
    pub fn begin(&mut self, key: Key, records: u64) -> Task {
        if key.floor > self.floor {
            let Tally { expanded, reopened, later, far, .. } = std::mem::take(&mut self.band);
            let is_thin =
                (1..=self.total.expanded / 64).contains(&expanded) && reopened <= expanded / 32;
            self.width += u8::from(is_thin && far > later / 2);
            if self.total.expanded > self.expanded_before_band {
                self.is_ranking = self.is_band_large();
            }
            (self.floor, self.expanded_before_band) = (key.floor, self.total.expanded);
        }
        // No band reaches past the limit, so that what cannot beat a goal is never expanded.
        self.width = self.width.min((self.limit - self.floor).ilog2() as u8);
        let stuck = self.total.expanded - self.expanded_when_nearest;
        match records / LEAST_ROUND.max(stuck / STUCK_SHARE) {
            _ if key.width() > self.width || self.is_ranking && key.rank() == UNRANKED => {
                Task::Refine
            }
            parts @ 2.. if key.rank() > UNRANKED && key.is_whole() => {
                Task::Split(parts.min(MOST_PARTS) as usize)
            }
            _ => Task::Expand,
        }
    }

    fn is_band_large(&self) -> bool {
        self.total.expanded - self.expanded_before_band > self.total.expanded / LARGE_SHARE
    }

    pub fn finish(&mut self, round: Tally) {
        if round.least_remaining < self.total.least_remaining {
            self.expanded_when_nearest = self.total.expanded + round.expanded;
        }
        self.band.add(round.clone());
        self.total.add(round);
        let Tally { expanded, reopened, .. } = self.band;
        self.limit = self.total.goal.as_ref().map_or(self.limit, |&(cost, _)| cost);
        self.is_ranking |= self.is_band_large();
        if expanded > 1024 + self.total.expanded / LARGE_SHARE {
            (self.band, self.width) = (Tally::default(), self.width / 2);
        } else if reopened > 16 + expanded / 8 {
            (self.band, self.width) = (Tally::default(), self.width.saturating_sub(1));
        }
    }
}
