//! The distances in squares between all stops: measured for the near pairs, bounded for the rest.

use engine::memory::Reservation;
use engine::tour::CostTable;
use engine::{Cost, Halt, Run};
use rustc_hash::FxHashMap;

use super::{Corners, Distances};
use crate::model::UNREACHABLE;
use crate::world::{Mission, Square};

/// Up to this many stops times open squares, every pair is measured.
const COMPLETE_WORK: usize = 8_000_000;
/// Beyond that, the pairs of each stop with this many nearest.
const NEAR: usize = 16;
/// Stops that are measured to all others. By the triangle inequality they bound the far pairs.
const LANDMARKS: usize = 4;
/// What a pair counts as beyond its straight line if the way between them has not been found.
const DETOUR: u32 = 1_000;

/// Lower bounds on the moves between touches of any two stops. Stop 0 is the base, and the targets
/// follow.
pub struct Gaps {
    stops: Vec<Square>,
    rows: Vec<Row>,
    landmarks: Vec<Vec<u32>>,
    _memory: Reservation,
}

struct Row {
    /// By rising stop.
    near: Vec<(u32, u32)>,
    /// The least gap to any other.
    beyond: u32,
}

impl Gaps {
    pub fn measure(mission: &Mission, corners: Corners, run: &Run) -> Result<Gaps, Halt> {
        let cave = mission.cave();
        let stops: Vec<Square> =
            [mission.base()].iter().chain(mission.targets()).copied().collect();
        let is_complete = stops.len() * cave.open_squares() <= COMPLETE_WORK && stops.len() <= 256;
        let wanted = if is_complete { stops.len() } else { stops.len().min(NEAR + 1) };
        let _memory =
            run.budget().reserve(stops.len() * (wanted + 16) * size_of::<(u32, u32)>())?;
        let numbers: FxHashMap<Square, u32> = stops.iter().copied().zip(0..).collect();

        let row = |&stop: &Square| {
            let mut found = Vec::new();
            let mut radius = UNREACHABLE;
            let field = Distances::until(stop, cave, corners, run, |_, distance, ring| {
                found.extend(ring.iter().filter_map(|square| numbers.get(square).copied()));
                radius = if found.len() >= wanted { distance } else { radius };
                radius != UNREACHABLE
            })?;
            found.sort_unstable();
            let gap = |other: u32| (other, field.from_touch_of(stops[other as usize], cave));
            Ok(Row { near: found.into_iter().map(gap).collect(), beyond: radius })
        };
        let rows = run.try_map(&stops, Distances::bytes_in(cave), row)?;

        let mut landmarks: Vec<Vec<u32>> = Vec::new();
        while wanted < stops.len() && landmarks.len() < LANDMARKS {
            let remoteness = |&stop: &usize| landmarks.iter().map(|gaps| gaps[stop]).min();
            let landmark = stops[(0..stops.len()).max_by_key(remoteness).unwrap_or(0)];
            let field = Distances::around(landmark, &stops, 1, cave, corners, run)?;
            landmarks.push(stops.iter().map(|&stop| field.from_touch_of(stop, cave)).collect());
        }
        Ok(Gaps { stops, rows, landmarks, _memory })
    }

    pub fn square(&self, stop: usize) -> Square {
        self.stops[stop]
    }

    /// Up to `count` other stops, the nearest first.
    pub fn nearest(&self, stop: usize, count: usize) -> impl Iterator<Item = usize> {
        let mut near = self.rows[stop].near.clone();
        near.sort_unstable_by_key(|&(other, gap)| (gap, other));
        let stops = near.into_iter().map(|(other, _)| other as usize);
        stops.filter(move |&other| other != stop).take(count)
    }
}

impl CostTable for Gaps {
    fn stops(&self) -> usize {
        self.stops.len()
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        let measured = |from: usize, to: usize| {
            let near = &self.rows[from].near;
            Some(near[near.binary_search_by_key(&(to as u32), |&(stop, _)| stop).ok()?].1)
        };
        // A touch spans two squares, which is what each of these gives away.
        let straight = self.stops[from].moves_to(self.stops[to]).saturating_sub(1);
        let bounded = || {
            let by_landmark =
                self.landmarks.iter().map(|gaps| gaps[from].abs_diff(gaps[to]).saturating_sub(1));
            let by_rows = self.rows[from].beyond.max(self.rows[to].beyond);
            match by_landmark.fold(by_rows, u32::max) {
                gap if gap > UNREACHABLE / 2 => straight + DETOUR,
                gap => gap.max(straight),
            }
        };
        measured(from, to).or_else(|| measured(to, from)).unwrap_or_else(bounded).into()
    }
}
