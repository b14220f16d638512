//! How much of each stage a proof reaches, judged by distances alone.
//!
//! A real flight is longer than the shortest tour, and is taken to be so by the same share all
//! along. That tells when a tile is entered. The proof's bound tells when it is left behind.

use engine::{Halt, Run};
use itertools::Itertools;

use crate::bounds::{Approaches, Exit, StepBound, Tours, tour_by_climbs};
use crate::model::{Stage, Stages, Stops, Touched, UNREACHABLE};
use crate::wave::Tile;
use crate::world::{Cave, Mission};

/// Beyond so many tiles over all sets, or so many sets, a sample of the sets is counted.
const MOST_TILES: u64 = 4_000_000;
const MOST_SETS: u64 = 2_000;
const LEAST_SETS: u64 = 32;
const SAMPLE_BYTES: usize = 2 * Stops::MAX_UNORDERED * size_of::<Exit>();
/// The parts into which the time of a flight is cut.
const PERIODS: usize = 500;
/// A robot that has this many steps to spare in a tile reaches about all the states there.
const AMPLE_STEPS: f64 = 16.0;

/// Counts over all stages.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The stages that are entered.
    pub stages: u64,
    /// The tiles that are entered.
    pub tiles: u64,
    /// The most that have been entered and not left behind.
    pub live_tiles: u64,
    /// The open squares in those that are entered.
    pub squares: f64,
    /// The same, where those with few steps to spare count for less.
    pub full_squares: f64,
}

impl Reach {
    /// All of every stage that there can be.
    pub fn whole(mission: &Mission) -> Reach {
        let (cave, open) = (mission.cave(), mission.cave().open_squares() as u64);
        let stages = Stages::of(mission).map_or(u16::MAX, |stages| stages.done().0).into();
        let (tiles, squares) = (Tile::count_in(cave).min(open) * stages, (open * stages) as f64);
        Reach { stages, tiles, live_tiles: tiles, squares, full_squares: squares }
    }

    /// So many times as much, but no more than all of `mission`.
    pub fn times(self, factor: u64, mission: &Mission) -> Reach {
        let whole = Reach::whole(mission);
        Reach {
            stages: whole.stages.min(self.stages * factor),
            tiles: whole.tiles.min(self.tiles * factor),
            live_tiles: whole.tiles.min(self.live_tiles * factor),
            squares: whole.squares.min(self.squares * factor as f64),
            full_squares: whole.squares.min(self.full_squares * factor as f64),
        }
    }
}

/// What a step of the shortest tour counts for, in steps of a flight.
#[derive(Clone, Copy)]
pub struct Pace {
    /// On the way to a tile.
    pub so_far: f64,
    /// In the bound on the rest.
    pub to_go: f64,
    /// The steps that a flight may take.
    pub limit: f64,
}

/// The shortest tours in both directions of time.
pub struct Ways<'a> {
    cave: &'a Cave,
    by_squares: &'a StepBound,
    /// Tours by better legs than those of `by_squares`.
    better: Option<&'a Tours>,
    to_end: &'a Tours,
    to_start: Approaches<'a>,
}

/// The ways into a set of stops, and out of it.
struct Passage([Vec<Exit>; 2]);

