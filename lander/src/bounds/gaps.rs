//! The distances in squares between all stops: measured for the near pairs, bounded for the rest.

use engine::memory::Reservation;
use engine::tour::{CostTable, lower_bound, path_lower_bound};
use engine::{Cost, Halt, Run};
use rustc_hash::FxHashMap;

use super::{Corners, Distances};
use crate::model::UNREACHABLE;
use crate::world::{Itinerary, Mission, Square};

/// Up to this many stops times open squares, every pair is measured.
const COMPLETE_WORK: usize = 8_000_000;
/// Beyond that, the pairs of each stop with this many nearest.
const NEAR: usize = 16;
/// Stops that are measured to all others. By the triangle inequality they bound the far pairs.
const LANDMARKS: usize = 4;
/// What a pair counts as beyond its straight line if the way between them has not been found.
const DETOUR: u32 = 1_000;
/// Stops with a smaller gap crowd each other.
const CROWDED_GAP: u32 = 2;
/// Beyond this, a bound on all the stops takes long, and is seldom above one on those that are apart.
const FEW_STOPS: usize = 1_000;

/// Lower bounds on the moves between touches of any two stops. Stop 0 is the base, and the targets
/// follow. Of stops in order, only the legs from each to the next are measured.
pub struct Gaps {
    stops: Vec<Square>,
    itinerary: Itinerary,
    rows: Vec<Row>,
    /// By stop, its gaps to the landmarks.
    bearings: Vec<[u32; LANDMARKS]>,
    _memory: Reservation,
}

struct Row {
    /// By rising stop.
    near: Vec<(u32, u32)>,
    /// The least gap to any other.
    beyond: u32,
}

impl Row {
    #[inline(never)]
    fn gap_to(&self, stop: usize) -> Option<u32> {
        let index = self.near.binary_search_by_key(&(stop as u32), |&(other, _)| other).ok()?;
        Some(self.near[index].1)
    }
}

impl Gaps {
    pub fn measure(mission: &Mission, corners: Corners, run: &Run) -> Result<Gaps, Halt> {
        let cave = mission.cave();
        let stops: Vec<Square> =
            [mission.base()].iter().chain(mission.targets()).copied().collect();
        let itinerary = mission.itinerary();
        let is_complete = stops.len() * cave.open_squares() <= COMPLETE_WORK && stops.len() <= 256;
        let wanted = if is_complete { stops.len() } else { stops.len().min(NEAR + 1) };
        let _memory =
            run.budget().reserve(stops.len() * (wanted + 16) * size_of::<(u32, u32)>())?;
        let numbers: FxHashMap<Square, u32> = stops.iter().copied().zip(0..).collect();

        let leg = |[from, to]: [usize; 2]| {
            let field = Distances::from_places(stops[from], &[stops[to]], cave, corners, run)?;
            Ok(Row { near: vec![(to as u32, field.from_touch_of(stops[to], cave))], beyond: 0 })
        };
        let row = |&from: &usize| {
            if itinerary.in_order {
                return leg([from, (from + 1) % stops.len()]);
            }
            let mut found = Vec::new();
            let mut radius = UNREACHABLE;
            let field = Distances::until(stops[from], cave, corners, run, |_, distance, ring| {
                found.extend(ring.iter().filter_map(|square| numbers.get(square).copied()));
                radius = if found.len() >= wanted { distance } else { radius };
                radius != UNREACHABLE
            })?;
            found.sort_unstable();
            let gap = |other: u32| (other, field.from_touch_of(stops[other as usize], cave));
            Ok(Row { near: found.into_iter().map(gap).collect(), beyond: radius })
        };
        let rows = run.try_map(&Vec::from_iter(0..stops.len()), Distances::bytes_in(cave), row)?;

        let mut bearings = vec![[0; LANDMARKS]; stops.len()];
        for count in (0..LANDMARKS).filter(|_| wanted < stops.len() && !itinerary.in_order) {
            let remoteness = |&stop: &usize| bearings[stop][..count].iter().min();
            let landmark = stops[(0..stops.len()).max_by_key(remoteness).unwrap_or(0)];
            let field = Distances::around(landmark, &stops, 1, cave, corners, run)?;
            for (bearing, &stop) in bearings.iter_mut().zip(&stops) {
                bearing[count] = field.from_touch_of(stop, cave);
            }
        }
        Ok(Gaps { stops, itinerary, rows, bearings, _memory })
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

    /// The legs of a flight.
    pub fn legs(&self) -> usize {
        self.stops.len() - usize::from(self.itinerary.one_way)
    }

    /// No way through the stops of `table` that keeps to the itinerary costs less.
    pub fn least_cost(&self, table: &impl CostTable, run: &Run) -> Result<Cost, Halt> {
        match self.itinerary {
            Itinerary { in_order: true, .. } => {
                Ok((0..self.legs()).map(|from| table.cost(from, (from + 1) % table.stops())).sum())
            }
            Itinerary { one_way: true, .. } => path_lower_bound(table, run),
            _ => lower_bound(table, run),
        }
    }

    /// No flight to all the stops has fewer steps, if the gaps were measured with [`Corners::Cut`].
    ///
    /// Such a flight also tours any part of them. Every leg gives away the width of a touch, so leaving
    /// out the stops that crowd others often raises the bound.
    pub fn least_steps(&self, run: &Run) -> Result<Cost, Halt> {
        if self.itinerary.in_order {
            return self.least_cost(self, run);
        }
        let mut stops = Vec::new();
        for (stop, row) in self.rows.iter().enumerate() {
            let crowds = |&(other, gap): &(u32, u32)| {
                gap < CROWDED_GAP && stops.binary_search(&(other as usize)).is_ok()
            };
            if !row.near.iter().any(crowds) {
                stops.push(stop);
            }
        }
        let tries_all = stops.len() < self.stops() && self.stops() <= FEW_STOPS;
        let by_all = if tries_all { self.least_cost(self, run)? } else { 0 };
        Ok(by_all.max(self.least_cost(&Part { gaps: self, stops }, run)?))
    }
}

/// The gaps between some of the stops.
struct Part<'a> {
    gaps: &'a Gaps,
    stops: Vec<usize>,
}

impl CostTable for Part<'_> {
    fn stops(&self) -> usize {
        self.stops.len()
    }

    #[inline(always)]
    fn cost(&self, from: usize, to: usize) -> Cost {
        self.gaps.cost(self.stops[from], self.stops[to])
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}

impl CostTable for Gaps {
    fn stops(&self) -> usize {
        self.stops.len()
    }

    #[inline(always)]
    fn cost(&self, from: usize, to: usize) -> Cost {
        // A touch spans two squares, which is what this and the landmarks give away.
        let straight = self.stops[from].moves_to(self.stops[to]).saturating_sub(1);
        let beyond = self.rows[from].beyond.max(self.rows[to].beyond);
        // Most pairs are plainly too far apart to have been measured.
        if (straight <= beyond || self.itinerary.in_order)
            && let Some(gap) = self.rows[from].gap_to(to).or_else(|| self.rows[to].gap_to(from))
        {
            return gap.into();
        }
        let bearings = self.bearings[from].into_iter().zip(self.bearings[to]);
        let by_landmarks = bearings.map(|(a, b)| a.abs_diff(b)).fold(0, u32::max).saturating_sub(1);
        Cost::from(match by_landmarks.max(beyond) {
            gap if gap > UNREACHABLE / 2 => straight + DETOUR,
            gap => gap.max(straight),
        })
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
