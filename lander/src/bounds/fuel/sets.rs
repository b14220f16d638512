//! The easier robot's whole flight through a few targets, in the best order.
//!
//! There is a flood for each set of touched targets. It starts with the robots that touched the last
//! of them, at their speed and fuel, so nothing is lost at a stop.

use engine::memory::Reservation;
use engine::tour::CostTable;
use engine::{Halt, Run};
use itertools::{Itertools, iproduct};

use super::flood::{Flood, Robots, Watcher};
use super::gears::Gearbox;
use crate::bounds::Gaps;
use crate::bounds::lanes::Lanes;
use crate::bounds::strip::{Strip, Touches};
use crate::model::{Stops, Touched};
use crate::world::{Mission, Square};

/// The touches of a stop are told apart up to this much fuel above the first. Dearer ones, which
/// seldom pay, all count as just that dear.
const SPREAD: u32 = 12;
const UNTOUCHED: u32 = u32::MAX;

/// No flight burns less, even if `mission` had just these `targets`.
pub fn by_sets(
    mission: &Mission,
    targets: &[Square],
    gearbox: &Gearbox,
    run: &Run,
) -> Result<u64, Halt> {
    let stops = &Stops::among(mission, targets).ok_or(Halt::StateLimit)?;
    let bytes_each = Flood::bytes_for(mission.cave().open_squares(), gearbox);
    // The sets of one size, and what the floods of those before them have found.
    let (mut sets, mut found) = (vec![Touched::NONE], Vec::<Arrivals>::new());
    while sets != [stops.all()] {
        let flood = |&touched: &Touched| {
            let mut seeds =
                found.iter().flat_map(|before| before.leading_to(touched)).copied().collect_vec();
            seeds.extend((touched == Touched::NONE).then(|| Robots::at_start(mission, gearbox)));
            let (squares, next) =
                stops.awaited(touched).map(|(stop, next)| (stops.squares()[stop], next)).unzip();
            Arrivals::at((squares, next), seeds, mission, gearbox, run)
        };
        found = run.try_map(&sets, bytes_each, flood)?;
        sets = found.iter().flat_map(|arrivals| &arrivals.next).copied().unique().collect();
    }
    let at_end = found.iter().flat_map(|arrivals| arrivals.leading_to(stops.all()));
    Ok(at_end.map(|robots| robots.fuel.into()).min().unwrap_or(0))
}

/// So many targets that a tour of them is long: each adds the most to that of those before it.
/// They keep the order that they have in the mission.
pub fn far_apart(gaps: &Gaps, count: usize) -> Vec<Square> {
    let gap = |from, to| if from == to { 0 } else { gaps.cost(from, to) as i64 };
    let mut tour = vec![0, 0];
    for _ in 0..count {
        let cheapest_place = |stop| {
            let detours =
                tour.array_windows().map(|&[a, b]| gap(a, stop) + gap(stop, b) - gap(a, b));
            detours.zip(1..).min().map(|(detour, place)| (detour, place, stop))
        };
        let others = (0..gaps.stops()).filter(|stop| !tour.contains(stop));
        if let Some((_, place, stop)) = others.filter_map(cheapest_place).max() {
            tour.insert(place, stop);
        }
    }
    tour.into_iter().filter(|&stop| stop != 0).sorted().map(|stop| gaps.square(stop)).collect()
}

/// The robots that touch each of some stops, by rising fuel.
struct Arrivals {
    /// What each touch leads to.
    next: Vec<Touched>,
    touches: Touches,
    by_stop: Vec<Vec<Robots>>,
    _memory: Reservation,
}

impl Arrivals {
    fn at(
        (stops, next): (Vec<Square>, Vec<Touched>),
        seeds: Vec<Robots>,
        mission: &Mission,
        gearbox: &Gearbox,
        run: &Run,
    ) -> Result<Arrivals, Halt> {
        let mut flood = Flood::new(seeds, mission.cave(), gearbox, run)?;
        let strips = |&stop: &Square| Strip::touching(stop, gearbox.cell_width);
        let most = |stop| strips(stop).count() * gearbox.gears.len() * (SPREAD as usize + 1);
        let bytes = stops.iter().map(most).sum::<usize>() * size_of::<Robots>();
        let mut arrivals = Arrivals {
            _memory: run.budget().reserve(bytes)?,
            touches: Touches::of(stops.iter().copied(), gearbox.cell_width),
            by_stop: stops.iter().map(|stop| Vec::with_capacity(most(stop))).collect(),
            next,
        };
        while !flood.is_over() && arrivals.by_stop.iter().any(|known| flood.fuel < limit(known)) {
            flood.rise(&mut arrivals, run)?;
        }
        for (known, stop) in arrivals.by_stop.iter_mut().zip(&stops) {
            let fuel = limit(known);
            let all =
                iproduct!(strips(stop), 0..gearbox.gears.len()).map(|((strip, rows), gear)| {
                    Robots { strip, gear, lanes: Lanes::FULL.within(rows), fuel }
                });
            known.extend(all.filter(|_| fuel != UNTOUCHED));
        }
        Ok(arrivals)
    }

    /// The robots whose touch makes up `touched`.
    fn leading_to(&self, touched: Touched) -> &[Robots] {
        self.next.iter().position(|&next| next == touched).map_or(&[], |stop| &self.by_stop[stop])
    }
}

/// The fuel from which touches are not told apart.
fn limit(known: &[Robots]) -> u32 {
    known.first().map_or(UNTOUCHED, |first| first.fuel + SPREAD)
}

impl Watcher for Arrivals {
    #[inline(always)]
    fn meet(&mut self, robots: &mut Robots) {
        for touch in self.touches.in_strip(robots.strip) {
            let (known, lanes) = (&mut self.by_stop[touch.stop], robots.lanes.within(touch.rows));
            if lanes.is_empty() || robots.fuel >= limit(known) {
                continue;
            }
            let mut as_dear = known.iter_mut().rev().take_while(|known| known.fuel == robots.fuel);
            match as_dear.find(|known| (known.strip, known.gear) == (robots.strip, robots.gear)) {
                Some(known) => known.lanes.add(&lanes),
                None => known.push(Robots { lanes, ..*robots }),
            }
        }
    }
}