impl<'a> Ways<'a> {
    pub fn new(
        cave: &'a Cave,
        by_squares: &'a StepBound,
        better: Option<&'a Tours>,
        run: &Run,
    ) -> Result<Ways<'a>, Halt> {
        let to_end = better.unwrap_or(by_squares.tours());
        Ok(Ways { cave, by_squares, better, to_end, to_start: Approaches::new(to_end, run)? })
    }

    /// The steps of the shortest tour, if there is one.
    pub fn shortest(&self) -> Option<f64> {
        shortest(self.to_end)
    }

    /// The steps of the shortest tour by climbs, or `limit` if they are more. It is `None` without
    /// better legs, where it would take too long.
    pub fn by_climbs(&self, mission: &Mission, limit: f64, run: &Run) -> Result<Option<f64>, Halt> {
        let Some(tours) = self.better else { return Ok(None) };
        // The work grows steeply with the steps that are allowed.
        let rise = mission.targets().len() / 3 + tours.shortest() as usize / 200;
        for most_steps in (tours.shortest()..limit as u32).step_by(rise.max(1)) {
            let most_steps = most_steps.try_into().unwrap_or(u16::MAX);
            if let Some(steps) = tour_by_climbs(mission, self.by_squares, tours, most_steps, run)? {
                return Ok(Some(steps.into()));
            }
        }
        Ok(Some(limit))
    }

    /// The sets of stops on the tours that are at most so many `steps` longer than the shortest.
    pub fn sets_near_shortest(&self, steps: u32) -> usize {
        let limit = f64::from(self.to_end.shortest()) + f64::from(steps);
        let is_entered =
            |&set: &Touched| self.is_entered(set, Pace { so_far: 1.0, to_go: 1.0, limit });
        (0..self.by_squares.stops().all().0).map(Touched).filter(is_entered).count()
    }

    /// What a proof at `pace` reaches.
    pub fn reach(&self, pace: Pace, run: &Run) -> Result<Reach, Halt> {
        let sets = (0..self.by_squares.stops().all().0).map(Touched);
        let is_entered = |&touched: &Touched| self.is_entered(touched, pace);
        let _memory = run.budget().reserve(2 * sets.len() * size_of::<Touched>())?;
        let sets = sets.filter(is_entered).collect_vec();
        let wanted = (MOST_TILES / Tile::count_in(self.cave)).clamp(LEAST_SETS, MOST_SETS);
        // An even stride would see only sets that agree in their first stop.
        let stride = (sets.len() / wanted as usize) | 1;
        let sample = sets.iter().step_by(stride).map(|&set| self.passage(set)).collect_vec();
        let _memory = run.budget().reserve(sample.len() * SAMPLE_BYTES)?;

        let stretch = self.shortest().zip(shortest(self.by_squares.tours()));
        let stretch = stretch.map_or(1.0, |(own, by_squares)| own / by_squares);
        let period = |steps: f64| (steps / pace.limit * PERIODS as f64) as usize;
        let (mut changes, mut distances) = ([0_i64; PERIODS + 2], Vec::new());
        let (mut tiles, mut squares, mut full_squares) = (0, 0.0, 0.0);
        for tile in Tile::all_in(self.cave, Stage::FIRST) {
            run.check()?;
            let open = || tile.squares().filter(|&square| self.cave.is_open(square));
            let area = open().count() as f64 / tile.squares().count() as f64 * Tile::SQUARES;
            if area == 0.0 {
                continue;
            }
            distances.clear();
            distances.extend((0..self.by_squares.stops().places().len()).map(|stop| {
                let steps = open().map(|square| self.by_squares.distance(stop, square));
                f64::from(steps.fold(UNREACHABLE, u32::min)) * stretch
            }));
            let least = |exits: &[Exit]| {
                let steps = exits.iter().map(|exit| distances[exit.stop] + f64::from(exit.beyond));
                steps.fold(f64::MAX, f64::min)
            };
            for Passage([entries, exits]) in &sample {
                let first = least(entries) * pace.so_far;
                let last = pace.limit - least(exits) * pace.to_go;
                if first <= last {
                    tiles += stride as u64;
                    squares += area * stride as f64;
                    full_squares +=
                        area * stride as f64 * ((last - first + 0.5) / AMPLE_STEPS).min(1.0);
                    changes[period(first)] += stride as i64;
                    changes[period(last) + 1] -= stride as i64;
                }
            }
        }
        let live = changes.iter().scan(0, |live, change| {
            *live += change;
            Some(*live as u64)
        });
        let (stages, live_tiles) = (sets.len() as u64, live.max().unwrap_or(0));
        Ok(Reach { stages, tiles, live_tiles, squares, full_squares })
    }

    fn passage(&self, touched: Touched) -> Passage {
        Passage([self.to_start.entries(touched).collect(), self.to_end.exits(touched).collect()])
    }

    fn is_entered(&self, touched: Touched, pace: Pace) -> bool {
        let rest = |from: usize| f64::from(self.to_end.after(touched, from));
        self.to_start.entries(touched).any(|Exit { stop, beyond }| {
            let so_far = f64::from(beyond) * pace.so_far;
            so_far + rest(stop) * pace.to_go <= pace.limit
        })
    }
}

fn shortest(tours: &Tours) -> Option<f64> {
    (tours.shortest() < UNREACHABLE).then(|| tours.shortest().max(1).into())
}
